import { fromJson, Unknown, type Dict, type Value } from '../../jinja';
import type { DbtHost } from '../host';
import { asObject } from '../json';
import { nodeDetails } from '../nodes/details';
import { nodeIdentity, nodeRelation } from '../nodes/identity';
import { nodesOfKind } from '../nodes/table';
import { pathBelow } from '../paths';
import { projectFileAt } from '../project/files';
import { profileOf } from '../project/target';
import type { JsonObject, NodeEntry } from '../types';

const NOT_TRACKED = new Unknown("The dependencies in dbt's graph are not available to templates here.");
const GRAPH_SECTIONS = new Map([
  ['nodes', ['model', 'seed', 'snapshot', 'analysis']],
  ['sources', ['source']],
  ['exposures', ['exposure']],
  ['metrics', ['metric']],
  ['semantic_models', ['semantic_model']],
  ['saved_queries', ['saved_query']],
]);

/** A node as the naming macros see it, before it has a name. */
export function nodeObject(host: DbtHost, root: string, entry: NodeEntry, config: JsonObject): Dict {
  const { database = null, schema } = profileOf(host, root).target;
  return fromJson({
    name: entry.name,
    alias: config.alias ?? entry.name,
    database,
    schema,
    unique_id: entry.id,
    resource_type: entry.kind,
    package_name: entry.package,
    source_name: entry.sourceName,
    language: entry.language,
    fqn: entry.fqn,
    path: projectFileAt(host, root, entry.file)?.relative,
    original_file_path: pathBelow(root, entry.file) ?? entry.file,
    version: entry.version === undefined ? null : /^\d+$/.test(entry.version) ? Number(entry.version) : entry.version,
    config: { enabled: true, schema: null, database: null, alias: null, tags: [], meta: {}, ...config },
    unrendered_config: config,
    tags: config.tags ?? [],
    meta: asObject(config.meta),
  }) as Dict;
}

/** A node as `model` and `graph` show it. */
export function builtNodeObject(host: DbtHost, root: string, entry: NodeEntry): Dict {
  const { config, description = '', columns } = nodeDetails(host, root, entry.id);
  const { database, schema, identifier } = nodeRelation(host, root, entry.id);
  const described = columns.map(({ name, type = null, description = '', tags, meta }) => [
    name,
    { name, data_type: type, description, tags, meta, config: { tags, meta } },
  ]);
  return nodeObject(host, root, entry, config)
    .set('database', database?.text ?? null)
    .set('schema', schema?.text ?? null)
    .set('alias', identifier.text)
    .set('identifier', identifier.text)
    .set('description', description)
    .set('columns', fromJson(Object.fromEntries(described)))
    .set('depends_on', NOT_TRACKED)
    .set('refs', NOT_TRACKED)
    .set('sources', NOT_TRACKED);
}

export function graphSection(host: DbtHost, root: string, name: string): Value | undefined {
  const entries = GRAPH_SECTIONS.get(name)?.flatMap((kind) => nodesOfKind(host, root, kind));
  const enabled = entries?.filter(({ id }) => nodeIdentity(host, root, id).enabled);
  return enabled && new Map(enabled.map((entry) => [entry.id, builtNodeObject(host, root, entry)]));
}
