import { expect, test } from 'vitest';
import type { DialectName } from '../../src/dialect/dialect';
import { columnsIn, named, nodesOf, parseValid, selectOf, statementOf, tablesIn } from './support';

const fromOf = (sql: string, dialect?: DialectName) => selectOf(`select * from ${sql}`, dialect)?.from;

test.each<[DialectName, string, (string | undefined)[]]>([
  ['ansi', 'a x, b as y, c, d "z"', ['x', 'y', undefined, 'z']],
  ['tsql', "x = a, 'y' = b, c 'z'", ['x', 'y', 'z']],
  ['postgres', 'x = a', [undefined]],
  ['duckdb', 'x: a, b,', ['x', undefined]],
  ['snowflake', 'a offset, b as order, c version', ['offset', 'order', 'version']],
])('%s aliases in %s', (dialect, items, expected) => {
  expect(selectOf(`select ${items} from t`, dialect)?.items.map(({ alias }) => alias?.text)).toEqual(expected);
});

test('INTERSECT binds first, a chain is flat, and ORDER BY belongs to the whole', () => {
  expect(statementOf('select 1 union all select 2 union all select 3 intersect select 4 order by 1')).toMatchObject({
    query: { operator: 'union', all: true, orderBy: [{}], branches: [{}, {}, { operator: 'intersect' }] },
  });
});

test('a limit outside brackets does not replace the one inside', () => {
  expect(selectOf('(select a from t limit 5) order by a limit 1')).toMatchObject({
    limit: { count: { value: '1' } },
    from: { kind: 'derived', query: { limit: { count: { value: '5' } } } },
  });
});

test.each<[DialectName, string, object]>([
  ['ansi', 'natural left outer join u', { type: 'left', natural: true }],
  ['ansi', 'full join u using (k)', { type: 'full', using: named('k') }],
  ['databricks', 'left anti join u on a', { type: 'anti' }],
  [
    'databricks',
    'lateral view outer explode(m) e as k, v',
    { type: 'left', lateral: true, relation: { alias: { columns: named('k', 'v') } } },
  ],
  ['tsql', 'cross apply f(a) x', { type: 'cross', lateral: true }],
  ['tsql', 'join u join v on a on b', { relation: { kind: 'joined' }, on: { name: named('b') } }],
  ['snowflake', 'asof join u match_condition (a >= b)', { type: 'asof', match: { operator: '>=' } }],
  ['bigquery', ', unnest(xs) x with offset i', { type: 'comma', relation: { ordinality: { name: { text: 'i' } } } }],
])('%s: t %s', (dialect, join, expected) => {
  expect(fromOf(`t ${join}`, dialect)).toMatchObject({ joins: [expected] });
});

test.each<[DialectName, string, object]>([
  ['bigquery', '`my-p.d.t`', { name: named('my-p', 'd', 't') }],
  ['bigquery', 'my-p-1.d.events_*', { name: named('my-p-1', 'd', 'events_*') }],
  ['snowflake', `identifier('db."s".t')`, { name: [{ key: 'DB' }, { key: 's' }, { key: 'T' }] }],
  ['snowflake', 'identifier($t)', { name: [{ dynamic: true }] }],
  ['snowflake', 'db..t', { name: named('db', '', 't') }],
  ['ansi', '${env}_db.t_&x', { name: [{ dynamic: true }, { text: 't_&x', dynamic: true }] }],
  ['databricks', 't VERSION AS OF 3 x', { modifiers: 'version as of 3', alias: { name: { text: 'x' } } }],
  ['snowflake', '@db.s/a/b.csv', { location: { type: 'stage', name: named('db', 's'), path: 'a/b.csv' } }],
  ['databricks', 'parquet.`/a/b`', { location: { type: 'path', path: '/a/b' } }],
  ['duckdb', "read_csv('x.csv', header = true)", { location: { path: 'x.csv' } }],
  [
    'mysql',
    "json_table(j, '$' columns (a int path '$.a', nested path '$.b' columns (b text path '$'))) x",
    { columns: named('a', 'b') },
  ],
  [
    'snowflake',
    "t pivot (sum(a) for m in ('x' as x))",
    { kind: 'pivot', on: [{}], values: [{ alias: { text: 'x' } }] },
  ],
  ['snowflake', 't unpivot include nulls (v for n in (a, b))', { includeNulls: true, groups: [{}, {}] }],
  [
    'snowflake',
    't match_recognize (measures a.x as y pattern (a b+) define b as x > 0)',
    { variables: named('a', 'b') },
  ],
  ['snowflake', 'semantic_view(v metrics o.total)', { query: { from: { name: named('v') }, items: [{}] } }],
])('%s: from %s', (dialect, sql, expected) => {
  expect(fromOf(sql, dialect)).toMatchObject(expected);
});

test('each pipe step is the query that it equals', () => {
  const sql = 'from t |> where a |> aggregate sum(b) as s group by k |> drop k';
  expect(nodesOf(parseValid(sql, 'bigquery'), 'pipe')[0]?.steps).toMatchObject([
    { from: { kind: 'previous' }, where: {} },
    { items: [{ expression: { name: named('k') } }, { alias: { text: 's' } }], groupBy: { items: [{}] } },
    { items: [{ expression: { exclude: [{}] } }] },
  ]);
});

test('the walker reaches every clause', () => {
  const statements =
    parseValid(`with w as (select a from t) select distinct on (b) f(c) over (order by d) from w join u on e
    where g start with h connect by i group by grouping sets ((j)) having k window x as (partition by l) qualify m order by n limit o`);
  expect(columnsIn(statements).join('')).toBe('abcdeghijklmno');
  expect(tablesIn(statements)).toEqual(['t', 'w', 'u']);
});
