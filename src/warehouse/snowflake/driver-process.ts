/** The child process that holds `snowflake-sdk`, so that its globals, timers and faults stay out of ours. */
import { subscribe } from 'node:diagnostics_channel';
import type { ClientRequest, IncomingMessage } from 'node:http';
import type * as Snowflake from 'snowflake-sdk';
import { codeOf, messageOf } from '../errors';
import type { Row } from '../values';
import { DRIVER_SWITCHES, type DriverCall, type FromDriver, type ToDriver } from './driver-protocol';

type Call<Type> = Extract<DriverCall, { type: Type }>;

Object.assign(process.env, DRIVER_SWITCHES);

let connection: Snowflake.Connection | undefined;
const running = new Map<number, Snowflake.RowStatement>();
const secretReads: ((value: string | undefined) => void)[] = [];

process.on('disconnect', () => process.exit());
// Ctrl+C reaches this process too, but it must live to cancel the running statements.
process.on('SIGINT', () => undefined);
process.on('message', (message: ToDriver) => {
  if (message.type === 'secret') return secretReads[message.id]?.(message.value);
  const { id } = message;
  answer(message, id).then(
    (rows) => send({ type: 'done', id, rows: rows ?? [] }),
    (error: unknown) => send({ type: 'error', id, message: messageOf(error), code: codeOf(error) }),
  );
});

async function answer(call: DriverCall, id: number): Promise<Row[] | undefined> {
  switch (call.type) {
    case 'connect':
      return connect(call);
    case 'execute':
      return execute(call, id).finally(() => running.delete(id));
    case 'cancel':
      return new Promise((resolve) => {
        const statement = running.get(call.statement);
        if (statement) statement.cancel(() => resolve(undefined));
        else resolve(undefined);
      });
    case 'close':
      return new Promise((resolve) =>
        connection?.isUp() ? connection.destroy(() => resolve(undefined)) : resolve(undefined),
      );
  }
}

async function connect({ options, opensBrowser, keepsSecrets, attempts }: Call<'connect'>): Promise<undefined> {
  // Loaded only now, after the switches are set.
  const { default: snowflake } = await import('snowflake-sdk');
  snowflake.configure({
    logLevel: 'OFF',
    disableOCSPChecks: true,
    // The default parsers evaluate VARIANT text as JavaScript.
    jsonColumnVariantParser: (text): unknown => JSON.parse(text.replace(/^(\s*)undefined(,?)$/gm, '$1null$2')),
    ...(keepsSecrets && { customCredentialManager: credentialManager() }),
  });
  boundRetries(attempts);
  const opened = snowflake.createConnection({
    ...options,
    ...(opensBrowser && { openExternalBrowserCallback: (url) => send({ type: 'open-browser', url }) }),
  });
  connection = opened;
  return new Promise((resolve, reject) => opened.connect((error) => (error ? reject(error) : resolve(undefined))));
}

function execute({ sql, binds, describeOnly }: Call<'execute'>, id: number): Promise<Row[]> {
  return new Promise((resolve, reject) => {
    if (!connection) throw new Error('Not signed in.');
    const complete: Snowflake.StatementCallback = (error, _statement, rows?: Row[]) =>
      error ? reject(error) : resolve((rows ?? []).map(plainRow));
    running.set(
      id,
      connection.execute({ sqlText: sql, binds: binds.length > 0 ? binds : undefined, describeOnly, complete }),
    );
  });
}

/** Lower-case column names, and times in UTC rather than in the session's format. */
function plainRow(row: Row): Row {
  return Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name.toLowerCase(), value instanceof Date ? value.getTime() : value]),
  );
}

/** The driver has no setting for this, so its HTTP traffic is watched. Each request is counted apart. */
function boundRetries(attempts: number): void {
  const refusals = new Map<string, number>();
  const count = ({ path }: ClientRequest, cause: string, isThrottled: boolean): void => {
    // Each try of a sign-in has a new id.
    const key = /^\/queries\/.*(requestId=[\w-]+)/.exec(path)?.[1] ?? path.replace(/\?.*/, '');
    refusals.set(key, (refusals.get(key) ?? 0) + 1);
    if (refusals.get(key) === attempts) send({ type: 'exhausted', cause, isThrottled });
  };
  subscribe('http.client.response.finish', (message) => {
    const { request, response } = message as { request: ClientRequest; response: IncomingMessage };
    const status = response.statusCode ?? 0;
    if (status === 429 || status >= 500) count(request, `it answered ${status}`, true);
  });
  subscribe('http.client.request.error', (message) => {
    const { request, error } = message as { request: ClientRequest; error: Error };
    count(request, messageOf(error), false);
  });
}

function credentialManager(): object {
  const write = (key: string, value?: string): Promise<void> =>
    Promise.resolve(send({ type: 'write-secret', key, value }));
  return {
    write,
    remove: (key: string) => write(key),
    read: (key: string) =>
      new Promise((resolve) =>
        send({ type: 'read-secret', key, id: secretReads.push((value) => resolve(value ?? null)) - 1 }),
      ),
  };
}

function send(message: FromDriver): void {
  if (process.connected) process.send?.(message);
}
