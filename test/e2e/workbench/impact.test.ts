import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { commitAll } from '../../support/git';
import { describeWorkbench } from '../../support/workbench/scenarios';
import type { Workbench } from '../../support/workbench/workbench';

const files = {
  'dbt_project.yml': 'name: shop\nprofile: shop\n',
  'models/people.sql': 'select\n    id,\n    lower(mail) as email,\n    age\nfrom raw.users\n',
  'models/mailing.sql': "select id, email\nfrom {{ ref('people') }}\n",
  'models/campaign.sql': "select id\nfrom {{ ref('mailing') }}\n",
};

async function errors(workbench: Workbench) {
  return (await workbench.problems()).filter((label) => label.startsWith('Error'));
}

async function deleteEmailLine(workbench: Workbench) {
  await workbench.openFile('models/people.sql');
  await workbench.clickText('lower');
  await workbench.page.keyboard.press('Control+Shift+K');
  await expect.poll(() => errors(workbench)).toHaveLength(2);
}

async function quickFix(workbench: Workbench, title: string) {
  await workbench.clickText('age');
  await workbench.page.keyboard.press('Control+.');
  await workbench.page.locator('.action-widget .monaco-list-row', { hasText: title }).waitFor();
  // The menu ignores the mouse until it has moved over a row.
  const row = workbench.page.locator('.action-widget .monaco-list-row', { hasText: title });
  await row.hover({ force: true });
  await row.click({ force: true });
}

describeWorkbench('impact in the installed extension', { files, prepare: commitAll }, (scenario) => {
  scenario('"what if" answers before any edit', async (workbench) => {
    await workbench.openFile('models/people.sql');
    await workbench.hover('email', { containing: 'mail' });
    await workbench.clickText('email');
    await workbench.command('Headwater: What If I Drop, Rename or Change This?');
    await workbench.pick('Drop it');
    await workbench.statusItem('What if: 1 broken, 1 blocked').waitFor();
    await workbench.command('Headwater: Back to My Changes');
  });

  scenario('an unsaved deletion gives errors in both files, and the fix clears them', async (workbench) => {
    await deleteEmailLine(workbench);
    expect((await errors(workbench)).join('\n')).toMatch(
      /no column email in people[^]*Removing `email` breaks 1 model/,
    );
    await workbench.statusItem('1 broken, 1 blocked').waitFor();
    await (await workbench.tree('Impact')).filter({ hasText: 'campaign' }).waitFor();
    await workbench.command('Headwater: Show Impact in the Panel');
    await workbench.webview().locator('.card.verdict-breaks[data-name="mailing"]').waitFor();

    await quickFix(workbench, 'Restore email');
    await expect.poll(() => errors(workbench)).toEqual([]);
    expect(await workbench.editorText()).toContain('lower(mail) as email,');
  });

  scenario('an accepted break stops being an error', async (workbench) => {
    await deleteEmailLine(workbench);
    await quickFix(workbench, 'Accept this break');
    await workbench.answer('The mailing has ended');
    await expect.poll(() => errors(workbench)).toEqual([]);
    expect(readFileSync(join(workbench.workspace, 'headwater.yml'), 'utf8')).toContain('reason: The mailing has ended');
    await workbench.openFile('models/people.sql');
    await workbench.command('File: Revert File');
  });

  scenario('F2 previews a rename across files, and applies it', async (workbench) => {
    const { page } = workbench;
    await workbench.clickText('email');
    await page.keyboard.press('F2');
    await page.locator('.rename-box input:focus').fill('address');
    await page.keyboard.press('Enter');
    const preview = page.locator('.bulk-edit-panel');
    await preview.locator('.monaco-list-row', { hasText: 'mailing.sql' }).waitFor();
    await preview.locator('.monaco-button', { hasText: 'Apply' }).click();
    await workbench.openFile('models/mailing.sql');
    await expect.poll(() => workbench.editorText()).toContain('select id, address');
  });
});
