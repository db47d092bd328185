import {
  HostFunction,
  hostObject,
  TemplateError,
  toText,
  Unknown,
  unknownAmong,
  unknownKeyword,
  type Call,
  type Value,
} from '../../jinja';
import { NONE } from '../../support/collections';
import type { Problem } from '../../text/problem';
import type { Span } from '../../text/span';
import { nodeIdentity, nodeRelation, projectQuoting, relationName } from '../nodes/identity';
import { resolveNode, type Failure, type Request, type Resolution } from '../nodes/resolve';
import type { RelationName } from '../types';
import { callableObject } from './callable-object';
import type { NodeContext } from './node-context';
import { CTE_PREFIX, partText, Relation } from './relation';

const INTERNALS = new Unknown("dbt's own Python objects are not available to templates here.");

const PARAMETERS = { ref: ['package', 'name'], source: ['source_name', 'table_name'] };

export function referenceFunction(context: NodeContext, kind: 'ref' | 'source'): Value {
  const body = new HostFunction(kind, (args, keywords, call: Call) => {
    const named = keywords.size === 0 ? NONE : PARAMETERS[kind].flatMap((key) => keywords.get(key) ?? []);
    const values = args.concat(named).filter((value) => value !== null);
    const unknown = unknownAmong(values) ?? unknownKeyword(keywords);
    if (unknown) return unknown;
    const names = values.map(toText);
    const request = requestOf(kind, names, partText(keywords.get('version') ?? keywords.get('v')));
    if (!request)
      throw new TemplateError(
        kind === 'ref' ? 'ref() takes a name, or a package and a name.' : 'source() takes a source and a table.',
      );
    return context.mode === 'parse'
      ? unresolved(context, request)
      : refer(context, request, context.spanOf(call), call.uncertain);
  });
  return callableObject(hostObject(kind, { config: INTERNALS, model: INTERNALS }), body);
}

export function requestOf(kind: Request['kind'], names: readonly string[], version?: string): Request | undefined {
  const name = names.at(-1);
  if (name === undefined || names.length > 2 || (kind === 'source' && names.length < 2)) return undefined;
  return { kind, name, qualifier: names.at(-2), version };
}

/** Resolves a ref or source, and records it. One that dbt may never reach is not an error when it fails. */
export function refer(context: NodeContext, request: Request, span: Span, uncertain = false): Relation {
  const { host, adapter } = context;
  const resolution = resolveFrom(context, request);
  const { node, failure } = resolution;
  const disabledNode = failure && resolution.disabledNode;
  let name: RelationName;
  let type = 'table';
  if (node) {
    const { relation, materialized } = nodeIdentity(host, node.root, node.id);
    const alias = (): string => nodeRelation(host, node.root, node.id).identifier.text;
    name = relation ?? { identifier: { text: CTE_PREFIX + alias(), quoted: false } };
    type = relation ? (materialized === 'view' ? 'view' : 'table') : 'cte';
  } else {
    name = standInName(request);
    if (!uncertain) context.problems.push(failureProblem(context, resolution, span));
  }
  const relation = Relation.named(name, { quote: adapter.quote, type, node });
  const names = request.qualifier === undefined ? [request.name] : [request.qualifier, request.name];
  const kind = request.kind === 'metric' ? 'depends' : request.kind;
  const built = kind === 'depends' ? undefined : name;
  if (node || !uncertain)
    context.record(
      { kind, span, names, node, failure, disabledNode, relation: built, text: relation.text() },
      relation,
    );
  return relation;
}

/** dbt resolves nothing for a disabled node, so nothing that one refers to is a fault. */
function resolveFrom({ host, root, entry }: NodeContext, request: Request): Resolution {
  const resolution = resolveNode(host, root, entry.package, request);
  if (resolution.node || nodeIdentity(host, root, entry.id).enabled) return resolution;
  return resolution.disabledNode ? { node: resolution.disabledNode } : { ...resolution, failure: 'unavailable' };
}

function failureProblem({ entry }: NodeContext, { failure, message }: Failure, span: Span): Problem {
  if (failure === 'unavailable') return { code: 'dynamic', severity: 'info', message, span };
  // dbt only warns of a test or an exposure whose node is gone or disabled, and leaves it out.
  const lenient = entry.kind === 'test' || (entry.kind === 'exposure' && failure === 'disabled');
  const severity = !lenient ? 'error' : failure === 'disabled' ? 'info' : 'warning';
  return { code: 'missing-ref', severity, message, span };
}

/** It has a schema of its own so that it is never taken for a CTE or a table of the same name. */
function standInName({ name, qualifier }: Request): RelationName {
  const part = (text: string): RelationName['identifier'] => ({ text, quoted: !/^[a-z_]\w*$/i.test(text) });
  return { schema: part(qualifier ?? 'unresolved'), identifier: part(name) };
}

function unresolved({ adapter }: NodeContext, request: Request): Relation {
  return Relation.named(standInName(request), { quote: adapter.quote, type: undefined });
}

/** `this`. While a node's config is being found its name cannot be known, since the config decides it. */
export function ownRelation(context: NodeContext): Relation {
  const { host, root, entry, adapter, target } = context;
  const name =
    context.mode === 'parse'
      ? relationName(host, root, { ...target, identifier: entry.name }, projectQuoting(host, root))
      : nodeRelation(host, root, entry.id);
  const relation = Relation.named(name, { quote: adapter.quote, type: 'table', node: { root, id: entry.id } });
  context.askedAboutNode = true;
  if (context.mode === 'parse') return relation;
  const start = Math.max(0, host.readText(entry.file)?.search(/(?<=\{\{-?\s*)this\b/) ?? 0);
  const span = { start, end: start > 0 ? start + 'this'.length : 0 };
  context.record(
    { kind: 'this', span, names: [], node: relation.state.node, relation: name, text: relation.text() },
    relation,
  );
  return relation;
}
