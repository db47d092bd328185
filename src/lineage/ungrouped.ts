import { operandsOf } from '../syntax/operands';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
import { addFault, type Frame } from './context';
import { isScalar } from './functions';
import { nameOf } from './nodes';
import type { Column, Edge, Input, Scope } from './types';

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
    const uses = [
      ...items.flatMap((column) => usesIn(column, keys)),
      ...plainUses([select.having, ...sortKeys], scope.rowSources),
    ];
    reportFree(frame, uses, keys, 'is neither grouped nor aggregated');
  }
  if (ordersDistinct && !looseDistinctOrder) {
    const selected = scope.columns.flatMap(({ sources }) => sources.filter(({ role }) => role === 'identity'));
    const names = sortKeys.filter(({ kind }) => kind === 'column');
    reportFree(
      frame,
      plainUses(names, scope.rowSources).filter(({ path }) => path === undefined),
      selected,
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

function usesIn(column: Column, keys: readonly Edge[]): readonly Edge[] {
  if (column.wildcard || keys.some((key) => key.column === column)) return [];
  const kind = column.expression?.kind;
  return kind === 'star' || kind === 'column' ? column.sources : plainUses([column.expression], column.sources);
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

function reportFree({ scope, context }: Frame, uses: readonly Edge[], keys: readonly Edge[], complaint: string): void {
  if (uses.length === 0) return;
  const fixed = throughAliases(scope, keys);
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

function throughAliases(scope: Scope, keys: readonly Edge[]): Edge[] {
  const reached = new Set(keys);
  for (const { column } of reached) if (column.scope === scope) for (const edge of column.sources) reached.add(edge);
  return [...reached];
}

/** Grouping by a table's primary key fixes its other columns. A table whose DDL was not seen may have one. */
function isKeyedBy({ table, columns, discovered }: Scope, isFixed: (column: Column) => boolean): boolean {
  if (!table) return false;
  const key = table.schema?.primaryKey;
  if (!key) return discovered.length > 0;
  return key.every((part) => columns.some((column) => column.key === part && isFixed(column)));
}
