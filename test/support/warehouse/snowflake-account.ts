import { Engine, type Row } from './engine';
import { fromSnowflake, SNOWFLAKE_FUNCTIONS } from './translate';

interface CatalogObject {
  readonly name: readonly [string, string, string];
  readonly columns: readonly string[];
  /** A view's text. Empty for a secure view of another role. */
  readonly text?: string;
  readonly isDynamic?: boolean;
  readonly rows?: number;
  readonly comment?: string;
}

export interface Result {
  readonly columns: readonly { name: string; type: string }[];
  readonly rows: readonly unknown[][];
}

export class SqlError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const SHOW_LIMIT = 10_000;
const SIDE = [
  'object_database',
  'object_schema',
  'object_name',
  'object_domain',
  'object_version',
  'column_name',
  'status',
];
const LINEAGE_COLUMNS = ['source', 'target'].flatMap((side) => SIDE.map((field) => `${side}_${field}`));
const lineageKey = (side: string): string =>
  `array_remove(array[e.${side}_object_database, e.${side}_object_schema, e.${side}_object_name, e.${side}_column_name], null)`;

// The views and table functions have their documented columns.
const SCHEMA = `${SNOWFLAKE_FUNCTIONS}
create schema account_usage; create schema core; create schema info_schema;
create table account_usage.access_history (query_id text, query_start_time timestamptz, user_name text,
  direct_objects_accessed jsonb, base_objects_accessed jsonb, objects_modified jsonb, object_modified_by_ddl jsonb,
  policies_referenced jsonb, parent_query_id text, root_query_id text);
create table account_usage.query_history (query_id text, query_text text, database_name text, schema_name text,
  query_type text, query_tag text, user_name text, role_name text, execution_status text, start_time timestamptz,
  total_elapsed_time bigint, rows_produced bigint, query_hash text, query_parameterized_hash text);
create table account_usage.object_dependencies (referenced_database text, referenced_schema text,
  referenced_object_name text, referenced_object_id bigint, referenced_object_domain text, referencing_database text,
  referencing_schema text, referencing_object_name text, referencing_object_id bigint, referencing_object_domain text,
  dependency_type text);
create table core.edges (${LINEAGE_COLUMNS.map((name) => `${name} text`).join(', ')}, distance int, process jsonb,
  source_details jsonb, target_details jsonb);
create table core.unsupported (name text);
create function core.get_lineage(object_name text, object_domain text, direction text, max_distance int default 5,
  object_version text default null, namespace text default null, object_type text default null)
returns setof core.edges language plpgsql as $$
declare
  anchor text[] := case when object_domain = 'EXTERNAL' then array[object_name] else parse_ident(object_name) end;
begin
  if max_distance > 5 then raise 'Invalid distance'; end if;
  if anchor[3] in (select name from core.unsupported) then raise 'Object ''%'' does not exist or not authorized.', object_name; end if;
  return query
  with recursive steps as (
    select e as edge, case direction when 'UPSTREAM' then ${lineageKey('target')} else ${lineageKey('source')} end as near,
           case direction when 'UPSTREAM' then ${lineageKey('source')} else ${lineageKey('target')} end as far
      from core.edges e
  ), walk as (
    select s.edge, s.far, 1 as hops from steps s where s.near = anchor
    union
    select s.edge, s.far, w.hops + 1 from walk w join steps s on s.near = w.far
     where w.hops < max_distance and cardinality(w.far) > 1
  )
  select (jsonb_populate_record(w.edge, jsonb_build_object('distance', min(w.hops)))).* from walk w group by w.edge;
end $$;
create table info_schema.tags (tag_database text, tag_schema text, tag_name text, tag_value text, apply_method text,
  level text, object_database text, object_schema text, object_name text, domain text, column_name text);
create function info_schema.tag_references_all_columns(name text, domain text) returns setof info_schema.tags language sql
  as $$ select * from info_schema.tags where array[object_database, object_schema, object_name] = parse_ident(name) $$;`;

const TYPES: Record<number, string> = { 20: 'fixed', 23: 'fixed', 1184: 'timestamp_ltz', 3802: 'variant' };

/** The SQL side of a simulated account: SHOW commands over a catalog, and everything else on an embedded engine. */
export class SnowflakeAccount {
  catalog: CatalogObject[] = [];

  private constructor(readonly engine: Engine) {}

  static async start(): Promise<SnowflakeAccount> {
    return new SnowflakeAccount(await Engine.start(SCHEMA));
  }

