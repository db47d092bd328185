import { expect, test } from 'vitest';
import { lineageReport } from '../../src/features/reports/lineage';
import type { Context } from '../../src/features/context';
import { memorySource, Workspace } from '../../src/workspace';
import { fixture } from '../support/fixture';
import { analysedAfter, assetOf, columnsOf, faultsOf, upstreamOf } from './support';

const SHOP = `
--- seeds/payments.csv
id,cents,status
1,100,paid
--- macros/money.sql
{% macro dollars(column) %}{{ column }} / 100{% endmacro %}
{% macro unused() %}1{% endmacro %}
--- models/stg.sql
select id, {{ dollars('cents') }} as amount from {{ ref('payments') }} where status = 'paid'
--- models/mart.sql
select * from {{ ref('stg') }}
--- models/other.sql
select {{ var('column', 'id') }} as picked from {{ ref('payments') }}`;

test('columns run from a seed through macros and stars', () => {
  const { workspace } = fixture(SHOP);
  expect(columnsOf(workspace, 'stg')).toEqual(['id <- payments.id', 'amount <- payments.cents']);
  expect(columnsOf(workspace, 'mart')).toEqual(['id <- stg.id', 'amount <- stg.amount']);
  expect(assetOf(workspace, 'mart')).toMatchObject({ id: 'model.shop.mart', kind: 'model', incomplete: [] });
  expect(workspace.problems()).toEqual([]);
});

test('an edit analyses only what it can change', () => {
  const { workspace, files } = fixture(SHOP);
  const edit = (path: string, from: string, to: string) =>
    analysedAfter(workspace, () => workspace.setBuffer(path, (workspace.text(path) ?? '').replace(from, to)));
  expect(analysedAfter(workspace, () => workspace.setBuffer('models/stg.sql', files['models/stg.sql'] ?? ''))).toBe(0);
  expect(edit('models/stg.sql', "'paid'", "'open'\n\n")).toBe(1);
  expect(edit('models/stg.sql', 'as amount', 'as total')).toBe(2);
  expect(edit('macros/money.sql', '/ 100', '/ 10')).toBe(1);
  expect(analysedAfter(workspace, () => workspace.configure({ vars: { column: 'cents' } }))).toBe(1);
  expect(columnsOf(workspace, 'other')).toEqual(['picked <- payments.cents']);
});

test('a missing ref is one problem, and resolves when the model appears', () => {
  const { workspace } = fixture(`--- models/a.sql\nselect x\nfrom {{ ref('b') }}`);
  expect(workspace.problems()).toMatchObject([{ file: 'models/a.sql', line: 2, code: 'missing-ref' }]);
  expect(faultsOf(workspace)).toEqual(['models/a.sql:2 missing-ref b']);
  workspace.setBuffer('models/b.sql', 'select 1 as x');
  expect(workspace.problems()).toEqual([]);
  expect(columnsOf(workspace, 'a')).toEqual(['x <- b.x']);
});

test('a template gets the columns that were inferred upstream', () => {
  const { workspace } = fixture(`${SHOP}
--- models/copy.sql
select {% for c in adapter.get_columns_in_relation(ref('mart')) %}{{ c.name }} as old_{{ c.name }}{{ ',' if not loop.last }}{% endfor %}
from {{ ref('mart') }}`);
  expect(columnsOf(workspace, 'copy')).toEqual(['old_id <- mart.id', 'old_amount <- mart.amount']);
});

test('reads in both incremental branches count, and a model is not upstream of itself', () => {
  const { workspace } = fixture(`${SHOP}
--- models/inc.sql
{{ config(materialized='incremental') }}
select id from {{ ref('stg') }}
{% if is_incremental() %} where amount > (select max(older) from {{ this }}) {% endif %}`);
  expect(upstreamOf(workspace, 'inc')).toEqual(['stg']);
  expect(assetOf(workspace, 'inc').rowSources).toContainEqual({
    asset: 'model.shop.stg',
    column: 'amount',
    role: 'filter',
  });
  expect(faultsOf(workspace)).toEqual([]);
});

