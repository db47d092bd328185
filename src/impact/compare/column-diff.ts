import type { Effect } from '../meaning/meaning';
import { isSafeRetype } from './column-types';
import type { Profile, ProfileColumn } from './profile';

/** How an asset's columns differ between two profiles. */
export interface ColumnDiff {
  readonly removed: readonly ProfileColumn[];
  readonly added: readonly ProfileColumn[];
  readonly renamed: readonly { readonly from: ProfileColumn; readonly to: ProfileColumn }[];
  readonly retyped: readonly { readonly from: ProfileColumn; readonly to: ProfileColumn & { readonly type: string } }[];
  /** Only the case of a quoted name differs, which the database takes for another name. */
  readonly recased: ColumnDiff['renamed'];
  readonly reordered: boolean;
  /** Keys that both have, or that only writers name, whose values differ. */
  readonly changed: readonly string[];
}

export function diffColumns(before: Profile, after: Profile): ColumnDiff {
  const old = new Map(before.columns.map((column) => [column.key, column]));
  const current = new Map(after.columns.map((column) => [column.key, column]));
  const lost = before.columns.filter(({ key }) => !current.has(key));
  const gained = after.columns.filter(({ key }) => !old.has(key));
  const renamed = pairRenames(before, after, lost, gained);
  const kept = after.columns.filter(({ key }) => old.has(key));
  const order = before.columns.filter(({ key }) => current.has(key));
  const written = new Set([...before.values.keys(), ...after.values.keys()]);
  return {
    removed: lost.filter((column) => !renamed.some(({ from }) => from === column)),
    added: gained.filter((column) => !renamed.some(({ to }) => to === column)),
    renamed,
    retyped: kept.flatMap((to) => {
      const from = old.get(to.key);
      return from && to.type !== undefined && !isSafeRetype(from.type, to.type)
        ? [{ from, to: { ...to, type: to.type } }]
        : [];
    }),
    recased: kept.flatMap((to) => {
      const from = old.get(to.key);
      return from && isRecased(from, to) ? [{ from, to }] : [];
    }),
    reordered: kept.some(({ key }, position) => order[position]?.key !== key),
    changed: [...written].filter(
      (key) => old.has(key) === current.has(key) && before.values.get(key) !== after.values.get(key),
    ),
  };
}

/** A lost and a gained column are one when they hold the same. For stored ones, when ALTER says so or the place is the same. */
function pairRenames(
  before: Profile,
  after: Profile,
  lost: readonly ProfileColumn[],
  gained: readonly ProfileColumn[],
): ColumnDiff['renamed'] {
  const altered = after.writers.flatMap(({ effects }) => effects.flatMap(({ takenColumns }) => takenColumns));
  const free = new Set(gained);
  return lost.flatMap((from) => {
    const value = before.values.get(from.key);
    const alteration = altered.find(({ column }) => column.toLowerCase() === from.key);
    const isSame = (to: ProfileColumn): boolean => {
      if (alteration) return alteration.to?.toLowerCase() === to.key;
      // A seed's column is known by its cells, but one that DDL declares only by its place.
      if (!isStored(before, from)) return after.values.get(to.key) === value;
      return isStored(after, to) && to.type === from.type && after.columns.indexOf(to) === before.columns.indexOf(from);
    };
    const to = [...free].find(isSame);
    if (!to) return [];
    free.delete(to);
    return [{ from, to }];
  });
}

/** DDL declares it, so it is the same column whatever is written to it. */
function isStored({ values, writers }: Profile, { key }: ProfileColumn): boolean {
  const declares = ({ columns }: Effect): boolean => columns.some((column) => column.key === key && column.isDeclared);
  return !values.has(key) || writers.some(({ effects }) => effects.some(declares));
}

export function isRecased(from: Pick<ProfileColumn, 'folded'>, to: Pick<ProfileColumn, 'folded'>): boolean {
  return from.folded !== null && to.folded !== null && from.folded !== to.folded;
}

export function isReshaped({ removed, added, renamed, recased, reordered }: ColumnDiff): boolean {
  return reordered || removed.length + added.length + renamed.length + recased.length > 0;
}
