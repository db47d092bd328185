import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { runCli } from '../support/build';
import { temporaryFolder } from '../support/temporary';
import { DBT_PROJECT, SQL_FOLDER } from './projects';

const plain = temporaryFolder(SQL_FOLDER);
const dbt = temporaryFolder(DBT_PROJECT);

async function output(args: string[], cwd: string): Promise<string> {
  const { code, stdout, stderr } = await runCli(args, cwd);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

describe('lineage', () => {
  test('prints a tree of columns and row sources', async () => {
    expect(await output(['lineage', 'revenue.sql'], plain)).toMatchInlineSnapshot(`
      "revenue.sql  query
      ├─ country ← raw.customers.country
      ├─ total   ← raw.charges.amount_cents  aggregation
      └─ rows chosen by
         ├─ join   raw.customers.id, raw.charges.customer_id
         ├─ group  raw.customers.country
         └─ filter raw.charges.status
      "
    `);
  });

  test('gives JSON for the whole of a project named by --project', async () => {
    const report = JSON.parse(await output(['lineage', '--project', dbt, '--format', 'json'], plain));
    expect(report.version).toBe(1);
    expect(report.assets).toContainEqual(
      expect.objectContaining({
        id: 'model.shop.revenue',
        file: 'models/revenue.sql',
        columns: [
          { name: 'total', sources: [{ asset: 'model.shop.payments', column: 'amount', role: 'aggregation' }] },
        ],
      }),
    );
  });

  test('takes a folder', async () => {
    expect(await output(['lineage', 'models'], dbt)).toMatch(/^payments .*^revenue /ms);
  });

  test('expands a star from --schema', async () => {
    const folder = temporaryFolder({ 'all.sql': 'select * from orders', 'tables.json': '{"orders": ["id", "net"]}' });
    expect(await output(['lineage', 'all.sql', '--schema', 'tables.json'], folder)).toContain('net ← orders.net');
  });

  test('keeps control characters in names from the terminal', async () => {
    const folder = temporaryFolder({ 'odd.sql': 'select a as "x\x1b[2Jy" from t' });
    expect(await output(['lineage', 'odd.sql'], folder)).toContain('x\ufffd[2Jy');
  });
});

test('trace nests each hop under the one before, down to --depth', async () => {
  expect(await output(['trace', 'revenue.total', '--upstream'], dbt)).toMatchInlineSnapshot(`
    "revenue.total
    └─ upstream (2)
       └─ payments.amount  aggregation
          └─ raw.charges.amount_cents
    "
  `);
  const { hops } = JSON.parse(await output(['trace', 'revenue.total', '--depth=1', '--format=json'], dbt));
  expect(hops).toMatchObject([{ name: 'payments', column: 'amount', distance: 1 }]);
});

test('render follows --vars and --target', async () => {
  expect(await output(['render', 'models/payments.sql', '--vars', '{divisor: 7}'], dbt)).toContain('amount_cents / 7');
  expect(await output(['render', 'models/revenue.sql', '--target', 'prod'], dbt)).toContain('shop.analytics.payments');
});

test('render says on stderr what it could not work out, and refuses a target that the profile lacks', async () => {
  const folder = temporaryFolder({ ...DBT_PROJECT, 'models/live.sql': "select {{ run_query('select 1') }} as a" });
  expect(await runCli(['render', 'models/live.sql'], folder)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/live\.sql:1.*query/),
  });
  expect(await runCli(['render', 'models/live.sql', '--target', 'qa'], folder)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('dev, prod'),
  });
});

test('trace --values leaves out the columns that only choose rows', async () => {
  const trace = (...flags: string[]) => output(['trace', 'revenue.sql.total', ...flags], plain);
  expect(await trace()).toMatch(/amount_cents.*status/s);
  expect(await trace('--values')).toContain('amount_cents');
  expect(await trace('--values')).not.toContain('status');
});

test('doctor names a fault with its place, and still exits 0', async () => {
  const folder = temporaryFolder({ ...DBT_PROJECT, 'models/lost.sql': "select 1 as a\nfrom {{ ref('nowhere') }}" });
  expect(await output(['doctor'], folder)).toMatch(/models\/lost\.sql:2 .*nowhere/);
});

describe('export', () => {
  test.each([
    ['svg', /<svg.*payments/s],
    ['mermaid', /flowchart.*payments/s],
    ['dot', /digraph.*payments/s],
    ['csv', /payments,model,amount,revenue,model,total/],
    ['html', /<!doctype html>.*model\.shop\.payments/is],
  ])('writes the project as %s', async (format, expected) => {
    expect(await output(['export', '--format', format], dbt)).toMatch(expected);
  });

  test('keeps the column edges of a large project in CSV', async () => {
    const views = Array.from({ length: 300 }, (_, i) => `create view v${i + 1} as select a from v${i};`);
    const csv = await output(['export', '--format', 'csv'], temporaryFolder({ 'views.sql': views.join('\n') }));
    expect(csv).toContain('v299,view,a,v300,view,a,identity');
  });

  test("writes a file's query, in the format of the output's ending", async () => {
    const destination = join(temporaryFolder(), 'new', 'query.dot');
    expect((await runCli(['export', 'revenue.sql', '-o', destination], plain)).code).toBe(0);
    expect(readFileSync(destination, 'utf8')).toMatch(/digraph.*paid/s);
  });
});

test('help lists the commands, and each command its options', async () => {
  expect(await output([], plain)).toMatch(/lineage.*trace.*render.*doctor.*export.*lsp/s);
  expect(await output(['trace', '--help'], plain)).toContain('--depth N');
  expect(await output(['--version'], plain)).toBe(`${version}\n`);
});

test.each([
  [['linage'], /no command "linage".*lineage/],
  [['lineage', '--fast'], /no option --fast/],
  [['lineage', '--dialect'], /--dialect needs a value/],
  [['lineage', '--dialect', 'oracle'], /no dialect "oracle".*snowflake/],
  [['lineage', '--format', 'xml'], /"xml".*text, json/],
  [['lineage', 'absent.sql'], /no "absent\.sql"/],
  [['lineage', '--project', 'absent'], /absent/],
  [['lineage', '--vars', '{a'], /vars/],
  [['trace'], /needs ASSET/],
  [['trace', 'nothing_here'], /nothing_here/],
  [['trace', 'a', '--depth', '0'], /whole number/],
  [['render', 'a.sql', 'b.sql'], /one too many/],
  [['export'], /needs --format/],
])('%j exits 2 and says why', async (args, message) => {
  const { code, stdout, stderr } = await runCli(args, plain);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});
