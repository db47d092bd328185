import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testConnection } from '../../src/warehouse';
import { temporaryFolder } from '../support/temporary';
import { until } from '../support/until';
import { createDatabase, REAL_POSTGRES, startPostgres, type TestPostgres } from '../support/warehouse/postgres';
import { fetchTables, userWith } from './check';

const PASSWORD = 'p:ss@w/rd';
const certificates = temporaryFolder();
const selfSigned = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 1 -subj /CN=db.example';
const hasOpenssl = spawnSync('openssl', selfSigned.split(' '), { cwd: certificates }).status === 0;

/** Stands in front of a server that trusts everyone, and adds TLS and a password. */
function guard(target: URL, sessions: ('tls' | 'plain')[]): Server {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(certificates, name)));
  const message = (type: string, body: string) =>
    Buffer.concat([Buffer.from([type.charCodeAt(0), 0, 0, 0, body.length + 4]), Buffer.from(body)]);
  const admit = (socket: Socket, kind: 'tls' | 'plain') =>
    socket
      .on('error', () => undefined)
      .once('data', (startup) => {
        if (startup.length === 8)
          return socket.write('S', () => admit(new TLSSocket(socket, { isServer: true, key, cert }), 'tls'));
        socket.write(message('R', '\0\0\0\x03'));
        socket.once('data', (reply) => {
          if (reply.subarray(5, -1).toString() !== PASSWORD)
            return socket.end(message('E', 'SFATAL\0C28P01\0Mpassword authentication failed\0\0'));
          sessions.push(kind);
          const server = connect(Number(target.port), target.hostname).on('error', () => undefined);
          server.write(startup);
          socket.pipe(server).pipe(socket);
        });
      });
  return createServer((socket) => admit(socket, 'plain'));
}

describe.skipIf(!hasOpenssl)('passwords and TLS modes (needs openssl)', () => {
  let server: TestPostgres, front: Server, port: number, role: string;
  const sessions: ('tls' | 'plain')[] = [];
  const url = (query = '', password = `:${encodeURIComponent(PASSWORD)}`) =>
    `postgresql://${role}${password}@127.0.0.1:${port}/${server.database}?${query}`;
  const root = `sslrootcert=${join(certificates, 'cert.pem')}`;

  beforeAll(async () => {
    server = await startPostgres();
    role = new URL(server.url).username;
    front = guard(new URL(server.url), sessions);
    await new Promise<void>((resolve) => front.listen(0, '127.0.0.1', resolve));
    ({ port } = front.address() as AddressInfo);
  });
  afterAll(async () => {
    front.close();
    await server.stop();
  });

  test.each([
    ['', 'tls'],
    ['sslmode=disable', 'plain'],
    ['sslmode=allow', 'plain'],
    ['sslmode=require', 'tls'],
    ['sslmode=verify-ca&ROOT', 'tls'],
  ])('?%s connects by %s', async (query, kind) => {
    await testConnection(url(query.replace('ROOT', root)), userWith());
    expect(sessions.at(-1)).toBe(kind);
  });

  test('verify-full refuses an unknown authority and another host name', async () => {
    await expect(testConnection(url('sslmode=verify-full'), userWith())).rejects.toThrow(
      /self.signed certificate.*Check sslmode and sslrootcert/,
    );
    await expect(testConnection(url(`sslmode=verify-full&${root}`), userWith())).rejects.toThrow(
      /does not match certificate/,
    );
  });

  test('the password comes from the variables, .pgpass or the user, and is never stored', async () => {
    const variables = {
      PGHOST: '127.0.0.1',
      PGPORT: `${port}`,
      PGUSER: role,
      PGDATABASE: server.database,
      PGPASSWORD: PASSWORD,
    };
    await testConnection('postgres', userWith({}, variables));
    const withFile = userWith(
      { pass: `other:*:*:*:no\r\n127.0.0.1:*:*:${role}:${PASSWORD.replace(':', '\\:')}\r\n` },
      { PGPASSFILE: '~/pass' },
    );
    chmodSync(join(withFile.user.home, 'pass'), 0o600);
    await testConnection(url('', ''), withFile);
    await testConnection(url('', ''), userWith({}, {}, { askSecret: () => Promise.resolve(PASSWORD) }));
    await expect(testConnection(url('', ''), userWith())).rejects.toThrow('PostgreSQL wants a password');
    await expect(testConnection(url('', ':wrong'), userWith())).rejects.toMatchObject({ kind: 'sign-in' });
    const { text, path } = await fetchTables(url(), userWith(), []);
    expect(text + path).not.toMatch(/p.{1,3}ss.{1,3}w/);
  });
});

describe.skipIf(!REAL_POSTGRES)('roles and cancelling, on the server in HEADWATER_TEST_POSTGRES', () => {
  let server: TestPostgres;
  beforeAll(async () => {
    server = await createDatabase(REAL_POSTGRES ?? '');
    await server.run('create table t (a int)', 'create view v as select a from t', 'select a from t');
  });
  afterAll(() => server.stop());

  test('a role with no grants still reads the catalog, and the GRANT that it is given works', async () => {
    const role = `Reader ${server.database}`;
    await server.run(`create role "${role}" login password 'x'`);
    const url = Object.assign(new URL(server.url), { username: role, password: 'x' }).href;
    const before = await fetchTables(url, userWith(), ['t']);
    expect([before.edges, before.gaps, before.snapshot.queries]).toEqual([
      ['t -> v', 't.a -> v'],
      ['denied pg_stat_statements'],
      [],
    ]);
    await server.run(
      (await testConnection(url, userWith())).sources.find(({ state }) => state === 'denied')?.grant ?? '',
    );
    const after = await fetchTables(url, userWith(), ['t'], { project: before.project });
    expect([after.gaps, after.snapshot.queries.map(({ sql }) => sql)]).toEqual([[], ['select a from t']]);
    await server.run(`drop role "${role}"`);
  });

  test('a cancel ends the statement on the server', async () => {
    const [locker, watcher] = [new pg.Client(server.url), new pg.Client(server.url)];
    await Promise.all([locker.connect(), watcher.connect()]);
    await locker.query('begin; lock table t in access exclusive mode');
    const waiting = async () =>
      (
        await watcher.query(
          "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'",
        )
      ).rowCount;
    const stop = new AbortController();
    const fetching = fetchTables(server.url, userWith({}, {}, { signal: stop.signal }), ['v']);
    await until('the statement to block', waiting);
    stop.abort();
    await expect(fetching).rejects.toMatchObject({ kind: 'cancelled' });
    await expect.poll(waiting).toBe(0);
    await Promise.all([locker.end(), watcher.end()]);
  });
});
