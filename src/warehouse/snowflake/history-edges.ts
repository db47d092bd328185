import type { SnapshotEdgeKind, SnapshotEvidence } from '../../model/snapshot';
import { distinct } from '../../support/collections';
import { addFacts, queryIdOf, type FoundObject } from '../findings';
import { statementTitle } from '../statement-title';
import { asRows, asText } from '../values';
import { runDetails, usersOf, type Accessed, type AccessRecord } from './access-record';
import type { Origin, TemporaryTables } from './bridge';
import { splitName } from './names';
import type { SnowflakeContext } from './sources';

/** QUERY_HISTORY cuts a statement's text here. */
const MAX_QUERY_TEXT = 100_000;

interface Scope {
  readonly context: SnowflakeContext;
  readonly temporary: TemporaryTables;
  readonly objectOf: (accessed: Accessed) => FoundObject;
}

/** Turns one distinct statement into a query, and into edges between real objects. */
export function recordStatement(scope: Scope, record: AccessRecord): void {
  const { context, temporary, objectOf } = scope;
  const id = recordQuery(scope, record);
  const origins = temporary.readOrigins(record);
  const targets = record.targets.filter(({ name }) => !temporary.names.has(name)).map(objectOf);
  const isConsumer = targets.length === 0 && !temporary.isHandedOn(record);
  const title = statementTitle(asText(record.row.query_text));
  const sinks = isConsumer ? [context.findings.objectWithId(id, 'query', [title])] : targets;
  const kind = isConsumer ? 'read' : 'write';
  const named = new Set(origins.map(({ use }) => use.name));
  const behindViews = record.baseReads.filter(({ name }) => !named.has(name) && !temporary.names.has(name));
  for (const sink of sinks) {
    for (const origin of origins) addEdge(scope, origin, sink, undefined, kind, false);
    for (const use of behindViews) addEdge(scope, { use, record, via: [] }, sink, undefined, kind, true);
  }
  recordColumnWrites(scope, record);
  recordPolicies(scope, record);
  if (!record.isTruncated) return;
  for (const sink of sinks) {
    const message = `Snowflake cut short its record of a statement, so the lineage of ${sink.name.join('.')} is incomplete.`;
    context.findings.notice('truncated', context.sources.history.name, message, { object: sink.id });
  }
}

function recordColumnWrites(scope: Scope, record: AccessRecord): void {
  const { temporary, objectOf } = scope;
  for (const { target, direct, base } of record.columnWrites) {
    if (temporary.names.has(target.name)) continue;
    const isBaseDirect = direct.some((use) => temporary.isOpaque(record, use));
    for (const [uses, indirect] of [
      [direct, false],
      [base, !isBaseDirect],
    ] as const) {
      for (const origin of temporary.valueOrigins(record, uses)) {
        addEdge(scope, origin, objectOf(target), target.column, 'write', indirect);
      }
    }
  }
}

function addEdge(
  scope: Scope,
  { use, record, via }: Origin,
  target: FoundObject,
  targetColumn: string | undefined,
  kind: SnapshotEdgeKind,
  indirect: boolean,
): void {
  const { findings, sources } = scope.context;
  const source = scope.objectOf(use);
  if (source === target && targetColumn === undefined) return;
  const evidence: SnapshotEvidence = {
    source: sources.history.name,
    query: queryIdOf(record.key),
    ...runDetails(record),
    at: record.lastRun,
    user: asText(record.row.user_name),
    process: record.process,
    via: via.length > 0 ? via : undefined,
    indirect: indirect || undefined,
  };
  findings.edge(
    { source: source.id, sourceColumn: use.column, target: target.id, targetColumn, kind },
    evidence,
    record.firstRun,
  );
}

function recordQuery({ context, temporary, objectOf }: Scope, record: AccessRecord): string {
  const { row } = record;
  const touched = [...record.reads, ...record.baseReads, ...record.targets];
  const temporaries = distinct(touched.map(({ name }) => name)).filter((name) => temporary.names.has(name));
  const real = [
    ...touched.filter(({ name }) => !temporary.names.has(name)),
    ...temporary.readOrigins(record).map(({ use }) => use),
  ];
  const sql = asText(row.query_text) ?? '';
  return context.findings.query(record.key, {
    sql,
    database: asText(row.database_name),
    schema: asText(row.schema_name),
    truncated: sql.length >= MAX_QUERY_TEXT || undefined,
    source: context.sources.history.name,
    ...runDetails(record),
    ...usersOf(record),
    firstRunAt: record.firstRun,
    lastRunAt: record.lastRun,
    objects: real.filter((use) => !('column' in use)).map((use) => objectOf(use).id),
    temporary: temporaries.length > 0 ? temporaries.map(splitName) : undefined,
  });
}

function recordPolicies({ objectOf }: Scope, { row }: AccessRecord): void {
  const namesOf = (policies: unknown): string[] =>
    asRows(policies).flatMap(({ policyName }) => asText(policyName) ?? []);
  for (const entry of asRows(row.policies_referenced)) {
    const name = asText(entry.objectName);
    if (!name) continue;
    const object = objectOf({ name, domain: asText(entry.objectDomain) ?? 'TABLE' });
    addFacts(object, { policies: distinct([...(object.facts.policies ?? []), ...namesOf(entry.policies)]) });
    object.columnPolicies ??= new Map();
    for (const column of asRows(entry.columns))
      object.columnPolicies.set(asText(column.columnName) ?? '', namesOf(column.policies));
  }
}
