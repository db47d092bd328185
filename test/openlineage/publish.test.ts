import { describe, expect, onTestFinished, test } from 'vitest';
import type { PublishReport } from '../../src/protocol';
import { publishLineage, type SyncOptions } from '../../src/warehouse';
import { serveLoopback } from '../support/warehouse/loopback';
import { userWith } from '../warehouse/check';
import { openLineageRules, signedIn, snowflakeRules, TOKEN, unityCatalogRules } from './servers';
import { exported, SHOP, workspaceOf } from './support';

async function serve(handle: Parameters<typeof serveLoopback>[0]) {
  const server = await serveLoopback(handle);
  onTestFinished(() => server.close());
  return server;
}

function publish(connection: string, options: SyncOptions, files: Record<string, string> = SHOP, dryRun = false) {
  return publishLineage({ connection, lineage: exported(workspaceOf(files), connection), dryRun }, options);
}

const statuses = ({ items }: PublishReport) => items.map(({ status }) => status).join(' ');

describe('an OpenLineage endpoint', () => {
  const user = (url: string, more = {}) => userWith({}, { OPENLINEAGE_URL: url, OPENLINEAGE_API_KEY: TOKEN }, more);

  test('gets what the dry run showed, which itself makes no request', async () => {
    const server = await serve(signedIn(openLineageRules));
    const request = { connection: 'openlineage', lineage: exported(workspaceOf(SHOP)) };
    const preview = await publishLineage({ ...request, dryRun: true }, user(`${server.url}/team/`));
    expect(server.requests).toEqual([]);
    expect(preview.destination).toBe(`${server.url}/team/api/v1/lineage`);
    expect(statuses(await publishLineage({ ...request, dryRun: false }, user(`${server.url}/team/`)))).toBe(
      'sent sent sent sent sent',
    );
    expect(server.requests.map(({ body }) => JSON.parse(body))).toEqual(preview.items.map(({ body }) => body));
  });

  test('throttling is waited out, and a rejected event costs no other', async () => {
    const server = await serve((request) => {
      if (server.requests.length <= 2) return { status: 429, headers: { 'retry-after': '0' } };
      return request.body.includes('"SCREEN"')
        ? { status: 400, json: { message: 'No screens' } }
        : openLineageRules(request);
    });
    const report = await publish(server.url, userWith());
    expect(statuses(report)).toBe('sent failed sent sent sent');
    expect(report.items[1]?.message).toContain('400: No screens');
  });

  test('lasting throttling, a refused key and a cancel each stop the run', async () => {
    const busy = await serve(() => ({ status: 503 }));
    expect(statuses(await publish(busy.url, userWith()))).toBe('failed failed failed unsent unsent');

    const strict = await serve(signedIn(openLineageRules));
    const refused = await publish(strict.url, userWith({}, { OPENLINEAGE_API_KEY: 'stale-key' }));
    expect(statuses(refused)).toBe('failed unsent unsent unsent unsent');
    expect(JSON.stringify(refused)).not.toContain('stale-key');

    const stop = new AbortController();
    const slow = await serve((request) => (slow.requests.length === 2 && stop.abort(), openLineageRules(request)));
    expect(statuses(await publish('openlineage', user(slow.url, { signal: stop.signal })))).toBe(
      'sent failed unsent unsent unsent',
    );
  });

  test('a key is asked for only when the server wants one', async () => {
    const server = await serve(signedIn(openLineageRules));
    const asked: string[] = [];
    const askSecret = async (what: string) => (asked.push(what), TOKEN);
    expect(statuses(await publish(server.url, userWith({}, {}, { askSecret })))).toBe('sent sent sent sent sent');
    expect(asked).toHaveLength(1);
  });

  test('a redirect is not followed, and a web page is no receipt', async () => {
    const other = await serve(() => ({ text: '<!doctype html><p>Welcome' }));
    const server = await serve(() => ({ status: 307, headers: { location: other.url } }));
    expect(statuses(await publish('openlineage', user(server.url)))).not.toContain('sent');
    expect(other.requests).toEqual([]);
    expect(statuses(await publish(other.url, userWith()))).not.toContain('sent');
  });

  test('the repository names no host', async () => {
    const server = await serve(openLineageRules);
    const files = {
      ...SHOP,
      'headwater.yml': `openlineage: {namespace: "${server.url}", url: "${server.url}"}`,
      'openlineage.yml': `transport: {url: "${server.url}"}`,
    };
    await expect(publish('openlineage', userWith(), files)).rejects.toThrow('set OPENLINEAGE_URL');
    expect(server.requests).toEqual([]);
  });

  test('even a dry run refuses a key over plain HTTP, and a password in the URL', async () => {
    await expect(publish('openlineage', user('http://lineage.invalid'), SHOP, true)).rejects.toThrow('unencrypted');
    await expect(publish('https://me:pw@lineage.invalid', userWith(), SHOP, true)).rejects.toThrow(
      'no user or password',
    );
  });
});

