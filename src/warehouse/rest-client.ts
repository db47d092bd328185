import { cancelled, codeOf, failedWith, messageOf, WarehouseError, type FailureKind } from './errors';
import { QUERY_TAG, type UserEnvironment } from './connector';
import { proxiedFetch, type Fetch, type Reply } from './proxy-fetch';
import { proxyFor, type ProxyServer } from './proxy-variables';
import { withoutSecrets } from '../text/redact';
import { withRetries, type RetryPolicy } from './retry';
import { asRow, asText, type Row } from './values';

/** Gives the headers that sign a request. `renew` says that the server refused the last ones. */
export type Authorize = (renew: boolean) => Promise<Readonly<Record<string, string>>>;

interface RestOptions {
  /** Names the server in messages. */
  readonly service: string;
  readonly baseUrl: string;
  /** Whose variables name the proxy. */
  readonly user: UserEnvironment;
  readonly signal: AbortSignal;
  readonly authorize?: Authorize;
  /** What to do about a refused sign-in. */
  readonly signInRemedy?: string;
  readonly retry?: RetryPolicy;
  /** Lets a client that has no `authorize` use http:// with any host. */
  readonly allowPlainHttp?: boolean;
}

interface RestRequest {
  readonly query?: Readonly<Record<string, string | undefined>>;
  /** Sent as JSON, or as a form when it is `URLSearchParams`. */
  readonly body?: unknown;
  /** Replaces the client's signal, for a request that must go out even after a cancel. */
  readonly signal?: AbortSignal;
  /** Only the status matters, and the body need not be JSON. */
  readonly ignoreReply?: boolean;
}

const REQUEST_TIMEOUT_MS = 60_000;

/** JSON over HTTPS to one host, with bounded retries. It follows no redirect, so a token never reaches another host. */
export class RestClient {
  readonly origin: string;
  private readonly proxy: ProxyServer | undefined;
  private readonly fetch: Fetch;

  constructor(private readonly options: RestOptions) {
    const { baseUrl, service, allowPlainHttp, authorize, user } = options;
    this.origin = allowPlainHttp && !authorize ? new URL(baseUrl).origin : secureOrigin(baseUrl, service);
    const url = new URL(this.origin);
    this.proxy = proxyFor(url, user.variables);
    this.fetch = this.proxy ? proxiedFetch(this.proxy, url) : (...request) => fetch(...request);
  }

  /** Gives the reply's JSON object, which is empty when the reply has no body. Throws a `WarehouseError`. */
  async send(method: 'GET' | 'POST' | 'PATCH' | 'DELETE', path: string, request: RestRequest = {}): Promise<Row> {
    const url = new URL(this.origin + path);
    for (const [key, value] of Object.entries(request.query ?? {})) {
      if (value !== undefined) url.searchParams.set(key, value);
    }
    const signal = request.signal ?? this.options.signal;
    const attempt = (renew: boolean): Promise<Row> =>
      withRetries(() => this.sendOnce(method, url, request, signal, renew), signal, this.options.retry);
    try {
      return await attempt(false);
    } catch (error) {
      if (!failedWith(error, 'sign-in') || !this.options.authorize) throw error;
      return attempt(true);
    }
  }

  private async sendOnce(
    method: string,
    url: URL,
    { body, ignoreReply }: RestRequest,
    signal: AbortSignal,
    renew: boolean,
  ): Promise<Row> {
    const { service, authorize } = this.options;
    const credentials = (await authorize?.(renew)) ?? {};
    const secrets = [...secretsOf(credentials), ...(this.proxy?.secrets ?? [])];
    const isJson = body !== undefined && !(body instanceof URLSearchParams);
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, REQUEST_TIMEOUT_MS);
    signal.addEventListener('abort', abort);
    let response: Reply, text: string;
    try {
      response = await this.fetch(url, {
        method,
        headers: {
          accept: 'application/json',
          'user-agent': QUERY_TAG,
          ...(isJson && { 'content-type': 'application/json' }),
          ...credentials,
        },
        body: isJson ? JSON.stringify(body) : body,
        redirect: 'manual',
        signal: stop.signal,
      });
      text = await response.text();
    } catch (error) {
      if (signal.aborted) throw cancelled();
      if (stop.signal.aborted) throw new WarehouseError('timeout', `${service} did not answer within a minute.`);
      throw this.failure((error instanceof Error && error.cause) || error, url, secrets);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
    // A page is what a web application answers to any path, so nothing has taken the request in.
    if (response.ok) return ignoreReply && !/^\s*<(?:!doctype|html)/i.test(text) ? {} : parseReply(text, service);
    throw this.refusal(response, withoutSecrets(text, secrets));
  }