test('tests, column entries and exposures are consumers, with their lines', () => {
  const { workspace } = fixture(`${SHOP}
--- models/schema.yml
models:
  - name: mart
    description: One row a payment
    columns:
      - name: amount
        description: In dollars
        tests: [not_null]
exposures:
  - name: board
    type: dashboard
    owner: { name: Finance }
    depends_on: ["ref('mart')"]`);
  const graph = workspace.graph();
  const uses = graph
    .columnDownstream('model.shop.mart', 'amount')
    .map(({ asset, flow }) => [graph.kindOf(asset), flow.uses[0]?.line]);
  expect(uses).toEqual(
    expect.arrayContaining([
      ['documentation', 5],
      ['test', 7],
    ]),
  );
  expect(assetOf(workspace, 'board')).toMatchObject({ kind: 'exposure', owners: ['Finance'] });
  expect(upstreamOf(workspace, 'board')).toEqual(['mart']);
  expect(assetOf(workspace, 'model.shop.mart').columns[1]).toMatchObject({ name: 'amount', description: 'In dollars' });
});

test('a contract is breached by a missing column and by an extra one', () => {
  const { workspace } = fixture(`${SHOP}
--- models/schema.yml
models:
  - name: mart
    config: { contract: { enforced: true } }
    columns:
      - { name: id, data_type: int }
      - { name: gone, data_type: int }`);
  expect(faultsOf(workspace)).toEqual([
    'models/schema.yml:6 missing-column gone',
    'models/schema.yml:2 column-count amount',
  ]);
});

const SOURCE = `
--- models/sources.yml
sources:
  - name: raw
    tables:
      - name: orders
        columns: [{ name: id }]
--- models/orders.sql
select * from {{ source('raw', 'orders') }}`;

test("a source's YAML columns are a partial list, until DDL closes it", () => {
  const { workspace } = fixture(SOURCE);
  expect(columnsOf(workspace, 'model.shop.orders')).toEqual(['id <- raw.orders.id', '* <- raw.orders.*']);
  workspace.setBuffer(
    'ddl/raw.sql',
    'create table raw.orders (id int, total int);\ninsert into raw.orders select a, b from landing',
  );
  expect(columnsOf(workspace, 'model.shop.orders')).toEqual(['id <- raw.orders.id', 'total <- raw.orders.total']);
  expect(upstreamOf(workspace, 'source.shop.raw.orders')).toEqual(['landing']);
});

test('plain SQL reads a model by its name in production, which is a guess without a profile', () => {
  const reports = `\n--- reports/q.sql\nselect amount, gone from reporting.mart;\nselect gone from raw.mart;`;
  const { workspace } = fixture(SHOP + reports);
  expect(upstreamOf(workspace, 'reports/q.sql')).toEqual(['mart', 'raw.mart']);
  expect(faultsOf(workspace)).toEqual(['reports/q.sql:1 missing-column gone (guessed)']);

  const profiles = `shop:\n  target: dev\n  outputs:\n    dev: {type: postgres, dbname: d, schema: me}\n    prod: {type: postgres, dbname: d, schema: reporting}`;
  workspace.configure({ profiles });
  expect(faultsOf(workspace)).toEqual(['reports/q.sql:1 missing-column gone']);
  expect(workspace.productionName('model.shop.mart')).toEqual({ database: 'd', schema: 'reporting', name: 'mart' });
});

test("a source's schema, or one unlike a real profile's, is not guessed to hold a model", () => {
  const { workspace } = fixture(
    `${SOURCE.replaceAll('raw', 'app')}\n--- models/mart.sql\nselect 1 as id\n--- q.sql\nselect 1 from app.mart, sales.mart`,
  );
  expect(upstreamOf(workspace, 'q.sql')).toEqual(['app.mart', 'mart']);
  workspace.configure({ profiles: 'shop: {target: dev, outputs: {dev: {type: postgres, schema: analytics}}}' });
  expect(upstreamOf(workspace, 'q.sql')).toEqual(['app.mart', 'sales.mart']);
});

