import { metricsOf, type Graph, type Metrics } from '../graph';
import type { AssetId } from '../model/asset';
import { lookOf } from '../picture/vocabulary';
import type { Direction, FileParams, TreeCursor, TreeItem } from '../protocol';
import { uniqueBy } from '../support/collections';
import { kindWords } from '../support/words';
import { addressKey, assetName, assetsAround, columnOf, inPipeline, neighbours } from './assets';
import type { Context } from './context';
import { locatePlace } from './document';

/** The side bar: a file's assets, each with its upstream, downstream and columns, to any depth. */
export function tree(context: Context, params: FileParams | TreeCursor): TreeItem[] {
  if ('uri' in params) return topItems(context, params);
  const { asset, column, direction, columns } = params;
  if (columns) return columnItems(context, asset);
  if (!direction)
    return column === undefined ? branchesOfAsset(context, asset) : branchesOfColumn(context, asset, column);
  return column === undefined
    ? assetHops(context, params, direction)
    : columnHops(context, { ...params, column }, direction);
}

function topItems(context: Context, { uri }: FileParams): TreeItem[] {
  const ids = assetsAround(context, context.pathOf(uri));
  return ids.map((asset) => ({
    ...assetItem(context, asset, ids.length),
    children: { asset },
    expanded: ids.length === 1,
  }));
}

/** Each asset's metrics take a walk of the graph, so a long list goes without. */
const MAX_MEASURED = 50;

function assetItem(context: Context, id: AssetId, siblings: number): TreeItem {
  const graph = context.graph();
  const asset = graph.asset(id);
  const kind = asset?.kind ?? 'table';
  const metrics = siblings <= MAX_MEASURED && metricsText(metricsOf(graph, id));
  return {
    label: asset?.name ?? id,
    description: [asset?.status, kindWords(kind)].filter(Boolean).join(' '),
    tooltip: [asset?.description, metrics].filter(Boolean).join('\n'),
    icon: lookOf(kind).icon,
    location: locatePlace(context, asset?.place),
  };
}

function metricsText({ upstream, downstream, depth, impactScore }: Metrics): string {
  return `${upstream} upstream, ${downstream} downstream, depth ${depth}, impact score ${impactScore}`;
}

function branch(direction: Direction, total: number, cursor: TreeCursor): TreeItem {
  return {
    label: direction === 'upstream' ? 'Upstream' : 'Downstream',
    description: total > 0 ? String(total) : 'none',
    icon: direction === 'upstream' ? 'arrow-up' : 'arrow-down',
    children: total > 0 ? { ...cursor, direction } : undefined,
    expanded: total > 0,
  };
}

function branchesOfAsset(context: Context, asset: AssetId): TreeItem[] {
  const graph = context.graph();
  const { upstream, downstream } = metricsOf(graph, asset);
  const columns = graph.asset(asset)?.columns.length ?? 0;
  return [
    branch('upstream', upstream, { asset }),
    branch('downstream', downstream, { asset }),
    ...(columns > 0
      ? [{ label: 'Columns', description: String(columns), icon: 'symbol-field', children: { asset, columns: true } }]
      : []),
  ];
}

function branchesOfColumn(context: Context, asset: AssetId, column: string): TreeItem[] {
  return (['upstream', 'downstream'] as const).map((direction) =>
    branch(direction, linksOf(context.graph(), asset, column, direction).length, { asset, column }),
  );
}

function columnItems(context: Context, id: AssetId): TreeItem[] {
  const asset = context.graph().asset(id);
  return (asset?.columns ?? []).map(({ name, type, description, place }) => ({
    label: name ?? '(unnamed)',
    description: type,
    tooltip: description,
    icon: 'symbol-field',
    location: locatePlace(context, place ?? asset?.place),
    children: name === null ? undefined : { asset: id, column: name },
  }));
}

function assetHops(context: Context, { asset, trail = [] }: TreeCursor, direction: Direction): TreeItem[] {
  const graph = context.graph();
  return neighbours(graph, asset, direction)
    .map((id, _, all): TreeItem => {
      const item = assetItem(context, id, all.length);
      if (trail.includes(id)) return { ...item, description: 'cycle', icon: 'sync' };
      const goesOn = neighbours(graph, id, direction).length > 0;
      return { ...item, children: goesOn ? { asset: id, direction, trail: [...trail, asset] } : undefined };
    })
    .sort((a, b) => a.label.localeCompare(b.label));
}

function columnHops(context: Context, cursor: TreeCursor & { column: string }, direction: Direction): TreeItem[] {
  const graph = context.graph();
  const trail = [...(cursor.trail ?? []), addressKey(cursor)];
  return linksOf(graph, cursor.asset, cursor.column, direction).map(({ asset, column, role, uncertain, flow }) => {
    const known = graph.asset(asset);
    const cycle = column !== null && trail.includes(addressKey({ asset, column }));
    const goesOn = column !== null && !cycle && linksOf(graph, asset, column, direction).length > 0;
    const place = column === null ? flow.evidence.place : (columnOf(known, column)?.place ?? known?.place);
    return {
      label: column === null ? assetName(graph, asset) : `${assetName(graph, asset)}.${column}`,
      description: [cycle ? 'cycle' : role === 'identity' ? 'copied' : role, uncertain && 'uncertain']
        .filter(Boolean)
        .join(', '),
      icon: column === null ? 'filter' : 'symbol-field',
      location: locatePlace(context, place),
      children: goesOn ? { asset, column, direction, trail } : undefined,
    };
  });
}

function linksOf(
  graph: Graph,
  asset: AssetId,
  column: string,
  direction: Direction,
): ReturnType<Graph['columnUpstream']> {
  const links = direction === 'upstream' ? graph.columnUpstream(asset, column) : graph.columnDownstream(asset, column);
  return uniqueBy(
    links.filter((link) => link.role !== 'use' && inPipeline(graph, link.asset)),
    (link) => `${link.asset}\0${link.column}`,
  );
}
