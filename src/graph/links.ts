import { columnKey, type AssetId } from '../model/asset';
import type { Flow, Hop } from '../model/flow';
import type { ColumnLink } from './types';

/** By `columnKey`. */
export type LinkIndex = ReadonlyMap<string, readonly ColumnLink[]>;

export function upstreamLinks(writers: readonly Flow[]): LinkIndex {
  const index = new Map<string, ColumnLink[]>();
  for (const flow of writers) {
    for (const { name, sources } of flow.columns) {
      if (name === null) continue;
      const links = listAt(index, name);
      for (const hop of sources) links.push(...linksOf(hop, flow));
    }
  }
  return index;
}

export function linksOf({ asset, candidates = [], column, role }: Hop, flow: Flow): ColumnLink[] {
  return (asset === null ? candidates : [asset]).map((each) => ({
    asset: each,
    column,
    role,
    uncertain: asset === null,
    flow,
  }));
}

export function downstreamLinks(id: AssetId, readers: readonly Flow[]): LinkIndex {
  const index = new Map<string, ColumnLink[]>();
  for (const flow of readers) {
    const linked = new Set<ColumnLink[]>();
    const add = ({ asset, candidates, column, role }: Hop, output: string | null): void => {
      if (asset === null ? !candidates?.includes(id) : asset !== id) return;
      const links = listAt(index, column);
      linked.add(links);
      links.push({ asset: flow.target, column: output, role, uncertain: asset === null, flow });
    };
    for (const { name, sources } of flow.columns) for (const hop of sources) add(hop, name);
    for (const hop of flow.rowSources) add(hop, null);
    for (const { asset, column, starOnly } of flow.uses) {
      if (asset !== id || starOnly) continue;
      const links = listAt(index, column);
      if (!linked.has(links)) links.push({ asset: flow.target, column: null, role: 'use', uncertain: false, flow });
    }
  }
  return index;
}

function listAt(index: Map<string, ColumnLink[]>, column: string): ColumnLink[] {
  const key = columnKey(column);
  let links = index.get(key);
  if (!links) index.set(key, (links = []));
  return links;
}
