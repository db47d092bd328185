import type { Card, CardColumn, CardEdge, ViewRole } from '../protocol/views';
import { append, groupBy } from '../support/collections';

export interface OwnedColumn {
  readonly column: CardColumn;
  readonly card: Card;
}

/** A use of a column: by another column, or by a card to choose its rows. */
export interface Reader {
  readonly card: Card;
  readonly column?: CardColumn;
  readonly role: ViewRole;
}

/** Cards and edges, indexed both ways. */
export interface Graph {
  readonly cards: ReadonlyMap<string, Card>;
  readonly roots: readonly Card[];
  readonly children: ReadonlyMap<string | undefined, readonly Card[]>;
  readonly columns: ReadonlyMap<string, OwnedColumn>;
  readonly readers: ReadonlyMap<string, readonly Reader[]>;
  readonly edges: ReadonlyMap<string, CardEdge>;
  readonly inputs: ReadonlyMap<string, readonly CardEdge[]>;
  readonly outputs: ReadonlyMap<string, readonly CardEdge[]>;
}

export function indexGraph(allCards: readonly Card[], allEdges: readonly CardEdge[]): Graph {
  const cards = new Map(allCards.map((card) => [card.id, card]));
  const edges = allEdges.filter((edge) => cards.has(edge.from) && cards.has(edge.to));
  const children = groupBy(cards.values(), (card) => cards.get(card.parent ?? '')?.id);
  const columns = new Map<string, OwnedColumn>();
  const readers = new Map<string, Reader[]>();
  for (const card of cards.values()) {
    for (const column of card.columns) {
      columns.set(column.id, { column, card });
      for (const source of column.sources ?? []) append(readers, source.column, { card, column, role: source.role });
    }
    for (const source of card.rowSources ?? []) append(readers, source.column, { card, role: source.role });
  }
  return {
    cards,
    roots: children.get(undefined) ?? [],
    children,
    columns,
    readers,
    edges: new Map(edges.map((edge) => [edge.id, edge])),
    inputs: groupBy(edges, (edge) => edge.to),
    outputs: groupBy(edges, (edge) => edge.from),
  };
}

/** A card, then its owner, and so on out to the top level. */
export function ownersOf(graph: Graph, id: string): Card[] {
  const chain: Card[] = [];
  for (let card = graph.cards.get(id); card && !chain.includes(card); card = graph.cards.get(card.parent ?? '')) {
    chain.push(card);
  }
  return chain;
}

/** A name that tells one `Branch 1` from another: `sales › Branch 1`. */
export function fullName(graph: Graph, card: Card): string {
  const root = ownersOf(graph, card.id).at(-1);
  return root && root !== card ? `${root.name} › ${card.name}` : card.name;
}

export function choosesRows(role: ViewRole): boolean {
  return role === 'filter' || role === 'join' || role === 'group' || role === 'sort';
}
