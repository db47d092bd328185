import { fromJson, hostFunction, HostObject, toText, tuple, Unknown, type Value } from '../../jinja';
import type { DbtHost } from '../host';
import { asObject } from '../json';
import { nodeConfig } from '../nodes/config';
import { nodeDetails } from '../nodes/details';
import { nodeRelation } from '../nodes/identity';
import { projectFileAt } from '../project/files';
import { profileOf } from '../project/target';
import type { JsonObject, NodeEntry, RelationName } from '../types';

const NOT_TRACKED = new Unknown("The dependencies and code in dbt's graph are not available to templates here.");
const UNSET_CONFIG = { enabled: true, schema: null, database: null, alias: null, tags: [], meta: {} };

const FIELDS = new Map<string, (node: NodeObject) => unknown>(
  Object.entries({
    name: ({ entry }) => entry.name,
    unique_id: ({ entry }) => entry.id,
    resource_type: ({ entry }) => entry.kind,
    package_name: ({ entry }) => entry.package,
    source_name: ({ entry }) => entry.sourceName,
    language: ({ entry }) => entry.language,
    fqn: ({ entry }) => entry.fqn,
    version: ({ entry: { version = null } }) => (version !== null && /^\d+$/.test(version) ? Number(version) : version),
    path: ({ host, root, entry }) => projectFileAt(host, root, entry.file)?.relative,
    original_file_path: ({ entry }) => entry.packagePath,
    database: (node) => node.relation().database?.text ?? null,
    schema: (node) => node.relation().schema?.text ?? null,
    alias: (node) => node.relation().identifier.text,
    identifier: (node) => node.relation().identifier.text,
    config: (node) => ({ ...UNSET_CONFIG, ...node.config() }),
    unrendered_config: (node) => node.config(),
    tags: (node) => node.config().tags ?? [],
    meta: (node) => asObject(node.config().meta),
    description: ({ host, root, entry, draft }) =>
      (draft ? undefined : nodeDetails(host, root, entry.id).description) ?? '',
    columns: ({ host, root, entry, draft }) => (draft ? {} : columnsOf(host, root, entry.id)),
    depends_on: () => NOT_TRACKED,
    refs: () => NOT_TRACKED,
    sources: () => NOT_TRACKED,
    raw_code: () => NOT_TRACKED,
  } satisfies Record<string, (node: NodeObject) => unknown>),
);

/** A node as `model`, `graph` and the naming macros see it. A render comes to depend only on the fields that it reads. */
export class NodeObject extends HostObject {
  readonly typeName = 'node';
  override readonly isMapping = true;
  /** A field was read that tells this node from others of its kind and package. */
  identified = false;
  private values: Map<string, Value> | undefined = undefined;

  constructor(
    readonly host: DbtHost,
    readonly root: string,
    readonly entry: NodeEntry,
    /** The config so far, for a node whose config and name are still being worked out. */
    readonly draft?: JsonObject,
  ) {
    super();
  }

  get(name: string): Value | undefined {
    // Searches of the graph ask for these of every node.
    if (name === 'package_name') return this.entry.package;
    if (name === 'resource_type') return this.entry.kind;
    if (name === 'name' && !this.draft) return this.entry.name;
    if (name === 'get')
      return hostFunction(
        name,
        ['key', 'default'],
        ([key = '', fallback = null]) => this.field(toText(key)) ?? fallback,
      );
    if (name === 'keys') return hostFunction(name, [], () => this.items());
    if (name === 'items')
      return hostFunction(name, [], () => this.items().map((key) => tuple([key, this.field(key) ?? null])));
    return this.field(name);
  }

  override items(): string[] {
    return [...FIELDS.keys()];
  }

  override isTrue(): boolean {
    return true;
  }

  config(): JsonObject {
    return this.draft ?? nodeConfig(this.host, this.root, this.entry.id);
  }

  relation(): RelationName {
    if (!this.draft) return nodeRelation(this.host, this.root, this.entry.id);
    const { database, schema } = profileOf(this.host, this.root).target;
    const part = (text: string): RelationName['identifier'] => ({ text, quoted: false });
    return { database: database ? part(database) : undefined, schema: part(schema), identifier: part(this.entry.name) };
  }

  /** Lets another render use it, which must read the fields for itself in order to depend on them. */
  forgetFields(): void {
    this.values = undefined;
  }

  private field(name: string): Value | undefined {
    this.identified ||= name !== 'resource_type' && name !== 'package_name';
    const known = this.values?.get(name);
    if (known !== undefined) return known;
    const value = FIELDS.get(name)?.(this);
    if (value === undefined || typeof value === 'string') return value;
    const converted = fromJson(value);
    (this.values ??= new Map()).set(name, converted);
    return converted;
  }
}

function columnsOf(host: DbtHost, root: string, id: string): unknown {
  const entries = nodeDetails(host, root, id).columns.map(({ name, type = null, description = '', tags, meta }) => [
    name,
    { name, data_type: type, description, tags, meta, config: { tags, meta } },
  ]);
  return Object.fromEntries(entries);
}
