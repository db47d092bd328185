import { describe, expect, test } from 'vitest';
import { listNodes, nodeDetails, nodeIdentity, nodeSpan, projectProblems, yamlMentions } from '../../src/dbt';
import { toVerbatimSource } from '../../src/text/fragment';
import { project } from './project';

const MODELS = '--- models/orders.sql\n--- models/customers.sql\n';

describe('generic tests', () => {
  function tested(yaml: string, more = '') {
    const shop = project(`${MODELS}${more}--- models/m.yml\nmodels:\n  - name: orders\n${yaml}`);
    return { ...shop, id: listNodes(shop.host, '').find(({ kind }) => kind === 'test')?.id ?? '' };
  }
  const onColumn = (written: string, more?: string) =>
    tested(`    columns:\n      - name: amount\n        data_tests:\n          - ${written}`, more);

  test.each([
    ['not_null', ['select 1, amount from db.dev.orders']],
    ['unique: {config: {where: "not is_test"}}', ['select 1, amount from db.dev.orders where not is_test']],
    [
      "dbt_expectations.equal_expression: {expression: sum(a), compare_model: ref('customers'), compare_expression: sum(b)}",
      [
        'select 1, amount from db.dev.orders',
        'select 1, sum(a) from db.dev.orders',
        'select 1, sum(b) from db.dev.customers',
      ],
    ],
    ['accepted_values: {values: [a, b]}', ['select 1, amount from db.dev.orders']],
    [
      "relationships: {arguments: {to: ref('customers'), field: id}}",
      ['select 1, amount from db.dev.orders', 'select 1, id from db.dev.customers'],
    ],
    ['dbt_utils.expression_is_true: {expression: ">= cost"}', ['select 1, amount >= cost from db.dev.orders']],
    [
      '{test_name: dbt_expectations.expect_column_to_exist, row_condition: "a > {{ 1 + 1 }}"}',
      ['select 1, amount, a > 2 from db.dev.orders'],
    ],
  ])('%s reads its columns', (written, expected) => {
    const { id, variants, problems } = onColumn(written);
    expect(variants(id)).toEqual(expected.map((sql) => `uses: ${sql}`));
    expect(problems(id)).toEqual([]);
  });

  test("have dbt's ids", () => {
    expect(onColumn('not_null').id).toMatch(/^test\.shop\.not_null_orders_amount\.[\da-f]{10}$/);
  });

  test('keep the positions of the names in their arguments', () => {
    const { id, render, textAt, host } = tested(
      "    tests:\n      - dbt_utils.unique_combination_of_columns:\n          combination_of_columns: [id, 'line']",
    );
    const { fragment } = render(id).variants[0]!;
    const start = fragment.sql.indexOf('line');
    expect(textAt('models/m.yml', toVerbatimSource(fragment, { start, end: start + 4 }))).toBe('line');
    expect(textAt('models/m.yml', nodeSpan(host, '', id))).toBe('dbt_utils.unique_combination_of_columns');
  });

  test("of the project's own run their macro", () => {
    const macro =
      '--- tests/generic/t.sql\n{% test above(model, column_name, other) %}select 1 from {{ model }}, {{ other }} where {{ column_name }} < floor{% endtest %}\n';
    const { id, variants, upstream } = onColumn(`above: {other: "ref('customers')"}`, macro);
    expect(variants(id)).toEqual(['uses: select 1 from db.dev.orders, db.dev.customers where amount < floor']);
    expect(upstream(id)).toEqual(['model.shop.orders', 'model.shop.customers']);
  });

  test('that are not defined are incomplete', () => {
    const { id, render } = onColumn('elementary.column_anomalies');
    expect(render(id).complete).toBe(false);
  });

  test('are disabled with their model', () => {
    const { id, host } = tested('    config: {enabled: false}\n    tests: [{unique: {column_name: id}}]');
    expect(nodeIdentity(host, '', id).enabled).toBe(false);
  });
});

test('descriptions, doc blocks, owners and contracts', () => {
  const { host } = project(`${MODELS}
--- models/docs.md
{% docs amount %}
In **cents**.
{% enddocs %}
--- models/m.yml
groups: [{name: finance, owner: {name: Finance, email: f@x.example}}]
models:
  - name: orders
    description: First
    description: All orders.
    config: {group: finance, contract: {enforced: true}}
    columns:
      - {name: amount, data_type: int, description: "{{ doc('amount') }}", tags: [money], config: {meta: {unit: cent}}}`);
  expect(nodeDetails(host, '', 'model.shop.orders')).toMatchObject({
    description: 'All orders.',
    owners: [{ name: 'Finance' }],
    contract: true,
    columns: [{ name: 'amount', type: 'int', description: 'In **cents**.', tags: ['money'], meta: { unit: 'cent' } }],
  });
});

