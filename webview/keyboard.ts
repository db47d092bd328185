import type { Selection } from '../src/picture/display';
import type { Face } from '../src/picture/face';
import { choosesRows } from '../src/picture/graph';
import { type Picture, rectangleOf } from '../src/picture/plan';
import type { Card } from '../src/protocol/views';
import type { Direction } from '../src/protocol/views-messages';
import * as actions from './actions';
import type { Panel } from './panel';
import { cardOf } from './whereabouts';

export const SHORTCUTS: readonly (readonly [keys: string, effect: string])[] = [
  ['↑ ↓', 'Previous or next card or column'],
  ['← →', 'Upstream or downstream'],
  ['Enter', 'Show details and source'],
  ['Shift Enter', 'Step in'],
  ['Backspace', 'Go back'],
  ['Space', 'Show or hide columns'],
  ['M', 'More columns'],
  ['F', 'Fold a subquery'],
  ['P', "Only the column's path"],
  ['E  C', 'Expand or collapse all'],
  ['D', 'Change direction'],
  ['+ − 0', 'Zoom in, zoom out, fit'],
  ['Shift arrows', 'Pan'],
  ['/', 'Search'],
  ['?', 'Legend'],
  ['Esc', 'Clear the selection'],
];

const PAN = 80;
export const ZOOM_STEP = 1.25;

export function listenToKeyboard(panel: Panel, open: { search(): void; legend(): void }): void {
  const onCard = (act: (panel: Panel, card: Card) => void) => (): void => {
    const card = cardOf(panel.graph, panel.selection);
    if (card) act(panel, card);
  };
  const move = (find: (picture: Picture, from: Selection) => Selection | undefined) => (): void => {
    const { picture, selection } = panel;
    const next = picture && (selection ? find(picture, selection) : startOf(picture));
    if (next) panel.select(next);
  };
  const keys = new Map<string, () => void>([
    ['arrowdown', move((picture, from) => step(picture, from, 1))],
    ['arrowup', move((picture, from) => step(picture, from, -1))],
    ['arrowleft', move((picture, from) => neighbour(picture, from, 'upstream'))],
    ['arrowright', move((picture, from) => neighbour(picture, from, 'downstream'))],
    ['home', move((picture) => readingOrder(picture)[0])],
    ['end', move((picture) => readingOrder(picture).at(-1))],
    ['shift arrowdown', () => panel.viewport.pan(0, -PAN)],
    ['shift arrowup', () => panel.viewport.pan(0, PAN)],
    ['shift arrowleft', () => panel.viewport.pan(PAN, 0)],
    ['shift arrowright', () => panel.viewport.pan(-PAN, 0)],
    ['enter', () => panel.selection && actions.choose(panel, panel.selection)],
    ['shift enter', () => panel.selection && actions.stepInto(panel, panel.selection)],
    ['backspace', () => actions.goBack(panel)],
    ['escape', () => actions.clearSelection(panel)],
    [' ', onCard(actions.toggleColumns)],
    ['m', onCard(actions.toggleUnabridged)],
    ['f', onCard(actions.toggleFold)],
    ['e', () => actions.expandAll(panel)],
    ['c', () => actions.collapseAll(panel)],
    ['p', () => actions.togglePathOnly(panel)],
    ['d', () => actions.turn(panel)],
    ['+', () => panel.viewport.scaleBy(ZOOM_STEP)],
    ['=', () => panel.viewport.scaleBy(ZOOM_STEP)],
    ['-', () => panel.viewport.scaleBy(1 / ZOOM_STEP)],
    ['0', () => panel.fit()],
    ['/', open.search],
    ['?', open.legend],
  ]);
  panel.canvas.svg.addEventListener('keydown', (event) => {
    const key = event.key.toLowerCase();
    const act = (event.shiftKey ? keys.get(`shift ${key}`) : undefined) ?? keys.get(key);
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
  document.addEventListener('keydown', (event) => {
    if (event.key !== 'f' || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
    event.preventDefault();
    open.search();
  });
}

function startOf(picture: Picture): Selection | undefined {
  const { anchor } = picture.view;
  return anchor !== undefined && picture.faces.has(anchor) ? { type: 'card', id: anchor } : readingOrder(picture)[0];
}

function step(picture: Picture, from: Selection, by: 1 | -1): Selection | undefined {
  const order = readingOrder(picture);
  const id = from.type === 'edge' ? cardOf(picture.graph, from)?.id : from.id;
  return order[order.findIndex((item) => item.id === id) + by];
}

/** Layer by layer. Columns that show only because a path passes through them are left to the left and right keys. */
function readingOrder(picture: Picture): Selection[] {
  const itemsOf = (face: Face): Selection[] => [
    { type: 'card', id: face.card.id },
    ...face.nested.flatMap(itemsOf),
    ...face.rows.flatMap((row): Selection[] =>
      row.type === 'column' && (face.isExpanded || row.column.id === picture.selection?.id)
        ? [{ type: 'column', id: row.column.id }]
        : [],
    ),
  ];
  const layerOf = (face: Face): number => picture.layout.places.get(face.root)?.layer ?? 0;
  const across = (face: Face): number => rectangleOf(picture, face)[picture.flow === 'right' ? 'y' : 'x'];
  return picture.roots.toSorted((a, b) => layerOf(a) - layerOf(b) || across(a) - across(b)).flatMap(itemsOf);
}

function neighbour({ graph }: Picture, from: Selection, direction: Direction): Selection | undefined {
  const isUp = direction === 'upstream';
  if (from.type === 'column') {
    const ids = isUp
      ? graph.columns
          .get(from.id)
          ?.column.sources?.flatMap((source) => (choosesRows(source.role) ? [] : [source.column]))
      : graph.readers.get(from.id)?.flatMap((reader) => reader.column?.id ?? []);
    const id = ids?.find((other) => graph.columns.has(other));
    return id === undefined ? undefined : { type: 'column', id };
  }
  const own = (isUp ? graph.inputs : graph.outputs).get(from.id)?.find((edge) => edge.from !== edge.to);
  const edge = from.type === 'edge' ? graph.edges.get(from.id) : own;
  return edge && { type: 'card', id: isUp ? edge.from : edge.to };
}
