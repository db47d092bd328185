import { isRelationKind, type ObjectKind } from '../../model/snapshot';
import type { Source } from '../connector';
import { addFacts, type Findings, type FoundObject } from '../findings';
import { lastPart, mentionFinder } from '../mentions';
import { asCount, asRows, asText, asTexts, defined, type Row } from '../values';
import type { PostgresSession } from './session';

export interface PostgresContext {
  readonly session: PostgresSession;
  readonly findings: Findings;
  readonly database: string;
  readonly searchPath: readonly string[];
}

/** `relkind`, and `prokind` in upper case. */
const KINDS: Readonly<Record<string, ObjectKind>> = {
  r: 'table',
  p: 'table',
  v: 'view',
  m: 'materialized-view',
  f: 'external-table',
  F: 'function',
  P: 'procedure',
};

const WANTED = 'select * from unnest($1::text[], $2::text[]) as wanted(schema, name)';

// information_schema would hide materialized views, and tables that the role holds no grant on.
const RELATIONS = `
select n.nspname as schema, c.relname as name, c.relkind::text as kind, pg_get_userbyid(c.relowner) as owner,
       obj_description(c.oid, 'pg_class') as comment,
       case when c.relkind in ('v', 'm') then pg_get_viewdef(c.oid) end as definition,
       case when c.reltuples > 0 then c.reltuples::bigint
            when c.relkind in ('r', 'm') then pg_stat_get_live_tuples(c.oid) end as row_count,
       (select json_agg(polname order by polname) from pg_policy where polrelid = c.oid) as policies,
       (select json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod),
                                          'comment', col_description(c.oid, attnum)) order by attnum)
          from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) as columns
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
 where (n.nspname, c.relname) in (${WANTED}) and c.relkind in ('r', 'p', 'v', 'm', 'f')`;

const USER_SCHEMA = "n.nspname !~ '^pg_' and n.nspname <> 'information_schema'";

const ROUTINE_COLUMNS = `n.nspname as schema, p.proname as name, upper(p.prokind::text) as kind,
       oidvectortypes(p.proargtypes) as arguments`;

const ROUTINES = `
select ${ROUTINE_COLUMNS}, pg_get_userbyid(p.proowner) as owner, obj_description(p.oid, 'pg_proc') as comment,
       case when l.lanname in ('sql', 'plpgsql') then pg_get_functiondef(p.oid) end as definition,
       (select substr(setting, 13) from unnest(p.proconfig) setting where setting like 'search_path=%') as path
  from pg_proc p join pg_namespace n on n.oid = p.pronamespace join pg_language l on l.oid = p.prolang
 where (n.nspname, p.proname) in (${WANTED}) and p.prokind in ('f', 'p')`;

// A view depends on its inputs through its rewrite rule. A function does so only when its body is BEGIN ATOMIC.
const DEPENDENCIES = `
with objects as (
  select 'pg_class'::regclass as class, c.oid, n.nspname as schema, c.relname as name, c.relkind::text as kind, null as arguments
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
   where c.relkind in ('r', 'p', 'v', 'm', 'f') and ${USER_SCHEMA}
   union all
  select 'pg_proc'::regclass, p.oid, ${ROUTINE_COLUMNS}
    from pg_proc p join pg_namespace n on n.oid = p.pronamespace
   where p.prokind in ('f', 'p') and ${USER_SCHEMA}
     and not exists (select from pg_depend e where e.classid = 'pg_proc'::regclass and e.objid = p.oid and e.deptype = 'e')
), uses as (
  select d.refclassid, d.refobjid, d.refobjsubid, coalesce(r.ev_class, d.objid) as oid,
         case when r.oid is null then d.classid else 'pg_class'::regclass end as class
    from pg_depend d left join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid
   where d.deptype = 'n' and d.classid in ('pg_rewrite'::regclass, 'pg_proc'::regclass)
)
select to_jsonb(s) as source, to_jsonb(t) as target, array_remove(array_agg(distinct a.attname::text), null) as columns
  from uses u
  join objects s on (s.class, s.oid) = (u.refclassid, u.refobjid)
  join objects t on (t.class, t.oid) = (u.class, u.oid)
  left join pg_attribute a on a.attrelid = u.refobjid and a.attnum = u.refobjsubid and a.attnum > 0
 where s.oid <> t.oid and ((s.schema, s.name) in (${WANTED}) or (t.schema, t.name) in (${WANTED}))
 group by 1, 2`;

const MENTIONING_ROUTINES = `
select ${ROUTINE_COLUMNS}, p.prosrc as body
  from pg_proc p join pg_namespace n on n.oid = p.pronamespace join pg_language l on l.oid = p.prolang
 where l.lanname in ('sql', 'plpgsql') and p.prokind in ('f', 'p') and ${USER_SCHEMA} and ${mentionsAny('p.prosrc')}`;

