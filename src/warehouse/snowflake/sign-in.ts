import { createPrivateKey, type KeyObject } from 'node:crypto';
import type { ConnectionOptions } from 'snowflake-sdk';
import { QUERY_TAG, type ConnectOptions } from '../connector';
import { WarehouseError } from '../errors';
import { secureOrigin } from '../rest-client';
import { readNamedFile } from '../user-files';
import { defined } from '../values';
import { accountUrl, authenticatorOf, type SnowflakeProfile } from './profiles';

/** What the driver needs to sign in with this profile. */
export async function driverOptions(profile: SnowflakeProfile, options: ConnectOptions): Promise<ConnectionOptions> {
  const { account, user, role, warehouse, database, schema } = profile.settings;
  return defined({
    accessUrl: secureOrigin(accountUrl(profile.settings), 'Snowflake'),
    authenticator: authenticatorOf(profile.settings),
    username: user,
    account,
    role,
    warehouse,
    database,
    schema,
    application: QUERY_TAG,
    queryTag: QUERY_TAG,
    // The driver waits seconds between tries, so its default of seven would hide a mistyped account for minutes.
    sfRetryMaxLoginRetries: 1,
    ...(await credentialsOf(profile, options)),
  });
}

async function credentialsOf(profile: SnowflakeProfile, options: ConnectOptions): Promise<ConnectionOptions> {
  const { settings } = profile;
  const authenticator = authenticatorOf(settings);
  const clientStoreTemporaryCredential = settings.client_store_temporary_credential !== 'false';
  switch (authenticator.startsWith('https://') ? 'SNOWFLAKE' : authenticator) {
    case 'SNOWFLAKE':
    case 'USERNAME_PASSWORD_MFA':
      return {
        password: settings.password ?? (await ask('password', profile, options)),
        passcode: settings.passcode,
        clientRequestMFAToken: authenticator === 'USERNAME_PASSWORD_MFA',
      };
    case 'SNOWFLAKE_JWT':
      return { privateKey: (await privateKeyOf(profile, options)).export({ format: 'pem', type: 'pkcs8' }).toString() };
    case 'OAUTH':
    case 'PROGRAMMATIC_ACCESS_TOKEN':
      return { token: await tokenOf(profile, options) };
    case 'EXTERNALBROWSER':
      return { clientStoreTemporaryCredential, disableConsoleLogin: settings.disable_console_login !== 'false' };
    case 'OAUTH_AUTHORIZATION_CODE':
    case 'OAUTH_CLIENT_CREDENTIALS':
      return { clientStoreTemporaryCredential, ...oauthClientOf(profile) };
    default:
      throw new WarehouseError(
        'configuration',
        `The connection "${profile.name}" signs in by ${authenticator}, which Headwater does not support. Use externalbrowser, oauth_authorization_code, oauth, snowflake_jwt, programmatic_access_token or a password.`,
      );
  }
}

function oauthClientOf({ settings }: SnowflakeProfile): ConnectionOptions {
  const tokenUrl = settings.oauth_token_request_url;
  return {
    oauthClientId: settings.oauth_client_id,
    oauthClientSecret: settings.oauth_client_secret,
    oauthAuthorizationUrl: settings.oauth_authorization_url,
    oauthTokenRequestUrl: tokenUrl,
    oauthRedirectUri: settings.oauth_redirect_uri,
    oauthScope: settings.oauth_scope,
    oauthHttpAllowed: secureOrigin(tokenUrl ?? accountUrl(settings), 'the OAuth server').startsWith('http:'),
  };
}

export async function tokenOf(profile: SnowflakeProfile, options: ConnectOptions): Promise<string> {
  const { token, token_file_path: path, password } = profile.settings;
  const fromFile = path && readNamedFile(path, 'token_file_path', options.user).trim();
  return token ?? fromFile ?? password ?? ask('token', profile, options);
}

export async function privateKeyOf(profile: SnowflakeProfile, options: ConnectOptions): Promise<KeyObject> {
  const { settings } = profile;
  const path = settings.private_key_file ?? settings.private_key_path;
  const key = path ? readNamedFile(path, 'private_key_file', options.user) : settings.private_key_raw;
  if (!key) throw new WarehouseError('configuration', `The connection "${profile.name}" needs a private_key_file.`);
  const stored =
    settings.private_key_file_pwd ?? settings.private_key_passphrase ?? options.user.variables.PRIVATE_KEY_PASSPHRASE;
  const passphrase =
    stored ?? (key.includes('ENCRYPTED') ? await ask('private_key_file_pwd', profile, options) : undefined);
  try {
    return createPrivateKey({ key, format: 'pem', passphrase });
  } catch {
    const message = `The private key of "${profile.name}" could not be opened. It must be PEM, with the right passphrase.`;
    throw new WarehouseError('sign-in', message);
  }
}

async function ask(key: string, { name }: SnowflakeProfile, options: ConnectOptions): Promise<string> {
  const what = { password: 'Password', token: 'Token' }[key] ?? 'Private key passphrase';
  const secret = await options.askSecret?.(`${what} of the Snowflake connection "${name}"`);
  if (secret) return secret;
  const variable = `SNOWFLAKE_CONNECTIONS_${name}_${key}`.toUpperCase();
  throw new WarehouseError(
    'sign-in',
    `The Snowflake connection "${name}" has no ${key}. Add it there, or set ${variable}.`,
  );
}
