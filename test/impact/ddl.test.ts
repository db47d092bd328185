import { expect, test } from 'vitest';
import { checkFindings, findingLines, reportOf } from './check';

const procedure = (parameters: string) =>
  `--- p.sql\ncreate procedure p(${parameters}) language sql as $$ delete from log $$;`;
const FILES = `--- migrations/001_start.sql
create table s.t (id int, a int);
insert into s.t (id, a) values (1, 2);
create function f(x int) returns int as $$ select x + 1 $$ language sql;
--- load.sql
insert into s.t (id, a) select id, a from raw;
--- report.sql
select f(a) as z from s.t;
${procedure('x int')}
--- nightly.sql
call p(1);`;
const migration = (sql: string) => `--- migrations/002_next.sql\n${sql}`;

test('renaming a table breaks its users, and not the migration that renames it', () => {
  checkFindings(FILES, migration('alter table s.t rename to t2;'), ['breaks load.sql:1', 'breaks report.sql:1']);
});

test('renaming a view breaks nothing once its readers follow', () => {
  const files = '--- migrations/001_start.sql\ncreate view v as select 1 as a;\n--- q.sql\nselect a from v;';
  const report = reportOf(files, `${migration('alter view v rename to v2;')}\n--- q.sql\nselect a from v2;`);
  expect(findingLines(report).join()).not.toMatch(/breaks|blocked/);
});

test('a new NOT NULL column puts in doubt the later INSERTs that omit it', () => {
  checkFindings(FILES, migration('alter table s.t add column c int not null;'), ['unknown load.sql:1 c']);
  checkFindings(FILES, migration('alter table s.t add column c int;'), []);
  checkFindings(FILES, migration('alter table s.t add column c int not null default 0;'), []);
});

test('a dropped function puts its users in doubt', () => {
  checkFindings(FILES, migration('drop function if exists f(int);'), ['unknown report.sql:1']);
});

test('so does a dropped schema, unless it is made again', () => {
  checkFindings(FILES, migration('drop schema s cascade;'), ['unknown report.sql:1']);
  checkFindings(FILES, migration('drop schema s cascade; create schema s;'), []);
});

test("a procedure's callers depend on how many parameters it has", () => {
  checkFindings(FILES, procedure('x int, y int'), ['unknown nightly.sql:1']);
  checkFindings(FILES, procedure('y int'), []);
});

test('views cannot be made to read one another', () => {
  const view = (where: string) => `--- v.sql\ncreate view v as select a from t${where}`;
  const files = `--- t.sql\ncreate table t (a int)\n${view('')}\n--- w.sql\ncreate view w as select a from v`;
  checkFindings(files, view(' where a in (select a from w)'), ['breaks v.sql:1', 'blocked w.sql:1']);
});
