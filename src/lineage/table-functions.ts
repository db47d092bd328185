import type { Name } from '../model/schema';
import type * as tree from '../syntax/tree';
import { innerContext, newFrame, type Frame } from './context';
import { newSink, traceExpression } from './expression';
import { addDerived } from './from';
import { functionName } from './functions';
import { addColumn, addInput, addWildcard, newEdge, newScope } from './nodes';
import { traceQuery } from './query';
import { builtInName } from './session';
import type { Column, Edge, Scope } from './types';

interface Shape {
  readonly names: readonly string[];
  /** There may be more columns than these. */
  readonly open: boolean;
}

const closed = (...names: string[]): Shape => ({ names, open: false });
const open = (...names: string[]): Shape => ({ names, open: true });

/** Spark's generators, which may stand in a select list too. Over a map, `col` is `key` and `value` instead. */
const GENERATORS: ReadonlyMap<string, Shape> = new Map([
  ['explode', closed('col')],
  ['explode_outer', closed('col')],
  ['posexplode', closed('pos', 'col')],
  ['posexplode_outer', closed('pos', 'col')],
  ['inline', open()],
  ['inline_outer', open()],
  ['json_tuple', open()],
  ['stack', open()],
]);

const SHAPES: ReadonlyMap<string, Shape> = new Map([
  ...[...GENERATORS].map(([name, { names }]): [string, Shape] => [name, open(...names)]),
  ['flatten', closed('seq', 'key', 'path', 'index', 'value', 'this')],
  ['split_to_table', closed('seq', 'index', 'value')],
  ['strtok_split_to_table', closed('seq', 'index', 'value')],
  ['variant_explode', closed('pos', 'key', 'value')],
  ['variant_explode_outer', closed('pos', 'key', 'value')],
  ['generator', closed()],
  ['string_split', open('value')],
  ['openjson', closed('key', 'value', 'type')],
  ['json_each', open('key', 'value')],
  ['json_each_text', closed('key', 'value')],
  ['jsonb_each', closed('key', 'value')],
  ['jsonb_each_text', closed('key', 'value')],
  ['json_array_elements', closed('value')],
  ['json_array_elements_text', closed('value')],
  ['jsonb_array_elements', closed('value')],
  ['jsonb_array_elements_text', closed('value')],
]);

/** Functions of one column, which takes the name of their alias. The empty name is an array read without UNNEST. */
const ELEMENT_FUNCTIONS: ReadonlySet<string> = new Set([
  '',
  'unnest',
  'generate_series',
  'generate_subscripts',
  'range',
  'regexp_split_to_table',
  'regexp_matches',
  'string_to_table',
  'json_object_keys',
  'jsonb_object_keys',
  'jsonb_path_query',
]);

const SCALAR_ARRAYS =
  /^(generate_\w*array|split|sequence|string_to_array|string_split|regexp_extract_all|json_\w+_array)$/;

export function generatedColumns(name: string): Shape | undefined {
  return GENERATORS.get(name);
}

export function traceTableFunction(frame: Frame, relation: tree.FunctionRelation): void {
  const context = innerContext(frame, 'derived', true);
  const scope = newScope(context, 'function', relation.span, relation);
  const name = functionName(relation.call);
  scope.name = name || 'unnest';
  const inner = newFrame(context, scope);
  const perArgument = relation.call.arguments.map(({ value }) => traceArgument(inner, value));
  const all = perArgument.flat();
  const { ordinality } = relation;
  const listed = relation.alias?.columns ?? relation.columns;
  const shape = listed ? undefined : shapeOf(frame, relation, name);
  const names = listed ?? shape?.names ?? [];
  const counted = listed && ordinality && !ordinality.name ? names.length - 1 : names.length;
  const pairwise = name === 'unnest' && counted === perArgument.length;
  names.forEach((columnName, position) => {
    addOutput(
      scope,
      addColumn(scope, columnName, relation.span, relation.call),
      (pairwise && perArgument[position]) || all,
    );
  });
  if (ordinality && (!listed || ordinality.name)) {
    const columnName = ordinality.name ?? builtInName(context.tracer.session, ordinality.defaultName);
    addOutput(scope, addColumn(scope, columnName, relation.span, relation.call), all);
  }
  const isKnown = SHAPES.has(name) || ELEMENT_FUNCTIONS.has(name);
  if (shape?.open) addOutput(scope, addWildcard(scope, relation.span, relation.call), all);
  addDerived(frame, relation, scope, isKnown);
}

function addOutput(scope: Scope, column: Column, edges: readonly Edge[]): void {
  for (const edge of edges) column.sources.push(edge);
  column.incomplete = scope.gaps.length > 0;
}

function traceArgument(inner: Frame, value: tree.Expression): Edge[] {
  const edges: Edge[] = [];
  if (value.kind === 'subquery' && value.form === 'table') {
    const table = traceQuery(innerContext(inner, 'derived', true), value.query);
    const input = addInput(inner.scope, table, 'from', value.span, value);
    return table.columns.map((column) => newEdge({ column, input }, 'transformation', value.span));
  }
  traceExpression(inner, value, 'transformation', newSink(edges));
  return edges;
}

function shapeOf(frame: Frame, { call, alias }: tree.FunctionRelation, name: string): { names: Name[]; open: boolean } {
  const { session } = frame.context.tracer;
  if (!ELEMENT_FUNCTIONS.has(name)) {
    const shape = SHAPES.get(name) ?? open();
    return { names: shape.names.map((text) => builtInName(session, text)), open: shape.open };
  }
  // Dialects with structs expose an element's fields too, and disagree on what a series' column is called.
  const isArray = name === 'unnest' || name === '';
  const mayHaveMore = !isArray || call.arguments.some(({ value }) => mayHoldStructs(value));
  const isOpen = session.dialect.semantics.dottedFields && mayHaveMore;
  const element = alias?.name ?? (isOpen && isArray ? undefined : builtInName(session, name));
  return { names: element ? [element] : [], open: isOpen };
}

function mayHoldStructs(array: tree.Expression): boolean {
  if (array.kind === 'call') return !SCALAR_ARRAYS.test(functionName(array));
  return array.kind !== 'operation' || array.operands.some((element) => element.kind !== 'literal');
}
