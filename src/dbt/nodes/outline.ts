import { evaluateName, propertyEvaluator } from '../context/evaluate';
import { barrierQuery } from '../host';
import { asList, asObject, asText } from '../json';
import { projectFileAt } from '../project/files';
import type { Json, JsonObject, NodeKind } from '../types';
import { yamlFile, type YamlPath } from '../yaml/read';
import { foldersOf, SECTIONS, type NodeRecord } from './record';
import { isInlineSemanticModel } from './semantic-elements';

/** A YAML entry that describes a node which another file defines. */
export interface Patch {
  readonly kind: NodeKind;
  readonly name: string;
  readonly at: YamlPath;
  readonly versions: readonly {
    readonly version: string;
    readonly stem: string | undefined;
    readonly latest: boolean;
  }[];
}

const PATCHED_KINDS = ['model', 'seed', 'snapshot', 'analysis', 'test'] as const;
const DEFINED_KINDS = ['snapshot', 'exposure', 'semantic_model', 'metric', 'saved_query'] as const;

/** The names in a property file. Editing a description or a column leaves it equal. */
export const yamlOutline = barrierQuery('yamlOutline', (host, root, path) => {
  const records: NodeRecord[] = [];
  const patches: Patch[] = [];
  const file = projectFileAt(host, root, path);
  if (!file) return { records, patches };
  const { content } = yamlFile(host, root, path);
  const evaluator = propertyEvaluator(host, root, file.package);
  const named = (list: Json | undefined, at: YamlPath): { name: string; value: JsonObject; at: YamlPath }[] =>
    asList(list).flatMap((item, index) => {
      const name = evaluateName(asObject(item).name, evaluator);
      return name === undefined ? [] : { name, value: asObject(item), at: [...at, index] };
    });
  const section = (kind: NodeKind): ReturnType<typeof named> => named(content[SECTIONS[kind]], [SECTIONS[kind]]);
  const define = (kind: NodeKind, name: string, at: YamlPath, sourceName?: string): void => {
    const names = sourceName === undefined ? [name] : [sourceName, name];
    const id = [kind, file.package, ...names].join('.');
    const fqn = [file.package, ...foldersOf(file.relative), ...names];
    const entry = {
      id,
      kind,
      name,
      package: file.package,
      file: path,
      packagePath: file.packagePath,
      language: 'yaml',
      fqn,
      sourceName,
    } as const;
    records.push({ entry, properties: { file: path, at } });
  };

  for (const source of section('source')) {
    for (const { name, at } of named(source.value.tables, [...source.at, 'tables']))
      define('source', name, at, source.name);
  }
  for (const kind of DEFINED_KINDS) {
    for (const { name, value, at } of section(kind)) if (kind !== 'snapshot' || value.relation) define(kind, name, at);
  }
  for (const model of section('semantic_model')) {
    for (const { name, value, at } of named(model.value.measures, [...model.at, 'measures'])) {
      if (value.create_metric === true) define('metric', name, at);
    }
  }
  for (const model of section('model').filter(({ value }) => isInlineSemanticModel(value))) {
    define('semantic_model', asText(asObject(model.value.semantic_model).name) ?? model.name, model.at);
    for (const { name, at } of named(model.value.metrics, [...model.at, 'metrics'])) define('metric', name, at);
  }
  for (const kind of PATCHED_KINDS) {
    for (const { name, value, at } of section(kind)) {
      if (kind !== 'snapshot' || !value.relation) patches.push({ kind, name, at, versions: versionsOf(value) });
    }
  }
  return { records, patches };
});

function versionsOf(model: JsonObject): Patch['versions'] {
  const listed = asList(model.versions).map((item) => ({
    version: asText(asObject(item).v) ?? '',
    stem: asText(asObject(item).defined_in),
  }));
  if (listed.length === 0) return [];
  const highest = listed.map(({ version }) => version).sort((a, b) => Number(a) - Number(b) || (a < b ? -1 : 1));
  const latest = asText(model.latest_version) ?? highest.at(-1);
  return listed.map((item) => ({ ...item, latest: item.version === latest }));
}
