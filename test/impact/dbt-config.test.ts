import { expect, test } from 'vitest';
import { checkFindings, findingLines, reportOf } from './check';

const project = (more = '') => `--- dbt_project.yml\nname: shop\n${more}`;
const staging = (config: string, items = 'id, email, amount') =>
  `--- models/stg.sql\n{{ config(${config}) }} select ${items} from {{ ref('raw') }}`;
const base = (config = '') => `${project()}
--- seeds/raw.csv
id,email,amount
1,a,5
${staging(config)}
--- models/m.sql
select id, amount + 1 as x from {{ ref('stg') }}`;
const FAILS = (column: string) => [`breaks models/stg.sql:1${column}`, 'blocked models/m.sql:1'];
const keyed = (key: string) => `materialized='incremental', unique_key=${key}`;

test("an incremental model's key decides its rows, and must be a column", () => {
  const files = base(keyed("'id'"));
  checkFindings(files, staging(keyed("'email'")), ['rows models/stg.sql:1']);
  checkFindings(files, staging(keyed("'nope'")), FAILS(' nope'));
  checkFindings(files, staging(keyed("['id']")), []);
  checkFindings(files, staging(keyed("'id || email'")), ['rows models/stg.sql:1']);
});

test('the append strategy does not use its key', () => {
  const config = `${keyed("'email'")}, incremental_strategy='append', on_schema_change='sync_all_columns'`;
  expect(findingLines(reportOf(base(config), staging(config, 'id, amount')))).toEqual(['shape models/stg.sql:1']);
});

test("a snapshot's config reaches its readers, from any file that sets it", () => {
  const files = `${base()}
--- snapshots/s.sql
{% snapshot s %}{{ config(unique_key='id', strategy='check', check_cols='all') }} select * from {{ ref('stg') }} {% endsnapshot %}
--- models/h.sql
select id from {{ ref('s') }}`;
  const expected = ['rows models/h.sql:1', 'rows snapshots/s.sql:1'];
  checkFindings(files, project('snapshots: { +hard_deletes: invalidate }'), expected);
  checkFindings(files, '--- snapshots/s.yml\nsnapshots: [{ name: s, config: { hard_deletes: invalidate } }]', expected);
  checkFindings(files, project('snapshots: { +tags: [nightly] }'), []);
});

test.each([
  ['snowflake', "cluster_by=['email']"],
  ['bigquery', "partition_by={'field': 'email'}"],
  ['postgres', "indexes=[{'columns': ['email']}]"],
] as const)('on %s a table needs the column of %s, and a view does not', (dialect, setting) => {
  const table = `materialized='table', ${setting}`;
  checkFindings(base(table), staging(table, 'id, amount'), FAILS(' email'), { dialect });
  checkFindings(base(setting), staging(setting, 'id, amount'), [], { dialect });
});

test("a seed's column_types retype its column", () => {
  const lines = findingLines(reportOf(base(), project('seeds: { +column_types: { amount: text } }')));
  expect(lines).toContain('unknown models/m.sql:1 amount');
});

test('a hook that alters the table is unknown, and a grant is nothing', () => {
  const hook = (sql: string) => project(`models: { shop: { stg: { +post-hook: "${sql}" } } }`);
  checkFindings(base(), hook('alter table {{ this }} drop column amount'), [
    'unknown models/m.sql:1',
    'unknown models/stg.sql:1',
  ]);
  checkFindings(base(), hook('grant select on {{ this }} to bi'), []);
});

test('a hook may need a column that is gone', () => {
  const config = "post_hook='create index on {{ this }} (email)'";
  checkFindings(base(config), staging(config, 'id, amount'), ['unknown models/stg.sql:1 email']);
});

test.each([
  ['dbt_project.yml', 'name: shop\nmodels: [', 2],
  ['models/schema.yml', 'models: [', 1],
  ['macros/f.sql', '{% macro f() %}1', 1],
])('%s that no longer parses breaks, and counts as half typed', (file, text, line) => {
  const report = reportOf(base(), `--- ${file}\n${text}`);
  expect(findingLines(report)).toEqual([`breaks ${file}:${line}`]);
  expect(report.halfTyped).toEqual([file]);
});

test('other Jinja that does not parse is unknown, since dbt may accept it', () => {
  checkFindings(base(), '--- macros/f.sql\n{% macro f() %}{{ 1 + }}{% endmacro %}', ['unknown macros/f.sql:1']);
});

test('a file that did not parse before either is no new break', () => {
  checkFindings(`${base()}\n--- macros/f.sql\n{% macro f() %}1`, '--- macros/f.sql\n{% macro f() %}2', []);
});

test('a model defined twice breaks', () => {
  checkFindings(base(), '--- models/z/m.sql\nselect 1 as id', ['breaks models/z/m.sql:1']);
});

test('a ref that closes a cycle breaks, and a spelled-out name does not', () => {
  const reading = (table: string) => `${staging('')} where id in (select id from ${table})`;
  checkFindings(base(), reading("{{ ref('m') }}"), FAILS(''));
  expect(findingLines(reportOf(base(), reading('analytics.m'))).join()).not.toContain('breaks');
});

test('a metric breaks without its measure', () => {
  const semantic = (measure: string) => `--- models/semantic.yml
semantic_models:
  - name: sales
    model: ref('stg')
    measures: [{ name: ${measure}, agg: sum, expr: amount }]
metrics:
  - { name: revenue, type: simple, type_params: { measure: total } }`;
  checkFindings(`${base()}\n${semantic('total')}`, semantic('sum'), ['breaks models/semantic.yml:6']);
});

test('a test breaks without its macro', () => {
  const files = `${base()}
--- tests/generic/mine.sql
{% test mine(model) %}select 1 from {{ model }}{% endtest %}
--- models/schema.yml
models: [{ name: m, tests: [mine] }]`;
  checkFindings(files, '--- tests/generic/mine.sql\n', ['breaks models/schema.yml:1']);
});

test('an edit of dbt YAML says which settings are not compared', () => {
  const unchecked = (edit: string) => reportOf(base(), edit).unchecked.join();
  expect(unchecked(project('quoting: { identifier: true }'))).toContain('quoting');
  expect(unchecked('--- models/m.sql\nselect 1 as id')).not.toContain('quoting');
});

const AUDIT = '{% macro audit() %}select 1{% endmacro %}';

test('a macro that only a hook calls cannot be deleted', () => {
  const files = `${base("post_hook='{{ audit() }}'")}\n--- macros/audit.sql\n${AUDIT}`;
  checkFindings(files, '--- macros/audit.sql\n', FAILS(''));
});

test('a macro cannot be defined in a second file', () => {
  const files = `${base()}\n--- macros/audit.sql\n${AUDIT}`;
  expect(findingLines(reportOf(files, `--- macros/more.sql\n${AUDIT}`))).toEqual(['breaks macros/more.sql:1']);
  checkFindings(files, `--- macros/more.sql\n${AUDIT.replace('audit', 'other')}`, []);
});
