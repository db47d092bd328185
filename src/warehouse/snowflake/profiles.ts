import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import type { Profile, UserEnvironment } from '../connector';
import { WarehouseError } from '../errors';
import { readUserFile, unknownProfile, userPath, type Settings } from '../user-files';
import { asRow, asText, type Row } from '../values';

export interface SnowflakeProfile {
  readonly name: string;
  readonly settings: Settings;
}

interface Connections {
  readonly byName: Row;
  readonly defaultName: string;
  readonly file: string;
}

export function snowflakeProfiles(user: UserEnvironment): Profile[] {
  const { byName, defaultName, file } = readConnections(user);
  return Object.keys(byName).flatMap((name): Profile[] => {
    const settings = settingsOf(name, byName[name], user);
    const account = settings.account ?? settings.host;
    const detail = `${settings.user ?? 'you'} on ${account}, by ${authenticatorOf(settings).toLowerCase()}`;
    const profile = { id: `snowflake:${name}`, detail, origin: file, isDefault: name === defaultName };
    return account ? [{ ...profile, platform: 'snowflake' }] : [];
  });
}

export function snowflakeProfile(wanted: string | undefined, user: UserEnvironment): SnowflakeProfile {
  const { byName, defaultName, file } = readConnections(user);
  const name = wanted ?? defaultName;
  const settings = settingsOf(name, byName[name], user);
  if (settings.account) return { name, settings };
  if (!Object.hasOwn(byName, name)) throw unknownProfile('Snowflake', name, Object.keys(byName), file);
  throw new WarehouseError('configuration', `The connection "${name}" in ${file} needs an account.`);
}

/** In upper case, as the driver names them. An Okta URL stays as it is. */
export function authenticatorOf(settings: Settings): string {
  const hasKey = settings.private_key_file ?? settings.private_key_path ?? settings.private_key_raw;
  const named = settings.authenticator ?? (hasKey ? 'SNOWFLAKE_JWT' : 'SNOWFLAKE');
  return named.startsWith('https://') ? named : named.toUpperCase();
}

export function accountUrl({ account = '', region, host, port, protocol = 'https' }: Settings): string {
  const locator = region && region !== 'us-west-2' && !account.includes('.') ? `${account}.${region}` : account;
  const domain = /\.cn-/.test(locator) ? 'snowflakecomputing.cn' : 'snowflakecomputing.com';
  return `${protocol}://${host ?? `${locator}.${domain}`}${port ? `:${port}` : ''}`;
}

/** The driver reads only some of these files and keys, so they are read here as the Snowflake CLI does. */
function readConnections(user: UserEnvironment): Connections {
  const folder = configFolder(user);
  const [configFile, connectionsFile] = [join(folder, 'config.toml'), join(folder, 'connections.toml')];
  const config = readToml(configFile);
  const connections = readToml(connectionsFile);
  return {
    byName: connections ?? asRow(config?.connections),
    defaultName:
      user.variables.SNOWFLAKE_DEFAULT_CONNECTION_NAME || (asText(config?.default_connection_name) ?? 'default'),
    file: config && !connections ? configFile : connectionsFile,
  };
}

function configFolder(user: UserEnvironment): string {
  const { home, variables } = user;
  if (variables.SNOWFLAKE_HOME) return userPath(variables.SNOWFLAKE_HOME, user);
  if (existsSync(join(home, '.snowflake'))) return join(home, '.snowflake');
  if (process.platform === 'darwin') return join(home, 'Library', 'Application Support', 'snowflake');
  if (process.platform === 'win32') return join(home, 'AppData', 'Local', 'snowflake');
  return join(userPath(variables.XDG_CONFIG_HOME || '.config', user), 'snowflake');
}

function readToml(path: string): Row | undefined {
  const text = readUserFile(path);
  try {
    return text === undefined ? undefined : parse(text);
  } catch (error) {
    // The parser's own message quotes the lines around the fault, which may hold a password.
    const place = error instanceof TomlError ? ` at line ${error.line}, column ${error.column}` : '';
    throw new WarehouseError('configuration', `${path} is not valid TOML${place}.`);
  }
}

function settingsOf(name: string, table: unknown, { variables }: UserEnvironment): Settings {
  const prefix = `SNOWFLAKE_CONNECTIONS_${name.toUpperCase()}_`;
  const overrides = Object.entries(variables).flatMap(([key, value]) =>
    key.startsWith(prefix) && value ? [[key.slice(prefix.length), value] as const] : [],
  );
  const entries = [...Object.entries(asRow(table)), ...overrides].map(([key, value]) => [
    key
      .toLowerCase()
      .replace(/^(account|user|role|warehouse)name$|^(db)name$/, (_, stem?: string) => stem ?? 'database'),
    typeof value === 'boolean' ? String(value) : asText(value),
  ]);
  return Object.fromEntries(entries) as Settings;
}
