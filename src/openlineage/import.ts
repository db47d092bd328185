import type { DialectName } from '../dialect/dialect';
import { columnKey, type AssetFacts, type AssetId, type RelationAddress } from '../model/asset';
import type { Evidence } from '../model/evidence';
import type { Contribution, Flow, Hop } from '../model/flow';
import { isRowRole } from '../model/role';
import type { DatasetName } from '../protocol';
import { append } from '../support/collections';
import { keyOf, locationOf, platformOf, splitName, type OpenLineageConfig } from './names';
import type { ReadDataset, ReadEvent, ReadSource } from './read';
import { currentRuns, distinctDatasets, type Run } from './runs';
import { ASSET_LINK } from './spec';

export interface Table {
  readonly relation: RelationAddress;
  readonly platform: DialectName;
}

export interface Identity {
  readonly asset: AssetId;
  /** The project builds it, so its code says what feeds it now. */
  readonly built?: boolean;
}

interface ImportTarget {
  readonly config: OpenLineageConfig;
  /** The asset that each table is, in the same order. */
  identify(tables: readonly Table[]): readonly Identity[];
}

type Node = Identity & { readonly facts: AssetFacts };
type Nodes = ReadonlyMap<string, Node>;

/** Their jobs are the assets that they build. */
const JOBLESS: ReadonlySet<string | undefined> = new Set(['dbt', 'headwater']);

/** The jobs and datasets of some events, with each table under the id that the project gives it. */
export function importRuns(events: readonly ReadEvent[], target: ImportTarget): Contribution {
  const runs = currentRuns(events);
  const nodes = nodesOf(runs, target);
  const jobs = new Map<AssetId, AssetFacts>();
  const flows: Flow[] = [];
  for (const run of runs) {
    const writes = run.job ? run.outputs.flatMap((output) => writeOf(run, output, nodes) ?? []) : [];
    flows.push(...writes);
    if (!run.job || JOBLESS.has(run.integration)) continue;
    const job = jobFacts(run, run.job);
    if (!jobs.has(job.id)) jobs.set(job.id, job);
    flows.push(...jobFlows(run, job.id, writes, nodes));
  }
  return { assets: [...[...nodes.values()].map(({ facts }) => facts), ...jobs.values()], flows };
}

function nodesOf(runs: readonly Run[], { config, identify }: ImportTarget): Nodes {
  const evidence = new Map<string, Evidence>();
  const mentions = runs.toReversed().flatMap((run) => {
    const sources = run.outputs
      .flatMap(({ sources = [] }) => sources)
      .map(({ namespace, name }) => ({ namespace, name }));
    const named = [...sources, ...run.inputs, ...run.outputs];
    const { origin, from, place, lastSeen } = evidenceOf(run);
    for (const dataset of named) evidence.set(keyOf(dataset), { origin, from, place, lastSeen });
    return named;
  });
  const datasets = distinctDatasets(mentions).map((dataset) => ({ dataset, table: tableOf(dataset, config) }));
  const identities = identify(datasets.flatMap(({ table }) => table ?? [])).values();
  return new Map(
    datasets.map(({ dataset, table }) => {
      const identity = (table && identities.next().value) ?? { asset: otherId(dataset) };
      const facts = datasetFacts(
        dataset,
        table,
        identity.asset,
        evidence.get(keyOf(dataset)) ?? { origin: 'openlineage' },
      );
      return [keyOf(dataset), { ...identity, facts }];
    }),
  );
}

