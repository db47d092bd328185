import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { testConnection, type SyncOptions } from '../../src/warehouse';
import { until } from '../support/until';
import { hoursAgo } from '../support/warehouse/engine';
import { addDependency, addLineage, addRuns, type Run } from '../support/warehouse/snowflake-rows';
import { SnowflakeSimulator } from '../support/warehouse/snowflake-server';
import { fetchTables, snowflakeDriver, userWith, type Fetch } from './check';

let snowflake: SnowflakeSimulator;
const CUSTOMERS = 'SHOP.RAW.CUSTOMERS';
const CONTACTS_TEXT = 'create view contacts as select email from raw.customers';

const user = (more: Partial<SyncOptions> = {}) =>
  userWith(
    { '.snowflake/connections.toml': snowflake.profile('dev') },
    {},
    { snowflakeDriver: snowflakeDriver(), ...more },
  );
const fetch = (more?: Fetch, tables: Parameters<typeof fetchTables>[2] = [CUSTOMERS], options = user()) =>
  fetchTables('snowflake:dev', options, tables, more);
const addTable = (name: string, columns = ['EMAIL']) =>
  snowflake.account.catalog.push({ name: ['SHOP', 'RAW', name], columns });
const history = (...runs: Run[]) => addRuns(snowflake.account, runs);
const readEmail = { sql: 'select email from customers where id = 1', reads: [`${CUSTOMERS}(ID, EMAIL)`] };

beforeAll(async () => void (snowflake = await SnowflakeSimulator.start()));
afterAll(() => snowflake.stop());
beforeEach(async () => {
  await snowflake.reset();
  snowflake.account.catalog.push(
    { name: ['SHOP', 'RAW', 'CUSTOMERS'], columns: ['ID', 'EMAIL'], rows: 900, comment: 'People who buy' },
    { name: ['SHOP', 'MART', 'CONTACTS'], columns: ['EMAIL'], text: CONTACTS_TEXT },
  );
});

