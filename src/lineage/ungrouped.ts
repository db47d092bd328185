import { operandsOf } from '../syntax/operands';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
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
  const sortKeys = select.orderBy?.map(({ expression }) => expression) ?? [];
  if (scope.grouped) {
    const keys = scope.rowSources.filter(({ role, span }) => role === 'group' && isInside(span, select.groupBy?.span));
    // Where aliases come before columns, a key with an item's name is that item.
    const items = scope.columns.filter(({ key }) => !select.groupBy?.items.some((item) => namesOnly(item, key)));
    const usesOf = (columns: readonly Column[]): Edge[] => columns.flatMap((column) => usesIn(column, keys));
    const computed = [
      ...usesOf(items.filter((column) => !isBare(column))),
      ...plainUses([select.having, ...sortKeys], scope.rowSources),
    ];
    const fixed = throughAliases(scope, keys, () => true);
    if (fixed.some(({ column }) => column.wildcard || column.ambiguous)) return;
    // An expression may be grouped as a whole, but a bare column only by a key that is that column.
    const isWholeKey = ({ column, span }: Edge): boolean =>
      column.scope === scope || (scope.groupKeys ?? []).some((key) => key.span === span);
    reportFree(frame, computed, fixed, UNGROUPED);
    reportFree(frame, usesOf(items.filter(isBare)), throughAliases(scope, keys.filter(isWholeKey), isBare), UNGROUPED);
  }
  if (ordersDistinct && !looseDistinctOrder) {
    const selected = scope.columns.flatMap(({ sources }) => sources.filter(({ role }) => role === 'identity'));
    const names = sortKeys.filter(({ kind }) => kind === 'column');
    reportFree(
      frame,
      plainUses(names, scope.rowSources).filter(({ path }) => path === undefined),
      throughAliases(scope, selected, isBare),
      'is sorted by, but is not among the DISTINCT columns',
    );
  }
}

function isInside(span: Span, outer: Span | undefined): boolean {
  return outer !== undefined && outer.start <= span.start && span.end <= outer.end;
}

function namesOnly(item: tree.Expression, key: string | null): boolean {
  return item.kind === 'column' && item.name.length === 1 && item.name[0]?.key === key;
}

function isBare({ expression }: Column): boolean {
  return expression?.kind === 'star' || expression?.kind === 'column';
}

function usesIn(column: Column, keys: readonly Edge[]): readonly Edge[] {
  if (column.wildcard || keys.some((key) => key.column === column)) return [];
  return isBare(column) ? column.sources : plainUses([column.expression], column.sources);
}

/** The uses that are certainly outside any aggregate. */
function plainUses(expressions: readonly (tree.Expression | undefined)[], edges: readonly Edge[]): Edge[] {
  const spans = new Set<Span>();
  const pending = expressions.filter((expression) => expression !== undefined);
  for (const expression of pending) {
    if (expression.kind === 'column') spans.add(expression.span);
    else if (expression.kind !== 'call' || isScalar(expression) || expression.over)
      for (const child of operandsOf(expression)) pending.push(child);
    if (expression.kind === 'call' && expression.over)
      pending.push(...expression.over.partitionBy, ...expression.over.orderBy.map((key) => key.expression));
  }
  return spans.size === 0 ? [] : edges.filter(({ span }) => spans.has(span));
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

function throughAliases(scope: Scope, keys: readonly Edge[], follows: (column: Column) => boolean): Edge[] {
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
