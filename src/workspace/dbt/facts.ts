import {
  catalogColumns,
  nodeDetails,
  nodeEntry,
  nodeIdentity,
  yamlMentions,
  type JsonObject,
  type NodeAddress,
  type NodeDetails,
  type NodeEntry,
  type YamlMention,
} from '../../dbt';
import type { Dialect } from '../../dialect/dialect';
import { columnKey, type AssetFacts, type AssetTag, type ColumnFacts } from '../../model/asset';
import type { Place } from '../../model/evidence';
import { isClosed, type Schema } from '../../model/schema';
import { isEmpty, NONE } from '../../support/collections';
import { fileDialect } from '../dialects';
import type { State } from '../state';
import type { FileFault } from '../types';
import { flowOf, IN_CODE } from '../units/flows';
import type { Locator } from '../units/locator';
import { Reads } from '../units/reads';
import { EMPTY_RESULT, type UnitResult } from '../units/unit';
import { schemaAsRead } from './columns';
import { nodeAsset } from './projects';

/** What the project's files say of a node, with the columns that its analysis gave. */
export function nodeFacts(
  state: State,
  address: NodeAddress,
  entry: NodeEntry,
  place: Place,
  dialect: Dialect,
  schema: Schema | undefined,
): AssetFacts {
  const { enabled, materialized, relation } = nodeIdentity(state.dbt, address.root, address.id);
  const notes = state.lineageOnly ? undefined : notesOf(state, address, relation !== undefined);
  return {
    id: nodeAsset(state, address),
    name: nameOf(entry),
    kind: entry.kind,
    evidence: { origin: 'code', place },
    defines: true,
    // Above any DDL for the same table, whose columns the node has already taken in.
    order: '3',
    relation: relation && {
      database: relation.database?.text,
      schema: relation.schema?.text,
      name: relation.identifier.text,
    },
    platform: dialect.name === 'ansi' ? undefined : dialect.name,
    columns: schema?.columns.filter(({ name }) => name !== '').slice(),
    open: schema?.open,
    columnNotes: notes?.columnNotes,
    description: notes?.description,
    owners: notes?.owners,
    tags: notes?.tags,
    meta: notes?.meta,
    url: notes?.url,
    materialized,
    status: enabled ? undefined : 'disabled',
  };
}

type Notes = Pick<AssetFacts, 'columnNotes' | 'description' | 'owners' | 'tags' | 'meta' | 'url'>;

function notesOf({ dbt }: State, { root, id }: NodeAddress, isBuilt: boolean): Notes {
  const details = nodeDetails(dbt, root, id);
  const declared = details.columns.map(({ name, type, description, tags, meta }): ColumnFacts => ({
    name,
    type,
    description,
    tags: tagsOf(tags),
    meta: metaOf(meta),
  }));
  const owners = details.owners.map(({ name, email }) =>
    name && email ? `${name} <${email}>` : (name ?? email ?? ''),
  );
  return {
    columnNotes: isBuilt ? declared.concat(catalogColumns(dbt, root, id) ?? NONE) : declared,
    description: details.description,
    owners: owners.length > 0 ? owners : undefined,
    tags: tagsOf(details.tags),
    meta: metaOf(details.meta),
    url: details.exposure?.url,
  };
}

function nameOf({ name, sourceName, version }: NodeEntry): string {
  if (sourceName !== undefined) return `${sourceName}.${name}`;
  return version === undefined ? name : `${name}.v${version}`;
}

function tagsOf(names: readonly string[]): AssetTag[] | undefined {
  return names.length > 0 ? names.map((name) => ({ name })) : undefined;
}

function metaOf(meta: JsonObject): JsonObject | undefined {
  return isEmpty(meta) ? undefined : meta;
}

/** The column entries of a property file, as one consumer for each node that they describe. */
export function columnEntries(state: State, root: string, locator: Locator): UnitResult[] {
  const byNode = new Map<string, YamlMention[]>();
  for (const mention of yamlMentions(state.dbt, root, locator.file)) {
    const mentions = byNode.get(mention.node) ?? [];
    byNode.set(mention.node, mentions);
    mentions.push(mention);
  }
  return [...byNode].flatMap(([id, mentions]) => {
    const entry = nodeEntry(state.dbt, root, id);
    if (!entry || !nodeIdentity(state.dbt, root, id).enabled) return [];
    // Entries add to lineage only the columns that an open list lacks.
    if (state.lineageOnly && isClosed(ownSchema(state, { root, id }, entry))) return [];
    const details = nodeDetails(state.dbt, root, id);
    const described = details.propertiesFile === locator.file && details.columns.length > 0;
    return described ? [entriesOf(state, { root, id }, entry, details, mentions, locator)] : [];
  });
}

function ownSchema(state: State, address: NodeAddress, { file }: NodeEntry): Schema | undefined {
  return schemaAsRead(state, address, { path: file, dialect: fileDialect(state, file), realm: '', kind: 'dbt' });
}

function entriesOf(
  state: State,
  address: NodeAddress,
  entry: NodeEntry,
  { columns, contract }: NodeDetails,
  mentions: readonly YamlMention[],
  locator: Locator,
): UnitResult {
  const asset = nodeAsset(state, address);
  const kind = contract ? 'contract' : 'documentation';
  const target = `${kind}:${asset}`;
  const head = mentions[0]?.span ?? { start: 0, end: 0 };
  const spans = new Map(mentions.toReversed().map(({ column, span }) => [column, span]));
  const reads = new Reads();
  reads.addAsset({ asset, line: locator.line(head) });
  for (const { name } of columns) reads.addColumn({ asset, column: name, line: locator.line(spans.get(name) ?? head) });
  const flow = flowOf({ locator, evidence: IN_CODE }, head, target, 'select', reads);
  const schema = contract ? ownSchema(state, address, entry) : undefined;
  const faults = contractBreaches(nameOf(entry), columns, schema).map((breach): FileFault => {
    const span = spans.get(breach.name) ?? head;
    return { ...breach, span, line: locator.line(span), target, assets: [asset] };
  });
  const facts = { id: target, name: `${nameOf(entry)} (${kind})`, kind, evidence: flow.evidence, defines: true };
  return { ...EMPTY_RESULT, assets: [facts], flows: [flow], faults };
}

/** dbt refuses to build a model whose columns are not exactly those of its contract. */
function contractBreaches(
  model: string,
  promised: readonly { readonly name: string }[],
  schema: Schema | undefined,
): Pick<FileFault, 'code' | 'message' | 'name'>[] {
  if (!schema) return [];
  const only = (these: typeof promised, those: typeof promised): string[] => {
    const keys = new Set(those.map(({ name }) => columnKey(name)));
    return these.map(({ name }) => name).filter((name) => !keys.has(columnKey(name)));
  };
  const missing = schema.open ? [] : only(promised, schema.columns);
  const extra = schema.open ? [] : only(schema.columns, promised);
  return [
    ...missing.map((name) => ({
      code: 'missing-column' as const,
      name,
      message: `The contract lists ${name}, which ${model} does not select.`,
    })),
    ...extra.map((name) => ({
      code: 'column-count' as const,
      name,
      message: `${model} selects ${name}, which its contract does not list.`,
    })),
  ];
}
