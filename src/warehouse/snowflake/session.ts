import { fork, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import type { ConnectionOptions } from 'snowflake-sdk';
import { STATEMENT_TIMEOUT_MS, type ConnectOptions } from '../connector';
import { cancelled, failedWith, throwIfCancelled, WarehouseError, type FailureKind } from '../errors';
import { withoutSecrets } from '../../text/redact';
import { variablesFor } from '../proxy-variables';
import { DEFAULT_RETRY } from '../retry';
import type { Settings } from '../user-files';
import type { Row } from '../values';
import { DRIVER_SWITCHES, type Bind, type DriverCall, type FromDriver, type ToDriver } from './driver-protocol';

/** Long enough for a person to finish in the browser. */
const SIGN_IN_TIMEOUT_MS = 5 * 60_000;
const FAREWELL_TIMEOUT_MS = 5000;

const REMEDIES: Partial<Record<FailureKind, string>> = {
  'sign-in': ' Check or renew the credentials of this connection.',
  unreachable: ' Check the account of this connection, and the network.',
};

interface Pending {
  readonly resolve: (rows: Row[]) => void;
  readonly reject: (error: WarehouseError) => void;
}

/** A signed-in Snowflake session, held by a child process. */
export class SnowflakeSession {
  private readonly pending = new Map<number, Pending>();
  private readonly child: ChildProcess;
  private nextId = 0;
  private isSignedIn = false;
  private ended: WarehouseError | undefined;

  private constructor(
    private readonly options: ConnectOptions,
    private readonly secrets: readonly (string | undefined)[],
    variables: Settings,
  ) {
    this.child = fork(options.snowflakeDriver ?? join(__dirname, 'snowflake-driver.js'), {
      // The driver looks for a logging configuration in its working folder, which must not be the project.
      cwd: options.user.home,
      env: { ...variables, ...DRIVER_SWITCHES, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.child.on('message', (message: FromDriver) => void this.receive(message));
    this.child.on('error', (error) => this.end(`The Snowflake driver could not run: ${error.message}.`));
    this.child.on('exit', (code, signal) =>
      this.end(`The Snowflake driver stopped (${signal ?? `exit code ${code}`}).`),
    );
  }

  static async open(driver: ConnectionOptions, options: ConnectOptions): Promise<SnowflakeSession> {
    const variables = variablesFor(driver.accessUrl ?? '', options.user.variables);
    const session = new SnowflakeSession(options, [driver.password, driver.token, driver.oauthClientSecret], variables);
    const call = {
      options: driver,
      opensBrowser: options.openBrowser !== undefined,
      keepsSecrets: options.secrets !== undefined,
      attempts: (options.retry ?? DEFAULT_RETRY).attempts,
    };
    try {
      await session.call({ type: 'connect', ...call }, session.nextId++, SIGN_IN_TIMEOUT_MS, options.signal);
      session.isSignedIn = true;
      return session;
    } catch (error) {
      session.child.kill();
      throw error;
    }
  }

  /** Rows by lower-case column name. Values reach the statement only as binds. */
  query(sql: string, binds: readonly Bind[] = []): Promise<Row[]> {
    return this.execute({ type: 'execute', sql, binds, describeOnly: false });
  }

  /** Has the statement compiled, which checks grants and edition but wakes no warehouse. */
  compile(sql: string): Promise<Row[]> {
    return this.execute({ type: 'execute', sql, binds: [], describeOnly: true });
  }

  async close(): Promise<void> {
    await this.call({ type: 'close' }, this.nextId++, FAREWELL_TIMEOUT_MS).catch(() => undefined);
    this.child.kill();
  }

  private async execute(call: DriverCall): Promise<Row[]> {
    const { signal, statementTimeoutMs = STATEMENT_TIMEOUT_MS } = this.options;
    throwIfCancelled(signal);
    const statement = this.nextId++;
    try {
      return await this.call(call, statement, statementTimeoutMs, signal);
    } catch (error) {
      if (failedWith(error, 'cancelled', 'timeout', 'throttled')) {
        await this.call({ type: 'cancel', statement }, this.nextId++, FAREWELL_TIMEOUT_MS).catch(() => undefined);
      }
      throw error;
    }
  }

  private async call(call: DriverCall, id: number, timeoutMs: number, signal?: AbortSignal): Promise<Row[]> {
    if (this.ended) throw this.ended;
    if (signal) throwIfCancelled(signal);
    const reply = new Promise<Row[]>((resolve, reject) => this.pending.set(id, { resolve, reject }));
    const late = `Snowflake did not answer within ${Math.ceil(timeoutMs / 1000)} s.`;
    const timer = setTimeout(() => this.pending.get(id)?.reject(new WarehouseError('timeout', late)), timeoutMs);
    const abort = (): void => this.pending.get(id)?.reject(cancelled());
    signal?.addEventListener('abort', abort);
    this.send({ ...call, id });
    return reply.finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      this.pending.delete(id);
    });
  }

  private async receive(message: FromDriver): Promise<void> {
    const { secrets, openBrowser, retry = DEFAULT_RETRY } = this.options;
    switch (message.type) {
      case 'done':
        return this.pending.get(message.id)?.resolve(message.rows);
      case 'error':
        return this.pending.get(message.id)?.reject(this.failure(message.message, message.code));
      case 'exhausted': {
        const state = message.isThrottled ? 'is throttling requests or is overloaded' : 'could not be reached';
        const text = `Snowflake ${state}: ${message.cause}. Gave up after ${retry.attempts} tries.`;
        return this.failAll(new WarehouseError(message.isThrottled ? 'throttled' : 'unreachable', text));
      }
      case 'open-browser':
        return openBrowser?.(message.url);
      case 'read-secret':
        return this.send({
          type: 'secret',
          id: message.id,
          value: await secrets?.get(message.key).catch(() => undefined),
        });
      case 'write-secret':
        return secrets?.set(message.key, message.value).catch(() => undefined);
    }
  }

  private failure(message: string, code = ''): WarehouseError {
    const said = withoutSecrets(message, this.secrets).replace(/\s+/g, ' ').trim().replace(/\.?$/, '.');
    const kind = failureOf(said, code, this.isSignedIn);
    const remedy = REMEDIES[kind] ?? '';
    return new WarehouseError(kind, `Snowflake said: ${said}${remedy}`);
  }

  private end(message: string): void {
    this.ended ??= new WarehouseError('unreachable', message);
    this.failAll(this.ended);
  }

  private failAll(error: WarehouseError): void {
    for (const { reject } of this.pending.values()) reject(error);
  }

  private send(message: ToDriver): void {
    if (this.child.connected) this.child.send(message);
  }
}

function failureOf(message: string, code: string, isSignedIn: boolean): FailureKind {
  if (code === '401001' || (code === '401002' && !isSignedIn) || /^E[A-Z_]+$/.test(code)) return 'unreachable';
  if (code.startsWith('404')) return 'configuration';
  // 390… are refused or expired credentials; 407002 is a session that the driver ended for that reason.
  if (!isSignedIn || /^39[04]\d{3}$|^407002$/.test(code)) return 'sign-in';
  if (/does not exist|not authorized/i.test(message)) return 'missing';
  if (/insufficient privileges|access control error/i.test(message)) return 'denied';
  if (/unsupported feature|edition|unknown .*function|no active warehouse/i.test(message)) return 'unavailable';
  return /reached its .*timeout/i.test(message) ? 'timeout' : 'failed';
}
