import { composeRoles, isRowRole, type Role } from '../model/role';
import type * as tree from '../syntax/tree';
import { textOf } from '../text/span';
import { isOpen, readColumn } from './columns';
import { addColumnReference, innerContext, PROPOSED_ROW, type Frame } from './context';
import { findItem, resolveDottedName } from './dotted-name';
import { countsRows, functionName, isAggregate, isTestArgument, takesNumbers } from './functions';
import { addInput, newEdge } from './nodes';
import { traceQuery } from './query';
import { reportMissing, resolveInItem } from './resolve';
import { builtInName } from './session';
import { expandStar, type Slot } from './stars';
import type { Column, Edge } from './types';
import { checkAggregateLevel } from './ungrouped';

/** Receives what an expression reads. */
interface Sink {
  readonly edges: Edge[];
  /** The column being computed; absent in a clause that chooses rows. */
  readonly column: Column | undefined;
  aggregated: boolean;
  /** The columns that a `COLUMNS(…)` in the expression matched, and the one that it now stands for. */
  repeats: readonly Slot[] | undefined;
  readonly repeat: Slot | undefined;
}

export function newSink(edges: Edge[], column?: Column, repeat?: Slot): Sink {
  return { edges, column, aggregated: false, repeats: undefined, repeat };
}

/** Gives a column its sources and, where the expression shows it, its type. */
export function traceValue(frame: Frame, column: Column, expression: tree.Expression, repeat?: Slot): Sink {
  const sink = newSink(column.sources, column, repeat);
  const before = column.sources.length;
  if (expression !== column.expression) (column.alternatives ??= []).push(expression);
  traceExpression(frame, expression, 'identity', sink);
  const first = column.sources[before];
  if (expression.kind === 'cast') column.type ??= expression.type.text;
  else if (expression.kind === 'column' && first?.role === 'identity') column.type ??= first.column.type;
  return sink;
}

/** Adds a clause's columns to the row sources of the frame's scope. */
export function traceRowClause(frame: Frame, expression: tree.Expression | undefined, role: Role): void {
  if (expression) traceExpression(frame, expression, role, newSink(frame.scope.rowSources));
}

/** `role` is that of a column standing where the expression does. */
export function traceExpression(frame: Frame, expression: tree.Expression, role: Role, sink: Sink): void {
  switch (expression.kind) {
    case 'column':
      traceColumn(frame, expression, role, sink, undefined);
      break;
    case 'literal':
      break;
    case 'operation':
      for (const operand of expression.operands) traceExpression(frame, operand, computed(role), sink);
      if (frame.wholeRows && expression.operands.some(isPlainLiteral))
        for (const operand of expression.operands) rejectWholeRow(frame, operand);
      break;
    case 'call':
      traceCall(frame, expression, role, sink);
      break;
    case 'cast':
      traceExpression(frame, expression.operand, computed(role), sink);
      break;
    case 'case':
      traceCase(frame, expression, role, sink);
      break;
    case 'access':
      traceAccess(frame, expression, role, sink);
      break;
    case 'subquery':
      traceSubquery(frame, expression, role, sink);
      break;
    case 'star':
      traceStarArgument(frame, expression, role, sink);
      break;
    case 'position':
      tracePosition(frame, expression, role, sink, undefined);
      break;
    case 'lambda':
      frame.parameters.push(...expression.parameters.map(({ key }) => key));
      traceExpression(frame, expression.body, role, sink);
      frame.parameters.length -= expression.parameters.length;
      break;
    case 'hole':
      frame.scope.gaps.push({
        span: expression.span,
        reason: 'This text is known only at run time.',
        hole: expression.index,
      });
      if (sink.column) sink.column.incomplete = true;
      break;
    case 'missing':
      if (sink.column) sink.column.incomplete = true;
      break;
    case 'keyword':
    case 'parameter':
      break;
  }
}

function isPlainLiteral(expression: tree.Expression): boolean {
  return expression.kind === 'literal' && expression.type === 'number';
}

/** When a table loses a column of its own name, the name means the whole row, which no number can be compared with. */
function rejectWholeRow(frame: Frame, operand: tree.Expression): void {
  const name = operand.kind === 'column' && frame.wholeRows?.has(operand) ? operand.name[0] : undefined;
  if (name) reportMissing(frame, name, frame.items);
}