test('exposures, semantic models, metrics and saved queries', () => {
  const { host, upstream, variants, render } = project(`${MODELS}
--- models/m.yml
semantic_models:
  - name: sales
    model: ref('orders')
    entities: [{name: sale, expr: order_id}]
    dimensions: [{name: channel}]
    measures: [{name: revenue, expr: total - refund}]
metrics:
  - {name: web, type_params: {measure: {name: revenue}}, filter: "{{ Dimension('sale__channel') }} = 'web'"}
  - {name: share, type_params: {numerator: web, denominator: {name: web}}}
saved_queries:
  - {name: weekly, query_params: {metrics: [share], group_by: ["TimeDimension('metric_time', 'week')", "Entity('sale')"]}}
exposures:
  - {name: board, type: dashboard, owner: {email: a@b.example}, depends_on: ["ref('customers')", "metric('share')"]}`);
  expect(variants('sales')).toEqual([
    'full: select order_id as sale, channel, total - refund as revenue from db.dev.orders',
  ]);
  expect(render('web').references.flatMap(({ columns }) => columns)).toEqual(['revenue', 'channel']);
  expect(new Set(upstream('share'))).toEqual(new Set(['metric.shop.web']));
  expect(upstream('weekly')).toEqual(['metric.shop.share', 'semantic_model.shop.sales']);
  expect(upstream('board')).toEqual(['model.shop.customers', 'metric.shop.share']);
  expect(nodeDetails(host, '', 'exposure.shop.board')).toMatchObject({
    owners: [{ email: 'a@b.example' }],
    exposure: { type: 'dashboard' },
  });
});

test("a semantic model and its metrics inside a model's entry", () => {
  const { variants, upstream, render } = project(`${MODELS}
--- models/m.yml
models:
  - name: orders
    semantic_model: {enabled: true, name: sales}
    columns: [{name: order_id, entity: {name: sale}}, {name: channel, dimension: categorical}, {name: note}]
    derived_semantics: {dimensions: [{name: total, expr: amount > 100}]}
    metrics: [{name: total, agg: sum, expr: amount}]
metrics:
  - {name: running, input_metric: total}`);
  expect(variants('sales')).toEqual([
    'full: select order_id as sale, channel, amount > 100 as total, amount as total__measure from db.dev.orders',
  ]);
  expect(render('total').references).toMatchObject([
    { node: { id: 'semantic_model.shop.sales' }, columns: ['total__measure'] },
  ]);
  expect(upstream('running')).toEqual(['metric.shop.total']);
});

describe('the names in a property file', () => {
  const plain = 'models:\n- name: orders # 😀\n  description: café\n  columns:\n    - name: "id"\n    - name: 名前\n';

  test.each([
    ['as blocks', plain],
    ['with CRLF and a byte-order mark', `\uFEFF${plain.replaceAll('\n', '\r\n')}`],
    ['inside the quotes of SQL', plain.replace('"id"', `'"id"'`)],
    ['with lone CRs', plain.replaceAll('\n', '\r')],
    ['through anchors', 'x: &c {columns: [{name: id}, {name: 名前}]}\nmodels: [{<<: [*c], name: orders}]'],
    ['after a list that closes at the margin', plain.replace('description: café', 'tags: [\n    a,\n]')],
  ])('keep their places %s', (_, yaml) => {
    const { host, textAt } = project(`${MODELS}--- models/m.yml\n${yaml}`);
    expect(yamlMentions(host, '', 'models/m.yml').map(({ span }) => textAt('models/m.yml', span))).toEqual([
      'orders',
      'id',
      '名前',
    ]);
    expect(projectProblems(host, '')).toEqual([]);
  });
});

test('a broken file is one problem at its place, and raises no error elsewhere', () => {
  const { host, textAt, upstream, problems } = project(`
--- models/s.yml
sources:
  - name: raw
    tables:
      - name: before
     oops: 1
      - name: after
--- models/a.sql
{{ source('raw', 'before') }} {{ source('raw', 'after') }}`);
  const found = projectProblems(host, '');
  expect(found.map(({ code, file, span }) => [code, textAt(file, span)])).toEqual([['yaml', 'oops: 1']]);
  expect(upstream('a')).toEqual(['source.shop.raw.before', 'unavailable']);
  expect(problems('a')).toEqual([expect.stringMatching(/^info .* models\/s.yml cannot be read/)]);
});
