import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { ConnectOptions } from '../connector';
import { cancelled, codeOf, failedWith, WarehouseError } from '../errors';
import { bearer, RestClient, type Authorize } from '../rest-client';
import { asCount, asRow, asText, asTime, type Row } from '../values';
import { authTypeOf, configFile, databricksProfile, type DatabricksProfile } from './profiles';

interface Token {
  readonly value: string;
  readonly expiresAt: number;
}

const RENEW_BEFORE_MS = 30_000;

/** A client for the workspace's REST API, signed as the named profile. It signs in at its first request. */
export function databricksClient(name: string | undefined, options: ConnectOptions): RestClient {
  const profile = databricksProfile(name, options.user);
  const isCli = authTypeOf(profile.settings) === 'databricks-cli';
  return new RestClient({
    service: 'Databricks',
    baseUrl: profile.host,
    user: options.user,
    authorize: renewing(tokenSource(profile, options)),
    signInRemedy: isCli ? loginRemedy(profile) : `Renew the credentials of the profile "${profile.name}".`,
    signal: options.signal,
    retry: options.retry,
  });
}

/** Requests under way share one token, and one renewal of it. */
function renewing(obtain: () => Promise<Token>): Authorize {
  let token: Token | undefined;
  let renewal: Promise<Token> | undefined;
  return async (isRefused) => {
    if (!token || isRefused || token.expiresAt - Date.now() < RENEW_BEFORE_MS) {
      token = await (renewal ??= obtain().finally(() => (renewal = undefined)));
    }
    return bearer(token.value);
  };
}

function tokenSource(profile: DatabricksProfile, options: ConnectOptions): () => Promise<Token> {
  const type = authTypeOf(profile.settings);
  let asked: Promise<string | undefined> | undefined;
  const secret = async (key: string, what: string): Promise<string> => {
    const value =
      profile.settings[key] ??
      (await (asked ??= options.askSecret?.(`${what} of the Databricks profile "${profile.name}" on ${profile.host}`)));
    if (value) return value;
    throw new WarehouseError(
      'sign-in',
      `The Databricks profile "${profile.name}" has no ${key}. Add it there, or set DATABRICKS_${key.toUpperCase()}.`,
    );
  };
  if (type === 'pat') return async () => ({ value: await secret('token', 'Token'), expiresAt: Infinity });
  if (type === 'oauth-m2m')
    return async () => machineToken(profile, await secret('client_secret', 'Client secret'), options);
  if (type === 'databricks-cli') return () => cliToken(profile, options);
  const message = `The profile "${profile.name}" signs in by ${type}, which Headwater does not support. Use pat, oauth-m2m or databricks-cli.`;
  throw new WarehouseError('configuration', message);
}

async function machineToken(
  { host, settings, name }: DatabricksProfile,
  secret: string,
  options: ConnectOptions,
): Promise<Token> {
  const authorization = `Basic ${Buffer.from(`${settings.client_id}:${secret}`).toString('base64')}`;
  const { user, signal, retry } = options;
  const client = new RestClient({
    service: 'Databricks',
    baseUrl: host,
    user,
    authorize: () => Promise.resolve({ authorization }),
    signal,
    retry,
  });
  const body = new URLSearchParams({
    grant_type: 'client_credentials',
    scope: settings.scopes?.replaceAll(',', ' ') ?? 'all-apis',
  });
  const remedy = `Check client_id and client_secret in the profile "${name}".`;
  const reply = await client.send('POST', '/oidc/v1/token', { body }).catch((error: unknown) => {
    throw failedWith(error, 'sign-in', 'denied', 'failed', 'missing')
      ? new WarehouseError('sign-in', `${error.message} ${remedy}`)
      : error;
  });
  return tokenIn(reply, Date.now() + (asCount(reply.expires_in) ?? 3600) * 1000, remedy);
}

/** The CLI owns the browser login and its refresh token, so it is asked, as the vendor's SDKs do. */
async function cliToken(profile: DatabricksProfile, { user, signal }: ConnectOptions): Promise<Token> {
  const program = user.variables.DATABRICKS_CLI_PATH || 'databricks';
  const which = profile.name === 'env' ? ['--host', profile.host] : ['--profile', profile.name];
  const env = { ...user.variables, DATABRICKS_CONFIG_FILE: configFile(user) };
  try {
    // Not in the project's folder, where Windows would look for the program first and the CLI for a bundle.
    const { stdout } = await promisify(execFile)(program, ['auth', 'token', ...which], {
      cwd: user.home,
      env,
      signal,
      timeout: 60_000,
    });
    const reply = asRow(stdout);
    return tokenIn(reply, Date.parse(asTime(reply.expiry) ?? '') || Infinity, loginRemedy(profile));
  } catch (error) {
    if (signal.aborted) throw cancelled();
    const cause =
      codeOf(error) === 'ENOENT'
        ? 'The Databricks CLI was not found. Install it, or add a token to the profile.'
        : 'The Databricks CLI has no valid login.';
    throw new WarehouseError('sign-in', `${cause} ${loginRemedy(profile)}`);
  }
}

function tokenIn(reply: Row, expiresAt: number, remedy: string): Token {
  const value = asText(reply.access_token);
  if (!value) throw new WarehouseError('sign-in', `Databricks gave no access token. ${remedy}`);
  return { value, expiresAt };
}

function loginRemedy({ name }: DatabricksProfile): string {
  return `Run \`databricks auth login --profile ${name}\`.`;
}
