import type { SnapshotEvidence } from '../../model/snapshot';
import type { Source } from '../connector';
import type { FoundObject } from '../findings';
import { recordUsage } from '../usage';
import { asCount, asFlag, asText, asTexts, asTime, type Row } from '../values';
import { edgeKindInto, entityObject, lineageName, pathObject, tableObject } from './objects';
import type { DatabricksContext } from './sources';
import { COLUMN_EDGES, MAX_ROWS, MAX_STATEMENTS, STATEMENTS, TABLE_EDGES, USAGE } from './system-sql';

const MAX_STATEMENT_TEXT = 100_000;

/** The details of the statements in the query history, by the id of their latest run. */
type Runs = Map<string, Pick<SnapshotEvidence, 'query' | 'durationMs' | 'rows'>>;

/** Reads the lineage system tables and the query history, and tells which of the former could be read. */
export async function readSystemLineage(
  context: DatabricksContext,
  objects: readonly FoundObject[],
): Promise<{ hasTables: boolean; hasColumns: boolean }> {
  const { findings, sources, query } = context;
  const byName = new Map(objects.map((object) => [lineageName(object) ?? '', object]));
  const names = [...byName.keys()];
  const readRows = async (source: Source, sql: string, limit: number): Promise<{ rows: Row[]; isWhole: boolean }> => {
    const { rows, isTruncated } = await query(sql, names);
    const isWhole = !isTruncated && rows.length < limit;
    const remedy = 'Fetch fewer tables, or fewer days of history.';
    if (!isWhole)
      findings.notice(
        'truncated',
        source.name,
        `Only the ${rows.length} most frequent entries of ${source.name} were read.`,
        { remedy },
      );
    return { rows, isWhole };
  };
  const runs: Runs = new Map();
  let hasAllTexts = false;
  const readEdges = (source: Source, sql: string): Promise<boolean> =>
    readRows(source, sql, MAX_ROWS).then(({ rows, isWhole }) => {
      for (const row of rows) recordEvent(context, source, row, runs, hasAllTexts);
      return isWhole;
    });
  const hasTables = await findings.read(sources.tableLineage, objects, async () => {
    recordUsage(byName, (await query(USAGE, names)).rows);
    await findings.read(sources.history, objects, async () => {
      const { rows, isWhole } = await readRows(sources.history, STATEMENTS, MAX_STATEMENTS);
      for (const row of rows) recordStatement(context, row, runs);
      hasAllTexts = isWhole && rows.length > 0;
      return isWhole;
    });
    return readEdges(sources.tableLineage, TABLE_EDGES);
  });
  const hasColumns = await findings.read(sources.columnLineage, objects, () =>
    readEdges(sources.columnLineage, COLUMN_EDGES),
  );
  return { hasTables, hasColumns };
}

function recordStatement({ findings, sources }: DatabricksContext, row: Row, runs: Runs): void {
  const tables = [...asTexts(row.sources), ...asTexts(row.targets)].map((name) => tableObject(findings, name));
  const sql = asText(row.statement_text) ?? '';
  // History keeps no session defaults, but lineage tells which table a short name stood for.
  const lower = sql.toLowerCase().replaceAll('`', '');
  const unqualified =
    tables.find(({ name }) => !lower.includes(name.slice(1).join('.'))) ??
    tables.find(({ name }) => !lower.includes(name.join('.')));
  const [database, schema] = (unqualified ?? tables[0])?.name ?? [];
  const details = { durationMs: asCount(row.duration), rows: asCount(row.produced_rows) };
  const query = findings.query(asText(row.statement) ?? sql, {
    sql,
    database,
    schema,
    truncated: sql.length >= MAX_STATEMENT_TEXT || undefined,
    source: sources.history.name,
    runs: asCount(row.runs) ?? 1,
    users: asTexts(row.users).sort(),
    userCount: asCount(row.user_count) ?? 0,
    firstRunAt: asTime(row.first_time),
    lastRunAt: asTime(row.last_time),
    queryId: asText(row.last_statement),
    ...details,
    objects: tables.map(({ id }) => id),
  });
  runs.set(asText(row.last_statement) ?? '', { query, ...details });
}

/** A row with no target is a read. A job or notebook stands upstream of what it writes, and downstream of what it only reads. */
function recordEvent(context: DatabricksContext, source: Source, row: Row, runs: Runs, hasAllTexts: boolean): void {
  const { findings } = context;
  const [from, to] = [endOf(context, row, 'source'), endOf(context, row, 'target')];
  const [type, id] = [asText(row.entity_type), asText(row.entity_id)];
  const entity = type && id ? entityObject(context, type, id, asText(row.workspace_id)) : undefined;
  const queryId = asText(row.last_statement);
  const evidence = {
    source: source.name,
    ...runs.get(queryId ?? ''),
    queryId,
    at: asTime(row.last_time),
    user: asText(row.user_name),
    runs: asCount(row.runs),
    process: entity?.name[0],
  };
  const [sourceColumn, targetColumn] = [asText(row.source_column_name), asText(row.target_column_name)];
  const add = (ends: Parameters<typeof findings.edge>[0]): void =>
    findings.edge(ends, evidence, asTime(row.first_time));
  if (from && to) add({ source: from.id, sourceColumn, target: to.id, targetColumn, kind: edgeKindInto(to) });
  if (to && entity && edgeKindInto(to) === 'write') add({ source: entity.id, target: to.id, kind: 'write' });
  if (!from || to) return;
  // A reader with neither an entity nor a statement text still uses these columns.
  const isAnonymous = !(hasAllTexts && asFlag(row.has_statement));
  const reader =
    entity ??
    (isAnonymous
      ? findings.objectWithId(`readers:${from.id}`, 'query', [`Ad hoc reads of ${from.name.join('.')}`])
      : undefined);
  if (reader) add({ source: from.id, sourceColumn, target: reader.id, kind: 'read' });
}

function endOf({ findings }: DatabricksContext, row: Row, side: string): FoundObject | undefined {
  const [name, type] = [asText(row[`${side}_name`]), row[`${side}_type`]];
  if (!name) return undefined;
  return name.includes('/') ? pathObject(findings, name) : tableObject(findings, name, type);
}
