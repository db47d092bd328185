import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testConnection } from '../../src/warehouse';
import { proxyFor } from '../../src/warehouse/proxy-variables';
import { RestClient } from '../../src/warehouse/rest-client';
import { runCli } from '../support/build';
import { temporaryFolder } from '../support/temporary';
import { DATABRICKS_SECRETS, DatabricksSimulator } from '../support/warehouse/databricks-server';
import { serveLoopback } from '../support/warehouse/loopback';
import { SNOWFLAKE_SECRETS, SnowflakeSimulator } from '../support/warehouse/snowflake-server';
import { snowflakeDriver, userWith } from './check';
import { serveProxy } from './loopback-proxy';

const LOGIN = 'ana:s3cr%2Ft';
const BASIC = Buffer.from('ana:s3cr/t').toString('base64');
const needsLogin = ({ headers }: IncomingMessage) =>
  headers['proxy-authorization'] === `Basic ${BASIC}` ? undefined : 407;

function send(baseUrl: string, proxy: string, signal = new AbortController().signal) {
  const options = userWith({}, { HTTP_PROXY: proxy, HTTPS_PROXY: proxy }, { signal });
  const client = new RestClient({ ...options, service: 'Lake', baseUrl, allowPlainHttp: true });
  return client.send('POST', '/events', { body: { id: 1 } });
}

async function echoServer() {
  const server = await serveLoopback(({ body }) => ({ text: body }));
  onTestFinished(() => server.close());
  return server;
}

describe('choosing a proxy', () => {
  test.each([
    ['https://a.test', { HTTPS_PROXY: 'p:1', HTTP_PROXY: 'q:2' }, 'http://p:1'],
    ['http://a.test', { HTTPS_PROXY: 'p:1', HTTP_PROXY: 'https://u:w@q:2/' }, 'https://q:2'],
    ['https://a.test', { https_proxy: 'p:1', HTTPS_PROXY: 'q:2' }, 'http://p:1'],
    ['https://a.test', { https_proxy: '', HTTPS_PROXY: 'q:2' }, 'http://q:2'],
    ['https://a.test', { HTTP_PROXY: 'q:2' }, undefined],
    ['https://a.test', { HTTPS_PROXY: 'socks5://q:2', no_proxy: 'a.test' }, undefined],
  ])('%s with %j takes %s', (url, variables, origin) => {
    expect(proxyFor(new URL(url), variables)?.origin).toBe(origin);
  });

  test.each([
    ['x.corp.test', '*', true],
    ['x.corp.test', 'other.test, CORP.test', true],
    ['x.corp.test', '.corp.test', true],
    ['x.corp.test', '*.corp.test:443', true],
    ['x.corp.test', 'corp.test:8443', false],
    ['xcorp.test', 'corp.test,', false],
    ['10.1.2.3', '10.0.0.0/8', true],
    ['10.1.2.3', '10.2.0.0/16 2.3 10.0.0.0/99', false],
    ['[fd00::1]:8443', '[fd00::1]:8443', true],
    ['[fd00::1]', 'fd00::/8', true],
    ['localhost', '', true],
    ['app.localhost.', '', true],
    ['127.8.0.1', '', true],
    ['[::1]', '', true],
    ['[::ffff:127.0.0.1]', '', true],
    ['127.0.0.1.corp.test', '', false],
  ])('%s with NO_PROXY=%s is direct: %s', (host, NO_PROXY, isDirect) => {
    expect(proxyFor(new URL(`https://${host}`), { HTTPS_PROXY: 'p:1', NO_PROXY }) === undefined).toBe(isDirect);
  });

  test.each(['socks5://ana:4711@p:1', 'http://ana:4711/x@p:1', 'ana:4711x#y@p:1'])(
    '%s is refused, and not repeated',
    (HTTPS_PROXY) => {
      expect(() => proxyFor(new URL('https://a.test'), { HTTPS_PROXY })).toThrow(/^HTTPS_PROXY must be (?!.*4711)/);
    },
  );
});

test('plain HTTP is forwarded, and loopback goes direct', async () => {
  const server = await echoServer();
  const proxy = await serveProxy(server.port, needsLogin);
  expect(await send('http://lake.test', `${LOGIN}@${proxy.host}`)).toEqual({ id: 1 });
  expect(await send(server.url, `${LOGIN}@${proxy.host}`)).toEqual({ id: 1 });
  expect(proxy.seen).toEqual(['POST http://lake.test/events']);
});

test("Snowflake's driver reaches loopback directly too", async () => {
  const snowflake = await SnowflakeSimulator.start();
  onTestFinished(() => snowflake.stop());
  const proxy = await serveProxy(0, () => 403);
  const files = {
    '.snowflake/connections.toml': snowflake.profile('default', `password = '${SNOWFLAKE_SECRETS.password}'`),
  };
  const variables = { HTTP_PROXY: `http://${proxy.host}`, https_proxy: `http://${proxy.host}` };
  await testConnection('snowflake', userWith(files, variables, { snowflakeDriver: snowflakeDriver() }));
  expect(proxy.seen).toEqual([]);
});

