import type { Card, CardEdge, View } from '../protocol/views';
import { groupBy, uniqueBy } from '../support/collections';
import { largest, pairKey } from './collections';
import type { Display, Flow, Selection } from './display';
import { allFaces, buildFaces, type Face, type PlacedRow, ROW } from './face';
import { ownersOf } from './graph';
import type { Layout, LayoutInput, Link } from './layout/types';
import type { ShownGraph } from './simplify';
import type { Measure } from './text';
import { type Trace, traceColumn } from './trace';

interface PlanInput {
  readonly view: View;
  readonly graph: ShownGraph;
  readonly display: Display;
  readonly flow: Flow;
  readonly measure: Measure;
  readonly selection?: Selection;
  readonly widths?: ReadonlyMap<string, number>;
}

/** All of a picture but the positions of its top-level cards. */
export interface Plan extends PlanInput {
  readonly trace?: Trace;
  readonly roots: readonly Face[];
  /** Every card that is drawn, nested ones included. */
  readonly faces: ReadonlyMap<string, Face>;
  readonly columnPorts: ReadonlyMap<string, Port>;
  /** Top-level cards whose lines gather at the header, since a line to each of their subqueries would be a tangle. */
  readonly gathering: ReadonlySet<string>;
}

export interface Picture extends Plan {
  readonly layout: Layout;
}

/** A height on a card at which a line can start or end. */
export interface Port {
  readonly face: Face;
  readonly y: number;
}

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** With more than this many, the columns that only choose rows would bury the path of the value. */
const FEW_CHOOSERS = 10;
const FEW_LINES = 5;

export function planPicture(input: PlanInput): Plan {
  const { selection, display } = input;
  const origin = selection?.type === 'column' ? input.graph.columns.get(selection.id) : undefined;
  const trace = origin && traceColumn(input.graph, origin, display.rowSources);
  const choosers = trace && trace.choosers.size <= FEW_CHOOSERS ? trace.choosers : [];
  const revealed = new Set([...(trace?.values ?? []), ...choosers]);
  const holders = [...(trace?.values ?? [])].flatMap((id) =>
    ownersOf(input.graph, input.graph.columns.get(id)?.card.id ?? ''),
  );
  if (selection?.type === 'card') holders.push(...ownersOf(input.graph, selection.id).slice(1));
  const heldOpen = new Set([...holders.map((card) => card.id), ...(origin ? [origin.column.id] : [])]);
  const isPathOnly = display.pathOnly && trace !== undefined;
  const graph = isPathOnly ? drawingOnly(input.graph, heldOpen) : input.graph;

  const context = { ...input, graph, revealed, heldOpen, isPathOnly, widest: widestCard(graph, input.flow) };
  const natural = buildFaces(context);
  const widths =
    input.flow === 'right' && input.view.kind !== 'pipeline' && !input.widths
      ? evenSourceWidths(natural, graph)
      : undefined;
  const roots = widths ? buildFaces({ ...context, widths }) : natural;
  const faces = allFaces(roots);
  const columnPorts = faces.flatMap((face) =>
    face.rows.flatMap((row) => (row.type === 'column' ? [[row.column.id, rowPort(face, row)] as const] : [])),
  );
  const byId = new Map(faces.map((face) => [face.card.id, face]));
  return {
    ...input,
    graph,
    trace,
    roots,
    faces: byId,
    columnPorts: new Map(columnPorts),
    gathering: gatheringCards(graph),
  };
}

/** The other cards stay in the index, so that a join's row can still name them. */
function drawingOnly(graph: ShownGraph, ids: ReadonlySet<string>): ShownGraph {
  const keep = (cards: readonly Card[]): Card[] => cards.filter((card) => ids.has(card.id));
  const children = new Map([...graph.children].map(([owner, cards]) => [owner, keep(cards)]));
  const edges = new Map([...graph.edges].filter(([, edge]) => ids.has(edge.from) && ids.has(edge.to)));
  return { ...graph, roots: keep(graph.roots), children, edges };
}

/** A query of few steps has room for wide cards. In a narrow pane, one of many steps needs three cards abreast. */
function widestCard(graph: ShownGraph, flow: Flow): number {
  const steps = graph.roots.filter((card) => card.clauses?.length || graph.inputs.has(card.id)).length;
  return steps <= 3 ? 376 : flow === 'down' ? 272 : 304;
}

