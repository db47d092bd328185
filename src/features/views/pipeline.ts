import { completeness, findCycles, walkColumns, type Graph } from '../../graph';
import { columnKey, type AssetId } from '../../model/asset';
import type { Snapshot } from '../../model/snapshot';
import type { Card, Direction, Fact, Notice, View, ViewLocation, ViewRequest } from '../../protocol';
import { DEFAULT_DEPTH } from '../../protocol/views-messages';
import { count, shortList } from '../../support/words';
import { addressKey, assetName, assetsAround, inPipeline, neighbours, type ColumnAddress } from '../assets';
import type { Context } from '../context';
import { fileName } from '../document';
import { affectedAssets } from '../impact/marks';
import { targetAt } from '../target';
import { emptyView } from './empty';
import { assetCard } from './pipeline-card';
import { edgesInto } from './pipeline-edges';

const DIRECTIONS: readonly Direction[] = ['upstream', 'downstream'];
/** The most assets that each direction shows unasked. */
const NEIGHBOURHOOD = 30;
/** Past this many cards, columns, SQL and metrics are left out. */
const MAX_DETAILED = 200;
const MAX_CARDS = 20_000;

/** Assets and the flows between them: around an anchor, or all of them. */
export function pipelineView(context: Context, request: ViewRequest): View {
  const graph = context.graph();
  const anchors = anchorsOf(context, graph, request);
  const pointed = pointedColumn(context, request);
  const start = request.trace ?? pointed;
  const traced = start ? tracedColumns(graph, start) : [];
  const around = request.whole ? wholePipeline(graph) : neighbourhood(graph, anchors, request, traced);
  const wanted = request.impact ? [...new Set([...around, ...affectedAssets(context)])] : around;
  if (wanted.length === 0) return nothingToShow(context, request);
  const shown = new Set(wanted.slice(0, MAX_CARDS));
  const detailed = request.detailed ?? shown.size <= MAX_DETAILED;
  const explained = new Set(traced.map(addressKey));
  const [anchor] = anchors;
  const file = request.uri && fileName(context.pathOf(request.uri));
  const title = anchor !== undefined && anchors.length === 1 ? assetName(graph, anchor) : file;
  return {
    kind: 'pipeline',
    key: `pipeline:${request.whole ? '*' : (request.anchor ?? request.uri ?? '')}`,
    title: (request.whole ? undefined : title) ?? 'Whole pipeline',
    uri: request.uri,
    dialect: anchor === undefined ? undefined : graph.asset(anchor)?.platform,
    cards: [...shown].flatMap((id) => {
      // Columns stay for the assets that the user is looking at, however many cards there are.
      const focus = id === anchor || traced.some(({ asset }) => asset === id);
      const card = assetCard(context, id, { shown, detailed: detailed || focus, explained });
      return card && pointed?.asset === id ? withMention(card, pointed) : (card ?? []);
    }),
    edges: [...shown].flatMap((id) => edgesInto(context, id, shown, detailed)),
    anchor: anchor !== undefined && shown.has(anchor) ? anchor : undefined,
    notices: noticesOf(context, shown, wanted.length),
    facts: [completenessFact(graph)],
  };
}

interface PointedColumn extends ColumnAddress {
  readonly location: ViewLocation;
}

function pointedColumn(context: Context, { uri, position, tracePosition }: ViewRequest): PointedColumn | undefined {
  if (!tracePosition || uri === undefined || !position) return undefined;
  const { asset, column } = targetAt(context, { uri, position }) ?? {};
  const location = { uri, range: { start: position, end: position } };
  return asset === undefined || column === undefined ? undefined : { asset, column, location };
}

/** The panel selects the column that is mentioned at the cursor. */
function withMention(card: Card, { column, location }: PointedColumn): Card {
  const isIt = (name: string): boolean => columnKey(name) === columnKey(column);
  return { ...card, columns: card.columns.map((each) => (isIt(each.name) ? { ...each, mentions: [location] } : each)) };
}

function anchorsOf(context: Context, graph: Graph, { anchor, uri }: ViewRequest): AssetId[] {
  if (anchor !== undefined) return graph.asset(anchor) ? [anchor] : [];
  return uri === undefined ? [] : assetsAround(context, context.pathOf(uri));
}

function wholePipeline(graph: Graph): AssetId[] {
  return [...graph.ids()].filter((id) => inPipeline(graph, id)).sort();
}

function tracedColumns(graph: Graph, start: ColumnAddress): ColumnAddress[] {
  const through = (id: AssetId): boolean => inPipeline(graph, id);
  const steps = DIRECTIONS.flatMap((direction) =>
    walkColumns(graph, start.asset, start.column, { direction, through, rows: false }),
  );
  return [start, ...steps.flatMap(({ asset, column }) => (column === null ? [] : [{ asset, column }]))];
}