describe('catalog and native lineage', () => {
  test('reads columns, facts, definitions and tags, in read-only tagged statements', async () => {
    const tag = { object_database: 'SHOP', object_schema: 'RAW', object_name: 'CUSTOMERS' };
    await snowflake.account.engine.insert('info_schema.tags', [
      { ...tag, column_name: 'EMAIL', tag_name: 'PII', tag_value: 'email', level: 'COLUMN', apply_method: 'MANUAL' },
      ...['ID', 'EMAIL'].map((column_name) => ({
        ...tag,
        column_name,
        tag_name: 'TIER',
        level: 'SCHEMA',
        apply_method: 'INHERITED',
      })),
    ]);
    snowflake.account.catalog.push({
      name: ['SHOP', 'MART', 'FRESH'],
      columns: ['ID'],
      isDynamic: true,
      text: 'select id from raw.customers',
    });
    const { object, gaps, snapshot } = await fetch();
    expect(object('CUSTOMERS')).toMatchObject({
      columns: [
        { name: 'ID', type: 'NUMBER(38,0)' },
        { name: 'EMAIL', type: 'VARCHAR(80)', tags: [{ name: 'PII', value: 'email' }] },
      ],
      tags: [{ name: 'TIER', inheritedFrom: 'schema' }],
      facts: { owner: 'LOADER', comment: 'People who buy', rowCount: 900, createdAt: '2030-01-02T03:04:05.000Z' },
    });
    expect(object('CONTACTS')).toMatchObject({
      kind: 'view',
      definition: { sql: CONTACTS_TEXT, database: 'SHOP', schema: 'MART' },
    });
    expect(object('FRESH')).toMatchObject({
      kind: 'dynamic-table',
      definition: { sql: 'select id from raw.customers' },
    });
    expect(gaps).toEqual([]);
    expect(snapshot.notices.map(({ message }) => message)).toContain(
      'ACCESS_HISTORY trails the present by up to 3 hours.',
    );
    expect(snowflake.logins[0]?.SESSION_PARAMETERS?.QUERY_TAG).toBe('headwater');
    expect(snowflake.statements.filter(({ sql }) => !/^\s*(select|with|show)\b/.test(sql))).toEqual([]);
    expect(snowflake.server.requests.filter(({ url }) => url.pathname.includes('telemetry'))).toEqual([]);
  });

  test('finds a table by a name in lower case, and a model whose schema is not known', async () => {
    expect((await fetch({ compute: false }, ['raw.customers', 'contacts', 'raw.absent'])).notFound).toEqual([
      'raw.absent',
    ]);
  });

  test('goes past five hops, for tables and for columns', async () => {
    const chain = ['CUSTOMERS', ...Array.from({ length: 7 }, (_, index) => `T${index + 1}`)];
    for (const name of chain.slice(1)) addTable(name);
    const steps = chain.slice(1).map((name, index) => [`SHOP.RAW.${chain[index]}`, `SHOP.RAW.${name}`] as const);
    await addLineage(snowflake.account, [
      ...steps,
      ...steps.map(([from, to]) => [`${from}.EMAIL`, `${to}.EMAIL`] as const),
    ]);
    const { edges } = await fetch();
    expect(edges).toHaveLength(14);
    expect(edges).toEqual(expect.arrayContaining(['T6 -> T7', 'T6.EMAIL -> T7.EMAIL']));
  });

  test('knows stages, feature views, datasets, models, external and masked nodes', async () => {
    const end = (object_name: string, object_domain: string, more = {}) => ({
      object_database: 'SHOP',
      object_schema: 'ML',
      object_name,
      object_domain,
      ...more,
    });
    const outside = (object_name: string) => ({
      object_name,
      object_domain: 'EXTERNAL',
      details: { namespace: 'tableau://acme', dataset_type: 'Workbook' },
    });
    const [features, dataset] = [
      end('FEATURES', 'TABLE', { details: { dataset_type: 'FEATURE_VIEW' } }),
      end('TRAINING', 'DATASET', { object_version: 'V1' }),
    ];
    const queryId = '01b2c3d4-0000-1111-2222-333344445555';
    await addLineage(snowflake.account, [
      [end('LANDING', 'STAGE'), CUSTOMERS, { queryId }],
      [CUSTOMERS, features],
      [features, dataset],
      [dataset, end('CHURN', 'MODULE', { object_version: 'V3' })],
      [CUSTOMERS, outside('extract')],
      [outside('extract'), outside('board')],
      ...[1, 2].map((n) => [CUSTOMERS, { object_name: '***', status: 'MASKED', object_version: `${n}` }] as const),
    ]);
    const { snapshot, object, edge, edges } = await fetch();
    expect(['LANDING', 'FEATURES', 'TRAINING', 'CHURN'].map((name) => object(name)?.kind)).toEqual([
      'stage',
      'feature-view',
      'dataset',
      'ml-model',
    ]);
    expect(object('CHURN')?.version).toBe('V3');
    expect(object('board')).toMatchObject({ kind: 'external', namespace: 'tableau://acme', nativeKind: 'Workbook' });
    expect(edges).toContain('extract -> board');
    expect(edge('LANDING -> CUSTOMERS')?.evidence).toEqual([{ source: 'GET_LINEAGE', queryId }]);
    expect(snapshot.objects.filter(({ status }) => status === 'masked')).toHaveLength(2);
  });

  test('pages long listings and chunks, and reads columns singly when SHOW COLUMNS is cut', async () => {
    for (let index = 0; index < 10_001; index++) addTable(`A${index}`);
    for (const name of ['X', 'Y', 'Z']) addTable(name, ['ONE', 'TWO']);
    const { object } = await fetch({ compute: false }, [CUSTOMERS, 'RAW.X', 'RAW.Y', 'RAW.Z']);
    expect(object('Z')?.columns).toHaveLength(2);
    expect(snowflake.server.requests.some(({ url }) => url.pathname.startsWith('/chunks/'))).toBe(true);
  });

  test('names with quotes and dots are bound or quoted', async () => {
    const odd = `Odd."name'; drop table x; --`;
    addTable(odd);
    await addLineage(snowflake.account, [
      [{ object_database: 'SHOP', object_schema: 'RAW', object_name: odd }, CUSTOMERS],
    ]);
    await history({ sql: 'select 1', reads: [`SHOP.RAW."${odd.replace('"', '""')}"(EMAIL)`] });
    const { edges, gaps } = await fetch({ hops: 1 }, [{ schema: 'RAW', name: odd }]);
    expect(edges).toEqual([`${odd} -> CUSTOMERS`, `${odd} -> select 1`, `${odd}.EMAIL -> select 1`]);
    expect(gaps).toEqual([]);
    expect(snowflake.statements.filter(({ sql }) => !sql.startsWith('show') && sql.includes('drop table'))).toEqual([]);
  });
});

