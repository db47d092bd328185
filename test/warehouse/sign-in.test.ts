import { generateKeyPairSync } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { snowflakeClient, testConnection, type SecretStore, type SyncOptions } from '../../src/warehouse';
import type { Files } from '../support/temporary';
import { DATABRICKS_SECRETS, DatabricksSimulator } from '../support/warehouse/databricks-server';
import { serveLoopback } from '../support/warehouse/loopback';
import { SNOWFLAKE_SECRETS, SnowflakeSimulator } from '../support/warehouse/snowflake-server';
import { snowflakeDriver, userWith } from './check';

describe('Snowflake', () => {
  let snowflake: SnowflakeSimulator;
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const files = {
    'key.p8': privateKey.export({ format: 'pem', type: 'pkcs8', cipher: 'aes-256-cbc', passphrase: 'open-up' }),
    token: `${SNOWFLAKE_SECRETS.oauth}\r\n`,
  };
  const user = (keys: string, more: Partial<SyncOptions> = {}) =>
    userWith(
      { ...files, '.snowflake/connections.toml': snowflake.profile('default', keys) },
      {},
      { snowflakeDriver: snowflakeDriver(), ...more },
    );
  const signIn = (keys: string, more?: Partial<SyncOptions>) => testConnection('snowflake', user(keys, more));
  const methods = () => snowflake.logins.map((login) => login.AUTHENTICATOR);
  const memory = (kept = new Map<string, string | undefined>()): SecretStore => ({
    get: (key) => Promise.resolve(kept.get(key)),
    set: (key, value) => Promise.resolve(void kept.set(key, value)),
  });

  beforeAll(async () => void (snowflake = Object.assign(await SnowflakeSimulator.start(), { publicKey })));
  afterAll(() => snowflake.stop());
  beforeEach(() => snowflake.reset());

  test.each([
    ['SNOWFLAKE_JWT', 'private_key_file = "~/key.p8"\nprivate_key_file_pwd = "open-up"'],
    ['OAUTH', 'authenticator = "oauth"\ntoken_file_path = "token"'],
    ['PROGRAMMATIC_ACCESS_TOKEN', `authenticator = "programmatic_access_token"\ntoken = "${SNOWFLAKE_SECRETS.token}"`],
  ])('%s', async (method, keys) => {
    await signIn(keys);
    expect(methods()).toEqual([method]);
  });

  test('a password that the profile leaves out is asked for, and a wrong one is not repeated', async () => {
    await expect(signIn('')).rejects.toThrow('set SNOWFLAKE_CONNECTIONS_DEFAULT_PASSWORD');
    await signIn('', { askSecret: () => Promise.resolve(SNOWFLAKE_SECRETS.password) });
    await expect(signIn('password = "wrong"')).rejects.toMatchObject({
      kind: 'sign-in',
      message: expect.stringContaining('Incorrect username or password') as string,
    });
    expect(methods()).toEqual(['SNOWFLAKE', 'SNOWFLAKE']);
  });

  test('browser SSO opens once, and then uses the token in the secret store', async () => {
    const opened: string[] = [];
    // Stands in for the identity provider, which sends the browser back to the driver's own port.
    const openBrowser = (url: string) => {
      opened.push(url);
      const port = new URL(url).searchParams.get('browser_mode_redirect_port');
      void fetch(`http://127.0.0.1:${port}/?token=${SNOWFLAKE_SECRETS.saml}`).catch(() => undefined);
    };
    const options = { openBrowser, secrets: memory() };
    await signIn('authenticator = "externalbrowser"\ndisable_console_login = false', options);
    await signIn('authenticator = "externalbrowser"\ndisable_console_login = false', options);
    expect([methods(), opened.length]).toEqual([['EXTERNALBROWSER', 'ID_TOKEN'], 1]);
  });

  test('OAuth by authorization code', async () => {
    const openBrowser = (url: string) => void fetch(url).catch(() => undefined);
    await signIn('authenticator = "oauth_authorization_code"\noauth_client_id = "app"\noauth_client_secret = "shh"', {
      openBrowser,
      secrets: memory(),
    });
    expect(snowflake.logins).toMatchObject([{ AUTHENTICATOR: 'OAUTH', TOKEN: SNOWFLAKE_SECRETS.oauth }]);
  });

  test('a wrong passphrase and an unsupported method are refused before anything is sent', async () => {
    await expect(signIn('private_key_file = "key.p8"\nprivate_key_file_pwd = "no"')).rejects.toThrow(
      'right passphrase',
    );
    await expect(signIn('authenticator = "carrier_pigeon"')).rejects.toThrow('does not support');
    expect(snowflake.server.requests).toEqual([]);
  });

  test('an account that does not answer is said to be out of reach', async () => {
    const gone = await serveLoopback(() => ({}));
    await gone.close();
    const { user: environment, ...options } = user('password = "x"');
    const variables = { ...environment.variables, SNOWFLAKE_CONNECTIONS_DEFAULT_PORT: `${gone.port}` };
    await expect(
      testConnection('snowflake', { ...options, user: { ...environment, variables } }),
    ).rejects.toMatchObject({
      kind: 'unreachable',
      message: expect.stringContaining('Check the account') as string,
    });
  });

  test('the REST client signs with a key-pair token that the account accepts', async () => {
    const client = await snowflakeClient(
      undefined,
      user('private_key_file = "key.p8"\nprivate_key_file_pwd = "open-up"'),
    );
    await client.send('POST', '/session');
    const { headers } = snowflake.server.requests[0] ?? {};
    expect(headers?.['x-snowflake-authorization-token-type']).toBe('KEYPAIR_JWT');
    expect(snowflake.isSigned(headers?.authorization?.replace('Bearer ', '') ?? '')).toBe(true);
  });
});

