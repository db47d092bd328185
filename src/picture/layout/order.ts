import { sum } from '../collections';
import { BOX_GAP, levelOf } from './place';
import type { Slot, Tie } from './types';

const SWEEPS = 16;
/** Swapping neighbours compares every pair of their lines, which is not worth it for a hub. */
const MOST_PAIRS = 400;

/** Orders each layer so that few lines cross, minding the row at which each line enters its card. */
export function reduceCrossings(layers: Slot[][]): void {
  layers.forEach(renumber);
  let best = layers.map((layer) => [...layer]);
  let fewest = Infinity;
  for (let sweep = 0; sweep < SWEEPS && fewest > 0; sweep++) {
    const side = sweep % 2 === 0 ? 'after' : 'before';
    for (const layer of side === 'after' ? layers.toReversed() : layers) sortByNeighbours(layer, side);
    layers.forEach(swapNeighbours);
    const crossings = sum(layers.map(countCrossings));
    if (crossings < fewest) [best, fewest] = [layers.map((layer) => [...layer]), crossings];
  }
  best.forEach((layer, index) => (layers[index] = layer));
}

/** Keeps the order of an earlier layout. A new slot goes as near its neighbours as it can without moving a box. */
export function keepOrder(layers: Slot[][], before: ReadonlyMap<string, number>): void {
  const known = new Set<Slot>();
  for (const slot of layers.flat()) {
    slot.across = before.get(slot.id) ?? 0;
    if (before.has(slot.id)) known.add(slot);
  }
  for (const slot of [...layers.toReversed().flat(), ...layers.flat()]) {
    const ties = [...slot.before, ...slot.after].filter((tie) => known.has(tie.other));
    if (known.has(slot) || ties.length === 0) continue;
    slot.across = sum(ties.map(levelOf)) / ties.length;
    known.add(slot);
  }
  for (const layer of layers) {
    const settled = layer.filter((slot) => slot.box && before.has(slot.id));
    for (const slot of layer.filter(({ box, id }) => box && !before.has(id))) {
      slot.across = nearestVacancy(slot, settled);
      settled.push(slot);
    }
    layer.sort((a, b) => a.across - b.across);
  }
}

function nearestVacancy({ across, size }: Slot, others: readonly Slot[]): number {
  const spans = others.map((other) => [other.across - size - BOX_GAP, other.across + other.size + BOX_GAP] as const);
  const vacancies = [across, ...spans.flat()].filter((at) => spans.every(([low, high]) => at <= low || at >= high));
  return vacancies.sort((a, b) => Math.abs(a - across) - Math.abs(b - across))[0] ?? across;
}

function renumber(layer: readonly Slot[]): void {
  layer.forEach((slot, index) => (slot.order = index));
}

function farEnd({ other, otherPort }: Tie): number {
  return other.order + otherPort / (other.size + 1);
}

/** Slots with no neighbour on that side keep their places. */
function sortByNeighbours(layer: Slot[], side: 'before' | 'after'): void {
  const tied = layer
    .filter((slot) => slot[side].length > 0)
    .map((slot) => ({ slot, centre: sum(slot[side].map(farEnd)) / slot[side].length }))
    .sort((a, b) => b.centre - a.centre || b.slot.order - a.slot.order);
  layer.forEach((slot, index) => {
    if (slot[side].length > 0) layer[index] = tied.pop()?.slot ?? slot;
  });
  renumber(layer);
}

function swapNeighbours(layer: Slot[]): void {
  for (let index = 1; index < layer.length; index++) {
    const [first, second] = [layer[index - 1], layer[index]];
    if (!first || !second || swapGain(first.before, second.before) + swapGain(first.after, second.after) <= 0) continue;
    [layer[index - 1], layer[index]] = [second, first];
  }
  renumber(layer);
}

function swapGain(first: readonly Tie[], second: readonly Tie[]): number {
  if (first.length * second.length > MOST_PAIRS) return 0;
  let gain = 0;
  for (const a of first) for (const b of second) gain += Math.sign(farEnd(a) - farEnd(b));
  return gain;
}

function countCrossings(layer: readonly Slot[]): number {
  const passed: number[] = [];
  let crossings = 0;
  for (const slot of layer) {
    for (const end of slot.after.map(farEnd).sort((a, b) => a - b)) {
      const index = passed.findLastIndex((other) => other <= end) + 1;
      crossings += passed.length - index;
      passed.splice(index, 0, end);
    }
  }
  return crossings;
}
