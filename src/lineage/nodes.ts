import type { Role } from '../model/role';
import type { Name, SchemaColumn } from '../model/schema';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
import type {
  Binding,
  Column,
  ColumnIndex,
  Edge,
  Gap,
  Input,
  Placement,
  Scope,
  ScopeKind,
  StatementLineage,
  Table,
  UnmadeColumns,
} from './types';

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

class ScopeNode implements Scope {
  readonly id = nextId++;
  placement: Placement;
  name: string | undefined;
  nameSpan: Span | undefined = undefined;
  owner: Scope | undefined;
  readonly statement: StatementLineage;
  cte: tree.Cte | undefined = undefined;
  readonly discovered: Column[] = [];
  readonly inputs: Input[] = [];
  readonly rowSources: Edge[] = [];
  grouped = false;
  groupKeys: Scope['groupKeys'] = undefined;
  readonly gaps: Gap[] = [];
  unmade: UnmadeColumns | undefined = undefined;
  index: ColumnIndex | undefined = undefined;
  walk = 0;
  walkedRoles = 0;
  private list: Column[] = [];

  constructor(
    site: ScopeSite,
    readonly kind: ScopeKind,
    public span: Span,
    readonly node: Scope['node'],
    readonly table: Table | undefined,
  ) {
    this.placement = site.placement;
    this.name = table?.displayName;
    this.owner = site.owner;
    this.statement = site.statement;
  }

  get columns(): Column[] {
    return this.unmade === undefined ? this.list : makeAllColumns(this, this.unmade);
  }

  set columns(columns: Column[]) {
    this.list = columns;
    this.unmade = undefined;
  }
}

export function newScope(site: ScopeSite, kind: ScopeKind, span: Span, node: Scope['node'], table?: Table): Scope {
  const scope = new ScopeNode(site, kind, span, node, table);
  if (kind !== 'unresolved') site.statement.scopes.push(scope);
  return scope;
}

/** Gives a table its schema's columns. A statement names few of a wide table's, so none is made yet. */
export function listColumns(scope: Scope, listed: readonly SchemaColumn[]): void {
  scope.unmade = { listed, firstId: nextId, made: new Array<Column | undefined>(listed.length) };
  nextId += listed.length;
}

export function listedColumn(scope: Scope, { listed, firstId, made }: UnmadeColumns, position: number): Column {
  const known = made[position];
  if (known !== undefined) return known;
  const { name, key, type, anyCase } = listed[position] as SchemaColumn;
  const column = newColumn(scope, undefined, scope.span, undefined, false, firstId + position);
  column.name = key === '' ? null : name;
  column.key = key === '' ? null : key;
  column.type = type;
  column.anyCase = anyCase === true;
  return (made[position] = column);
}

function makeAllColumns(scope: Scope, unmade: UnmadeColumns): Column[] {
  return (scope.columns = unmade.listed.map((_, position) => listedColumn(scope, unmade, position)));
}

/** A column that is in none of its scope's lists yet. */
export function newColumn(
  scope: Scope,
  name: Name | undefined,
  span: Span,
  expression?: tree.Expression,
  wildcard = false,
  id = nextId++,
): Column {
  return {
    id,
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
