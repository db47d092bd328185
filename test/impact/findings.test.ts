import { describe, expect, test } from 'vitest';
import { whatIf } from '../../src/impact';
import { fixture } from '../support/fixture';
import { checkFindings, findingLines, reportOf } from './check';

describe('with tables whose columns are not known', () => {
  const staging = '--- stg.sql\ncreate view stg as select id, email from raw';

  test('a name that falls through to an unknown table is a break', () => {
    const files = `${staging}\n--- q.sql\nselect email from stg join other on other.id = stg.id`;
    checkFindings(files, '--- stg.sql\ncreate view stg as select id from raw', ['breaks q.sql:1 email']);
  });

  test('a name that an unknown table held becomes ambiguous', () => {
    const files = `${staging}\n--- q.sql\nselect city from stg join other on other.id = stg.id`;
    checkFindings(files, '--- stg.sql\ncreate view stg as select id, email, city from raw', ['breaks q.sql:1 city']);
  });

  test('a column that may now come through a star is unknown, not safe', () => {
    const verdicts = reportOf(
      `${staging}\n--- q.sql\nselect email from stg`,
      '--- stg.sql\ncreate view stg as select * from raw',
    ).findings.map(({ verdict }) => verdict);
    expect(verdicts).toContain('unknown');
    expect(verdicts).not.toContain('breaks');
  });

  test('a positional insert into one cannot be checked', () => {
    const { findings } = reportOf(
      `${staging}\n--- job.sql\ninsert into archive select * from stg`,
      '--- stg.sql\ncreate view stg as select email, id from raw',
    );
    expect(findings).toMatchObject([{ verdict: 'unknown', file: 'job.sql' }]);
  });

  test('an ALTER of one is followed through stars', () => {
    const files =
      '--- v.sql\ncreate view v as select * from raw\n--- q.sql\nselect email from v\n--- safe.sql\nselect id from v';
    checkFindings(files, '--- change.sql\nalter table raw drop column email', [
      'breaks q.sql:1 email',
      'shape v.sql:1',
    ]);
  });
});

describe('what cannot be analysed', () => {
  const base = '--- t.sql\ncreate table t (a int, b int)';

  test('SQL built at run time that names the table is unknown', () => {
    const files = `${base}\n--- p.sql\ndo $$ begin\nexecute 'select ' || col || ' from t'; end $$`;
    checkFindings(files, '--- t.sql\ncreate table t (a int)', ['unknown p.sql:2']);
  });

  test('a half-typed edit is unknown for its readers, and breaks nothing', () => {
    const report = reportOf(
      `${base}\n--- v.sql\ncreate view v as select a, b from t\n--- q.sql\nselect b from v`,
      '--- v.sql\ncreate view v as select a, (  from t',
    );
    expect(report.halfTyped).toEqual(['v.sql']);
    expect(report.findings.filter(({ verdict }) => verdict === 'breaks')).toEqual([]);
    expect(report.findings).toContainEqual(expect.objectContaining({ verdict: 'unknown', file: 'q.sql' }));
  });

  test("a function's new body is unknown for its callers", () => {
    const body = (factor: number) =>
      `--- f.sql\ncreate function net(x int) returns int language sql as $$ select x * ${factor} $$`;
    expect(findingLines(reportOf(`${base}\n${body(2)}\n--- q.sql\nselect net(a) from t`, body(3)))).toContain(
      'unknown q.sql:1',
    );
  });

  test("a variable's new value changes the rows that it filters", () => {
    const job = (least: number) =>
      `--- job.sql\ndeclare @least int = ${least};\ninsert into t select a, b from src where a > @least`;
    checkFindings(`${base}\n${job(1)}\n--- q.sql\nselect a from t`, job(2), ['rows q.sql:1'], { dialect: 'tsql' });
  });

  test('a new type is unknown where it is used, and safe where it is only passed on or widened', () => {
    const files = `${base}\n--- sum.sql\nselect sum(a) as s from t\n--- copy.sql\nselect a from t`;
    checkFindings(files, '--- t.sql\ncreate table t (a text, b int)', [
      'values copy.sql:1 a',
      'values sum.sql:1 s',
      'unknown sum.sql:1 a',
    ]);
    checkFindings(files, '--- t.sql\ncreate table t (a bigint, b int)', []);
  });

  test('no impact comes with what was not checked', () => {
    const report = reportOf(
      `${base}\n--- odd.sql\nselect from where`,
      '--- t.sql\ncreate table t (a int, b int, c int)',
    );
    expect(report.findings).toEqual([]);
    expect(report.unchecked.join(' ')).toMatch(/odd\.sql.*outside these files/);
  });
});