function neighbourhood(
  graph: Graph,
  anchors: readonly AssetId[],
  request: ViewRequest,
  traced: readonly ColumnAddress[],
): AssetId[] {
  if (anchors.length === 0) return [];
  const shown = new Set(anchors.slice(0, MAX_DETAILED));
  const limit = request.depth === undefined ? NEIGHBOURHOOD : MAX_DETAILED / 2;
  for (const direction of DIRECTIONS) {
    for (const id of within(graph, anchors, direction, request.depth ?? DEFAULT_DEPTH, limit)) shown.add(id);
  }
  for (const id of droppedReaders(graph, anchors.slice(0, NEIGHBOURHOOD)).slice(0, NEIGHBOURHOOD)) shown.add(id);
  for (const { asset } of traced) if (graph.asset(asset)) shown.add(asset);
  for (const { asset, direction } of request.expanded ?? []) {
    if (graph.asset(asset)) for (const id of [asset, ...neighbours(graph, asset, direction)]) shown.add(id);
  }
  return [...shown];
}

/** What a warehouse has since dropped is in no walk, but stays in the picture, marked so. */
function droppedReaders(graph: Graph, anchors: readonly AssetId[]): AssetId[] {
  const wasReader = (id: AssetId): boolean => anchors.some((anchor) => graph.flowsBetween(anchor, id).length > 0);
  return [...graph.ids()].filter((id) => graph.asset(id)?.status === 'dropped' && wasReader(id));
}

/** Hop by hop. A further hop is taken whole or not at all, so that no arbitrary part of it seems to be all of it. */
function within(
  graph: Graph,
  anchors: readonly AssetId[],
  direction: Direction,
  depth: number,
  limit: number,
): AssetId[] {
  const seen = new Set(anchors);
  let rim = anchors;
  for (let hop = 0; hop < depth && rim.length > 0; hop++) {
    const next = [...new Set(rim.flatMap((id) => neighbours(graph, id, direction)))]
      .filter((id) => !seen.has(id))
      .sort();
    if (hop > 0 && seen.size - anchors.length + next.length > limit) break;
    rim = next.slice(0, limit);
    for (const id of rim) seen.add(id);
  }
  return [...seen].slice(anchors.length);
}

function nothingToShow(context: Context, request: ViewRequest): View {
  if (context.indexing())
    return emptyView(request, 'The workspace is still being indexed.', 'The picture appears in a moment.');
  if (request.whole)
    return emptyView(
      request,
      'This workspace has no tables or models.',
      'Open a folder that holds SQL files or a dbt project.',
    );
  if (request.anchor !== undefined)
    return emptyView(request, 'This asset no longer exists.', 'Open a model, or show the whole pipeline.');
  return emptyView(
    request,
    'This file defines no table or model, and reads none that the workspace knows.',
    'Open a model, or show the whole pipeline.',
  );
}

function noticesOf(context: Context, shown: ReadonlySet<AssetId>, wanted: number): Notice[] {
  const graph = context.graph();
  const cycles = findCycles(graph).filter((cycle) => cycle.some((id) => shown.has(id)));

  return [
    ...(context.indexing() ? [{ message: 'Still indexing, so more may appear.' }] : []),
    ...(wanted > shown.size
      ? [{ message: `Only ${count(shown.size, 'asset')} of ${wanted} are drawn.`, tone: 'warning' as const }]
      : []),
    ...cycles.slice(0, 3).map((cycle): Notice => ({
      message: `These depend on each other in a cycle: ${shortList(
        cycle.map((id) => assetName(graph, id)),
        5,
      )}.`,
      tone: 'warning',
    })),
    ...context.workspace.snapshots().flatMap(snapshotNotices),
  ];
}

function snapshotNotices({ notices, connection }: Snapshot): Notice[] {
  const general = notices.filter(({ object }) => object === undefined);
  const objects = new Set(notices.flatMap(({ object }) => object ?? [])).size;
  const message = `${connection.id} could not tell everything about ${count(objects, 'object')}.`;
  return [
    ...general.map(({ kind, message, remedy }): Notice => ({
      message,
      remedy,
      tone: kind === 'lag' ? 'info' : 'warning',
    })),
    ...(objects > 0 ? [{ message, remedy: 'Run Doctor lists them.', tone: 'warning' as const }] : []),
  ];
}

function completenessFact(graph: Graph): Fact {
  const { complete, total } = completeness(graph);
  const share = total === 0 ? 100 : Math.floor((100 * complete) / total);
  return { label: 'Lineage completeness', value: `${share}% (${complete} of ${count(total, 'asset')})` };
}