describe('history', () => {
  test('sends back one summary of many runs, within the window and the tables asked for', async () => {
    const runs = Array.from({ length: 600 }, (_, index) => ({
      ...readEmail,
      sql: `select email from customers where id = ${index}`,
      user: `U${index % 4}`,
      hours: 1 + index,
    }));
    await history(
      ...runs,
      { ...readEmail, sql: 'select old from customers', hours: 24 * 40 },
      { sql: 'select 2', reads: ['SHOP.RAW.OTHER(A)'] },
    );
    const { snapshot, object, edges } = await fetch({ hops: 1 });
    expect(snapshot.queries).toMatchObject([
      { sql: runs[0]?.sql, runs: 600, userCount: 4, users: ['U0', 'U1', 'U2', 'U3'], database: 'SHOP', schema: 'RAW' },
    ]);
    expect(edges).toContain('CUSTOMERS.EMAIL -> select email from customers where id = 0');
    expect(object('CUSTOMERS')?.facts?.usage).toMatchObject({ queries: 600, users: 4 });
    expect(Math.max(...snowflake.statements.map(({ rowCount = 0 }) => rowCount))).toBeLessThan(5);
  });

  test('gives column writes with direct and base sources, policies, and the procedures behind them', async () => {
    addTable('MAILING');
    const policies = [
      {
        objectDomain: 'Table',
        objectName: CUSTOMERS,
        policies: [{ policyName: 'BY_REGION' }],
        columns: [{ columnName: 'EMAIL', policies: [{ policyName: 'MASK' }] }],
      },
    ];
    await history(
      { id: 'root', sql: 'call nightly()' },
      { id: 'parent', sql: "call ops.fill_mailing('x')" },
      {
        id: 'write',
        sql: 'insert into mailing select email from mart.contacts',
        reads: ['SHOP.MART.CONTACTS(EMAIL)'],
        base: [`${CUSTOMERS}(EMAIL)`],
        writes: ['SHOP.RAW.MAILING', { EMAIL: ['SHOP.MART.CONTACTS.EMAIL'] }],
        baseSources: { EMAIL: [`${CUSTOMERS}.EMAIL`] },
        raw: { parent_query_id: 'parent', root_query_id: 'root', policies_referenced: policies },
      },
    );
    const { edge, object, snapshot } = await fetch();
    const run = {
      query: snapshot.queries[0]?.id,
      queryId: 'write',
      user: 'LOADER',
      durationMs: 1200,
      rows: 42,
      runs: 1,
      process: 'nightly > ops.fill_mailing',
    };
    expect(edge('CONTACTS.EMAIL -> MAILING.EMAIL')?.evidence).toEqual([
      { source: 'ACCESS_HISTORY', at: object('MAILING')?.facts?.lastWrittenAt, ...run },
    ]);
    expect(edge('CUSTOMERS.EMAIL -> MAILING.EMAIL')?.evidence).toMatchObject([{ indirect: true }]);
    expect(object('CUSTOMERS')).toMatchObject({
      facts: { policies: ['BY_REGION'] },
      columns: [{}, { policies: ['MASK'] }],
    });
  });

  test('bridges chains of temporary tables, keeping the first query and time, and keeps jobs that reuse a name apart', async () => {
    for (const name of ['MAILING', 'VENDORS', 'PAYEES']) addTable(name);
    const step = (sql: string, from: string, to: string, hours: number): Run => ({
      sql,
      hours,
      reads: [`SHOP.RAW.${from}(EMAIL)`],
      writes: [`SHOP.RAW.${to}`, { EMAIL: [`SHOP.RAW.${from}.EMAIL`] }],
      ddl: sql.startsWith('create') ? ['CREATE', `SHOP.RAW.${to}`] : undefined,
    });
    await history(
      step('create temp table tmp as select email from customers', 'CUSTOMERS', 'TMP#1', 9),
      step('create or replace temporary table tmp2 as select email from tmp', 'TMP#1', 'TMP2', 8),
      step('insert into mailing select email from tmp2', 'TMP2', 'MAILING', 7),
      step('create temp table tmp as select email from vendors', 'VENDORS', 'TMP#2', 6),
      step('insert into payees select email from tmp', 'TMP#2', 'PAYEES', 5),
    );
    const { edges, edge, snapshot, object } = await fetch({ hops: 1 });
    expect(edges.filter((label) => label.endsWith('.EMAIL'))).toEqual([
      'CUSTOMERS.EMAIL -> MAILING.EMAIL',
      'VENDORS.EMAIL -> PAYEES.EMAIL',
    ]);
    const [evidence] = edge('CUSTOMERS.EMAIL -> MAILING.EMAIL')?.evidence ?? [];
    expect(evidence?.via).toEqual(['SHOP.RAW.TMP', 'SHOP.RAW.TMP2']);
    expect(evidence?.at?.localeCompare(hoursAgo(8.5))).toBe(-1);
    expect(snapshot.queries.find(({ id }) => id === evidence?.query)).toMatchObject({
      sql: 'create temp table tmp as select email from customers',
      temporary: [['SHOP', 'RAW', 'TMP']],
    });
    expect(object('TMP')).toBeUndefined();
  });

  test("the project's own dbt tests are no consumers, but another project's are, and its builds stay as evidence", async () => {
    addTable('MAILING');
    const comment = (node: string) => `/* {"app": "dbt", "node_id": "${node}"} */`;
    await history(
      { ...readEmail, sql: `select 1 ${comment('test.shop.not_null_email')}` },
      { ...readEmail, sql: `select 2 ${comment('test.finance.not_null_email')}` },
      { ...readEmail, sql: `insert 3 ${comment('model.shop.mailing')}`, writes: ['SHOP.RAW.MAILING', {}] },
    );
    const { snapshot, edges } = await fetch({ dbtPackages: ['shop'] });
    expect(snapshot.queries.map(({ sql }) => sql.slice(0, 8)).sort()).toEqual(['insert 3', 'select 2']);
    expect(edges.join()).not.toContain('select 1');
  });

  test('follows renames and swaps, and marks what was dropped', async () => {
    addTable('STAGING', ['ID', 'EMAIL']);
    await history(
      {
        sql: 'alter table clients rename to customers',
        hours: 9,
        ddl: ['ALTER', 'SHOP.RAW.CLIENTS', { objectName: { value: CUSTOMERS } }],
      },
      {
        sql: 'alter table customers swap with staging',
        ddl: ['ALTER', CUSTOMERS, { swapTargetName: { value: 'SHOP.RAW.STAGING' } }],
      },
      {
        sql: 'create table old as select * from customers',
        hours: 8,
        reads: [CUSTOMERS],
        writes: ['SHOP.RAW.OLD', {}],
        ddl: ['CREATE', 'SHOP.RAW.OLD'],
      },
      { sql: 'drop table old', hours: 7, ddl: ['DROP', 'SHOP.RAW.OLD'] },
    );
    const { object, edges } = await fetch();
    expect(object('CUSTOMERS')?.formerNames?.map((name) => name[2])).toEqual(['CLIENTS', 'STAGING']);
    expect(edges).toEqual(
      expect.arrayContaining(['CLIENTS.EMAIL -> CUSTOMERS.EMAIL', 'STAGING -> CUSTOMERS', 'CUSTOMERS -> OLD']),
    );
    expect([object('OLD')?.status, object('CLIENTS')?.status]).toEqual(['dropped', 'dropped']);
  });

  test('a truncated record is said to be so and makes no node; credentials in SQL are not stored', async () => {
    const objects_modified = [
      { objectDomain: 'Table', objectName: 'SHOP.RAW.WIDE', columns: [{ columnName: 'TRUNCATED', columnId: -1 }] },
      { objectName: 'TRUNCATED', objectId: -1 },
    ];
    await history(
      {
        ...readEmail,
        sql: `insert into wide select email from customers -- ${'x'.repeat(100_000)}`.slice(0, 100_000),
        raw: { objects_modified },
      },
      {
        ...readEmail,
        sql: "copy into 's3://b/out' from customers credentials=(aws_secret_key='k3y')",
        raw: { objects_modified: [{ location: 's3://b/out?sig=k3y' }] },
      },
    );
    const { gaps, text, snapshot, object } = await fetch({ hops: 1 });
    expect(gaps).toEqual(['truncated ACCESS_HISTORY']);
    expect(snapshot.queries.filter(({ truncated }) => truncated)).toHaveLength(1);
    expect(object('s3://b/out')?.kind).toBe('path');
    expect(text).not.toMatch(/TRUNCATED|k3y/);
  });
});

