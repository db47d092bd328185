import { metricsOf, walkColumns, type Asset, type Graph } from '../../graph';
import { columnKey, type AssetId } from '../../model/asset';
import type { Place } from '../../model/evidence';
import type { DoctorItem, DoctorSection } from '../../protocol';
import { reach } from '../../support/collections';
import { count } from '../../support/words';
import { isVirtual } from '../../workspace';
import { distinctNames, inPipeline, neighbours } from '../assets';
import type { Context } from '../context';

/** Scoring an asset walks all that is below it, so only the likeliest are scored. */
const CANDIDATES = 100;
const ESTIMATE_DEPTH = 5;
const MOST_CRITICAL = 10;
const LEAST_SCORE = 30;
const COLUMN_DEPTH = 4;
const LEAST_COLUMN_REACH = 5;

export function riskSections({ workspace }: Context): DoctorSection[] {
  const graph = workspace.graph();
  const ranked = rankedAssets(graph);
  const nameOf = distinctNames(graph);
  const nodes = ranked.filter(({ id }) => workspace.dbtNode(id));
  return [
    {
      id: 'stale',
      title: 'Last written before their upstream was',
      severity: 'warning',
      remedy: 'Run what builds them. The times are those of the last sync.',
      items: [...graph.ids()].sort().flatMap((id) => staleness(graph, id)),
    },
    {
      id: 'critical',
      title: 'Most critical assets',
      severity: 'info',
      items: ranked.slice(0, MOST_CRITICAL).map((asset) => {
        const { impactScore, downstream } = metricsOf(graph, asset.id);
        return item(
          `${nameOf(asset)}: impact ${impactScore}, with ${count(downstream, 'asset')} downstream.`,
          asset.place,
        );
      }),
    },
    {
      id: 'untested',
      title: 'High-impact columns that no dbt test covers',
      severity: 'info',
      remedy: 'Add a test such as not_null, unique or accepted_values.',
      items: nodes
        .flatMap((asset) => untestedColumns(graph, asset))
        .sort((a, b) => b.reached - a.reached)
        .map((column) => column.item),
    },
  ];
}

function item(message: string, place: Place | undefined): DoctorItem {
  return place && !isVirtual(place.file) ? { message, ...place } : { message };
}

function rankedAssets(graph: Graph): Asset[] {
  const ids = [...graph.ids()].filter((id) => inPipeline(graph, id) && !id.startsWith('missing:')).sort();
  const readers = new Map(ids.map((id) => [id, neighbours(graph, id, 'downstream')]));
  let estimates = new Map<AssetId, number>();
  for (let round = 0; round < ESTIMATE_DEPTH; round++) {
    const last = estimates;
    const estimate = (id: AssetId, below: readonly AssetId[]): number =>
      below.reduce((sum, reader) => sum + 1 + (last.get(reader) ?? 0) / 2, Math.log2(1 + graph.queriesOf(id)));
    estimates = new Map([...readers].map(([id, below]) => [id, estimate(id, below)]));
  }
  const score = (id: AssetId): number => metricsOf(graph, id).impactScore;
  return ids
    .sort((a, b) => (estimates.get(b) ?? 0) - (estimates.get(a) ?? 0))
    .slice(0, CANDIDATES)
    .filter((id) => score(id) >= LEAST_SCORE)
    .sort((a, b) => score(b) - score(a) || metricsOf(graph, b).downstream - metricsOf(graph, a).downstream)
    .flatMap((id) => graph.asset(id) ?? []);
}

/** A test also covers the column that its own is a plain copy of, as when staging is tested for its source. */
function untestedColumns(graph: Graph, asset: Asset): { reached: number; item: DoctorItem }[] {
  const through = (id: AssetId): boolean => inPipeline(graph, id);
  return asset.columns.flatMap(({ name, place = asset.place }) => {
    if (name === null || name === '*' || isTested(graph, asset.id, name)) return [];
    const steps = walkColumns(graph, asset.id, name, { direction: 'downstream', depth: COLUMN_DEPTH, through });
    const reached = new Set(steps.filter(({ role }) => role !== 'use').map((step) => step.asset)).size;
    const isTestedNext = steps.some(
      (step) => step.distance === 1 && step.role === 'identity' && isTested(graph, step.asset, step.column ?? ''),
    );
    if (reached < LEAST_COLUMN_REACH || isTestedNext) return [];
    return { reached, item: item(`${asset.name}.${name} affects at least ${count(reached, 'asset')}.`, place) };
  });
}

function isTested(graph: Graph, id: AssetId, column: string): boolean {
  return graph
    .readers(id)
    .some(
      ({ target, uses }) =>
        graph.kindOf(target) === 'test' &&
        uses.some((use) => use.asset === id && !use.starOnly && columnKey(use.column) === columnKey(column)),
    );
}

/** A view holds no data, so it is never behind, and what it reads counts for its readers. */
function staleness(graph: Graph, id: AssetId): DoctorItem[] {
  const isView = (other: AssetId): boolean => {
    const { kind, materialized = kind } = graph.asset(other) ?? {};
    return materialized === 'view' || materialized === 'ephemeral';
  };
  const asset = graph.asset(id);
  if (!asset?.lastWrittenAt || asset.status || isView(id)) return [];
  const time = ({ lastWrittenAt = '' }: Asset): number => Date.parse(lastWrittenAt);
  const [newest] = [...reach(graph.upstream(id), (other) => (isView(other) ? graph.upstream(other) : []))]
    .flatMap((other) => (isView(other) ? [] : (graph.asset(other) ?? [])))
    .filter((other) => time(other) > time(asset))
    .sort((a, b) => time(b) - time(a));
  const when = (each: Asset): string => `${new Date(time(each)).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  return newest
    ? [item(`${asset.name} was last written at ${when(asset)}, and ${newest.name} at ${when(newest)}.`, asset.place)]
    : [];
}
