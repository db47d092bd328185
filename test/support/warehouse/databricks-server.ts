import { randomUUID } from 'node:crypto';
import { Engine, type Row } from './engine';
import { serveLoopback, type Loopback, type Reply, type Request } from './loopback';
import { DATABRICKS_FUNCTIONS, fromDatabricks } from './translate';

/** What goes wrong with the requests whose address, or the statements whose SQL, matches. */
export interface Fault {
  readonly on: RegExp;
  readonly as: 'denied' | 'throttled' | 'failed' | 'expired' | 'endless' | 'truncated';
  times?: number;
}

interface StatementRequest {
  readonly statement: string;
  readonly warehouse_id: string;
  readonly parameters: { name: string; value: string; type: string }[];
  readonly query_tags: { key: string; value: string }[];
}

export interface StatementRecord extends StatementRequest {
  readonly id: string;
  readonly fault?: Fault['as'];
  rows?: (string | null)[][];
  isCancelled?: boolean;
}

export const DATABRICKS_SECRETS = { token: 'dapi-4c1d', clientId: 'robot', clientSecret: 'dose#77;ab' };

const END = ['table_full_name', 'table_catalog', 'table_schema', 'table_name', 'path', 'type'];
const LINEAGE = `account_id text, metastore_id text, workspace_id text, entity_type text, entity_id text, entity_run_id text,
  ${['source', 'target'].flatMap((side) => END.map((field) => `${side}_${field} text`)).join(', ')}, created_by text,
  event_time timestamptz, event_date date, record_id text, event_id text, statement_id text, entity_metadata jsonb, direct_access boolean`;

// The system tables have their documented columns.
const SCHEMA = `${DATABRICKS_FUNCTIONS}
create schema system_access; create schema system_query; create schema system_information_schema;
create table system_access.table_lineage (${LINEAGE});
create table system_access.column_lineage (${LINEAGE}, source_column_name text, target_column_name text);
create table system_query.history (statement_id text, statement_text text, statement_type text, execution_status text,
  executed_by text, executed_as text, start_time timestamptz, end_time timestamptz, total_duration_ms bigint, produced_rows bigint);
create table system_information_schema.column_tags (catalog_name text, schema_name text, table_name text,
  column_name text, tag_name text, tag_value text);`;

const STATEMENTS = '/api/2.0/sql/statements';
const SYSTEM_TABLES = /^system\.(access\.(table|column)_lineage|query\.history|information_schema\.\w+)$/;

/** Speaks the REST API of a Databricks workspace on loopback, and runs statements on an embedded engine. */
export class DatabricksSimulator {
  /** Catalog entries by full name. */
  tables = new Map<string, Row>();
  /** By `TYPE/NAME`. */
  tags = new Map<string, Record<string, string>>();
  externalLinks: Row[] = [];
  /** Fixed replies, as JSON text, by path and query. */
  replies = new Map<string, string>();
  warehouses: Row[] = [];
  faults: Fault[] = [];
  statements: StatementRecord[] = [];
  chunkRows = 1000;
  validTokens = new Set<string>();
  server!: Loopback;

  private constructor(readonly engine: Engine) {}

  static async start(): Promise<DatabricksSimulator> {
    const simulator = new DatabricksSimulator(await Engine.start(SCHEMA));
    simulator.server = await serveLoopback((request) => simulator.handle(request));
    await simulator.reset();
    return simulator;
  }

  async reset(): Promise<void> {
    for (const map of [this.tables, this.tags, this.replies]) map.clear();
    Object.assign(this, { externalLinks: [], faults: [], statements: [], chunkRows: 1000 });
    this.warehouses = [{ id: 'wh1', name: 'Small', state: 'STOPPED' }];
    this.validTokens = new Set([DATABRICKS_SECRETS.token]);
    this.server.requests.length = 0;
    await this.engine.database.exec(
      'truncate system_access.table_lineage, system_access.column_lineage, system_query.history, system_information_schema.column_tags',
    );
  }

  async stop(): Promise<void> {
    await this.server.close();
    await this.engine.database.close();
  }

  /** A section of `.databrickscfg` that reaches this simulator. */
  profile(name: string, signIn = `token = ${DATABRICKS_SECRETS.token}`): string {
    return `[${name}]\nhost = ${this.server.url}\n${signIn}\n`;
  }

  private async handle(request: Request): Promise<Reply> {
    const { url, headers } = request;
    if (url.pathname === '/oidc/v1/token') return this.issueToken(request);
    const fault = this.takeFault(decodeURIComponent(url.pathname + url.search));
    if (fault === 'expired') this.validTokens.clear();
    if (!this.validTokens.has(headers.authorization?.replace('Bearer ', '') ?? ''))
      return refuse(403, '403', 'Invalid access token.');
    if (fault === 'throttled')
      return { ...refuse(429, 'RESOURCE_EXHAUSTED', 'Too many requests'), headers: { 'retry-after': '0' } };
    if (fault === 'denied') return refuse(403, 'PERMISSION_DENIED', 'User does not have the privilege.');
    if (fault === 'failed') return refuse(500, 'INTERNAL_ERROR', 'Something went wrong.');
    return url.pathname.startsWith(STATEMENTS) ? this.statementApi(request) : this.catalogApi(url);
  }

  private takeFault(subject: string): Fault['as'] | undefined {
    const fault = this.faults.find(({ on, times = 1 }) => times > 0 && on.test(subject));
    if (fault?.times) fault.times--;
    return fault?.as;
  }

