import { describe, expect, test } from 'vitest';
import type { DialectName } from '../../src/dialect/dialect';
import { columnsIn, nodesOf, parse, parseValid, tablesIn } from './support';

describe.each<DialectName>(['snowflake', 'databricks', 'postgres', 'tsql'])('%s reports', (dialect) => {
  test.each([
    ['select a from t where', 'an expression'],
    ['select a, , b from t', 'an expression'],
    ['select a b c from t', "',' or FROM"],
    ['select a + * from t', 'an expression'],
    ['select a from t join on a', 'a table or a subquery'],
    ['select a from t left u on a', 'JOIN'],
    ['select a from t where a between 1', 'AND'],
    ['select a from t where a in (1, 2', "',' or ')'"],
    ['select a from t group a', 'BY'],
    ['select a from t group by a where b', 'the clauses in the order'],
    ['select case when a then b from t', 'WHEN, ELSE or END'],
    ['select cast(a as) from t', 'a type'],
    ['select a from t union', 'a query'],
    ['select * from t pivot (sum(a) for > in (1))', 'an expression'],
    ['with c as (select 1)', 'a query'],
    ['selct a from t', 'a statement'],
    ['update t a = 1', 'SET'],
    ['merge into t using u on a when matched then', 'UPDATE, INSERT or DELETE'],
    ['create table t (a int b int)', "',' between columns"],
    ['create tabel t (a int)', 'a kind of object'],
    ['create view v as', 'a query'],
    ['begin select 1;', 'END'],
  ])('%s', (sql, expected) => {
    expect(parse(sql, dialect).problems[0]).toMatchObject({
      code: 'syntax',
      message: expect.stringContaining(`Expected ${expected}`),
    });
  });
});

describe('one broken line costs only what is on it', () => {
  const lines = [
    'with c as (',
    'select a,',
    'f(b) as x,',
    'd',
    'from t',
    'join u on e',
    "where g = 'one'",
    '),',
    'w as (select h from v)',
    "select i, 'two' from c;",
    'select j from z',
  ];
  test.each<[number, string]>([
    [1, 'select a.,'],
    [1, 'select a +,'],
    [1, 'select a'],
    [2, 'f(b as x,'],
    [2, 'f(b)) as x,'],
    [2, 'case when b then,'],
    [2, "f('b) as x,"],
    [2, '"f(b) as x,'],
    [2, 'f(b) over (partition by as x,'],
    [3, 't.'],
    [3, 'd as'],
    [5, 'left'],
    [5, 'join'],
    [5, 'join u on'],
    [5, 'join u on e ='],
    [5, 'jion u on e'],
    [6, 'where g in (1,'],
    [6, 'wher g = 1'],
    [7, ')'],
    [7, ','],
  ])('line %i as %s', (broken, text) => {
    const { statements, problems } = parse(lines.with(broken, text).join('\n'), 'snowflake');
    expect(problems.map(({ code }) => code)).toEqual(['syntax']);
    const rest = lines.with(broken, '').join(' ');
    const found = [...columnsIn(statements), ...tablesIn(statements)];
    expect(found).toEqual(expect.arrayContaining(rest.match(/\b[abdeghijtuvz]\b/g) ?? []));
    expect(statements).toMatchObject([{ query: { with: { ctes: [{}, {}] } } }, { kind: 'query' }]);
  });

  test('a missing semicolon keeps both statements', () => {
    const { statements, problems } = parse('select a from t\ninsert into u select 1', 'postgres');
    expect([statements.map(({ kind }) => kind), problems.length]).toEqual([['query', 'insert'], 1]);
  });
});

test.each([
  'select § from t',
  'select a, § b, c § from t',
  'select § * from t',
  'select a as §, x_§, §.b, § over (order by a), f(a §), cast(a as §) from t',
  'select case § else 1 end, case when a then 1 § end from t',
  'select a from §.s.x_§, § y, t',
  'select a from t § join u on a § where b § and c group by a § order by a § limit §',
  'select a from t § x on x.k = t.k',
  'select a from t § b = 1',
  'select a from (§) x, t where a in (§) and b in §',
  'with § select a from t',
  'with c as (§), § d as (select a from t) §',
  '§, c as (select a from t) select a from c',
  '§ union all select a from t § select a from u',
  '§ select a from t; §',
  'create § table x as select a from t',
  'insert into t (§) §',
  'update t set § where §',
  'merge into t using § on § §',
])('holes cause no problem in %s', (sql) => {
  expect(tablesIn(parseValid(sql, 'snowflake'))).toContain('t');
});

test('a hole where a clause could be is noted', () => {
  expect(nodesOf(parseValid('select a from t § where b §'), 'select')[0]?.clauseHoles).toEqual([0, 1]);
});

test('a fault that a hole may explain is not called a syntax error', () => {
  expect(parse('select § a, b) from t').problems.map(({ code }) => code)).toEqual(['unsupported']);
});

test.each([' and ', ' + ', ' || '])('a chain of 5,000 joined by%sis flat', (operator) => {
  const [chain] = nodesOf(parseValid(`select ${Array(5000).fill('a').join(operator)}`), 'operation');
  expect(chain?.operands).toHaveLength(5000);
});

test('a union of 5,000 branches is flat', () => {
  expect(nodesOf(parseValid(Array(5000).fill('select 1').join(' union all ')), 'set')[0]?.branches).toHaveLength(5000);
});

test.each([
  `select ${'('.repeat(20_000)}1`,
  `select ${'not '.repeat(20_000)}a`,
  `select a${' + a - a'.repeat(20_000)}`,
  `select a${'::int'.repeat(20_000)}`,
  'select * from ('.repeat(20_000),
  'select 1 union select 1 except '.repeat(20_000),
  'begin '.repeat(20_000),
])('nesting past the limit skips that statement alone (%#)', (sql) => {
  const { statements, problems } = parse(`${sql}; select a from t`);
  expect(problems).toMatchObject([{ code: 'unsupported', message: expect.stringContaining('500 levels') }]);
  expect(tablesIn(statements)).toEqual(['t']);
});