test('a branch that cannot be decided leaves the columns open', () => {
  const { workspace } = fixture(`
--- models/a.sql
select {% if run_query('select 1').rows %} 1 as x {% else %} 2 as y {% endif %}
--- models/b.sql
select x, y from {{ ref('a') }}`);
  expect(faultsOf(workspace)).toEqual([]);
  expect(assetOf(workspace, 'a').open).toBeDefined();
});

test('a hard-coded name in a model is not taken for a model of that name', () => {
  const { workspace } = fixture(`--- dbt_project.yml\nname: shop\n--- models/orders.sql\nselect id from app.orders`);
  expect(upstreamOf(workspace, 'model.shop.orders')).toEqual(['app.orders']);
});

test('a disabled model has no lineage in the graph, but still has trees', () => {
  const { workspace } = fixture(
    `${SHOP}\n--- models/off.sql\n{{ config(enabled=false) }} select gone from {{ ref('stg') }}`,
  );
  expect(assetOf(workspace, 'off').status).toBe('disabled');
  expect(upstreamOf(workspace, 'off')).toEqual([]);
  expect(faultsOf(workspace)).toEqual([]);
  expect(workspace.analysis('models/off.sql')?.fragments).toHaveLength(1);
});

test('several projects share a workspace, even with one name', () => {
  const { workspace } = fixture(`
--- core/dbt_project.yml
name: core
--- core/models/orders.sql
select 1 as id
--- copy/dbt_project.yml
name: core
--- copy/models/orders.sql
select 1 as id
--- finance/dbt_project.yml
name: finance
--- finance/models/revenue.sql
select * from {{ ref('core', 'orders') }}`);
  expect(workspace.graph().find('orders')).toEqual(['model.core.orders', 'model.core.orders@core']);
  expect(columnsOf(workspace, 'revenue')).toEqual(['id <- model.core.orders.id']);
  expect(workspace.dbtNode('model.core.orders@core')).toEqual({ root: 'core', id: 'model.core.orders' });
});

test("a source that is another project's model carries that model's columns", () => {
  const { workspace } = fixture(`
--- core/dbt_project.yml
name: core
profile: core
--- core/profiles.yml
core: {target: dev, outputs: {dev: {type: postgres, schema: marts}}}
--- core/models/orders.sql
select 1 as id
--- bi/dbt_project.yml
name: shop
--- bi/models/sources.yml
sources: [{name: marts, tables: [{name: orders}]}]
--- bi/models/board.sql
select * from {{ source('marts', 'orders') }}`);
  expect(columnsOf(workspace, 'board')).toEqual(['id <- marts.orders.id']);
  expect(columnsOf(workspace, 'source.shop.marts.orders')).toEqual(['id <- model.core.orders.id']);
});

test('a cycle of refs is reported, and the rest works', () => {
  const { workspace } = fixture(
    `${SHOP}\n--- models/a.sql\nselect * from {{ ref('b') }}\n--- models/b.sql\nselect * from {{ ref('a') }}`,
  );
  expect(workspace.problems()).toMatchObject([{ file: 'models/a.sql', code: 'cycle' }]);
  expect(assetOf(workspace, 'mart').incomplete).toEqual([]);
});

test('broken YAML is one problem at its place', () => {
  const { workspace } = fixture(`${SHOP}\n--- models/schema.yml\nmodels:\n  - name: mart\n   columns: [`);
  expect(workspace.problems()).toMatchObject([{ file: 'models/schema.yml', code: 'yaml' }]);
  expect(workspace.problemsIn('models/schema.yml')).toHaveLength(1);
  expect(columnsOf(workspace, 'mart')).toHaveLength(2);
});

