import type * as tree from '../syntax/tree';
import { findColumn, renameColumns } from './columns';
import { addItem, innerContext, newFrame, type CteNames, type Frame } from './context';
import { findItem } from './dotted-name';
import { traceJoins } from './joins';
import { addCopy, addInput, newGapScope, newScope } from './nodes';
import { traceQuery } from './query';
import { traceMatch, tracePivot, traceUnpivot } from './reshape';
import { traceSelectItems } from './select-items';
import { traceTableFunction } from './table-functions';
import { readTable } from './table-scope';
import type { Input, Scope } from './types';

/** Adds a relation's items to the frame. `lateral` lets a subquery use the items before it. */
export function traceFrom(frame: Frame, relation: tree.Relation, lateral = false): void {
  const { context } = frame;
  const { tracer } = context;
  switch (relation.kind) {
    case 'table':
      traceNamed(frame, relation);
      break;
    case 'joined':
      if (relation.alias) addDerived(frame, relation, traceAliasedJoin(frame, relation));
      else traceJoins(frame, relation);
      break;
    case 'derived':
      addDerived(
        frame,
        relation,
        traceQuery(innerContext(frame, 'derived', lateral || relation.lateral), relation.query),
      );
      break;
    case 'function':
      traceTableFunction(frame, relation);
      break;
    case 'location':
      addShared(frame, relation, readTable(tracer, tracer.session.tables.location(relation.location), relation.span));
      break;
    case 'pivot':
      addDerived(frame, relation, tracePivot(frame, relation));
      break;
    case 'unpivot':
      addDerived(frame, relation, traceUnpivot(frame, relation));
      break;
    case 'match':
      addDerived(frame, relation, traceMatch(frame, relation));
      break;
    case 'previous':
      addShared(frame, relation, context.previous ?? newGapScope(innerContext(frame, 'derived', false), relation));
      break;
    case 'hole':
    case 'missing': {
      const hole = relation.kind === 'hole' ? relation.index : undefined;
      addDerived(frame, relation, newGapScope(innerContext(frame, 'derived', false), relation, hole));
      break;
    }
  }
}

function traceNamed(frame: Frame, relation: tree.TableRelation): void {
  const { tracer, ctes } = frame.context;
  const { session } = tracer;
  const { name } = relation;
  const last = name.at(-1);
  const cte = last && name.length === 1 ? findCte(ctes, last.key) : undefined;
  if (!cte && namesAnArray(frame, name)) {
    const column: tree.Expression = { kind: 'column', name, span: spanOfName(name, relation) };
    const call: tree.Call = { kind: 'call', name: [], arguments: [{ value: column }], span: column.span };
    const alias = relation.alias ?? { name: last, span: column.span };
    traceTableFunction(frame, { kind: 'function', call, alias, span: relation.span });
    return;
  }
  if (!cte && isDummyTable(name)) return;
  const span = spanOfName(name, relation);
  const target = cte ?? readTable(tracer, session.tables.named(name, 'read'), span);
  const input = addShared(frame, relation, target, last?.key);
  session.references.push({ kind: 'relation', span, scope: frame.scope, target, input });
}

export function spanOfName(name: tree.QualifiedName, fallback: Pick<tree.Relation, 'span'>): tree.Relation['span'] {
  const [first, last] = [name[0], name.at(-1)];
  if (!first || !last) return fallback.span;
  return first === last ? first.span : { start: first.span.start, end: last.span.end };
}

export function findCte(ctes: CteNames | undefined, key: string): Scope | undefined {
  for (let level = ctes; level; level = level.parent) {
    const scope = level.byKey.get(key);
    if (scope) return scope;
  }
  return undefined;
}

function isDummyTable(name: tree.QualifiedName): boolean {
  return (
    name.length === 1 && name[0]?.quoted === false && name[0].text.length === 4 && name[0].text.toLowerCase() === 'dual'
  );
}

/** `from orders o, o.items` reads an array, not a table in schema `o`. */
function namesAnArray(frame: Frame, name: tree.QualifiedName): boolean {
  if (name.length < 2 || !frame.context.tracer.session.dialect.semantics.impliedUnnest) return false;
  const item = findItem(frame, name, 1);
  if (!item) return false;
  const { alias, node, scope } = item.input;
  // In `from sales.sales join sales.stores`, the schema only shares a table's name.
  const isSchemaToo = !alias && node?.kind === 'table' && node.name.length > 1;
  return !isSchemaToo || findColumn(scope, name[1]?.key ?? '') !== undefined;
}

/** A scope that only this item uses, so its alias can rename it in place. */
export function addDerived(frame: Frame, relation: tree.Relation, scope: Scope, weak = false): Input {
  const { alias } = relation;
  if (alias?.columns) renameColumns(scope, alias.columns);
  if (alias?.name) {
    scope.name = alias.name.text;
    scope.nameSpan = alias.name.span;
  }
  const input = addInput(frame.scope, scope, 'from', relation.span, relation, alias?.name);
  addItem(frame, input, alias?.name?.key ?? inheritedKey(relation), weak);
  return input;
}

/** With no alias of its own, a pivot still answers to its input's, and a function to its name. */
function inheritedKey(relation: tree.Relation): string | undefined {
  if (relation.kind === 'function') return relation.call.name.at(-1)?.key;
  if (relation.kind === 'table') return relation.name.at(-1)?.key;
  if (relation.kind !== 'pivot' && relation.kind !== 'unpivot' && relation.kind !== 'match') return undefined;
  return relation.input.alias?.name?.key ?? inheritedKey(relation.input);
}

/** A scope that others may use too, so a column list needs a scope of its own. */
function addShared(frame: Frame, relation: tree.Relation, scope: Scope, ownKey?: string): Input {
  const { alias } = relation;
  if (alias?.columns) {
    const renamed = newScope(innerContext(frame, 'derived', false), 'select', relation.span, relation);
    const input = addInput(renamed, scope, 'from', relation.span, relation);
    for (const column of scope.columns) addCopy(renamed, { column, input }, alias.span);
    return addDerived(frame, relation, renamed);
  }
  const input = addInput(frame.scope, scope, 'from', relation.span, relation, alias?.name);
  addItem(frame, input, alias?.name?.key ?? ownKey);
  return input;
}

function traceAliasedJoin(frame: Frame, relation: tree.JoinedRelation): Scope {
  const context = innerContext(frame, 'derived', false);
  const inner = newFrame(context, newScope(context, 'select', relation.span, relation));
  traceJoins(inner, relation);
  const span = { start: relation.span.start, end: relation.span.start };
  traceSelectItems(inner, [{ expression: { kind: 'star', qualifier: [], span }, span }]);
  return inner.scope;
}
