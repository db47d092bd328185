import { join } from 'node:path';
import { expect } from 'vitest';
import { describeWorkbench } from '../../support/workbench/scenarios';

const folder = join(__dirname, '../../../examples');

describeWorkbench("the example's email column in the installed extension", { folder }, (scenario) => {
  scenario('a hover says where its tag came from', async (workbench) => {
    await workbench.openFile('analytics/models/marts/customers.sql');
    const hover = await workbench.hover('email', { containing: 'pii' });
    expect(hover).toContain('transformed from shop.customers.email');
  });

  scenario('the panel follows it from the source to a view, a route, a screen and a dashboard', async (workbench) => {
    await workbench.editor().locator('.codelens-decoration a', { hasText: 'upstream' }).first().click();
    const panel = workbench.webview();
    await panel.locator('.card[data-name="stg_customers"]').waitFor();
    await panel.locator('[data-action="search"]').click();
    await panel.locator('.search input').fill('email');
    await panel.locator('.search input').press('Enter');
    await panel.locator('.column.selected[data-name="email"]').waitFor();
    for (const [card, column] of [
      ['shop.customers', 'email'],
      ['customers', 'email'],
      ['fernhill.marketing.newsletter_audience', 'email'],
      ['GET /api/orders', 'email'],
      ['/orders', 'email'],
      ['Newsletter reach', 'subscriber'],
    ]) {
      const row = `.card[data-name="${card}"] .column.lit[data-name="${column}"]`;
      await panel.locator(row).waitFor({ state: 'attached' });
    }
  });

  scenario('"Where Does This Tag Go?" lists its paths', async (workbench) => {
    await workbench.command('Headwater: Where Does This Tag Go?');
    await workbench.pick('pii');
    await expect.poll(() => workbench.editorText()).toContain('pii (sensitive) reaches 8 assets');
  });

  scenario('"Add Lineage Link" writes an entry', async (workbench) => {
    const asks = (text: string) =>
      workbench.page.locator(`.quick-input-widget input[placeholder^="${text}"]`).waitFor();
    await workbench.command('Headwater: Add Lineage Link');
    await asks('Where does the data');
    await workbench.pick('daily_revenue');
    await asks('Where does it go');
    await workbench.pick('Something new');
    await asks('What is it');
    await workbench.pick('report');
    await workbench.page.getByText('What is it called?').first().waitFor();
    await workbench.answer('Board pack');
    await asks('Which columns');
    await workbench.page.keyboard.press('Enter');
    await expect.poll(() => workbench.editorText()).toMatch(/# What no parser sees[^]*Board pack[^]*- daily_revenue/);
  });
});
