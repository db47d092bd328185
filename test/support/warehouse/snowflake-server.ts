import { createHash, createPublicKey, randomUUID, verify, type KeyObject } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveLoopback, type Loopback, type Reply, type Request } from './loopback';
import { SnowflakeAccount, SqlError, type Result } from './snowflake-account';

/** What goes wrong with the statements that match. */
export interface Fault {
  readonly on: RegExp;
  readonly as: 'denied' | 'edition' | 'failed' | 'throttled' | 'session-expired' | 'login-expired' | 'slow' | 'endless';
  /** How often. Always, without it. */
  times?: number;
}

export interface StatementRecord {
  readonly sql: string;
  readonly binds: string[];
  readonly describeOnly: boolean;
  readonly requestId: string;
  readonly queryId: string;
  rowCount?: number;
  isCancelled?: boolean;
}

export const SNOWFLAKE_SECRETS = {
  password: 'pw-9f2c',
  token: 'pat-71aa',
  oauth: 'oauth-c0de',
  saml: 'saml-5e1f',
  idToken: 'id-3b7d',
};

interface Login {
  readonly AUTHENTICATOR: string;
  readonly TOKEN?: string;
  readonly PASSWORD?: string;
  readonly SESSION_PARAMETERS?: { QUERY_TAG?: string };
}

interface QueryRequest {
  readonly sqlText: string;
  readonly describeOnly?: boolean;
  readonly bindings?: Record<string, { type: string; value: string }>;
}

/** Speaks the protocol of Snowflake's drivers on loopback. */
export class SnowflakeSimulator {
  faults: Fault[] = [];
  statements: StatementRecord[] = [];
  logins: Login[] = [];
  /** Results with more rows than this come in chunks. */
  chunkRows = 1000;
  publicKey?: KeyObject;
  server!: Loopback;
  private readonly later = new Map<string, () => Promise<Reply>>();
  private readonly challenges = new Map<string, string>();

  private constructor(readonly account: SnowflakeAccount) {}

  static async start(): Promise<SnowflakeSimulator> {
    const simulator = new SnowflakeSimulator(await SnowflakeAccount.start());
    simulator.server = await serveLoopback((request) => simulator.handle(request));
    return simulator;
  }

  async reset(): Promise<void> {
    Object.assign(this, { faults: [], statements: [], logins: [], chunkRows: 1000 });
    this.server.requests.length = 0;
    await this.account.reset();
  }

  async stop(): Promise<void> {
    await this.server.close();
    await this.account.engine.database.close();
  }

  /** A table of `connections.toml` that reaches this simulator. */
  profile(name: string, signIn = `password = "${SNOWFLAKE_SECRETS.password}"`): string {
    return `[${name}]\naccount = "acme"\nuser = "ana"\nhost = "127.0.0.1"\nport = ${this.server.port}\nprotocol = "http"\n${signIn}\n`;
  }

  private async handle(request: Request): Promise<Reply> {
    const path = request.url.pathname;
    if (path === '/session/v1/login-request') return this.login((JSON.parse(request.body) as { data: Login }).data);
    if (path === '/session/token-request')
      return ok({
        sessionToken: 'renewed',
        masterToken: 'master',
        validityInSecondsST: 3600,
        validityInSecondsMT: 14400,
      });
    if (path.startsWith('/oauth/')) return this.oauth(request);
    if (path === '/queries/v1/query-request') return this.query(request);
    if (path.endsWith('/abort-request')) {
      const statement = this.statements.find(
        ({ requestId, queryId }) => path.includes(queryId) || request.body.includes(requestId),
      );
      if (statement) statement.isCancelled = true;
      return ok({});
    }
    return this.later.get(path)?.() ?? (path === '/session' ? ok({}) : { status: 404 });
  }

  private login(login: Login): Reply {
    this.logins.push(login);
    const { password, token, oauth, saml, idToken } = SNOWFLAKE_SECRETS;
    const expected = { PROGRAMMATIC_ACCESS_TOKEN: token, OAUTH: oauth, EXTERNALBROWSER: saml, ID_TOKEN: idToken }[
      login.AUTHENTICATOR
    ];
    const isValid =
      login.AUTHENTICATOR === 'SNOWFLAKE_JWT'
        ? this.isSigned(login.TOKEN ?? '')
        : expected
          ? login.TOKEN === expected
          : login.PASSWORD === password;
    if (!isValid)
      return expected
        ? refuse('394400', 'The access token is invalid or has expired.')
        : refuse('390100', 'Incorrect username or password was specified.');
    const session = {
      token: 'session',
      masterToken: 'master',
      validityInSeconds: 3600,
      masterValidityInSeconds: 14400,
    };
    return ok({
      ...session,
      sessionId: 1,
      parameters: [],
      ...(login.AUTHENTICATOR === 'EXTERNALBROWSER' && { idToken }),
    });
  }