describe('Databricks', () => {
  let databricks: DatabricksSimulator;
  const user = (keys: string, files: Files = {}, variables = {}) =>
    userWith({ ...files, '.databrickscfg': databricks.profile('team.dev', keys) }, variables);
  const machine = (secret: string) => user(`client_id = ${DATABRICKS_SECRETS.clientId}\nclient_secret = ${secret}`);

  beforeAll(async () => void (databricks = await DatabricksSimulator.start()));
  afterAll(() => databricks.stop());
  beforeEach(() => databricks.reset());

  test('machine-to-machine OAuth renews a token that expires on the way', async () => {
    databricks.faults = [{ on: /external-lineage/, as: 'expired', times: 1 }];
    const { sources } = await testConnection('databricks:team.dev', machine(DATABRICKS_SECRETS.clientSecret));
    expect(sources.every(({ state }) => state === 'readable')).toBe(true);
    expect(databricks.server.requests.filter(({ url }) => url.pathname === '/oidc/v1/token')).toHaveLength(2);
    await expect(testConnection('databricks:team.dev', machine('wrong'))).rejects.toThrow(
      'Check client_id and client_secret',
    );
  });

  test.skipIf(process.platform === 'win32')("the CLI's login", async () => {
    const script = `#!/bin/sh\n[ "$*" = "auth token --profile team.dev" ] && echo '{"access_token": "${DATABRICKS_SECRETS.token}"}'`;
    const { user: environment, ...options } = user('auth_type = databricks-cli', { 'bin/databricks': script });
    const withPath = (folder: string) => ({
      ...options,
      user: { ...environment, variables: { PATH: join(environment.home, folder) } },
    });
    chmodSync(join(environment.home, 'bin/databricks'), 0o755);
    expect((await testConnection('databricks:team.dev', withPath('bin'))).identity).toContain('ana@example.com');
    await expect(testConnection('databricks:team.dev', withPath('empty'))).rejects.toThrow(
      'The Databricks CLI was not found',
    );
  });

  test('a token follows no redirect, and a server that repeats it is not quoted', async () => {
    const { token } = DATABRICKS_SECRETS;
    const proxy = await serveLoopback(({ url }) => ({
      status: 307,
      headers: { location: databricks.server.url + url.pathname },
      text: `Moved, ${token}`,
    }));
    const options = userWith({}, { DATABRICKS_HOST: proxy.url, DATABRICKS_TOKEN: token });
    await expect(testConnection('databricks', options)).rejects.toThrow('Databricks answered 307: Moved, ***.');
    await proxy.close();
    expect(databricks.server.requests).toEqual([]);
  });
});