describe('migrations', () => {
  const files = `
--- migrations/001_tables.sql
create table users (id int, email text);
create table copies (email text);
--- migrations/002_backfill.sql
insert into copies select email from users;
--- migrations/003_view.sql
create view mailing as select email from users;
--- report.sql
select email from users`;

  test.each(['drop column email', 'rename column email to address'])(
    'ALTER TABLE %s breaks what still reads it, but not what ran before',
    (action) => {
      checkFindings(files, `--- migrations/004_tidy.sql\nalter table users ${action};`, [
        'breaks migrations/003_view.sql:1 email',
        'breaks report.sql:1 email',
      ]);
    },
  );

  test('so does DROP TABLE', () => {
    checkFindings(files, '--- migrations/004_tidy.sql\ndrop table users;', [
      'breaks migrations/003_view.sql:1',
      'breaks report.sql:1',
    ]);
  });
});

test('an UPDATE that picks other rows changes only the columns that it sets', () => {
  const job = (least: number) => `--- job.sql\nupdate t set a = 0 where b > ${least}`;
  checkFindings(
    `--- t.sql\ncreate table t (a int, b int)\n${job(1)}\n--- a.sql\nselect a from t\n--- b.sql\nselect b from t`,
    job(2),
    ['values a.sql:1 a'],
  );
});

const VIEW = (a: string) => `--- v.sql\ncreate view v as select id, ${a}, b from raw`;

test('a value that a recursive CTE hands from column to column reaches its filter', () => {
  const query =
    'with recursive r (x, y, n) as (select a, b, 1 from v union all select y, x, n + 1 from r where n < 3) select n from r';
  checkFindings(`${VIEW('a')}\n--- q.sql\n${query} where y > 0\n--- safe.sql\n${query}`, VIEW('a + 1 as a'), [
    'rows q.sql:1',
  ]);
});

test('a procedure that breaks blocks its callers', () => {
  const procedure =
    '--- p.sql\ncreate procedure p() language plpgsql as $$ begin insert into u (c) select a from v; end $$';
  checkFindings(`${VIEW('a')}\n${procedure}\n--- c.sql\ncall p()`, VIEW('z'), ['breaks p.sql:1 a', 'blocked c.sql:1']);
});

test('a name that gains quotes and capitals is another name', () => {
  checkFindings(`${VIEW('a')}\n--- q.sql\nselect a from v\n--- star.sql\nselect * from v`, VIEW('a as "A"'), [
    'breaks q.sql:1 a',
    'shape star.sql:1',
  ]);
});

test("a column's default is part of its values, and its index needs it", () => {
  const files =
    '--- t.sql\ncreate table t (id int, a int default 1)\n--- q.sql\nselect id, 1 as n from t where a > 0\n--- i.sql\ncreate index i on t (a)';
  checkFindings(files, '--- t.sql\ncreate table t (id int, a int default 2)', ['rows q.sql:1']);
  checkFindings(files, '--- t.sql\ncreate table t (id int)', ['breaks i.sql:1 a', 'breaks q.sql:1 a']);
});

test('a change goes round a cycle, and stops', () => {
  const files = `
--- t.sql
create table x (a int, b int); create table y (a int, b int); create table src (a int, b int)
--- to_y.sql
insert into y (a, b) select b, a from x
--- to_x.sql
insert into x (a, b) select a, b from y
--- load.sql
insert into x (a) select a from src`;
  expect(findingLines(reportOf(files, '--- load.sql\ninsert into x (a) select a + 1 from src'))).toEqual([
    'values to_x.sql:1 a',
    'values to_x.sql:1 b',
    'values to_y.sql:1 a',
    'values to_y.sql:1 b',
  ]);
});

test('a finding has its path from the change', () => {
  const files =
    '--- a.sql\ncreate view a as select x + 1 as n from raw\n--- b.sql\ncreate view b as select n as m from a\n--- c.sql\nselect 1 as one from b where m > 0';
  const { findings, changes } = reportOf(files, '--- a.sql\ncreate view a as select x + 2 as n from raw');
  const rows = findings.find(({ verdict }) => verdict === 'rows');
  expect(rows?.path.map(({ name, column }) => `${name}.${column}`)).toEqual(['a.n', 'b.m', 'c.sql.null']);
  expect(changes[rows?.change ?? -1]).toMatchObject({ kind: 'column-changed', column: 'n' });
});

test('an accepted break keeps its reason, for the consumers that it names and what waits on them', () => {
  const files = `
--- headwater.yml
version: 1
accepted:
  - { asset: a, column: n, consumers: [b], reason: b is being retired }
--- a.sql
create view a as select 1 as id, 2 as n
--- b.sql
create view b as select n from a
--- after_b.sql
select * from b
--- other.sql
select n from a`;
  const { findings } = reportOf(files, '--- a.sql\ncreate view a as select 1 as id');
  expect(findings.map(({ file, accepted }) => `${file}: ${accepted}`)).toEqual([
    'b.sql: b is being retired',
    'other.sql: undefined',
    'after_b.sql: b is being retired',
  ]);
});

