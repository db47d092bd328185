import type { PublishRequest } from '../../protocol';
import type { ConnectOptions } from '../connector';
import { WarehouseError } from '../errors';
import { bearer, isSecure, RestClient, type Authorize } from '../rest-client';
import { titleOf, type Plan } from './plan';

const DEFAULT_PATH = 'api/v1/lineage';

/** Any server that takes OpenLineage over HTTP, found by the variables that the official clients read. */
export function endpointPlan(
  address: string | undefined,
  { lineage, dryRun }: PublishRequest,
  options: ConnectOptions,
): Plan {
  const { OPENLINEAGE_ENDPOINT: path, OPENLINEAGE_API_KEY: key } = options.user.variables;
  const url = address ? endpointUrl(address, path) : undefined;
  const unset = new WarehouseError(
    'configuration',
    'Say where to publish: set OPENLINEAGE_URL, or give --to a URL, snowflake:NAME or databricks:PROFILE.',
  );
  if (!url && !dryRun) throw unset;
  if (url && key && !isSecure(url))
    throw new WarehouseError(
      'configuration',
      `OPENLINEAGE_API_KEY is not sent unencrypted to ${url.host}. Use an https:// URL, or unset the key.`,
    );
  const query = Object.fromEntries(url?.searchParams ?? []);
  return {
    destination: url ? url.origin + url.pathname : null,
    notes: url ? [] : [unset.message],
    grant: 'Check that OPENLINEAGE_API_KEY holds a key that may write lineage.',
    steps: lineage.events.map((body) => ({
      title: titleOf(body),
      body,
      send: (client) => client.send('POST', url?.pathname ?? '', { query, body, ignoreReply: true }),
    })),
    connect() {
      if (!url) throw unset;
      return new RestClient({
        service: 'The OpenLineage endpoint',
        baseUrl: url.origin,
        user: options.user,
        signal: options.signal,
        retry: options.retry,
        authorize: isSecure(url) ? authorizer(key, url, options) : undefined,
        allowPlainHttp: true,
        signInRemedy: 'Set OPENLINEAGE_API_KEY to a valid key.',
      });
    },
  };
}

/** A URL that already ends in the endpoint's path is taken as it is. */
function endpointUrl(address: string, path: string | undefined): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // The text is not repeated, since it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new WarehouseError(
      'configuration',
      'The address of an OpenLineage endpoint must be an http:// or https:// URL with no user or password. Put a key in OPENLINEAGE_API_KEY.',
    );
  const base = url.pathname.replace(/\/+$/, '');
  const ending = `/${(path || DEFAULT_PATH).replace(/^\/+/, '')}`;
  url.pathname = base.endsWith(ending) ? base : base + ending;
  return url;
}

/** Many endpoints need no key, so the editor asks for one only when the server does. */
function authorizer(given: string | undefined, url: URL, { askSecret }: ConnectOptions): Authorize {
  let key = given;
  return async (renew) => {
    if (renew && !key) key = await askSecret?.(`The API key of ${url.host}`);
    return key ? bearer(key) : {};
  };
}