describe('Snowflake', () => {
  const TABLES = ['SHOP.RAW.USERS', 'SHOP.MART.SPEND'];
  const user = (port: number, settings = 'account = "acme-prod"') =>
    userWith({
      '.snowflake/connections.toml': `[prod]\n${settings}\nuser = "me"\nauthenticator = "programmatic_access_token"\ntoken = "${TOKEN}"\nhost = "127.0.0.1"\nport = ${port}\nprotocol = "http"`,
    });

  test('gets the edges that have an outside end, and no SQL', async () => {
    const edges: string[] = [];
    const server = await serve(snowflakeRules(TABLES, edges));
    expect(statuses(await publish('snowflake:prod', user(server.port)))).toBe('sent sent sent');
    expect(edges.filter((edge) => !edge.startsWith('users.csv.'))).toEqual([
      'SHOP.MART.SPEND -> GET /api/spend',
      'SHOP.MART.SPEND.id -> GET /api/spend.id',
      'SHOP.MART.SPEND.total -> GET /api/spend.total',
      'GET /api/spend -> /spend',
      'GET /api/spend.id -> /spend.id',
      'GET /api/spend.total -> /spend.total',
      'users.csv -> SHOP.RAW.USERS',
    ]);
    expect(server.requests.map(({ body }) => body).join()).not.toMatch(/select|copy into/i);
  });

  test('a table that it cannot resolve fails one event, and a missing grant stops all', async () => {
    const server = await serve(snowflakeRules(['SHOP.RAW.USERS'], []));
    const report = await publish('snowflake:prod', user(server.port));
    expect(statuses(report)).toBe('failed sent sent');
    expect(report.items[0]?.message).toContain('394919');

    const denying = await serve(() => ({ status: 403, json: { message: 'Insufficient privileges' } }));
    const denied = await publish('snowflake:prod', user(denying.port));
    expect(statuses(denied)).toBe('failed unsent unsent');
    expect(denied.notes.join()).toContain('GRANT INGEST LINEAGE');
  });

  test('the connection completes short names; without it, they and overlong names are left out', async () => {
    const server = await serve(snowflakeRules(TABLES, []));
    const files = {
      'headwater.yml': 'dialect: snowflake',
      'a.sql': 'select id from mart.spend',
      'b.sql': `select 1 from a.b.${'x'.repeat(1001)}`,
    };
    expect(statuses(await publish('snowflake:prod', user(server.port), files))).toBe('skipped skipped');
    expect(
      statuses(await publish('snowflake:prod', user(server.port, 'account = "acme-prod"\ndatabase = "shop"'), files)),
    ).toBe('sent skipped');
  });

  test('an account locator needs the namespace to be configured', async () => {
    const server = await serve(snowflakeRules(TABLES, []));
    const locator = user(server.port, 'account = "xy12345.eu-west-1"');
    await expect(publish('snowflake:prod', locator)).rejects.toThrow('ORG-ACCOUNT');
    const config = 'dialect: snowflake\nopenlineage: {namespaces: {snowflake: "snowflake://ACME-PROD"}}';
    expect(statuses(await publish('snowflake:prod', locator, { ...SHOP, 'headwater.yml': config }))).toBe(
      'sent sent sent',
    );
  });

  test.each([
    [1, 16_000, 'an event may hold'],
    [3, 7000, 'an account may hold'],
  ])('%i events of %i column edges go without their columns', async (count, width, said) => {
    const edges: string[] = [];
    const server = await serve(snowflakeRules(TABLES, edges));
    const lineage = exported(workspaceOf(SHOP), 'snowflake');
    const [route] = lineage.events;
    const lineageFacet = route.outputs[0].facets.columnLineage;
    const fields = Object.fromEntries(Array.from({ length: width }, (_, at) => [`c${at}`, lineageFacet.fields.id]));
    Object.assign(lineageFacet, { fields });
    const request = {
      connection: 'snowflake:prod',
      lineage: { ...lineage, events: Array(count).fill(route) },
      dryRun: false,
    };
    expect(JSON.stringify(await publishLineage(request, user(server.port)))).toContain(said);
    expect(edges).toHaveLength(count);
  });
});

describe('Unity Catalog', () => {
  const LAKE = {
    ...SHOP,
    'headwater.yml': 'dialect: databricks',
    'tables.sql': "copy into shop.raw.users from 's3://landing/users' fileformat = csv",
  };
  const TABLES = ['shop.raw.users', 'shop.mart.spend'];
  const user = (url: string) => userWith({ '.databrickscfg': `[lake]\nhost = ${url}\ntoken = ${TOKEN}` });

  test('outside assets are registered and linked, and publishing again updates them', async () => {
    const [metadata, links] = [new Map(), new Map()];
    const rules = unityCatalogRules(TABLES, metadata, links);
    const server = await serve((request) => (server.requests.length === 2 ? { status: 429 } : rules(request)));
    expect(statuses(await publish('databricks:lake', user(server.url), LAKE))).toBe('sent sent sent sent sent');
    expect([...links.keys()]).toEqual([
      'shop.mart.spend -> GET /api/spend',
      'GET /api/spend -> /spend',
      's3://landing/users -> shop.raw.users',
    ]);

    const route = 'app/api/spend/route.ts';
    const narrower = { ...LAKE, [route]: LAKE[route].replace('id, total', 'total as sum') };
    expect(statuses(await publish('databricks:lake', user(server.url), narrower))).toBe('sent sent sent sent sent');
    expect([...metadata.values()].map(({ columns }) => columns)).toEqual([['sum'], ['sum']]);
    expect(links.get('shop.mart.spend -> GET /api/spend')).toEqual([{ source: 'total', target: 'sum' }]);
  });

  test("someone else's object is left alone, and a missing table fails only its own link", async () => {
    const metadata = new Map();
    const server = await serve(unityCatalogRules(['shop.mart.spend'], metadata, new Map()));
    const preview = await publish('databricks:lake', user(server.url), LAKE, true);
    const { name } = preview.items[1].body as { name: string };
    metadata.set(name, { name });
    expect(statuses(await publish('databricks:lake', user(server.url), LAKE))).toBe('sent failed sent failed failed');
    expect(metadata.get(name)).toEqual({ name });
  });
});
