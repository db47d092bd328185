import { groupBy } from '../../support/collections';
import { largest, sum } from '../collections';
import type { Box, LayoutInput, Link } from './types';
import { BOX_GAP } from './place';

export function sizeAcross(box: Box, { flow }: LayoutInput): number {
  return flow === 'right' ? box.height : box.width;
}

/** Puts each box as near to its readers as it can go, moving it a layer upstream when a layer is full. */
export function assignLayers(input: LayoutInput): Map<string, number> {
  const sorted = upstreamFirst(input);
  const position = new Map(sorted.map((box, index) => [box.id, index]));
  const forward = input.links.map((link) =>
    (position.get(link.from) ?? 0) > (position.get(link.to) ?? 0) ? { ...link, from: link.to, to: link.from } : link,
  );
  const readers = neighbours(forward, 'from', 'to');
  const sources = neighbours(forward, 'to', 'from');
  const area = sum(input.boxes.map((box) => (box.width + BOX_GAP) * (box.height + BOX_GAP)));
  const room = Math.max(input.room, Math.sqrt(area) * 0.75);

  // Depth counts back from the last layer.
  const depths = new Map<string, number>();
  const used: number[] = [];
  const depthsOf = (ids: readonly string[] = []): number[] => ids.map((id) => depths.get(id) ?? 0);
  const fits = (box: Box, depth: number): boolean => !used[depth] || used[depth] + sizeAcross(box, input) <= room;
  const move = (box: Box, depth: number): void => {
    const [from, size] = [depths.get(box.id), sizeAcross(box, input) + BOX_GAP];
    if (from !== undefined) used[from] = (used[from] ?? 0) - size;
    used[depth] = (used[depth] ?? 0) + size;
    depths.set(box.id, depth);
  };

  // Plain sources go last, so that they are the ones to give way.
  const inner = sorted.filter((box) => sources.has(box.id)).reverse();
  for (const box of [...inner, ...sorted.filter((box) => !sources.has(box.id)).reverse()]) {
    let depth = largest(depthsOf(readers.get(box.id)), -1) + 1;
    while (!fits(box, depth)) depth++;
    move(box, depth);
  }
  // A box with more sources than readers has shorter lines when it stands by its sources.
  for (const box of inner.toReversed()) {
    const own = sources.get(box.id) ?? [];
    if (own.length <= (readers.get(box.id)?.length ?? 0)) continue;
    const current = depths.get(box.id) ?? 0;
    let depth = depthsOf(own).reduce((a, b) => Math.min(a, b)) - 1;
    while (depth > current && !fits(box, depth)) depth--;
    move(box, depth);
  }
  const inUse = [...new Set(depths.values())].sort((a, b) => b - a);
  const layerAt = new Map(inUse.map((depth, layer) => [depth, layer]));
  return new Map(sorted.map((box) => [box.id, layerAt.get(depths.get(box.id) ?? 0) ?? 0]));
}

function neighbours(links: readonly Link[], end: 'from' | 'to', other: 'from' | 'to'): Map<string, string[]> {
  const grouped = groupBy(links, (link) => link[end]);
  return new Map([...grouped].map(([id, own]) => [id, [...new Set(own.map((link) => link[other]))]]));
}

/** Depth first from the ends, so that boxes with the same reader stay together. A cycle is cut where it is met. */
function upstreamFirst({ boxes, links }: LayoutInput): Box[] {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const sources = neighbours(links, 'to', 'from');
  const read = new Set(links.map((link) => link.from));
  const sorted: Box[] = [];
  const seen = new Set<string>();
  const stack = [...boxes.filter((box) => !read.has(box.id)), ...boxes.toReversed()]
    .reverse()
    .map((box) => ({ box, isDone: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.isDone) sorted.push(top.box);
    if (seen.has(top.box.id)) continue;
    seen.add(top.box.id);
    stack.push({ box: top.box, isDone: true });
    for (const id of sources.get(top.box.id)?.toReversed() ?? []) {
      const box = byId.get(id);
      if (box && !seen.has(id)) stack.push({ box, isDone: false });
    }
  }
  return sorted;
}
