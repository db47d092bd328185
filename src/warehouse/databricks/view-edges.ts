import { VIEW_ENTRY, type Findings } from '../findings';

/** Lineage events tell what a view once read. Where its present definition is known, they only served to find it. */
export function forgetOutdatedViewEdges({ edges, objects }: Findings): void {
  const listed = [...edges.values()].filter(({ evidence }) => evidence.some(({ source }) => source === VIEW_ENTRY));
  const [current, withList] = [new Set(listed), new Set(listed.map(({ target }) => target))];
  for (const [key, edge] of edges) {
    const isExplained = objects.get(edge.target)?.definition !== undefined && withList.has(edge.target);
    if (isExplained && edge.kind === 'dependency' && !current.has(edge)) edges.delete(key);
  }
}
