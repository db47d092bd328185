import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { SyncReport, TraceReport } from '../../src/protocol';
import { runCli } from '../support/build';
import { temporaryFolder, writeFiles, type Files } from '../support/temporary';
import { startPostgres, type TestPostgres } from '../support/warehouse/postgres';
import { addLineage, addRuns } from '../support/warehouse/snowflake-rows';
import { SnowflakeSimulator } from '../support/warehouse/snowflake-server';
import { CUSTOMERS_SQL, WAREHOUSE_DATABASE, WAREHOUSE_PROJECT } from './warehouse-project';

interface Finding {
  readonly verdict: string;
  readonly asset: string;
  readonly message: string;
}

/** None of this machine's own profiles or variables. */
function homeWith(files: Files = {}): NodeJS.ProcessEnv {
  const home = temporaryFolder(files);
  const inherited = Object.keys(process.env).filter((name) =>
    /^(PG|DATABASE_URL|DATABRICKS_|SNOWFLAKE_(?!DISABLE)|XDG_CONFIG|HEADWATER_CONN)/.test(name),
  );
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    HOME: home,
    USERPROFILE: home,
    APPDATA: home,
  };
}

function committed(files: Files): string {
  const folder = temporaryFolder(files);
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [
    ['init', '-q', '-b', 'main'],
    ['add', '.'],
    [...identity, 'commit', '-qm', 'Start'],
  ])
    execFileSync('git', args, { cwd: folder });
  return folder;
}

async function json<Report>(args: string[], folder: string, env = homeWith()): Promise<Report> {
  const { stdout, stderr } = await runCli([...args, '--format', 'json'], folder, env);
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout) as Report;
}

async function findings(folder: string, verdict: string): Promise<Finding[]> {
  return (await json<{ findings: Finding[] }>(['check'], folder)).findings.filter(
    (finding) => finding.verdict === verdict,
  );
}

describe('PostgreSQL', () => {
  let server: TestPostgres;
  beforeAll(async () => {
    server = await startPostgres();
    await server.run(...WAREHOUSE_DATABASE);
  });
  afterAll(() => server.stop());

  test('after a sync, trace and check know the views and queries that only the database has', async () => {
    const folder = committed(WAREHOUSE_PROJECT);
    expect(await json<SyncReport>(['sync', '--connection', server.url], folder)).toMatchObject({
      notFound: [],
      notices: [],
    });
    const { hops } = await json<TraceReport>(['trace', 'report.sql.address', '--upstream'], folder);
    expect(hops.map(({ name, column }) => `${name}.${column}`)).toContainEqual(
      expect.stringMatching(/signups\.email$/),
    );

    writeFiles(folder, { 'customers.sql': CUSTOMERS_SQL.replace('lower(email) as email,', '') });
    const broken = (await findings(folder, 'breaks')).map(({ asset }) => asset);
    expect(broken.sort()).toEqual([
      expect.stringMatching(/mart\.contacts$/),
      expect.stringMatching(/^warehouse:.*statement:/),
    ]);
    expect((await findings(folder, 'blocked')).map(({ asset }) => asset)).toEqual(['file:report.sql']);
  });

  test('--test lists the sources and writes nothing', async () => {
    const folder = committed(WAREHOUSE_PROJECT);
    const { code, stdout } = await runCli(['sync', '--test'], folder, {
      ...homeWith(),
      HEADWATER_CONNECTION: server.url,
    });
    expect([code, stdout]).toEqual([0, expect.stringContaining('pg_stat_statements: readable')]);
    expect(execFileSync('git', ['status', '--porcelain', '--ignored'], { cwd: folder, encoding: 'utf8' })).toBe('');
  });

  test("a repository's files choose no host", async () => {
    const folder = committed({
      ...WAREHOUSE_PROJECT,
      '.env': `DATABASE_URL=${server.url}`,
      services: '[x]\nhost=127.0.0.1\nport=1',
    });
    await runCli(['sync', '--connection', server.url], folder, homeWith());
    const { code, stderr } = await runCli(['sync'], folder, { ...homeWith(), PGSERVICEFILE: 'services' });
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining('No Snowflake, Databricks or PostgreSQL profile was found.'),
    ]);
  });
});

describe('Snowflake', () => {
  let snowflake: SnowflakeSimulator;
  beforeAll(async () => void (snowflake = await SnowflakeSimulator.start()));
  afterAll(() => snowflake.stop());

  test("a dbt model's consumers are found under its production name", async () => {
    const output = (schema: string) => `{ type: snowflake, database: shop, schema: ${schema} }`;
    const model = 'select id, email from shop.raw.signups';
    const folder = committed({
      'dbt_project.yml': 'name: shop\nprofile: shop\n',
      'profiles.yml': `shop:\n  target: dev\n  outputs:\n    dev: ${output('dbt_ana')}\n    prod: ${output('mart')}\n`,
      'headwater.yml': 'version: 1\nproduction:\n  target: prod\n',
      'models/customers.sql': model,
    });
    snowflake.account.catalog.push(
      { name: ['SHOP', 'RAW', 'SIGNUPS'], columns: ['ID', 'EMAIL'] },
      { name: ['SHOP', 'MART', 'CUSTOMERS'], columns: ['ID', 'EMAIL'] },
      {
        name: ['SHOP', 'MART', 'CONTACTS'],
        columns: ['EMAIL'],
        text: 'create view contacts as select email from customers',
      },
      { name: ['SHOP', 'MART', 'IDS'], columns: ['ID'], text: 'create view ids as select id from customers' },
    );
    await addLineage(
      snowflake.account,
      ['CONTACTS', 'IDS'].map((view) => ['SHOP.MART.CUSTOMERS', `SHOP.MART.${view}`] as const),
    );
    const read = { sql: 'select email from mart.customers', reads: ['SHOP.MART.CUSTOMERS(EMAIL)'] };
    await addRuns(
      snowflake.account,
      ['A', 'B', 'C', 'D'].map((user) => ({ ...read, user })),
    );
    const home = homeWith({ '.snowflake/connections.toml': snowflake.profile('prod') });
    expect(await json<SyncReport>(['sync'], folder, home)).toMatchObject({
      connection: 'snowflake:prod',
      notFound: [],
      read: { queries: 1 },
    });

    writeFiles(folder, { 'models/customers.sql': model.replace(', email', '') });
    const broken = await findings(folder, 'breaks');
    expect(broken.map(({ asset }) => asset).sort()).toEqual([
      'shop.mart.contacts',
      expect.stringMatching(/^warehouse:/),
    ]);
    const { stdout } = await runCli(['check'], folder, home);
    expect(stdout).toContain('4 people');
    expect(stdout).not.toMatch(/mart\.ids/i);
  });
});
