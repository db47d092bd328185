import type { Name } from '../model/schema';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
import { newColumn, newScope, type ScopeSite } from './nodes';
import type { Session } from './session';
import type { Binding, Column, Fault, Input, Placement, Scope, StatementLineage, Table } from './types';

/** The name of the row that an upsert offers. */
export const PROPOSED_ROW = 'excluded';

/** What lasts for one statement. */
export interface Tracer {
  readonly session: Session;
  readonly statement: StatementLineage;
  readonly tableScopes: Map<Table, Scope>;
  unresolved: Scope | undefined;
}

/** The CTEs of one WITH, inside those of the queries around it. */
export interface CteNames {
  readonly byKey: Map<string, Scope>;
  readonly parent: CteNames | undefined;
}

/** Where a query stands, and so which names it can see. */
export interface Context extends ScopeSite {
  readonly tracer: Tracer;
  readonly ctes: CteNames | undefined;
  /** The frame whose columns a correlated or lateral query may use. */
  readonly outer: Frame | undefined;
  /** In a pipe, the result of the step before. */
  readonly previous: Scope | undefined;
}

/** An item of FROM, as names see it. */
export interface FromItem {
  readonly input: Input;
  /** The alias, else the table's or CTE's own name. */
  readonly key: string | undefined;
  /** Only a qualified name reaches it: `excluded`, a pattern variable. */
  qualifiedOnly: boolean;
  /** Nothing reaches it any more: the far side of a semi join, after its ON. */
  hidden: boolean;
  /** Its unknown columns are only the possible fields of an array's elements, so a table's are likelier. */
  readonly weak: boolean;
}

/** The columns that one USING or NATURAL join merged, among the items from `from` up to `to`. */
export interface Merge {
  readonly from: number;
  readonly to: number;
  readonly columns: readonly { readonly name: Name; readonly bindings: readonly Binding[] }[];
}

/** The names in reach of one scope's expressions. */
export interface Frame {
  readonly context: Context;
  readonly scope: Scope;
  readonly items: FromItem[];
  readonly merges: Merge[];
  /** How the clause being traced sees the select list's aliases. */
  aliases: 'hidden' | 'after-columns' | 'before-columns';
  /** The clause or call being traced cannot hold an aggregate, so an alias of one is not meant. */
  aggregatesBarred: boolean;
  readonly aggregated: Set<Column>;
  /** Stand-ins for aliases used before the select list reached them. */
  readonly early: Column[];
  /** Keys of the lambda parameters in reach. */
  readonly parameters: string[];
  /** Names that turned out to mean a table's whole row. */
  wholeRows: Set<tree.Expression> | undefined;
}

export function topContext(tracer: Tracer, placement: Placement = 'result'): Context {
  const { statement } = tracer;
  return { tracer, statement, placement, owner: undefined, ctes: undefined, outer: undefined, previous: undefined };
}

/** The context of a query written inside a frame's scope. */
export function innerContext(frame: Frame, placement: Placement, seesColumns: boolean): Context {
  const { tracer, statement, ctes, outer, previous } = frame.context;
  return { tracer, statement, placement, owner: frame.scope, ctes, outer: seesColumns ? frame : outer, previous };
}

export function newFrame(context: Context, scope: Scope): Frame {
  return {
    context,
    scope,
    items: [],
    merges: [],
    aliases: 'hidden',
    aggregatesBarred: false,
    aggregated: new Set(),
    early: [],
    parameters: [],
    wholeRows: undefined,
  };
}

export function addItem(frame: Frame, input: Input, key: string | undefined, weak = false): FromItem {
  const item: FromItem = { input, key, qualifiedOnly: false, hidden: false, weak };
  frame.items.push(item);
  return item;
}

/** A stand-in for a name that could not be tied to one column. */
export function newUnresolved(tracer: Tracer, name: Name, span: Span): Column {
  tracer.unresolved ??= newScope(topContext(tracer, 'source'), 'unresolved', tracer.statement.span, undefined);
  const column = newColumn(tracer.unresolved, name, span);
  column.ambiguous = true;
  tracer.unresolved.discovered.push(column);
  return column;
}

export function addFault(
  { statement }: Tracer,
  code: Fault['code'],
  message: string,
  span: Span,
  scopes: readonly Scope[],
  name?: Name,
): void {
  statement.faults.push({ code, message, span, scopes, name: name && { text: name.text, key: name.key } });
}

export function addColumnReference(
  frame: Pick<Frame, 'context' | 'scope'>,
  span: Span,
  bindings: readonly Binding[],
  node: tree.Expression | tree.Identifier,
  usage: 'expression' | 'using' | 'modifier' | 'ordinal' | 'written',
  path?: string,
): void {
  const { references, options } = frame.context.tracer.session;
  if (!options.sourcesOnly) references.push({ kind: 'column', span, scope: frame.scope, bindings, node, usage, path });
}

/** A scope's name in a message. */
export function describeScope({ name, kind }: Scope): string {
  return name ?? (kind === 'function' ? 'the table function' : 'the subquery');
}

/** The name by which an input's columns are qualified. */
export function qualifierOf({ alias, node }: Input): tree.Identifier | undefined {
  return alias ?? (node?.kind === 'table' ? node.name.at(-1) : undefined);
}
