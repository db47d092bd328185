import { createHash, createPublicKey, sign, type KeyObject } from 'node:crypto';
import type { ConnectOptions } from '../connector';
import { WarehouseError } from '../errors';
import { bearer, RestClient, type Authorize } from '../rest-client';
import { accountUrl, authenticatorOf, snowflakeProfile, type SnowflakeProfile } from './profiles';
import { privateKeyOf, tokenOf } from './sign-in';

/** A client for the account's REST API, signed as the named connection. The user's default role applies. */
export async function snowflakeClient(name: string | undefined, options: ConnectOptions): Promise<RestClient> {
  const profile = snowflakeProfile(name, options.user);
  return new RestClient({
    service: 'Snowflake',
    baseUrl: accountUrl(profile.settings),
    user: options.user,
    authorize: await authorizer(profile, options),
    signInRemedy: `Renew the token or key of the connection "${profile.name}".`,
    signal: options.signal,
    retry: options.retry,
  });
}

async function authorizer(profile: SnowflakeProfile, options: ConnectOptions): Promise<Authorize> {
  const signed = (type: string, token: string): ReturnType<Authorize> =>
    Promise.resolve({ ...bearer(token), 'x-snowflake-authorization-token-type': type });
  const authenticator = authenticatorOf(profile.settings);
  if (authenticator === 'SNOWFLAKE_JWT') {
    const key = await privateKeyOf(profile, options);
    return () => signed('KEYPAIR_JWT', keyPairToken(profile, key));
  }
  if (authenticator === 'OAUTH' || authenticator === 'PROGRAMMATIC_ACCESS_TOKEN') {
    const token = await tokenOf(profile, options);
    return () => signed(authenticator, token);
  }
  throw new WarehouseError(
    'configuration',
    `Snowflake's REST API takes a key pair, an OAuth token or a programmatic access token, and the connection "${profile.name}" has none of them.`,
  );
}

function keyPairToken({ settings }: SnowflakeProfile, key: KeyObject): string {
  const sub = `${settings.account?.split('.')[0]}.${settings.user}`.toUpperCase();
  const publicKey = createPublicKey(key).export({ format: 'der', type: 'spki' });
  const iss = `${sub}.SHA256:${createHash('sha256').update(publicKey).digest('base64')}`;
  const iat = Math.floor(Date.now() / 1000);
  const unsigned = [
    { alg: 'RS256', typ: 'JWT' },
    { iss, sub, iat, exp: iat + 600 },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${unsigned}.${sign('sha256', Buffer.from(unsigned), key).toString('base64url')}`;
}