describe('cost and failure', () => {
  test('without compute it sends only SHOW, and still finds views', async () => {
    const { object, gaps } = await fetch({ compute: false });
    expect(object('CONTACTS')?.definition?.sql).toBe(CONTACTS_TEXT);
    expect(gaps).toContain('skipped ACCESS_HISTORY');
    expect(snowflake.statements.filter(({ sql }) => /\bfrom\b/.test(sql))).toEqual([]);
  });

  test('the connection test names each missing grant, and runs nothing on a warehouse', async () => {
    snowflake.faults = [
      { on: /access_history/, as: 'denied' },
      { on: /get_lineage/, as: 'edition' },
    ];
    const { sources, identity } = await testConnection('snowflake:dev', user());
    expect(identity).toBe('ANA as ANALYST on acme, with warehouse WH');
    expect(sources.filter(({ state }) => state !== 'readable')).toMatchObject([
      { name: 'GET_LINEAGE', state: 'unavailable' },
      {
        name: 'ACCESS_HISTORY',
        state: 'denied',
        grant: 'GRANT DATABASE ROLE SNOWFLAKE.GOVERNANCE_VIEWER TO ROLE ANALYST;',
      },
    ]);
    expect(snowflake.statements.filter(({ sql, describeOnly }) => /\bfrom\b/.test(sql) && !describeOnly)).toEqual([]);
  });

  test('on Standard edition it falls back to dependencies and definitions', async () => {
    snowflake.faults = [
      { on: /get_lineage/, as: 'edition' },
      { on: /access_history/, as: 'denied' },
    ];
    snowflake.account.catalog.push({ name: ['SHOP', 'MART', 'SECRET'], columns: ['ID'], text: '' });
    await addDependency(snowflake.account, CUSTOMERS, 'SHOP.MART.SECRET');
    const { edges, gaps, object } = await fetch();
    expect(edges).toEqual(['CUSTOMERS -> SECRET']);
    expect(object('CONTACTS')?.definition).toBeDefined();
    expect(gaps).toEqual(['unavailable GET_LINEAGE', 'denied ACCESS_HISTORY', 'denied SHOW COLUMNS']);
  });

  test('one object that GET_LINEAGE refuses costs only itself', async () => {
    addTable('SHARED');
    await snowflake.account.engine.insert('core.unsupported', [{ name: 'SHARED' }]);
    await addLineage(snowflake.account, [[CUSTOMERS, 'SHOP.MART.CONTACTS']]);
    const { edges, notices, object } = await fetch({ hops: 1 }, [CUSTOMERS, 'RAW.SHARED']);
    expect(edges).toEqual(['CUSTOMERS -> CONTACTS']);
    expect(notices.filter(({ kind }) => kind === 'denied')).toMatchObject([
      { source: 'GET_LINEAGE', object: object('SHARED')?.id },
    ]);
  });

  test('it rides out a slow statement, an expired session and a moment of throttling', async () => {
    await history(readEmail);
    snowflake.faults = [
      { on: /access_history/, as: 'slow' },
      { on: /get_lineage/, as: 'session-expired', times: 1 },
      { on: /object_dependencies/, as: 'throttled', times: 1 },
    ];
    const { gaps, snapshot } = await fetch({ hops: 1 });
    expect([gaps, snapshot.queries.length]).toEqual([[], 1]);
  });

  test('a source that fails or stays throttled keeps what it gave before', async () => {
    await history(readEmail);
    await addDependency(snowflake.account, CUSTOMERS, 'SHOP.MART.CONTACTS');
    const before = await fetch({ hops: 1 });
    snowflake.faults = [
      { on: /access_history/, as: 'failed' },
      { on: /object_dependencies/, as: 'throttled' },
    ];
    const retry = { attempts: 2, firstDelayMs: 1, longestDelayMs: 1 };
    const after = await fetch({ hops: 1, project: before.project }, [CUSTOMERS], user({ retry }));
    expect(after.gaps).toEqual(['failed OBJECT_DEPENDENCIES', 'failed ACCESS_HISTORY']);
    expect(after.notices.map(({ message }) => message).join()).toContain('it answered 429. Gave up after 2 tries.');
    expect([after.edges, after.snapshot.queries]).toEqual([before.edges, before.snapshot.queries]);
  });

  test('an expired login or a cancel leaves the file as it was, and a cancel reaches the server', async () => {
    const { project, path, text } = await fetch({ compute: false });
    snowflake.faults = [{ on: /access_history/, as: 'login-expired' }];
    await expect(fetch({ project })).rejects.toMatchObject({ kind: 'sign-in' });
    snowflake.faults = [{ on: /object_dependencies/, as: 'endless' }];
    snowflake.statements = [];
    const stop = new AbortController();
    const fetching = fetch({ project }, [CUSTOMERS], user({ signal: stop.signal }));
    const running = await until('the statement', () =>
      snowflake.statements.find(({ sql }) => sql.includes('object_dependencies')),
    );
    stop.abort();
    await expect(fetching).rejects.toMatchObject({ kind: 'cancelled' });
    expect(running.isCancelled).toBe(true);
    expect(readFileSync(path, 'utf8')).toBe(text);
  });
});
