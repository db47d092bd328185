import { clamp, largest } from '../collections';
import type { Flow } from '../display';
import type { Slot, Tie } from './types';

export const BOX_GAP = 20;
/** One-line cards stack closely, so that they keep step with the join rows that they feed. */
const STACK_GAP = 8;
const ONE_LINE = 32;
const LANE_GAP = 7;
const LANE_CLEARANCE = 16;
const ROUNDS = 48;
const HELD = 1e6;
const KINK = 16;

interface Wish {
  readonly at: number;
  readonly weight: number;
}

/** Positions slots across the flow so that lines are as straight as they can be, without spreading them to fill `room`. */
export function placeAcross(layers: readonly Slot[][], flow: Flow, room: number): void {
  const packed = layers.map((layer) => ({ layer, offsets: packedOffsets(layer, flow) }));
  const extentOf = ({ layer, offsets }: (typeof packed)[number]): number =>
    (offsets.at(-1) ?? 0) + (layer.at(-1)?.size ?? 0);
  const limit = largest(packed.map(extentOf), room * 0.75);
  for (const each of packed) {
    each.layer.forEach((slot, index) => (slot.across = (limit - extentOf(each)) / 2 + (each.offsets[index] ?? 0)));
  }
  for (let round = 0; round < ROUNDS; round++) {
    // Early rounds spread the slack evenly; later ones give it all to a few lines, and the rest become straight.
    const tolerance = Math.max(0.05, 400 * 0.7 ** Math.max(0, round - ROUNDS / 3));
    for (const each of round % 2 === 0 ? packed.toReversed() : packed) {
      const wishes = each.layer.map((slot) => levelWithNeighbours(slot, tolerance));
      settle(each.layer, each.offsets, wishes, 0, limit - extentOf(each));
    }
  }
  straighten(layers, flow, limit);
}

/** Holds boxes at their earlier positions, and moves them only as far as a neighbour that grew needs. */
export function placeAsBefore(layers: readonly Slot[][], flow: Flow, before: ReadonlyMap<string, number>): void {
  for (const layer of [...layers, ...layers.toReversed(), ...layers]) {
    const wishes = layer.map((slot) => {
      const at = before.get(slot.id);
      return at === undefined ? levelWithNeighbours(slot, 1) : { at, weight: slot.box ? HELD : 1 };
    });
    settle(layer, packedOffsets(layer, flow), wishes, -Infinity, Infinity);
  }
  for (const slot of layers.flat()) slot.across = Math.round(slot.across);
}

function gapBetween(first: Slot, second: Slot, flow: Flow): number {
  if (!first.box || !second.box) return first.box || second.box ? LANE_CLEARANCE : LANE_GAP;
  return flow === 'right' && first.size <= ONE_LINE && second.size <= ONE_LINE ? STACK_GAP : BOX_GAP;
}

function packedOffsets(layer: readonly Slot[], flow: Flow): number[] {
  let offset = 0;
  return layer.map((slot, index) => {
    const earlier = layer[index - 1];
    if (earlier) offset += earlier.size + gapBetween(earlier, slot, flow);
    return offset;
  });
}

function levelWithNeighbours(slot: Slot, tolerance: number): Wish {
  let weight = 1e-6;
  let total = slot.across * weight;
  for (const ties of [slot.before, slot.after]) {
    for (const tie of ties) {
      const at = levelOf(tie);
      const pull = (slot.box || tie.other.box ? 1 : 3) / (Math.abs(at - slot.across) + tolerance);
      total += at * pull;
      weight += pull;
    }
  }
  return { at: total / weight, weight };
}

/** The positions nearest to the wishes that keep order and gaps: isotonic regression, by pooling adjacent violators. */
function settle(layer: readonly Slot[], offsets: number[], wishes: Wish[], low: number, high: number): void {
  const pools: (Wish & { count: number })[] = [];
  wishes.forEach((wish, index) => {
    let pool = { at: wish.at - (offsets[index] ?? 0), weight: wish.weight, count: 1 };
    for (let last = pools.at(-1); last && last.at > pool.at; last = pools.at(-1)) {
      pools.pop();
      const weight = last.weight + pool.weight;
      pool = { at: (last.at * last.weight + pool.at * pool.weight) / weight, weight, count: last.count + pool.count };
    }
    pools.push(pool);
  });
  let index = 0;
  for (const pool of pools) {
    for (const slot of layer.slice(index, index + pool.count)) {
      slot.across = clamp(pool.at, low, high) + (offsets[index++] ?? 0);
    }
  }
}

/** A line that is nearly straight looks like a mistake, so small kinks are taken out, and plain chains made level. */
function straighten(layers: readonly Slot[][], flow: Flow, limit: number): void {
  const moveAll = (layer: readonly Slot[], wishOf: (slot: Slot) => number | undefined): void =>
    layer.forEach((slot, index) => {
      const [earlier, later, wish] = [layer[index - 1], layer[index + 1], wishOf(slot)];
      const low = earlier ? earlier.across + earlier.size + gapBetween(earlier, slot, flow) : 0;
      const high = later ? later.across - slot.size - gapBetween(slot, later, flow) : limit - slot.size;
      if (wish !== undefined && low <= wish && wish <= high) slot.across = wish;
    });
  for (const slot of layers.flat()) slot.across = Math.round(slot.across);
  for (const layer of layers.toReversed()) {
    moveAll(layer, (slot) => slot.after.map(levelOf).find((level) => Math.abs(level - slot.across) <= KINK));
  }
  const levelWithChain = ({ box, before: [tie, ...others], after }: Slot): number | undefined => {
    if (!tie || others.length > 0) return undefined;
    const isChained = box ? tie.other.after.length === 1 && after.length <= 1 : !tie.other.box;
    return isChained ? levelOf(tie) : undefined;
  };
  // Lanes side by side make way for each other one at a time.
  for (const layer of layers) for (let pass = 0; pass < 4; pass++) moveAll(layer, levelWithChain);
}

/** Where a slot must be for this line to be straight. */
export function levelOf({ other, otherPort, port }: Tie): number {
  return other.across + otherPort - port;
}
