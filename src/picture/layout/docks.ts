import { groupBy } from '../../support/collections';
import { largest, sum } from '../collections';
import type { Box, LayoutInput, Place } from './types';

// In a narrow pane there is no room for all the tables side by side, and lines from the far ones would wind between
// the near ones. So a table with one reader is docked: stacked just above that reader, beside the trunk that enters it.

const TRUNK = 16;
const INDENT = 30;
const STACK_GAP = 8;
const CLEARANCE = 16;

/** The docked boxes, by the id of their reader. */
export type Docks = ReadonlyMap<string, readonly Box[]>;

export function findDocks({ boxes, links }: LayoutInput): Docks {
  const fed = new Set(links.map((link) => link.to));
  const outgoing = groupBy(links, (link) => link.from);
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const docks = new Map<string, Box[]>();
  for (const [reader, own] of groupBy(links, (link) => link.to)) {
    const alone = own.filter(({ from }) => !fed.has(from) && outgoing.get(from)?.length === 1);
    if (alone.length > 0)
      docks.set(
        reader,
        alone.flatMap(({ from }) => byId.get(from) ?? []),
      );
  }
  return docks;
}

/** The same input, in which each reader has grown to take in what is docked on it. */
export function withDocks(input: LayoutInput, docks: Docks): LayoutInput {
  const docked = new Set([...docks.values()].flat().map((box) => box.id));
  const grown = (box: Box): Box => {
    const stack = docks.get(box.id);
    if (!stack) return box;
    const width = largest(
      stack.map((source) => source.width + INDENT),
      box.width,
    );
    return { ...box, width, lead: sum(stack.map((source) => source.height + STACK_GAP)) + CLEARANCE - STACK_GAP };
  };
  return {
    ...input,
    boxes: input.boxes.filter((box) => !docked.has(box.id)).map(grown),
    links: input.links
      .filter((link) => !docked.has(link.from))
      .map((link) => (docks.has(link.to) ? { ...link, entry: TRUNK } : link)),
  };
}

/** The places of a reader and of its stack. */
export function undock(reader: Box, place: Place, stack: readonly Box[] | undefined): [string, Place][] {
  if (!stack) return [[reader.id, place]];
  const dock = { reader: reader.id, trunk: place.x + TRUNK, left: place.x, right: place.x + reader.width };
  let y = place.y - (reader.lead ?? 0);
  const sources = stack.map((source): [string, Place] => {
    const top = y;
    y += source.height + STACK_GAP;
    return [source.id, { ...place, x: place.x + INDENT, y: top, dock }];
  });
  return [...sources, [reader.id, { ...place, dock }]];
}
