import type { Span } from '../../text/span';
import type { NodeContext } from '../context/node-context';
import { refer } from '../context/references';
import { dataQuery } from '../host';
import { asList, asObject, asText, asTexts } from '../json';
import { nodeProperties } from '../nodes/properties';
import { nodesOfKind } from '../nodes/table';
import type { Json } from '../types';
import { valueAt, type YamlPath } from '../yaml/read';
import { gapProblem, referTo, type Draft } from './draft';
import { yamlEntry, YamlSql } from './yaml-sql';

const ELEMENT_LISTS = ['entities', 'dimensions', 'measures'] as const;
type ElementList = (typeof ELEMENT_LISTS)[number];

const MEASURE_INPUTS: readonly YamlPath[] = [
  ['measure'],
  ['conversion_type_params', 'base_measure'],
  ['conversion_type_params', 'conversion_measure'],
];
const METRIC_INPUTS: readonly YamlPath[] = [
  ['numerator'],
  ['denominator'],
  ['metrics'],
  ['cumulative_type_params', 'metric'],
];

export function renderExposure(context: NodeContext): Draft {
  const { value, spanOf } = yamlEntry(context);
  asList(value.depends_on).forEach((item, index) => referTo(context, asText(item) ?? '', spanOf('depends_on', index)));
  return {};
}

/** A query with a column for each entity, dimension and measure. */
export function renderSemanticModel(context: NodeContext): Draft {
  const { value, spanOf } = yamlEntry(context);
  const model = referTo(context, asText(value.model) ?? '', spanOf('model'));
  if (!model) return {};
  const sql = new YamlSql(context, spanOf('name')).write('select ');
  const written = new Set<string>();
  for (const list of ELEMENT_LISTS) {
    asList(value[list]).forEach((item, index) => {
      const name = asText(asObject(item).name);
      const expression = asText(asObject(item).expr);
      if (name === undefined) return;
      // A measure may share its name with a dimension, and a query's columns may not.
      const alias = written.has(name) ? `${name}__${list}` : name;
      if (written.size > 0) sql.write(', ');
      written.add(alias);
      sql.expression(expression ?? name, spanOf(list, index, expression === undefined ? 'name' : 'expr'));
      if (expression !== undefined || alias !== name) sql.write(' as ').write(alias, spanOf(list, index, 'name'));
    });
  }
  sql.write(written.size > 0 ? ' from ' : '1 from ').write(model.text(), spanOf('model'));
  return { variants: [{ kind: 'full', fragment: sql.fragment() }] };
}

export function renderMetric(context: NodeContext): Draft {
  const { value, spanOf } = yamlEntry(context);
  const inputs = (paths: readonly YamlPath[], use: (name: string, span: Span) => void): void => {
    for (const path of paths) {
      asList(valueAt(value, ['type_params', ...path])).forEach((input, index) => {
        const span = spanOf('type_params', ...path, index, 'name');
        use(asText(asObject(input).name ?? input) ?? '', span);
        useFilter(context, asObject(input).filter, span);
      });
    }
  };
  if (value.create_metric === true) useElement(context, 'measures', context.entry.name, spanOf('name'));
  inputs(MEASURE_INPUTS, (name, span) => useElement(context, 'measures', name, span));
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
      useElement(context, kind === 'Entity' ? 'entities' : 'dimensions', name, span, entity);
  }
}

function useElement(context: NodeContext, list: ElementList, name: string, span: Span, entity?: string): void {
  const { host, root } = context;
  const holders = semanticElements(host, root).filter((model) => model[list].includes(name));
  const reached = holders.filter(({ entities }) => entity !== undefined && entities.includes(entity));
  if (holders.length === 0)
    context.problems.push(gapProblem(span, `No semantic model has "${name}" among its ${list}.`));
  for (const model of reached.length > 0 ? reached : holders) {
    const shared = ELEMENT_LISTS.slice(0, ELEMENT_LISTS.indexOf(list)).some((earlier) => model[earlier].includes(name));
    const columns = [shared ? `${name}__${list}` : name];
    context.references.push({
      kind: 'depends',
      span,
      names: [name],
      node: { root, id: model.id },
      relation: undefined,
      text: `${model.id}.${name}`,
      columns,
    });
  }
}

const semanticElements = dataQuery('semanticElements', (host, root) =>
  nodesOfKind(host, root, 'semantic_model').map(({ id }) => {
    const [model = {}] = nodeProperties(host, root, id);
    const names = (list: ElementList): string[] =>
      asList(model[list]).flatMap((item) => asText(asObject(item).name) ?? []);
    return { id, entities: names('entities'), dimensions: names('dimensions'), measures: names('measures') };
  }),
);
