import { columnKey, type AssetFacts, type AssetId, type AssetTag, type ColumnFacts } from '../model/asset';
import type { Evidence, Origin } from '../model/evidence';
import type { Flow, Hop } from '../model/flow';
import type { Asset, AssetColumn } from './types';

const RANK: Readonly<Record<Origin, number>> = { code: 0, declared: 1, warehouse: 2, openlineage: 3 };

/** Code first, then by place, so that no answer depends on the order of indexing. */
export function byEvidence(
  { evidence: left }: { evidence: Evidence },
  { evidence: right }: { evidence: Evidence },
): number {
  return (
    RANK[left.origin] - RANK[right.origin] ||
    Number(!left.place) - Number(!right.place) ||
    compare(left.place?.file, right.place?.file) ||
    (left.place?.line ?? 0) - (right.place?.line ?? 0) ||
    compare(left.from, right.from)
  );
}

/** Joins what all have said of an asset. Each field comes from the first that gives it. */
export function mergeAsset(
  id: AssetId,
  said: AssetFacts[],
  writers: readonly Flow[],
  readers: () => readonly Flow[],
): Asset {
  const facts = said.sort(byAuthority);
  const first = <Key extends keyof AssetFacts>(key: Key): AssetFacts[Key] | undefined =>
    facts.find((each) => each[key] !== undefined)?.[key];
  const [top] = facts;
  const definition = facts.find(({ defines }) => defines);
  const naming = definition ?? top;
  const listing = listingOf(facts);
  const open = listing ? listing.open : definition ? definition.open : first('open');
  const places = [...facts.filter(({ defines }) => defines), ...writers].map(({ evidence }) => evidence);
  const inCode = places.find(({ origin, place }) => place && origin !== 'warehouse');
  return {
    id,
    name: naming?.name ?? id,
    kind: naming?.kind ?? 'table',
    place: (inCode ?? places.find(({ place }) => place))?.place,
    defined: definition !== undefined,
    origins: [...new Set([...facts, ...writers].map(({ evidence }) => evidence.origin))],
    relation: naming?.relation ?? first('relation'),
    platform: first('platform'),
    columns: mergeColumns(facts, listing, writers, open !== undefined || !definition ? usedColumns(id, readers()) : []),
    open,
    rowSources: distinctHops(writers.flatMap((flow) => flow.rowSources)),
    incomplete: [...new Set([...(open === undefined ? [] : [open]), ...writers.flatMap((flow) => flow.incomplete)])],
    description: first('description'),
    owners: first('owners'),
    tags: mergeTags(facts),
    meta: first('meta'),
    url: first('url'),
    materialized: first('materialized'),
    status: (top?.order === undefined ? naming : top)?.status,
    usage: first('usage'),
    rowCount: first('rowCount'),
    createdAt: first('createdAt'),
    lastWrittenAt: first('lastWrittenAt'),
    facts,
  };
}

/** Those that define or reshape an asset come before those that only name it, and the latest of them first. */
function byAuthority(left: AssetFacts, right: AssetFacts): number {
  const isPassing = ({ defines, order }: AssetFacts): number => Number(!defines && order === undefined);
  return (
    isPassing(left) - isPassing(right) ||
    RANK[left.evidence.origin] - RANK[right.evidence.origin] ||
    compare(right.order, left.order) ||
    byEvidence(left, right) ||
    right.name.length - left.name.length ||
    compare(left.name, right.name) ||
    compare(left.kind, right.kind)
  );
}

/** Whose column list counts. A stored copy does not close the list of something that code builds from a query. */
function listingOf(facts: readonly AssetFacts[]): AssetFacts | undefined {
  const lists = facts.filter(({ columns }) => columns);
  const [first] = lists;
  if (first?.defines && first.evidence.origin === 'code' && first.kind !== 'source') return first;
  return lists.find(({ open }) => open === undefined) ?? first;
}

interface Draft {
  readonly name: string | null;
  readonly notes: ColumnFacts[];
  readonly sources: Hop[];
  place?: ColumnFacts['place'];
}

function mergeColumns(
  facts: readonly AssetFacts[],
  listing: AssetFacts | undefined,
  writers: readonly Flow[],
  used: readonly string[],
): AssetColumn[] {
  const drafts = new Map<string, Draft>();
  const closed = listing !== undefined && listing.open === undefined;
  const draftOf = (name: string | null, key = columnKey(name ?? '')): Draft => {
    const draft = drafts.get(key) ?? { name, notes: [], sources: [] };
    drafts.set(key, draft);
    return draft;
  };
  // A query's own order holds the place of its `*` and of its unnamed columns, which a list of names cannot.
  const built = listing?.evidence.place && writers.find(({ operation }) => operation === 'create');
  const ownOrder =
    built &&
    built.columns.filter(({ name }) => name !== null && name !== '*').length === listing.columns?.length &&
    built.columns.some(({ name }) => name === null || name === '*');
  if (!ownOrder) for (const { name } of listing?.columns ?? []) draftOf(name);
  for (const [order, flow] of (ownOrder ? [built, ...writers.filter((each) => each !== built)] : writers).entries()) {
    for (const [position, { name, sources, line }] of flow.columns.entries()) {
      const key = name === null ? `\0${listing ? 0 : order} ${position}` : columnKey(name);
      if (closed && !(ownOrder && flow === built) && !drafts.has(key)) continue;
      const draft = draftOf(name, key);
      for (const hop of sources) draft.sources.push(hop);
      if (line !== undefined && flow.evidence.place) draft.place ??= { file: flow.evidence.place.file, line };
    }
  }
  if (!closed) for (const name of used) draftOf(name);
  for (const { columns = [], columnNotes = [] } of facts) {
    for (const note of [...columns, ...columnNotes]) drafts.get(columnKey(note.name))?.notes.push(note);
  }
  return [...drafts.values()].map(finishColumn);
}

function finishColumn({ name, notes, sources, place }: Draft): AssetColumn {
  const first = <Key extends keyof ColumnFacts>(key: Key): ColumnFacts[Key] | undefined =>
    notes.find((note) => note[key] !== undefined)?.[key];
  return {
    name,
    type: first('type'),
    description: first('description'),
    tags: mergeTags(notes),
    meta: first('meta'),
    place: first('place') ?? place,
    sources: distinctHops(sources),
  };
}

function usedColumns(id: AssetId, readers: readonly Flow[]): string[] {
  return readers.flatMap(({ uses }) =>
    uses.filter(({ asset, column }) => asset === id && column !== '*').map(({ column }) => column),
  );
}

function mergeTags(said: readonly { readonly tags?: readonly AssetTag[] }[]): AssetTag[] | undefined {
  const tags = said.flatMap((each) => each.tags ?? []);
  return tags.length > 0
    ? tags.filter((tag, at) => tags.findIndex(({ name, value }) => name === tag.name && value === tag.value) === at)
    : undefined;
}

function distinctHops(hops: readonly Hop[]): readonly Hop[] {
  if (hops.length < 2) return hops;
  const seen = new Map<string, Hop>();
  for (const hop of hops) {
    const key = `${hop.asset}\0${columnKey(hop.column)}\0${hop.role}\0${hop.path}`;
    if (!seen.has(key)) seen.set(key, hop);
  }
  return [...seen.values()];
}

function compare(left = '', right = ''): number {
  return left === right ? 0 : left < right ? -1 : 1;
}
