import type * as tree from '../syntax/tree';
import { addColumnReference, addFault, newFrame, type Context, type Frame } from './context';
import { newSink, traceRowClause, traceWindow } from './expression';
import { traceFrom } from './from';
import { traceGrouping } from './grouping';
import { checkGrouped } from './ungrouped';
import { addCommaJoinKeys } from './joins';
import { newEdge, newScope } from './nodes';
import { settleEarlyAliases } from './resolve';
import { traceSelectItems } from './select-items';
import type { Column, Scope } from './types';

export function traceSelect(context: Context, select: tree.Select): Scope {
  const { semantics } = context.tracer.session.dialect;
  const scope = newScope(context, 'select', select.span, select);
  const frame = newFrame(context, scope);
  select.clauseHoles?.forEach((hole) =>
    scope.gaps.push({ span: select.span, reason: 'A clause is known only at run time.', hole }),
  );
  if (select.from) traceFrom(frame, select.from);

  showAliases(frame, semantics.lateralAliases !== 'none');
  traceSelectItems(frame, select.items);

  showAliases(frame, semantics.aliasesInWhere);
  frame.aggregatesBarred = true;
  if (select.where) {
    traceRowClause(frame, select.where, 'filter');
    addCommaJoinKeys(frame, select.where);
  }
  if (select.hierarchy) {
    traceRowClause(frame, select.hierarchy.startWith, 'filter');
    traceRowClause(frame, select.hierarchy.connectBy, 'join');
  }
  traceGrouping(frame, select);
  frame.aggregatesBarred = false;

  showAliases(frame, semantics.aliasesInHaving);
  traceRowClause(frame, select.having, 'filter');
  traceRowClause(frame, select.qualify, 'filter');
  // A window that nothing uses must still name real columns.
  select.windows?.forEach(({ specification }) => traceWindow(frame, specification, 'window', newSink([])));
  if (select.distinct && !select.distinctOn) groupByAllColumns(scope);
  select.distinctOn?.forEach((key) => traceOutputKey(frame, key, 'group'));
  select.distributeBy?.forEach((key) => traceOutputKey(frame, key, 'sort'));
  traceOrdering(frame, select);
  if (frame.early.length > 0) settleEarlyAliases(frame);
  checkGrouped(frame, select);
  return scope;
}

function showAliases(frame: Frame, visible: boolean): void {
  frame.aliases = visible ? 'after-columns' : 'hidden';
}

/** DISTINCT, or a UNION that removes duplicates. */
export function groupByAllColumns(scope: Scope): void {
  for (const column of scope.columns)
    scope.rowSources.push(newEdge({ column, input: undefined }, 'group', column.span));
}

export function traceOrdering(frame: Frame, { orderBy, limit }: tree.Ordering): void {
  orderBy?.forEach(({ expression }) => traceOutputKey(frame, expression, 'sort'));
  if (!limit) return;
  traceRowClause(frame, limit.count, 'filter');
  traceRowClause(frame, limit.offset, 'filter');
}

/** A key of ORDER BY or DISTINCT ON, where a lone name or a number means an output column first. */
function traceOutputKey(frame: Frame, key: tree.Expression, role: 'sort' | 'group'): void {
  const { scope } = frame;
  const columns = key.kind === 'keyword' && key.text === 'all' ? scope.columns : columnsAtOrdinal(frame, key);
  if (columns) {
    for (const column of columns) scope.rowSources.push(newEdge({ column, input: undefined }, role, key.span));
    return;
  }
  const { aliases } = frame;
  if (key.kind === 'column' && key.name.length === 1) frame.aliases = 'before-columns';
  traceRowClause(frame, key, role);
  frame.aliases = aliases;
}

/** The column that a number stands for, or all that it might when a wildcard comes first. */
export function columnsAtOrdinal(frame: Frame, key: tree.Expression): readonly Column[] | undefined {
  if (key.kind !== 'literal' || key.type !== 'number' || !/^\d+$/.test(key.value)) return undefined;
  const { scope } = frame;
  const upTo = scope.columns.slice(0, Number(key.value));
  const firstWildcard = upTo.findIndex((column) => column.wildcard);
  if (firstWildcard >= 0) return upTo.slice(firstWildcard);
  const column = scope.columns[Number(key.value) - 1];
  if (column) {
    addColumnReference(frame, key.span, [{ column, input: undefined }], key, 'ordinal');
    return [column];
  }
  const message = `There is no column number ${key.value}: the select list has ${scope.columns.length}.`;
  addFault(frame.context.tracer, 'column-count', message, key.span, [scope]);
  return [];
}