  private failure(cause: unknown, { host }: URL, secrets: readonly (string | undefined)[]): WarehouseError {
    const failed = `${this.options.service} could not be reached at ${host}`;
    if (cause instanceof WarehouseError) return new WarehouseError(cause.kind, `${failed}. ${cause.message}`);
    const said = withoutSecrets(messageOf(cause), secrets);
    if (!this.proxy) return new WarehouseError('unreachable', `${failed}: ${said}.`);
    const remedy = /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)/.test(codeOf(cause) ?? '')
      ? ' If the proxy inspects TLS, set NODE_EXTRA_CA_CERTS to a file that holds its certificate.'
      : '';
    return new WarehouseError('unreachable', `${failed} through the proxy ${this.proxy.origin}: ${said}.${remedy}`);
  }

  private refusal({ status, headers }: Reply, text: string): WarehouseError {
    const { service, signInRemedy } = this.options;
    const body = asRow(text);
    const said = asText(body.message) ?? asText(body.error_description) ?? asText(body.error) ?? text.trim();
    const kind = failureOf(status, said);
    const code = asText(body.error_code) ?? asText(body.code);
    const detail = said && !said.startsWith('<') ? `: ${said.slice(0, 500).replace(/\.$/, '')}` : '';
    const remedy = kind === 'sign-in' && signInRemedy ? ` ${signInRemedy}` : '';
    // Without TLS, a proxy's own refusal looks like the server's.
    const who =
      this.proxy && this.origin.startsWith('http:') ? `${service}, or the proxy ${this.proxy.origin},` : service;
    const message = `${who} answered ${status}${code ? ` ${code}` : ''}${detail}.${remedy}`;
    return new WarehouseError(kind, message, retryAfter(headers.get('retry-after')));
  }
}

export function bearer(token: string): Record<string, string> {
  return { authorization: `Bearer ${token}` };
}

/** Refuses to send credentials in the clear, except to this machine. */
export function secureOrigin(baseUrl: string, service: string): string {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url && isSecure(url)) return url.origin;
  throw new WarehouseError('configuration', `The address of ${service} must be an https:// URL.`);
}

export function isSecure({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || (protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname));
}

function secretsOf({ authorization }: Readonly<Record<string, string>>): (string | undefined)[] {
  return [authorization?.replace(/^\w+ /, '')];
}

function failureOf(status: number, said: string): FailureKind {
  // Databricks answers a bad or expired token with 403.
  if (status === 401 || (status === 403 && /invalid (access )?token|token (is |has )?expired/i.test(said)))
    return 'sign-in';
  if (status === 403) return 'denied';
  if (status === 404) return 'missing';
  return [429, 502, 503, 504].includes(status) ? 'throttled' : 'failed';
}

function retryAfter(header: string | null): number | undefined {
  if (!header) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait >= 0 ? wait : undefined;
}

/** Ids can be JSON numbers too large for a double, so those are read as text. */
function parseReply(text: string, service: string): Row {
  if (text.trim() === '') return {};
  const exact = /[:,[]\s*\d{16}/.test(text)
    ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
        /^\d{16,}$/.test(token) ? `"${token}"` : token,
      )
    : text;
  try {
    return asRow(JSON.parse(exact));
  } catch {
    throw new WarehouseError('failed', `${service} sent a reply that is not JSON. Check the host, and any proxy.`);
  }
}