  private issueToken({ headers, body }: Request): Reply {
    const basic = Buffer.from(`${DATABRICKS_SECRETS.clientId}:${DATABRICKS_SECRETS.clientSecret}`).toString('base64');
    if (headers.authorization !== `Basic ${basic}` || body !== 'grant_type=client_credentials&scope=all-apis') {
      return { status: 401, json: { error: 'invalid_client', error_description: 'Client authentication failed' } };
    }
    const token = randomUUID();
    this.validTokens.add(token);
    return { json: { access_token: token, token_type: 'Bearer', expires_in: 3600 } };
  }

  private catalogApi({ pathname, search, searchParams: query }: URL): Reply {
    const path = decodeURIComponent(pathname);
    const text = this.replies.get(path + search);
    if (text) return { text };
    if (path.endsWith('/scim/v2/Me')) return { json: { userName: 'ana@example.com' } };
    if (path.endsWith('/current-metastore-assignment')) return { json: { default_catalog_name: 'shop' } };
    if (path.endsWith('/sql/warehouses')) return { json: { warehouses: this.warehouses } };
    if (path.endsWith('/table-summaries')) return page('tables', [...this.tables.values()], query);
    if (/\/(table|column)-lineage$/.test(path)) return { json: {} };
    if (path.endsWith('/external-lineage')) return page('external_lineage_relationships', this.linksAt(query), query);
    const tagged = /entity-tag-assignments\/(.*)\/tags$/.exec(path)?.[1];
    const tags = Object.entries(this.tags.get(tagged ?? '') ?? {}).map(([key, value]) => ({
      tag_key: key,
      tag_value: value,
    }));
    if (tagged) return page('tag_assignments', tags, query);
    const name = /unity-catalog\/tables\/(.*)/.exec(path)?.[1] ?? '';
    const table = this.tables.get(name) ?? (SYSTEM_TABLES.test(name) ? { full_name: name } : undefined);
    return table
      ? { json: table }
      : refuse(404, name ? 'TABLE_DOES_NOT_EXIST' : 'ENDPOINT_NOT_FOUND', `${name || path} does not exist.`);
  }

  private linksAt(query: URLSearchParams): Row[] {
    const [key = '', value] = [...query].find(([name]) => name.startsWith('object_info.')) ?? [];
    const [, type = '', field = ''] = key.split('.');
    const side = query.get('lineage_direction') === 'UPSTREAM' ? 'target' : 'source';
    return this.externalLinks.filter(
      (link) => (link.external_lineage_info as Record<string, Record<string, Row>>)[side]?.[type]?.[field] === value,
    );
  }

  private async statementApi({ url, body }: Request): Promise<Reply> {
    const [id, action, , chunk] = url.pathname.slice(STATEMENTS.length + 1).split('/');
    const statement = this.statements.find((each) => each.id === id);
    if (!statement) {
      const request = JSON.parse(body) as StatementRequest;
      const created = { ...request, id: randomUUID(), fault: this.takeFault(request.statement) };
      this.statements.push(created);
      return { json: { statement_id: created.id, status: { state: 'PENDING' } } };
    }
    if (action === 'cancel') statement.isCancelled = true;
    if (action) return { json: action === 'result' ? this.chunkOf(statement, Number(chunk)) : {} };
    return { json: { statement_id: id, ...(await this.outcomeOf(statement)) } };
  }

  private async outcomeOf(statement: StatementRecord): Promise<Row> {
    const failed = (message: string, state: string): Row => ({
      status: { state: 'FAILED', error: { error_code: 'BAD_REQUEST', message }, sql_state: state },
    });
    if (statement.fault === 'endless') return { status: { state: statement.isCancelled ? 'CANCELED' : 'RUNNING' } };
    if (statement.fault === 'denied')
      return failed('[INSUFFICIENT_PERMISSIONS] Insufficient privileges:\nUser does not have USE SCHEMA.', '42501');
    if (statement.fault === 'failed') return failed('The Spark driver stopped unexpectedly.', 'XX000');
    try {
      const sql = fromDatabricks(statement.statement, statement.parameters);
      const { fields, rows } = await this.engine.database.query<unknown[]>(
        sql,
        statement.parameters.map(({ value }) => value),
        { rowMode: 'array' },
      );
      const truncated = statement.fault === 'truncated';
      statement.rows = rows.slice(0, truncated ? 1 : undefined).map((row) => row.map(cellOf));
      const schema = { columns: fields.map(({ name }, position) => ({ name, position })) };
      return { status: { state: 'SUCCEEDED' }, manifest: { schema, truncated }, result: this.chunkOf(statement, 0) };
    } catch (error) {
      return failed(String(error), '42601');
    }
  }

  private chunkOf({ rows = [] }: StatementRecord, index: number): Row {
    const end = (index + 1) * this.chunkRows;
    return rows.length === 0
      ? {}
      : {
          data_array: rows.slice(end - this.chunkRows, end),
          ...(end < rows.length && { next_chunk_index: index + 1 }),
        };
  }
}

/** One item a page, after an empty first page, which the API allows. */
function page(field: string, items: readonly Row[], query: URLSearchParams): Reply {
  const index = Number(query.get('page_token') ?? -1);
  return {
    json: {
      ...(index >= 0 && { [field]: [items[index]] }),
      ...(index + 1 < items.length && { next_page_token: String(index + 1) }),
    },
  };
}

function cellOf(value: unknown): string | null {
  if (value instanceof Date) return value.toISOString();
  return value === null || typeof value === 'string' ? value : JSON.stringify(value);
}

function refuse(status: number, code: string, message: string): Reply {
  return { status, json: { error_code: code, message } };
}
