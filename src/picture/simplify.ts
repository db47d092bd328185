import type { Card, CardEdge, ColumnSource, View } from '../protocol/views';
import { uniqueBy } from '../support/collections';
import { pairKey } from './collections';
import type { Display } from './display';
import { choosesRows, type Graph, indexGraph } from './graph';
import { gatherGroups, type Group } from './groups';

/** A view after the reader's filters. */
export interface ShownGraph extends Graph {
  /** For a folded import CTE and its columns, the ids of what they folded into. */
  readonly standIns: ReadonlyMap<string, string>;
  readonly groups: ReadonlyMap<string, Group>;
}

/** Hides what the reader has switched off. Lineage is bridged across a hidden card, so that no path is cut. */
export function simplify(view: View, display: Display): ShownGraph {
  const whole = indexGraph(view.cards, view.edges);
  const filtered = display.viewsOnly && view.kind === 'pipeline' ? viewDependencies(view) : whole;
  const hidden = new Set(view.cards.filter((card) => isHidden(card, view, display, whole)).map((card) => card.id));
  const bridged = hidden.size > 0 ? bridge(filtered, hidden) : filtered;
  return { ...gatherGroups(bridged, view, display), standIns: standInsFor(whole, hidden) };
}

function viewDependencies(view: View): Graph {
  const edges = view.edges.filter((edge) => edge.viewDependency);
  const kept = new Set([view.anchor, ...edges.flatMap((edge) => [edge.from, edge.to])]);
  return indexGraph(
    view.cards.filter((card) => kept.has(card.id)),
    edges,
  );
}

function isHidden(card: Card, view: View, display: Display, graph: Graph): boolean {
  if (card.id === view.anchor) return false;
  switch (view.kind) {
    case 'query':
      return display.foldImports && canFoldIntoSource(card, graph);
    case 'script':
      return card.kind === 'temporary' && !display.temporaryTables;
    case 'pipeline':
      return display.hiddenKinds.includes(card.kind);
  }
}

function canFoldIntoSource(card: Card, graph: Graph): boolean {
  const isPlain = !card.gaps?.length && !graph.children.has(card.id);
  return card.imports === true && isPlain && graph.inputs.get(card.id)?.length === 1 && graph.outputs.has(card.id);
}

function bridge(graph: Graph, hidden: ReadonlySet<string>): Graph {
  const shown = [...graph.cards.values()].filter((card) => !hidden.has(card.id));
  const cards = shown.map((card) => ({
    ...card,
    columns: card.columns.map((column) => ({ ...column, sources: bridgeSources(column.sources, graph, hidden) })),
    rowSources: bridgeSources(card.rowSources, graph, hidden),
  }));
  const edges = shown.flatMap((card) => {
    const inputs = (graph.inputs.get(card.id) ?? []).flatMap((edge) => bridgeEdge(edge, graph, hidden));
    const directFirst = inputs.some((edge) => edge.use === 'flow')
      ? inputs.toSorted((a, b) => Number(graph.edges.has(b.id)) - Number(graph.edges.has(a.id)))
      : inputs;
    return uniqueBy(directFirst, (edge) => (edge.use === 'flow' ? edge.from : edge.id));
  });
  return indexGraph(cards, edges);
}

function bridgeEdge(edge: CardEdge, graph: Graph, hidden: ReadonlySet<string>): CardEdge[] {
  const skipped = graph.cards.get(edge.from);
  if (!skipped || !hidden.has(skipped.id)) return [edge];
  const reached = new Set([skipped.id]);
  for (const id of reached) {
    if (hidden.has(id)) for (const input of graph.inputs.get(id) ?? []) reached.add(input.from);
  }
  const through = skipped.imports
    ? { alias: edge.alias ?? skipped.name }
    : { label: `through ${skipped.name}`, facts: [{ label: 'Through', value: skipped.name }, ...(edge.facts ?? [])] };
  return [...reached]
    .filter((id) => !hidden.has(id))
    .map((from) => ({ ...edge, ...through, id: pairKey(edge.id, from), from }));
}

function bridgeSources(
  sources: readonly ColumnSource[] | undefined,
  graph: Graph,
  hidden: ReadonlySet<string>,
): ColumnSource[] {
  const keyOf = (source: ColumnSource): string => pairKey(source.column, source.role);
  const reached = new Map((sources ?? []).map((source) => [keyOf(source), source]));
  const bridged: ColumnSource[] = [];
  for (const source of reached.values()) {
    const owned = graph.columns.get(source.column);
    if (!owned || !hidden.has(owned.card.id)) {
      bridged.push(source);
      continue;
    }
    for (const next of [...(owned.column.sources ?? []), ...(owned.card.rowSources ?? [])]) {
      const keepsRole = choosesRows(source.role) || (source.role !== 'identity' && !choosesRows(next.role));
      const hop = { column: next.column, role: keepsRole ? source.role : next.role };
      reached.set(keyOf(hop), hop);
    }
  }
  return bridged;
}

function standInsFor(graph: Graph, hidden: ReadonlySet<string>): Map<string, string> {
  const standIns = new Map<string, string>();
  for (const card of graph.cards.values()) {
    const input = graph.inputs.get(card.id)?.[0];
    if (!card.imports || !hidden.has(card.id) || !input) continue;
    standIns.set(card.id, bridgeEdge(input, graph, hidden)[0]?.from ?? input.from);
    for (const column of card.columns) {
      const source = bridgeSources(column.sources, graph, hidden)[0];
      if (source) standIns.set(column.id, source.column);
    }
  }
  return standIns;
}
