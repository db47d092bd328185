import { describe, expect, test } from 'vitest';
import { analyzeSql } from '../../src';
import { checkLineage, lineageLines, problemsOf } from './check';

const schema = { t: ['id', 'a', 'b'], u: ['id', 'c'] };
const postgres = { dialect: 'postgres', schema };
const tables = (sql: string, dialect: string) =>
  analyzeSql(sql, { dialect }).tables.map(
    ({ name, kind, read, written }) => `${kind} ${name}${read ? ' read' : ''}${written ? ' written' : ''}`,
  );

describe('writes', () => {
  test('an upsert adds its assignments', () => {
    checkLineage(
      'insert into u select id, a from t on conflict (id) do update set c = u.c + excluded.c',
      'u.id <- t.id\n u.c <- t.a, t.a transformation, u.c transformation\n u.(rows) <- u.id join',
      postgres,
    );
  });

  test("MySQL's VALUES() is the row that was offered", () => {
    checkLineage(
      'insert into u select id, a from t on duplicate key update c = values(c)',
      'u.id <- t.id\n u.c <- t.a',
      { dialect: 'mysql', schema },
    );
  });

  test('INSERT FIRST filters each target by the conditions before it', () => {
    checkLineage(
      'insert first when a > 0 then into x (p) values (id) when b > 0 then into y (p) values (id) select * from t',
      'x.p <- t.id\n x.(rows) <- t.a filter\n y.p <- t.id\n y.(rows) <- t.a filter, t.b filter',
      { dialect: 'snowflake', schema },
    );
  });

  test('a data-modifying CTE hands on its RETURNING', () => {
    checkLineage(
      'with gone as (delete from t where a < 0 returning id, b) insert into u select * from gone',
      't.(rows) <- t.a filter\n u.id <- t.id\n u.c <- t.b\n u.(rows) <- t.a filter',
      postgres,
    );
  });

  test('MySQL updates each table that SET names', () => {
    expect(
      lineageLines('update t join u on t.id = u.id set t.a = u.c, u.c = t.b', { dialect: 'mysql', schema }).filter(
        (line) => !line.includes('rows'),
      ),
    ).toEqual(['t.a <- u.c', 'u.c <- t.b']);
  });

  test('stages and paths are assets', () => {
    expect(
      tables("put file:///tmp/a.csv @landing; copy into t from @landing; copy into 's3://b/out' from t", 'snowflake'),
    ).toEqual([
      'path file:///tmp/a.csv read',
      'stage landing read written',
      'table t read written',
      'path s3://b/out written',
    ]);
  });

  test('a cloned schema clones each known table', () => {
    checkLineage('create schema dev clone prod', 'dev.t.a <- prod.t.a', {
      dialect: 'snowflake',
      schema: { 'prod.t': ['a'], 'other.u': ['c'] },
    });
  });

  test('a swap feeds each table from the other', () => {
    checkLineage('alter table x swap with y', 'x.q <- y.q\n y.p <- x.p', {
      dialect: 'snowflake',
      schema: { x: ['p'], y: ['q'] },
    });
  });
});

describe('scripts', () => {
  test('DDL teaches later statements', () => {
    const sql =
      'create table x (a int, b int); alter table x add column c int, drop column a; alter table x rename column b to d; select * from x';
    expect(lineageLines(sql, { dialect: 'postgres' }).slice(-2)).toEqual(['d <- x.d', 'c <- x.c']);
  });

  test('temporary tables are bridged through a long chain, dropped or not', () => {
    const steps = Array.from(
      { length: 300 },
      (_, n) => `create temp table s${n + 1} as select * from s${n}; drop table s${n};`,
    );
    const sql = `create temp table s0 as select * from raw where ok; ${steps.join('\n')} insert into final (v) select a from s300`;
    expect(lineageLines(sql, { dialect: 'postgres' }).slice(-2)).toEqual([
      'final.v <- raw.a',
      'final.(rows) <- raw.ok filter',
    ]);
  });

  test('a temporary table keeps every write until it is emptied', () => {
    const fill = 'create temp table s (v int); insert into s select a from t; insert into s select c from u;';
    expect(lineageLines(`${fill} select v from s`, postgres).at(-1)).toBe('v <- t.a, u.c');
    expect(lineageLines(`${fill} truncate s; insert into s select b from t; select v from s`, postgres).at(-1)).toBe(
      'v <- t.b',
    );
  });

  test('both branches of an IF count', () => {
    const sql = 'if @x = 1 select a as v into #s from t else select c as v into #s from u; select v from #s';
    expect(lineageLines(sql, { dialect: 'tsql', schema }).at(-1)).toBe('v <- t.a, u.c');
  });

  test('a transient table is a real one', () => {
    expect(
      lineageLines('create transient table s as select a from t; select a from s', { dialect: 'snowflake' }).at(-1),
    ).toBe('a <- s.a');
  });

  test("a routine's parameters are not columns", () => {
    checkLineage(
      'create procedure p(cutoff int) language plpgsql as $$ begin insert into x (v) select a + cutoff from raw; end $$',
      'x.v <- raw.a transformation',
      { dialect: 'postgres' },
    );
  });

  test("a trigger function's row is not a column", () => {
    expect(
      problemsOf(
        'create function f() returns trigger as $$ begin insert into u values (new.*); return null; end $$ language plpgsql',
        postgres,
      ),
    ).toEqual([]);
  });

  test('IDENTIFIER reads a variable that holds a plain name', () => {
    checkLineage("set source = 'db.u'; select c from identifier($source)", 'c <- db.u.c', { dialect: 'snowflake' });
  });

  test('a name or statement built at run time is reported', () => {
    expect(problemsOf('select a from identifier($t); execute immediate :q', { dialect: 'snowflake' })).toEqual([
      expect.stringMatching(/^dynamic: .*\$t/),
      'dynamic: execute immediate :q',
    ]);
  });
});
