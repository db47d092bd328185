import { expect, test } from 'vitest';
import { SQL_FOLDER } from '../e2e/projects';
import { launchWorkbench } from '../support/workbench/workbench';

const oldPrefix = process.env.OLD_CODE_SERVER_PREFIX;

async function expectMainJob(codeServerPrefix?: string): Promise<void> {
  const workbench = await launchWorkbench({ files: SQL_FOLDER, codeServerPrefix });
  try {
    await workbench.openFile('revenue.sql');
    expect(await workbench.hover('total')).toContain('raw.charges.amount_cents');
    await workbench.command('Headwater: Show Lineage');
    await workbench.webview().locator('.card[data-name="paid"]').waitFor();
  } finally {
    await workbench.close();
  }
}

test('the .vsix answers a hover and draws the panel', () => expectMainJob());

test('it does on VS Code 1.99 too', async () => {
  expect(
    oldPrefix,
    'Set OLD_CODE_SERVER_PREFIX to a conda prefix with code-server=4.99.4; see docs/development.md',
  ).toBeTruthy();
  await expectMainJob(oldPrefix);
});
