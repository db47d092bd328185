import { expect, test } from 'vitest';
import { rebuildCommand } from '../../src/features/impact/selector';
import { checkFindings, findingLines, reportOf } from './check';

const SEED = '--- seeds/raw.csv\nid,email,amount\n1,a@x,5\n2,b@x,7\n';
const staging = (items: string) => `--- models/stg.sql\nselect ${items} from {{ ref('raw') }}`;
const BASE = `${SEED}\n${staging('id, email, amount')}`;

test('a removed column breaks its test, and leaves its YAML entry describing nothing', () => {
  const yaml = `
--- models/schema.yml
models:
  - name: stg
    columns:
      - name: id
        tests: [unique]
      - name: email
        tests: [not_null]`;
  const { findings } = reportOf(BASE + yaml, staging('id, amount'));
  expect(findings.map(({ verdict, assetKind, column }) => `${verdict} ${assetKind} ${column}`)).toEqual([
    'breaks test email',
    'shape documentation email',
  ]);
});

test('a breached contract breaks, and blocks the readers of its model', () => {
  const yaml = `
--- models/schema.yml
models:
  - name: stg
    config: { contract: { enforced: true } }
    columns:
      - { name: id, data_type: int }
      - { name: email, data_type: text }
      - { name: amount, data_type: int }
--- models/ids.sql
select id from {{ ref('stg') }}`;
  const { findings } = reportOf(BASE + yaml, staging('id, email, amount, 1 as extra'));
  expect(findings.map(({ verdict, assetKind }) => `${verdict} ${assetKind}`)).toEqual([
    'breaks contract',
    'blocked model',
  ]);
});

test('a semantic model breaks on the column of a measure', () => {
  const yaml = `
--- models/semantic.yml
semantic_models:
  - name: sales
    model: ref('stg')
    entities: [{ name: id, type: primary }]
    measures:
      - { name: revenue, agg: sum, expr: amount }`;
  checkFindings(BASE + yaml, staging('id, email'), ['breaks models/semantic.yml:6 amount']);
});

test('an exposure names its owner, and is unknown because it lists no columns', () => {
  const yaml = `
--- models/exposures.yml
exposures:
  - name: board
    type: dashboard
    owner: { name: Finance }
    depends_on: ["ref('stg')"]`;
  expect(reportOf(BASE + yaml, staging('id, email')).findings).toMatchObject([
    { verdict: 'unknown', name: 'board', owners: [expect.stringContaining('Finance')] },
  ]);
  checkFindings(BASE + yaml, staging('id, email, amount, 1 as extra'), []);
});

test("a seed's cells change values, and its lines change rows", () => {
  checkFindings(BASE, SEED.replace(',7', ',8'), ['values models/stg.sql:1 amount']);
  checkFindings(BASE, `${SEED}3,c@x,9\n`, ['rows models/stg.sql:1']);
});

test('an edit of only the incremental branch is a change', () => {
  const model = (days: number) => `--- models/inc.sql
{{ config(materialized='incremental') }}
select id from {{ ref('stg') }} {% if is_incremental() %} where id > (select max(id) - ${days} from {{ this }}) {% endif %}`;
  expect(reportOf(`${BASE}\n${model(1)}`, model(3)).changes).toMatchObject([{ kind: 'filter-changed' }]);
});

test.each([
  ['ignore', 'id, email', 'breaks'],
  ['ignore', 'id, email, amount, 1 as extra', 'shape'],
  ['fail', 'id, email, amount, 1 as extra', 'breaks'],
  ['append_new_columns', 'id, email', 'shape'],
  ['sync_all_columns', 'id, email', 'shape'],
])('with on_schema_change %s, an incremental model given (%s) %s', (mode, items, verdict) => {
  const model = `--- models/inc.sql\n{{ config(materialized='incremental', on_schema_change='${mode}') }}\nselect * from {{ ref('stg') }}`;
  const report = reportOf(`${BASE}\n${model}`, staging(items));
  expect(report.findings.filter(({ fullRefresh }) => fullRefresh)).toMatchObject([
    { verdict, message: expect.stringContaining('--full-refresh') },
  ]);
  expect(rebuildCommand(report)).toBe('dbt build --select inc stg --full-refresh');
});

test('a macro that is not installed may use what changed', () => {
  const model = "--- models/m.sql\nselect id, {{ some_package.mask('email') }} as masked from {{ ref('stg') }}";
  expect(findingLines(reportOf(`${BASE}\n${model}`, staging('id, amount')))).toEqual(['unknown models/m.sql:1']);
});

test('a renamed model whose refs were updated affects nothing', () => {
  const reader = (name: string) => `--- models/reader.sql\nselect id from {{ ref('${name}') }}`;
  const files = `${BASE}\n${reader('stg')}\n--- models/last.sql\nselect * from {{ ref('reader') }}`;
  const report = reportOf(
    files,
    `--- models/stg.sql\n\n${staging('id, email, amount').replace('stg.sql', 'staged.sql')}\n${reader('staged')}`,
  );
  expect(report.changes.map(({ kind }) => kind)).toEqual(['asset-renamed']);
  expect(report.findings).toEqual([]);
});

test('the selector leaves out the models that cannot differ', () => {
  const files = `${BASE}\n--- models/total.sql\nselect sum(amount) as s from {{ ref('stg') }}\n--- models/mail.sql\nselect email from {{ ref('stg') }}`;
  expect(rebuildCommand(reportOf(files, staging('id, email, amount * 2 as amount')))).toBe(
    'dbt build --select stg total',
  );
});

test('a star that doubles a name breaks a model', () => {
  checkFindings(
    `${BASE}\n--- models/m.sql\nselect *, 1 as n from {{ ref('stg') }}`,
    staging('id, email, amount, 2 as n'),
    ['breaks models/m.sql:1 n'],
  );
});

