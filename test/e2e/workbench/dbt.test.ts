import { expect } from 'vitest';
import { describeWorkbench } from '../../support/workbench/scenarios';
import { DBT_PROJECT } from '../projects';

const files = { ...DBT_PROJECT, 'models/lost.sql': "select 1 as a\nfrom {{ ref('nowhere') }}\n" };

describeWorkbench('a dbt project in the installed extension', { files }, (scenario) => {
  scenario('a hover runs through upstream models to the source', async (workbench) => {
    await workbench.openFile('models/revenue.sql');
    expect(await workbench.hover('total', { containing: 'amount_cents' })).toContain('charges');
  });

  scenario('a code lens opens the pipeline', async (workbench) => {
    await workbench.editor().locator('.codelens-decoration a', { hasText: 'upstream' }).first().click();
    await workbench.webview().locator('.card[data-name="payments"]').waitFor();
  });

  scenario('a row of the side-bar tree opens its model, and the tree stays where it was', async (workbench) => {
    const rows = await workbench.tree('Lineage');
    const before = await rows.first().innerText();
    await rows.filter({ hasText: 'payments' }).first().click();
    await expect.poll(() => workbench.editorText()).toContain('amount_cents');
    expect(await rows.first().innerText()).toBe(before);
  });

  scenario('the target picker changes the dialect', async (workbench) => {
    await workbench.statusItem('PostgreSQL').waitFor();
    await workbench.statusItem('dev').click();
    await workbench.pick('prod');
    await workbench.statusItem('Snowflake').waitFor();
  });

  scenario('the doctor names a missing ref and its place', async (workbench) => {
    await workbench.command('Headwater: Run Doctor');
    await expect.poll(() => workbench.editorText()).toMatch(/models\/lost\.sql:2/);
  });
});