/** SQL that is true when the text holds one of the names bound by `mentionValues`. */
export function mentionsAny(text: string): string {
  return `(exists (select from regexp_split_to_table(lower(${text}), '[^a-z0-9_$]+') word where word = any ($1::text[]))
           or exists (select from unnest($2::text[]) odd where strpos(lower(${text}), lower(odd)) > 0))`;
}

export function mentionValues(names: readonly string[]): [words: string[], others: string[]] {
  const isWord = (name: string): boolean => /^[\w$]+$/.test(name);
  return [
    names.filter(isWord).map((name) => name.toLowerCase()),
    names.filter((name) => !isWord(name)).map((name) => name.replaceAll('"', '""')),
  ];
}

export async function searchRelations(
  { session, database }: PostgresContext,
  names: ReadonlySet<string>,
): Promise<string[][]> {
  const sql = `select n.nspname, c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
                where c.relname = any ($1::text[]) and ${USER_SCHEMA}`;
  return (await session.query(sql, [[...names]])).map(({ nspname, relname }) => asTexts([database, nspname, relname]));
}

export async function describeRelations(context: PostgresContext, objects: readonly FoundObject[]): Promise<void> {
  const relations = objects.filter(({ kind }) => isRelationKind(kind));
  for (const [object, row] of await describe(context, RELATIONS, relations)) {
    object.columns = asRows(row.columns).map((column) =>
      defined({ name: asText(column.name) ?? '', type: asText(column.type), comment: asText(column.comment) }),
    );
    const sql = asText(row.definition);
    if (sql) object.definition = { sql, database: context.database };
    addFacts(object, { rowCount: asCount(row.row_count), policies: asTexts(row.policies) });
  }
}

export async function describeRoutines(context: PostgresContext, objects: readonly FoundObject[]): Promise<void> {
  const routines = objects.filter(({ kind }) => kind === 'function' || kind === 'procedure');
  for (const [object, row] of await describe(context, ROUTINES, routines)) {
    const sql = asText(row.definition);
    const ownPath = asText(row.path)
      ?.split(',')
      .map((schema) => schema.trim().replace(/^"|"$/g, ''));
    const schema = ownPath?.find((name) => name !== '' && name !== '$user' && !name.startsWith('pg_'));
    if (sql) object.definition = { sql, database: context.database, schema: schema ?? context.searchPath[0] };
  }
}

export async function readDependencies(
  context: PostgresContext,
  { name: source }: Source,
  objects: readonly FoundObject[],
): Promise<boolean> {
  const { session, findings } = context;
  for (const row of await session.query(DEPENDENCIES, wantedValues(objects))) {
    const [from, to] = asRows([row.source, row.target]).map((end) => objectOf(context, end));
    if (!from || !to) continue;
    for (const sourceColumn of [undefined, ...asTexts(row.columns)]) {
      const kind = isRelationKind(to.kind) ? 'dependency' : 'read';
      findings.edge({ source: from.id, sourceColumn, target: to.id, kind }, { source });
    }
  }
  const mentioned = mentionFinder(objects, lastPart);
  for (const row of await session.query(MENTIONING_ROUTINES, mentionValues(objects.map(lastPart)))) {
    for (const { id } of mentioned(asText(row.body) ?? '')) findings.link(id, objectOf(context, row).id);
  }
  return true;
}

/** The catalog hides nothing, so whatever it does not list has been dropped. */
async function describe(context: PostgresContext, sql: string, objects: FoundObject[]): Promise<[FoundObject, Row][]> {
  if (objects.length === 0) return [];
  const rows = await context.session.query(sql, wantedValues(objects));
  for (const object of objects) object.presence = 'dropped';
  return rows.map((row) => {
    const object = objectOf(context, row);
    object.kind = kindOf(row);
    object.presence = 'present';
    addFacts(object, { owner: asText(row.owner), comment: asText(row.comment) });
    return [object, row];
  });
}

function wantedValues(objects: readonly FoundObject[]): unknown[] {
  return [objects.map(({ name }) => name[1]), objects.map(lastPart)];
}

function objectOf({ findings, database }: PostgresContext, row: Row): FoundObject {
  const version = asText(row.arguments);
  const object = findings.object(kindOf(row), [database, asText(row.schema) ?? '', asText(row.name) ?? ''], version);
  object.version = version;
  return object;
}

function kindOf(row: Row): ObjectKind {
  return KINDS[asText(row.kind) ?? ''] ?? 'table';
}