describe('what if', () => {
  const { workspace } = fixture(`
--- v.sql
create view v as select id, email from raw
--- star.sql
create view star as select * from v
--- mail.sql
select id from star where email like '%@%'
--- ids.sql
select id from star`);

  test.each([
    ['drop', 'email', ['breaks mail.sql:1 email', 'shape star.sql:1']],
    ['rename', 'email', ['breaks mail.sql:1 email', 'shape star.sql:1']],
    ['change', 'email', ['rows mail.sql:1', 'values star.sql:1 email']],
    ['drop', undefined, ['breaks star.sql:1', 'blocked ids.sql:1', 'blocked mail.sql:1']],
  ] as const)('%s %s', (action, column, expected) => {
    expect(findingLines(whatIf(workspace, { asset: 'v', column, action }))).toEqual(expected);
  });

  test('a raw column that no DDL lists', () => {
    expect(findingLines(whatIf(workspace, { asset: 'raw', column: 'email', action: 'drop' }))[0]).toBe(
      'breaks v.sql:1 email',
    );
  });
});

test('a COPY by position into a table that lost a column is unknown', () => {
  const files = "--- t.sql\ncreate table t (a int, b int);\n--- load.sql\ncopy t from 't.csv' csv;";
  checkFindings(files, '--- t.sql\ncreate table t (a int);', ['unknown load.sql:1 b']);
});

test('unread text that names a table is unknown only if it may use the changed column', () => {
  const files = `--- t.sql
create table t (id int, email text);
--- named.sql
frobnicate t (email);
--- other.sql
frobnicate t (id);`;
  checkFindings(files, '--- t.sql\ncreate table t (id int);', ['unknown named.sql:1']);
});

test('deleting one of two tables with the same name does not rename the other', () => {
  const copy = (folder: string) =>
    `--- ${folder}/t.sql\ncreate table s.t as select '${folder}' as a;\n--- ${folder}/u.sql\ncreate table s.u as select a from s.t;\n`;
  const { changes } = reportOf(copy('duckdb') + copy('postgres'), '--- postgres/t.sql\n', {});
  expect(changes.map(({ kind, file }) => `${kind} ${file}`)).toEqual(['asset-removed postgres/t.sql']);
});

test('a mention by the last part of a name does not claim the whole name', () => {
  const files = '--- t.sql\ncreate table hosp.t (id int, email text);\n--- odd.sql\nfrobnicate t (email);';
  const { findings } = reportOf(files, '--- t.sql\ncreate table hosp.t (id int);');
  expect(findings[0]?.message).toContain('names t, which may be hosp.t, in');
});

describe('a bare query that a script may store under the name of its file', () => {
  const query = (sql: string) => `--- concepts/age.sql\n${sql}`;
  const files = `${query('select id, years from patients')}
--- score.sql
select id,
  years from derived.age
--- ids.sql
select id from derived.age
--- namesake.sql
select years, species from zoo.age`;

  test.each([
    ['a renamed column', 'select id, years as n from patients', ['unknown score.sql:2']],
    ['a filter', 'select id, years from patients where id > 1', ['unknown ids.sql:1', 'unknown score.sql:2']],
    ['a new column', 'select id, years, sex from patients', []],
    ['its deletion', '', ['unknown ids.sql:1', 'unknown score.sql:2']],
  ])('casts doubt on the readers that %s would reach', (_, sql, expected) => {
    checkFindings(files, query(sql), expected);
  });

  test('is not a table that SQL fills, nor one that it reads', () => {
    const filled = `${files}\n--- make.sql\ncreate table derived.age as select id, years from people`;
    checkFindings(filled, query('select id from patients'), []);
    const reading = `${query('select id, years from derived.age')}\n--- score.sql\nselect years from derived.age`;
    checkFindings(reading, query('select id from derived.age'), []);
  });
});

describe('a tag in headwater.yml', () => {
  const config = (column: string) =>
    `--- headwater.yml\ntags:\n  apply:\n    - { tag: pii, asset: t, columns: [${column}] }`;
  const view = (name: string, items: string) => `--- t.sql\ncreate view ${name} as select ${items} from raw\n`;
  const files = view('t', 'id, email') + config('email');

  test('is reported when its column or its table loses the name', () => {
    expect(reportOf(files, view('t', 'id, email as mail')).findings).toMatchObject([
      {
        verdict: 'shape',
        name: 'headwater.yml',
        file: 'headwater.yml',
        line: 3,
        message: 't.email is now called mail, so it is no longer tagged pii.',
      },
    ]);
    checkFindings(files, view('u', 'id, email'), ['shape headwater.yml:3']);
  });

  test('is not reported once it follows, or for another column', () => {
    checkFindings(files, view('t', 'id, email as mail') + config('mail'), []);
    checkFindings(files, view('t', 'email'), []);
  });
});

test('each of two stars over unknown tables is compared with itself', () => {
  const view = (items: string) => `--- v.sql\ncreate view v as select ${items} from raw`;
  const files = `${view('id, x')}\n--- q.sql\nselect a.*, b.* from a join b on a.id = b.id join v on v.id = a.id`;
  checkFindings(files, view('id, x + 1 as x'), []);
});
