import pg from 'pg';
import { QUERY_TAG, STATEMENT_TIMEOUT_MS, type ConnectOptions } from '../connector';
import { cancelled, codeOf, messageOf, throwIfCancelled, WarehouseError, type FailureKind } from '../errors';
import { withRetries } from '../retry';
import { asCount, type Row } from '../values';
import { storedPassword, type PostgresSettings } from './profiles';
import { tlsChoices } from './tls';

/** Marks our statements. It follows the first word, since `pg_stat_statements` may drop a leading comment. */
export const STATEMENT_TAG = `/* ${QUERY_TAG} */`;

const FAILURES: Readonly<Record<string, FailureKind>> = {
  '28000': 'sign-in',
  '28P01': 'sign-in',
  '3D000': 'configuration',
  '42501': 'denied',
  '42P01': 'unavailable',
  '55000': 'unavailable',
  '53300': 'throttled',
  '57P03': 'throttled',
  '57P01': 'unreachable',
  '57014': 'timeout',
};

/** One connection, on which each statement has a read-only transaction of its own, so no setting leaks into a pool. */
export class PostgresSession {
  private constructor(
    private readonly client: pg.Client,
    private readonly openAnother: () => Promise<pg.Client>,
    private readonly options: ConnectOptions,
  ) {}

  static async open(settings: PostgresSettings, options: ConnectOptions): Promise<PostgresSession> {
    let password = settings.password ?? storedPassword(settings, options.user);
    const open = (): Promise<pg.Client> => openClient(settings, password, options);
    // The server would not wait for someone to type, so a password is asked for between two attempts.
    const client = await withRetries(open, options.signal, options.retry).catch(async (error: unknown) => {
      if (!(error instanceof PasswordNeeded)) throw error;
      password = await options.askSecret?.(`Password of ${settings.user} on ${settings.host}`);
      if (password === undefined) throw error;
      return withRetries(open, options.signal, options.retry);
    });
    return new PostgresSession(client, open, options);
  }

  /** An empty search path makes the server qualify every name that it prints. */
  async query(sql: string, values: readonly unknown[] = [], searchPath: 'empty' | 'own' = 'empty'): Promise<Row[]> {
    const { signal, statementTimeoutMs = STATEMENT_TIMEOUT_MS } = this.options;
    throwIfCancelled(signal);
    let cancelling: Promise<void> | undefined;
    let backend: unknown;
    const cancel = (): void => void (cancelling = this.cancelBackend(backend));
    signal.addEventListener('abort', cancel);
    try {
      const begin = [
        'begin read only',
        `set local statement_timeout = ${Math.ceil(statementTimeoutMs)}`,
        ...(searchPath === 'empty' ? ["set local search_path = ''"] : []),
        `select ${STATEMENT_TAG} pg_catalog.pg_backend_pid() as pid`,
      ];
      backend = [await this.client.query<Row>(begin.join('; '))].flat().at(-1)?.rows[0]?.pid;
      throwIfCancelled(signal);
      return (await this.client.query<Row>(sql.trim().replace(/^\w+/, `$& ${STATEMENT_TAG}`), [...values])).rows;
    } catch (error) {
      throw signal.aborted ? cancelled() : failureOf(error, 'The connection to PostgreSQL was lost');
    } finally {
      signal.removeEventListener('abort', cancel);
      await cancelling;
      await this.client.query('rollback').catch(() => undefined);
    }
  }

  async close(): Promise<void> {
    await this.client.end().catch(() => undefined);
  }

  /** Closing the socket alone would leave the statement running. */
  private async cancelBackend(pid: unknown): Promise<void> {
    const other = pid === undefined ? undefined : await this.openAnother().catch(() => undefined);
    await other?.query(`select ${STATEMENT_TAG} pg_catalog.pg_cancel_backend($1)`, [pid]).catch(() => undefined);
    await other?.end();
    await this.close();
  }
}

class PasswordNeeded extends WarehouseError {
  constructor(role: string) {
    super('sign-in', `PostgreSQL wants a password for ${role}. Put it in ~/.pgpass, PGPASSWORD or the URL.`);
  }
}

async function openClient(
  settings: PostgresSettings,
  password: string | undefined,
  options: ConnectOptions,
): Promise<pg.Client> {
  const { host, port, user, dbname } = settings;
  const errors: unknown[] = [];
  for (const ssl of tlsChoices(settings, options.user)) {
    const client = new pg.Client({
      host,
      port: Number(port),
      user,
      database: dbname,
      ssl,
      options: settings.options,
      application_name: QUERY_TAG,
      connectionTimeoutMillis: (asCount(settings.connect_timeout) ?? 15) * 1000,
      password: () => password ?? Promise.reject(new PasswordNeeded(user)),
    });
    // A dropped connection also fails the statement under way, which is where it is reported.
    client.on('error', () => undefined);
    try {
      await client.connect();
      return client;
    } catch (error) {
      void client.end().catch(() => undefined);
      errors.push(error);
      if (!isTlsFailure(error) && codeOf(error) !== '28000') break;
    }
  }
  const error = errors.findLast((each) => !/does not support SSL/.test(messageOf(each))) ?? errors[0];
  if (isTlsFailure(error)) {
    const message = `No secure connection to ${host}:${port}: ${messageOf(error)}. Check sslmode and sslrootcert.`;
    throw new WarehouseError('configuration', message);
  }
  throw failureOf(error, `PostgreSQL could not be reached at ${host}:${port}`);
}

function isTlsFailure(error: unknown): boolean {
  return (
    !(error instanceof pg.DatabaseError || error instanceof WarehouseError) &&
    /SSL|TLS|certificate/i.test(messageOf(error))
  );
}

function failureOf(error: unknown, whenUnreachable: string): WarehouseError {
  if (error instanceof WarehouseError) return error;
  if (!(error instanceof pg.DatabaseError)) {
    return new WarehouseError('unreachable', `${whenUnreachable}: ${messageOf(error)}.`);
  }
  return new WarehouseError(FAILURES[error.code ?? ''] ?? 'failed', `PostgreSQL said: ${error.message}.`);
}
