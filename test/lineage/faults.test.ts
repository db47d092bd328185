import { expect, test } from 'vitest';
import { analyzeSql } from '../../src';
import { problemsOf } from './check';

const schema = { t: ['id', 'a', 'b'], u: ['id', 'c'] };

test.each([
  ['select z from t', 'missing-column: z'],
  ['select t.c from t, u', 'missing-column: c'],
  ['select a from t join u using (a)', 'missing-column: a'],
  ['insert into u (z) values (1)', 'missing-column: z'],
  ['select id from t, u', 'ambiguous-column: id'],
  ['select id from (select * from t, u) x', 'ambiguous-column: id'],
  ['insert into u select * from t', 'column-count: u'],
  ['select a from t union select * from u', 'column-count: select * from u'],
  ['select a from t order by 2', 'column-count: 2'],
  ['create view v as select * from t, u', 'duplicate-column: *'],
  ['select *, count(*) from u group by id', 'ungrouped-column: *'],
  ['select coalesce(a, 0), count(*) from t', 'ungrouped-column: a'],
  ['select id + a, a from t group by 1', 'ungrouped-column: a'],
  ['select id from t where a < (select max(a) from u)', 'ungrouped-column: max(a)'],
  ['select distinct a from t order by b', 'ungrouped-column: b'],
  ['select a from t where t > 50', 'missing-column: t'],
  ['select a + 1 as n from t where n > 0', 'missing-column: n'],
])('PostgreSQL rejects %s', (sql, fault) => {
  expect(problemsOf(sql, { dialect: 'postgres', schema })).toEqual([fault]);
});

test.each([
  ['postgres', 'insert into t select id, c from u'],
  ['postgres', 'create table k (id int primary key, a int); select id, a from k group by id'],
  ['postgres', 'select a + 1, my_aggregate(b) from t group by a + 1'],
  ['postgres', 'select z from t, unknown_table'],
  ['postgres', 'select ctid from t'],
  ['postgres', 'merge into t using u on t.id = u.id when not matched then insert (id) values (id)'],
  ['snowflake', 'select a + 1 as n from t join u on n = u.c where n > 0'],
  ['bigquery', 'select a + 1 as a, count(*) from t group by a'],
  ['bigquery', 'select t.id, count(*) from t join u on t.id = u.id group by id'],
  ['bigquery', 'select cast(a as string) from t, unnest(t.b) a'],
  ['mysql', 'select a, b from t group by a'],
  ['duckdb', 'create view v as select * from t, u'],
  ['tsql', 'insert into t select 1, 2'],
])('%s accepts %s', (dialect, sql) => {
  expect(problemsOf(sql, { dialect, schema })).toEqual([]);
});

test('nothing is proven of a statement that is half typed', () => {
  expect(
    problemsOf('select z, from t where', { dialect: 'postgres', schema }).every((problem) =>
      problem.startsWith('syntax'),
    ),
  ).toBe(true);
});

test('a wrong option throws, and names the remedy', () => {
  expect(() => analyzeSql('select 1', { dialect: 'oracle9' })).toThrow(/Unknown dialect "oracle9".*snowflake/);
  expect(() => analyzeSql('select 1', { schema: { t: 'a' } as never })).toThrow(/list of column names/);
});

test('a schema ignores case unless two names differ only by it', () => {
  const sourceOf = (sql: string, columns: string[]) =>
    analyzeSql(sql, { dialect: 'snowflake', schema: { Db_Table: columns } }).outputs[0]?.columns[0]?.sources[0]?.column;
  expect(sourceOf('select "Total" from db_table', ['total'])).toBe('total');
  expect(sourceOf('select total from db_table', ['total', 'TOTAL'])).toBe('TOTAL');
  expect(sourceOf('select "total" from db_table', ['total', 'TOTAL'])).toBe('total');
});
