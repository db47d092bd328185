import { fromJson, parseTemplate, render, type Dict, type Value } from '../../jinja';
import type { Span } from '../../text/span';
import { macroAt, packageMacro, visibleMacro, type MacroHome } from '../context/macro-index';
import type { NodeContext } from '../context/node-context';
import { refer } from '../context/references';
import type { Relation } from '../context/relation';
import { asList, asText, isArray, isObject } from '../json';
import { nodeConfig } from '../nodes/config';
import { genericTestAt, type GenericTest } from '../nodes/generic-tests';
import { nodeEntry, nodeRecord } from '../nodes/table';
import type { Json, Variant } from '../types';
import { gapProblem, parseRequest, referTo, type Draft } from './draft';
import { relocated, report } from './template';
import { evaluateAt, yamlEntry, YamlSql } from './yaml-sql';

interface TestScene {
  readonly context: NodeContext;
  readonly test: GenericTest;
  readonly model: Relation;
  /** The column that it is attached to, as SQL. */
  readonly column: string | undefined;
  readonly span: Span;
  readonly spanOf: (key: string, index?: number) => Span;
}

interface Piece {
  readonly text: string;
  readonly span: Span;
}

const BUILT_IN = new Set(['unique', 'not_null', 'accepted_values', 'relationships']);
/** Packages whose tests name their columns in the arguments below. Reading those keeps each name's position. */
const KNOWN_PACKAGES = new Set(['dbt_utils', 'dbt_expectations']);

const OWN_COLUMNS =
  `column_name column_A column_B column_list combination_of_columns group_by_columns group_by partition_by
  field expression row_condition from_condition compare_columns lower_bound_column upper_bound_column sort_column
  date_col date_column_name timestamp_column`.split(/\s+/);
const OTHER_COLUMNS = [
  'field',
  'to_condition',
  'compare_columns',
  'compare_expression',
  'compare_group_by',
  'compare_row_condition',
];
const CALL_TEST = parseTemplate('{{ test_macro(**test_arguments) }}');

export function renderGenericTest(context: NodeContext): Draft {
  const scene = sceneOf(context);
  if (!scene) return {};
  const { host, root, entry } = context;
  const { test, span } = scene;
  const macroName = `test_${test.name}`;
  const home = test.namespace
    ? packageMacro(host, root, test.namespace, macroName)
    : visibleMacro(host, root, entry.package, macroName);
  const known = test.namespace ? KNOWN_PACKAGES.has(test.namespace) : BUILT_IN.has(test.name) && !home;
  // A custom test may only ask whether its column exists, so its macro alone says what it reads.
  const variants = known || !home ? argumentUses(scene, known) : ownSelects(scene, []);
  if (!known && home) variants.push(macroUses(scene, home));
  else if (!known)
    context.problems.push(
      gapProblem(
        span,
        `The test ${test.name} is not defined, so the columns that it reads are not known.`,
        'If it comes from a package, run "dbt deps".',
      ),
    );
  const callee = test.namespace ? `${test.namespace}.${macroName}` : macroName;
  return { variants, calls: () => [{ callee, span }] };
}

function sceneOf(context: NodeContext): TestScene | undefined {
  const { host, root, entry, adapter } = context;
  const { properties, subject } = nodeRecord(host, root, entry.id) ?? {};
  const test = properties && genericTestAt(host, root, properties);
  const target = subject && nodeEntry(host, root, subject.node);
  if (!test || !target) return undefined;
  const { spanOf } = yamlEntry(context);
  const span = spanOf();
  const { name, version, sourceName } = target;
  const model = refer(
    context,
    { kind: sourceName ? 'source' : 'ref', name, version, qualifier: sourceName ?? target.package },
    span,
  );
  const column = subject.column?.quoted
    ? `${adapter.quote}${subject.column.name}${adapter.quote}`
    : subject.column?.name;
  return { context, test, model, column, span, spanOf: (key, index = 0) => spanOf(...test.pathOf(key), index) };
}

