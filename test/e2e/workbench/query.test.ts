import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { until } from '../../support/until';
import { languageServerIds } from '../../support/workbench/processes';
import { describeWorkbench } from '../../support/workbench/scenarios';
import type { Workbench } from '../../support/workbench/workbench';
import { SQL_FOLDER } from '../projects';

const files = { ...SQL_FOLDER, 'script.sql': 'select a from first_table;\n\nselect b from second_table;\n' };

const card = (workbench: Workbench, name: string, state = '') =>
  workbench.webview().locator(`.card${state}[data-name$="${name}"]`).first();

async function appendLine(workbench: Workbench, text: string): Promise<void> {
  await workbench
    .editor()
    .locator('.view-lines')
    .click({ position: { x: 5, y: 200 }, force: true });
  await workbench.page.keyboard.press('Control+End');
  await workbench.page.keyboard.type(text);
}

describeWorkbench('a SQL file in the installed extension', { files }, (scenario) => {
  scenario('no server runs until SQL is opened', async (workbench) => {
    await workbench.command('Headwater: Show Log');
    await workbench.page.locator('.output-view').waitFor();
    await workbench.command('View: Toggle Panel Visibility');
    expect(languageServerIds(workbench.session)).toEqual([]);
  });

  scenario('a hover names the source of a column', async (workbench) => {
    await workbench.openFile('revenue.sql');
    expect(await workbench.hover('total')).toContain('raw.charges.amount_cents');
  });

  scenario('the title-bar button opens the panel beside the file', async (workbench) => {
    await workbench.page.locator('.editor-actions [aria-label^="Show Lineage"]').click();
    await card(workbench, 'paid').waitFor();
    expect(await workbench.editorText()).toContain('with paid as');
  });

  scenario('the cursor selects in the panel, and a click there highlights the source', async (workbench) => {
    await workbench.clickText('raw.customers');
    await card(workbench, 'customers', '.selected').waitFor();

    await card(workbench, 'charges').click();
    await expect.poll(() => workbench.editor().locator('.active-line-number').innerText()).toBe('3');
    await workbench
      .editor()
      .locator('.view-overlays [class*="TextEditorDecorationType"]')
      .first()
      .waitFor({ state: 'attached' });
  });

  scenario('the panel follows unsaved typing', async (workbench) => {
    await appendLine(workbench, 'having sum(p.amount) > (select min(goal) from targets)');
    await card(workbench, 'targets').waitFor();
  });

  scenario('a killed server restarts, with the unsaved text, and the panel recovers', async (workbench) => {
    const [killed] = languageServerIds(workbench.session);
    process.kill(killed!, 'SIGKILL');
    await until('a new server', () => languageServerIds(workbench.session).some((id) => id !== killed));
    await appendLine(workbench, ' and exists (select 1 from budgets)');
    await card(workbench, 'budgets').waitFor();
    await card(workbench, 'targets').waitFor();
    expect(await workbench.page.locator('.notification-toast .codicon-error').count()).toBe(0);
    await workbench.page.keyboard.press('Control+S');
  });

  scenario('the panel follows the active editor and statement, unless pinned', async (workbench) => {
    await workbench.openFile('script.sql');
    await card(workbench, 'first_table').waitFor();
    await workbench.clickText('second_table');
    await card(workbench, 'second_table').waitFor();

    const pin = workbench.webview().locator('button[data-action="pin"]');
    await pin.click();
    await workbench.openFile('signups.sql');
    await workbench.hover('joined');
    expect(await card(workbench, 'second_table').isVisible()).toBe(true);
    await pin.click();
    await card(workbench, 'accounts').waitFor();
  });

  scenario(
    'a file opened after a click in the panel does not cover it, and one with no SQL does not empty it',
    async (workbench) => {
      await card(workbench, 'accounts').click();
      await workbench
        .editor()
        .locator('.view-overlays [class*="TextEditorDecorationType"]')
        .first()
        .waitFor({ state: 'attached' });
      await workbench.page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'notes.txt' }).click();
      await expect.poll(() => workbench.editorText()).toContain('Not SQL');
      await workbench.statusItem('Generic SQL').waitFor({ state: 'hidden' });
      expect(await card(workbench, 'accounts').isVisible()).toBe(true);
      await workbench.openFile('signups.sql');
    },
  );

  scenario('an export is saved through a dialog', async (workbench) => {
    await workbench.command('Headwater: Export Lineage…');
    await workbench.pick('SVG');
    const destination = await workbench.acceptSaveDialog();
    await expect.poll(() => existsSync(destination) && readFileSync(destination, 'utf8')).toMatch(/<svg.*accounts/s);
  });

  scenario('the panel survives a window reload', async (workbench) => {
    await workbench.reload();
    await card(workbench, 'accounts').waitFor();
  });

  scenario('the status bar changes the dialect of one file', async (workbench) => {
    await workbench.statusItem('Generic SQL').click();
    await workbench.pick('Snowflake');
    await workbench.pick('This file');
    await workbench.statusItem('Snowflake').waitFor();
  });

  scenario('nothing tried to leave the machine or broke the content security policy', async ({ session }) => {
    expect(session.outsideRequests).toEqual([]);
    expect(session.errors.filter((error) => /Content Security Policy/i.test(error))).toEqual([]);
  });
});