test.each([
  ['https', 407, '', /asks for a sign-in \(407\)\. Put a user and password in HTTPS_PROXY/, 1],
  ['https', 407, LOGIN, /\(407\)\. Check the user and password in HTTPS_PROXY/, 1],
  ['http', 407, LOGIN, /\(407\)\. Check the user and password in HTTP_PROXY/, 1],
  ['https', 403, LOGIN, /refused to connect to lake\.test \(403\)\. Ask its administrator.*NO_PROXY/, 1],
  ['http', 403, LOGIN, /Lake, or the proxy \S+ answered 403: Refused Basic \*\*\*/, 1],
  ['https', 502, LOGIN, /could not connect to lake\.test \(502\).*Gave up after 3 tries/, 3],
  ['https', 'hang up', LOGIN, /did not answer: .*Check HTTPS_PROXY/, 3],
  ['http', 'hang up', LOGIN, /did not answer: .*Check HTTP_PROXY/, 3],
] as const)('%s through a proxy that answers %s to "%s" says why', async (scheme, verdict, login, expected, tries) => {
  const proxy = await serveProxy(0, () => verdict);
  const message = await send(`${scheme}://lake.test`, `http://${login}@${proxy.host}`).then(() => 'Sent', String);
  expect(message).toMatch(expected);
  expect(message).toContain(`http://${proxy.host}`);
  expect(message).not.toMatch(new RegExp(`s3cr|${BASIC}`));
  expect(proxy.seen).toHaveLength(tries);
});

test('a cancel drops a tunnel that is still opening', async () => {
  const proxy = await serveProxy(0, () => 'stall');
  const stop = new AbortController();
  const sent = send('https://lake.test', proxy.host, stop.signal);
  await expect.poll(() => proxy.seen).toEqual(['CONNECT lake.test:443']);
  const [socket] = proxy.sockets;
  stop.abort();
  await expect(sent).rejects.toMatchObject({ kind: 'cancelled' });
  await expect.poll(() => socket.destroyed, { timeout: 10_000 }).toBe(true);
});

const certificates = temporaryFolder();
const selfSigned = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 1 -subj /CN=lake.test';
const hasOpenssl = spawnSync('openssl', selfSigned.split(' '), { cwd: certificates }).status === 0;

describe.skipIf(!hasOpenssl)('through a tunnel (needs openssl)', () => {
  /** Puts TLS, as lake.test, in front of a loopback port. */
  async function withTls(port: number): Promise<number> {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(certificates, name)));
    const front = createServer({ key, cert }, (socket) => {
      const onward = connect(port, '127.0.0.1').on('error', () => socket.destroy());
      socket.on('error', () => onward.destroy());
      socket.pipe(onward).pipe(socket);
    });
    await once(front.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void front.close());
    return (front.address() as AddressInfo).port;
  }

  test('a certificate that is not trusted stops the request', async () => {
    const server = await echoServer();
    const proxy = await serveProxy(await withTls(server.port));
    await expect(send('https://lake.test', proxy.host)).rejects.toThrow(/through the proxy .*NODE_EXTRA_CA_CERTS/);
    expect(server.requests).toEqual([]);
  });

  test('the built command signs in to Databricks, which never sees the login of the proxy', async () => {
    const databricks = await DatabricksSimulator.start();
    onTestFinished(() => databricks.stop());
    const proxy = await serveProxy(await withTls(databricks.server.port), needsLogin);
    const home = temporaryFolder();
    const inherited = Object.keys(process.env).filter((name) => /_proxy$|^DATABRICKS_/i.test(name));
    const result = await runCli(['sync', '--connection', 'databricks:env', '--test'], home, {
      ...Object.fromEntries(inherited.map((name) => [name, undefined])),
      HOME: home,
      USERPROFILE: home,
      HTTPS_PROXY: `http://${LOGIN}@${proxy.host}`,
      NODE_EXTRA_CA_CERTS: join(certificates, 'cert.pem'),
      DATABRICKS_HOST: 'https://lake.test',
      DATABRICKS_CLIENT_ID: DATABRICKS_SECRETS.clientId,
      DATABRICKS_CLIENT_SECRET: DATABRICKS_SECRETS.clientSecret,
    });
    expect(result).toMatchObject({ code: 0, stderr: expect.not.stringContaining('Warning') });
    expect(new Set(proxy.seen)).toEqual(new Set(['CONNECT lake.test:443']));
    const { requests } = databricks.server;
    expect(requests[0].url.pathname).toBe('/oidc/v1/token');
    expect(requests.filter(({ headers }) => 'proxy-authorization' in headers)).toEqual([]);
  });
});