function gatheringCards(graph: ShownGraph): Set<string> {
  const rootId = (id: string): string => ownersOf(graph, id).at(-1)?.id ?? id;
  const inward = [...graph.edges.values()].filter((edge) => ![edge.to, rootId(edge.from)].includes(rootId(edge.to)));
  const byRoot = groupBy(inward, (edge) => rootId(edge.to));
  return new Set([...byRoot].flatMap(([root, edges]) => (edges.length > FEW_LINES ? root : [])));
}

/** Side by side, sources form a column, which is calmer with one width. */
function evenSourceWidths(roots: readonly Face[], graph: ShownGraph): Map<string, number> {
  const sources = roots.filter((face) => !graph.inputs.has(face.card.id) && face.width <= 280);
  const width = largest(sources.map((face) => face.width));
  return new Map(sources.map((face) => [face.card.id, width]));
}

export function layoutInputOf(plan: Plan, room: number): LayoutInput {
  const across = (port: Port): number => (plan.flow === 'right' ? port.y : rootOf(plan, port.face).width / 2);
  const links = [...plan.graph.edges.values()].flatMap((edge): Link[] => {
    const [exit, entry] = [headerPort(plan, edge.from), entryPort(plan, edge)];
    if (!exit || !entry || exit.face.root === entry.face.root) return [];
    return [{ from: exit.face.root, to: entry.face.root, exit: across(exit), entry: across(entry) }];
  });
  return {
    flow: plan.flow,
    room,
    boxes: plan.roots.map(({ card, width, height }) => ({ id: card.id, width, height })),
    links: uniqueBy(links, (link) => `${pairKey(link.from, link.to)}\n${link.entry}`),
  };
}

export function rootOf(plan: Plan, face: Face): Face {
  return plan.faces.get(face.root) ?? face;
}

/** The header of a card or, when that is folded away, of the nearest owner that is drawn. */
export function headerPort(plan: Plan, id: string): Port | undefined {
  const drawn = plan.faces.has(id) ? id : ownersOf(plan.graph, id).find((card) => plan.faces.has(card.id))?.id;
  const face = plan.faces.get(drawn ?? '');
  return face && { face, y: face.y + face.header / 2 };
}

export function entryPort(plan: Plan, edge: CardEdge): Port | undefined {
  const port = inputPort(plan, edge);
  const gathers =
    port && plan.gathering.has(port.face.root) && headerPort(plan, edge.from)?.face.root !== port.face.root;
  return gathers ? headerPort(plan, port.face.root) : port;
}

/** The row that names an edge's source, or else the header of the card that reads it. */
export function inputPort(plan: Plan, edge: CardEdge): Port | undefined {
  return findRowPort(plan, edge.to, (row) => row.type === 'input' && row.edge === edge) ?? headerPort(plan, edge.to);
}

export function findRowPort(plan: Plan, card: string, test: (row: PlacedRow) => boolean): Port | undefined {
  const face = plan.faces.get(card);
  const row = face?.rows.find(test);
  return face && row && rowPort(face, row);
}

function rowPort(face: Face, row: PlacedRow): Port {
  return { face, y: row.y + ROW / 2 };
}

export function rectangleOf(picture: Picture, face: Face): Rectangle {
  const { x, y } = picture.layout.places.get(face.root) ?? { x: 0, y: 0 };
  return { x: x + face.x, y: y + face.y, width: face.width, height: face.height };
}

/** Holds every card and lane, with a margin for what hangs off a card's side. */
export function boundsOf(picture: Picture, margin = 16): Rectangle {
  const lanes = [...picture.layout.lanes.values()].flat().map(({ start, across }) => {
    const [x, y] = picture.flow === 'right' ? [start, across] : [across, start];
    return { x, y, width: 0, height: 0 };
  });

  return enclose([...picture.roots.map((face) => rectangleOf(picture, face)), ...lanes], margin);
}

export function enclose(parts: readonly Rectangle[], margin: number): Rectangle {
  const most = (edge: (part: Rectangle) => number): number =>
    parts.length > 0 ? largest(parts.map(edge), -Infinity) : 0;
  const [x, y] = [-most((part) => -part.x) - margin, -most((part) => -part.y) - margin];
  const [right, bottom] = [most((part) => part.x + part.width), most((part) => part.y + part.height)];
  return { x, y, width: right + margin - x, height: bottom + margin - y };
}