test('a deleted macro or var breaks the models that use it', () => {
  const project = '--- dbt_project.yml\nname: shop\n';
  const files = `${BASE}\n${project}vars: { least: 1 }\n--- macros/f.sql\n{% macro f() %}1{% endmacro %}\n--- models/m.sql\nselect {{ f() }} as one from {{ ref('stg') }} where id > {{ var('least') }}`;
  checkFindings(files, '--- macros/f.sql\n', ['breaks models/m.sql:1']);
  checkFindings(files, project, ['breaks models/m.sql:1']);
});

test("a source's table counts, and its documented columns do not", () => {
  const source = (table: string) =>
    `--- models/sources.yml\nsources: [{ name: app, tables: [{ name: users, ${table} }] }]`;
  const files = `${source('columns: [{ name: id }]')}\n--- models/m.sql\nselect *, id as twin from {{ source('app', 'users') }}`;
  checkFindings(files, source('columns: [{ name: other }]'), []);
  checkFindings(files, source('identifier: people, columns: [{ name: id }]'), ['rows models/m.sql:1']);
});

test('a snapshot breaks without a column that its config names', () => {
  const snapshot =
    "--- snapshots/s.sql\n{% snapshot s %}{{ config(unique_key='id', strategy='check', check_cols=['email']) }} select * from {{ ref('stg') }} {% endsnapshot %}";
  checkFindings(`${BASE}\n${snapshot}`, staging('id, amount'), ['breaks snapshots/s.sql:1 email']);
});

test('a new alias breaks SQL that spells out the old table, and no ref', () => {
  const files = `${BASE}\n--- report.sql\nselect id from analytics.stg\n--- models/m.sql\nselect id from {{ ref('stg') }}`;
  checkFindings(files, staging("{{ config(alias='people') }} id, email, amount"), ['breaks report.sql:1']);
});

test("a test that prints its model's columns, and reads no table, is seen to change with them", () => {
  const files = `
--- tests/generic/has.sql
{% test has(model, name) %}
with listed as (select '{{ adapter.get_columns_in_relation(model) | map(attribute='name') | join(' ') }}' as names)
select * from listed where names not like '%{{ name }}%'
{% endtest %}
--- models/schema.yml
models:
  - name: stg
    tests:
      - has: { arguments: { name: email } }`;
  const verdicts = (edit: string) =>
    reportOf(BASE + files, edit).findings.flatMap(({ verdict, assetKind }) => (assetKind === 'test' ? verdict : []));
  expect(verdicts(staging('id, amount'))).toEqual(['rows']);
  expect(verdicts(staging('id, email, amount + 1 as amount'))).toEqual([]);
});

test('a model whose Jinja reads the changed columns does not blame a macro', () => {
  const counter = `
--- models/width.sql
select {{ adapter.get_columns_in_relation(ref('stg')) | length }} as n`;
  const { findings } = reportOf(BASE + counter, staging('id, amount'));
  expect(findings.map(({ message }) => message)).toEqual([
    'width.n may differ, because its Jinja gives other SQL after the change to the columns of stg.',
  ]);
});

test('an edit in a branch that this run does not take is said not to be checked', () => {
  const model = (extra: string) => staging(`id {% if var('wide', false) %}, ${extra}{% endif %}`);
  const { changes, unchecked } = reportOf(`${SEED}\n${model('email')}`, model('amount'));
  expect(changes).toEqual([]);
  expect(unchecked.join()).toContain('other Jinja branches');
});

const OUTSIDE = `${BASE}\n--- report.sql\nselect id from analytics.stg\n--- models/m.sql\nselect id from {{ ref('stg') }}`;

test.each([
  ['deleted', '--- models/stg.sql\n', 'asset-removed'],
  ['disabled', staging('{{ config(enabled=false) }} id, email, amount'), 'asset-removed'],
  ['renamed', `${staging('id, email, amount').replace('stg', 'people')}\n--- models/stg.sql\n`, 'asset-renamed'],
])('a model that is %s breaks the SQL that spells out its table, and is the only change', (_, edit, kind) => {
  const report = reportOf(OUTSIDE, edit);
  expect(findingLines(report)).toEqual(['breaks models/m.sql:1', 'breaks report.sql:1']);
  expect(report.changes.map((change) => change.kind)).toEqual([kind]);
  expect(report.findings.map(({ change }) => change)).toEqual([0, 0]);
});

test('an edited reader of a moved table breaks, unless it now reads another', () => {
  const moved = (table: string) =>
    `${staging("{{ config(alias='people') }} id, email, amount")}\n--- report.sql\nselect id, email from ${table}`;
  checkFindings(OUTSIDE, moved('analytics.stg'), ['breaks report.sql:1']);
  checkFindings(OUTSIDE, moved('analytics.people'), []);
  checkFindings(OUTSIDE, moved('raw.stg'), []);
});

test.each([
  ["alias='people'", /^stg is now built as \S*people, not \S*stg\.$/],
  ["materialized='ephemeral'", /^stg is no longer built as \S*stg\.$/],
])('%s is a change, though nothing here names the table', (config, message) => {
  const { changes } = reportOf(BASE, staging(`{{ config(${config}) }} id, email, amount`));
  expect(changes.map((change) => change.message)).toEqual([expect.stringMatching(message)]);
});

test('a source that is no longer declared keeps its table, for the SQL that spells it out', () => {
  const source = (table: string) => `--- models/sources.yml\nsources: [{ name: app, tables: [{ name: ${table} }] }]`;
  checkFindings(`${BASE}\n--- report.sql\nselect id from app.users\n${source('users')}`, source('other'), []);
});