function argumentUses(scene: TestScene, known: boolean): Variant[] {
  const { test, column, span, spanOf } = scene;
  const otherKey = known ? ['to', 'compare_model'].find((key) => asText(test.args[key])) : undefined;
  // Some tests pass only while the columns that they list are absent.
  const keys = !known || /not_(contain|exist)/.test(test.name) ? ['column_name'] : OWN_COLUMNS;
  const continuesColumn = column !== undefined && test.name === 'expression_is_true';
  const skipped = [otherKey === 'to' && 'field', continuesColumn && 'expression'];
  const attached =
    column === undefined
      ? []
      : [[{ text: column, span }, ...(continuesColumn ? argumentsAt(scene, ['expression']) : [])]];
  const listed = argumentsAt(
    scene,
    keys.filter((key) => !skipped.includes(key)),
  ).map((piece) => [piece]);
  const own = ownSelects(scene, [...attached, ...listed]);

  const other = otherKey && otherRelation(scene, otherKey);
  if (!other) return own;
  // What a test says of its own model holds for the other too, unless it has a `compare_` form.
  const compared = OTHER_COLUMNS.map((key) => (key in test.args ? key : key.replace('compare_', '')));
  const items = argumentsAt(scene, compared).map((piece) => [piece]);
  return [...own, ...selects(scene, items, { text: other, span: spanOf(otherKey) })];
}

function ownSelects(scene: TestScene, items: readonly Piece[][]): Variant[] {
  const { context, model, span } = scene;
  const where = asText(nodeConfig(context.host, context.root, context.entry.id).where);
  return items.length > 0 || where ? selects(scene, items, { text: model.text(), span }, where) : [];
}

/** Each item that may be an aggregate gets a query of its own, since it could not stand beside plain columns. */
function selects(
  { context, span, spanOf }: TestScene,
  items: readonly Piece[][],
  from: Piece,
  where?: string,
): Variant[] {
  const calling = items.filter((item) => item.some(({ text }) => text.includes('(')));
  const plain = items.filter((item) => !calling.includes(item));
  const groups = [
    ...(plain.length > 0 || (where && items.length === 0) ? [plain] : []),
    ...calling.map((item) => [item]),
  ];
  return groups.map((group) => {
    const sql = new YamlSql(context, span).write('select 1');
    for (const item of group)
      item.forEach((piece, index) => sql.write(index === 0 ? ', ' : ' ').expression(piece.text, piece.span));
    sql.write(' from ').write(from.text, from.span);
    if (where) sql.write(' where ').expression(where, spanOf('where'));
    const isPlain = !where && group.every((item) => item.length === 1 && /^\w+$/.test(item[0]?.text ?? ''));
    return { kind: 'uses', fragment: sql.fragment(), plainReadOf: isPlain ? from.text : undefined };
  });
}

function otherRelation({ context, test, spanOf }: TestScene, key: string): string | undefined {
  const written = asText(test.args[key]) ?? '';
  if (/^[\w."`]+$/.test(written)) return written;
  return referTo(context, written, spanOf(key))?.text();
}

function argumentsAt({ test, spanOf }: TestScene, keys: readonly string[]): Piece[] {
  return keys
    .filter((key) => key in test.args)
    .flatMap((key) =>
      asList(test.args[key]).flatMap((text, index) =>
        typeof text === 'string' && text.trim() ? { text, span: spanOf(key, index) } : [],
      ),
    );
}

/** Any other test is its macro, which may read whatever it likes. */
function macroUses({ context, test, model, column, span, spanOf }: TestScene, home: MacroHome): Variant {
  const args: Dict = new Map<Value, Value>().set('model', model);
  for (const key in test.args) args.set(key, argumentValue(context, test.args[key] ?? null, spanOf(key)));
  if (column !== undefined) args.set('column_name', column);
  const macro = macroAt(context.host, context.root, home);
  const { globals, onMissing } = context.options;
  context.enclosing.push(span);
  const rendered = render(CALL_TEST, {
    globals: (name) => (name === 'test_macro' ? macro : name === 'test_arguments' ? args : globals(name)),
    onMissing,
  });
  context.enclosing.pop();
  report(context, rendered, span);
  return { kind: 'uses', fragment: relocated(rendered.fragment, span, home.name) };
}

function argumentValue(context: NodeContext, value: Json, span: Span): Value {
  if (isArray(value)) return value.map((item) => argumentValue(context, item, span));
  if (isObject(value))
    return new Map(Object.entries(value).map(([key, item]) => [key, argumentValue(context, item ?? null, span)]));
  if (typeof value !== 'string') return fromJson(value);
  if (!/[({]/.test(value)) return value;
  const request = /^\s*(\{\{\s*)?(ref|source)\s*\(.*\)\s*(\}\}\s*)?$/.test(value) ? parseRequest(value) : undefined;
  if (request) return refer(context, request, span);
  return evaluateAt(context, /^\s*(env_var|ref|var|source)\s*\(.+\)\s*$/.test(value) ? `{{ ${value} }}` : value, span);
}
