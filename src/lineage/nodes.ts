import type { Role } from '../model/role';
import type { Name } from '../model/schema';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
import type { Binding, Column, Edge, Input, Placement, Scope, ScopeKind, StatementLineage, Table } from './types';

// Nodes are made only here, with every field set, so that each kind has one shape in the JavaScript engine.

/** Ids only have to differ within a script, and the same text must always give the same ones. */
let nextId = 0;

/** Numbers the nodes that `build` makes from zero. A look-up inside it may trace another script. */
export function withFreshIds<T>(build: () => T): T {
  const outer = nextId;
  nextId = 0;
  try {
    return build();
  } finally {
    nextId = outer;
  }
}

export interface ScopeSite {
  readonly statement: StatementLineage;
  readonly placement: Placement;
  readonly owner: Scope | undefined;
}

export function newScope(site: ScopeSite, kind: ScopeKind, span: Span, node: Scope['node'], table?: Table): Scope {
  const scope: Scope = {
    id: nextId++,
    kind,
    placement: site.placement,
    name: table?.displayName,
    nameSpan: undefined,
    span,
    owner: site.owner,
    statement: site.statement,
    node,
    cte: undefined,
    table,
    columns: [],
    discovered: [],
    inputs: [],
    rowSources: [],
    grouped: false,
    groupKeys: undefined,
    gaps: [],
    index: undefined,
    walk: 0,
    walkedRoles: 0,
  };
  if (kind !== 'unresolved') site.statement.scopes.push(scope);
  return scope;
}

/** A column that is in none of its scope's lists yet. */
export function newColumn(
  scope: Scope,
  name: Name | undefined,
  span: Span,
  expression?: tree.Expression,
  wildcard = false,
): Column {
  return {
    id: nextId++,
    scope,
    name: wildcard ? '*' : (name?.text ?? null),
    key: name?.key ?? null,
    span,
    nameSpan: undefined,
    expression,
    alternatives: undefined,
    sources: [],
    type: undefined,
    wildcard,
    incomplete: false,
    ambiguous: false,
    subqueries: undefined,
    anyCase: false,
    excludes: undefined,
    walk: 0,
    walkedRoles: 0,
  };
}

export function addColumn(scope: Scope, name: Name | undefined, span: Span, expression?: tree.Expression): Column {
  const column = newColumn(scope, name, span, expression);
  scope.columns.push(column);
  return column;
}

/** A column whose name is written at `name`. */
export function addNamedColumn(scope: Scope, name: tree.Identifier, expression?: tree.Expression): Column {
  const column = addColumn(scope, name, name.span, expression);
  column.nameSpan = name.span;
  return column;
}

export function addWildcard(scope: Scope, span: Span, expression?: tree.Expression): Column {
  const column = newColumn(scope, undefined, span, expression, true);
  scope.columns.push(column);
  return column;
}

/** Passes a column on unchanged, under its own name. */
export function addCopy(scope: Scope, from: Binding, span: Span, expression?: tree.Expression): Column {
  const { column: source } = from;
  const column = newColumn(scope, nameOf(source), span, expression, source.wildcard);
  column.type = source.type;
  column.anyCase = source.anyCase;
  column.sources.push(newEdge(from, 'identity', span));
  scope.columns.push(column);
  return column;
}

export function addInput(
  scope: Scope,
  from: Scope,
  use: Input['use'],
  span: Span,
  node?: Input['node'],
  alias?: tree.Identifier,
): Input {
  const input: Input = { scope: from, use, alias, span, node, join: undefined };
  scope.inputs.push(input);
  return input;
}

export function newEdge({ column, input }: Binding, role: Role, span: Span, path?: string): Edge {
  return { column, input, role, span, path };
}

export function nameOf({ name, key }: Column): Name | undefined {
  return name === null || key === null ? undefined : { text: name, key };
}

export function rename(column: Column, name: tree.Identifier): void {
  column.name = name.text;
  column.key = name.key;
  column.nameSpan = name.span;
  column.anyCase = false;
  column.scope.index = undefined;
}

/** A relation about which nothing is known. */
export function newGapScope(site: ScopeSite, node: tree.Query | tree.Relation, hole?: number): Scope {
  const scope = newScope(site, 'gap', node.span, node);
  const reason =
    hole === undefined ? 'This part of the query is not complete.' : 'This text is known only at run time.';
  scope.gaps.push({ span: node.span, reason, hole });
  addWildcard(scope, node.span).incomplete = true;
  return scope;
}
