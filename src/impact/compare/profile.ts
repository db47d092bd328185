import { columnKey, type AssetFacts, type AssetId } from '../../model/asset';
import type { Place } from '../../model/evidence';
import { append } from '../../support/collections';
import type { Workspace } from '../../workspace';
import { combine, combineInAnyOrder, hashText } from '../meaning/hash';
import { meaningOf, type Effect, type Meaning } from '../meaning/meaning';
import { meaningFor } from '../meaning/part';
import { weigh, type Leaf, type Term, type Weighing } from '../meaning/terms';
import { columnKeys } from '../meaning/traits';
import { factsIn } from '../run';
import { seedHashes } from './seed';

/** A file's statements that write one asset, weighed in some state of what they read. */
export interface Writer {
  readonly file: string;
  readonly meaning: Meaning;
  readonly effects: readonly Effect[];
  readonly weighing: Weighing;
}

/** An asset in one state: its columns, and hashes of its rows and values over all of its writers. */
export interface Profile {
  readonly definition: AssetFacts | undefined;
  readonly place: Place | undefined;
  /** False when nothing defines it, or it ends up dropped or disabled. */
  readonly exists: boolean;
  readonly dropped: boolean;
  readonly closed: boolean;
  readonly columns: readonly ProfileColumn[];
  readonly rows: number;
  /** By key, for each column that some statement or seed fills. */
  readonly values: ReadonlyMap<string, number>;
  readonly writers: readonly Writer[];
}

export interface ProfileColumn {
  readonly key: string;
  readonly name: string;
  readonly folded: string | null;
  readonly type: string | undefined;
  readonly place: Place | undefined;
}

type LeafHasher = (file: string, leaf: Leaf) => number | undefined;

export function profileOf(state: Workspace, asset: AssetId, files: readonly string[], hashOfLeaf: LeafHasher): Profile {
  const writers = files.flatMap((file) => writerIn(state, file, asset, hashOfLeaf) ?? []);
  const facts = files.flatMap((file) => factsIn(state, file, asset));
  const definition = facts.reduce<AssetFacts | undefined>(
    (best, each) => (best && outranks(best, each) ? best : each),
    undefined,
  );
  const dropped = definition?.status === 'dropped' || definition?.status === 'disabled';
  const place =
    definition?.evidence.place ?? (writers[0] && { file: writers[0].file, line: writers[0].effects[0]?.line ?? 1 });
  const seed =
    definition?.kind === 'seed' && place ? seedHashes(state, place.file, definition.columns ?? []) : undefined;
  // A source is whichever table it points to. The columns that YAML lists for it only describe that table.
  const isOutside =
    definition?.kind === 'source' && writers.length === 0 && (definition.open !== undefined || !definition.columns);
  return {
    definition,
    place,
    exists: facts.some(({ defines }) => defines) && !dropped,
    dropped,
    closed: definition?.columns !== undefined && definition.open === undefined,
    columns: columnsOf(definition, writers),
    ...(seed ?? foldWriters(writers)),
    ...(isOutside && { columns: [], rows: hashText(JSON.stringify(definition.relation ?? '').toLowerCase()) }),
    writers,
  };
}

function outranks(earlier: AssetFacts, later: AssetFacts): boolean {
  const [first, second] = [earlier.order ?? '', later.order ?? ''];
  return first === second
    ? earlier.columns !== undefined && later.columns === undefined && !later.status
    : first > second;
}

function writerIn(state: Workspace, file: string, asset: AssetId, hashOfLeaf: LeafHasher): Writer | undefined {
  const meaning = meaningOf(state, file);
  if (!meaning) return undefined;
  const own = meaningFor(meaning, asset);
  return (
    own && { file, meaning: own, effects: own.effects, weighing: weigh(own.terms, (leaf) => hashOfLeaf(file, leaf)) }
  );
}

function columnsOf(definition: AssetFacts | undefined, writers: readonly Writer[]): ProfileColumn[] {
  const written = new Map<string, { place: Place; folded: string | null }>();
  for (const { file, effects } of writers) {
    for (const { columns } of effects.filter(({ definesShape }) => definesShape)) {
      for (const { key, line, folded } of columns) written.set(key, { place: { file, line }, folded });
    }
  }
  const declared = definition?.columns ?? [];
  const keys = columnKeys(declared);
  return declared.map(({ name, type, place }, position) => {
    const key = keys[position] ?? columnKey(name);
    return {
      key,
      name,
      type,
      folded: written.get(key)?.folded ?? null,
      place: written.get(key)?.place ?? place ?? definition?.evidence.place,
    };
  });
}

/** Statements of one file run in order; files run in none that is known. */
export function foldWriters(writers: readonly Writer[]): Pick<Profile, 'rows' | 'values'> {
  const rows: number[] = [];
  const values = new Map<string, number[]>();
  for (const { effects, weighing } of writers) {
    const hashOf = (term: Term): number => weighing.hashes[term] ?? 0;
    const ownValues = new Map<string, number>();
    let ownRows: number | undefined;
    for (const effect of effects) {
      const picked = combine(hashText(effect.operation), hashOf(effect.rows));
      // A drop shows in whether the asset exists, and leaves no trace when it is made again.
      if (effect.changesRows && effect.operation !== 'drop') ownRows = combine(ownRows ?? 0, picked);
      for (const { key, value } of effect.columns) {
        if (value === undefined) continue;
        const own = effect.changesRows ? hashOf(value) : combine(hashOf(value), picked);
        ownValues.set(key, combine(ownValues.get(key) ?? 0, own));
      }
    }
    if (ownRows !== undefined) rows.push(ownRows);
    for (const [key, hash] of ownValues) append(values, key, hash);
  }
  return {
    rows: combineInAnyOrder(0, rows),
    values: new Map([...values].map(([key, hashes]) => [key, combineInAnyOrder(0, hashes)])),
  };
}
