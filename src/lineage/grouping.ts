import type * as tree from '../syntax/tree';
import { childrenOf } from './children';
import { addFault, type Frame } from './context';
import { traceRowClause } from './expression';
import { newEdge } from './nodes';
import { columnsAtOrdinal } from './select';
import type { Binding, Column, Edge } from './types';

const GROUPING_CONSTRUCTS: ReadonlySet<string> = new Set(['rollup', 'cube', 'grouping sets', 'row']);

export function traceGrouping(frame: Frame, select: tree.Select): void {
  const { scope } = frame;
  const { groupBy } = select;
  scope.grouped = groupBy !== undefined || frame.aggregated.size > 0 || select.having !== undefined;
  if (!groupBy) return;
  const keys: (Column | tree.Expression)[] = (scope.groupKeys = []);
  const firstEdge = scope.rowSources.length;
  if (groupBy.all && groupBy.items.length === 0) {
    const plain = scope.columns.filter((column) => !frame.aggregated.has(column) && !hasWindow(column.expression));
    for (const column of plain) addColumnKey(frame, column, groupBy, keys);
    return;
  }
  for (const item of groupBy.items) traceKey(frame, item, keys);
  checkGrouped(frame, select, scope.rowSources.slice(firstEdge));
}

function traceKey(frame: Frame, key: tree.Expression, keys: (Column | tree.Expression)[]): void {
  if (key.kind === 'operation' && GROUPING_CONSTRUCTS.has(key.operator)) {
    for (const operand of key.operands) traceKey(frame, operand, keys);
    return;
  }
  const columns = columnsAtOrdinal(frame, key);
  if (columns) {
    for (const column of columns) addColumnKey(frame, column, key, keys);
    return;
  }
  const { scope, context } = frame;
  const mayUseAlias = key.kind === 'column' || context.tracer.session.dialect.semantics.aliasesInHaving;
  frame.aliases = mayUseAlias ? 'after-columns' : 'hidden';
  traceRowClause(frame, key, 'group');
  const last = scope.rowSources.at(-1);
  keys.push(last?.span === key.span && last.column.scope === scope ? last.column : key);
}

function addColumnKey(
  { scope }: Frame,
  column: Column,
  { span }: tree.Expression | tree.GroupBy,
  keys: (Column | tree.Expression)[],
): void {
  scope.rowSources.push(newEdge({ column, input: undefined }, 'group', span));
  keys.push(column);
}

function hasWindow(expression: tree.Expression | undefined): boolean {
  if (!expression || expression.kind === 'subquery') return false;
  if (expression.kind === 'call' && expression.over) return true;
  return childrenOf(expression).some(hasWindow);
}

/** Checks the columns that are passed on as they are. An expression may be grouped as a whole, so proves nothing. */
function checkGrouped(frame: Frame, select: tree.Select, keyEdges: readonly Edge[]): void {
  const { scope, context } = frame;
  if (context.tracer.session.dialect.semantics.looseGrouping || scope.gaps.length > 0 || select.clauseHoles?.length)
    return;
  if (select.groupBy?.items.some((item) => item.kind === 'parameter')) return;
  const grouped = keyEdges.flatMap((edge) => (edge.column.scope === scope ? [edge, ...edge.column.sources] : [edge]));
  if (grouped.some(({ column }) => column.wildcard || column.ambiguous)) return;
  const groupedColumns = new Set(grouped.map(({ column }) => column));
  for (const column of scope.columns) {
    const kind = column.expression?.kind;
    if (column.wildcard || groupedColumns.has(column) || (kind !== 'star' && kind !== 'column')) continue;
    const isFree = (source: Edge): boolean =>
      source.input !== undefined &&
      scope.inputs.includes(source.input) &&
      !groupedColumns.has(source.column) &&
      !isKeyedBy(source, groupedColumns);
    if (column.sources.length === 0 || !column.sources.every(isFree)) continue;
    // Where aliases come before columns, a key of the same name is this item.
    if (kind === 'column' && select.groupBy?.items.some((item) => namesOnly(item, column.key))) continue;
    const name = column.name ?? '';
    const message = `${name} is selected but neither grouped nor aggregated.`;
    const scopes = column.sources.map((source) => source.column.scope);
    addFault(context.tracer, 'ungrouped-column', message, column.span, scopes, { text: name, key: column.key ?? '' });
  }
}

function namesOnly(item: tree.Expression, key: string | null): boolean {
  return item.kind === 'column' && item.name.length === 1 && item.name[0]?.key === key;
}

/** Grouping by a table's primary key fixes its other columns. A table whose DDL was not seen may have one. */
function isKeyedBy({ column }: Binding, grouped: ReadonlySet<Column>): boolean {
  const { table, columns, discovered } = column.scope;
  if (!table) return false;
  const key = table.schema?.primaryKey;
  if (!key) return discovered.length > 0;
  return key.every((part) => columns.some((candidate) => candidate.key === part && grouped.has(candidate)));
}
