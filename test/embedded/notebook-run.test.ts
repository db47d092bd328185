import { expect, test } from 'vitest';
import { walkColumns } from '../../src/graph';
import { fixture } from '../support/fixture';
import { brief, hostOf } from './host';

function notebook(cells: string[], mark = '#'): string {
  const written = cells.map((cell) => (cell.startsWith('%') ? cell.replace(/^/gm, `${mark} MAGIC `) : cell));
  return `${mark} Databricks notebook source\n${written.join(`\n\n${mark} COMMAND ----------\n\n`)}\n`;
}

function statements(cells: string[], others: Record<string, string>): string[] {
  const [{ fragment }] = hostOf({ 'jobs/job.py': notebook(cells), ...others }).queries('jobs/job.py');
  return fragment.sql
    .split('\n;\n')
    .map((sql) => brief(sql.replace(/--.*/g, '')))
    .filter(Boolean);
}

const READ = '%sql select a from v';
const USE = notebook(['%sql use s']);

test.each([
  ['%run ./setup', { 'jobs/setup.py': USE }, true],
  ['%run\n"../shared/set up"', { 'shared/set up.sql': notebook(['use s'], '--') }, true],
  ['%run setup.ipynb', { 'jobs/setup.ipynb': '{"cells":[{"cell_type":"code","source":["%sql use s"]}]}' }, true],
  ['%run ./a/first', { 'jobs/a/first.sql': notebook(['%run ./second'], '--'), 'jobs/a/second.py': USE }, true],
  ['%run ./setup', { 'jobs/setup.py': notebook(['%run ./job', '%run ./setup', '%sql use s']) }, true],
  ['%run /setup', { 'jobs/setup.py': USE, 'setup.py': USE }, false],
  ['%run ./gone', { 'jobs/setup.py': USE }, false],
])('%j with %j', (command, others, isFollowed) => {
  expect(statements([command, READ], others)).toEqual([...(isFollowed ? ['use s'] : []), 'select a from v']);
});

test('only what stays in the session is taken', () => {
  const setup = notebook([
    "%sql\ncreate table t (a int); -- don't; use x\ncreate temp view v as select ';' as a from t;\nselect 'a; use y' from t",
    'spark.sql("select b from t").createOrReplaceTempView("w")\nspark.table("t").write.saveAsTable("u")',
  ]);
  expect(statements(['%run ./setup', READ], { 'jobs/setup.py': setup })).toEqual([
    "create temp view v as select ';' as a from t",
    'create or replace temporary view w as select b from t',
    'select a from v',
  ]);
});

test('variables go both ways, and arguments fill widgets', () => {
  const setup = notebook([
    'dbutils.widgets.text("env", "dev")\nenv = dbutils.widgets.get("env")\nschema = f"{env}.{area}"',
    'people = spark.sql(f"select a from {schema}.people")',
  ]);
  const cells = ['area = "sales"', '%run ./setup $env="prod"', 'people.write.saveAsTable(f"{schema}.copy")'];
  expect(statements(cells, { 'jobs/setup.py': setup })).toEqual([
    'create or replace table prod.sales.copy as select a from prod.sales.people',
  ]);
});

test('notebooks that each run the next twice are cut short', () => {
  const chain = Array.from({ length: 40 }, (_, n) => [`jobs/n${n}.py`, notebook(Array(2).fill(`%run ./n${n + 1}`))]);
  expect(statements(['%run ./n0', READ], Object.fromEntries(chain))).toEqual(['select a from v']);
});

test("columns flow through another notebook's view, and its faults are shown at the %run", () => {
  const setup = (column: string) =>
    notebook([
      `%sql use raw; create temp view staged as select ${column} as address from people`,
      '%sql create temp view spare as select id from raw.spares; create table mart.log as select id from people',
    ]);
  const { workspace } = fixture(`
--- schema.py
spark.sql("create table raw.people (id int, email string, phone string)")
--- setup.py
${setup('email')}
--- job.py
${notebook(['%run ./setup', '%sql create table mart.contacts as select address from staged'])}`);
  const sources = () => walkColumns(workspace.graph(), 'mart.contacts', 'address', { direction: 'upstream' });
  expect(sources()).toContainEqual(expect.objectContaining({ asset: 'raw.people', column: 'email' }));
  expect(workspace.graph().upstream('mart.contacts')).toEqual(['raw.people']);
  expect(workspace.graph().writers('mart.log')).toHaveLength(1);
  workspace.setBuffer('setup.py', setup('phone'));
  expect(sources()).toContainEqual(expect.objectContaining({ asset: 'raw.people', column: 'phone' }));
  workspace.setBuffer('setup.py', setup('gone'));
  expect(workspace.summary('job.py')?.faults).toMatchObject([{ line: 2 }]);
});
