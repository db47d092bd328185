import type { DialectName } from '../dialect/dialect';
import { findDialect } from '../dialect/dialects';
import type { Asset } from '../graph';
import { NOT_TABLES, type AssetId, type RelationAddress } from '../model/asset';
import type { Dataset, DatasetName } from '../protocol';
import type { ExportSource } from './export';
import { datasetAt, DEFAULT_NAMESPACE, defaultNamespace, joinName, keyOf } from './names';
import { ASSET_LINK, facet } from './spec';

type DatasetType = Pick<Dataset['facets']['datasetType'], 'datasetType' | 'subType'>;

export interface Datasets {
  readonly byAsset: ReadonlyMap<AssetId, Dataset>;
  readonly namespaces: Readonly<Partial<Record<DialectName, string>>>;
}

const TYPES: Readonly<Record<string, DatasetType>> = {
  view: { datasetType: 'VIEW' },
  materialized_view: { datasetType: 'VIEW', subType: 'MATERIALIZED' },
  external_table: { datasetType: 'TABLE', subType: 'EXTERNAL' },
  stream: { datasetType: 'STREAM' },
  path: { datasetType: 'FILE' },
  ephemeral: { datasetType: 'VIEW', subType: 'TEMPORARY' },
};

/** A dataset for each asset, no two with one name. */
export function datasetsOf(source: ExportSource, assets: readonly Asset[]): Datasets {
  const namespaces = namespacesOf(source, assets);
  const own = source.config.namespace ?? DEFAULT_NAMESPACE;
  const byAsset = new Map<AssetId, Dataset>();
  const taken = new Set<string>();
  // Where two want one name, it goes to the one that is defined.
  for (const asset of assets.toSorted((left, right) => Number(right.defined) - Number(left.defined))) {
    const table = isTable(asset) ? tableName(source, asset, namespaces) : undefined;
    const wanted = table ?? importedName(asset) ?? (asset.kind === 'path' ? datasetAt(asset.name) : undefined);
    const name =
      [wanted ?? { namespace: own, name: asset.name }].find((each) => !taken.has(keyOf(each))) ??
      ({ namespace: own, name: asset.id } satisfies DatasetName);
    taken.add(keyOf(name));
    const identifiers = [{ namespace: own, name: asset.id, type: ASSET_LINK }];
    const symlinks = name === table ? undefined : facet('SymlinksDatasetFacet', { identifiers });
    byAsset.set(asset.id, { ...name, facets: { ...facetsOf(asset), symlinks } });
  }
  return { byAsset, namespaces };
}

export function isTable({ relation, kind, materialized }: Asset): boolean {
  return relation !== undefined && !NOT_TABLES.has(kind) && materialized !== 'ephemeral';
}

export function platformOfAsset({ platform }: Asset): DialectName {
  return findDialect(platform ?? '')?.name ?? 'ansi';
}

/** As configured; else the one that a snapshot or the imported events agree on; else a stand-in. */
function namespacesOf(source: ExportSource, assets: readonly Asset[]): Datasets['namespaces'] {
  const seen = new Map<DialectName, Set<string>>();
  for (const asset of assets.filter(isTable)) {
    const known = seen.get(platformOfAsset(asset)) ?? new Set();
    seen.set(platformOfAsset(asset), known);
    for (const { evidence } of asset.facts) {
      const server = evidence.origin === 'warehouse' && /^postgres:\/\/[^/]+/.exec(evidence.from ?? '');
      if (server) known.add(server[0]);
    }
    const imported = importedName(asset);
    if (imported) known.add(imported.namespace);
  }
  return Object.fromEntries(
    [...seen].map(([platform, known]) => [
      platform,
      source.config.namespaces?.[platform] ?? (known.size === 1 ? [...known][0] : defaultNamespace(platform)),
    ]),
  );
}

function tableName(source: ExportSource, asset: Asset, namespaces: Datasets['namespaces']): DatasetName {
  const platform = platformOfAsset(asset);
  const namespace = namespaces[platform] ?? defaultNamespace(platform);
  const imported = importedName(asset);
  if (imported && asset.facts.every(({ evidence }) => evidence.origin === 'openlineage')) return imported;
  const stored = asset.facts.find(
    ({ evidence, relation }) => evidence.origin === 'warehouse' && !evidence.place && relation,
  );
  if (stored?.relation) return { namespace, name: joinName(stored.relation) };
  const address = source.addressOf(asset.id) ?? { name: asset.name };
  // Events that were imported may know the parts that the code leaves out.
  const fuller = asset.facts.find(({ evidence }) => evidence.origin === 'openlineage')?.relation;
  return { namespace, name: joinName(asStored(!address.database && fuller ? fuller : address, asset, platform)) };
}

/** Names are compared exactly, so they take the case that the warehouse stores. An id keeps the quotes that matter. */
function asStored({ database, schema, name }: RelationAddress, { id }: Asset, platform: DialectName): RelationAddress {
  const fold = (part: string): string => {
    if (id.includes(`"${part}"`)) return part;
    if (platform === 'snowflake') return part.toUpperCase();
    return ['bigquery', 'tsql', 'mysql', 'ansi', 'duckdb'].includes(platform) ? part : part.toLowerCase();
  };
  return { database: database && fold(database), schema: schema && fold(schema), name: fold(name) };
}

function importedName({ facts }: Asset): DatasetName | undefined {
  const { namespace, dataset } = facts.find(({ evidence }) => evidence.origin === 'openlineage')?.meta ?? {};
  return typeof namespace === 'string' && typeof dataset === 'string' ? { namespace, name: dataset } : undefined;
}

function facetsOf(asset: Asset): Dataset['facets'] {
  const { kind, materialized = kind, description } = asset;
  const fields = asset.columns.flatMap(({ name, type, description }) =>
    name === null || name === '*' ? [] : [{ name, type, description }],
  );
  const other = { datasetType: isTable(asset) ? 'TABLE' : kind.toUpperCase().replaceAll('-', '_') };
  return {
    datasetType: facet('DatasetTypeDatasetFacet', (Object.hasOwn(TYPES, materialized) && TYPES[materialized]) || other),
    schema: fields.length > 0 ? facet('SchemaDatasetFacet', { fields }) : undefined,
    documentation: description ? facet('DocumentationDatasetFacet', { description }) : undefined,
  };
}
