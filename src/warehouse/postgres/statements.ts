import { isRelationKind } from '../../model/snapshot';
import { append, distinct } from '../../support/collections';
import type { Source } from '../connector';
import { WarehouseError } from '../errors';
import { addFacts, type FoundObject } from '../findings';
import { lastPart, mentionFinder } from '../mentions';
import { asCount, asText, asTexts } from '../values';
import { mentionsAny, mentionValues, type PostgresContext } from './catalog';
import { STATEMENT_TAG, type PostgresSession } from './session';
import { scriptsOf, tableReferences, temporaryTableOf, writtenTableOf, type Statement } from './statement-text';

const MAX_STATEMENTS = 10_000;
const MAX_TEMPORARY_CHAIN = 50;

const EXTENSION = `
select quote_ident(n.nspname) as schema, pg_has_role('pg_read_all_stats', 'usage') as sees_all
  from pg_extension e join pg_namespace n on n.oid = e.extnamespace where e.extname = 'pg_stat_statements'`;

// Other statements carry no lineage that the catalog lacks, and their text can hold passwords.
const CARRIES_LINEAGE = String.raw`^(\s|\(|--[^\n]*\n|/\*([^*]|\*+[^*/])*\*+/)*(select|with|insert|update|delete|merge|table|copy\s*\(|create\s+(or\s+replace\s+)?((global\s+|local\s+)?temp\w*\s|(unlogged\s+)?table\s.*\sas[\s(]))`;

const THIS_DATABASE = 'dbid = (select oid from pg_database where datname = current_database())';

const HIDDEN_USERS = 'Only the statements of this role can be read.';

/** Passes only when the statements of every user can be read. */
export async function testStatements(session: PostgresSession): Promise<void> {
  const { view, seesAll } = await locateView(session);
  await session.query(`select from ${view} limit 1`);
  if (!seesAll) throw new WarehouseError('denied', HIDDEN_USERS);
}

export async function readStatements(
  context: PostgresContext,
  source: Source,
  objects: readonly FoundObject[],
): Promise<boolean> {
  const { session, findings } = context;
  const { view, seesAll } = await locateView(session);
  if (!seesAll) findings.failure(source, new WarehouseError('denied', HIDDEN_USERS));
  const relations = objects.filter(({ kind }) => isRelationKind(kind));
  const { statements, isCut } = await withTemporaryChains(session, view, relations.map(lastPart));
  if (isCut)
    findings.notice('truncated', source.name, `Only the ${MAX_STATEMENTS} most frequent statements were read.`);
  const tablesIn = tableFinder(relations);
  recordUsage(relations, statements, tablesIn);
  for (const script of scriptsOf(statements)) {
    const named = tablesIn(script.sql);
    if (named.length === 0) continue;
    const schema = likelySchema(script.sql, named, context.searchPath);
    findings.query(script.sql, {
      ...script,
      users: script.users.slice(0, 20),
      userCount: script.users.length,
      database: context.database,
      schema,
      source: source.name,
      objects: named.map(({ id }) => id),
    });
    linkTables(context, script.sql, schema, named);
  }
  return seesAll && !isCut;
}

async function locateView(session: PostgresSession): Promise<{ view: string; seesAll: boolean }> {
  const [row] = await session.query(EXTENSION);
  const schema = asText(row?.schema);
  if (schema) return { view: `${schema}.pg_stat_statements`, seesAll: row?.sees_all === true };
  throw new WarehouseError(
    'unavailable',
    'It is not installed in this database. Add it to shared_preload_libraries, and run CREATE EXTENSION pg_stat_statements.',
  );
}

