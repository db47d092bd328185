import { expect, onTestFinished, test } from 'vitest';
import { openLineageRules, signedIn, TOKEN } from '../openlineage/servers';
import { IMPORTING, SHOP } from '../openlineage/support';
import { runCli } from '../support/build';
import { temporaryFolder } from '../support/temporary';
import { serveLoopback } from '../support/warehouse/loopback';

test('an export is one event a line, and another project traces through it', async () => {
  const { stdout } = await runCli(['export', '--format', 'openlineage'], temporaryFolder(SHOP));
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).eventType),
  ).toEqual(Array(5).fill('COMPLETE'));
  const other = temporaryFolder({ 'headwater.yml': IMPORTING, 'events/shop.jsonl': stdout });
  expect((await runCli(['trace', 'shop.raw.orders.total'], other)).stdout).toContain('GET /api/spend');
});

test('publish sends nothing in a dry run, and exits with 1 when an event is rejected', async () => {
  const rules = signedIn(openLineageRules);
  const server = await serveLoopback((request) =>
    request.body.includes('"SCREEN"') ? { status: 400 } : rules(request),
  );
  onTestFinished(() => server.close());
  const folder = temporaryFolder(SHOP);
  const env = { OPENLINEAGE_URL: server.url, OPENLINEAGE_API_KEY: TOKEN };

  expect(await runCli(['publish', '--dry-run'], folder, env)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('5 to send.'),
  });
  expect(server.requests).toEqual([]);
  expect(await runCli(['publish'], folder, env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('4 sent, 1 failed.'),
  });
  expect(await runCli(['publish'], folder, { OPENLINEAGE_URL: '' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('OPENLINEAGE_URL'),
  });
});