  async reset(): Promise<void> {
    this.catalog = [];
    await this.engine.database.exec(`truncate account_usage.access_history, account_usage.query_history,
      account_usage.object_dependencies, core.edges, core.unsupported, info_schema.tags`);
  }

  async run(sql: string, binds: readonly { type: string; value: string }[], describeOnly: boolean): Promise<Result> {
    if (/^\s*show\b/i.test(sql)) return resultOf(this.show(sql));
    if (!/^\s*(select|with)\b/i.test(sql))
      throw new SqlError('003001', 'Insufficient privileges: this role only reads.');
    const session = { user: 'ANA', role: 'ANALYST', database: 'SHOP', schema: 'PUBLIC', warehouse: 'WH' };
    const withContext = sql.replace(
      /\bcurrent_(user|role|database|schema|warehouse)\(\)/g,
      (_, key: keyof typeof session) => `'${session[key]}'`,
    );
    const translated = fromSnowflake(
      withContext,
      binds.map(({ type }) => type),
    );
    const { fields, rows } = await this.engine.database
      .query<unknown[]>(
        describeOnly ? `select * from (${translated}) q limit 0` : translated,
        binds.map(({ value }) => value),
        { rowMode: 'array' },
      )
      .catch((error: Error) => Promise.reject(new SqlError('002003', `SQL compilation error:\n${error.message}`)));
    return {
      columns: fields.map(({ name, dataTypeID }) => ({ name: name.toUpperCase(), type: TYPES[dataTypeID] ?? 'text' })),
      rows,
    };
  }

  private show(sql: string): Row[] {
    const pattern =
      /^show (?:terse )?(objects|tables|views|dynamic tables|columns)(?: in (database|schema|table|view) ((?:"(?:[^"]|"")*"\.?)+))?(?: limit (\d+)(?: from '((?:[^']|'')*)')?)?$/;
    const [, what, scope, quoted = '', limit, from] = pattern.exec(sql) ?? [];
    if (!what) throw new SqlError('001003', `SQL compilation error: syntax error in ${sql}`);
    const within = [...quoted.matchAll(/"((?:[^"]|"")*)"/g)].map(([, part = '']) => part.replaceAll('""', '"'));
    const objects = this.catalog.filter(({ name }) => within.every((part, index) => part === name[index]));
    if (scope && objects.length === 0)
      throw new SqlError(
        '002003',
        `SQL compilation error:\n${scope} '${within.join('.')}' does not exist or not authorized.`,
      );
    if (what === 'columns') return objects.flatMap(columnRows).slice(0, SHOW_LIMIT);
    const sortOf = ({ text, isDynamic }: CatalogObject): string =>
      isDynamic ? 'dynamic tables' : text === undefined ? 'tables' : 'views';
    return objects
      .filter(
        (object) => (what === 'objects' || what === sortOf(object)) && (from === undefined || object.name[2] > from),
      )
      .sort((a, b) => (a.name[2] < b.name[2] ? -1 : 1))
      .slice(0, Number(limit ?? SHOW_LIMIT))
      .map((object) => ({
        created_on: new Date('2030-01-02T03:04:05Z'),
        name: object.name[2],
        database_name: object.name[0],
        schema_name: object.name[1],
        comment: object.comment ?? '',
        owner: 'LOADER',
        ...(what === 'objects' || what === 'tables'
          ? {
              kind: sortOf(object) === 'views' ? 'VIEW' : 'TABLE',
              rows: object.rows ?? 0,
              is_dynamic: object.isDynamic ? 'Y' : 'N',
            }
          : { text: object.text, is_materialized: 'false' }),
      }));
  }
}

function columnRows({ name, columns }: CatalogObject): Row[] {
  return columns.map((column) => ({
    table_name: name[2],
    schema_name: name[1],
    column_name: column,
    data_type: JSON.stringify(
      column.endsWith('ID') ? { type: 'FIXED', precision: 38, scale: 0 } : { type: 'TEXT', length: 80 },
    ),
    'null?': 'true',
    kind: 'COLUMN',
    comment: '',
    database_name: name[0],
  }));
}

function resultOf(rows: Row[]): Result {
  const typeOf = (value: unknown): string =>
    value instanceof Date ? 'timestamp_ltz' : typeof value === 'number' ? 'fixed' : 'text';
  const columns = Object.entries(rows[0] ?? { name: '' }).map(([name, value]) => ({ name, type: typeOf(value) }));
  return { columns, rows: rows.map((row) => Object.values(row)) };
}
