import { dataQuery } from '../host';
import { asObject, asText } from '../json';
import type { JsonObject } from '../types';
import type { YamlPath } from '../yaml/read';
import { itemsOf, propertyLevels, type Placed } from './properties';
import { nodeRecord, nodesOfKind } from './table';

export type ElementKind = 'entity' | 'dimension' | 'measure';

/** An entity, dimension or measure. Its paths start at the semantic model's entry. */
interface SemanticElement {
  readonly kind: ElementKind;
  readonly name: string;
  /** Its column in the semantic model's query: its name, unless an earlier element has that too. */
  readonly column: string;
  readonly nameAt: YamlPath;
  readonly expression: string;
  readonly expressionAt: YamlPath;
}

type Found = Omit<SemanticElement, 'column'>;

/** Since dbt 1.12 a semantic model may be written inside its model's entry. */
export function isInlineSemanticModel({ semantic_model: inline }: JsonObject): boolean {
  return inline === true || asObject(inline).enabled === true;
}

export function elementsOf(value: JsonObject): SemanticElement[] {
  const entry = { value, at: [] };
  const derived = { value: asObject(value.derived_semantics), at: ['derived_semantics'] };
  const found = isInlineSemanticModel(value)
    ? [
        ...onColumns(entry, 'entity'),
        ...listed(itemsOf(derived, 'entities'), 'entity'),
        ...onColumns(entry, 'dimension'),
        ...listed(itemsOf(derived, 'dimensions'), 'dimension'),
        ...listed(
          itemsOf(entry, 'metrics').filter((metric) => metric.value.agg),
          'measure',
        ),
      ]
    : [
        ...listed(itemsOf(entry, 'entities'), 'entity'),
        ...listed(itemsOf(entry, 'dimensions'), 'dimension'),
        ...listed(itemsOf(entry, 'measures'), 'measure'),
      ];
  return found.map((element, index) => {
    const shared = found.findIndex(({ name }) => name === element.name) < index;
    return { ...element, column: shared ? `${element.name}__${element.kind}` : element.name };
  });
}

/** The names in every semantic model, for metrics to look in. */
export const semanticNames = dataQuery('semanticNames', (host, root) =>
  nodesOfKind(host, root, 'semantic_model').map(({ id }) => {
    const record = nodeRecord(host, root, id);
    const elements = elementsOf((record && propertyLevels(host, root, record)[0]?.value) ?? {});
    return { id, elements: elements.map(({ kind, name, column }) => ({ kind, name, column })) };
  }),
);

function listed(items: readonly Placed[], kind: ElementKind): Found[] {
  return items.flatMap(({ value, at }) => {
    const name = asText(value.name);
    const expression = asText(value.expr);
    if (name === undefined) return [];
    return {
      kind,
      name,
      nameAt: [...at, 'name'],
      expression: expression ?? name,
      expressionAt: [...at, expression ? 'expr' : 'name'],
    };
  });
}

function onColumns(model: Placed, kind: ElementKind): Found[] {
  return itemsOf(model, 'columns').flatMap(({ value, at }) => {
    const expression = asText(value.name);
    const name = asText(asObject(value[kind]).name);
    if (expression === undefined || !value[kind]) return [];
    const expressionAt = [...at, 'name'];
    return {
      kind,
      name: name ?? expression,
      nameAt: name ? [...at, kind, 'name'] : expressionAt,
      expression,
      expressionAt,
    };
  });
}
