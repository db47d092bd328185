import { expect, test } from 'vitest';
import { discoverProfiles, testConnection } from '../../src/warehouse';
import { databricksProfile } from '../../src/warehouse/databricks/profiles';
import { postgresSettings } from '../../src/warehouse/postgres/profiles';
import { redactSql } from '../../src/text/redact';
import { secureOrigin } from '../../src/warehouse/rest-client';
import { accountUrl, snowflakeProfile } from '../../src/warehouse/snowflake/profiles';
import { userWith } from './check';

const FILES = {
  '.snowflake/config.toml': 'default_connection_name = "prod"\n[connections.ignored]\naccount = "old"\n',
  '.snowflake/connections.toml':
    '[dev]\naccount = "acme-dev"\nuser = "ana"\npassword = "hunter2"\n\n[prod]\naccount = "acme"\nauthenticator = "externalbrowser"\n',
  '.databrickscfg':
    '; mine\n[__settings__]\ndefault_profile = team.dev\n[team.dev]\nhost = dbc.example/?o=1\ntoken = hunter2#1\n[DEFAULT]\n',
  services: '[reports]\nhost=db.example\ndbname=shop\nuser=ana\npassword=hunter2\n',
};
const VARIABLES = { PGSERVICEFILE: '~/services', DATABASE_URL: 'postgres://app:hunter2@app.example/app' };

const SAVED_AS: Record<string, (text: string) => string | Buffer> = {
  plain: (text) => text,
  'CRLF and a byte-order mark': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'lone CR': (text) => text.replaceAll('\n', '\r'),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
};

test.each(Object.entries(SAVED_AS))('profiles are found, without their secrets, in files saved as %s', (_, save) => {
  const files = Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, save(text)]));
  const found = discoverProfiles(userWith(files, VARIABLES).user);
  expect(found.profiles.map(({ id, detail, isDefault }) => `${id}: ${detail}${isDefault ? ' *' : ''}`)).toEqual([
    'snowflake:dev: ana on acme-dev, by snowflake',
    'snowflake:prod: you on acme, by externalbrowser *',
    'databricks:team.dev: dbc.example, by pat *',
    'postgres:DATABASE_URL: app on app.example:5432/app *',
    'postgres:reports: ana on db.example:5432/shop',
  ]);
  expect(JSON.stringify(found)).not.toContain('hunter2');
});

test('a broken file is named with its line, is not quoted, and costs only its own profiles', () => {
  const { profiles, problems } = discoverProfiles(
    userWith({ ...FILES, '.snowflake/connections.toml': '[dev]\npassword = hunter2\n' }).user,
  );
  expect(problems).toEqual([expect.stringMatching(/connections\.toml is not valid TOML at line 2, column \d+\.$/)]);
  expect(profiles.map(({ id }) => id)).toEqual(['databricks:team.dev']);
});

test('Snowflake: config.toml serves without connections.toml, and variables override its keys', () => {
  const { user } = userWith(
    { 'sf/config.toml': '[connections.default]\naccount = "xy1"\nregion = "eu-west-1"\nrole = "A"' },
    { SNOWFLAKE_HOME: '~/sf', SNOWFLAKE_CONNECTIONS_DEFAULT_ROLE: 'B' },
  );
  const { settings } = snowflakeProfile(undefined, user);
  expect([settings.role, accountUrl(settings)]).toEqual(['B', 'https://xy1.eu-west-1.snowflakecomputing.com']);
});

test("Databricks: a variable's token never goes to another profile's host", () => {
  const { user } = userWith(
    { '.databrickscfg': '[other]\nhost = other.example' },
    { DATABRICKS_HOST: 'mine.example', DATABRICKS_TOKEN: 't' },
  );
  expect(databricksProfile('other', user).settings.token).toBeUndefined();
  expect(databricksProfile(undefined, user)).toMatchObject({ host: 'https://mine.example', settings: { token: 't' } });
  expect(databricksProfile(undefined, userWith(FILES).user).settings.token).toBe('hunter2#1');
});

test('PostgreSQL: a URL outranks a service, and that the variables', () => {
  const { user } = userWith(FILES, { ...VARIABLES, PGUSER: 'env', PGPORT: '6000' });
  expect(postgresSettings('//[::1]/my%20db?service=reports', user)).toMatchObject({
    host: '::1',
    dbname: 'my db',
    user: 'ana',
    port: '6000',
  });
  expect(postgresSettings('//u:p@ss@/db?host=/run/pg', user)).toMatchObject({ host: '/run/pg', password: 'p@ss' });
  expect(() => postgresSettings('//u:100%@h/db', user)).toThrow('written as %2F or %25');
});

test('a wrong connection says what there is, and never repeats a password', async () => {
  await expect(testConnection('snowflake:staging', userWith(FILES))).rejects.toThrow(
    /no Snowflake connection "staging" in .* It has: dev, prod\./,
  );
  await expect(testConnection('mysql://me:hunter2@db', userWith())).rejects.toThrow(
    /^A connection is snowflake:NAME[^@]*$/,
  );
});

test('credentials travel only over HTTPS, or to this machine', () => {
  expect(() => secureOrigin('http://dbc.example', 'Databricks')).toThrow('must be an https:// URL');
  expect(secureOrigin('https://dbc.example/page?o=1', 'Databricks')).toBe('https://dbc.example');
});

test.each([
  [
    "copy into t from 's3://b' credentials=(aws_key_id='id' aws_secret_key='s''3')",
    "copy into t from 's3://b' credentials=(aws_key_id='id' aws_secret_key='***')",
  ],
  [
    "select * from dblink('host=h password=s3 user=u', 'select 1')",
    "select * from dblink('host=h password=*** user=u', 'select 1')",
  ],
  ["select read('postgres://u:s3@h/db')", "select read('postgres://u:***@h/db')"],
  [
    "select a from users where password = hash and kind = 'token' or b = 'c'",
    "select a from users where password = hash and kind = 'token' or b = 'c'",
  ],
  [
    "select case when a = 'secret' then x when a = 'my token ' then y else 'z' end",
    "select case when a = 'secret' then x when a = 'my token ' then y else 'z' end",
  ],
  ["select 1 -- don't\nfrom t options ('password' = 's3')", "select 1 -- don't\nfrom t options ('password' = '***')"],
])('credentials are blanked, and nothing else: %s', (sql, expected) => {
  expect(redactSql(sql)).toBe(expected);
});
