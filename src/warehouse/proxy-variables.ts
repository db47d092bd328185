import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { WarehouseError } from './errors';
import type { Settings } from './user-files';

export interface ProxyServer {
  /** The variable that names it. */
  readonly variable: string;
  /** Without the user and password, so that it may be shown. */
  readonly origin: string;
  /** The value of `Proxy-Authorization`. */
  readonly authorization: string | undefined;
  /** Each form of the password that a reply might repeat. */
  readonly secrets: readonly string[];
}

const LOOPBACK = ['localhost', '127.0.0.0/8', '::1'];

/**
 * The proxy for a URL, chosen as curl does. undici's EnvHttpProxyAgent would send loopback through the proxy, miss the
 * subdomains of a NO_PROXY entry, and print a warning.
 */
export function proxyFor(url: URL, variables: Settings): ProxyServer | undefined {
  const lower = `${url.protocol.slice(0, -1)}_proxy`;
  const variable = variables[lower]?.trim() ? lower : lower.toUpperCase();
  const address = variables[variable]?.trim();
  const exempt = (variables.no_proxy || variables.NO_PROXY || '').toLowerCase().split(/[\s,]+/);
  if (!address || isLoopback(url) || exempt.some((entry) => covers(entry, url))) return undefined;
  return parseProxy(address, variable);
}

/** For a driver that reads the variables itself, and would send even loopback through the proxy. */
export function variablesFor(address: string, variables: Settings): Settings {
  if (!URL.canParse(address) || !isLoopback(new URL(address))) return variables;
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !/^(?:https?|all)_proxy$/i.test(name)));
}

function isLoopback(url: URL): boolean {
  return LOOPBACK.some((entry) => covers(entry, url));
}

/** An entry is `*`, a domain with its subdomains, an address or a range, and may end in a port. */
function covers(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const [, named = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const bare = (name: string): string => name.replace(/^\*?\.|\.$|[[\]]/g, '');
  const host = bare(url.hostname);
  return isIP(host) ? isInRange(host, bare(named)) : `.${host}`.endsWith(`.${bare(named)}`);
}

function isInRange(address: string, range: string): boolean {
  const [, network = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  const familyOf = (ip: string): 'ipv4' | 'ipv6' => (isIP(ip) === 4 ? 'ipv4' : 'ipv6');
  const width = isIP(network) === 4 ? 32 : 128;
  if (!isIP(network) || Number(bits) > width) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits ?? width), familyOf(network));
  return list.check(address, familyOf(address));
}

function parseProxy(address: string, variable: string): ProxyServer {
  const whole = /^\w+:\/\//.test(address) ? address : `http://${address}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  // A bare `/`, `?` or `#` in a password would make a host of what stands before it. The text is never repeated.
  if (!url || !/^https?:$/.test(url.protocol) || (url.pathname + url.search + url.hash).includes('@'))
    throw new WarehouseError(
      'configuration',
      `${variable} must be an http:// or https:// URL, such as http://user:password@proxy:8080. Percent-encode any / ? or # in the password.`,
    );
  const { origin, username, password } = url;
  if (!username && !password) return { variable, origin, authorization: undefined, secrets: [] };
  const basic = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
  return { variable, origin, authorization: `Basic ${basic}`, secrets: [basic, password, unescape(password)] };
}
