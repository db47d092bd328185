import type { AssetId } from '../../model/asset';
import type { Place } from '../../model/evidence';
import type { Change, ChangeKind } from '../../protocol/impact';
import { groupBy, oncePer } from '../../support/collections';
import type { Effect } from '../meaning/meaning';
import { childrenOfTerm, lineOfTerm, termsUnder, wordingOf, type Clause, type Term } from '../meaning/terms';
import type { Run } from '../run';
import { diffColumns } from './column-diff';
import type { Profile, Writer } from './profile';

const CLAUSE_WORDS: Readonly<Record<Clause, string>> = {
  filter: 'A filter of',
  join: 'A join of',
  grouping: 'The grouping of',
  distinct: 'The de-duplication of',
  limit: 'The limit of',
};

// A table may have thousands of columns, and all may change at once, so none is searched for.
const columnsByKey = oncePer(({ columns }: Effect) => groupBy(columns, ({ key }) => key));
const namesByKey = oncePer(({ columns, writers }: Profile) => {
  const written = writers.flatMap(({ effects }) => effects.flatMap((effect) => effect.columns));
  return new Map([...columns, ...written].reverse().map(({ key, name }) => [key, name]));
});
const hashesOf = oncePer(({ writers }: Profile) => new Set(writers.flatMap(({ weighing }) => [...weighing.hashes])));

export function newChange(
  run: Run,
  asset: AssetId,
  kind: ChangeKind,
  place: Place | undefined,
  message: string,
  column?: string,
  to?: string,
): Change {
  const { file = '', line = 1 } = place ?? {};
  return {
    asset,
    name: run.nameOf(asset),
    column: column ?? null,
    kind,
    ...(to !== undefined && { to }),
    file,
    line,
    message,
  };
}

export function placeNow(run: Run, place: Place | undefined): Place | undefined {
  return place && { file: place.file, line: run.lineNow(place.file, place.line) };
}

/** What the edits of an asset's own files mean. `after` is weighed as if nothing upstream had changed. */
export function describeChanges(run: Run, asset: AssetId, before: Profile, after: Profile): Change[] {
  const name = run.nameOf(asset);
  const isBareQuery = run.kindOf(asset) === 'query' && run.graph.readers(asset).length === 0;
  const diff = isBareQuery ? diffColumns(withResult(before), withResult(after)) : diffColumns(before, after);
  const change = (kind: ChangeKind, place: Place | undefined, message: string, column?: string, to?: string): Change =>
    newChange(run, asset, kind, place ?? after.place, message, column, to);
  const takenAt = (key: string): Place | undefined =>
    findEffect(after.writers, ({ takenColumns }) => takenColumns.some(({ column }) => column.toLowerCase() === key));
  const sameRows = before.rows === after.rows;
  // With other rows every aggregate and window differs too, which is no change of theirs.
  const recomputed = diff.changed.filter((key) => sameRows || isRewrittenColumn(before, after, key));
  return [
    ...diff.removed.map((old) =>
      change(
        'column-removed',
        takenAt(old.key) ?? placeNow(run, old.place),
        `${old.name} was removed from ${name}.`,
        old.name,
      ),
    ),
    ...[...diff.renamed, ...diff.recased].map(({ from, to }) =>
      change(
        'column-renamed',
        takenAt(from.key) ?? to.place,
        `${from.name} was renamed to ${to.name} in ${name}.`,
        from.name,
        to.name,
      ),
    ),
    ...diff.added.map((column) =>
      change('column-added', column.place, `${column.name} was added to ${name}.`, column.name),
    ),
    ...(diff.reordered
      ? [change('columns-reordered', firstMoved(before, after), `The columns of ${name} were reordered.`)]
      : []),
    ...diff.retyped.map(({ from, to }) =>
      change(
        'column-retyped',
        to.place,
        `${to.name} is now ${to.type}${from.type ? `, and was ${from.type}` : ''}.`,
        to.name,
        to.type,
      ),
    ),
    ...recomputed.map((key) => {
      const column = displayName(after, key);
      const place = newestPlace(before, after, (effect) => columnIn(effect, key)?.value);
      const words = after.definition?.kind === 'seed' ? 'holds other values' : 'is computed differently';
      return change('column-changed', place, `${column || 'A value'} ${words} in ${name}.`, column);
    }),
    ...(sameRows ? [] : rowChanges(run, asset, before, after)),
  ];
}

/** Nothing defines a bare query, so its columns are those that it returns. */
function withResult(profile: Profile): Profile {
  const returned = profile.writers.flatMap(({ file, effects }) =>
    effects.flatMap(({ columns }) =>
      columns.map(({ key, name, folded, line }) => ({
        key,
        name: name ?? 'An unnamed column',
        folded,
        type: undefined,
        place: { file, line },
      })),
    ),
  );
  return profile.columns.length > 0 ? profile : { ...profile, columns: returned };
}

export function displayName(profile: Profile, key: string): string {
  return namesByKey(profile).get(key) ?? key.replace(/\0.*/, '');
}

export function columnIn(effect: Effect, key: string): Effect['columns'][number] | undefined {
  return columnsByKey(effect).get(key)?.[0];
}

