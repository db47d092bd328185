import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { openProject } from '../../src/host';
import type { InputField, RunEvent } from '../../src/protocol';
import type { Workspace } from '../../src/workspace';
import { hasShared, needsShared, sharedPath } from '../support/shared';
import { edgesOf, exported, importing, SHOP, workspaceOf } from './support';

const examples = openProject(fileURLToPath(new URL('../../examples', import.meta.url))).workspace;
const shop = workspaceOf(SHOP);

function eventFor(workspace: Workspace, name: string): RunEvent {
  const event = exported(workspace).events.find(({ outputs }) => outputs[0].name === name);
  if (!event) throw new Error(`No event writes ${name}.`);
  return event;
}

function described(inputs: readonly InputField[] = []): string[] {
  return inputs.flatMap(({ field, transformations }) =>
    transformations.map(({ type, subtype, masking }) => `${field} ${type} ${subtype}${masking ? ' masked' : ''}`),
  );
}

test.skipIf(!hasShared)(needsShared('each event and each facet fits the official schema that it cites'), () => {
  const ajv = new Ajv({ strict: false });
  addFormats(ajv);
  const folder = sharedPath('reference/openlineage-schemas');
  for (const file of ['OpenLineage.json', ...readdirSync(`${folder}/facets`).map((name) => `facets/${name}`)])
    ajv.addSchema(JSON.parse(readFileSync(`${folder}/${file}`, 'utf8')));
  const faults = (url: string, value: unknown) => (ajv.validate(url, value) ? [] : [`${url}: ${ajv.errorsText()}`]);
  const events = [shop, examples].flatMap((workspace) => exported(workspace).events);
  const facets = events.flatMap(({ job, inputs, outputs }) =>
    [job, ...inputs, ...outputs].flatMap((holder) => Object.entries(holder.facets ?? {})),
  );

  expect(events.flatMap((event) => faults(event.schemaURL, event))).toEqual([]);
  expect(facets.flatMap(([, facet]) => faults(facet._schemaURL, facet))).toEqual([]);
  // The root of a facet's schema says which key holds it.
  for (const [key, facet] of new Map(facets))
    expect(ajv.getSchema(facet._schemaURL.replace(/#.*/, ''))?.schema).toHaveProperty(['properties', key]);
  expect([...new Map(facets).keys()].sort().join(' ')).toBe(
    'columnLineage datasetType documentation jobType schema sql symlinks',
  );
  const lineage = new Map(facets).get('columnLineage');
  expect(faults(lineage._schemaURL, { ...lineage, fields: { id: {} } })).toHaveLength(1);
});

test('column lineage tells direct from indirect, and what is masked', () => {
  const { fields = {}, dataset } = eventFor(shop, 'SHOP.MART.SPEND').outputs[0].facets.columnLineage ?? {};
  expect(
    Object.fromEntries(Object.entries(fields).map(([name, { inputFields }]) => [name, described(inputFields)])),
  ).toEqual({
    id: ['id DIRECT IDENTITY'],
    email_hash: ['email DIRECT TRANSFORMATION masked'],
    country: ['country DIRECT TRANSFORMATION'],
    total: ['total DIRECT AGGREGATION'],
    orders: ['id DIRECT AGGREGATION'],
    is_local: ['country INDIRECT CONDITIONAL'],
    place: ['id INDIRECT WINDOW'],
  });
  expect(described(dataset)).toEqual(
    expect.arrayContaining([
      'state INDIRECT FILTER',
      'user_id INDIRECT JOIN',
      'email INDIRECT GROUP_BY',
      'id INDIRECT SORT',
    ]),
  );
});

test('datasets have their type and schema, and jobs their SQL without its secrets', () => {
  const view = eventFor(shop, 'SHOP.MART.SPEND');
  expect(view.outputs[0].facets.datasetType.datasetType).toBe('VIEW');
  expect(view.inputs[0]?.facets.schema?.fields[0]).toEqual({ name: 'id', type: 'int' });
  expect(view.job.facets?.sql).toMatchObject({ query: expect.stringContaining('sha2(u.email)'), dialect: 'snowflake' });
  const load = eventFor(shop, 'SHOP.RAW.USERS');
  expect(load.inputs).toMatchObject([{ namespace: 's3://landing', name: 'users.csv' }]);
  expect(JSON.stringify(load)).toContain("aws_secret_key = '***'");
  expect(eventFor(shop, '/spend').inputs).toMatchObject([
    { name: 'GET /api/spend', facets: { datasetType: { datasetType: 'API' } } },
  ]);
});

test('namespaces can be configured, and a stand-in is pointed out', () => {
  expect(exported(shop).notes.join()).toContain('openlineage.namespaces.snowflake');
  const config = 'openlineage:\n  namespace: shop\n  namespaces: {snowflake: "snowflake://ACME-PROD"}';
  const named = workspaceOf({ ...SHOP, 'headwater.yml': SHOP['headwater.yml'] + config });
  expect(exported(named).notes.join()).not.toContain('namespace');
  expect(eventFor(named, 'GET /api/spend')).toMatchObject({
    job: { namespace: 'shop' },
    inputs: [{ namespace: 'snowflake://ACME-PROD' }],
    outputs: [{ namespace: 'shop' }],
  });
});

test('a table that is only read has the namespace of the SQL that reads it', () => {
  const reader = workspaceOf({ 'a.sql': '-- dialect: bigquery\nselect id from `proj.data.Users`' });
  expect(eventFor(reader, 'a.sql').inputs).toMatchObject([{ namespace: 'bigquery', name: 'proj.data.Users' }]);
});

test('export then import gives the same edges', () => {
  expect(edgesOf(shop).length).toBeGreaterThan(20);
  expect(edgesOf(importing(exported(shop).events))).toEqual(edgesOf(shop));
});

test('quoted names, unnamed columns, unknown columns and a table that feeds itself survive the round trip', () => {
  const odd = workspaceOf({
    'headwater.yml': 'dialect: postgres',
    'a.sql': 'create table "my.schema".t as select * from raw.src; update "my.schema".t set a = b + 1',
    'b.sql': 'select a + 1, __proto__ from "my.schema".t',
  });
  expect(edgesOf(importing(exported(odd).events))).toEqual(edgesOf(odd));
});

test('the examples keep their edges, where dbt nodes go by the names of their tables', () => {
  const { events } = exported(examples);
  const copy = importing(events);
  const nameIn = (workspace: Workspace) => {
    const datasets = exported(workspace).events.flatMap(({ job, outputs }) => [[job.name, outputs[0].name] as const]);
    const names = new Map(datasets);
    return (id: string) => (names.get(id) ?? workspace.graph().asset(id)?.relation?.name ?? id).split('.').at(-1) ?? '';
  };
  expect(events.length).toBeGreaterThan(10);
  expect(edgesOf(copy, nameIn(copy))).toEqual(edgesOf(examples, nameIn(examples)));
});

test('a project that imports its own export gains no asset and no edge', () => {
  const { workspace } = openProject(fileURLToPath(new URL('../../examples', import.meta.url)));
  workspace.setBuffer(
    'events/own.jsonl',
    exported(examples)
      .events.map((event) => JSON.stringify(event))
      .join('\n'),
  );
  workspace.setBuffer('headwater.yml', `${workspace.text('headwater.yml') ?? ''}\nopenlineage: {import: [events]}`);
  const ids = (each: Workspace) => [...each.graph().ids()].sort();
  expect(ids(workspace).some((id) => workspace.graph().asset(id)?.origins.includes('openlineage'))).toBe(true);
  expect(ids(workspace)).toEqual(ids(examples));
  expect(edgesOf(workspace)).toEqual(edgesOf(examples));
});