/** Spark names a table by its files, and gives the table's name as a symlink. */
function tableOf(dataset: ReadDataset, config: OpenLineageConfig): Table | undefined {
  if (dataset.links?.some(({ type }) => type === ASSET_LINK)) return undefined;
  const link =
    locationOf(dataset) === undefined ? undefined : dataset.links?.find(({ type }) => type?.toUpperCase() === 'TABLE');
  if (link) {
    const name = link.name
      .replace(/^table\/([^/]+)\//, '$1.')
      .replace(/^(?:spark_catalog|hive_metastore)\.(?=.*\.)/, '');
    return { relation: splitName(name), platform: platformOf(link.namespace, config) ?? 'spark' };
  }
  const platform = platformOf(dataset.namespace, config);
  return platform && { relation: splitName(dataset.name), platform };
}

function otherId(dataset: ReadDataset): AssetId {
  const location = locationOf(dataset);
  return (
    dataset.links?.find(({ type }) => type === ASSET_LINK)?.name ??
    (location === undefined ? `dataset:${dataset.namespace}/${dataset.name}` : `path:${location}`)
  );
}

function datasetFacts(dataset: ReadDataset, table: Table | undefined, id: AssetId, evidence: Evidence): AssetFacts {
  const { database, schema, name } = table?.relation ?? {};
  const location = table ? undefined : locationOf(dataset);
  const isRenamed = table !== undefined && locationOf(dataset) !== undefined;
  return {
    id,
    name: table ? [database, schema, name].filter(Boolean).join('.') : (location ?? dataset.name),
    kind: location === undefined ? kindOf(dataset, table) : 'path',
    evidence,
    // An event shows a table as it was once, so it neither defines it nor closes its list of columns.
    defines: !table,
    relation: table?.relation,
    platform: table?.platform === 'ansi' ? undefined : table?.platform,
    columns: dataset.fields,
    open: dataset.fields ? 'only imported events list its columns' : 'the imported events do not list its columns',
    description: dataset.description,
    meta: isRenamed ? { location: locationOf(dataset) } : { namespace: dataset.namespace, dataset: dataset.name },
  };
}

function kindOf({ type, subType, namespace }: ReadDataset, table: Table | undefined): string {
  const kind = type?.toLowerCase().replace(/\W+/g, '_');
  if (kind === 'view') return subType === 'MATERIALIZED' ? 'materialized_view' : kind;
  if (table) return 'table';
  if (kind === 'model') return 'ml-model';
  return kind ?? (/^(?:kafka|pubsub|kinesis)/i.test(namespace) ? 'topic' : 'external');
}

function jobFacts(run: Run, { namespace, name }: DatasetName): AssetFacts {
  const meta = { namespace, integration: run.integration };
  return { id: `job:${namespace}/${name}`, name, kind: 'job', evidence: evidenceOf(run), defines: true, meta };
}

function evidenceOf({ file, line, job, time, sql, integration }: Run): Evidence {
  const process = integration === 'headwater' ? undefined : job?.name;
  return {
    origin: 'openlineage',
    from: file,
    place: { file, line },
    source: integration,
    lastSeen: time,
    sql,
    process,
  };
}

function writeOf(run: Run, output: ReadDataset, nodes: Nodes): Flow | undefined {
  const target = nodes.get(keyOf(output));
  if (!target) return undefined;
  const columns = new Map<string, Hop[]>();
  const rowSources = new Map<string, Hop>();
  const uses = new Map<string, { asset: AssetId; column: string }>();
  for (const source of output.sources ?? []) {
    const asset = nodes.get(keyOf(source))?.asset;
    if (asset === undefined) continue;
    const hop = hopOf(asset, source);
    const key = `${asset}\0${columnKey(hop.column)}`;
    uses.set(key, { asset, column: hop.column });
    // Older producers repeat a filter or join under every column. In our own events it is that of a subquery.
    if (source.output === undefined || (isRowRole(hop.role) && run.integration !== 'headwater'))
      rowSources.set(`${key}\0${hop.role}`, hop);
    else append(columns, source.output, hop);
  }
  // With several outputs, only column lineage tells which inputs feed this one.
  const inputs = run.outputs.length > 1 && uses.size > 0 ? [] : assetsOf(run.inputs, nodes);
  const upstream = new Set([...inputs, ...[...uses.values()].map(({ asset }) => asset)]);
  upstream.delete(target.asset);
  return {
    target: target.asset,
    operation: 'write',
    columns: [...columns].map(([name, sources]) => ({ name, sources })),
    rowSources: [...rowSources.values()],
    uses: [...uses.values()],
    upstream: [...upstream].map((asset) => ({ asset })),
    incomplete:
      upstream.size > 0 ? doubtsOf(uses.size > 0, output.listsRowSources === true || rowSources.size > 0) : [],
    evidence: evidenceOf(run),
    outranked: target.built,
  };
}

function hopOf(asset: AssetId, { field, role, masking }: ReadSource): Hop {
  // A count masks too, but it is told apart as an aggregation.
  return masking && role !== 'aggregation'
    ? { asset, column: field, role, hashed: true }
    : { asset, column: field, role };
}

function doubtsOf(hasColumns: boolean, hasRowSources: boolean): string[] {
  if (!hasColumns) return ['its OpenLineage events have no column lineage'];
  return hasRowSources ? [] : ['its OpenLineage events do not say which columns filter or join'];
}

/** A job fails with its inputs, as a procedure does. One that reads nothing is where its outputs come from. */
function jobFlows(run: Run, job: AssetId, writes: readonly Flow[], nodes: Nodes): Flow[] {
  const uses = writes.flatMap((write) => write.uses);
  const inputs = new Set([...assetsOf(run.inputs, nodes), ...uses.map(({ asset }) => asset)]);
  if (inputs.size === 0) return writes.map((write) => ({ ...write, upstream: [{ asset: job }] }));
  const doubts = writes.length > 0 ? writes.flatMap(({ incomplete }) => incomplete) : doubtsOf(false, false);
  return [
    {
      target: job,
      operation: 'read',
      columns: [],
      rowSources: [],
      uses,
      upstream: [...inputs].map((asset) => ({ asset })),
      incomplete: [...new Set(doubts)],
      evidence: evidenceOf(run),
    },
  ];
}

function assetsOf(datasets: readonly DatasetName[], nodes: Nodes): AssetId[] {
  return datasets.flatMap((dataset) => nodes.get(keyOf(dataset))?.asset ?? []);
}