test("what one model does to dbt's graph does not reach the next, and each follows the fields that it reads", () => {
  const tagsOf = "{{ graph.nodes['model.shop.base'].tags | join('_') }}";
  const { workspace } = fixture(`
--- dbt_project.yml
name: shop
--- models/a.sql
{% do graph.nodes['model.shop.base'].tags.append('mine') %}select 1 as ${tagsOf}
--- models/b.sql
select 1 as ${tagsOf}{% do graph.nodes.pop('model.shop.base') %}
--- models/base.sql
{{ config(tags=['old']) }} select 1 as x
--- models/c.sql
select 1 as ${tagsOf}
--- models/d.sql
select 1 as ${tagsOf}`);
  const names = () => ['a', 'b', 'c', 'd'].map((model) => assetOf(workspace, model).columns[0]?.name);
  expect(names()).toEqual(['old_mine', 'old', 'old', 'old']);
  workspace.setBuffer('models/base.sql', "{{ config(tags=['new']) }} select 1 as x");
  expect(names()).toEqual(['new_mine', 'new', 'new', 'new']);
});

test('a workspace for lineage alone gives the same lineage, with the columns that only YAML knows', () => {
  const { workspace, files } = fixture(`${SHOP}
--- models/open.sql
select * from raw.events
--- models/reader.sql
select id from {{ ref('open') }} where used
--- models/schema.yml
models:
  - name: stg
    description: Payments
    columns: [{ name: id, tests: [unique] }, { name: gone }, { name: from, tests: [unique] }]
  - name: open
    columns: [{ name: kind }]
    tests: [{ unique: { column_name: tested } }]`);
  const lean = new Workspace(memorySource(files), {}, { lineageOnly: true });
  const reportOf = (each: Workspace) => lineageReport({ workspace: each } as Context);
  expect(reportOf(lean)).toEqual(reportOf(workspace));
  expect(assetOf(lean, 'open').columns.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['kind', 'tested', 'used']),
  );
  expect(lean.problems()).toMatchObject([{ file: 'models/schema.yml', code: 'syntax' }]);
  expect([workspace, lean].map((each) => assetOf(each, 'stg').description)).toEqual(['Payments', undefined]);
});

const FIND_NODE = (loop: string) => `
--- dbt_project.yml
name: shop
--- macros/find.sql
{% macro find(wanted) %}${loop}{% endmacro %}
--- models/a.sql
{{ config(alias='first') }} select 1 as x
--- models/off.sql
{{ config(enabled=false) }} select 1 as x
--- models/reader.sql
select 1 as{{ find('a') }}{{ find('off') }}{{ find('b') }}`;

test.each([
  "{% for n in graph['nodes'].values() %} {% if n.resource_type == 'model' and n.name == wanted %}{{ n.alias }}{% endif %}{% endfor %}",
  '{% for n in graph.nodes.values() if n.name == wanted %} {{ n.alias }}{% endfor %}',
])('a search of the graph by name depends on no other node: %s', (loop) => {
  const { workspace } = fixture(FIND_NODE(loop));
  expect(assetOf(workspace, 'reader').columns[0]?.name).toBe('first');
  expect(analysedAfter(workspace, () => workspace.setBuffer('models/c.sql', 'select 1 as x'))).toBe(1);
  workspace.setBuffer('models/a.sql', '{{ config(enabled=false) }} select 1 as x');
  workspace.setBuffer('models/b.sql', "{{ config(alias='second') }} select 1 as x");
  expect(assetOf(workspace, 'reader').columns[0]?.name).toBe('second');
});

test('a search that counts its turns sees every node', () => {
  const loop =
    '{% for n in graph.nodes.values() %} {% if n.name == wanted %}of_{{ loop.length }}{% endif %}{% endfor %}';
  expect(assetOf(fixture(FIND_NODE(loop)).workspace, 'reader').columns[0]?.name).toBe('of_2');
});