function computed(role: Role): Role {
  return role === 'identity' ? 'transformation' : role;
}

function traceColumn(
  frame: Frame,
  node: tree.ColumnExpression,
  role: Role,
  sink: Sink,
  steps: string | undefined,
): void {
  const { name } = node;
  if (name[name.length - 1]?.dynamic) {
    frame.scope.gaps.push({ span: node.span, reason: 'This name is known only at run time.' });
    if (sink.column) sink.column.incomplete = true;
    return;
  }
  const { bindings, part, wholeRow } = resolveDottedName(frame, name, role !== 'identity' && !isRowRole(role));
  const fields = part + 1 < name.length ? name.slice(part + 1).map(({ text }) => `.${text}`) : undefined;
  const path = fields || steps ? `${fields?.join('') ?? ''}${steps ?? ''}`.replace(/^\./, '') : undefined;
  if (wholeRow && bindings.length > 1) (frame.wholeRows ??= new Set()).add(node);
  const edgeRole = path !== undefined || wholeRow ? computed(role) : role;
  for (const binding of bindings) {
    sink.edges.push(newEdge(binding, edgeRole, node.span, path));
    if (binding.column.scope === frame.scope && frame.aggregated.has(binding.column)) sink.aggregated = true;
  }
  if (bindings.length > 0) addColumnReference(frame, (name[part] ?? node).span, bindings, node, 'expression', path);
}

function traceAccess(frame: Frame, access: tree.Access, role: Role, sink: Sink): void {
  const { sql } = frame.context.tracer.session;
  let base: tree.Expression = access;
  let path = '';
  while (base.kind === 'access') {
    path = base.steps.map((step) => (typeof step === 'string' ? `.${step}` : subscript(sql, step))).join('') + path;
    for (const step of base.steps) if (typeof step !== 'string') traceExpression(frame, step, computed(role), sink);
    base = base.base;
  }
  if (base.kind === 'column') traceColumn(frame, base, role, sink, path);
  else if (base.kind === 'position') tracePosition(frame, base, computed(role), sink, path.replace(/^\./, ''));
  else traceExpression(frame, base, computed(role), sink);
}

function subscript(sql: string, step: tree.Expression): string {
  if (step.kind === 'literal' && step.type === 'string') return `.${step.value}`;
  return step.kind === 'literal' ? `[${textOf(sql, step.span)}]` : '[]';
}

function traceCase(frame: Frame, { operand, branches, otherwise }: tree.CaseExpression, role: Role, sink: Sink): void {
  const test = composeRoles(role, 'conditional');
  if (operand) traceExpression(frame, operand, test, sink);
  for (const { when, then } of branches) {
    traceExpression(frame, when, test, sink);
    traceExpression(frame, then, computed(role), sink);
  }
  if (otherwise) traceExpression(frame, otherwise, computed(role), sink);
}

function traceCall(frame: Frame, call: tree.Call, role: Role, sink: Sink): void {
  const name = functionName(call);
  if (name === 'values' && traceProposedValue(frame, call, role, sink)) return;
  const aggregate = isAggregate(call, name);
  const barred = frame.aggregatesBarred;
  if (aggregate && !call.over) sink.aggregated = frame.aggregatesBarred = true;
  traceReceiver(frame, call, role, sink);
  const firstEdge = sink.edges.length;
  const valueRole = composeRoles(role, aggregate ? 'aggregation' : 'transformation');
  call.arguments.forEach(({ value }, position) => {
    if (value.kind === 'star' && !value.repeats && !call.distinct && countsRows(name)) return;
    const isTest = isTestArgument(name, position, call.arguments.length);
    traceExpression(frame, value, isTest ? composeRoles(role, 'conditional') : valueRole, sink);
  });
  if (aggregate && !call.over && frame.context.outer) checkAggregateLevel(frame, call, sink.edges.slice(firstEdge));
  if (frame.wholeRows && takesNumbers(name)) for (const { value } of call.arguments) rejectWholeRow(frame, value);
  if (call.filter) traceExpression(frame, call.filter, composeRoles(role, 'conditional'), sink);
  // With no value argument of its own, as in `percentile_cont(0.5) within group (order by x)`, the order is the value.
  if (call.orderBy) {
    const ordersValues = call.arguments.every(({ value }) => value.kind === 'literal');
    const orderRole = ordersValues ? valueRole : composeRoles(role, 'window');
    for (const { expression } of call.orderBy) traceExpression(frame, expression, orderRole, sink);
  }
  frame.aggregatesBarred = barred;
  if (call.over) traceWindow(frame, call.over, composeRoles(role, 'window'), sink);
}

