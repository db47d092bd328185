import {
  argumentsOf,
  evaluate,
  fromJson,
  HostFunction,
  hostFunction,
  hostObject,
  TemplateError,
  toJson,
  toText,
  type Call,
  type Value,
} from '../../jinja';
import { asObject, own } from '../json';
import { mergeConfigs, nodeConfig, outerLevels } from '../nodes/config';
import { projectName } from '../project/packages';
import { packageVar } from '../project/vars';
import type { Json, JsonObject } from '../types';
import { adapterObject, apiObject, liveQuery } from './adapter';
import { projectGlobals, silent, varFunction } from './base';
import { callableObject } from './callable-object';
import { GraphObject } from './graph';
import type { NodeContext } from './node-context';
import { NodeObject } from './node-object';
import { ownRelation, referenceFunction } from './references';

const MAX_NESTING = 16;

/** The names that dbt gives to a node's templates, macros aside. */
export function contextGlobal(context: NodeContext, name: string): Value | undefined {
  const { host, root, entry, mode } = context;
  const command = mode === 'compile' ? 'compile' : 'run';
  switch (name) {
    case 'ref':
    case 'source':
      return referenceFunction(context, name);
    case 'this':
      return ownRelation(context);
    case 'config':
      return configObject(context);
    case 'var':
      return varFunction(
        (key) => packageVar(host, root, entry.package, key),
        (value, call) => (typeof value === 'string' ? renderText(context, value, call) : fromJson(value)),
      );
    case 'render':
      return hostFunction(name, ['string'], ([text = ''], call) => renderText(context, toText(text), call));
    case 'execute':
      return mode !== 'parse';
    case 'adapter':
      return adapterObject(context);
    case 'api':
      return apiObject(context);
    case 'builtins':
      return lookupObject(name, (member) => contextGlobal(context, member));
    case 'context':
      return lookupObject(name, context.options.globals);
    case 'model':
      return new NodeObject(host, root, entry, mode === 'parse' ? currentConfig(context) : undefined);
    case 'graph':
      // `builtins.graph` is the same object.
      return mode === 'parse' ? new Map() : context.remember('builtins.graph', () => new GraphObject(context));
    case 'flags':
      return hostObject(name, (flag) =>
        flag === 'FULL_REFRESH' ? context.isFullRefresh() : flag === 'WHICH' ? command : null,
      );
    case 'invocation_args_dict':
      return fromJson({ which: command, vars: host.settings(root).vars ?? {} });
    case 'project_name':
      return projectName(host, root);
    case 'database':
    case 'schema':
      return ownRelation(context).get(name);
    case 'selected_resources':
    case 'pre_hooks':
    case 'post_hooks':
      return [];
    case 'dbt_metadata_envs':
      return new Map();
    case 'load_result':
      return new HostFunction(name, () => (mode === 'parse' ? null : liveQuery('This')));
    case 'store_result':
    case 'store_raw_result':
      return silent(name);
    case 'function':
      return hostFunction(name, ['name'], ([called = '']) => `${context.target.schema}.${toText(called)}`);
    default:
      return projectGlobals(host, root)(name);
  }
}

/** Renders a string as a template of its own, as dbt does with the value of a var. */
function renderText(context: NodeContext, text: string, call: Call): Value {
  if (!text.includes('{')) return text;
  if (context.enclosing.length >= MAX_NESTING) throw new TemplateError('A var refers to itself.');
  context.enclosing.push(call.span);
  try {
    const { value, problems } = evaluate(text, context.options);
    if (problems[0]) throw new TemplateError(problems[0].message);
    return value;
  } finally {
    context.enclosing.pop();
  }
}

/** An object that is read like a dict, but whose entries are only worked out when asked for. */
function lookupObject(typeName: string, lookup: (name: string) => Value | undefined): Value {
  const get = hostFunction('get', ['key', 'default'], ([key = '', fallback = null]) => lookup(toText(key)) ?? fallback);
  return hostObject(typeName, (name) => (name === 'get' ? get : lookup(name)));
}

function currentConfig(context: NodeContext): JsonObject {
  const { host, root, entry, mode, configCalls } = context;
  context.askedAboutNode = true;
  return mode === 'parse'
    ? mergeConfigs([...outerLevels(host, root, entry), ...configCalls])
    : nodeConfig(host, root, entry.id);
}

function configObject(context: NodeContext): Value {
  const record = (values: Map<Value, Value>): Value => {
    if (context.mode === 'parse') context.configCalls.push(asObject(toJson(values) as Json));
    return '';
  };
  const reader = (name: string): Value =>
    new HostFunction(name, (args, keywords) => {
      const [key = '', fallback = null] = argumentsOf(['name', 'default'], args, keywords);
      const config = currentConfig(context);
      const value =
        (name.startsWith('meta_') ? undefined : own(config, toText(key))) ?? own(asObject(config.meta), toText(key));
      if (value === undefined && name.endsWith('require'))
        throw new TemplateError(`The config "${toText(key)}" is required.`);
      return value === undefined ? fallback : fromJson(value);
    });
  const members = hostObject('config', (name) => {
    if (/^(meta_)?(get|require)$/.test(name)) return reader(name);
    if (name === 'set')
      return hostFunction(name, ['name', 'value'], ([key = '', value = null]) => record(new Map([[key, value]])));
    if (name.startsWith('persist_')) return hostFunction(name, [], () => false);
    const value = own(currentConfig(context), name);
    return value === undefined ? undefined : fromJson(value);
  });
  const body = new HostFunction('config', ([first], keywords) =>
    record(first instanceof Map ? first : new Map(keywords)),
  );
  return callableObject(members, body);
}
