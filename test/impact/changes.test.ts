import { expect, test } from 'vitest';
import { reportOf } from './check';

const SCHEMA = '--- schema.sql\ncreate table t (id int, line_no int, a int, b int);\ncreate table u (id int, c int);';
const view = (query: string) => `--- v.sql\ncreate view v as\n${query}`;
const changesOf = (before: string, after: string) => reportOf(`${SCHEMA}\n${view(before)}`, view(after)).changes;

test.each([
  ['select id,\n a,\n b from t', 'select id,\n b from t', 'column-removed a 3'],
  ['select id,\n a + 1 as x from t', 'select id,\n a + 1 as y from t', 'column-renamed x 3'],
  ['select id from t', 'select id,\n a from t', 'column-added a 3'],
  ['select a, b from t', 'select b, a from t', 'columns-reordered null 2'],
  [
    'with x as (\n select a + 1 as n from t\n)\nselect * from x',
    'with x as (\n select a + 2 as n from t\n)\nselect * from x',
    'column-changed n 3',
  ],
  ['select a from t\nwhere b > 1', 'select a from t\nwhere b > 2', 'filter-changed null 3'],
  ['select a from t\nwhere a > 1\nand b > 1', 'select a from t\nwhere a > 1\nand b > 2', 'filter-changed null 4'],
  ['select sum(a) as s from t\nwhere b > 1', 'select sum(a) as s from t', 'filter-changed null 2'],
  ['select a from t\njoin u using (id)', 'select a from t\nleft join u using (id)', 'join-changed null 3'],
  ['select a from t', 'select distinct a from t', 'distinct-changed null 2'],
  ['select a from t order by a\nlimit 1', 'select a from t order by a desc\nlimit 1', 'limit-changed null 3'],
  ['select 1 as n from t', 'select 1 as n from u', 'rows-changed null 1'],
])('%j to %j is %s', (before, after, expected) => {
  expect(changesOf(before, after).map(({ kind, column, line }) => `${kind} ${column} ${line}`)).toEqual([expected]);
});

test.each([
  ['select a+b as n from t where a>1 and b<2', '-- why\nSELECT (A + B) AS N\nFROM T WHERE (2 > b) AND a > 1'],
  ['select t.a, u.c from t join u on t.id = u.id', 'select x.a, y.c from t as x inner join u y on y.id = x.id'],
  ['select a from t join u using (id)', 'select a from t join u on t.id = u.id'],
  [
    'select a from (select * from t where b = 1) s',
    'with x as (select * from t), y as (select a from x where b = 1) select * from y',
  ],
  ['select a, count(*) as n from t group by a', 'select a, count(*) as n from t group by 1 order by n'],
  ['select cast(a as text) as s from t where a in (1, 2)', 'select a::text as s from t where a in (2, 1)'],
  ['select rank() over (order by a) as r from t', 'select rank() over w as r from t window w as (order by a)'],
  ['select a from t', 'with unused as (select c from u) select a from t'],
])('%j to %j is no change', (before, after) => {
  expect(changesOf(before, after)).toEqual([]);
});

test.each([
  [
    'the side of a self-join',
    'select x.a from t x join t y on x.id = y.b',
    'select y.a from t x join t y on x.id = y.b',
  ],
  [
    'a filter moved past a window',
    'select * from (select a, rank() over (order by b) as r from t where a > 1) s',
    'select * from (select a, rank() over (order by b) as r from t) s where a > 1',
  ],
  [
    'a filter moved out of an outer join',
    'select a from t left join u on t.id = u.id and c = 1',
    'select a from t left join u on t.id = u.id where c = 1',
  ],
  ['the case of a string', "select 'a' as s from t", "select 'A' as s from t"],
  ['brackets that matter', 'select a - (b - id) as n from t', 'select a - b - id as n from t'],
  ['a later row of VALUES', 'select * from (values (1), (2)) x (n)', 'select * from (values (1), (3)) x (n)'],
])('%s is a change', (_, before, after) => {
  expect(changesOf(before, after)).not.toEqual([]);
});

test('a changed grain is said in words', () => {
  const [change] = changesOf(
    'select id, sum(a) as s from t group by id',
    'select id, sum(a) as s from t group by id, line_no',
  );
  expect(change?.message).toBe('The grouping of v changed: was one row per id, now one per id, line_no.');
});

test('a retyped column is named with both types', () => {
  expect(changesOf('select a from t', 'select a::text as a from t').map(({ message }) => message)).toContain(
    'a is now text, and was int.',
  );
});

test('an asset with the same contents under a new name was renamed', () => {
  const { changes } = reportOf(`${SCHEMA}\n${view('select a from t')}`, '--- v.sql\ncreate view w as\nselect a from t');
  expect(changes).toMatchObject([{ kind: 'asset-renamed', name: 'v', to: 'w' }]);
});

test('a new filter is no change of a later join on a window over its rows', () => {
  const query = (limit: number) =>
    `with x as (select row_number() over (order by a) as n from t where b < ${limit}) select c from x join u on n = id`;
  expect(changesOf(query(1), query(2)).map(({ kind }) => kind)).toEqual(['filter-changed']);
});

test('a bare query has its columns renamed like any other', () => {
  const { changes } = reportOf(`${SCHEMA}\n--- q.sql\nselect a + 1 as x from t`, '--- q.sql\nselect a + 1 as y from t');
  expect(changes.map(({ message }) => message)).toEqual(['x was renamed to y in q.sql.']);
});

test('a script that drops and makes its table is marked where it reads the change', () => {
  const script = '--- w.sql\ndrop table if exists w;\ncreate table w as\nselect a\nfrom v';
  const { findings } = reportOf(
    `${SCHEMA}\n${view('select a from t')}\n${script}`,
    view('select a from t where b = 1'),
  );
  expect(findings.map(({ file, line }) => `${file}:${line}`)).toEqual(['w.sql:4']);
});
