/** Builds rows in the shapes that Snowflake documents, from a short notation: `SHOP.RAW.T(A, B)`. */
import { createHash, randomUUID } from 'node:crypto';
import { hoursAgo, type Row } from './engine';
import type { SnowflakeAccount } from './snowflake-account';

export interface Run {
  readonly sql: string;
  readonly user?: string;
  readonly hours?: number;
  /** `NAME(COLUMN, …)`. `NAME#2(…)` is another object of that name. */
  readonly reads?: readonly string[];
  readonly base?: readonly string[];
  /** The target, and for each of its columns the sources, as `NAME.COLUMN`. */
  readonly writes?: readonly [string, Record<string, readonly string[]>];
  readonly baseSources?: Record<string, readonly string[]>;
  readonly ddl?: readonly [operation: string, name: string, properties?: Row];
  readonly id?: string;
  /** More columns of ACCESS_HISTORY, or other values for them. */
  readonly raw?: Row;
}

export async function addRuns({ engine }: SnowflakeAccount, runs: readonly Run[]): Promise<void> {
  const rows = runs.map((run) => ({
    run,
    query_id: run.id ?? randomUUID(),
    user_name: run.user ?? 'LOADER',
    time: hoursAgo(run.hours ?? 5),
  }));
  await engine.insert(
    'account_usage.query_history',
    rows.map(({ run, time, ...ids }) => ({
      ...ids,
      query_text: run.sql,
      database_name: 'SHOP',
      schema_name: 'RAW',
      start_time: time,
      total_elapsed_time: 1200,
      rows_produced: 42,
      query_parameterized_hash: createHash('md5').update(run.sql.replace(/= \d+/g, '= ?')).digest('hex'),
    })),
  );
  await engine.insert(
    'account_usage.access_history',
    rows.map(({ run, time, ...ids }) => ({ ...ids, query_start_time: time, ...accessOf(run) })),
  );
}

function accessOf({ reads = [], base = reads, writes, baseSources, ddl, raw }: Run): Row {
  const sources = (names: readonly string[]): Row[] =>
    names.map((name) => ({ ...objectOf(name.replace(/\.\w+$/, '')), columnName: name.split('.').at(-1) }));
  const columns = Object.entries(writes?.[1] ?? {}).map(([columnName, from]) => ({
    columnName,
    directSources: sources(from),
    baseSources: sources(baseSources?.[columnName] ?? from),
  }));
  return {
    direct_objects_accessed: reads.map(readOf),
    base_objects_accessed: base.map(readOf),
    objects_modified: writes ? [{ ...objectOf(writes[0]), columns }] : [],
    object_modified_by_ddl: ddl && { ...objectOf(ddl[1]), operationType: ddl[0], properties: ddl[2] ?? {} },
    ...raw,
  };
}

function readOf(text: string): Row {
  const [name = '', columns = ''] = text.split(/[()]/);
  return {
    ...objectOf(name),
    columns: columns
      .split(', ')
      .filter(Boolean)
      .map((columnName) => ({ columnName })),
  };
}

function objectOf(text: string): Row {
  const objectId = createHash('md5').update(text).digest().readUInt32BE();
  return { objectDomain: 'Table', objectId, objectName: text.replace(/#\d+/, '') };
}

/** `DB.SCHEMA.NAME` or `DB.SCHEMA.NAME.COLUMN`, or the fields of an end. */
type End = string | Row;

export async function addLineage(
  { engine }: SnowflakeAccount,
  edges: readonly (readonly [End, End, process?: Row])[],
): Promise<void> {
  const sideOf = (side: string, end: End): Row => {
    const [database, schema, name, column] = typeof end === 'string' ? end.split('.') : [];
    const fields = { object_database: database, object_schema: schema, object_name: name, column_name: column };
    const all = {
      ...fields,
      object_domain: column ? 'COLUMN' : 'TABLE',
      status: 'ACTIVE',
      ...(typeof end === 'string' ? {} : end),
    };
    return Object.fromEntries(Object.entries(all).map(([key, value]) => [`${side}_${key}`, value]));
  };
  await engine.insert(
    'core.edges',
    edges.map(([source, target, process]) => ({ ...sideOf('source', source), ...sideOf('target', target), process })),
  );
}

export async function addDependency({ engine }: SnowflakeAccount, table: string, view: string): Promise<void> {
  const sideOf = (side: string, name: string, domain: string): Row => {
    const [database, schema, object] = name.split('.');
    return {
      [`${side}_database`]: database,
      [`${side}_schema`]: schema,
      [`${side}_object_name`]: object,
      [`${side}_object_domain`]: domain,
    };
  };
  await engine.insert('account_usage.object_dependencies', [
    { ...sideOf('referenced', table, 'TABLE'), ...sideOf('referencing', view, 'VIEW') },
  ]);
}
