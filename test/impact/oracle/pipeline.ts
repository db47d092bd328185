import { NAMES, querySql, randomQuery, type Query, type Relation } from './query';
import type { Random } from './random';

/** One file: a view, a table, a saved query, or a job that writes a table of its own. */
export interface Unit {
  name: string;
  kind: 'view' | 'table' | 'query' | 'insert' | 'listed insert' | 'staged insert' | 'update' | 'merge' | 'delete';
  query: Query;
  /** The name that it creates, when an edit has renamed it. */
  creates?: string;
  /** For a job: the columns of its query when it was written. */
  columns: string[];
}

export interface Pipeline {
  tables: Relation[];
  /** Statements at the end of schema.sql. */
  alterations: string[];
  units: Unit[];
}

export function isJob({ kind }: Unit): boolean {
  return kind !== 'view' && kind !== 'table' && kind !== 'query';
}

export function fileOf({ name }: Unit): string {
  return `sql/${name}.sql`;
}

export function filesOf(pipeline: Pipeline): Record<string, string> {
  return {
    'schema.sql': schemaSql(pipeline),
    ...Object.fromEntries(pipeline.units.map((unit) => [fileOf(unit), `${unitSql(unit)};\n`])),
  };
}

export function tableSql({ name, columns }: Relation): string {
  return `create table ${name} (\n${columns.map((column) => `  ${column} numeric`).join(',\n')}\n);\n`;
}

export function schemaSql({ tables, alterations }: Pipeline): string {
  return [...tables.map(tableSql), ...alterations].join('\n');
}

export function unitSql({ name, kind, query, creates = name, columns }: Unit): string {
  const sql = querySql(query);
  const [key, value = key] = columns;
  const oneRowPerKey = `(select ${key} as key_value, max(${value}) as top from (${sql}) q group by 1) s`;
  switch (kind) {
    case 'view':
    case 'table':
      return `create ${kind} ${creates} as\n${sql}`;
    case 'query':
      return sql;
    case 'insert':
      return `insert into ${name}\n${sql}`;
    case 'listed insert':
      return `insert into ${name} (${columns.toReversed().join(', ')})\n${sql}`;
    case 'staged insert':
      return `create temp table staged_${name} as\n${sql};\ninsert into ${name} (${columns.join(', ')})\nselect ${columns.join(', ')} from staged_${name}`;
    case 'update':
      return `update ${name} t set ${value} = s.top\nfrom ${oneRowPerKey}\nwhere t.${key} = s.key_value`;
    case 'merge':
      return `merge into ${name} t using ${oneRowPerKey} on t.${key} = s.key_value\nwhen matched then update set ${value} = s.top\nwhen not matched then insert (${key}) values (s.key_value)`;
    case 'delete':
      return `delete from ${name} where ${key} in (select ${value} from (${sql}) q)`;
  }
}

export interface Sandbox {
  /** The columns of a query, unless the database rejects it or its result is too small or large to compare well. */
  columnsOf(sql: string): Promise<string[] | undefined>;
  createFilled(table: Relation): Promise<void>;
  run(sql: string): Promise<void>;
}

const KINDS: Unit['kind'][] = [
  'view',
  'view',
  'view',
  'view',
  'view',
  'table',
  'table',
  'query',
  'query',
  'insert',
  'insert',
  'listed insert',
  'staged insert',
  'update',
  'merge',
  'delete',
];

/** A pipeline that builds, grown one unit at a time in an empty database. */
export async function randomPipeline(random: Random, sandbox: Sandbox): Promise<Pipeline> {
  const tables = ['raw_1', 'raw_2', 'raw_3'].map((name) => ({
    name,
    columns: ['id', ...random.sample(NAMES.slice(1), 2 + random.below(3))],
  }));
  const pipeline: Pipeline = { tables: [...tables], alterations: [], units: [] };
  for (const table of tables) await sandbox.createFilled(table);
  const relations: Relation[] = [...tables];
  for (const size = 7 + random.below(5); pipeline.units.length < size;) {
    const query = randomQuery(random, relations);
    const columns = await sandbox.columnsOf(querySql(query));
    if (!columns || new Set(columns).size < columns.length) continue;
    const unit: Unit = { name: `u${pipeline.units.length}`, kind: random.pick(KINDS), query, columns };
    const relation = { name: unit.name, columns };
    if (isJob(unit)) pipeline.tables.push(relation);
    if (unit.kind !== 'query') relations.push(relation);
    await (isJob(unit)
      ? sandbox.createFilled(relation)
      : sandbox.run(`create table ${unit.name} as ${querySql(query)}`));
    pipeline.units.push(unit);
  }
  return pipeline;
}
