import { randomUUID } from 'node:crypto';
import { PGlite } from '@electric-sql/pglite';
import { pg_stat_statements } from '@electric-sql/pglite/contrib/pg_stat_statements';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import pg from 'pg';

export interface TestPostgres {
  readonly url: string;
  readonly database: string;
  /** Runs each statement by itself, as a client would. */
  run(...statements: string[]): Promise<void>;
  stop(): Promise<void>;
}

/** The URL of a superuser on a real server that preloads `pg_stat_statements`. */
export const REAL_POSTGRES = process.env.HEADWATER_TEST_POSTGRES;

/** An empty database with `pg_stat_statements`: on the real server when there is one, else on PGlite. */
export function startPostgres(): Promise<TestPostgres> {
  return REAL_POSTGRES ? createDatabase(REAL_POSTGRES) : startPglite();
}

export async function startPglite(): Promise<TestPostgres> {
  const db = await PGlite.create({ extensions: { pg_stat_statements } });
  await db.exec('create extension pg_stat_statements');
  const server = new PGLiteSocketServer({ db, host: '127.0.0.1', port: 0, maxConnections: 4 });
  await server.start();
  return {
    url: `postgres://postgres@${server.getServerConn()}/postgres?sslmode=disable`,
    database: 'postgres',
    run: async (...statements) => {
      for (const statement of statements) await db.exec(statement);
    },
    stop: async () => {
      await server.stop();
      await db.close();
    },
  };
}

export async function createDatabase(server: string): Promise<TestPostgres> {
  const database = `test_${randomUUID().slice(0, 8)}`;
  const url = Object.assign(new URL(server), { pathname: `/${database}` }).href;
  await runOn(server, [`create database ${database}`]);
  await runOn(url, ['create extension pg_stat_statements']);
  return {
    url,
    database,
    run: (...statements) => runOn(url, statements),
    stop: () => runOn(server, [`drop database ${database} with (force)`]),
  };
}

async function runOn(connectionString: string, statements: readonly string[]): Promise<void> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  try {
    for (const statement of statements) await client.query(statement);
  } finally {
    await client.end();
  }
}
