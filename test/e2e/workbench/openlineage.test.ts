import { readFileSync } from 'node:fs';
import { afterAll, expect } from 'vitest';
import { openLineageRules } from '../../openlineage/servers';
import { temporaryFolder } from '../../support/temporary';
import { serveLoopback, type Loopback } from '../../support/warehouse/loopback';
import { describeWorkbench } from '../../support/workbench/scenarios';

const table = (name: string) => ({ namespace: 'snowflake://acme-prod', name });
const fields = { email: { inputFields: [{ ...table('crm.public.leads'), field: 'mail' }] } };
const event = {
  job: { namespace: 'airflow', name: 'load_users' },
  inputs: [table('crm.public.leads')],
  outputs: [{ ...table('shop.raw.users'), facets: { columnLineage: { fields } } }],
};

let server: Loopback;
afterAll(() => server?.close());

async function options() {
  server = await serveLoopback(openLineageRules);
  // The repository's settings name an endpoint, which must be ignored.
  const settings = JSON.stringify({ 'headwater.openlineage.url': `${server.url}/from-the-repository` });
  const files = { 'report.sql': 'select email from shop.raw.users', '.vscode/settings.json': settings };
  return { files, env: { OPENLINEAGE_URL: server.url } };
}

describeWorkbench('OpenLineage in the installed extension', options, (scenario) => {
  scenario('an imported file takes a hover past the last table', async (workbench) => {
    await workbench.openFile('report.sql');
    await workbench.command('Headwater: Import OpenLineage Events…');
    await workbench.page.locator('.quick-input-title', { hasText: 'Import OpenLineage' }).waitFor();
    await workbench.chooseFile(`${temporaryFolder({ 'airflow.json': JSON.stringify(event) })}/airflow.json`);
    await workbench.toast('Imported openlineage/airflow.json').waitFor();
    await workbench.openFile('report.sql');
    expect(await workbench.hover('email', { containing: 'leads' })).toContain('mail');
  });

  scenario('the export is saved', async (workbench) => {
    await workbench.command('Headwater: Export OpenLineage Events…');
    const file = await workbench.acceptSaveDialog();
    await workbench.toast('Saved').waitFor();
    expect(readFileSync(file, 'utf8')).toContain('"name":"file:report.sql"');
  });

  scenario('publishing shows a preview, and sends only once it is confirmed', async (workbench) => {
    await workbench.command('Headwater: Publish Lineage…');
    const list = workbench.page.locator('.quick-input-list', { hasText: 'OPENLINEAGE_URL' });
    expect(await list.innerText()).not.toContain('from-the-repository');
    await workbench.pick('OPENLINEAGE_URL');
    const question = workbench.toast('3 to send');
    await question.waitFor();
    expect(server.requests).toEqual([]);
    await question.getByRole('button', { name: 'Publish', exact: true }).click();
    await workbench.toast('3 sent').waitFor();
    expect(server.requests).toHaveLength(3);
  });
});
