import type { Selection } from '../src/picture/display';
import { ownersOf } from '../src/picture/graph';
import type { Card, ViewLocation } from '../src/protocol/views';
import type { Direction, ViewRequest } from '../src/protocol/views-messages';
import type { Panel } from './panel';
import { toggled } from './state';
import { cardOf, sourceOf } from './whereabouts';

// What the reader can do. The pointer, the keyboard and the buttons all come here.

/** Selects something, shows its details, and highlights its text. */
export function choose(panel: Panel, selection: Selection, location = sourceOf(panel.graph, selection)): void {
  panel.state = { ...panel.state, details: true };
  panel.select(selection);
  reveal(panel, location);
  const owned = selection.type === 'column' ? panel.graph.columns.get(selection.id) : undefined;
  if (panel.view.kind === 'pipeline' && owned?.card.asset) {
    refine(panel, { trace: { asset: owned.card.asset, column: owned.column.name } });
  }
}

export function clearSelection(panel: Panel): void {
  panel.state = { ...panel.state, details: false };
  panel.select(undefined);
}

/** A stale picture's positions are in text that has since changed. */
export function reveal(panel: Panel, location: ViewLocation | undefined, focus?: true): void {
  if (location && panel.stale === undefined) panel.host.post({ type: 'reveal', location, focus });
}

export function toggleColumns(panel: Panel, card: Card): void {
  const face = panel.picture?.faces.get(card.id);
  const expanded = { ...panel.display.expanded, [card.id]: face?.isFolded || !face?.isExpanded };
  const folded = face?.isFolded ? { ...panel.display.folded, [card.id]: false } : panel.display.folded;
  const pathOnly = panel.display.pathOnly && panel.selection?.type !== 'column';
  panel.setDisplay({ expanded, folded, pathOnly }, { type: 'card', id: card.id });
}

export function toggleFold(panel: Panel, card: Card): void {
  if (card.parent === undefined) return;
  const self = { type: 'card', id: card.id } as const;
  const isFolding = !panel.picture?.faces.get(card.id)?.isFolded;
  const holdsSelection = ownersOf(panel.graph, cardOf(panel.graph, panel.selection)?.id ?? '').includes(card);
  if (isFolding && holdsSelection) panel.select(self);
  panel.setDisplay({ folded: { ...panel.display.folded, [card.id]: isFolding } }, self);
}

export function toggleUnabridged(panel: Panel, card: Card): void {
  panel.setDisplay({ unabridged: toggled(panel.display.unabridged, card.id) }, { type: 'card', id: card.id });
}

export function expandAll(panel: Panel): void {
  panel.setDisplay({ columns: true, pathOnly: false, expanded: {}, folds: 'none', folded: {} });
  panel.reframe();
}

/** The first press puts the columns away; the second folds subqueries and groups as well. */
export function collapseAll(panel: Panel): void {
  const showsColumns = [...(panel.picture?.faces.values() ?? [])].some((face) => face.isExpanded);
  const further = showsColumns ? ({ folds: 'auto' } as const) : ({ folds: 'all', openGroups: [] } as const);
  panel.setDisplay({ columns: false, expanded: {}, unabridged: [], folded: {}, ...further });
  panel.reframe();
}

export function togglePathOnly(panel: Panel): void {
  panel.setDisplay({ pathOnly: !panel.display.pathOnly });
  panel.reframe();
}

export function turn(panel: Panel): void {
  panel.state = { ...panel.state, flow: panel.flow === 'right' ? 'down' : 'right' };
  panel.reframe();
}

export function openGroup(panel: Panel, card: Card): void {
  const group = panel.graph.groups.get(card.id);
  if (!group) return;
  panel.setDisplay({ openGroups: [...panel.display.openGroups, group.path] });
  panel.reframe();
}

/** Opens whatever groups hold a card of the view, and chooses it. */
export function chooseWithinGroups(panel: Panel, card: Card, selection: Selection): void {
  const holderOf = (): string | undefined =>
    [...panel.graph.groups.values()].find(({ members }) => members.some(({ id }) => id === card.id))?.path;
  for (let path = holderOf(); path !== undefined && !panel.display.openGroups.includes(path); path = holderOf()) {
    panel.setDisplay({ openGroups: [...panel.display.openGroups, path] });
  }
  choose(panel, selection);
}

/** Changes what the current view takes in. */
export function refine(panel: Panel, changes: Partial<ViewRequest>): void {
  panel.host.post({ type: 'request', request: { kind: panel.view.kind, ...panel.state.request, ...changes } });
}

/** Turns to another view, which Back undoes. */
export function visit(panel: Panel, request: ViewRequest): void {
  if (panel.state.request) panel.history.push(panel.state.request);
  panel.host.post({ type: 'request', request });
}

export function goBack(panel: Panel): void {
  const request = panel.history.pop();
  if (request) panel.host.post({ type: 'request', request });
}

export function showMore(panel: Panel, { asset, id, fetchable }: Card, direction: Direction): void {
  if (asset === undefined) return;
  if (!panel.selection) panel.select({ type: 'card', id });
  expand(panel, asset, [direction]);
  if (fetchable) panel.host.post({ type: 'fetch', asset, automatic: true });
}

/** The card is expanded too, so that whatever arrives is drawn. */
export function fetchNextHop(panel: Panel, asset: string): void {
  if (panel.view.kind === 'pipeline') expand(panel, asset, ['upstream', 'downstream']);
  panel.host.post({ type: 'fetch', asset });
}

function expand(panel: Panel, asset: string, directions: readonly Direction[]): void {
  const added = directions.map((direction) => ({ asset, direction }));
  refine(panel, { expanded: [...(panel.state.request?.expanded ?? []), ...added] });
}

export function anchorOn(panel: Panel, { asset }: Card): void {
  const { uri, depth, impact } = panel.state.request ?? {};
  if (asset !== undefined) visit(panel, { kind: 'pipeline', uri, depth, impact, anchor: asset });
}

/** Goes one level in: a group's members, a model's or statement's query, or else the text itself. */
export function stepInto(panel: Panel, selection: Selection): void {
  const card = selection.type === 'card' ? panel.graph.cards.get(selection.id) : undefined;
  if (card && panel.graph.groups.has(card.id)) openGroup(panel, card);
  else if (card?.query) visit(panel, { kind: 'query', ...card.query });
  else reveal(panel, sourceOf(panel.graph, selection), true);
}

export function copyQuery(panel: Panel, { id, location }: Card): void {
  if (location) panel.host.post({ type: 'copyQuery', uri: location.uri, card: id, position: location.range.start });
}
