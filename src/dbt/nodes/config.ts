import { evaluateJson, isHookKey, projectGlobals, propertyGlobals } from '../context/base';
import { dataQuery, type DbtHost } from '../host';
import { asList, asObject, EMPTY, isObject, own } from '../json';
import { packageNamed, projectFile, projectName } from '../project/packages';
import type { Json, JsonObject, NodeEntry } from '../types';
import { genericTestAt } from './generic-tests';
import { inlineConfigs } from './inline-config';
import { nodeProperties } from './properties';
import { SECTIONS } from './record';
import { nodeEntry, nodeRecord } from './table';

const MERGED_KEYS = new Set(['meta', 'quoting', 'column_types', 'docs', 'contract', 'grants', 'persist_docs']);
const SYNONYMS = new Map([
  ['project', 'database'],
  ['dataset', 'schema'],
  ['catalog', 'database'],
]);
const MATERIALIZED: Partial<Record<NodeEntry['kind'], string>> = {
  model: 'view',
  seed: 'seed',
  snapshot: 'snapshot',
  test: 'test',
};

/** In dbt's order: the node's package, its YAML, its own `config()`, and for a package's node the root project last. */
export const nodeConfig = dataQuery('config', (host, root, id): JsonObject => {
  const entry = nodeEntry(host, root, id);
  if (!entry) return EMPTY;
  const rootName = projectName(host, root);
  return mergeConfigs([
    outerConfig(host, root, id),
    ...(entry.language === 'sql' || entry.language === 'python' ? inlineConfigs(host, root, entry) : []),
    ...(entry.package === rootName ? [] : projectLevels(host, root, rootName, entry)),
  ]);
});

/** All that comes before the node's own `config()`. */
export const outerConfig = dataQuery('outerConfig', (host, root, id): JsonObject => {
  const entry = nodeEntry(host, root, id);
  if (!entry) return EMPTY;
  const globals = propertyGlobals(host, root, entry.package);
  return mergeConfigs([
    { materialized: MATERIALIZED[entry.kind] },
    ...projectLevels(host, root, entry.package, entry),
    ...yamlLevels(host, root, entry).map((level) => asObject(evaluateJson(level, globals))),
  ]);
});

export function mergeConfigs(levels: readonly JsonObject[]): JsonObject {
  const merged: Record<string, Json> = {};
  for (const level of levels) {
    for (const [written, value] of Object.entries(level)) {
      if (value === undefined || written === '__proto__') continue;
      const key = isHookKey(written) ? written.replace('_', '-') : (SYNONYMS.get(written) ?? written);
      if (key === 'tags' || isHookKey(key)) merged[key] = [...asList(merged[key]), ...asList(value)];
      else merged[key] = MERGED_KEYS.has(key) ? { ...asObject(merged[key]), ...asObject(value) } : value;
    }
  }
  return merged;
}

function yamlLevels(host: DbtHost, root: string, { id, kind, language }: NodeEntry): JsonObject[] {
  if (kind === 'test' && language === 'yaml') {
    const address = nodeRecord(host, root, id)?.properties;
    return [(address && genericTestAt(host, root, address)?.config) ?? EMPTY];
  }
  return nodeProperties(host, root, id).flatMap(({ meta, tags, config }) => [{ meta, tags }, asObject(config)]);
}

/** The configs met on the way down a section of dbt_project.yml, along the node's package, folders and name. */
function projectLevels(host: DbtHost, root: string, owner: string, { kind, fqn }: NodeEntry): JsonObject[] {
  const levels: JsonObject[] = [];
  let tree: Json | undefined = projectSection(host, root, `${SECTIONS[kind]}.${owner}`);
  for (let depth = 0; isObject(tree); depth++) {
    const level: Record<string, Json | undefined> = {};
    for (const key in tree) {
      if (key.startsWith('+')) level[key.slice(1).trim()] = tree[key];
      else if (!isObject(tree[key])) level[key] = tree[key];
    }
    levels.push(level);
    tree = own(tree, fqn[depth] ?? '');
  }
  return levels;
}

const projectSection = dataQuery('projectSection', (host, root, key): JsonObject => {
  const [section = '', owner = ''] = key.split('.');
  const file = projectFile(host, root, packageNamed(host, root, owner)?.folder);
  const written =
    file[section] ?? file[section.replace('_', '-')] ?? (section === 'data_tests' ? file.tests : undefined);
  return asObject(evaluateJson(written, projectGlobals(host, root)));
});
