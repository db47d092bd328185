import type { Location } from '../../protocol';
import { uniqueBy } from '../../support/collections';

/** A loop, or the two renderings of an incremental model, reach the same text more than once. */
export function distinctLocations<Item extends Location>(locations: readonly Item[]): Item[] {
  return uniqueBy(locations, locationKey);
}

function locationKey({ uri, range: { start } }: Location): string {
  return `${uri}:${start.line}:${start.character}`;
}

export function byPosition(a: Location, b: Location): number {
  if (a.uri !== b.uri) return a.uri < b.uri ? -1 : 1;
  return a.range.start.line - b.range.start.line || a.range.start.character - b.range.start.character;
}
