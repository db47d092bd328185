import { dataQuery, type DbtHost } from '../host';
import { asList, asObject, asText, asTexts, EMPTY, omit } from '../json';
import type { JsonObject } from '../types';
import { valueAt, yamlFile, type YamlPath } from '../yaml/read';
import type { NodeRecord } from './record';
import { nodeRecord } from './table';

export interface Placed {
  readonly value: JsonObject;
  readonly at: YamlPath;
}

/** The YAML entries that speak of a node, the most general first: a source then its table, a model then its version. */
export function propertyLevels(host: DbtHost, root: string, { entry, properties }: NodeRecord): Placed[] {
  if (!properties) return [];
  const { content } = yamlFile(host, root, properties.file);
  const placed = (at: YamlPath): Placed => ({ value: asObject(valueAt(content, at)), at });
  const main = placed(properties.at);
  if (entry.kind === 'source') return [placed(properties.at.slice(0, 2)), main];
  if (entry.version === undefined) return [main];
  return [main, ...itemsOf(main, 'versions').filter(({ value }) => asText(value.v) === entry.version)];
}

const LISTS = new Set(['columns', 'tables', 'versions']);

/** The same without places or columns, so that it stays equal while those are edited. */
export const nodeProperties = dataQuery('properties', (host, root, id): readonly JsonObject[] => {
  const record = nodeRecord(host, root, id);
  const levels = record ? propertyLevels(host, root, record) : [];
  return levels.map(({ value }) => omit(value, LISTS));
});

/** A column named for a keyword is often written with the quotes that SQL needs, in YAML and in a seed's header. */
export function bareName(written: string): string {
  return written.startsWith('"') || written.startsWith('`') ? (/^(.)(.+)\1$/.exec(written)?.[2] ?? written) : written;
}

export function itemsOf({ value, at }: Placed, key: string): Placed[] {
  return asList(value[key]).map((item, index) => ({ value: asObject(item), at: [...at, key, index] }));
}

/** A node's column entries. A version takes those of its model that it does not exclude, and adds its own. */
export function columnEntries(host: DbtHost, root: string, record: NodeRecord): Placed[] {
  // The columns beside a semantic model are those of its model.
  if (record.entry.kind === 'semantic_model') return [];
  const levels = propertyLevels(host, root, record).map((level) => itemsOf(level, 'columns'));
  const first = levels[0];
  const second = levels[1];
  const isColumn = ({ value }: Placed): boolean => asText(value.name) !== undefined;
  if (!first || !second) return first?.filter(isColumn) ?? [];
  const { include = 'all', exclude } = second.find((item) => !isColumn(item))?.value ?? EMPTY;
  const added = second.filter(isColumn);
  const dropped = [...asTexts(exclude), ...added.map(({ value }) => asText(value.name))];
  const inherited = first.filter(isColumn).filter(({ value }) => {
    const name = asText(value.name) ?? '';
    return (include === 'all' || include === '*' || asTexts(include).includes(name)) && !dropped.includes(name);
  });
  return [...inherited, ...added];
}
