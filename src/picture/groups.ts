import type { Card, CardEdge, View } from '../protocol/views';
import { groupBy } from '../support/collections';
import { count } from '../support/words';
import { pairKey } from './collections';
import type { Display } from './display';
import { type Graph, indexGraph } from './graph';
import { worstVerdict } from './vocabulary';

/** The assets of one folder or schema, drawn as one card until it is opened. */
export interface Group {
  readonly path: string;
  readonly members: readonly Card[];
}

/** A pipeline of more cards than this is grouped unless the reader says otherwise. */
const CROWD = 80;
/** Folders open into their subfolders for as long as there are no more cards than this. */
const OVERVIEW = 24;

export function gatherGroups(graph: Graph, view: View, display: Display): Graph & { groups: Map<string, Group> } {
  const by = display.groupBy === 'auto' ? (graph.cards.size > CROWD ? 'folder' : 'none') : display.groupBy;
  if (view.kind !== 'pipeline' || by === 'none') return { ...graph, groups: new Map() };

  const pathOf = (card: Card): string[] => {
    const path = by === 'folder' ? card.folder?.split('/').filter(Boolean) : undefined;
    return path?.length ? path : [card.schema ?? card.kind];
  };
  const grouped = [...graph.cards.values()].filter((card) => card.id !== view.anchor);
  const closed = partition(grouped, pathOf, display.openGroups).filter((group) => group.members.length > 1);
  const groups = new Map(closed.map((group) => [`group\n${group.path}`, group]));
  const homes = new Map([...groups].flatMap(([id, group]) => group.members.map((member) => [member.id, id] as const)));
  const cards = [
    ...[...groups].map(([id, group]) => groupCard(id, group, by)),
    ...[...graph.cards.values()].filter((card) => !homes.has(card.id)),
  ];
  return { ...indexGraph(cards, mergeEdges(graph, homes)), groups };
}

interface Branch extends Group {
  readonly depth: number;
}

/** The groups that stay closed: the tree of paths is opened, largest first, until the overview is full. */
function partition(cards: readonly Card[], pathOf: (card: Card) => string[], opened: readonly string[]): Group[] {
  const split = ({ members, depth }: Branch): Branch[] =>
    [
      ...groupBy(members, (card) =>
        pathOf(card)
          .slice(0, depth + 1)
          .join('/'),
      ),
    ].map(([path, inside]) => ({
      path,
      members: inside,
      depth: depth + 1,
    }));
  const hasSubfolders = ({ members, depth }: Branch): boolean => members.some((card) => pathOf(card).length > depth);

  const overview: Branch[] = [];
  const waiting = split({ path: '', members: cards, depth: 0 });
  for (let branch = waiting.shift(); branch; branch = waiting.shift()) {
    const parts = hasSubfolders(branch) ? split(branch) : [];
    const fits = parts.length === 1 || overview.length + waiting.length + parts.length <= OVERVIEW;
    if (parts.length > 0 && fits) waiting.push(...parts);
    else overview.push(branch);
    waiting.sort((a, b) => b.members.length - a.members.length);
  }
  const open = (branch: Branch): Group[] => {
    if (!opened.includes(branch.path)) return [branch];
    return hasSubfolders(branch) && branch.members.length > OVERVIEW ? split(branch).flatMap(open) : [];
  };
  return overview.flatMap(open);
}

function groupCard(id: string, { path, members }: Group, by: 'folder' | 'schema'): Card {
  const kinds = [...groupBy(members, (member) => member.kind)];
  return {
    id,
    kind: by,
    name: by === 'folder' ? path.split('/').slice(-2).join('/') : path,
    detail: count(members.length, 'asset'),
    columns: [],
    verdict: worstVerdict(members.map((member) => member.verdict)),
    facts: [
      { label: 'Path', value: path },
      { label: 'Holds', value: kinds.map(([kind, cards]) => `${kind}: ${cards.length}`).join(', ') },
    ],
  };
}

function mergeEdges(graph: Graph, homes: ReadonlyMap<string, string>): CardEdge[] {
  const home = (id: string): string => homes.get(id) ?? id;
  const nameOf = (id: string): string => graph.cards.get(id)?.name ?? id;
  const bundles = groupBy(graph.edges.values(), (edge) => pairKey(home(edge.from), home(edge.to)));
  return [...bundles].flatMap(([id, edges]): CardEdge[] => {
    const [first] = edges;
    if (!first || (!homes.has(first.from) && !homes.has(first.to))) return edges;
    const [from, to] = [home(first.from), home(first.to)];
    const facts = edges.slice(0, 50).map((edge) => ({ label: nameOf(edge.from), value: `→ ${nameOf(edge.to)}` }));
    return from === to ? [] : [{ id, from, to, use: 'flow', label: count(edges.length, 'link'), facts }];
  });
}
