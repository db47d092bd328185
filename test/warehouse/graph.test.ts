import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openProject, type DiskProject } from '../../src/host';
import { checkImpact } from '../../src/impact';
import type { View } from '../../src/protocol';
import { serviceOf } from '../../src/server/project-service';
import { syncWarehouse } from '../../src/warehouse';
import { temporaryFolder } from '../support/temporary';
import { DatabricksSimulator } from '../support/warehouse/databricks-server';
import { hoursAgo, type Row } from '../support/warehouse/engine';
import { userWith } from './check';

const SQL = 'create table shop.mart.customers as select id, email from shop.raw.signups';
const CUSTOMERS = 'shop.mart.customers';

let databricks: DatabricksSimulator, project: DiskProject, view: View;

async function addEvent(source: string, target: string | null, [from, to]: string[], more: Row = {}) {
  const time = hoursAgo(1);
  const ends = { source_table_full_name: source, target_table_full_name: target };
  const row = {
    ...ends,
    event_id: `${source} ${target}`,
    event_time: time,
    event_date: time,
    created_by: 'ana',
    ...more,
  };
  await databricks.engine.insert('system_access.table_lineage', [row]);
  await databricks.engine.insert('system_access.column_lineage', [
    { ...row, source_column_name: from, target_column_name: to },
  ]);
}

// Lineage with no SQL behind it, from one connection in full and from another without compute.
beforeAll(async () => {
  databricks = await DatabricksSimulator.start();
  const columns = ['id', 'email'].map((name, position) => ({ name, position }));
  for (const name of [CUSTOMERS, 'shop.raw.signups', 'shop.mart.mailing'])
    databricks.tables.set(name, { columns, owner: 'loader' });
  await addEvent('shop.raw.signups', CUSTOMERS, ['email', 'email'], { statement_id: 's1' });
  await addEvent(CUSTOMERS, 'shop.mart.mailing', ['email', 'email']);
  await addEvent(CUSTOMERS, 'shop.mart.removed', ['email', 'email']);
  await addEvent(CUSTOMERS, null, ['email'], { entity_type: 'DASHBOARD_V3', entity_id: 'emails' });
  await addEvent(CUSTOMERS, null, ['id'], { entity_type: 'DASHBOARD_V3', entity_id: 'ids' });
  databricks.replies.set(
    `/api/2.0/lineage-tracking/table-lineage?table_name=${CUSTOMERS}&include_entity_lineage=true`,
    '{"upstreams": [{}]}',
  );

  const root = temporaryFolder({ 'customers.sql': SQL });
  const options = userWith({ '.databrickscfg': databricks.profile('a') + databricks.profile('b') });
  const targets = serviceOf(openProject(root, { dialect: 'databricks' })).warehouseTargets({});
  await syncWarehouse(
    root,
    'databricks:a',
    { ...targets, compute: true, historyDays: 30, wholeProject: true },
    options,
  );
  await syncWarehouse(root, 'databricks:b', { ...targets, compute: false, historyDays: 30 }, options);
  project = openProject(root, { dialect: 'databricks' });
  view = serviceOf(project).view({ kind: 'pipeline', uri: pathToFileURL(`${root}/customers.sql`).href });
});
afterAll(() => databricks.stop());

test('an edge shows its origin and evidence, and a node its facts and state', () => {
  const edge = view.edges.find(({ from, to }) => from === 'shop.raw.signups' && to === CUSTOMERS);
  expect(edge?.origin).toBe('both');
  expect(edge?.facts?.map(({ label }) => label)).toEqual(
    expect.arrayContaining(['First seen', 'Last seen', 'Last changed', 'User', 'Query id']),
  );
  expect(view.edges.find(({ to }) => to === 'shop.mart.mailing')?.origin).toBe('warehouse');
  const facts = view.cards.find(({ id }) => id === CUSTOMERS)?.facts?.map(({ label }) => label);
  expect(facts).toEqual(expect.arrayContaining(['Owner', 'Last written', 'Usage', 'Link']));
  expect(view.cards.flatMap(({ state }) => state ?? []).sort()).toEqual(['dropped', 'masked']);
  expect(view.notices?.map(({ message }) => message).join()).toMatch(/trails the present.*needs paid compute/);
});

test('a later sync asks for the same tables, and a node for itself', () => {
  const service = serviceOf(project);
  expect(
    service
      .warehouseTargets({})
      .tables.map(({ name }) => name)
      .sort(),
  ).toEqual(['customers', 'signups']);
  expect(service.warehouseTargets({ asset: 'shop.mart.mailing' })).toMatchObject({
    tables: [{ name: 'mailing' }],
    isExplored: true,
  });
});

test('dropping a column breaks what used it, and says what was not read', () => {
  const baseline = project.workspace.fork(new Map());
  project.workspace.setBuffer('customers.sql', SQL.replace(', email', ''));
  const { findings, unchecked } = checkImpact(baseline, project.workspace, 'main');
  expect(findings.map(({ verdict, asset }) => `${verdict} ${asset.replace(/.*:/, '')}`).sort()).toEqual([
    'breaks emails',
    'breaks shop.mart.mailing',
    // Lineage does not list the columns that a dashboard only filters by.
    'unknown ids',
  ]);
  expect(unchecked.join()).toMatch(/databricks:b.*system\.access\.table_lineage/);
});
