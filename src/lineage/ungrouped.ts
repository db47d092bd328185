import { operandsOf } from '../syntax/operands';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
import { hasKey } from './columns';
import { addFault, type Frame } from './context';
import { isScalar } from './functions';
import { nameOf } from './nodes';
import type { Column, Edge, Input, Scope } from './types';

const UNGROUPED = 'is neither grouped nor aggregated';

/** Finds the columns that a grouped or DISTINCT select uses after it has merged their rows away. */
export function checkGrouped(frame: Frame, select: tree.Select): void {
  const { scope, context } = frame;
  const ordersDistinct = select.distinct && !select.distinctOn && select.orderBy !== undefined;
  if (!scope.grouped && !ordersDistinct) return;
  const { looseGrouping, looseDistinctOrder } = context.tracer.session.dialect.semantics;
  if (looseGrouping || scope.gaps.length > 0 || select.groupBy?.all) return;
  if (select.groupBy?.items.some((item) => item.kind === 'parameter')) return;
  if (scope.grouped && !checkGroups(frame, select)) return;
  if (ordersDistinct && !looseDistinctOrder) checkDistinctOrder(frame, select);
}

/** False when a key is not known, so that nothing can be proven. */
function checkGroups(frame: Frame, { groupBy, having, orderBy }: tree.Select): boolean {
  const { scope } = frame;
  const keys = scope.rowSources.filter(({ role, span }) => role === 'group' && isInside(span, groupBy?.span));
  const bare: Edge[] = [];
  const computed: Edge[] = [];
  for (const column of scope.columns) {
    // Where aliases come before columns, a key with an item's name is that item.
    if (column.wildcard || groupBy?.items.some((item) => namesOnly(item, column))) continue;
    if (keys.some((key) => key.column === column)) continue;
    if (isBare(column)) for (const edge of column.sources) bare.push(edge);
    else if (column.expression) addPlainUses([column.expression], column.sources, computed);
  }
  const later = orderBy?.map(({ expression }) => expression) ?? [];
  addPlainUses(having ? [having, ...later] : later, scope.rowSources, computed);
  const fixed = throughAliases(scope, keys, () => true);
  if (fixed.some(({ column }) => column.wildcard || column.ambiguous)) return false;
  reportFree(frame, computed, fixed, UNGROUPED);
  if (bare.length === 0) return true;
  // An expression may be grouped as a whole, but a bare column only by a key that is that column.
  const isWholeKey = ({ column, span }: Edge): boolean =>
    column.scope === scope || (scope.groupKeys ?? []).some((key) => key.span === span);
  reportFree(frame, bare, throughAliases(scope, keys.filter(isWholeKey), isBare), UNGROUPED);
  return true;
}

function checkDistinctOrder(frame: Frame, { orderBy = [] }: tree.Select): void {
  const { scope } = frame;
  const selected = scope.columns.flatMap(({ sources }) => sources.filter(({ role }) => role === 'identity'));
  const names = orderBy.map(({ expression }) => expression).filter(({ kind }) => kind === 'column');
  const uses: Edge[] = [];
  addPlainUses(names, scope.rowSources, uses);
  reportFree(
    frame,
    uses.filter(({ path }) => path === undefined),
    throughAliases(scope, selected, isBare),
    'is sorted by, but is not among the DISTINCT columns',
  );
}

function isInside(span: Span, outer: Span | undefined): boolean {
  return outer !== undefined && outer.start <= span.start && span.end <= outer.end;
}

function namesOnly(item: tree.Expression, column: Column): boolean {
  return item.kind === 'column' && item.name.length === 1 && hasKey(column, item.name[0]?.key ?? '');
}

function isBare({ expression }: Column): boolean {
  return expression?.kind === 'star' || expression?.kind === 'column';
}

/** Adds the uses that are certainly outside any aggregate. `pending` is its work list. */
function addPlainUses(pending: tree.Expression[], edges: readonly Edge[], uses: Edge[]): void {
  let spans: Set<Span> | undefined;
  for (const expression of pending) {
    if (expression.kind === 'column') (spans ??= new Set()).add(expression.span);
    else if (expression.kind !== 'call' || expression.over || isScalar(expression))
      for (const child of operandsOf(expression)) pending.push(child);
    if (expression.kind === 'call' && expression.over)
      pending.push(...expression.over.partitionBy, ...expression.over.orderBy.map((key) => key.expression));
  }
  if (spans) for (const edge of edges) if (spans.has(edge.span)) uses.push(edge);
}

function reportFree({ scope, context }: Frame, uses: readonly Edge[], fixed: readonly Edge[], complaint: string): void {
  if (uses.length === 0) return;
  if (fixed.some(({ column }) => column.wildcard || column.ambiguous)) return;
  const isFixed = (column: Column, input: Input | undefined): boolean =>
    fixed.some((key) => key.column === column && key.input === input);
  // A USING column has one use for each side, and fixing either will do.
  const covered = uses.filter(({ column, input }) => isFixed(column, input));
  if (covered.length === uses.length) return;
  const reported = new Set<string>();
  for (const { column, input, span } of uses) {
    const name = nameOf(column);
    if (!name || !input || !scope.inputs.includes(input) || reported.has(name.key)) continue;
    if (covered.some((use) => use.span === span && use.column.key === name.key)) continue;
    if (isKeyedBy(column.scope, (part) => isFixed(part, input))) continue;
    reported.add(name.key);
    addFault(context.tracer, 'ungrouped-column', `${name.text} ${complaint}.`, span, [column.scope], name);
  }
}

function throughAliases(scope: Scope, keys: readonly Edge[], follows: (column: Column) => boolean): readonly Edge[] {
  if (keys.every(({ column }) => column.scope !== scope)) return keys;
  const reached = new Set(keys);
  for (const { column } of reached)
    if (column.scope === scope && follows(column)) for (const edge of column.sources) reached.add(edge);
  return [...reached];
}

/** Grouping by a table's primary key fixes its other columns. A table whose DDL was not seen may have one. */
function isKeyedBy({ table, columns, discovered }: Scope, isFixed: (column: Column) => boolean): boolean {
  if (!table) return false;
  const key = table.schema?.primaryKey;
  if (!key) return discovered.length > 0;
  return key.every((part) => columns.some((column) => column.key === part && isFixed(column)));
}

/** An aggregate of only an outer query's columns belongs to that query, whose WHERE cannot hold one. */
export function checkAggregateLevel(frame: Frame, call: tree.Call, read: readonly Edge[]): void {
  const [first] = read;
  const name = first && nameOf(first.column);
  for (let outer = frame.context.outer; outer && name; outer = outer.context.outer) {
    const { inputs } = outer.scope;
    if (!outer.aggregatesBarred || !read.every(({ input }) => input && inputs.includes(input))) continue;
    const message = `${name.text} is not in this subquery's tables, so it aggregates the outer query's, which is not allowed here.`;
    addFault(frame.context.tracer, 'ungrouped-column', message, call.span, [first.column.scope], name);
  }
}
