import type * as tree from '../syntax/tree';
import { alignColumns, findColumn, isOpen, readColumn } from './columns';
import { addFault, addItem, newFrame, qualifierOf, type Context } from './context';
import { addCopy, addInput, nameOf, newEdge, newScope } from './nodes';
import { traceQuery } from './query';
import { groupByAllColumns, traceOrdering } from './select';
import type { Column, Input, Scope } from './types';

export function traceSetOperation(
  context: Context,
  node: tree.SetOperation,
  onColumns?: (scope: Scope) => void,
): Scope {
  const scope = newScope(context, 'set', node.span, node);
  const branchContext: Context = { ...context, placement: 'branch', owner: scope };
  for (const query of node.branches) {
    const branch = traceQuery(branchContext, query);
    const [first] = scope.inputs;
    const input = addInput(scope, branch, 'branch', query.span);
    if (!first) {
      for (const column of branch.columns) addCopy(scope, { column, input }, column.span);
      onColumns?.(scope);
      continue;
    }
    if (!node.byName) checkColumnCount(context, node, first.scope, input);
    if (node.operator === 'except') subtract(scope, input);
    else if (node.byName) addByName(scope, input);
    else addByPosition(scope, input);
  }
  if (node.operator === 'union' && !node.all) groupByAllColumns(scope);
  if (node.orderBy || node.limit) traceSetOrdering(context, node, scope);
  return scope;
}

function traceSetOrdering(context: Context, node: tree.SetOperation, scope: Scope): void {
  const frame = newFrame(context, scope);
  frame.aliases = 'before-columns';
  const [first] = scope.inputs;
  // Some dialects let ORDER BY use the first branch's own table aliases.
  for (const input of first?.scope.inputs ?? []) addItem(frame, input, qualifierOf(input)?.key);
  traceOrdering(frame, node);
}

function subtract(scope: Scope, input: Input): void {
  for (const column of input.scope.columns) scope.rowSources.push(newEdge({ column, input }, 'filter', column.span));
}

function feed(column: Column, source: Column, input: Input): void {
  column.sources.push(newEdge({ column: source, input }, 'identity', source.span));
  if (source.type !== undefined && source.type !== column.type) column.type = undefined;
}

function addByName(scope: Scope, input: Input): void {
  const unmatched = new Set(input.scope.columns);
  for (const column of [...scope.columns]) {
    const name = nameOf(column);
    const source = name ? readColumn(input.scope, name) : input.scope.columns.find((each) => each.wildcard);
    if (!source || (!name && !column.wildcard)) continue;
    feed(column, source, input);
    unmatched.delete(source);
  }
  for (const column of unmatched) {
    if (column.key === null || !findColumn(scope, column.key)) addCopy(scope, { column, input }, column.span);
  }
}

function addByPosition(scope: Scope, input: Input): void {
  const { columns } = scope;
  const sources = input.scope.columns;
  const sameLayout =
    sources.length === columns.length && columns.every((column, at) => column.wildcard === sources[at]?.wildcard);
  if (sameLayout) {
    columns.forEach((column, at) => {
      feed(column, sources[at] ?? column, input);
    });
  } else if (isOpen(scope) && !isOpen(input.scope)) {
    alignColumns(columns, sources.length).forEach((targets, at) => {
      for (const source of sources.slice(at, at + 1)) for (const target of targets) feed(target, source, input);
    });
  } else {
    alignColumns(sources, columns.length).forEach((candidates, at) => {
      for (const target of columns.slice(at, at + 1)) for (const source of candidates) feed(target, source, input);
    });
  }
}

function checkColumnCount(
  context: Context,
  node: tree.SetOperation,
  first: Scope,
  { scope: branch, span }: Input,
): void {
  if (first.columns.length === branch.columns.length || isOpen(first) || isOpen(branch)) return;
  const message = `The branches of this ${node.operator.toUpperCase()} have ${first.columns.length} and ${branch.columns.length} columns.`;
  addFault(context.tracer, 'column-count', message, span, [first, branch]);
}
