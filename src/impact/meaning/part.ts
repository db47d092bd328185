import type { AssetId } from '../../model/asset';
import { groupBy } from '../../support/collections';
import type { Effect, Meaning } from './meaning';
import { termsFor } from './terms';

const parts = new WeakMap<Meaning, { effects: Map<AssetId, Effect[]>; made: Map<AssetId, Meaning> }>();

/** What a file does to one asset. A dump may define thousands, and each must cost only its own terms to weigh. */
export function meaningFor(meaning: Meaning, asset: AssetId): Meaning | undefined {
  if (meaning.effects.every(({ target }) => target === asset)) return meaning.effects.length > 0 ? meaning : undefined;
  let known = parts.get(meaning);
  if (!known)
    parts.set(meaning, (known = { effects: groupBy(meaning.effects, ({ target }) => target), made: new Map() }));
  const effects = known.effects.get(asset);
  if (effects && !known.made.has(asset)) known.made.set(asset, narrowed(meaning, effects));
  return known.made.get(asset);
}

function narrowed(meaning: Meaning, effects: readonly Effect[]): Meaning {
  const roots = effects.flatMap(({ rows, columns }) => [rows, ...columns.flatMap(({ value }) => value ?? [])]);
  const { terms, renumber } = termsFor(meaning.terms, roots);
  return {
    ...meaning,
    terms,
    effects: effects.map((effect) => ({
      ...effect,
      rows: renumber(effect.rows),
      columns: effect.columns.map((column) => ({
        ...column,
        value: column.value === undefined ? undefined : renumber(column.value),
      })),
    })),
  };
}
