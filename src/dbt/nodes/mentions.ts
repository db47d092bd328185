import type { Span } from '../../text/span';
import type { DbtHost } from '../host';
import { asText } from '../json';
import type { YamlMention } from '../types';
import { yamlSpan } from '../yaml/places';
import { snapshotBlock } from './inline-config';
import { bareName, columnEntries } from './properties';
import { nodeRecord, recordsOfFile } from './table';

/** The names of nodes and of their columns in a property file. */
export function yamlMentions(host: DbtHost, root: string, path: string): readonly YamlMention[] {
  return recordsOfFile(host, root, path).flatMap((record) => {
    const { entry, properties } = record;
    // A semantic model inside a model's entry has no name of its own there.
    if (properties?.file !== path || (entry.kind === 'semantic_model' && properties.at[0] === 'models')) return [];
    const columns = columnEntries(host, root, record).map(({ value, at }) => {
      const written = asText(value.name) ?? '';
      const column = bareName(written);
      const { start, end } = yamlSpan(host, root, path, [...at, 'name']);
      const quotes = column === written ? 0 : (end - start - column.length) >> 1;
      return { span: { start: start + quotes, end: end - quotes }, node: entry.id, column };
    });
    return [{ span: yamlSpan(host, root, path, [...properties.at, 'name']), node: entry.id }, ...columns];
  });
}

/** Where a node is named in the file that defines it; empty for one that is a whole file. */
export function nodeSpan(host: DbtHost, root: string, id: string): Span {
  const record = nodeRecord(host, root, id);
  if (record?.entry.language === 'yaml' && record.properties) {
    const { file, at } = record.properties;
    return yamlSpan(host, root, file, record.subject ? at : [...at, 'name']);
  }
  return (record && snapshotBlock(host, record.entry)?.nameSpan) ?? { start: 0, end: 0 };
}