export function findEffect(writers: readonly Writer[], matches: (effect: Effect) => boolean): Place | undefined {
  for (const { file, effects } of writers) {
    const effect = effects.findLast(matches);
    if (effect) return { file, line: effect.line };
  }
  return undefined;
}

function firstMoved(before: Profile, after: Profile): Place | undefined {
  return after.columns.find(({ key }, position) => before.columns[position]?.key !== key)?.place;
}

function isRewrittenColumn(before: Profile, after: Profile, key: string): boolean {
  const wording = ({ writers }: Profile): string => {
    const hashes = writers.flatMap(({ meaning, effects }) =>
      effects.flatMap((effect) =>
        (columnsByKey(effect).get(key) ?? []).flatMap((column) =>
          column.value !== undefined ? [wordingOf(meaning.terms, column.value)] : [],
        ),
      ),
    );
    return [...new Set(hashes)].join();
  };
  return wording(before) !== wording(after);
}

/** The line of the innermost part of a term that the baseline did not have. */
function newestPlace(before: Profile, after: Profile, rootOf: (effect: Effect) => Term | undefined): Place | undefined {
  const known = hashesOf(before);
  for (const { file, meaning, effects, weighing } of after.writers) {
    for (const effect of effects) {
      const root = rootOf(effect);
      if (root === undefined || known.has(weighing.hashes[root] ?? 0)) continue;
      const fresh = [...termsUnder(meaning.terms, root)].filter(
        (term) => !known.has(weighing.hashes[term] ?? 0) && lineOfTerm(meaning.terms, term) > 0,
      );
      return {
        file,
        line:
          fresh.length > 0
            ? lineOfTerm(
                meaning.terms,
                fresh.reduce((a, b) => Math.min(a, b)),
              )
            : effect.line,
      };
    }
  }
  return undefined;
}

interface PlacedClause extends Place {
  readonly clause: Clause;
  readonly hash: number;
  /** The same over any rows. */
  readonly wording: () => number;
}

/** Each stands at the first of its conditions that the other state lacks. */
function clausesOf({ writers }: Profile, other: Profile): PlacedClause[] {
  const known = hashesOf(other);
  return writers.flatMap(({ file, meaning: { terms }, effects, weighing }) => {
    const isEdited = (part: Term): boolean => !known.has(weighing.hashes[part] ?? 0) && lineOfTerm(terms, part) > 0;
    const lineOf = (term: Term, clause: Clause): number =>
      lineOfTerm(terms, (clause === 'filter' ? [...childrenOfTerm(terms, term)].find(isEdited) : undefined) ?? term);
    const used = new Set(effects.flatMap(({ rows }) => [...termsUnder(terms, rows)]));
    return terms.clauses
      .filter(({ term }) => used.has(term))
      .map(({ term, clause }) => ({
        file,
        clause,
        line: lineOf(term, clause),
        hash: weighing.hashes[term] ?? 0,
        wording: () => wordingOf(terms, term),
      }));
  });
}

/** The clauses that only one side has. One that differs only by the rows that reach it was not edited. */
function differingClauses(run: Run, before: Profile, after: Profile): PlacedClause[] {
  const unshared = (
    [old, current]: readonly [PlacedClause[], PlacedClause[]],
    keyOf: (clause: PlacedClause) => number,
  ): [PlacedClause[], PlacedClause[]] => {
    const [oldKeys, currentKeys] = [new Set(old.map(keyOf)), new Set(current.map(keyOf))];
    return [old.filter((each) => !currentKeys.has(keyOf(each))), current.filter((each) => !oldKeys.has(keyOf(each)))];
  };
  const moved = unshared([clausesOf(before, after), clausesOf(after, before)], ({ hash }) => hash);
  const reworded = unshared(moved, ({ wording }) => wording());
  const [old, current] = reworded.flat().length > 0 ? reworded : moved;
  return [...current, ...old.map((each) => ({ ...each, ...placeNow(run, each) }))];
}

function rowChanges(run: Run, asset: AssetId, before: Profile, after: Profile): Change[] {
  const name = run.nameOf(asset);
  const differing = differingClauses(run, before, after);
  const grain = grainWords(before, after);
  const changes = [...new Set(differing.map(({ clause }) => clause))].map((clause) => {
    const regroups = clause === 'grouping' || clause === 'distinct';
    const message = `${CLAUSE_WORDS[clause]} ${name} changed${regroups && grain ? `: ${grain}` : ''}.`;
    return newChange(
      run,
      asset,
      `${clause}-changed`,
      differing.find((each) => each.clause === clause),
      message,
    );
  });
  if (changes.length > 0) return changes;
  const place = newestPlace(before, after, ({ rows }) => rows) ?? after.place ?? placeNow(run, before.place);
  return [newChange(run, asset, 'rows-changed', place, `${name} gets other rows${grain ? `: ${grain}` : ''}.`)];
}

function grainWords(before: Profile, after: Profile): string | undefined {
  const [old, current] = [before, after].map(
    ({ writers }) => writers.flatMap(({ effects }) => effects).find(({ grain }) => grain)?.grain,
  );
  if (old === current) return undefined;
  if (old === undefined) return `now ${current ?? ''}`;
  return current === undefined
    ? `was ${old}, and no longer is`
    : `was ${old}, now ${current.replace('one row per', 'one per')}`;
}
