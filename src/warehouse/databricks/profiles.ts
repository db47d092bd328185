import type { Profile, UserEnvironment } from '../connector';
import { WarehouseError } from '../errors';
import { parseIni, readUserFile, unknownProfile, userPath, type Settings } from '../user-files';
import { defined } from '../values';

export interface DatabricksProfile {
  readonly name: string;
  readonly host: string;
  readonly settings: Settings;
}

/** The name of the profile that the DATABRICKS_* variables make. */
const FROM_VARIABLES = 'env';
const SETTINGS_SECTION = '__settings__';
const KEYS = [
  'host',
  'token',
  'client_id',
  'client_secret',
  'auth_type',
  'warehouse_id',
  'http_path',
  'catalog',
  'schema',
];

export function databricksProfiles(user: UserEnvironment): Profile[] {
  const { byName, defaultName, file } = readProfiles(user);
  return [...byName].flatMap(([name, settings]): Profile[] => {
    // An account-level profile reaches no catalog.
    if (!settings.host || /^(https:\/\/)?accounts\./.test(settings.host)) return [];
    const origin = name === FROM_VARIABLES ? 'the DATABRICKS_* variables' : file;
    const detail = `${hostOf(settings.host).replace(/^https:\/\//, '')}, by ${authTypeOf(settings)}`;
    return [{ id: `databricks:${name}`, platform: 'databricks', detail, origin, isDefault: name === defaultName }];
  });
}

export function databricksProfile(wanted: string | undefined, user: UserEnvironment): DatabricksProfile {
  const { byName, defaultName, file } = readProfiles(user);
  const name = wanted ?? defaultName;
  const own = byName.get(name);
  if (!own) throw unknownProfile('Databricks', name, byName.keys(), file);
  if (!own.host) throw new WarehouseError('configuration', `The profile "${name}" in ${file} needs a host.`);
  const host = hostOf(own.host);
  // The variables fill a profile's gaps, unless they belong to another host.
  const variables = fromVariables(user);
  return { name, host, settings: hostOf(variables.host ?? host) === host ? { ...variables, ...own } : own };
}

export function authTypeOf(settings: Settings): string {
  return settings.auth_type ?? (settings.token ? 'pat' : settings.client_id ? 'oauth-m2m' : 'databricks-cli');
}

export function configFile(user: UserEnvironment): string {
  return userPath(user.variables.DATABRICKS_CONFIG_FILE || '.databrickscfg', user);
}

function readProfiles(user: UserEnvironment): { byName: Map<string, Settings>; defaultName: string; file: string } {
  const file = configFile(user);
  const byName = parseIni(readUserFile(file) ?? '');
  const preferred = byName.get(SETTINGS_SECTION)?.default_profile;
  byName.delete(SETTINGS_SECTION);
  const variables = fromVariables(user);
  if (variables.host) byName.set(FROM_VARIABLES, variables);
  const defaultName =
    user.variables.DATABRICKS_CONFIG_PROFILE || (variables.host ? FROM_VARIABLES : (preferred ?? 'DEFAULT'));
  return { byName, defaultName, file };
}

function fromVariables({ variables }: UserEnvironment): Settings {
  return defined(
    Object.fromEntries(KEYS.map((key) => [key, variables[`DATABRICKS_${key.toUpperCase()}`] || undefined])),
  );
}

/** People paste hosts without a scheme, or with the path and query of a page. */
function hostOf(text: string): string {
  const url = text.includes('://') ? text : `https://${text}`;
  return URL.canParse(url) ? new URL(url).origin : url;
}
