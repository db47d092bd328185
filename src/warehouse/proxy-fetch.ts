import { setMaxListeners } from 'node:events';
import * as undici from 'undici';
import { codeOf, messageOf, WarehouseError } from './errors';
import type { ProxyServer } from './proxy-variables';

export type Reply = Pick<Response, 'ok' | 'status' | 'text'> & { readonly headers: Pick<Headers, 'get'> };

export type Fetch = (
  url: URL,
  request: Pick<RequestInit, 'method' | 'redirect' | 'signal'> & {
    readonly headers: Record<string, string>;
    readonly body: string | URLSearchParams | undefined;
  },
) => Promise<Reply>;

const TUNNEL_TIMEOUT_MS = 20_000;

/**
 * A `fetch` for one origin through a proxy. What is the proxy's fault is the `cause` of its error, as a `WarehouseError`.
 * It is undici's own `fetch`, since Node's takes only the dispatchers of the undici that it was built with.
 */
export function proxiedFetch(proxy: ProxyServer, target: URL): Fetch {
  const waiting = new Set<object>();
  let tunnels = sharedController();
  const dispatcher = new undici.ProxyAgent({
    uri: proxy.origin,
    token: proxy.authorization,
    // Most proxies open tunnels only to port 443, so plain HTTP is forwarded.
    proxyTunnel: false,
    clientFactory: (origin, options) => tunnelOpener(origin, options, proxy, target, () => tunnels.signal),
  });
  const isForwarded = target.protocol === 'http:' && proxy.origin.startsWith('http:');
  return async (url, request) => {
    waiting.add(request);
    try {
      return await undici.fetch(url, { ...request, dispatcher });
    } catch (error) {
      if (!isForwarded || !(error instanceof Error)) throw error;
      const wantsSignIn = codeOf(error.cause) === 'UND_ERR_INVALID_ARG' && messageOf(error.cause).includes('(407)');
      error.cause = wantsSignIn ? refusal(407, proxy, target) : outOfReach(error.cause ?? error, proxy);
      throw error;
    } finally {
      waiting.delete(request);
      // A tunnel that is still opening would keep the process alive after a cancel.
      if (request.signal?.aborted && waiting.size === 0) {
        tunnels.abort();
        tunnels = sharedController();
      }
    }
  };
}

/** Node warns when a signal has over ten listeners, and more tunnels than that may open at once. */
function sharedController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(Infinity, controller.signal);
  return controller;
}

/** Besides naming the cause, errors of our own keep undici from reconnecting for ever to a proxy that hangs up. */
function tunnelOpener(
  origin: URL,
  options: object,
  proxy: ProxyServer,
  target: URL,
  signal: () => AbortSignal,
): undici.Dispatcher {
  const pool = new undici.Pool(origin, { ...options, headersTimeout: TUNNEL_TIMEOUT_MS });
  const open = pool.connect.bind(pool);
  const connect = async (request: undici.Dispatcher.ConnectOptions): Promise<undici.Dispatcher.ConnectData> => {
    const tunnel = await open({ ...request, signal: signal() }).catch((error: unknown) =>
      Promise.reject(outOfReach(error, proxy)),
    );
    if (tunnel.statusCode === 200) return tunnel;
    tunnel.socket.on('error', () => undefined).destroy();
    throw refusal(tunnel.statusCode, proxy, target);
  };
  return Object.assign(pool, { connect });
}

function refusal(status: number, { origin, variable, authorization }: ProxyServer, { host }: URL): WarehouseError {
  if (status === 407) {
    const remedy = authorization
      ? `Check the user and password in ${variable}. Only Basic sign-in is supported.`
      : `Put a user and password in ${variable}, as in http://user:password@proxy:8080.`;
    return new WarehouseError('configuration', `The proxy ${origin} asks for a sign-in (407). ${remedy}`);
  }
  const bypass = 'or add the host to NO_PROXY if it needs no proxy.';
  return status >= 500 || status === 429
    ? new WarehouseError(
        'unreachable',
        `The proxy ${origin} could not connect to ${host} (${status}). Check the host's name, ${bypass}`,
      )
    : new WarehouseError(
        'configuration',
        `The proxy ${origin} refused to connect to ${host} (${status}). Ask its administrator to allow that, ${bypass}`,
      );
}

function outOfReach(error: unknown, { origin, variable }: ProxyServer): WarehouseError {
  const message = `The proxy ${origin} did not answer: ${messageOf(error).trim()}. Check ${variable}.`;
  return new WarehouseError('unreachable', message);
}
