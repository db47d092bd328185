import type { CardColumn, CardEdge, ViewRole } from '../protocol/views';
import { groupBy, uniqueBy } from '../support/collections';
import { pairKey } from './collections';
import { describeEdge } from './describe';
import type { PlacedRow } from './face';
import { choosesRows, ownersOf } from './graph';
import { entryPort, findRowPort, headerPort, type Picture, type Port } from './plan';
import { type Route, routeEdge, routeRows } from './routes';
import { type Attributes, type Child, classes, type Shape, shape, tooltip } from './shape';
import type { Hop } from './trace';

/** Beyond this many, the lines between the columns of expanded cards are a haze, and only a chosen path is drawn. */
const MOST_COLUMN_LINES = 600;

const ARROWHEADS = { right: 'l-6 -3.5v7z', left: 'l6 -3.5v7z', down: 'l-3.5 -6h7z', up: 'l-3.5 6h7z' };

/** Every line of the picture, the lit ones last so that they lie on top. */
export function drawLines(picture: Picture): Shape[] {
  const isInPicture = ({ from, card }: Hop): boolean => picture.faces.has(from.card.id) && picture.faces.has(card.id);
  const hops = (picture.trace?.hops ?? []).filter((hop) => !picture.display.pathOnly || isInPicture(hop));
  const isListed = ({ id }: CardColumn): boolean => picture.columnPorts.has(id);
  const isDrawn = (hop: Hop): boolean =>
    hop.rows && hop.column
      ? isListed(hop.from.column) && isListed(hop.column)
      : isListed(hop.from.column) || (hop.column !== undefined && isListed(hop.column));
  const pairsOf = (some: readonly Hop[]): Set<string> =>
    new Set(some.map((hop) => pairKey(hop.from.card.id, hop.card.id)));
  const drawn = hops.filter(isDrawn);
  const drawnPairs = pairsOf(drawn);
  const valuePairs = pairsOf(hops.filter((hop) => !hop.rows));
  const hopPairs = pairsOf(hops);

  // Where a path's columns are out of sight, the line between their cards stands for it.
  const lightOf = (edge: CardEdge): Light => {
    const pair = pairKey(edge.from, edge.to);
    if (drawnPairs.has(pair)) return undefined;
    if (valuePairs.has(pair)) return 'value';
    return hopPairs.has(pair) || picture.trace?.rowEdges.has(edge.id) ? 'rows' : undefined;
  };
  return [...drawColumnLines(picture), ...drawEdges(picture, lightOf), ...drawHops(picture, drawn)];
}

type Light = 'value' | 'rows' | undefined;

function drawEdges(picture: Picture, lightOf: (edge: CardEdge) => Light): Shape[] {
  const routed = [...picture.graph.edges.values()].flatMap((edge) => {
    const [from, to] = [headerPort(picture, edge.from), entryPort(picture, edge)];
    if (!from || !to || isShownByNesting(picture, edge, from, to)) return [];
    return [{ edge, from, to, route: routeEdge(picture, from, to) }];
  });
  return [...groupBy(routed, ({ route }) => route.path).values()].flatMap((bundle) => {
    const [first] = bundle;
    if (!first) return [];
    const edges = bundle.map(({ edge }) => edge);
    const lights = edges.map(lightOf);
    const light = lights.includes('value') ? 'value' : lights.find(Boolean);
    const attributes = {
      class: classes(
        'line edge',
        (light ? light === 'rows' : edges.every((edge) => edge.use === 'filter')) && 'rows',
        light && 'lit',
        first.edge.origin && `origin-${first.edge.origin}`,
        edges.some((edge) => touchesSelection(picture, edge)) && 'near',
        picture.view.impact && !edges.some((edge) => carriesImpact(picture, edge)) && 'faded',
      ),
      'data-edge': first.edge.id,
      'data-from': first.from.face.root,
      'data-to': first.to.face.root,
    };
    const description = edges.map((edge) => describeEdge(picture.graph, edge)).join('\n');
    return [
      line(first.route, attributes, tooltip(description), shape('path', { class: 'reach', d: first.route.path })),
    ];
  });
}

/** A subquery needs no line to the card in which it sits. */
function isShownByNesting({ graph }: Picture, edge: CardEdge, from: Port, to: Port): boolean {
  if (edge.from === edge.to) return from.face.card.id !== edge.from;
  return from.face === to.face || ownersOf(graph, edge.from).some((owner) => owner.id === edge.to);
}

function touchesSelection({ selection }: Picture, edge: CardEdge): boolean {
  if (selection?.type === 'edge') return selection.id === edge.id;
  return selection?.type === 'card' && (edge.from === selection.id || edge.to === selection.id);
}

function carriesImpact({ graph }: Picture, edge: CardEdge): boolean {
  return [edge.from, edge.to].every((id) => graph.cards.get(id)?.verdict);
}

function drawColumnLines(picture: Picture): Shape[] {
  if (picture.flow === 'down' || picture.trace) return [];
  const pairs = [...picture.columnPorts].flatMap(([id, to]) =>
    (picture.graph.columns.get(id)?.column.sources ?? []).flatMap((source) => {
      const from = picture.columnPorts.get(source.column);
      return from && from.face.root !== to.face.root && !choosesRows(source.role) ? [{ from, to }] : [];
    }),
  );
  if (pairs.length > MOST_COLUMN_LINES) return [];
  return pairs.map(({ from, to }) => shape('path', { class: 'thread', d: routeEdge(picture, from, to).path }));
}

function drawHops(picture: Picture, hops: readonly Hop[]): Shape[] {
  const routed = hops.flatMap((hop) => {
    const from = picture.columnPorts.get(hop.from.column.id) ?? headerPort(picture, hop.from.card.id);
    const to = landingOf(picture, hop);
    if (!from || !to || (from.face === to.face && from.y === to.y)) return [];
    return [{ hop, route: routeRows(picture, from, to, hop.rows ? 'right' : 'left') }];
  });
  const valuesFirst = routed.sort((a, b) => Number(a.hop.rows) - Number(b.hop.rows));
  return uniqueBy(valuesFirst, ({ route }) => route.path)
    .reverse()
    .map(({ hop, route }) => line(route, { class: classes('line hop lit', hop.rows && 'rows') }));
}

function landingOf(picture: Picture, hop: Hop): Port | undefined {
  const inputRow = (row: PlacedRow): boolean => row.type === 'input' && row.edge.from === hop.from.card.id;
  const clauseRow = (row: PlacedRow): boolean => row.type === 'clause' && CLAUSE_ROLES[row.clause.kind] === hop.role;
  return (
    (hop.column ? picture.columnPorts.get(hop.column.id) : findRowPort(picture, hop.card.id, clauseRow)) ??
    findRowPort(picture, hop.card.id, inputRow) ??
    headerPort(picture, hop.card.id)
  );
}

const CLAUSE_ROLES: Readonly<Record<string, ViewRole>> = {
  where: 'filter',
  having: 'filter',
  qualify: 'filter',
  group: 'group',
  distinct: 'group',
  order: 'sort',
};

function line({ path, tip, heading }: Route, attributes: Attributes, ...extras: Child[]): Shape {
  return shape(
    'g',
    attributes,
    ...extras,
    shape('path', { class: 'stroke', d: path }),
    shape('path', { class: 'arrow', d: `M${tip.x} ${tip.y}${ARROWHEADS[heading]}` }),
  );
}
