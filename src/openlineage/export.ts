import type { DialectName } from '../dialect/dialect';
import type { Asset, Graph } from '../graph';
import { columnKey, isCheckKind, type AssetId, type RelationAddress } from '../model/asset';
import type { Flow, Hop } from '../model/flow';
import type { ColumnLineage, Dataset, InputField, OpenLineageExport, RunEvent, Transformation } from '../protocol';
import { redactSql } from '../text/redact';
import { datasetsOf, isTable, platformOfAsset, type Datasets } from './datasets';
import { DEFAULT_NAMESPACE, UNKNOWN_HOST, type OpenLineageConfig } from './names';
import { facet, PRODUCER, RUN_EVENT_SCHEMA, TRANSFORMATIONS } from './spec';

export interface ExportSource {
  readonly graph: Graph;
  readonly config: OpenLineageConfig;
  /** Leaves out what a warehouse itself told us, and its objects that are not tables. */
  readonly forWarehouse: boolean;
  /** Where a table lives in production. */
  addressOf(asset: AssetId): RelationAddress | undefined;
  dialectOf(file: string): DialectName;
  sqlOf(flow: Flow): string | undefined;
  /** Whether a source gets into a column only through a hash. */
  isHashed(flow: Flow, column: string | null, source: Hop): boolean;
}

/** One event for each asset that something makes or feeds, in order of id. */
export function exportEvents(source: ExportSource): OpenLineageExport {
  const { graph, forWarehouse } = source;
  const assets = [...graph.ids()]
    .sort()
    .flatMap((id) => graph.asset(id) ?? [])
    .filter((asset) => isExported(asset, forWarehouse))
    .map((asset) => withPlatform(source, asset));
  const datasets = datasetsOf(source, assets);
  const eventTime = new Date().toISOString();
  const events = assets.flatMap((asset) => eventOf(source, datasets, asset, eventTime) ?? []);
  const uncertain = assets.filter(({ id }) => graph.writers(id).some(({ incomplete }) => incomplete.length > 0));
  const notes = forWarehouse ? dialectNotes(datasets) : namespaceNotes(datasets);
  if (uncertain.length > 0)
    notes.push(
      `The lineage of ${uncertain.length} of ${assets.length} assets may be incomplete. The doctor report says why.`,
    );
  return { events, namespaces: datasets.namespaces, notes };
}

function isExported(asset: Asset, forWarehouse: boolean): boolean {
  if (isCheckKind(asset.kind) || asset.status !== undefined || asset.id.startsWith('missing:')) return false;
  return (
    !forWarehouse || isTable(asset) || (asset.materialized !== 'ephemeral' && !/^(?:routine|stage):/.test(asset.id))
  );
}

/** A table that no file defines is on the platform of the SQL that names it. */
function withPlatform({ graph, dialectOf }: ExportSource, asset: Asset): Asset {
  if (asset.platform !== undefined || !isTable(asset)) return asset;
  const platform = [...graph.writers(asset.id), ...graph.readers(asset.id)]
    .flatMap(({ evidence: { origin, place } }) => (place && origin === 'code' ? [dialectOf(place.file)] : []))
    .find((dialect) => dialect !== 'ansi');
  return { ...asset, platform };
}

function dialectNotes({ namespaces }: Datasets): string[] {
  return namespaces.ansi
    ? ['Tables of no known dialect count as outside the warehouse. Set `dialect` in headwater.yml.']
    : [];
}

function namespaceNotes({ namespaces }: Datasets): string[] {
  return Object.entries(namespaces)
    .filter(([, namespace]) => namespace.endsWith(`://${UNKNOWN_HOST}`))
    .map(
      ([platform, namespace]) =>
        `Tables are in the namespace ${namespace}. Set openlineage.namespaces.${platform} in headwater.yml, so that they match those of other tools.`,
    );
}

