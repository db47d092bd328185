import { DIALECTS } from '../../dialect/dialects';
import {
  argumentsOf,
  fromJson,
  HostFunction,
  hostFunction,
  hostObject,
  lazyObject,
  toJson,
  toText,
  Unknown,
  unknownIn,
  type HostObject,
  type Value,
} from '../../jinja';
import type { NodeAddress } from '../host';
import { asObject } from '../json';
import {
  nodeRelation,
  projectQuoting,
  relationKey,
  relationName,
  relationOwner,
  withQuoting,
  type Policy,
} from '../nodes/identity';
import { profileOf } from '../project/target';
import type { Json, RelationName } from '../types';
import { silent } from './base';
import { Column, columnClass, UNKNOWN_TYPE } from './column';
import { dispatch } from './macros';
import type { NodeContext } from './node-context';
import { ALL_PARTS, CTE_PREFIX, partText, Relation } from './relation';

const COLUMNS_REMEDY =
  'Give the columns of its sources: run "dbt docs generate", sync the warehouse, or add their DDL.';
const WRITING_METHOD = /^(create|drop|rename|truncate|expand|commit|add_query|cache_|alter|grant|update|upload|copy)/;

export function liveQuery(what: string): Unknown {
  return new Unknown(
    `${what} needs a live query, whose result only the warehouse knows.`,
    'For full lineage, list the values in a var or in the model.',
  );
}

export function adapterObject(context: NodeContext): Value {
  return lazyObject('adapter', (name) => adapterMember(context, name));
}

export function apiObject(context: NodeContext): HostObject {
  const create = new HostFunction('create', (args, keywords) => {
    const [database, schema, identifier, type] = argumentsOf(
      ['database', 'schema', 'identifier', 'type'],
      args,
      keywords,
    );
    const policy = asObject(toJson(keywords.get('quote_policy') ?? null) as Json);
    const quoting = withQuoting(projectQuoting(context.host, context.root), policy);
    return newRelation(context, [database, schema, identifier], quoting, partText(type));
  });
  const prefixed = hostFunction('add_ephemeral_prefix', ['name'], ([name = '']) => CTE_PREFIX + toText(name));
  return hostObject('api', {
    Relation: hostObject('Relation', { create, add_ephemeral_prefix: prefixed }),
    Column: columnClass(context.adapter),
  });
}

function adapterMember(context: NodeContext, name: string): Value {
  const { host, root, adapter } = context;
  switch (name) {
    case 'dispatch':
      return hostFunction(name, ['macro_name', 'macro_namespace'], ([macro = '', namespace]) =>
        dispatch(context, toText(macro), typeof namespace === 'string' ? namespace : undefined),
      );
    case 'type':
      return hostFunction(name, [], () => context.target.type);
    case 'quote':
      return new HostFunction(name, (args, keywords) => {
        const [identifier = ''] = argumentsOf(['identifier'], args, keywords);
        return `${adapter.quote}${toText(identifier)}${adapter.quote}`;
      });
    case 'quote_as_configured':
      return hostFunction(name, ['identifier', 'quote_key'], ([identifier = '', key = '']) => {
        const quoted = Object.entries(projectQuoting(host, root)).some(([part, on]) => on && part === key);
        return quoted ? `${adapter.quote}${toText(identifier)}${adapter.quote}` : identifier;
      });
    case 'config':
      return fromJson({ quoting: projectQuoting(host, root) });
    case 'get_columns_in_relation':
      return hostFunction(name, ['relation'], ([relation = null]) => columnsIn(context, relation));
    case 'get_relation':
      return hostFunction(name, ['database', 'schema', 'identifier'], (parts) =>
        builtRelation(context, newRelation(context, parts, projectQuoting(host, root), 'table')),
      );
    case 'load_relation':
      return hostFunction(name, ['relation'], ([relation = null]) => builtRelation(context, relation));
    case 'Relation':
    case 'Column':
      return apiObject(context).get(name) ?? null;
    default:
      return WRITING_METHOD.test(name) ? silent(name) : liveQuery(`adapter.${name}`);
  }
}

function newRelation(
  context: NodeContext,
  parts: readonly (Value | undefined)[],
  quoting: Policy,
  type: string | undefined,
): Relation {
  const [database, schema, identifier] = parts.map(partText);
  const included = { ...ALL_PARTS, database: !context.adapter.twoParts };
  return new Relation({
    parts: { database, schema, identifier },
    quoting,
    included,
    quote: context.adapter.quote,
    type,
  });
}

/** Whether a relation exists, given that everything in the files is built. */
export function builtRelation(context: NodeContext, relation: Value): Value {
  if (context.mode === 'parse' || !(relation instanceof Relation)) return null;
  const { name, node } = identify(context, relation);
  if (isOwn(context, node)) return context.isBuilt() ? relation : null;
  if (node) return new Relation({ ...relation.state, node });
  if (context.host.columnsOf(context.root, name, undefined)) return relation;
  return new Unknown(`Only the warehouse knows whether ${relation.text()} exists.`, 'Declare it as a source.');
}

export function columnsIn(context: NodeContext, argument: Value): Value {
  if (context.mode === 'parse') return [];
  const relation = argument instanceof Relation ? argument : context.printedRelation(toText(argument));
  if (!relation) return new Unknown(`The columns of ${toText(argument)} are not known.`, 'Pass a ref() or a source().');
  const unknown = unknownIn(relation.text());
  if (unknown) return unknown;
  const { name, node } = identify(context, relation);
  if (isOwn(context, node)) return context.isBuilt() ? liveQuery('The column list of the existing table') : [];
  const schema = context.host.columnsOf(context.root, name, node);
  if (!schema || schema.open !== undefined) {
    return new Unknown(`The full column list of ${name.identifier.text} is not known.`, COLUMNS_REMEDY);
  }
  const { identifiers } = DIALECTS[profileOf(context.host, context.root).dialect];
  // A warehouse that folds bare names reports them folded, and macros go on to quote them.
  const isFolded = identifiers.quoted === 'keep';
  const { quote } = context.adapter;
  const askedInVain = (column: string) => (): string => {
    context.untypedColumn ??= `${name.identifier.text}.${column}`;
    return UNKNOWN_TYPE;
  };
  return schema.columns.map(
    (each) => new Column(isFolded ? each.key : each.name, quote, each.type ?? askedInVain(each.name)),
  );
}

function isOwn({ root, entry }: NodeContext, node: NodeAddress | undefined): boolean {
  return node?.root === root && node.id === entry.id;
}

function identify(context: NodeContext, { state }: Relation): { name: RelationName; node: NodeAddress | undefined } {
  const { host, root, entry } = context;
  const name = relationName(host, root, state.parts, state.quoting);
  if (state.node) return { name, node: state.node };
  const key = relationKey(name);
  // The relations at hand come first, since asking about any other needs the names of all nodes.
  const seen = context.references.find(({ node, relation }) => node && relation && relationKey(relation) === key)?.node;
  if (seen) return { name, node: seen };
  const id = relationKey(nodeRelation(host, root, entry.id)) === key ? entry.id : relationOwner(host, root, key);
  return { name, node: id === undefined ? undefined : { root, id } };
}
