import { isEmpty } from '../../support/collections';
import { evaluateJson, startupEvaluator } from '../context/evaluate';
import { dataQuery, objectQuery, type DbtHost } from '../host';
import { asObject, asText, EMPTY, own } from '../json';
import { joinPath } from '../paths';
import type { Json, JsonObject, KnownColumn } from '../types';
import { projectFile } from './packages';

export interface TableEntry {
  readonly table: string | undefined;
  readonly columns: readonly KnownColumn[];
}

export const targetFolder = dataQuery('targetFolder', (host, root) => {
  const configured = asText(evaluateJson(projectFile(host, root)['target-path'], startupEvaluator(host, root)));
  return joinPath(root, host.env('DBT_TARGET_PATH') ?? configured ?? 'target');
});

// A manifest may run to 100 MB, most of which is in the files too. Only its opening metadata and its sources are parsed.

export const manifestAdapter = dataQuery('manifestAdapter', (host, root) => {
  const head = host.readHead(manifestPath(host, root)) ?? '';
  return /"adapter_type"\s*:\s*"(\w+)"/.exec(head)?.[1];
});

function manifestPath(host: DbtHost, root: string): string {
  return joinPath(targetFolder(host, root), 'manifest.json');
}

const manifestSources = objectQuery('manifestSources', (host, root): JsonObject => {
  const text = host.readText(manifestPath(host, root)) ?? '';
  const opening = /"sources"\s*:\s*(?=\{\s*"source\.)/.exec(text);
  return (opening && parseObject(objectAt(text, opening.index + opening[0].length))) ?? EMPTY;
});

export const manifestEntry = dataQuery('manifestEntry', (host, root, id): TableEntry | undefined => {
  const entry = asObject(own(manifestSources(host, root), id));
  return tableEntry(asText(entry.identifier ?? entry.name), asObject(entry.columns), 'data_type');
});

/** The text of the JSON object that opens at an offset; empty when it is never closed. */
function objectAt(text: string, start: number): string {
  const piece = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g;
  piece.lastIndex = start;
  let depth = 0;
  for (let found = piece.exec(text); found; found = piece.exec(text)) {
    if (found[0] === '{') depth++;
    else if (found[0] === '}' && --depth === 0) return text.slice(start, piece.lastIndex);
  }
  return '';
}

export const catalogFile = objectQuery('catalogFile', (host, root) => {
  const path = joinPath(targetFolder(host, root), 'catalog.json');
  const content = parseObject(host.readText(path) ?? '{}');
  return { path, content: content ?? EMPTY, broken: !content };
});

const hasCatalog = dataQuery('hasCatalog', (host, root) => !isEmpty(catalogFile(host, root).content));

export function catalogEntry(host: DbtHost, root: string, id: string): TableEntry | undefined {
  return hasCatalog(host, root) ? entryInCatalog(host, root, id) : undefined;
}

const entryInCatalog = dataQuery('catalogEntry', (host, root, id): TableEntry | undefined => {
  const { nodes, sources } = catalogFile(host, root).content;
  const entry = asObject(own(asObject(id.startsWith('source.') ? sources : nodes), id));
  return tableEntry(asText(asObject(entry.metadata).name), asObject(entry.columns), 'type');
});

function tableEntry(table: string | undefined, listed: JsonObject, typeKey: string): TableEntry | undefined {
  const columns = Object.entries(listed)
    .map(([key, value]) => ({ key, column: asObject(value) }))
    .sort((left, right) => Number(left.column.index ?? 0) - Number(right.column.index ?? 0))
    .map(({ key, column }) => ({ name: asText(column.name) ?? key, type: asText(column[typeKey]) }))
    // BigQuery lists each field of a struct as a column too.
    .filter(({ name }) => !name.includes('.') || !own(listed, name.slice(0, name.indexOf('.'))));
  return columns.length > 0 ? { table, columns } : undefined;
}

function parseObject(text: string): JsonObject | undefined {
  try {
    return asObject(JSON.parse(text.replace(/^\uFEFF/, '')) as Json);
  } catch {
    return undefined;
  }
}