function eventOf(source: ExportSource, { byAsset }: Datasets, asset: Asset, eventTime: string): RunEvent | undefined {
  const output = byAsset.get(asset.id);
  const flows = source.graph
    .writers(asset.id)
    .filter(({ evidence }) => !source.forWarehouse || !isFromWarehouse(evidence));
  if (!output || flows.length === 0) return undefined;
  const read = flows.flatMap(({ upstream, columns, rowSources }) =>
    [...upstream, ...columns.flatMap(({ sources }) => sources), ...rowSources].flatMap((use) => use.asset ?? []),
  );
  const inputs = [...new Set(read)].sort().flatMap((id) => byAsset.get(id) ?? []);
  const query = [...new Set(flows.flatMap((flow) => source.sqlOf(flow)?.trim().replace(/;$/, '') || []))].join(';\n\n');
  const dialect = asset.platform && platformOfAsset(asset);
  const namespace = source.config.namespace ?? DEFAULT_NAMESPACE;
  const jobType = { processingType: 'BATCH', integration: 'HEADWATER', jobType: asset.kind.toUpperCase() };
  return {
    eventType: 'COMPLETE',
    eventTime,
    producer: PRODUCER,
    schemaURL: RUN_EVENT_SCHEMA,
    run: { runId: crypto.randomUUID() },
    job: {
      namespace,
      name: asset.id,
      facets: {
        jobType: facet('JobTypeJobFacet', jobType),
        sql: query ? facet('SQLJobFacet', { query: redactSql(query), dialect }) : undefined,
      },
    },
    inputs,
    outputs: [
      { ...output, facets: { ...output.facets, columnLineage: columnLineageOf(source, asset, flows, byAsset) } },
    ],
  };
}

function isFromWarehouse({ origin }: Flow['evidence']): boolean {
  return origin === 'warehouse';
}

function columnLineageOf(
  { isHashed }: ExportSource,
  asset: Asset,
  flows: readonly Flow[],
  byAsset: Datasets['byAsset'],
): Dataset['facets']['columnLineage'] {
  // Spelt as in the schema facet, whatever case a writer used.
  const spellings = new Map(asset.columns.flatMap(({ name }) => (name === null ? [] : [[columnKey(name), name]])));
  const hops = new Map<string, Hop[]>();
  for (const flow of flows) {
    for (const [position, { name, sources: given }] of flow.columns.entries()) {
      const sources = given.map((hop) => (isHashed(flow, name, hop) ? { ...hop, hashed: true } : hop));
      const field = name === null ? `_col${position}` : (spellings.get(columnKey(name)) ?? name);
      hops.set(field, [...(hops.get(field) ?? []), ...sources]);
    }
  }
  const lineage: ColumnLineage = {
    fields: Object.fromEntries(
      [...hops].map(([name, sources]) => [name, { inputFields: inputFields(sources, byAsset) }]),
    ),
    dataset: inputFields(
      flows.flatMap(({ rowSources }) => rowSources),
      byAsset,
    ),
  };
  return hops.size > 0 || lineage.dataset?.length ? facet('ColumnLineageDatasetFacet', lineage) : undefined;
}

/** One entry for each source column, with each way in which it is used. A source that is in doubt is not claimed. */
function inputFields(hops: readonly Hop[], byAsset: Datasets['byAsset']): InputField[] {
  const fields = new Map<string, InputField & { transformations: Transformation[] }>();
  for (const hop of hops) {
    const dataset = hop.asset === null ? undefined : byAsset.get(hop.asset);
    if (!dataset) continue;
    const key = `${hop.asset}\0${columnKey(hop.column)}`;
    const field = fields.get(key) ?? {
      namespace: dataset.namespace,
      name: dataset.name,
      field: spelling(dataset, hop.column),
      transformations: [],
    };
    fields.set(key, field);
    const next = { ...TRANSFORMATIONS[hop.role], masking: hop.hashed === true };
    if (!field.transformations.some(({ subtype, masking }) => subtype === next.subtype && masking === next.masking))
      field.transformations.push(next);
  }
  return [...fields.values()];
}

function spelling({ facets }: Dataset, column: string): string {
  const fields = facets.schema?.fields ?? [];
  const key = columnKey(column);
  return (
    (fields.find(({ name }) => name === column) ?? fields.find(({ name }) => columnKey(name) === key))?.name ?? column
  );
}
