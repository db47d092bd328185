import type { AssetId } from '../model/asset';
import type { Graph } from './graph';

interface Visit {
  readonly id: AssetId;
  readonly index: number;
  readonly upstream: readonly AssetId[];
  low: number;
  next: number;
}

/** The strongly connected components at or above some assets, upstream ones first. Tarjan's search, without recursion. */
export function componentsAbove(
  graph: Graph,
  starts: Iterable<AssetId>,
  isDone: (id: AssetId) => boolean,
): AssetId[][] {
  const components: AssetId[][] = [];
  const indexes = new Map<AssetId, number>();
  const open: AssetId[] = [];
  const path: Visit[] = [];
  const enter = (id: AssetId): void => {
    indexes.set(id, open.length);
    path.push({ id, index: open.length, low: open.length, upstream: graph.upstream(id), next: 0 });
    open.push(id);
  };
  for (const start of starts) {
    if (!indexes.has(start) && !isDone(start)) enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const id = visit.upstream[visit.next++];
      if (id !== undefined) {
        const index = indexes.get(id);
        if (index !== undefined) visit.low = Math.min(visit.low, index);
        else if (!isDone(id)) enter(id);
        continue;
      }
      path.pop();
      const reader = path.at(-1);
      if (reader) reader.low = Math.min(reader.low, visit.low);
      if (visit.low < visit.index) continue;
      const component = open.splice(visit.index);
      for (const member of component) indexes.set(member, Infinity);
      components.push(component);
    }
  }
  return components;
}
