import { expect, test } from 'vitest';
import type { DialectName } from '../../src/dialect/dialect';
import { textOf } from '../../src/text/span';
import { named, nodesOf, parseValid, statementOf, tablesIn } from './support';

test.each<[DialectName, string]>([
  [
    'snowflake',
    'create procedure p() returns int as declare c cursor for select 1 from a; begin if (x) then delete from b; end if; exception when other then delete from c; end',
  ],
  [
    'snowflake',
    "create task k after j when f('s') as begin delete from a; let r resultset := (delete from b); execute immediate 'delete from c'; end",
  ],
  [
    'postgres',
    'do $$ <<outer>> declare r record; begin for r in select * from a loop perform 1 from b; end loop; r.x := (select 1 from c); end outer $$',
  ],
  [
    'tsql',
    'create proc p @n int = 0 as set nocount on if exists (select 1 from a) delete b else begin try print 1 select 1 from c end try',
  ],
  ['bigquery', 'for r in (select 1 from a) do while (select 1 from b) do delete c where true; end while; end for'],
  [
    'databricks',
    'begin declare exit handler for sqlexception delete from a; l: repeat delete from b; until (select 1 from c) end repeat l; end',
  ],
  [
    'mysql',
    'create procedure p(in n int) begin case n when 1 then delete from a; else delete from b; end case; select 1 into n from c; end',
  ],
])('%s: every branch of a body is read', (dialect, sql) => {
  expect(tablesIn(parseValid(sql, dialect)).sort()).toEqual(['a', 'b', 'c']);
});

test('spans inside quoted bodies, however nested, are places in the source', () => {
  const sql = `create procedure p() returns int as 'begin\\n execute immediate ''select ''''x'''', first from t''; select second; end'`;
  const columns = nodesOf(parseValid(sql, 'snowflake'), 'column');
  expect(columns.map(({ span }) => textOf(sql, span))).toEqual(['first', 'second']);
});

test.each<[DialectName, string, object]>([
  [
    'snowflake',
    'create function f(a int) returns int as $$ a * 2 $$',
    { parameters: named('a'), body: [{ query: { items: [{ expression: { operator: '*' } }] } }] },
  ],
  [
    'postgres',
    "create function f() returns int as $$ it's $$ language plpython3u",
    { language: 'plpython3u', body: [] },
  ],
  [
    'databricks',
    'create function f() returns table (a int) return select a from t',
    { body: [{ query: { from: {} } }] },
  ],
  [
    'postgres',
    'create trigger g after insert or update on t for each row execute function f()',
    { on: named('t'), body: [{ kind: 'call' }] },
  ],
  [
    'postgres',
    'do $$ begin select a into x from t; end $$',
    { body: [{ body: [{ query: { into: undefined, intoVariables: named('x') } }] }] },
  ],
  ['tsql', 'select @x = a from t', { query: { intoVariables: named('x') } }],
  ['tsql', 'declare @t table (a int)', { kind: 'create', name: named('@t'), temporary: true }],
  ['snowflake', "execute immediate 'select ' || x", { kind: 'dynamic' }],
  ['snowflake', 'begin transaction', { kind: 'other' }],
  ['snowflake', 'set x = (select 1)', { kind: 'variable', name: { text: 'x' }, value: { kind: 'subquery' } }],
])('%s: %s', (dialect, sql, expected) => {
  expect(statementOf(sql, dialect)).toMatchObject(expected);
});

test('T-SQL statements need no semicolons', () => {
  const sql =
    'use d declare @x int = 1 set @x += 1 grant select on t to r create table t (a int) insert t select 1 drop table t exec p 1';
  const kinds = parseValid(sql, 'tsql').map(({ kind }) => kind);
  expect(kinds).toEqual(['use', 'variable', 'variable', 'other', 'create', 'insert', 'drop', 'call']);
});

test('an option set to ON does not swallow the next statement', () => {
  const sql = 'set nocount on delete from t alter table u add foreign key (a) references t (a) on delete set null';
  expect(parseValid(sql, 'tsql').map(({ kind }) => kind)).toEqual(['other', 'delete', 'alter']);
});
