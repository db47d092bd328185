import { QUERY_TAG, STATEMENT_TIMEOUT_MS, type ConnectOptions } from '../connector';
import { failedWith, throwIfCancelled, WarehouseError, type FailureKind } from '../errors';
import type { RestClient } from '../rest-client';
import { DEFAULT_RETRY, pause } from '../retry';
import type { Settings } from '../user-files';
import { asCount, asList, asRow, asRows, asText, type Row } from '../values';
import type { StatementResult } from './sources';

const STATEMENTS = '/api/2.0/sql/statements';

/** An inline result fails above 25 MiB. With a limit it is cut and marked instead. */
const BYTE_LIMIT = 24 * 1024 * 1024;
const LONGEST_POLL_MS = 5000;
const FAREWELL_TIMEOUT_MS = 10_000;

export interface Statement {
  readonly warehouse: string;
  readonly sql: string;
  readonly parameters: readonly { readonly name: string; readonly value: string; readonly type: string }[];
}

/** The profile's SQL warehouse; else the only one; else one that is running already. A choice of what to wake is the user's. */
export async function chooseWarehouse(client: RestClient, settings: Settings): Promise<string> {
  const named = settings.warehouse_id ?? /\/warehouses\/(\w+)/.exec(settings.http_path ?? '')?.[1];
  if (named) return named;
  const all = asRows((await client.send('GET', '/api/2.0/sql/warehouses')).warehouses);
  const id = asText((all.length === 1 ? all[0] : all.find(({ state }) => state === 'RUNNING'))?.id);
  if (id) return id;
  const choices = all.map((warehouse) => `${asText(warehouse.id)} (${asText(warehouse.name)})`).join(', ');
  const remedy = choices ? `Set warehouse_id in the profile to one of ${choices}.` : 'Ask for CAN USE on one.';
  throw new WarehouseError('unavailable', `It needs a SQL warehouse. ${remedy}`);
}

export async function runStatement(
  client: RestClient,
  statement: Statement,
  options: ConnectOptions,
): Promise<StatementResult> {
  throwIfCancelled(options.signal);
  const body = {
    warehouse_id: statement.warehouse,
    statement: statement.sql,
    parameters: statement.parameters,
    query_tags: [{ key: 'application', value: QUERY_TAG }],
    wait_timeout: '0s',
    byte_limit: BYTE_LIMIT,
  };
  const submitted = await submit(client, body, options.signal);
  const path = `${STATEMENTS}/${encodeURIComponent(asText(submitted.statement_id) ?? '')}`;
  const finished = await waitFor(client, path, submitted, options).catch(async (error: unknown) => {
    await client
      .send('POST', `${path}/cancel`, { signal: AbortSignal.timeout(FAREWELL_TIMEOUT_MS) })
      .catch(() => undefined);
    throw error;
  });
  const status = asRow(finished.status);
  if (status.state !== 'SUCCEEDED') throw failureOf(status);
  return readResult(client, path, finished);
}

/** A cancel gives this request a little time to finish, since only its reply tells which statement to stop. */
async function submit(client: RestClient, body: Row, signal: AbortSignal): Promise<Row> {
  const later = new AbortController();
  const abortSoon = (): unknown => setTimeout(() => later.abort(), FAREWELL_TIMEOUT_MS).unref();
  signal.addEventListener('abort', abortSoon);
  try {
    return await client.send('POST', STATEMENTS, { body, signal: later.signal });
  } finally {
    signal.removeEventListener('abort', abortSoon);
  }
}

async function waitFor(client: RestClient, path: string, submitted: Row, options: ConnectOptions): Promise<Row> {
  const { signal, statementTimeoutMs = STATEMENT_TIMEOUT_MS, retry = DEFAULT_RETRY } = options;
  const deadline = Date.now() + statementTimeoutMs;
  let reply = submitted;
  for (
    let wait = retry.firstDelayMs / 2;
    /^(PENDING|RUNNING)$/.test(asText(asRow(reply.status).state) ?? '');
    wait *= 1.5
  ) {
    if (Date.now() > deadline) {
      throw new WarehouseError('timeout', `The statement was stopped after ${Math.ceil(statementTimeoutMs / 1000)} s.`);
    }
    await pause(Math.min(wait, LONGEST_POLL_MS), signal);
    reply = await client.send('GET', path);
  }
  return reply;
}

async function readResult(client: RestClient, path: string, reply: Row): Promise<StatementResult> {
  const manifest = asRow(reply.manifest);
  const names = asRows(asRow(manifest.schema).columns).map(({ name }) => asText(name) ?? '');
  const rows: Row[] = [];
  const readChunks = new Set<number>();
  for (let chunk = asRow(reply.result); ;) {
    for (const cells of asList(chunk.data_array).map(asList))
      rows.push(Object.fromEntries(names.map((name, index) => [name, cells[index]])));
    const next = asCount(chunk.next_chunk_index);
    if (next === undefined || readChunks.has(next)) return { rows, isTruncated: manifest.truncated === true };
    readChunks.add(next);
    chunk = await client.send('GET', `${path}/result/chunks/${next}`).catch((error: unknown) => {
      throw failedWith(error, 'missing')
        ? new WarehouseError('failed', 'The result expired before it was read.')
        : error;
    });
  }
}

function failureOf(status: Row): WarehouseError {
  const message =
    asText(asRow(status.error).message)?.split('\n')[0] ??
    `The statement was ${asText(status.state)?.toLowerCase() ?? 'lost'}.`;
  let kind: FailureKind = 'failed';
  if (status.sql_state === '42501' || /INSUFFICIENT_PERMISSIONS|PERMISSION_DENIED/.test(message)) kind = 'denied';
  else if (/(TABLE_OR_VIEW|SCHEMA)_NOT_FOUND/.test(message)) kind = 'unavailable';
  return new WarehouseError(kind, `Databricks said: ${message}`);
}
