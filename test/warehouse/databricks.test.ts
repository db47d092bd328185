import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { testConnection, type SyncOptions } from '../../src/warehouse';
import { until } from '../support/until';
import { DatabricksSimulator } from '../support/warehouse/databricks-server';
import { hoursAgo, type Row } from '../support/warehouse/engine';
import { fetchTables, userWith, type Fetch } from './check';

let databricks: DatabricksSimulator;
const CUSTOMERS = 'shop.raw.customers';

const user = (more?: Partial<SyncOptions>) => userWith({ '.databrickscfg': databricks.profile('DEFAULT') }, {}, more);
const fetch = (more?: Fetch, tables = [CUSTOMERS], options = user()) =>
  fetchTables('databricks', options, tables, more);

function addTable(name: string, columns: string[], more: Row = {}) {
  const described = columns.map((column, position) => ({ name: column, position, type_text: 'string' })).reverse();
  databricks.tables.set(name, { full_name: name, table_type: 'MANAGED', columns: described, ...more });
}

/** One event, as a row of `table_lineage` and a row of `column_lineage` for each pair of columns. */
async function addEvent(
  source: string | null,
  target: string | null,
  columns: [string, string?][] = [],
  more: Row = {},
) {
  const sideOf = (side: string, name: string | null) =>
    name?.includes('/')
      ? { [`${side}_path`]: name, [`${side}_type`]: 'PATH' }
      : { [`${side}_table_full_name`]: name, [`${side}_type`]: name && 'TABLE' };
  const time = typeof more.event_time === 'string' ? more.event_time : hoursAgo(2);
  const row = {
    ...sideOf('source', source),
    ...sideOf('target', target),
    workspace_id: '77',
    created_by: 'ana',
    event_id: randomUUID(),
    event_time: time,
    event_date: time,
    direct_access: true,
    ...more,
  };
  await databricks.engine.insert('system_access.table_lineage', [row]);
  await databricks.engine.insert(
    'system_access.column_lineage',
    columns.map(([from, to]) => ({ ...row, source_column_name: from, target_column_name: to })),
  );
}

beforeAll(async () => void (databricks = await DatabricksSimulator.start()));
afterAll(() => databricks.stop());
beforeEach(async () => {
  await databricks.reset();
  addTable(CUSTOMERS, ['id', 'email'], {
    owner: 'loader',
    comment: 'People who buy',
    created_at: 1893456000000,
    row_filter: { function_name: 'shop.sec.by_region' },
  });
  addTable('shop.mart.mailing', ['address']);
});

