import { groupBy } from '../../support/collections';
import { clamp, largest, pairKey } from '../collections';
import { type Docks, findDocks, undock, withDocks } from './docks';
import { assignLayers, sizeAcross } from './layers';
import { keepOrder, reduceCrossings } from './order';
import { levelOf, placeAcross, placeAsBefore } from './place';
import type { Band, Box, Layout, LayoutInput, Link, Place, Slot } from './types';

const GAPS = { right: { least: 56, most: 160, slope: 0.16 }, down: { least: 36, most: 76, slope: 0.11 } };

/**
 * A layered layout. Unlike the general libraries it wraps a layer to the width of the pane, lets lines share a lane,
 * levels each line with the row that it enters, and can hold boxes where an earlier layout had them.
 */
export function layOut(asked: LayoutInput): Layout {
  const previous = mostlyKnown(asked);
  const hasDocks = asked.flow === 'down' && (previous?.memory.hasDocks ?? wraps(asked));
  const docks: Docks = hasDocks ? findDocks(asked) : new Map();
  const input = withDocks(asked, docks);
  const topology = JSON.stringify([input.boxes.map(({ id }) => id), input.links.map(({ from, to }) => [from, to])]);
  const layerOf =
    previous?.memory.topology === topology
      ? new Map(
          [...previous.places].flatMap(([id, { layer, dock }]) => (dock && dock.reader !== id ? [] : [[id, layer]])),
        )
      : assignLayers(input);
  const { layers, routes } = buildSlots(input, layerOf);
  if (previous) {
    keepOrder(layers, previous.memory.across);
    placeAsBefore(layers, input.flow, previous.memory.across);
  } else {
    reduceCrossings(layers);
    placeAcross(layers, input.flow, input.room);
  }
  const bands = placeAlong(layers, input, previous);
  const bandAt = (layer: number): Band => bands[layer] ?? { start: 0, end: 0 };
  const places = layers.flatMap((slots, layer) => placesIn(slots, layer, bandAt(layer), input, docks));
  const lanes = [...routes].map(
    ([key, { first, slots }]) =>
      [key, slots.map((slot, index) => ({ ...bandAt(first + index), across: slot.across }))] as const,
  );
  const across = new Map(layers.flat().map((slot) => [slot.id, slot.across]));
  return { places: new Map(places), lanes: new Map(lanes), memory: { topology, hasDocks, across } };
}

function wraps(input: LayoutInput): boolean {
  const unwrapped = assignLayers({ ...input, room: Infinity });
  return [...assignLayers(input)].some(([id, layer]) => layer !== unwrapped.get(id));
}

/** An earlier layout is worth keeping only while most of the boxes were in it. */
function mostlyKnown({ previous, boxes }: LayoutInput): Layout | undefined {
  const known = boxes.filter((box) => previous?.places.has(box.id));
  return known.length * 2 > boxes.length ? previous : undefined;
}

interface Slots {
  readonly layers: Slot[][];
  readonly routes: Map<string, { readonly first: number; readonly slots: readonly Slot[] }>;
}

function buildSlots(input: LayoutInput, layerOf: ReadonlyMap<string, number>): Slots {
  const { layers, routes }: Slots = { layers: [], routes: new Map() };
  const slots = new Map<string, Slot>();
  const slotFor = (id: string, layer: number, box?: Box): Slot => {
    const known = slots.get(id);
    if (known) return known;
    const slot = { id, box, size: box ? sizeAcross(box, input) : 0, before: [], after: [], order: 0, across: 0 };
    slots.set(id, slot);
    (layers[layer] ??= []).push(slot);
    return slot;
  };
  const tie = (from: Slot, port: number, to: Slot, otherPort: number): void => {
    if (to.before.some((known) => known.other === from && known.port === otherPort)) return;
    from.after.push({ other: to, port, otherPort });
    to.before.push({ other: from, port: otherPort, otherPort: port });
  };

  const boxes = new Map(input.boxes.map((box) => [box.id, box]));
  for (const [id, layer] of layerOf) slotFor(id, layer, boxes.get(id));
  const layerAt = (id: string): number => layerOf.get(id) ?? 0;
  const links = input.links.map((link) => (layerAt(link.from) > layerAt(link.to) ? reversed(link) : link));
  const bySource = groupBy(links, (link) => link.from);
  for (const link of links) {
    const [first, last] = [layerAt(link.from), layerAt(link.to)];
    // Lines share a lane when they have one source, or when they end at one point and go nowhere else.
    const merges = input.flow === 'down' && bySource.get(link.from)?.length === 1;
    const lanes: Slot[] = [];
    let [end, port] = [slotFor(link.from, first), link.exit];
    for (let layer = first + 1; layer < last; layer++) {
      const lane = slotFor(pairKey(merges ? link.to : link.from, String(layer - (merges ? last : first))), layer);
      tie(end, port, lane, 0);
      lanes.push(lane);
      [end, port] = [lane, 0];
    }
    tie(end, port, slotFor(link.to, last), link.entry);
    routes.set(pairKey(link.from, link.to), { first: first + 1, slots: lanes });
  }
  return { layers, routes };
}

function reversed(link: Link): Link {
  return { from: link.to, to: link.from, exit: link.entry, entry: link.exit };
}

function sizeAlong(box: Box | undefined, { flow }: LayoutInput): number {
  return (flow === 'right' ? box?.width : box?.height) ?? 0;
}

/** A gap widens with the furthest that a line must travel sideways in it. */
function placeAlong(layers: readonly Slot[][], input: LayoutInput, previous: Layout | undefined): Band[] {
  const { least, most, slope } = GAPS[input.flow];
  let end: number | undefined;
  return layers.map((layer) => {
    const drifts = layer.flatMap((slot) => slot.before.map((tie) => Math.abs(levelOf(tie) - slot.across)));
    const gap = Math.round(clamp(least * 0.8 + largest(drifts) * slope, least, most));
    const earlier = layer.map((slot) => previous?.places.get(slot.id)?.band.start).find((start) => start !== undefined);
    const canStay =
      earlier !== undefined && (end === undefined || (earlier >= end + least && earlier <= end + most * 2));
    const start = canStay ? earlier : end === undefined ? 0 : end + gap;
    end = start + leadOf(layer) + largest(layer.map((slot) => sizeAlong(slot.box, input)));
    return { start, end };
  });
}

function leadOf(layer: readonly Slot[]): number {
  return largest(layer.map((slot) => slot.box?.lead ?? 0));
}

/** Boxes line up at the near side of their band. A plain source stands at the far side, near what reads it. */
function placesIn(
  slots: readonly Slot[],
  layer: number,
  band: Band,
  input: LayoutInput,
  docks: Docks,
): [string, Place][] {
  const start = band.start + leadOf(slots);
  return slots.flatMap(({ id, box, across, before, after }) => {
    if (!box) return [];
    const isSource = before.length === 0 && after.length > 0 && !docks.has(id);
    const along = isSource ? band.end - sizeAlong(box, input) : start;
    const [x, y] = input.flow === 'right' ? [along, across] : [across, along];
    return undock(box, { x, y, layer, band }, docks.get(id));
  });
}
