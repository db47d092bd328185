import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { TraceReport } from '../../src/protocol';
import { runCli } from '../support/build';

const EXAMPLES = join(__dirname, '../../examples');

test("one trace follows the example's raw email past the warehouse", { timeout: 120_000 }, async () => {
  const { stdout } = await runCli(['trace', 'raw.customers.email', '--downstream', '--format', 'json'], EXAMPLES);
  const paths = (JSON.parse(stdout) as TraceReport).hops.map(({ path }) => path.slice(2).join(' > '));
  expect(paths).toEqual(
    expect.arrayContaining([
      'customers.email > GET /api/orders.email > /orders.email',
      'customers.email > fernhill.marketing.newsletter_audience.email > Newsletter reach.subscriber',
    ]),
  );
});

test('`tags` exports where pii goes, and refuses a tag that nothing has', { timeout: 120_000 }, async () => {
  const { stdout } = await runCli(['tags', 'pii', '--format', 'csv'], EXAMPLES);
  expect(stdout).toContain('pii,path,customers_anonymised,model,email_hash,hashed,shop.customers.email,');
  expect(stdout).toContain('pii,gap,weekly_trading,exposure,');
  expect(await runCli(['tags', 'phi'], EXAMPLES)).toMatchObject({ code: 2, stderr: expect.stringContaining('is pii') });
});
