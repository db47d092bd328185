import { isEmpty } from '../../support/collections';
import { evaluateJson, startupEvaluator } from '../context/evaluate';
import { dataQuery, objectQuery, type DbtHost } from '../host';
import { asObject, asText, EMPTY, own } from '../json';
import { joinPath } from '../paths';
import type { Json, JsonObject, KnownColumn } from '../types';
import { projectFile } from './packages';

interface CatalogEntry {
  readonly table: string | undefined;
  readonly columns: readonly KnownColumn[];
}

export const targetFolder = dataQuery('targetFolder', (host, root) => {
  const configured = asText(evaluateJson(projectFile(host, root)['target-path'], startupEvaluator(host, root)));
  return joinPath(root, host.env('DBT_TARGET_PATH') ?? configured ?? 'target');
});

/** A manifest may run to 100 MB, and all else in it is in the files, so only its opening metadata is read. */
export const manifestAdapter = dataQuery('manifestAdapter', (host, root) => {
  const head = host.readHead(joinPath(targetFolder(host, root), 'manifest.json')) ?? '';
  return /"adapter_type"\s*:\s*"(\w+)"/.exec(head)?.[1];
});

export const catalogFile = objectQuery('catalogFile', (host, root) => {
  const path = joinPath(targetFolder(host, root), 'catalog.json');
  const content = parseObject(host.readText(path) ?? '{}');
  return { path, content: content ?? EMPTY, broken: !content };
});

const hasCatalog = dataQuery('hasCatalog', (host, root) => !isEmpty(catalogFile(host, root).content));

export function catalogEntry(host: DbtHost, root: string, id: string): CatalogEntry | undefined {
  return hasCatalog(host, root) ? entryInCatalog(host, root, id) : undefined;
}

const entryInCatalog = dataQuery('catalogEntry', (host, root, id): CatalogEntry | undefined => {
  const { nodes, sources } = catalogFile(host, root).content;
  const entry = asObject(own(asObject(id.startsWith('source.') ? sources : nodes), id));
  const columns = Object.entries(asObject(entry.columns))
    .map(([key, value]) => ({ key, column: asObject(value) }))
    .sort((left, right) => Number(left.column.index ?? 0) - Number(right.column.index ?? 0))
    .map(({ key, column }) => ({ name: asText(column.name) ?? key, type: asText(column.type) }))
    // BigQuery lists each field of a struct as a column too.
    .filter(({ name }) => !name.includes('.') || !own(asObject(entry.columns), name.slice(0, name.indexOf('.'))));
  return columns.length > 0 ? { table: asText(asObject(entry.metadata).name), columns } : undefined;
});

function parseObject(text: string): JsonObject | undefined {
  try {
    return asObject(JSON.parse(text.replace(/^\uFEFF/, '')) as Json);
  } catch {
    return undefined;
  }
}
