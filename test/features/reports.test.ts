import { expect, test } from 'vitest';
import { UserError } from '../../src/features';
import type { TreeItem } from '../../src/protocol';
import { open, uriOf } from './support';

const SHOP = `
--- models/payments.sql
select id, cents / 100 as amount from raw.charges where live
--- models/schema.yml
models:
  - name: payments
    columns:
      - name: amount
--- models/big.sql
select id from {{ ref('payments') }} where amount > 100
--- models/revenue.sql
select sum(amount) as total from {{ ref('payments') }}`;

test("lineage gives one file's assets in the contract's shape", () => {
  const { service } = open(SHOP);
  expect(service.lineage({ uris: [uriOf('models/revenue.sql')] })).toEqual({
    version: 1,
    problems: [],
    assets: [
      {
        id: 'model.shop.revenue',
        name: 'revenue',
        kind: 'model',
        file: 'models/revenue.sql',
        complete: true,
        upstream: ['model.shop.payments'],
        columns: [
          { name: 'total', sources: [{ asset: 'model.shop.payments', column: 'amount', role: 'aggregation' }] },
        ],
        rowSources: [],
      },
    ],
  });
  expect(service.lineage().assets.map(({ name }) => name)).toEqual(['big', 'payments', 'revenue', 'raw.charges']);
});

test('lineage serves a buffer outside the project, and refuses a file that is not there', () => {
  const { service, workspace } = open(SHOP);
  workspace.setBuffer('untitled:1', 'select a + 1 as b from t');
  expect(service.lineage({ uris: ['untitled:1'] }).assets).toMatchObject([
    { columns: [{ name: 'b', sources: [{ asset: 't' }] }] },
  ]);
  expect(() => service.lineage({ uris: [uriOf('gone.sql')] })).toThrow('Cannot read gone.sql');
});

test('trace lists every hop with its distance and path', () => {
  const { service } = open(SHOP);
  const hops = (subject: string, depth?: number) =>
    service
      .trace({ subject, direction: 'downstream', depth })
      .hops.map(({ distance, role, path }) => `${distance} ${role} ${path.join(' > ')}`);
  expect(hops('raw.charges.cents')).toEqual([
    '1 transformation raw.charges.cents > payments.amount',
    '2 filter raw.charges.cents > payments.amount > big',
    '2 aggregation raw.charges.cents > payments.amount > revenue.total',
  ]);
  expect(hops('raw.charges', 1)).toEqual(['1 identity raw.charges > payments']);
});

test('trace names the remedy for an unknown or ambiguous subject', () => {
  const { service } = open(`${SHOP}\n--- q.sql\nselect 1 from a.orders, b.orders`);
  expect(() => service.trace({ subject: 'payment' })).toThrow(
    new UserError('No table, model or file is called "payment". Did you mean payments?'),
  );
  expect(() => service.trace({ subject: 'revenue.sum' })).toThrow('revenue has no column "sum". It has total.');
  expect(() => service.trace({ subject: 'orders' })).toThrow('"orders" could be a.orders, b.orders.');
});

test('doctor counts what was found and sorts the gaps by kind', () => {
  const { service } = open(
    `${SHOP}\n--- models/lost.sql\nselect 1 from {{ ref('gone') }}\n--- q.sql\nselect a from t where`,
  );
  const { assets, sections, dbtProjects } = service.doctor();
  expect(assets.model).toBe(4);
  expect(dbtProjects).toMatchObject([{ name: 'shop', folder: '.' }]);
  expect(sections.map(({ id }) => id)).toEqual(['errors', 'not-understood', 'dbt', 'unknown-columns']);
  expect(sections[0]?.items).toMatchObject([{ file: 'models/lost.sql', line: 1 }]);
});

test('what is not understood is a hint in an open file and in its status, and nothing in a closed one', () => {
  const { service, at } = open(
    '--- a.sql\nselect a from t where\n--- b.sql\n-- dialect: snowflake\nselect b from t where',
  );
  expect(service.diagnostics(at)).toMatchObject([{ severity: 'hint', code: 'syntax' }]);
  expect(service.fileStatus(at)).toMatchObject({
    dialect: { name: 'snowflake' },
    gaps: [{ range: { start: { line: 1 } } }],
  });
  expect(service.diagnostics({ uri: uriOf('a.sql') })).toEqual([]);
  expect(service.filesWithProblems()).toEqual([]);
});

test.each([
  ['a missing ref', "models/m.sql\n{% for n in [1, 2] %}select 1 from {{ ref('gone') }};{% endfor %}", 'error'],
  ['broken YAML', 'models/bad.yml\nmodels:\n  - name: [x', 'error'],
  [
    'a macro that never ends',
    'macros/f.sql\n{% macro f() %}{{ f() }}{% endmacro %}\n--- models/m.sql\nselect {{ f() }} as x',
    'warning',
  ],
])('%s is one problem, and the rest works', (_, file, severity) => {
  const { service, at } = open(`${SHOP}\n--- ${file}`);
  expect(service.diagnostics(at)).toMatchObject([{ severity }]);
  expect(service.filesWithProblems()).toEqual([at.uri]);
  expect(service.trace({ subject: 'revenue.total', direction: 'upstream' }).hops.length).toBeGreaterThan(1);
});

test('lenses stand above each statement that has lineage', () => {
  const sql = 'create table t (x int);\ngrant select on t to a;\ncreate view v as select x from t';
  const { service, at } = open(sql, {}, { commands: true });
  expect(service.lenses(at).map(({ range, title }) => `${range.start.line}: ${title}`)).toEqual([
    '0: 0 upstream · 1 downstream',
    '2: Show Lineage',
    '2: 1 upstream · 0 downstream',
  ]);
});

test('the tree walks both ways, by asset and by column', () => {
  const { service } = open(SHOP);
  const draw = (items: readonly TreeItem[], indent = ''): string[] =>
    items.flatMap(({ label, description, children }) => [
      `${indent}${label} ${description ?? ''}`.trimEnd(),
      ...(children ? draw(service.tree(children), `${indent}  `) : []),
    ]);
  expect(draw(service.tree({ uri: uriOf('models/revenue.sql') }))).toEqual([
    'revenue model',
    '  Upstream 2',
    '    payments model',
    '      raw.charges table',
    '  Downstream none',
    '  Columns 1',
    '    total',
    '      Upstream 1',
    '        payments.amount aggregation',
    '          raw.charges.cents transformation',
    '      Downstream none',
  ]);
});

test('the tree stops at a cycle', () => {
  const { service } = open('--- a.sql\ncreate view a as select x from b\n--- b.sql\ncreate view b as select x from a');
  const [b] = service.tree({ asset: 'a', direction: 'upstream' });
  expect(service.tree(b!.children!)).toMatchObject([{ label: 'a', description: 'cycle' }]);
});

test('rendered SQL follows the unsaved text', () => {
  const { service, workspace, path, at } = open(SHOP);
  workspace.setBuffer(path, 'select {{ 6 * 7 }}');
  expect(service.renderedSql(at)).toBe('select 42');
});

test('doctor tells tables of one name apart by their platforms', () => {
  const { service } = open(`--- mysql/visits.sql
create table raw.visits (id int)
--- postgres/a.sql
select id from raw.visits
--- duckdb/b.sql
select id from raw.visits`);
  const items = service.doctor().sections.find(({ id }) => id === 'unknown-columns')?.items ?? [];
  expect(items.map(({ message }) => message.split(',')[0]).sort()).toEqual([
    'raw.visits@duckdb',
    'raw.visits@postgres',
  ]);
});
