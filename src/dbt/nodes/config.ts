import { flatten, NONE } from '../../support/collections';
import { perName } from '../../support/intern';
import { evaluateJson, isHookKey, projectEvaluator, propertyEvaluator } from '../context/evaluate';
import { dataQuery, splitKey, type DbtHost } from '../host';
import { asList, asObject, asText, EMPTY, isObject } from '../json';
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
  const inline = entry.language === 'sql' || entry.language === 'python' ? inlineConfigs(host, root, entry) : NONE;
  const last = entry.package === rootName ? NONE : projectLevels(host, root, rootName, entry);
  return mergeConfigs(outerLevels(host, root, entry).concat(inline, last));
});

/** All that comes before the node's own `config()`. */
export function outerLevels(host: DbtHost, root: string, entry: NodeEntry): JsonObject[] {
  const evaluator = propertyEvaluator(host, root, entry.package);
  const defaults: JsonObject[] = [{ materialized: MATERIALIZED[entry.kind] }];
  return defaults.concat(
    projectLevels(host, root, entry.package, entry),
    yamlLevels(host, root, entry).map((level) => asObject(evaluateJson(level, evaluator))),
  );
}

export function mergeConfigs(levels: readonly JsonObject[]): JsonObject {
  const merged: Record<string, Json> = {};
  for (const level of levels) {
    for (const written in level) {
      const value = level[written];
      if (value === undefined || written === '__proto__') continue;
      const { key, joins } = ruleFor(written);
      const earlier = merged[key];
      if (joins === 'lists') merged[key] = asList(earlier).concat(asList(value));
      else if (joins === 'mappings')
        merged[key] = earlier ? { ...asObject(earlier), ...asObject(value) } : asObject(value);
      else merged[key] = value;
    }
  }
  return merged;
}

/** Every hook's SQL, with its Jinja as written. */
export function hooksOf(config: JsonObject): string[] {
  return asList(config['pre-hook'])
    .concat(asList(config['post-hook']))
    .flatMap((hook) => asText(asObject(hook).sql ?? hook) ?? []);
}

const ruleFor = perName((written) => {
  const key = isHookKey(written) ? written.replace('_', '-') : (SYNONYMS.get(written) ?? written);
  return {
    key,
    joins: key === 'tags' || isHookKey(key) ? 'lists' : MERGED_KEYS.has(key) ? 'mappings' : undefined,
  } as const;
});

function yamlLevels(host: DbtHost, root: string, { id, kind, language }: NodeEntry): JsonObject[] {
  if (kind === 'test' && language === 'yaml') {
    const address = nodeRecord(host, root, id)?.properties;
    return [(address && genericTestAt(host, root, address)?.config) ?? EMPTY];
  }
  return flatten(nodeProperties(host, root, id).map(({ meta, tags, config }) => [{ meta, tags }, asObject(config)]));
}

/** The configs met on the way down a section of dbt_project.yml, along the node's package, folders and name. */
function projectLevels(host: DbtHost, root: string, owner: string, { kind, fqn }: NodeEntry): JsonObject[] {
  const levels: JsonObject[] = [];
  let tree: ConfigTree | undefined = projectSection(host, root, `${SECTIONS[kind]}.${owner}`);
  for (let depth = 0; tree; depth++) {
    levels.push(tree.config);
    const name = fqn[depth] ?? '';
    tree = Object.hasOwn(tree.children, name) ? tree.children[name] : undefined;
  }
  return levels;
}

interface ConfigTree {
  readonly config: JsonObject;
  readonly children: Readonly<Record<string, ConfigTree>>;
}

/** A key is a config when it starts with `+` or holds no mapping, and otherwise a package, folder or node. */
function configTree(written: JsonObject): ConfigTree {
  const config: Record<string, Json | undefined> = {};
  const children: Record<string, ConfigTree> = {};
  for (const [key, value] of Object.entries(written)) {
    if (isObject(value) && !key.startsWith('+')) children[key] = configTree(value);
    else config[key.replace(/^\+\s*/, '')] = value;
  }
  return { config, children };
}

const projectSection = dataQuery('projectSection', (host, root, key): ConfigTree => {
  const [section, owner] = splitKey(key);
  const file = projectFile(host, root, packageNamed(host, root, owner)?.folder);
  const written =
    file[section] ?? file[section.replace('_', '-')] ?? (section === 'data_tests' ? file.tests : undefined);
  return configTree(asObject(evaluateJson(written, projectEvaluator(host, root))));
});
