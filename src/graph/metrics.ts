import { isCheckKind, type AssetId } from '../model/asset';
import { componentsAbove } from './components';
import type { Graph } from './graph';
import type { Completeness, Metrics } from './types';
import { walkAssets } from './walk';

/** Kinds that people or programs outside the pipeline look at. */
const FACING_KINDS = new Set(['exposure', 'dashboard', 'report', 'api', 'screen', 'metric', 'ml-model']);
const FACING_WEIGHT = 3;
/** The reach that scores 50. */
const HALF_REACH = 10;

interface Cache {
  readonly structure: number;
  readonly metrics: Map<AssetId, Metrics>;
  readonly depths: Map<AssetId, number>;
  cycles?: AssetId[][];
}

const caches = new WeakMap<Graph, Cache>();

/** Tests, contracts and documentation are not counted. docs/workspace.md explains the score. */
export function metricsOf(graph: Graph, id: AssetId): Metrics {
  const cache = cacheOf(graph);
  const known = cache.metrics.get(id);
  if (known) return known;
  const through = (asset: AssetId): boolean => !isCheckKind(graph.kindOf(asset) ?? '');
  const below = walkAssets(graph, id, { direction: 'downstream', through });
  const usage = (asset: AssetId): number => Math.log2(1 + graph.queriesOf(asset));
  const weight = (asset: AssetId): number =>
    (FACING_KINDS.has(graph.kindOf(asset) ?? '') ? FACING_WEIGHT : 1) + usage(asset);
  const reach = below.reduce((sum, { asset, distance }) => sum + weight(asset) / distance, usage(id));
  const metrics = {
    upstream: walkAssets(graph, id, { direction: 'upstream' }).length,
    downstream: below.length,
    depth: depthOf(graph, id, cache.depths),
    impactScore: Math.round((100 * reach) / (reach + HALF_REACH)),
  };
  cache.metrics.set(id, metrics);
  return metrics;
}

/** Each set of assets that feed one another, sorted. A table that reads only itself is no cycle. */
export function findCycles(graph: Graph): AssetId[][] {
  const cache = cacheOf(graph);
  if (cache.cycles) return cache.cycles;
  cache.cycles = componentsAbove(graph, graph.cycleSuspects ?? graph.ids(), () => false)
    .filter((component) => component.length > 1)
    .map((component) => component.sort())
    .sort();
  graph.cycleSuspects = new Set(cache.cycles.flat());
  return cache.cycles;
}

/** Of the assets that code builds or queries, how many have a certain column list and certain sources. */
export function completeness(graph: Graph): Completeness {
  let complete = 0;
  let total = 0;
  for (const id of graph.ids()) {
    const asset = graph.asset(id);
    if (
      !asset?.origins.includes('code') ||
      !asset.place ||
      asset.status ||
      asset.kind === 'source' ||
      isCheckKind(asset.kind)
    )
      continue;
    total++;
    if (asset.incomplete.length === 0) complete++;
  }
  return { complete, total };
}

function depthOf(graph: Graph, id: AssetId, depths: Map<AssetId, number>): number {
  for (const component of componentsAbove(graph, [id], (asset) => depths.has(asset))) {
    const above = component.flatMap((member) => graph.upstream(member));
    const depth = above.reduce((deepest, asset) => Math.max(deepest, (depths.get(asset) ?? -1) + 1), 0);
    for (const member of component) depths.set(member, depth);
  }
  return depths.get(id) ?? 0;
}

function cacheOf(graph: Graph): Cache {
  let cache = caches.get(graph);
  if (cache?.structure !== graph.structure) {
    cache = { structure: graph.structure, metrics: new Map(), depths: new Map() };
    caches.set(graph, cache);
  }
  return cache;
}
