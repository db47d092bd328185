import type { Name } from '../model/schema';
import type * as tree from '../syntax/tree';
import { replaceHoles } from '../text/fragment';
import type { Frame } from './context';
import { newSink, traceExpression, traceValue } from './expression';
import { functionName } from './functions';
import { addColumn, addWildcard, newColumn, newEdge } from './nodes';
import { builtInName } from './session';
import { expandStar, type Slot } from './stars';
import { generatedColumns } from './table-functions';
import type { Column } from './types';

/** No database allows this many, and stacked `select *` joins can double the count at each level. */
const MAX_COLUMNS = 20_000;

export function traceSelectItems(frame: Frame, items: readonly tree.SelectItem[]): void {
  for (const item of items) {
    const { expression } = item;
    if (expression.kind === 'star') traceStar(frame, item, expression);
    else if (item.aliases) for (const alias of item.aliases) traceItem(frame, item, alias, alias);
    else if (item.alias) traceItem(frame, item, item.alias, item.alias);
    else traceUnaliased(frame, item);
  }
}

function traceUnaliased(frame: Frame, item: tree.SelectItem): void {
  const { expression } = item;
  const { session } = frame.context.tracer;
  if (mayBeAList(expression)) {
    const wildcard = addWildcard(frame.scope, item.span, expression);
    traceValue(frame, wildcard, expression);
    wildcard.incomplete = true;
    return;
  }
  const generated = expression.kind === 'call' ? generatedColumns(functionName(expression)) : undefined;
  if (generated) {
    for (const name of generated.names) traceItem(frame, item, builtInName(session, name), undefined);
    if (!generated.open) addMapEntries(frame);
    if (generated.open) traceValue(frame, addWildcard(frame.scope, item.span, expression), expression);
    return;
  }
  const written = expression.kind === 'column' ? expression.name[expression.name.length - 1] : undefined;
  traceItem(frame, item, written ?? impliedName(frame, expression), written);
}

/** Over a map, a generator's `col` is `key` and `value` instead, and only a later use shows which it was. */
function addMapEntries({ scope, context }: Frame): void {
  const element = scope.columns.at(-1);
  if (!element) return;
  for (const name of ['key', 'value']) {
    const entry = newColumn(scope, builtInName(context.tracer.session, name), element.span, element.expression);
    entry.sources.push(...element.sources);
    scope.discovered.push(entry);
  }
}

/** Text filled in at run time may be any number of items. */
function mayBeAList(expression: tree.Expression): boolean {
  return expression.kind === 'hole' || (expression.kind === 'parameter' && /^(\{\{|\$\{)/.test(expression.text));
}

function impliedName(frame: Frame, expression: tree.Expression): Name | undefined {
  const { session } = frame.context.tracer;
  const { namesExpressions, dottedFields } = session.dialect.semantics;
  if (expression.kind === 'access' && dottedFields) {
    const last = expression.steps.at(-1);
    return typeof last === 'string' ? builtInName(session, last) : undefined;
  }
  if (!namesExpressions) return undefined;
  if (expression.kind === 'column' || expression.kind === 'call') return expression.name.at(-1);
  if (expression.kind === 'cast') return impliedName(frame, expression.operand);
  if (expression.kind === 'case' && expression.otherwise) return impliedName(frame, expression.otherwise);
  if (expression.kind !== 'subquery' || expression.form !== 'scalar' || expression.query.kind !== 'select')
    return undefined;
  const [only] = expression.query.items;
  return only && (only.alias ?? impliedName(frame, only.expression));
}

function traceItem(
  frame: Frame,
  item: tree.SelectItem,
  name: Name | undefined,
  written: tree.Identifier | undefined,
): void {
  const { scope } = frame;
  const { expression } = item;
  // Named only afterwards, so that `a + 1 as a` does not read itself.
  const column = addColumn(scope, undefined, item.span, expression);
  const sink = traceValue(frame, column, expression);
  if (sink.repeats) {
    scope.columns.pop();
    for (const slot of sink.repeats) traceRepeat(frame, item, slot);
    return;
  }
  column.name = name?.text ?? null;
  column.key = name?.key ?? null;
  column.nameSpan = written?.span;
  if (sink.aggregated) frame.aggregated.add(column);
  if (written?.dynamic) markNameUnknown(frame, column);
}

/** A name with a placeholder in it could turn out to be any name. */
function markNameUnknown({ scope }: Frame, column: Column): void {
  column.name &&= replaceHoles(column.name);
  const wildcard = addWildcard(scope, column.span, column.expression);
  wildcard.incomplete = column.incomplete = true;
}

function traceRepeat(frame: Frame, item: tree.SelectItem, slot: Slot): void {
  const column = addSlotColumn(frame, item, slot, item.expression);
  if (traceValue(frame, column, item.expression, slot).aggregated) frame.aggregated.add(column);
}

function traceStar(frame: Frame, item: tree.SelectItem, star: tree.StarExpression): void {
  const { scope } = frame;
  const slots = expandStar(frame, star);
  if (scope.columns.length + slots.length > MAX_COLUMNS) {
    refuseStars(frame, star);
    return;
  }
  for (const slot of slots) {
    if (slot.replacement) {
      const column = addColumn(scope, undefined, slot.replacement.span, slot.replacement);
      if (traceValue(frame, column, slot.replacement).aggregated) frame.aggregated.add(column);
      Object.assign(column, {
        name: slot.name?.text ?? null,
        key: slot.name?.key ?? null,
        nameSpan: slot.written?.span,
      });
      continue;
    }
    const column = addSlotColumn(frame, item, slot, star);
    const role = slot.fields ? 'transformation' : 'identity';
    for (const binding of slot.bindings) column.sources.push(newEdge(binding, role, star.span));
    if (star.of) traceExpression(frame, star.of, role, newSink(column.sources, column));
    else column.type = slot.bindings[0]?.column.type;
  }
}

function addSlotColumn({ scope }: Frame, item: tree.SelectItem, slot: Slot, expression: tree.Expression): Column {
  const column = slot.wildcard
    ? addWildcard(scope, item.span, expression)
    : addColumn(scope, slot.name, item.span, expression);
  column.nameSpan = slot.written?.span;
  column.anyCase = !slot.written && slot.bindings[0]?.column.anyCase === true;
  column.excludes = slot.excludes;
  return column;
}

/** What earlier stars gave goes too, or every select that reads this one would be as wide. */
function refuseStars({ scope, context }: Frame, { span }: tree.StarExpression): void {
  const message = `This select has over ${MAX_COLUMNS} columns, so its stars are not traced. List the ones that it needs.`;
  context.tracer.session.problems.push({ code: 'unsupported', severity: 'warning', message, span });
  scope.gaps.push({ span, reason: message });
  scope.columns = scope.columns.filter(({ expression }) => expression?.kind !== 'star');
  scope.index = undefined;
  addWildcard(scope, span).incomplete = true;
}
