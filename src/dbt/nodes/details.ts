import { hostFunction, parseTemplate, toText, type Globals } from '../../jinja';
import { NONE } from '../../support/collections';
import { propertyGlobals } from '../context/base';
import { evaluateJson, evaluateText, type Evaluator } from '../context/evaluate';
import { barrierQuery, dataQuery, objectQuery, splitKey, type DbtHost } from '../host';
import { asFlag, asList, asObject, asText, asTexts, isObject } from '../json';
import { filesWithRole } from '../project/files';
import type { DeclaredColumn, Incremental, Json, JsonObject, NodeDetails, Owner } from '../types';
import { yamlFile } from '../yaml/read';
import { mergeConfigs, nodeConfig } from './config';
import { genericTestAt } from './generic-tests';
import { bareName, columnEntries, nodeProperties } from './properties';
import { nodeRecord } from './table';

export const nodeDetails = dataQuery('details', (host, root, id): NodeDetails => {
  const record = nodeRecord(host, root, id);
  const config = nodeConfig(host, root, id);
  const evaluator: Evaluator = (text) => describedValue(host, root, `${record?.entry.package ?? ''}.${text}`);
  const levels = record?.subject ? [] : nodeProperties(host, root, id);
  const written = levels.at(-1) ?? {};
  const test = record?.subject && record.properties && genericTestAt(host, root, record.properties);
  const description =
    test?.description ?? written.description ?? (record?.entry.version ? levels[0]?.description : undefined);
  const meta = asObject(config.meta);
  const group = asText(config.group ?? levels[0]?.group);
  const owners = [written.owner, meta.owner ?? meta.owners, group && groupOwner(host, root, group)];
  return {
    config,
    description: describe(description, evaluator),
    owners: owners.some(Boolean) ? owners.flatMap(ownersOf) : NONE,
    tags: [...new Set(asTexts(config.tags))],
    meta,
    columns: record ? columnEntries(host, root, record).map(({ value }) => declaredColumn(value, evaluator)) : [],
    contract: asFlag(asObject(config.contract).enforced) === true,
    incremental: config.materialized === 'incremental' ? incrementalOf(config) : undefined,
    propertiesFile: record?.properties?.file,
    exposure: record?.entry.kind === 'exposure' ? { type: asText(written.type), url: asText(written.url) } : undefined,
    test: test && { name: test.name, column: record.subject?.column?.name ?? asText(test.args.column_name) },
  };
});

function declaredColumn(column: JsonObject, evaluator: Evaluator): DeclaredColumn {
  const { tags, meta } = column.config
    ? mergeConfigs([{ tags: column.tags, meta: column.meta }, asObject(column.config)])
    : column;
  const written = asText(evaluateJson(column.name, evaluator) ?? column.name) ?? '';
  const name = bareName(written);
  return {
    name,
    quoted: column.quote === true || name !== written,
    type: asText(evaluateJson(column.data_type, evaluator)),
    description: describe(column.description, evaluator),
    tags: asTexts(tags),
    meta: asObject(meta),
  };
}

function incrementalOf(config: JsonObject): Incremental {
  return {
    onSchemaChange: asText(config.on_schema_change) ?? 'ignore',
    uniqueKey: asTexts(config.unique_key),
    strategy: asText(config.incremental_strategy),
    allowsFullRefresh: asFlag(config.full_refresh) !== false,
  };
}

function ownersOf(written: Json | undefined): Owner[] {
  return asList(written).flatMap((owner): Owner | [] => {
    if (isObject(owner)) return { name: asText(owner.name), email: asTexts(owner.email)[0] };
    const text = asText(owner);
    if (text === undefined) return [];
    return /^\S+@\S+$/.test(text) ? { name: undefined, email: text } : { name: text, email: undefined };
  });
}

const groupOwner = barrierQuery(
  'groupOwner',
  (host, root, name) =>
    filesWithRole(host, root, 'properties')
      .flatMap(({ path }) => asList(yamlFile(host, root, path).content.groups).map(asObject))
      .find((group) => group.name === name)?.owner,
);

function describe(written: Json | undefined, evaluator: Evaluator): string | undefined {
  return asText(asText(evaluateJson(written, evaluator) ?? written)?.trim());
}

const describedValue = barrierQuery('describedValue', (host, root, key) => {
  const [packageName, text] = splitKey(key);
  return evaluateText(text, descriptionGlobals(host, root, packageName));
});

function descriptionGlobals(host: DbtHost, root: string, packageName: string): Globals {
  const others = propertyGlobals(host, root, packageName);
  const doc = hostFunction('doc', ['first', 'second'], ([first = '', second]) => {
    const name = toText(second ?? first);
    const blocks = docBlocks(host, root);
    return blocks.get(`${second === undefined ? packageName : toText(first)}.${name}`) ?? blocks.get(name) ?? '';
  });
  return (name) => (name === 'doc' ? doc : others(name));
}

/** By name, and by package and name. */
const docBlocks = objectQuery('docBlocks', (host, root) => {
  const blocks = new Map<string, string>();
  for (const file of filesWithRole(host, root, 'docs').reverse()) {
    for (const [name, text] of docBlocksIn(host, root, file.path))
      blocks.set(name, text).set(`${file.package}.${name}`, text);
  }
  return blocks;
});

const docBlocksIn = dataQuery('docBlocksIn', (host, _root, path) => {
  const text = host.readText(path) ?? '';
  return parseTemplate(text).blocks.map(({ name, bodySpan }) => {
    const body = text.slice(bodySpan.start, bodySpan.end).replace(/\{%-?\s*(end)?raw\s*-?%\}/g, '');
    return [name, body.trim()] as const;
  });
});
