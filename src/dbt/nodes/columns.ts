import { parse } from 'csv-parse/sync';
import { dataQuery, type DbtHost } from '../host';
import { asObject, asText, own } from '../json';
import { catalogEntry, manifestEntry, type TableEntry } from '../project/artifacts';
import type { KnownColumn, KnownColumns, NodeEntry } from '../types';
import { nodeConfig } from './config';
import { nodeDetails } from './details';
import { nodeRelation } from './identity';
import { bareName } from './properties';
import { nodeEntry } from './table';

const SEPARATORS = [',', ';', '\t', '|'];
const SIMPLE_FIELD = /^(?:[^"]*|"[^"]*")$/;
const FIRST_LINES = /^((?:"[^"]*"|[^"\r\n]+|")*)[\r\n]*((?:"[^"]*("|$)|[^"\r\n]+)*)/;

/** The columns of a node that has no SQL to infer them from. */
export const knownColumns = dataQuery('knownColumns', (host, root, id): KnownColumns | undefined => {
  const entry = nodeEntry(host, root, id);
  if (entry?.kind === 'seed') return seedColumns(host, root, entry);
  if (entry?.kind !== 'source' && entry?.language !== 'python') return undefined;
  const details = nodeDetails(host, root, id);
  // A dotted name describes a field of a struct.
  const declared = details.columns.filter(({ name }) => !name.includes('.')).map(({ name, type }) => ({ name, type }));
  if (details.contract) return { columns: declared };
  const built = catalogColumns(host, root, id) ?? [];
  const builtNames = new Set(built.map(({ name }) => name.toLowerCase()));
  const columns = [...built, ...declared.filter(({ name }) => !builtNames.has(name.toLowerCase()))];
  if (entry.kind !== 'source') return { columns, open: 'The columns of a Python model are known only when it runs.' };
  if (built.length > 0) return { columns };
  return {
    columns: withRecorded(columns, currentColumns(host, root, id, manifestEntry(host, root, id)) ?? []),
    open: 'YAML need not list every column of a source. Run "dbt docs generate" or sync the warehouse for the full list.',
  };
});

/** A manifest holds what the YAML once said, so it only fills in what the YAML now leaves out. */
function withRecorded(declared: readonly KnownColumn[], recorded: readonly KnownColumn[]): KnownColumn[] {
  const others = new Map(
    recorded
      .filter(({ name }) => !name.includes('.'))
      .map(({ name, type }) => [bareName(name).toLowerCase(), { name: bareName(name), type }]),
  );
  const typed = declared.map(({ name, type }) => ({ name, type: type ?? others.get(name.toLowerCase())?.type }));
  for (const { name } of declared) others.delete(name.toLowerCase());
  return [...typed, ...others.values()];
}

export function catalogColumns(host: DbtHost, root: string, id: string): readonly KnownColumn[] | undefined {
  return currentColumns(host, root, id, catalogEntry(host, root, id));
}

/** What an artifact holds, unless the node has since been pointed at another table. */
function currentColumns(
  host: DbtHost,
  root: string,
  id: string,
  found: TableEntry | undefined,
): readonly KnownColumn[] | undefined {
  if (!found?.table) return found?.columns;
  return found.table.toLowerCase() === nodeRelation(host, root, id).identifier.text.toLowerCase()
    ? found.columns
    : undefined;
}

function seedColumns(host: DbtHost, root: string, entry: NodeEntry): KnownColumns {
  const { names } = seedHeader(host, root, entry.id);
  if (!names) return { columns: [], open: 'The header line of the seed cannot be read.' };
  const types = asObject(nodeConfig(host, root, entry.id).column_types);
  return { columns: names.map((name) => ({ name, type: asText(own(types, name)) })) };
}

export const seedHeader = dataQuery('seedHeader', (host, root, id): { names?: string[]; separator: string } => {
  const file = nodeEntry(host, root, id)?.file ?? '';
  const head = (host.readHead(file) ?? '').replace(/^\s*(sep=.[\r\n]+)?/, '');
  const [, line = '', next = ''] = FIRST_LINES.exec(head) ?? [];
  const separatorIn = (text: string): string | undefined =>
    SEPARATORS.find((candidate) => text.replace(/"[^"]*"/g, '').includes(candidate));
  const separator = asText(nodeConfig(host, root, id).delimiter) ?? separatorIn(line) ?? ',';
  const names = splitHeader(line, separator)?.map((name) => bareName(name.trim())) ?? [];
  // Spreadsheets leave separators after the last column.
  while (names.at(-1) === '') names.pop();
  const isTitle =
    names.length === 1 && (line.includes(separator) || /^(#|```)/.test(line) || separatorIn(next) === separator);
  return { names: names.length === 0 || isTitle ? undefined : names, separator };
});

function splitHeader(line: string, delimiter: string): string[] | undefined {
  // Exports often quote every name, and few names need it.
  const parts = line.split(delimiter);
  if (parts.every((part) => SIMPLE_FIELD.test(part))) return parts.map((part) => part.replaceAll('"', ''));
  try {
    return parse(line, { delimiter, trim: delimiter !== '\t', relax_quotes: true })[0];
  } catch {
    return undefined;
  }
}
