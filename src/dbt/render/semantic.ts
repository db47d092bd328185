import type { Span } from '../../text/span';
import type { NodeContext } from '../context/node-context';
import { refer } from '../context/references';
import { asList, asObject, asText, asTexts } from '../json';
import { elementsOf, isInlineSemanticModel, semanticNames, type ElementKind } from '../nodes/semantic-elements';
import type { Json } from '../types';
import { valueAt, type YamlPath } from '../yaml/read';
import { gapProblem, referTo, type Draft } from './draft';
import { yamlEntry, YamlSql } from './yaml-sql';

const MEASURE_INPUTS: readonly YamlPath[] = [
  ['type_params', 'measure'],
  ['type_params', 'conversion_type_params', 'base_measure'],
  ['type_params', 'conversion_type_params', 'conversion_measure'],
];
const METRIC_INPUTS: readonly YamlPath[] = [
  ...['numerator', 'denominator', 'metrics'].map((key) => ['type_params', key]),
  ['type_params', 'cumulative_type_params', 'metric'],
  ...['numerator', 'denominator', 'input_metric', 'input_metrics', 'base_metric', 'conversion_metric'].map((key) => [
    key,
  ]),
];

export function renderExposure(context: NodeContext): Draft {
  const { value, spanOf } = yamlEntry(context);
  asList(value.depends_on).forEach((item, index) => referTo(context, asText(item) ?? '', spanOf('depends_on', index)));
  return {};
}

/** A query with a column for each entity, dimension and measure. */
export function renderSemanticModel(context: NodeContext): Draft {
  const { value, spanOf } = yamlEntry(context);
  const span = spanOf('semantic_model' in value ? 'semantic_model' : 'model');
  const model = isInlineSemanticModel(value)
    ? refer(context, { kind: 'ref', name: asText(value.name) ?? '' }, span)
    : referTo(context, asText(value.model) ?? '', span);
  if (!model) return {};
  const sql = new YamlSql(context, spanOf('name')).write('select ');
  const elements = elementsOf(value);
  elements.forEach(({ column, nameAt, expression, expressionAt }, index) => {
    if (index > 0) sql.write(', ');
    sql.expression(expression, spanOf(...expressionAt));
    if (column !== expression) sql.write(' as ').write(column, spanOf(...nameAt));
  });
  sql.write(elements.length > 0 ? ' from ' : '1 from ').write(model.text(), span);
  return { variants: [{ kind: 'full', fragment: sql.fragment() }] };
}

export function renderMetric(context: NodeContext): Draft {
  const { value, spanOf } = yamlEntry(context);
  const inputs = (paths: readonly YamlPath[], use: (name: string, span: Span) => void): void => {
    for (const path of paths) {
      asList(valueAt(value, path)).forEach((input, index) => {
        const span = spanOf(...path, index, 'name');
        use(asText(asObject(input).name ?? input) ?? '', span);
        useFilter(context, asObject(input).filter, span);
      });
    }
  };
  // A measure with `create_metric`, or a metric written inside a model, is both.
  if (value.agg) useElement(context, 'measure', context.entry.name, spanOf('name'));
  inputs(MEASURE_INPUTS, (name, span) => useElement(context, 'measure', name, span));
  inputs(METRIC_INPUTS, (name, span) => refer(context, { kind: 'metric', name }, span));
  useFilter(context, value.filter, spanOf('filter'));
  // Before dbt 1.6 a metric named its model itself.
  if (typeof value.model === 'string') referTo(context, value.model, spanOf('model'));
  return {};
}

export function renderSavedQuery(context: NodeContext): Draft {
  const { value, spanOf } = yamlEntry(context);
  const query = asObject(value.query_params);
  asTexts(query.metrics).forEach((name, index) =>
    refer(context, { kind: 'metric', name }, spanOf('query_params', 'metrics', index)),
  );
  for (const key of ['group_by', 'where']) {
    asList(query[key]).forEach((item, index) => useFilter(context, item, spanOf('query_params', key, index)));
  }
  return {};
}

/** Filters name elements as `Dimension('order_id__is_food')`: the entities on the way, then the element. */
function useFilter(context: NodeContext, filter: Json | undefined, span: Span): void {
  for (const [, kind, path = ''] of asTexts(filter)
    .join('\n')
    .matchAll(/(Dimension|Entity|Metric)\(\s*['"](\w+)/g)) {
    const [name = '', entity] = path
      .replace(/__(day|week|month|quarter|year|hour|minute|second)$/, '')
      .split('__')
      .reverse();
    if (kind === 'Metric') refer(context, { kind: 'metric', name: path }, span);
    else if (name !== 'metric_time')
      useElement(context, kind === 'Entity' ? 'entity' : 'dimension', name, span, entity);
  }
}

function useElement(context: NodeContext, kind: ElementKind, name: string, span: Span, entity?: string): void {
  const { host, root } = context;
  const holders = semanticNames(host, root).flatMap(({ id, elements }) => {
    const column = elements.find((element) => element.kind === kind && element.name === name)?.column;
    const reached = elements.some((element) => element.kind === 'entity' && element.name === entity);
    return column === undefined ? [] : { id, column, reached };
  });
  if (holders.length === 0) context.problems.push(gapProblem(span, `No semantic model has the ${kind} "${name}".`));
  for (const { id, column } of holders.some(({ reached }) => reached)
    ? holders.filter(({ reached }) => reached)
    : holders) {
    context.references.push({
      kind: 'depends',
      span,
      names: [name],
      node: { root, id },
      relation: undefined,
      text: `${id}.${name}`,
      columns: [column],
    });
  }
}
