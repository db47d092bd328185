import { foldName } from '../dialect/fold';
import type { Name } from '../model/schema';
import type * as tree from '../syntax/tree';
import { textOf } from '../text/span';
import { addItem, innerContext, newFrame, type Frame } from './context';
import { newSink, traceExpression, traceRowClause, traceValue } from './expression';
import { traceFrom } from './from';
import { addColumn, addCopy, addInput, addNamedColumn, addWildcard, newEdge, newScope } from './nodes';
import { traceQuery } from './query';
import { traceSelectItems } from './select-items';
import { slotsBetween } from './stars';
import type { Column, Edge, Scope } from './types';

type Reshaping = tree.Pivot | tree.Unpivot | tree.MatchRecognize;

export function tracePivot(outer: Frame, pivot: tree.Pivot): Scope {
  const frame = frameOver(outer, pivot);
  const { scope } = frame;
  const selectors: Edge[] = [];
  for (const expression of pivot.on) traceExpression(frame, expression, 'filter', newSink(selectors));
  const aggregates = pivot.aggregates.map((item) => {
    const edges: Edge[] = [];
    traceExpression(frame, item.expression, 'aggregation', newSink(edges));
    return { item, edges: [...edges, ...selectors] };
  });
  if (pivot.groupBy) traceSelectItems(frame, pivot.groupBy.map(asItem));
  else passOnUnused(frame, pivot, [...selectors, ...aggregates.flatMap(({ edges }) => edges)]);
  scope.grouped = true;
  scope.groupKeys = [...scope.columns];
  for (const column of scope.columns) scope.rowSources.push(newEdge({ column, input: undefined }, 'group', pivot.span));

  for (const value of pivot.values ?? []) {
    for (const { item, edges } of aggregates) {
      const column = addColumn(scope, pivotedName(frame, value, item, aggregates.length), value.span, item.expression);
      column.nameSpan = aggregates.length === 1 ? value.alias?.span : undefined;
      // Dialects disagree on the case, and the quotes, of a name made from a value.
      column.anyCase = !value.alias;
      column.sources.push(...edges);
    }
  }
  if (pivot.valuesQuery) {
    const values = traceQuery(innerContext(frame, 'subquery', false), pivot.valuesQuery);
    addInput(scope, values, 'filter', pivot.valuesQuery.span);
  }
  if (!pivot.values || pivot.values.some(({ expression }) => expression.kind === 'hole')) {
    addWildcard(scope, pivot.span, pivot.aggregates[0]?.expression).sources.push(
      ...aggregates.flatMap(({ edges }) => edges),
    );
  }
  return scope;
}

function pivotedName(frame: Frame, value: tree.SelectItem, aggregate: tree.SelectItem, aggregateCount: number): Name {
  const { dialect, sql } = frame.context.tracer.session;
  const { quotesPivotedStrings, pivotAliasFirst } = dialect.semantics;
  const label = value.alias?.text ?? valueLabel(value.expression, sql, quotesPivotedStrings);
  const suffix = aggregate.alias?.text ?? (aggregateCount > 1 ? textOf(sql, aggregate.span) : undefined);
  const isSuffixed = suffix !== undefined && (aggregateCount > 1 || dialect.semantics.pivotAlwaysJoinsAlias);
  if (!isSuffixed) return value.alias ?? { text: label, key: foldName(dialect, label, true) };
  const text = pivotAliasFirst ? `${suffix}_${label}` : `${label}_${suffix}`;
  return { text, key: foldName(dialect, text, false) };
}

function valueLabel(value: tree.Expression, sql: string, keepQuotes: boolean): string {
  if (value.kind === 'literal') return keepQuotes ? textOf(sql, value.span) : value.value;
  if (value.kind === 'column') return value.name.at(-1)?.text ?? '';
  if (value.kind === 'operation' && value.operator === 'row') {
    return value.operands.map((part) => valueLabel(part, sql, keepQuotes)).join('_');
  }
  return textOf(sql, value.span);
}

export function traceUnpivot(outer: Frame, unpivot: tree.Unpivot): Scope {
  const frame = frameOver(outer, unpivot);
  const { scope } = frame;
  const perValue = unpivot.valueColumns.map((_, position) => {
    const edges: Edge[] = [];
    for (const { columns } of unpivot.groups) {
      const expression = columns[position];
      if (expression) traceExpression(frame, expression, 'transformation', newSink(edges));
    }
    return edges;
  });
  const all = perValue.flat();
  passOnUnused(frame, unpivot, all);
  const add = (name: tree.Identifier, edges: readonly Edge[]): void => {
    const column = addNamedColumn(scope, name);
    column.sources.push(...edges);
    column.incomplete = scope.gaps.length > 0;
  };
  const addValues = (): void => {
    unpivot.valueColumns.forEach((name, position) => {
      add(name, perValue[position] ?? []);
    });
  };
  const { unpivotValuesFirst } = frame.context.tracer.session.dialect.semantics;
  if (unpivotValuesFirst) addValues();
  add(unpivot.nameColumn, all);
  if (!unpivotValuesFirst) addValues();
  return scope;
}

export function traceMatch(outer: Frame, match: tree.MatchRecognize): Scope {
  const frame = frameOver(outer, match);
  const { scope } = frame;
  const [first] = frame.items;
  if (match.allRows) passOnUnused(frame, match, []);
  else traceSelectItems(frame, match.partitionBy.map(asItem));
  if (first) for (const { key } of match.variables) addItem(frame, first.input, key).qualifiedOnly = true;
  for (const key of match.partitionBy) traceRowClause(frame, key, 'group');
  for (const { expression } of match.orderBy) traceRowClause(frame, expression, 'sort');
  frame.aliases = 'after-columns';
  for (const { alias, expression, span } of match.measures) {
    const column = addColumn(scope, undefined, span, expression);
    traceValue(frame, column, expression);
    if (alias) Object.assign(column, { name: alias.text, key: alias.key, nameSpan: alias.span });
  }
  for (const definition of match.definitions) traceRowClause(frame, definition, 'filter');
  return scope;
}

function frameOver(outer: Frame, relation: Reshaping): Frame {
  const context = innerContext(outer, 'derived', true);
  const frame = newFrame(context, newScope(context, relation.kind, relation.span, relation));
  traceFrom(frame, relation.input);
  return frame;
}

function asItem(expression: tree.Expression): tree.SelectItem {
  return { expression, span: expression.span };
}

/** Copies the input's columns, but for those that the operator consumes. */
function passOnUnused(frame: Frame, { span }: Reshaping, used: readonly Edge[]): void {
  const consumed = new Set<Column>(used.map(({ column }) => column));
  const consumedKeys = new Set([...consumed].map(({ key }) => key ?? ''));
  for (const { bindings } of slotsBetween(frame, 0, frame.items.length)) {
    const [binding] = bindings;
    if (!binding || consumed.has(binding.column)) continue;
    const column = addCopy(frame.scope, binding, span);
    if (column.wildcard) column.excludes = consumedKeys;
  }
}