  /** Checks a key-pair token as the documentation describes it. */
  isSigned(jwt: string): boolean {
    const [header, payload = '', signature = ''] = jwt.split('.');
    if (
      !this.publicKey ||
      !verify('sha256', Buffer.from(`${header}.${payload}`), this.publicKey, Buffer.from(signature, 'base64url'))
    )
      return false;
    const der = createPublicKey(this.publicKey.export({ format: 'pem', type: 'spki' })).export({
      format: 'der',
      type: 'spki',
    });
    const { iss, sub } = JSON.parse(Buffer.from(payload, 'base64url').toString()) as Record<string, string>;
    return sub === 'ACME.ANA' && iss === `${sub}.SHA256:${createHash('sha256').update(der).digest('base64')}`;
  }

  /** The authorization-code flow with PKCE. */
  private oauth({ url, body }: Request): Reply {
    const query = url.searchParams;
    if (url.pathname === '/oauth/authorize') {
      const code = randomUUID();
      this.challenges.set(code, query.get('code_challenge') ?? '');
      return {
        status: 302,
        headers: { location: `${query.get('redirect_uri')}/?code=${code}&state=${query.get('state')}` },
      };
    }
    const form = new URLSearchParams(body);
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    if (this.challenges.get(form.get('code') ?? '') !== challenge)
      return { status: 400, json: { error: 'invalid_grant' } };
    return { json: { access_token: SNOWFLAKE_SECRETS.oauth, token_type: 'Bearer', expires_in: 600 } };
  }

  private async query({ url, body, headers }: Request): Promise<Reply> {
    if (!headers.authorization?.startsWith('Snowflake Token=')) return { status: 401 };
    const { sqlText: sql, bindings = {}, describeOnly = false } = JSON.parse(body) as QueryRequest;
    const binds = Object.values(bindings);
    const requestId = url.searchParams.get('requestId') ?? '';
    const statement: StatementRecord = {
      sql,
      binds: binds.map(({ value }) => value),
      describeOnly,
      requestId,
      queryId: randomUUID(),
    };
    this.statements.push(statement);
    const finish = (): Promise<Reply> =>
      this.account.run(sql, binds, describeOnly).then(
        (result) => this.resultReply(statement, result),
        (error: unknown) =>
          error instanceof SqlError ? refuse(error.code, error.message) : Promise.reject(error as Error),
      );
    const fault = this.faults.find(({ on, times = 1 }) => times > 0 && on.test(sql));
    if (fault?.times) fault.times--;
    return fault ? this.faultReply(fault, statement, finish) : finish();
  }

  private faultReply({ on, as }: Fault, statement: StatementRecord, finish: () => Promise<Reply>): Reply {
    switch (as) {
      case 'denied':
        return refuse(
          '002003',
          `SQL compilation error:\nObject '${on.exec(statement.sql)?.[0]}' does not exist or not authorized.`,
        );
      case 'edition':
        return refuse('000002', "Unsupported feature 'Data Lineage'.");
      case 'failed':
        return refuse('000603', 'SQL execution internal error: Processing aborted; incident 1234.');
      case 'throttled':
        return { status: 429 };
      case 'session-expired':
        return refuse('390112', 'Your session has expired. Please login again.');
      case 'login-expired':
        return refuse('390114', 'Authentication token has expired. The user must authenticate again.');
      default: {
        const getResultUrl = `/queries/${statement.queryId}/result`;
        const running = { json: { success: true, code: '333334', data: { queryId: statement.queryId, getResultUrl } } };
        this.later.set(getResultUrl, async () => {
          await sleep(50);
          if (statement.isCancelled) return refuse('000604', 'SQL execution canceled');
          return as === 'slow' ? finish() : running;
        });
        return running;
      }
    }
  }

  private resultReply(statement: StatementRecord, { columns, rows }: Result): Reply {
    statement.rowCount = rows.length;
    const cells = rows.map((row) => row.map((value, index) => cellOf(value, columns[index]?.type)));
    const chunks = [];
    for (let start = this.chunkRows; start < cells.length; start += this.chunkRows) {
      const [path, chunk] = [`/chunks/${statement.queryId}/${start}`, cells.slice(start, start + this.chunkRows)];
      this.later.set(path, () => Promise.resolve({ text: JSON.stringify(chunk).slice(1, -1) }));
      chunks.push({ url: this.server.url + path, rowCount: chunk.length });
    }
    return ok({
      queryId: statement.queryId,
      parameters: [
        { name: 'TIMEZONE', value: 'America/Los_Angeles' },
        { name: 'TIMESTAMP_OUTPUT_FORMAT', value: 'YYYY-MM-DD HH24:MI:SS.FF3 TZHTZM' },
      ],
      rowtype: columns.map((column) => ({ ...column, nullable: true, scale: column.type === 'timestamp_ltz' ? 3 : 0 })),
      rowset: cells.slice(0, this.chunkRows),
      total: cells.length,
      returned: cells.length,
      ...(chunks.length > 0 && { chunks, chunkHeaders: {} }),
    });
  }
}

function cellOf(value: unknown, type: string | undefined): string | null {
  if (value === null || value === undefined) return null;
  if (value instanceof Date) return (value.getTime() / 1000).toFixed(3);
  return type !== 'variant' && typeof value === 'string' ? value : JSON.stringify(value);
}

function ok(data: object): Reply {
  return { json: { success: true, data } };
}

function refuse(code: string, message: string): Reply {
  return { json: { success: false, code, message, data: { sqlState: '42000' } } };
}
