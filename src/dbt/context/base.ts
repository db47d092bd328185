import { dump } from 'js-yaml';
import {
  argumentsOf,
  datetimeValue,
  fromJson,
  HostFunction,
  hostFunction,
  hostObject,
  pythonModules,
  TemplateError,
  toJson,
  toText,
  Unknown,
  type Call,
  type Globals,
  type Value,
} from '../../jinja';
import { oncePer } from '../../support/collections';
import type { DbtHost } from '../host';
import { md5Hex } from '../md5';
import { profileOf } from '../project/target';
import { packageVar, suppliedVar } from '../project/vars';
import type { Json } from '../types';
import { readYaml } from '../yaml/read';
import { callableObject } from './callable-object';

const SECRET_NAME =
  /secret|passw|passphrase|token|credential|private|(^|_)(pwd|pass|pat|auth|dsn|key)($|_)|(api|access)key|connection_?str|(database|db)_ur[li]/i;

// One instant for the life of the process, or two renders of the same files would differ.
const STARTED_AT = datetimeValue(new Date(new Date().setUTCHours(0, 0, 0, 0)));

/** What profiles.yml and the paths of dbt_project.yml may use. */
export function startupGlobals(host: DbtHost, root: string): Globals {
  return (name) => {
    if (name === 'var') return varFunction((key) => suppliedVar(host, root, key));
    return name === 'env_var' ? envVarFunction(host) : constantGlobal(name);
  };
}

/** What the configs of dbt_project.yml may use. As in dbt, the file's own `vars` are not among it. */
export function projectGlobals(host: DbtHost, root: string): Globals {
  const startup = startupGlobals(host, root);
  return (name) => (name === 'target' ? targetObject(host, root) : startup(name));
}

/** What a package's property files may use. */
export function propertyGlobals(host: DbtHost, root: string, packageName: string): Globals {
  const project = projectGlobals(host, root);
  return (name) => (name === 'var' ? varFunction((key) => packageVar(host, root, packageName, key)) : project(name));
}

export function varFunction(
  lookup: (name: string) => Json | undefined,
  convert: (value: Json, call: Call) => Value = fromJson,
): Value {
  const read = new HostFunction('var', (args, keywords, call) => {
    const [name = '', fallback] = argumentsOf(['var_name', 'default'], args, keywords);
    if (name instanceof Unknown) return name;
    const value = lookup(toText(name));
    if (value !== undefined) return convert(value, call);
    if (fallback !== undefined) return fallback;
    return new Unknown(
      `The var "${toText(name)}" is not set.`,
      'Set it under vars in dbt_project.yml, or supply it with --vars or the dbt vars setting.',
    );
  });
  const hasVar = hostFunction('has_var', ['var_name'], ([name = '']) => lookup(toText(name)) !== undefined);
  return callableObject(hostObject('var', { has_var: hasVar }), read);
}

function envVarFunction(host: DbtHost): Value {
  return hostFunction('env_var', ['var', 'default'], ([variable = '', fallback]) => {
    const name = toText(variable);
    if (SECRET_NAME.test(name))
      return new Unknown(`The environment variable ${name} looks like a secret, so it is not read.`);
    const value = host.env(name) ?? fallback;
    if (value !== undefined) return value;
    return new Unknown(`The environment variable ${name} is not set.`, 'Set it, or give env_var() a default.');
  });
}

const targetFields = oncePer(({ name: profileName, target }: ReturnType<typeof profileOf>) => {
  const { name, type, database = '', schema } = target;
  return new Map<string, Value>([
    ...Object.entries({
      name,
      target_name: name,
      type,
      profile_name: profileName,
      threads: 1,
      schema,
      dataset: schema,
    }),
    ...['database', 'dbname', 'project', 'catalog'].map((key) => [key, database] as const),
  ]);
});

function targetObject(host: DbtHost, root: string): Value {
  const profile = profileOf(host, root);
  const field = (key: string): Value =>
    targetFields(profile).get(key) ??
    new Unknown(`target.${key} is not read from profiles.yml; only the type, database and schema are.`);
  const get = hostFunction('get', ['key'], ([key = '']) => field(toText(key)));
  return hostObject('target', (key) => (key === 'get' ? get : field(key)));
}

export function silent(name: string): Value {
  return new HostFunction(name, () => '');
}

function raiser(name: string): Value {
  if (name === 'warn' || name.startsWith('warn_')) return silent(name);
  return new HostFunction(name, ([message = name], _keywords, call) => {
    // A guard on something unknown most likely passes when dbt runs.
    if (call.uncertain) return '';
    throw new TemplateError(toText(message).trim());
  });
}

function constantGlobal(name: string): Value | undefined {
  switch (name) {
    case 'log':
    case 'print':
    case 'debug':
    case 'write':
      return silent(name);
    case 'modules':
      return pythonModules;
    case 'exceptions':
      return hostObject('exceptions', raiser);
    case 'run_started_at':
      return STARTED_AT;
    case 'invocation_id':
      return '00000000-0000-0000-0000-000000000000';
    case 'thread_id':
      return 'MainThread';
    case 'dbt_version':
      return '1.11.0';
    case 'local_md5':
      return hostFunction(name, ['value'], ([value = '']) => md5Hex(toText(value)));
    case 'fromyaml':
      return hostFunction(name, ['value', 'default'], ([text = '', fallback = null]) => {
        const { value, problem } = readYaml(toText(text));
        return problem ? fallback : fromJson(value);
      });
    case 'toyaml':
      return hostFunction(name, ['value', 'default', 'sort_keys'], ([value = null, , sortKeys]) =>
        dump(toJson(value), { sortKeys: sortKeys === true, skipInvalid: true }),
      );
    default:
      return undefined;
  }
}
