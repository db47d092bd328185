import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyzeSql } from '../../src';
import { readsNoTable } from '../../src/syntax/tableless';

const CONSTANTS = `with a as (select cast('x(' as text) as c union all select 'y'),
b as (select * from a where c = 'x') select * from b`;

test('a query of its own CTEs reads no table', () => {
  expect([CONSTANTS, 'select 1', ' SELECT 1 as from_date'].map(readsNoTable)).toEqual([true, true, true]);
});

test.each([
  'select * from t',
  'with a as (select * from a) select * from a',
  "with a as (select ')' as c from a) select * from a",
  'with b as (select * from a), a as (select 1) select * from b',
  'with a as (select 1) select * from a, t',
  'with a as (select 1) select * from a x, t',
  'with a as (select 1) select * from a.t',
  'with a as (select 1) select * from a join t on true',
  'with a as (select 1) select * from a where 1 in (table t)',
  'with a as (select 1) select * into t from a',
  'with a as (select 1) insert t select * from a',
  'with a as (select 1 -- )\n from a) select * from a',
  'select 1; truncate t',
  '',
])('this is left to the parser: %s', (sql) => {
  expect(readsNoTable(sql)).toBe(false);
});

test('whatever it accepts, the parser finds no table in', () => {
  const piece = fc.constantFrom('', ' t ', ', t', ' from t ', ' from a ', ' from b ', '(', ')', "'", ' join t ', '.');
  const edits = fc.array(fc.tuple(fc.nat(CONSTANTS.length), fc.nat(3), piece), { maxLength: 2 });
  let accepted = 0;
  const agrees = fc.property(edits, (list) => {
    const sql = list.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), CONSTANTS);
    if (!readsNoTable(sql)) return;
    const { tables, problems } = analyzeSql(sql);
    if (problems.length > 0) return;
    accepted++;
    expect(tables, sql).toEqual([]);
  });
  fc.assert(agrees, { seed: 1, numRuns: 3000 });
  expect(accepted).toBeGreaterThan(500);
});
