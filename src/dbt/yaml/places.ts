import type { Span } from '../../text/span';
import type { DbtHost } from '../host';
import type { Places } from './builder';
import { yamlFile, type YamlPath } from './read';

/**
 * Where a value is written, without its quotes, or else the nearest one around it. A collection is found at its key,
 * or at its first entry.
 */
export function yamlSpan(host: DbtHost, root: string, file: string, path: YamlPath): Span {
  const { text, places } = yamlFile(host, root, file);
  const { starts, ends, aliases } = places;
  let index = 0;
  let key: number | undefined;
  for (const step of path) {
    const found = typeof step === 'string' ? keyIn(places, text, index, step) : itemIn(places, index, step);
    if (found === undefined && step !== 0) break;
    // A single value may stand for a list of one.
    if (found === undefined) continue;
    key = typeof step === 'string' ? found : undefined;
    index = key === undefined ? found : found + 1;
    index = aliases.get(index) ?? index;
  }
  if (starts[index] === -1) index = key ?? index;
  while (starts[index] === -1) index++;
  return { start: starts[index] ?? 0, end: ends[index] ?? 0 };
}

function itemIn({ nexts, mappings }: Places, list: number, position: number): number | undefined {
  const end = mappings.has(list) ? 0 : (nexts[list] ?? 0);
  let index = list + 1;
  for (let skipped = 0; skipped < position && index < end; skipped++) index = nexts[index] ?? end;
  return index < end ? index : undefined;
}

function keyIn(places: Places, text: string, holder: number, name: string): number | undefined {
  const { starts, ends, nexts, mappings, aliases } = places;
  const index = aliases.get(holder) ?? holder;
  const end = nexts[index] ?? 0;
  const keyed = mappings.has(index);
  let found: number | undefined;
  for (let key = index + 1; key < end; key = nexts[keyed ? (nexts[key] ?? end) : key] ?? end) {
    const start = starts[key] ?? 0;
    const size = (ends[key] ?? 0) - start;
    // Only a merge holds a list of mappings where a mapping is expected.
    if (!keyed) found ??= aliases.has(key) ? keyIn(places, text, key, name) : undefined;
    else if (size === name.length && text.startsWith(name, start)) found = key;
    else if (size === 2 && text.startsWith('<<', start)) found ??= keyIn(places, text, key + 1, name);
  }
  return found;
}