describe('what it reads', () => {
  test('columns, facts, view text and paged tags come from the catalog', async () => {
    const view_dependencies = { dependencies: [{ table: { table_full_name: CUSTOMERS } }] };
    addTable('shop.mart.contacts', ['email'], {
      table_type: 'VIEW',
      view_definition: 'select email from raw.customers',
      view_dependencies,
    });
    databricks.tags
      .set(`columns/${CUSTOMERS}.email`, { pii: 'email', contact: '' })
      .set('schemas/shop.raw', { tier: 'bronze' });
    const { object, edges, gaps } = await fetch({}, ['MART.Contacts']);
    expect(object('contacts')).toMatchObject({
      kind: 'view',
      definition: { sql: 'select email from raw.customers', database: 'shop' },
    });
    expect(object('customers')).toMatchObject({
      columns: [{ name: 'id' }, { name: 'email', tags: [{ name: 'pii', value: 'email' }, { name: 'contact' }] }],
      facts: { owner: 'loader', createdAt: '2030-01-01T00:00:00.000Z', policies: ['shop.sec.by_region'] },
    });
    expect(object('raw')).toMatchObject({ kind: 'schema', tags: [{ name: 'tier', value: 'bronze' }] });
    expect([edges, gaps]).toEqual([['customers -> contacts'], []]);
  });

  test('a view made before the window is found, and what it no longer reads is left out', async () => {
    const view_dependencies = { dependencies: [{ table: { table_full_name: CUSTOMERS } }] };
    addTable('shop.mart.contacts', ['id'], {
      table_type: 'VIEW',
      view_definition: 'select id from raw.customers',
      view_dependencies,
    });
    await addEvent(CUSTOMERS, 'shop.mart.contacts', [], { target_type: 'VIEW', event_time: hoursAgo(24 * 200) });
    expect((await fetch()).edges).toEqual(['customers -> contacts']);
    await addEvent(CUSTOMERS, 'shop.mart.contacts', [['email', 'email']], { target_type: 'VIEW' });
    await addEvent('shop.mart.mailing', 'shop.mart.contacts', [], { target_type: 'VIEW' });
    expect((await fetch()).edges).toEqual(['customers -> contacts']);
  });

  test('a job stands upstream of what it writes', async () => {
    await addEvent(CUSTOMERS, 'shop.mart.mailing', [], { entity_type: 'JOB', entity_id: '4' });
    expect((await fetch()).edges).toEqual(['Job 4 -> mailing', 'customers -> mailing']);
  });

  test('finds a model whose schema is not known', async () => {
    expect((await fetch({ compute: false }, ['mailing', 'raw.absent'])).notFound).toEqual(['raw.absent']);
  });

  test('the tags of very many columns take one statement', async () => {
    addTable(
      'shop.raw.wide',
      Array.from({ length: 1200 }, (_, index) => `c${index}`),
    );
    await databricks.engine.insert('system_information_schema.column_tags', [
      { catalog_name: 'shop', schema_name: 'raw', table_name: 'wide', column_name: 'c1199', tag_name: 'pii' },
    ]);
    const { object } = await fetch({}, ['raw.wide']);
    expect(object('wide')?.columns?.at(-1)?.tags).toEqual([{ name: 'pii' }]);
    expect(databricks.server.requests.length).toBeLessThan(50);
  });

  test('lineage is counted in events, without shortcuts past views or old history, over several chunks', async () => {
    databricks.chunkRows = 1;
    for (const event_id of ['e1', 'e1', 'e1', 'e2'])
      await addEvent(
        CUSTOMERS,
        'shop.mart.mailing',
        [
          ['email', 'address'],
          ['id', 'address'],
        ],
        { event_id },
      );
    await addEvent(CUSTOMERS, 'shop.mart.shortcut', [], { direct_access: false });
    await addEvent(CUSTOMERS, 'shop.mart.old', [], { event_time: hoursAgo(24 * 40) });
    await addEvent('shop.raw.other', 'shop.mart.other');
    const { edges, edge, object } = await fetch();
    expect(edges).toEqual([
      'customers -> mailing',
      'customers.email -> mailing.address',
      'customers.id -> mailing.address',
    ]);
    expect(edge('customers -> mailing')?.evidence).toMatchObject([
      { source: 'system.access.table_lineage', runs: 2, user: 'ana' },
    ]);
    expect(object('mailing')?.facts?.lastWrittenAt).toBe(edge('customers -> mailing')?.lastSeen);
    expect(
      databricks.statements.every(
        ({ query_tags, statement }) => query_tags[0]?.value === 'headwater' && !statement.includes('customers'),
      ),
    ).toBe(true);
  });

  test('notebooks, jobs, pipelines, dashboards and queries are nodes with links; volumes and paths are assets', async () => {
    const types = ['NOTEBOOK', 'JOB', 'PIPELINE', 'DASHBOARD_V3', 'DBSQL_QUERY'];
    for (const entity_type of types) await addEvent(CUSTOMERS, null, [['email']], { entity_type, entity_id: '9' });
    for (const file of ['a.csv', 'b.csv']) await addEvent(`/Volumes/shop/raw/landing/${file}`, CUSTOMERS);
    await addEvent(CUSTOMERS, 's3://exports/customers');
    await addEvent(CUSTOMERS, 'shop.mart.removed');
    databricks.replies.set('/api/2.0/lakeview/dashboards/9', '{"display_name": "Sign-ups"}');
    const { snapshot, edges, object } = await fetch();
    expect(snapshot.objects.flatMap(({ kind, nativeKind }) => (nativeKind ? [kind] : [])).sort()).toEqual([
      'dashboard',
      'job',
      'notebook',
      'pipeline',
      'query',
    ]);
    expect(object('Job 9')?.facts?.url).toBe(`${databricks.server.url}/jobs/9?o=77`);
    expect(edges).toEqual(
      expect.arrayContaining([
        'customers.email -> Sign-ups',
        'landing -> customers',
        'customers -> s3://exports/customers',
      ]),
    );
    expect([object('landing')?.kind, object('removed')?.status]).toEqual(['volume', 'dropped']);
  });

  test('query texts that differ only in literals are one query; without the history, ad hoc reads still count', async () => {
    for (const [index, executed_by] of ['ana', 'bo', 'bo'].entries()) {
      const statement_id = `s${index}`;
      await addEvent(CUSTOMERS, null, [['email']], { statement_id, created_by: executed_by });
      const run = {
        statement_id,
        executed_by,
        execution_status: 'FINISHED',
        start_time: hoursAgo(index + 1),
        total_duration_ms: 30,
      };
      await databricks.engine.insert('system_query.history', [
        { ...run, statement_text: `select email from customers where id = ${index} or email = 'x${index}'` },
      ]);
    }
    const { snapshot, object, edges } = await fetch();
    expect(snapshot.queries).toMatchObject([
      { runs: 3, users: ['ana', 'bo'], userCount: 2, queryId: 's0', database: 'shop', schema: 'raw', durationMs: 30 },
    ]);
    expect([object('customers')?.facts?.usage?.queries, edges]).toEqual([3, []]);
    databricks.faults = [{ on: /system\.query\.history/, as: 'denied' }];
    expect((await fetch()).edges).toContain(`customers.email -> Ad hoc reads of ${CUSTOMERS}`);
  });

  test('external lineage is followed from one outside system to the next', async () => {
    const outside = (name: string) => ({ external_metadata: { name } });
    databricks.externalLinks = [
      {
        external_lineage_info: {
          source: { table: { name: CUSTOMERS } },
          target: outside('extract'),
          columns: [{ source: 'email', target: 'Email' }],
        },
        external_metadata_info: {
          name: 'extract',
          system_type: 'TABLEAU',
          entity_type: 'Datasource',
          url: 'javascript:alert(1)',
        },
      },
      { external_lineage_info: { source: outside('extract'), target: outside('board') } },
    ];
    const { edges, object } = await fetch();
    expect(edges).toEqual(['customers -> extract', 'customers.email -> extract.Email', 'extract -> board']);
    expect(object('extract')).toMatchObject({ kind: 'external', nativeKind: 'TABLEAU Datasource' });
    expect(object('extract')?.facts?.url).toBeUndefined();
  });
});

