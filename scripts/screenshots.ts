// Usage: npx tsx scripts/screenshots.ts. Photographs the packaged extension on examples/ in a real workbench, for the README.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { launchWorkbench, type Workbench } from '../test/support/workbench/workbench';
import { ROOT, runScript } from './script';

const FOLDER = join(ROOT, 'media/screenshots');

const SETTINGS = {
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.fontSize': 13,
  'breadcrumbs.enabled': false,
  'window.commandCenter': false,
  'workbench.layoutControl.enabled': false,
};

runScript(async () => {
  mkdirSync(FOLDER, { recursive: true });
  const viewport = { width: 1680, height: 640 };
  const workbench = await launchWorkbench({ folder: join(ROOT, 'examples'), settings: SETTINGS, viewport, scale: 1.5 });
  try {
    workbench.page.setDefaultTimeout(40_000);
    await workbench.command('View: Close Primary Side Bar');
    await hover(workbench);
    await queryPanel(workbench);
    await pipeline(workbench);
  } finally {
    await workbench.close();
  }
});

async function hover(workbench: Workbench): Promise<void> {
  await workbench.openFile('analytics/models/marts/orders.sql');
  await workbench.hover('order_total', { containing: 'order_lines' });
  const clip = { x: 48, y: 35, width: 1200, height: 550 };
  await workbench.page.screenshot({ path: join(FOLDER, 'hover.png'), animations: 'disabled', clip });
}

async function queryPanel(workbench: Workbench): Promise<void> {
  await workbench.page.keyboard.press('Escape');
  await workbench.command('Headwater: Show Lineage');
  await workbench.webview().locator('.card[data-name="items"]').waitFor();
  await dragDivider(workbench, 640);
  await chooseColumn(workbench, 'order_total');

  await photograph(workbench, 'query.png');
}

async function pipeline(workbench: Workbench): Promise<void> {
  const panel = workbench.webview();
  await workbench.theme('light');
  await panel.locator('[data-action="view-pipeline"]').click();
  await panel.locator('.card[data-name="int_customer_orders"]').waitFor();
  await dragDivider(workbench, 340);
  await panel.locator('.card[data-name="customers"] .name').dispatchEvent('click');
  await panel.locator('[data-action="anchor"]').click();
  await panel.locator('.card.anchor[data-name="customers"]').waitFor();
  await chooseColumn(workbench, 'email');
  await panel.locator('[data-action="row-sources"]').click();
  await photograph(workbench, 'pipeline.png', workbench.page.locator('.editor-group-container').last());
}

async function dragDivider({ page }: Workbench, x: number): Promise<void> {
  const group = await page.locator('.editor-group-container').last().boundingBox();
  if (!group) throw new Error('The panel is not open.');
  await page.mouse.move(group.x, 400);
  await page.mouse.down();
  await page.mouse.move(x, 400, { steps: 4 });
  await page.mouse.up();
}

async function chooseColumn(workbench: Workbench, name: string): Promise<void> {
  const panel = workbench.webview();
  await panel.locator('[data-action="search"]').click();
  await panel.locator('.search input').fill(name);
  await panel.locator('.search input').press('Enter');
  await panel.locator(`.column.selected[data-name="${name}"]`).waitFor();
}

async function photograph(workbench: Workbench, name: string, part: Page | Locator = workbench.page): Promise<void> {
  const panel = workbench.webview();
  await panel.locator('[data-action="close-details"]').click();
  await panel.locator('[data-action="fit"]').click();
  await workbench.page.mouse.move(0, 0);
  await panel.locator('body[data-settled="true"]').waitFor();
  await part.screenshot({ path: join(FOLDER, name), animations: 'disabled' });
}
