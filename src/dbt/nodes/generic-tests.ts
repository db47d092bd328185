import { fromJson, toRepr, toText } from '../../jinja';
import { oncePer } from '../../support/collections';
import { intern, internKey, perName } from '../../support/intern';
import { barrierQuery, type DbtHost } from '../host';
import { asList, asObject, asText, EMPTY, isArray, isObject } from '../json';
import { md5Hex } from '../md5';
import { projectFileAt, type ProjectFile } from '../project/files';
import type { Json, JsonObject, NodeEntry } from '../types';
import { valueAt, yamlFile, type YamlPath } from '../yaml/read';
import { columnEntries, propertyLevels, type Placed } from './properties';
import { foldersOf, type NodeRecord, type TestSubject, type YamlAddress } from './record';
import { recordsOfFile } from './table';

export interface GenericTest {
  readonly name: string;
  readonly namespace: string | undefined;
  readonly customName: string | undefined;
  readonly description: string | undefined;
  readonly args: JsonObject;
  readonly config: JsonObject;
  /** Where an argument or config is written, below the test's own entry. */
  readonly pathOf: (key: string) => YamlPath;
}

const CONFIG_KEYS = new Set(
  'severity tags enabled where limit warn_if error_if fail_calc store_failures store_failures_as meta database schema alias'.split(
    ' ',
  ),
);
const OTHER_KEYS = new Set(['name', 'description', 'config', 'arguments', 'test_name']);

export const genericTestsIn = barrierQuery('genericTests', (host, root, path): readonly NodeRecord[] => {
  const file = projectFileAt(host, root, path);
  if (file?.role !== 'properties') return [];
  const records = new Map<string, NodeRecord>();
  const collect = (target: NodeEntry, holder: Placed | undefined, column?: TestSubject['column']): void => {
    const key = holder?.value.data_tests ? 'data_tests' : 'tests';
    asList(holder?.value[key]).forEach((item, index) => {
      const test = readTest(item);
      if (!test || !holder) return;
      const entry = testEntry(test, target, column, file);
      const properties = { file: path, at: [...holder.at, key, index] };
      records.set(entry.id, { entry, properties, subject: { node: target.id, column } });
    });
  };
  for (const record of recordsOfFile(host, root, path)) {
    const { entry } = record;
    if (!['model', 'source', 'seed', 'snapshot'].includes(entry.kind)) continue;
    collect(
      entry,
      propertyLevels(host, root, record).findLast(({ value }) => value.data_tests ?? value.tests),
    );
    for (const column of columnEntries(host, root, record)) {
      collect(entry, column, {
        name: asText(column.value.name) ?? '',
        quoted: column.value.quote === true,
        at: column.at,
      });
    }
  }
  return [...records.values()];
});

export function genericTestAt(host: DbtHost, root: string, { file, at }: YamlAddress): GenericTest | undefined {
  return readTest(valueAt(yamlFile(host, root, file).content, at));
}

/** A test is a bare name, a name with a mapping under it, or a mapping with `test_name`. */
function readTest(item: Json | undefined): GenericTest | undefined {
  const { test } = isObject(item) ? testInMapping(item) : testNamed(asText(item) ?? '');
  return test;
}

const testInMapping = oncePer((entry: JsonObject) => ({ test: parseTest(entry, Object.keys(entry)[0]) }));
const testNamed = perName((name) => ({ test: parseTest(EMPTY, name || undefined) }));

function parseTest(entry: JsonObject, firstWord: string | undefined): GenericTest | undefined {
  const flat = asText(entry.test_name);
  const written = flat ?? firstWord;
  if (written === undefined) return undefined;
  const body = flat ? entry : asObject(entry[written]);
  const nestedArgs = asObject(body.arguments);
  const nestedConfig = asObject(body.config);
  const args: Record<string, Json | undefined> = {};
  const config: Record<string, Json | undefined> = {};
  for (const level of [body, nestedArgs]) {
    for (const key in level) if (!OTHER_KEYS.has(key)) (CONFIG_KEYS.has(key) ? config : args)[key] = level[key];
  }
  const dot = written.indexOf('.');
  return {
    name: intern(written.slice(dot + 1)),
    namespace: dot < 0 ? undefined : intern(written.slice(0, dot)),
    customName: asText(body.name),
    description: asText(body.description),
    args,
    config: Object.assign(config, nestedConfig),
    pathOf: (key) => [
      ...(flat ? [] : [written]),
      ...(key in nestedConfig ? ['config'] : key in nestedArgs ? ['arguments'] : []),
      key,
    ],
  };
}

/** Names and hashes a test as dbt does, so that its id matches the manifest's and works in a selector. */
function testEntry(test: GenericTest, target: NodeEntry, column: TestSubject['column'], file: ProjectFile): NodeEntry {
  const args = column ? { ...test.args, column_name: column.quoted ? `"${column.name}"` : column.name } : test.args;
  const { sourceName, version } = target;
  const subject = sourceName ? `${sourceName}_${target.name}` : target.name + (version ? `_v${version}` : '');
  const words = Object.keys(args)
    .sort()
    .flatMap((key): readonly (Json | undefined)[] => {
      const value = args[key] ?? null;
      return isArray(value) ? value : isObject(value) ? Object.values(value) : [value];
    })
    .map((part) => toText(fromJson(part ?? null)).replace(/\W+/g, '_'));
  const prefix = `${test.namespace ? `${test.namespace}_` : ''}${sourceName ? 'source_' : ''}`;
  const name = test.customName ?? `${prefix}${test.name}_${subject}_${words.join('__')}`;
  const call = sourceName
    ? `source('${sourceName}', '${target.name}')`
    : `ref('${target.name}'${version ? `, version='${version}'` : ''})`;
  const kwargs = { ...args, model: `{{ get_where_subquery(${call}) }}` };
  const hash = md5Hex(name + hashable({ kwargs, name: test.name, namespace: test.namespace ?? null })).slice(-10);
  return {
    id: internKey(`test.${file.package}.${name}.${hash}`),
    kind: 'test',
    name,
    package: file.package,
    file: file.path,
    packagePath: file.packagePath,
    language: 'yaml',
    fqn: [file.package, ...foldersOf(file.relative), name],
  };
}

function hashable(value: Json | undefined): string {
  if (isArray(value)) return `[${value.map(hashable).join(', ')}]`;
  if (!isObject(value)) return toRepr(toText(value ?? null));
  const entries = Object.keys(value)
    .sort()
    .map((key) => `${toRepr(key)}: ${hashable(value[key])}`);
  return `{${entries.join(', ')}}`;
}
