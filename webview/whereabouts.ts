import type { Selection } from '../src/picture/display';
import { ROW } from '../src/picture/face';
import type { Graph } from '../src/picture/graph';
import { headerPort, inputPort, type Picture, type Port, type Rectangle, rectangleOf } from '../src/picture/plan';
import type { ShownGraph } from '../src/picture/simplify';
import type { Card, View, ViewLocation, ViewPosition } from '../src/protocol/views';

// Where a selection is: in the text, in the graph and in the picture.

/** The column or card with the smallest piece of text around a position. */
export function selectionAt(view: View, graph: ShownGraph, uri: string, position: ViewPosition): Selection | undefined {
  let best: { selection: Selection; size: number } | undefined;
  const consider = (type: 'card' | 'column', shownAs: string, location: ViewLocation | undefined): void => {
    if (location?.uri !== uri) return;
    const { start, end } = location.range;
    if (distance(start, position) < 0 || distance(position, end) < 0) return;
    const selection = { type, id: graph.standIns.get(shownAs) ?? shownAs };
    const size = distance(start, end);
    if (isShown(graph, selection) && (!best || size < best.size)) best = { selection, size };
  };
  // In a tie the first wins: a select item's own column rather than its source, and a card rather than its columns.
  for (const card of view.cards)
    for (const at of [card.location, ...(card.mentions ?? [])]) consider('card', card.id, at);
  for (const card of view.cards) {
    const shared = sharedStarts(card);
    for (const { id, location } of card.columns) if (!shared.has(startOf(location))) consider('column', id, location);
  }
  for (const column of view.cards.flatMap((card) => card.columns)) {
    for (const at of column.mentions ?? []) consider('column', column.id, at);
  }
  return best?.selection;
}

/** The columns of a star share its text, so a cursor there means none of them in particular. */
function sharedStarts(card: Card): Set<string> {
  const starts = card.columns.map((column) => startOf(column.location)).sort();
  return new Set(starts.filter((start, index) => start === starts[index + 1]));
}

function startOf(location: ViewLocation | undefined): string {
  return `${location?.range.start.line}:${location?.range.start.character}`;
}

function distance(from: ViewPosition, to: ViewPosition): number {
  return (to.line - from.line) * 1e7 + to.character - from.character;
}

export function isShown(graph: Graph, { type, id }: Selection): boolean {
  return { card: graph.cards, column: graph.columns, edge: graph.edges }[type].has(id);
}

/** The card itself, the column's card, or the card that an edge enters. */
export function cardOf(graph: Graph, selection: Selection | undefined): Card | undefined {
  if (selection?.type === 'column') return graph.columns.get(selection.id)?.card;
  return graph.cards.get((selection?.type === 'edge' ? graph.edges.get(selection.id)?.to : selection?.id) ?? '');
}

export function sourceOf(graph: Graph, selection: Selection): ViewLocation | undefined {
  if (selection.type === 'edge') return graph.edges.get(selection.id)?.location;
  const card = cardOf(graph, selection);
  const ofCard = card?.mentions?.[0] ?? card?.location;
  const column = selection.type === 'column' ? graph.columns.get(selection.id)?.column : undefined;
  // A table's column is defined elsewhere, so its first use says more than the table's name does.
  const [first, second] = [column?.location, column?.mentions?.[0]];
  return (column?.derivation === 'source' ? (second ?? first) : (first ?? second)) ?? ofCard;
}

export function rectangleAt(picture: Picture, selection: Selection): Rectangle | undefined {
  const port = portOf(picture, selection);
  if (!port) return undefined;
  const card = rectangleOf(picture, port.face);
  return selection.type === 'card' ? card : { ...card, y: card.y - port.face.y + port.y - ROW / 2, height: ROW };
}

function portOf(picture: Picture, selection: Selection): Port | undefined {
  const edge = selection.type === 'edge' ? picture.graph.edges.get(selection.id) : undefined;
  if (edge) return inputPort(picture, edge);
  return picture.columnPorts.get(selection.id) ?? headerPort(picture, cardOf(picture.graph, selection)?.id ?? '');
}