describe('cost and failure', () => {
  function offerRestLineage() {
    const mailing = '"catalog_name": "shop", "schema_name": "mart"';
    const api = '/api/2.0/lineage-tracking';
    databricks.replies.set(
      `${api}/table-lineage?table_name=${CUSTOMERS}&include_entity_lineage=true`,
      `{"upstreams": [{}], "downstreams": [{"tableInfo": {${mailing}, "name": "mailing", "lineage_timestamp": "2030-01-01 10:00:00.0"}},
        {"notebookInfos": [{"workspace_id": 77, "notebook_id": 9007199254740993}]}]}`,
    );
    databricks.replies.set(
      `${api}/column-lineage?table_name=${CUSTOMERS}&column_name=email`,
      `{"downstream_cols": [{${mailing}, "table_name": "mailing", "name": "address"}]}`,
    );
    return [
      'Masked object -> customers',
      'customers -> Notebook 9007199254740993',
      'customers -> mailing',
      'customers.email -> mailing.address',
    ];
  }

  test('without compute no statement runs, and the lineage calls stand in', async () => {
    const expected = offerRestLineage();
    const { edges, edge, gaps } = await fetch({ compute: false, hops: 1 });
    expect([edges, databricks.statements]).toEqual([expected, []]);
    expect(edge('customers -> mailing')?.lastSeen).toBe('2030-01-01T10:00:00.000Z');
    expect(gaps).toContain('skipped system.access.table_lineage');
  });

  test('denied system tables give the grant, and the lineage calls stand in', async () => {
    const expected = offerRestLineage();
    databricks.faults = [{ on: /system\.access/, as: 'denied' }];
    const { edges, notices } = await fetch({ hops: 1 });
    expect(edges).toEqual(expected);
    expect(notices[0]).toMatchObject({
      kind: 'denied',
      remedy: expect.stringContaining('SELECT ON SCHEMA system.access TO `ana@example.com`;') as string,
    });
    const { sources } = await testConnection('databricks', user());
    expect(sources.filter(({ state }) => state === 'denied').map(({ name }) => name)).toEqual([
      'system.access.table_lineage',
      'system.access.column_lineage',
    ]);
  });

  test('the connection test runs no statement, and no warehouse is picked among several that are stopped', async () => {
    expect((await testConnection('databricks', user())).sources.every(({ state }) => state === 'readable')).toBe(true);
    databricks.warehouses.push({ id: 'wh2', name: 'Huge', state: 'STOPPED' });
    const { notices } = await fetch();
    expect(notices[0]?.message).toContain('Set warehouse_id in the profile to one of wh1 (Small), wh2 (Huge).');
    expect(databricks.statements).toEqual([]);
  });

  test('throttling is retried, but only so often', async () => {
    databricks.faults = [
      { on: /tables\/shop/, as: 'throttled', times: 2 },
      { on: /external-lineage/, as: 'throttled' },
    ];
    const { gaps, notices } = await fetch();
    expect(gaps).toEqual(['failed external lineage API']);
    expect(notices.find(({ kind }) => kind === 'failed')?.message).toContain(
      '429 RESOURCE_EXHAUSTED: Too many requests. Gave up after 3 tries.',
    );
    expect(databricks.server.requests.filter(({ url }) => url.pathname.endsWith('external-lineage'))).toHaveLength(3);
  });

  test('a truncated or failed source removes nothing, and its notice goes once it is read in full', async () => {
    await addEvent(CUSTOMERS, 'shop.mart.mailing', [
      ['email', 'address'],
      ['id', 'address'],
    ]);
    const { project, edges } = await fetch();
    databricks.faults = [
      { on: /access\.column_lineage/, as: 'truncated' },
      { on: /access\.table_lineage/, as: 'failed' },
    ];
    expect(await fetch({ project })).toMatchObject({
      edges,
      gaps: ['failed system.access.table_lineage', 'truncated system.access.column_lineage'],
    });
    databricks.faults = [];
    expect(await fetch({ project })).toMatchObject({ edges, gaps: [] });
  });

  test('a table that the role may not see is not taken for dropped', async () => {
    await addEvent(CUSTOMERS, 'shop.mart.mailing');
    const { project } = await fetch();
    databricks.faults = [{ on: /unity-catalog\/tables\/shop\.mart/, as: 'denied' }];
    const { object, gaps } = await fetch({ project });
    expect(object('mailing')).toMatchObject({ status: 'active', columns: [{ name: 'address' }] });
    expect(gaps).toEqual(['denied Unity Catalog API']);
  });

  test('a statement that takes too long is cancelled on the server', async () => {
    databricks.faults = [{ on: /access\.column_lineage/, as: 'endless' }];
    const { gaps } = await fetch({}, [CUSTOMERS], user({ statementTimeoutMs: 300 }));
    expect(gaps).toContain('failed system.access.column_lineage');
    expect(databricks.statements.find(({ fault }) => fault)?.isCancelled).toBe(true);
  });

  test('an expired token or a cancel leaves the file as it was, and a cancel reaches the server', async () => {
    const { project, path, text } = await fetch();
    databricks.faults = [{ on: /access\.table_lineage/, as: 'endless' }];
    const stop = new AbortController();
    const fetching = fetch({ project }, [CUSTOMERS], user({ signal: stop.signal }));
    const running = await until('the statement', () => databricks.statements.find(({ fault }) => fault));
    stop.abort();
    await expect(fetching).rejects.toMatchObject({ kind: 'cancelled' });
    expect(running.isCancelled).toBe(true);
    databricks.faults = [{ on: /external-lineage/, as: 'expired' }];
    await expect(fetch({ project })).rejects.toThrow(
      'Invalid access token. Renew the credentials of the profile "DEFAULT".',
    );
    expect(readFileSync(path, 'utf8')).toBe(text);
  });
});
