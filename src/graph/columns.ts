import { columnKey, type AssetFacts, type AssetId, type AssetTag, type ColumnFacts } from '../model/asset';
import type { Flow, Hop } from '../model/flow';
import { firstGiven } from '../support/collections';
import type { AssetColumn } from './types';

export type Listing = Pick<AssetFacts, 'columns' | 'open'>;

interface Draft {
  readonly name: string | null;
  readonly notes: ColumnFacts[];
  sources: Hop[];
  place: ColumnFacts['place'];
}

/** The column list that counts, from facts in order of authority. A stored copy does not close what code leaves open. */
export function listingOf(facts: readonly AssetFacts[]): Listing | undefined {
  const lists = facts.filter(({ columns }) => columns);
  const [first] = lists;
  if (first?.order === undefined || first.kind === 'source')
    return lists.find(({ open }) => open === undefined) ?? first;
  const keysOf = ({ columns = [] }: Listing): string => columns.map(({ name }) => columnKey(name)).join('\0');
  const peers = lists.filter(({ order }) => order === first.order);
  if (peers.length === 1 || peers.every((peer) => keysOf(peer) === keysOf(first))) return first;
  return {
    columns: peers.flatMap(({ columns = [] }) => columns),
    open: 'several files create it with different columns',
  };
}

/** The listed columns with the sources that every writer gives them. A list that is not closed also takes in `used`. */
export function mergeColumns(
  facts: readonly AssetFacts[],
  listing: Listing | undefined,
  writers: readonly Flow[],
  used: readonly string[],
): AssetColumn[] {
  if (!listing && used.length === 0 && writers.every(({ columns }) => columns.length === 0)) return [];
  const drafts = new Map<string, Draft>();
  const add = (name: string | null, key = columnKey(name ?? '')): void => {
    if (!drafts.has(key)) drafts.set(key, { name, notes: [], sources: [], place: undefined });
  };
  const closed = listing !== undefined && listing.open === undefined;
  const built = builderOf(listing, writers);
  if (!built) for (const { name } of listing?.columns ?? []) add(name);
  for (const [order, flow] of (built ? [built, ...writers.filter((each) => each !== built)] : writers).entries()) {
    const keys = keysIn(flow, listing ? 0 : order);
    const { place } = flow.evidence;
    flow.columns.forEach(({ name, sources, line }, position) => {
      if (!closed || flow === built) add(name, keys[position]);
      const draft = drafts.get(keys[position] ?? '');
      if (!draft) return;
      if (draft.sources.length === 0) draft.sources = sources.slice();
      else for (const hop of sources) draft.sources.push(hop);
      if (line !== undefined && place) draft.place ??= { file: place.file, line };
    });
  }
  if (!closed) for (const name of used) add(name);
  const addNote = (note: ColumnFacts): unknown => drafts.get(columnKey(note.name))?.notes.push(note);
  for (const { columns, columnNotes } of facts) {
    columns?.forEach(addNote);
    columnNotes?.forEach(addNote);
  }
  return [...drafts.values()].map(finishColumn);
}

/** The query that a list was made from, when only the query holds the places of its `*` and its unnamed columns. */
function builderOf(listing: Listing | undefined, writers: readonly Flow[]): Flow | undefined {
  const built = writers.find(({ operation }) => operation === 'create');
  const named = built?.columns.filter(({ name }) => name !== null && name !== '*' && !name.includes('…'));
  if (!built || !named || named.length === built.columns.length || named.length !== listing?.columns?.length)
    return undefined;
  return named.every(({ name }, at) => name === listing.columns?.[at]?.name) ? built : undefined;
}

/** Writers' columns meet by name. One with no name, or a bare query's second of a name, goes by its position. */
function keysIn({ columns, operation }: Flow, group: number): string[] {
  const seen = new Set<string>();
  return columns.map(({ name }, position) => {
    const key = name === null ? undefined : columnKey(name);
    const repeated = key !== undefined && key !== '*' && operation === 'select' && seen.size === seen.add(key).size;
    return key === undefined || repeated ? `\0${group} ${position}` : key;
  });
}

function finishColumn({ name, notes, sources, place }: Draft): AssetColumn {
  const said = firstGiven(notes);
  return {
    name,
    type: said.type,
    description: said.description,
    tags: mergeTags(notes),
    meta: said.meta,
    place: said.place ?? place,
    // A copy has no spare capacity.
    sources: distinctHops(sources.slice()),
  };
}

export function usedColumns(id: AssetId, readers: readonly Flow[]): string[] {
  return readers.flatMap(({ uses }) =>
    uses.filter(({ asset, column }) => asset === id && column !== '*').map(({ column }) => column),
  );
}

export function mergeTags(said: readonly { readonly tags?: readonly AssetTag[] }[]): AssetTag[] | undefined {
  if (said.every(({ tags }) => !tags?.length)) return undefined;
  const tags = said.flatMap((each) => each.tags ?? []).filter(({ unset }) => !unset);
  return tags.filter((tag, at) => tags.findIndex(({ name, value }) => name === tag.name && value === tag.value) === at);
}

export function distinctHops(hops: readonly Hop[]): readonly Hop[] {
  if (hops.length < 2) return hops;
  const seen = new Map<string, Hop>();
  for (const hop of hops) {
    const key = `${hop.asset ?? hop.candidates?.join()}\0${columnKey(hop.column)}\0${hop.role}\0${hop.path}`;
    if (!seen.has(key)) seen.set(key, hop);
  }
  return [...seen.values()];
}
