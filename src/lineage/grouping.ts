import { operandsOf } from '../syntax/operands';
import type * as tree from '../syntax/tree';
import { addFault, type Frame } from './context';
import { traceRowClause } from './expression';
import { newEdge } from './nodes';
import { columnsAtOrdinal } from './select';
import type { Column } from './types';

const GROUPING_CONSTRUCTS: ReadonlySet<string> = new Set(['rollup', 'cube', 'grouping sets', 'row']);

export function traceGrouping(frame: Frame, select: tree.Select): void {
  const { scope } = frame;
  const { groupBy } = select;
  scope.grouped = groupBy !== undefined || frame.aggregated.size > 0 || select.having !== undefined;
  if (!groupBy) return;
  const keys: (Column | tree.Expression)[] = (scope.groupKeys = []);
  if (groupBy.all && groupBy.items.length === 0) {
    const plain = scope.columns.filter((column) => !frame.aggregated.has(column) && !hasWindow(column.expression));
    for (const column of plain) addColumnKey(frame, column, groupBy, keys);
    return;
  }
  for (const item of groupBy.items) traceKey(frame, item, keys);
}

function traceKey(frame: Frame, key: tree.Expression, keys: (Column | tree.Expression)[]): void {
  if (key.kind === 'operation' && GROUPING_CONSTRUCTS.has(key.operator)) {
    for (const operand of key.operands) traceKey(frame, operand, keys);
    return;
  }
  const columns = columnsAtOrdinal(frame, key);
  if (columns) {
    for (const column of columns) addColumnKey(frame, column, key, keys);
    if (columns.length === 1 && columns.every((column) => frame.aggregated.has(column))) {
      addFault(frame.context.tracer, 'ungrouped-column', 'This GROUP BY number stands for an aggregate.', key.span, [
        frame.scope,
      ]);
    }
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
  return operandsOf(expression).some(hasWindow);
}
