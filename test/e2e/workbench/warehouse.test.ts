import { afterAll, expect } from 'vitest';
import { temporaryFolder } from '../../support/temporary';
import { until } from '../../support/until';
import { DATABRICKS_SECRETS, DatabricksSimulator } from '../../support/warehouse/databricks-server';
import { startPostgres, type TestPostgres } from '../../support/warehouse/postgres';
import { describeWorkbench } from '../../support/workbench/scenarios';
import { WAREHOUSE_DATABASE, WAREHOUSE_PROJECT } from '../warehouse-project';

let server: TestPostgres | undefined;
let databricks: DatabricksSimulator;
afterAll(() => Promise.all([server?.stop(), databricks?.stop()]));

async function options() {
  server = await startPostgres();
  await server.run(...WAREHOUSE_DATABASE);
  const { hostname, port, username, password } = new URL(server.url);
  const service = `[shop]\nhost=${hostname}\nport=${port}\nuser=${username}\npassword=${password}\ndbname=${server.database}\nsslmode=disable\n`;
  // The repository's settings name a connection, which must be ignored.
  const settings = JSON.stringify({ 'headwater.warehouse.connections': ['postgres:from-the-repository'] });
  databricks = await DatabricksSimulator.start();
  const home = temporaryFolder({ services: service, databricks: databricks.profile('lake', 'auth_type = pat') });
  return {
    files: { ...WAREHOUSE_PROJECT, '.vscode/settings.json': settings },
    env: { PGSERVICEFILE: `${home}/services`, DATABRICKS_CONFIG_FILE: `${home}/databricks` },
  };
}

describeWorkbench('warehouses in the installed extension', options, (scenario) => {
  scenario('Connect to Warehouse offers the profile and tests it', async (workbench) => {
    await workbench.openFile('customers.sql');
    await workbench.command('Headwater: Connect to Warehouse…');
    await workbench.page.locator('.quick-input-list', { hasText: 'postgres:shop' }).waitFor();
    expect(await workbench.page.locator('.quick-input-list').innerText()).not.toContain('from-the-repository');
    await workbench.pick('postgres:shop');
    await workbench.toast('can read 3 of 3 sources').waitFor();
  });

  scenario("the code lens fetches, and a hover then runs through the database's own view", async (workbench) => {
    await workbench.editor().locator('.codelens-decoration a', { hasText: 'Fetch from Warehouse' }).click();
    await workbench.toast(/Read \d+ objects/).waitFor();
    await workbench.editor().locator('.codelens-decoration a', { hasText: 'read within the hour' }).waitFor();
    await workbench.openFile('report.sql');
    expect(await workbench.hover('address', { containing: 'signups' })).toContain('email');
  });

  scenario('the panel draws the view and the query, with facts from the database', async (workbench) => {
    await workbench.openFile('customers.sql');
    await workbench.command('Headwater: Show Pipeline');
    const panel = workbench.webview();
    await panel.locator('.card[data-name$="mart.contacts"]').waitFor();
    await panel.locator('.card[data-name^="select id from customers"]').waitFor();
    await panel.locator('.card[data-name$="signups"]').click();
    await panel.getByText('Form posts from the website').waitFor();
    await panel.getByText('Fetch next hop from the warehouse').waitFor();
  });

  scenario('removing a column is an error because of them', async (workbench) => {
    await workbench.openFile('customers.sql');
    await workbench.clickText('lower');
    await workbench.command('Delete Line');
    await expect.poll(async () => (await workbench.problems()).join('\n')).toMatch(/email.*breaks.*view.*quer/);
  });

  scenario(
    'a token is asked for once, paid compute is asked about, and Cancel reaches the server',
    async (workbench) => {
      databricks.tables.set('shop.default.customers', { table_type: 'MANAGED' });
      await workbench.command('Headwater: Connect to Warehouse…');
      await workbench.page.locator('.quick-input-list', { hasText: 'databricks:lake' }).waitFor();
      await workbench.pick('databricks:lake');
      await workbench.page.locator('.quick-input-title', { hasText: 'Token of' }).waitFor();
      await workbench.answer(DATABRICKS_SECRETS.token);
      await workbench.toast('can read 7 of 7 sources').waitFor();

      databricks.faults = [{ on: /access\.table_lineage/, as: 'endless' }];
      await workbench.command('Headwater: Sync Project with the Warehouse');
      const allow = workbench.page.getByRole('button', { name: 'Allow This Time' });
      await allow.waitFor();
      expect(databricks.statements).toEqual([]);
      await allow.click();
      const running = await until('the statement', () => databricks.statements[0]);
      await workbench.toast('Fetching from databricks:lake').getByRole('button', { name: 'Cancel' }).click();
      await expect.poll(() => running.isCancelled).toBe(true);
    },
  );
});