/** In MySQL's ON DUPLICATE KEY UPDATE, `VALUES(c)` is what the INSERT offered for `c`. */
function traceProposedValue(frame: Frame, call: tree.Call, role: Role, sink: Sink): boolean {
  const proposed = frame.items.find(
    ({ input }) => input.scope.name === PROPOSED_ROW && input.scope.owner === frame.scope,
  );
  const argument = call.arguments[0]?.value;
  const name = argument?.kind === 'column' ? argument.name.at(-1) : undefined;
  if (!proposed || !argument || !name) return false;
  const bindings = resolveInItem(frame, proposed, name);
  for (const binding of bindings) sink.edges.push(newEdge(binding, role, call.span));
  addColumnReference(frame, name.span, bindings, argument, 'expression');
  return true;
}

/** In `name.upper()` and T-SQL's `doc.value(…)`, what looks like the function's schema is a column. */
function traceReceiver(frame: Frame, { name }: tree.Call, role: Role, sink: Sink): void {
  if (name.length < 2) return;
  const parts = name.slice(0, -1);
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last) return;
  const isColumn =
    parts.length === 2
      ? findItem(frame, parts, 1) !== undefined
      : parts.length === 1 && frame.items.some(({ input }) => input.scope.columns.some(({ key }) => key === first.key));
  if (!isColumn) return;
  const span = { start: first.span.start, end: last.span.end };
  const { bindings } = resolveDottedName(frame, parts, true);
  for (const binding of bindings) sink.edges.push(newEdge(binding, computed(role), span));
  addColumnReference(frame, last.span, bindings, last, 'expression');
}

export function traceWindow(frame: Frame, window: tree.WindowSpecification, role: Role, sink: Sink): void {
  const named = frame.scope.node?.kind === 'select' ? frame.scope.node.windows : undefined;
  const chain = new Set([window]);
  for (const { base, partitionBy, orderBy } of chain) {
    for (const expression of partitionBy) traceExpression(frame, expression, role, sink);
    for (const { expression } of orderBy) traceExpression(frame, expression, role, sink);
    const extended = base && named?.find(({ name }) => name.key === base.key);
    if (extended) chain.add(extended.specification);
  }
}

function traceSubquery(frame: Frame, node: tree.SubqueryExpression, role: Role, sink: Sink): void {
  const scope = traceQuery(innerContext(frame, 'subquery', true), node.query);
  const input = addInput(frame.scope, scope, isRowRole(role) ? 'filter' : 'value', node.span, node);
  if (sink.column) (sink.column.subqueries ??= []).push(input);
  if (node.form === 'exists') return;
  const edgeRole =
    node.form === 'scalar' ? role : composeRoles(role, node.form === 'array' ? 'aggregation' : 'transformation');
  for (const column of scope.columns) sink.edges.push(newEdge({ column, input }, edgeRole, node.span));
}

function traceStarArgument(frame: Frame, star: tree.StarExpression, role: Role, sink: Sink): void {
  const slots = star.repeats && sink.repeat ? [sink.repeat] : expandStar(frame, star);
  if (star.repeats) sink.repeats = slots;
  if (star.of) traceExpression(frame, star.of, computed(role), sink);
  for (const { bindings, replacement } of slots) {
    if (replacement) traceExpression(frame, replacement, role, sink);
    else for (const binding of bindings) sink.edges.push(newEdge(binding, role, star.span));
  }
}

function tracePosition(
  frame: Frame,
  node: Extract<tree.Expression, { kind: 'position' }>,
  role: Role,
  sink: Sink,
  path: string | undefined,
): void {
  const { session } = frame.context.tracer;
  const item = node.qualifier.length > 0 ? findItem(frame, node.qualifier, node.qualifier.length) : frame.items[0];
  if (!item) return;
  const { input } = item;
  const column = isOpen(input.scope)
    ? readColumn(input.scope, builtInName(session, `$${node.index}`))
    : input.scope.columns[node.index - 1];
  if (!column) return;
  sink.edges.push(newEdge({ column, input }, role, node.span, path));
  addColumnReference(frame, node.span, [{ column, input }], node, 'ordinal');
}
