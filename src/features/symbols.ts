import { isCheckKind } from '../model/asset';
import type { Place } from '../model/evidence';
import type { Location } from '../protocol';
import { kindWords } from '../support/words';
import type { Context } from './context';
import { locatePlace } from './document';

interface WorkspaceSymbol {
  readonly name: string;
  readonly kind: 'asset' | 'column';
  /** A column's asset, or an asset's kind. */
  readonly container: string;
  readonly location: Location;
}

interface Match extends Omit<WorkspaceSymbol, 'location'> {
  readonly place: Place;
  readonly rank: number;
}

const MAX_SYMBOLS = 300;

/** Assets and columns whose names hold the query's letters in order, best first. `orders.id` narrows to one asset. */
export function workspaceSymbols(context: Context, { query }: { readonly query: string }): WorkspaceSymbol[] {
  const graph = context.graph();
  const wanted = query.trim().toLowerCase();
  const dot = wanted.lastIndexOf('.');
  const matches: Match[] = [];
  for (const id of graph.ids()) {
    const asset = graph.asset(id);
    if (!asset?.place || isCheckKind(asset.kind)) continue;
    const rank = rankOf(asset.name, wanted);
    if (rank !== undefined)
      matches.push({ name: asset.name, kind: 'asset', container: kindWords(asset.kind), place: asset.place, rank });
    if (!wanted || (dot >= 0 && rankOf(asset.name, wanted.slice(0, dot)) === undefined)) continue;
    for (const { name, place } of asset.columns) {
      const own = name === null || name === '*' ? undefined : rankOf(name, wanted.slice(dot + 1));
      if (name === null || own === undefined) continue;
      // Editors filter by name again, so it must hold what was typed.
      const label = dot >= 0 ? `${asset.name}.${name}` : name;
      matches.push({
        name: label,
        kind: 'column',
        container: asset.name,
        place: place ?? asset.place,
        rank: own + 0.5,
      });
    }
  }
  return matches
    .sort((a, b) => a.rank - b.rank || a.name.length - b.name.length)
    .slice(0, MAX_SYMBOLS)
    .flatMap(({ name, kind, container, place }) => {
      const location = locatePlace(context, place);
      return location ? [{ name, kind, container, location }] : [];
    });
}

function rankOf(name: string, wanted: string): number | undefined {
  const text = name.toLowerCase();
  const at = text.indexOf(wanted);
  if (at >= 0) return text === wanted ? 0 : at === 0 ? 1 : 2;
  let next = 0;
  for (const character of wanted) {
    next = text.indexOf(character, next) + 1;
    if (next === 0) return undefined;
  }
  return 3;
}
