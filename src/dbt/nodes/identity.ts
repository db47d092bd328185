import { evaluateJson, evaluateName, propertyEvaluator } from '../context/evaluate';
import { dataQuery, objectQuery, type DbtHost } from '../host';
import { asFlag, asObject, asText } from '../json';
import { adapterOf } from '../project/adapters';
import { projectFile } from '../project/packages';
import { profileOf } from '../project/target';
import type { JsonObject, NodeEntry, NodeIdentity, RelationName } from '../types';
import { nodeConfig } from './config';
import { generateName, type NamedPart } from './naming';
import { nodeProperties } from './properties';
import { nodeEntry, nodeRecord, nodesOfKind } from './table';

export type PartName = 'database' | 'schema' | 'identifier';
export type Parts = Readonly<Record<PartName, string | undefined>>;
export type Policy = Readonly<Record<PartName, boolean>>;

const RELATION_KINDS = ['model', 'seed', 'snapshot', 'source'];

export const nodeIdentity = dataQuery('identity', (host, root, id): NodeIdentity => {
  const entry = nodeEntry(host, root, id);
  const config = nodeConfig(host, root, id);
  const materialized = asText(config.materialized);
  const subject = entry?.kind === 'test' ? nodeRecord(host, root, id)?.subject?.node : undefined;
  const enabled =
    entry !== undefined && asFlag(config.enabled) !== false && (!subject || nodeIdentity(host, root, subject).enabled);
  const built = entry && RELATION_KINDS.includes(entry.kind) && materialized !== 'ephemeral';
  return { enabled, materialized, relation: built ? nodeRelation(host, root, id) : undefined };
});

/** The name that a node has, or would have if it were built. */
export const nodeRelation = dataQuery('relation', (host, root, id): RelationName => {
  const entry = nodeEntry(host, root, id);
  if (!entry) return { identifier: { text: id, quoted: false } };
  if (entry.kind === 'source') return sourceRelation(host, root, entry);
  const config = nodeConfig(host, root, id);
  const generate = (part: NamedPart): string | undefined => generateName(host, root, entry, config, part);
  const parts = {
    database: asText(config.target_database) ?? generate('database'),
    schema: asText(config.target_schema) ?? generate('schema'),
    identifier: generate('alias') ?? entry.name,
  };
  return relationName(host, root, parts, withQuoting(projectQuoting(host, root), asObject(config.quoting)));
});

export const projectQuoting = dataQuery('quoting', (host, root) =>
  withQuoting(adapterQuoting(host, root), asObject(projectFile(host, root).quoting)),
);

function adapterQuoting(host: DbtHost, root: string): Policy {
  const { quoting } = adapterOf(profileOf(host, root).target.type);
  return { database: quoting, schema: quoting, identifier: quoting };
}

export function withQuoting(base: Policy, quoting: JsonObject): Policy {
  return {
    database: asFlag(quoting.database ?? quoting.project) ?? base.database,
    schema: asFlag(quoting.schema ?? quoting.dataset) ?? base.schema,
    identifier: asFlag(quoting.identifier) ?? base.identifier,
  };
}

export function relationName(host: DbtHost, root: string, parts: Parts, quoting: Policy): RelationName {
  const { database, schema, identifier = '' } = parts;
  const { twoParts } = adapterOf(profileOf(host, root).target.type);
  return {
    database: database && !twoParts ? { text: database, quoted: quoting.database } : undefined,
    schema: schema ? { text: schema, quoted: quoting.schema } : undefined,
    identifier: { text: identifier, quoted: quoting.identifier },
  };
}

export function relationKey({ database, schema, identifier }: RelationName): string {
  return [database?.text, schema?.text, identifier.text].join('\0').toLowerCase();
}

/** The id of the enabled node that has this `relationKey`. */
export const relationOwner = dataQuery('relationOwner', (host, root, key) => relationOwners(host, root).get(key));

const relationOwners = objectQuery('relationOwners', (host, root) => {
  const owners = new Map<string, string>();
  for (const { id } of RELATION_KINDS.flatMap((kind) => nodesOfKind(host, root, kind))) {
    const { enabled, relation } = nodeIdentity(host, root, id);
    if (enabled && relation && !owners.has(relationKey(relation))) owners.set(relationKey(relation), id);
  }
  return owners;
});

function sourceRelation(host: DbtHost, root: string, entry: NodeEntry): RelationName {
  const [source = {}, table = {}] = nodeProperties(host, root, entry.id);
  const evaluator = propertyEvaluator(host, root, entry.package);
  const parts = {
    database:
      evaluateName(source.database ?? source.project ?? source.catalog, evaluator) ??
      profileOf(host, root).target.database,
    schema: evaluateName(source.schema ?? source.dataset, evaluator) ?? entry.sourceName,
    identifier: evaluateName(table.identifier, evaluator) ?? entry.name,
  };
  const quoting = { ...asObject(source.quoting), ...asObject(table.quoting) };
  return relationName(
    host,
    root,
    parts,
    withQuoting(adapterQuoting(host, root), asObject(evaluateJson(quoting, evaluator))),
  );
}