/** The statements that name the tables, then those that name the temporary tables on their way, and so on. */
async function withTemporaryChains(
  session: PostgresSession,
  view: string,
  tables: string[],
): Promise<{ statements: Statement[]; isCut: boolean }> {
  const creations = await statementsNaming(session, view, ['temp', 'temporary']);
  const temporary = new Set(creations.map(({ sql }) => temporaryTableOf(sql)));
  const found = new Map<string, Statement>();
  const asked = new Set<string>();
  let isCut = false;
  for (let names = tables, step = 0; names.length > 0 && step < MAX_TEMPORARY_CHAIN; step++) {
    for (const name of names) asked.add(name);
    const statements = await statementsNaming(session, view, names);
    isCut ||= statements.length >= MAX_STATEMENTS;
    for (const statement of statements) found.set(statement.sql, statement);
    const named = statements.flatMap(({ sql }) => tableReferences(sql).map(({ name }) => name));
    names = distinct(named).filter((name) => temporary.has(name) && !asked.has(name));
  }
  return { statements: [...found.values()], isCut };
}

async function statementsNaming(session: PostgresSession, view: string, names: string[]): Promise<Statement[]> {
  // The time column was renamed in PostgreSQL 13.
  const sql = `
    select query, sum(calls) as runs, sum(rows) / nullif(sum(calls), 0) as rows,
           array_agg(distinct pg_get_userbyid(userid)::text) as users,
           sum(coalesce(to_jsonb(s) ->> 'total_exec_time', to_jsonb(s) ->> 'total_time')::float8) / nullif(sum(calls), 0) as duration,
           max(queryid)::text as query_id
      from ${view} s
     where ${THIS_DATABASE} and strpos(query, $3) = 0 and query ~* $4 and ${mentionsAny('query')}
     group by query order by runs desc, query limit ${MAX_STATEMENTS}`;
  const rows = await session.query(sql, [...mentionValues(names), STATEMENT_TAG, CARRIES_LINEAGE]);
  return rows.map((row) => ({
    sql: asText(row.query) ?? '',
    runs: asCount(row.runs) ?? 0,
    users: asTexts(row.users),
    queryId: asText(row.query_id),
    durationMs: Math.round(asCount(row.duration) ?? 0),
    rows: Math.round(asCount(row.rows) ?? 0),
  }));
}

function tableFinder(relations: readonly FoundObject[]): (sql: string) => FoundObject[] {
  const mentioned = mentionFinder(relations, lastPart);
  return (sql) => {
    const references = tableReferences(sql);
    return mentioned(sql).filter(({ name: [, schema, name] }) =>
      references.some((reference) => reference.name === name && (reference.schema ?? schema) === schema),
    );
  };
}

function recordUsage(
  relations: FoundObject[],
  statements: Statement[],
  tablesIn: (sql: string) => FoundObject[],
): void {
  const readers = new Map<FoundObject, Statement[]>();
  for (const statement of statements) {
    const written = writtenTableOf(statement.sql)?.name;
    for (const table of tablesIn(statement.sql)) if (lastPart(table) !== written) append(readers, table, statement);
  }
  for (const relation of relations) {
    const reads = readers.get(relation) ?? [];
    const queries = reads.reduce((sum, { runs }) => sum + runs, 0);
    addFacts(relation, { usage: { queries, users: distinct(reads.flatMap(({ users }) => users)).length } });
  }
}

/** No search path is recorded, so a bare name is taken to mean the table that was asked about. */
function likelySchema(sql: string, named: readonly FoundObject[], searchPath: readonly string[]): string | undefined {
  const bare = new Set(tableReferences(sql).flatMap(({ schema, name }) => (schema ? [] : [name])));
  const schemas = named.filter((table) => bare.has(lastPart(table))).map(({ name }) => name[1]);
  return searchPath.find((schema) => schemas.includes(schema)) ?? schemas[0] ?? searchPath[0];
}

/** Gets the statement's other tables described, so that the engine knows their columns, and lets the walk follow a write. */
function linkTables({ findings, database }: PostgresContext, sql: string, schema = '', named: FoundObject[]): void {
  const tables = tableReferences(sql).map((reference) => ({
    ...reference,
    object: findings.object('table', [database, reference.schema ?? schema, reference.name]),
  }));
  for (const target of tables.filter(({ isWritten }) => isWritten)) {
    const sources = named.includes(target.object) ? tables.map(({ object }) => object) : named;
    for (const source of sources) findings.link(source.id, target.object.id);
  }
}
