import { statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { Profile, UserEnvironment } from '../connector';
import { WarehouseError } from '../errors';
import { parseIni, readUserFile, unknownProfile, userPath, type Settings } from '../user-files';
import { defined } from '../values';

/** libpq's connection keywords, with the four that are always known. */
export type PostgresSettings = Settings & Readonly<Record<'host' | 'port' | 'dbname' | 'user', string>>;

const VARIABLES = {
  host: 'PGHOST',
  port: 'PGPORT',
  dbname: 'PGDATABASE',
  user: 'PGUSER',
  password: 'PGPASSWORD',
  passfile: 'PGPASSFILE',
  options: 'PGOPTIONS',
  service: 'PGSERVICE',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
};

const URL_VARIABLE = 'DATABASE_URL';

export function postgresProfiles(user: UserEnvironment): Profile[] {
  const { PGHOST, PGDATABASE, PGSERVICE, [URL_VARIABLE]: url } = user.variables;
  const file = serviceFile(user);
  const origins: [name: string | undefined, origin: string][] = [...services(user).keys()].map((name) => [name, file]);
  if (url && /^postgres(ql)?:\/\//.test(url)) origins.unshift([URL_VARIABLE, `the ${URL_VARIABLE} variable`]);
  if (PGHOST || PGDATABASE || PGSERVICE) origins.unshift([undefined, 'the PG* variables']);
  return origins.map(([name, origin], index) => {
    const { user: role, host, port, dbname } = postgresSettings(name, user);
    const id = name ? `postgres:${name}` : 'postgres';
    return {
      id,
      platform: 'postgres',
      detail: `${role} on ${host}:${port}/${dbname}`,
      origin,
      isDefault: index === 0 && origin !== file,
    };
  });
}

/** `name` is a URL from its `//` on, a service or `DATABASE_URL`. As in libpq, a URL outranks a service, and that the variables. */
export function postgresSettings(name: string | undefined, user: UserEnvironment): PostgresSettings {
  const variables = Object.entries(VARIABLES).map(([key, variable]) => [key, user.variables[variable] || undefined]);
  const fromVariables = defined(Object.fromEntries(variables) as Settings);
  const url = name === URL_VARIABLE ? user.variables[URL_VARIABLE]?.replace(/^\w+:/, '') : name;
  const given: Settings = url?.startsWith('//') ? parseUrl(url) : defined({ service: name });
  const service = given.service ?? fromVariables.service;
  const settings = { ...fromVariables, ...(service ? serviceNamed(service, user) : {}), ...given };
  const role = settings.user ?? userInfo().username;
  return {
    ...settings,
    host: settings.host ?? 'localhost',
    port: settings.port ?? '5432',
    dbname: settings.dbname ?? role,
    user: role,
  };
}

/** The password from `.pgpass`, which libpq ignores when others can read it. */
export function storedPassword(settings: PostgresSettings, user: UserEnvironment): string | undefined {
  const path = userPath(settings.passfile ?? defaultFile(user, '.pgpass', 'pgpass.conf'), user);
  const text = readUserFile(path);
  if (text === undefined || (process.platform !== 'win32' && statSync(path).mode & 0o077)) return undefined;
  const wanted = [
    settings.host.startsWith('/') ? 'localhost' : settings.host,
    settings.port,
    settings.dbname,
    settings.user,
  ];
  return text
    .split('\n')
    .map((line) =>
      [...`${line}:`.matchAll(/((?:\\.|[^:\\])*):/g)].map(([, field = '']) => field.replace(/\\(.)/g, '$1')),
    )
    .find((fields) => wanted.every((value, index) => fields[index] === '*' || fields[index] === value))?.[4];
}

function parseUrl(text: string): Settings {
  const pattern = /^\/\/(?:([^:@/]*)(?::([^/]*))?@)?(\[[^\]]*\]|[^:/?,]*)(?::(\d+))?(?:\/([^?]*))?(?:\?(.*))?$/s;
  const match = pattern.exec(text);
  try {
    if (!match) throw new URIError();
    const [user, password, host, port, dbname] = match
      .slice(1, 6)
      .map((part) => (part ? decodeURIComponent(part) : undefined));
    const query = Object.fromEntries(new URLSearchParams(match[6]?.replaceAll('+', '%2B')));
    const sslmode = query.ssl === 'true' ? 'require' : undefined;
    return defined({ user, password, host: host?.replace(/^\[|\]$/g, ''), port, dbname, sslmode, ...query });
  } catch {
    throw new WarehouseError(
      'configuration',
      'The URL should read postgres://USER:PASSWORD@HOST:PORT/DATABASE, with one host, and with any / or % in the password written as %2F or %25.',
    );
  }
}

function serviceNamed(name: string, user: UserEnvironment): Settings {
  const all = services(user);
  const service = all.get(name);
  if (!service) throw unknownProfile('PostgreSQL', name, all.keys(), serviceFile(user));
  return service;
}

function services(user: UserEnvironment): Map<string, Settings> {
  return parseIni(readUserFile(serviceFile(user)) ?? '');
}

function serviceFile(user: UserEnvironment): string {
  return userPath(user.variables.PGSERVICEFILE || defaultFile(user, '.pg_service.conf', '.pg_service.conf'), user);
}

function defaultFile({ home, variables }: UserEnvironment, unix: string, windows: string): string {
  return process.platform === 'win32' ? join(variables.APPDATA ?? home, 'postgresql', windows) : join(home, unix);
}
