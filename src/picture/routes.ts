import { pairKey } from './collections';
import type { Lane, Place } from './layout/types';
import { type Picture, type Port, rectangleOf, rootOf } from './plan';

/** SVG path data for a line, and the point and heading of its arrowhead. */
export interface Route {
  readonly path: string;
  readonly tip: Point;
  readonly heading: 'right' | 'left' | 'down' | 'up';
}

interface Point {
  readonly x: number;
  readonly y: number;
}

export type Side = 'left' | 'right';

/** How far from a card's side a line runs down it. */
const RAIL = 9;
const CORNER = 6;

/** A line between cards. Flowing down, it joins their top and bottom; flowing right, it joins their rows. */
export function routeEdge(picture: Picture, from: Port, to: Port): Route {
  if (from.face.root === to.face.root) return routeWithin(picture, from, to, 'right');
  const { isForward } = passageOf(picture, from, to);
  if (picture.flow === 'right') {
    const start = sidePoint(picture, from, isForward ? 'right' : 'left');
    const tip = sidePoint(picture, to, isForward ? 'left' : 'right');
    const path = `M${at(start)}${crossLayers(picture, from, to, start.y, tip.y)}L${at(tip)}`;
    return { path, tip, heading: isForward ? 'right' : 'left' };
  }
  const [start, tip] = [endPoint(picture, from, isForward), endPoint(picture, to, !isForward)];
  if (isDocked(picture, from, to)) {
    const source = rootOf(picture, from.face);
    const side = sidePoint(picture, { face: source, y: source.header / 2 }, 'left');
    return { path: `${ontoRail(side, tip.x, CORNER)}V${tip.y}`, tip, heading: 'down' };
  }
  const path = `M${at(start)}${crossLayers(picture, from, to, start.x, tip.x)}L${at(tip)}`;
  return { path, tip, heading: isForward ? 'down' : 'up' };
}

/** A line between rows. Flowing down, it runs on a rail beside each card to reach them. */
export function routeRows(picture: Picture, from: Port, to: Port, side: Side): Route {
  if (picture.flow === 'right') return routeEdge(picture, from, to);
  if (from.face.root === to.face.root || isDocked(picture, from, to)) return routeWithin(picture, from, to, side);
  const [start, tip] = [sidePoint(picture, from, side), sidePoint(picture, to, side)];
  const [first, last] = [railOf(picture, from, side), railOf(picture, to, side)];
  const down = passageOf(picture, from, to).isForward ? CORNER : -CORNER;
  const between = crossLayers(picture, from, to, first, last, side === 'left' ? -2 : 2);
  return {
    path: `${ontoRail(start, first, down)}${between}${offRail(tip, last, down)}`,
    tip,
    heading: side === 'left' ? 'right' : 'left',
  };
}

function routeWithin(picture: Picture, from: Port, to: Port, side: Side): Route {
  const spread = from.face === to.face && from.y === to.y ? 7 : 0;
  const start = sidePoint(picture, { ...from, y: from.y - spread }, side);
  const tip = sidePoint(picture, { ...to, y: to.y + spread }, side);
  const rail = railOf(picture, from, side);
  const down = tip.y > start.y ? CORNER : -CORNER;
  return {
    path: ontoRail(start, rail, down) + offRail(tip, rail, down),
    tip,
    heading: side === 'left' ? 'right' : 'left',
  };
}

function ontoRail(start: Point, rail: number, down: number): string {
  return `M${at(start)}H${rail - Math.sign(rail - start.x) * CORNER}Q${rail} ${start.y} ${rail} ${start.y + down}`;
}

function offRail(tip: Point, rail: number, down: number): string {
  return `V${tip.y - down}Q${rail} ${tip.y} ${rail - Math.sign(rail - tip.x) * CORNER} ${tip.y}H${tip.x}`;
}

interface Passage {
  readonly isForward: boolean;
  /** In the order of travel. */
  readonly lanes: readonly Lane[];
  readonly leave: number;
  readonly arrive: number;
}

/** A line that closes a cycle takes its lanes backwards. */
function passageOf({ layout }: Picture, from: Port, to: Port): Passage {
  const nowhere: Place = { x: 0, y: 0, layer: 0, band: { start: 0, end: 0 } };
  const [source, target] = [layout.places.get(from.face.root) ?? nowhere, layout.places.get(to.face.root) ?? nowhere];
  if (source.layer <= target.layer) {
    const lanes = layout.lanes.get(pairKey(from.face.root, to.face.root)) ?? [];
    return { isForward: true, lanes, leave: source.band.end, arrive: target.band.start };
  }
  const lanes = (layout.lanes.get(pairKey(to.face.root, from.face.root)) ?? [])
    .map((lane) => ({ ...lane, start: lane.end, end: lane.start }))
    .reverse();
  return { isForward: false, lanes, leave: source.band.start, arrive: target.band.end };
}

/** Straight through each layer and curved between them, which is why no line crosses a card. */
function crossLayers(picture: Picture, from: Port, to: Port, first: number, last: number, shift = 0): string {
  const { lanes, leave, arrive, isForward } = passageOf(picture, from, to);
  const point = (along: number, across: number): string =>
    picture.flow === 'right' ? `${along} ${across}` : `${across} ${along}`;
  // The last stretch is straight, so that the arrowhead sits squarely on the line.
  const landing = { start: arrive + (isForward ? -7 : 7), end: arrive, across: last - shift };
  let [along, across] = [leave, first];
  let path = `L${point(along, across)}`;
  for (const lane of [...lanes, landing]) {
    const [middle, next] = [(along + lane.start) / 2, lane.across + shift];
    if (next !== across) path += `C${point(middle, across)} ${point(middle, next)} ${point(lane.start, next)}`;
    path += `L${point(lane.end, next)}`;
    [along, across] = [lane.end, next];
  }
  return path;
}

function sidePoint(picture: Picture, port: Port, side: Side): Point {
  const { x, y, width } = rectangleOf(picture, port.face);
  return { x: side === 'left' ? x : x + width, y: y - port.face.y + port.y };
}

function endPoint(picture: Picture, port: Port, isBottom: boolean): Point {
  const { x, y, width, height } = rectangleOf(picture, rootOf(picture, port.face));
  return isBottom ? { x: x + width / 2, y: y + height } : { x: dockOf(picture, port)?.trunk ?? x + width / 2, y };
}

function railOf(picture: Picture, port: Port, side: Side): number {
  const { x, width } = rectangleOf(picture, rootOf(picture, port.face));
  const { left, right } = dockOf(picture, port) ?? { left: x, right: x + width };
  return side === 'left' ? left - RAIL : right + RAIL;
}

function dockOf({ layout }: Picture, port: Port): Place['dock'] {
  return layout.places.get(port.face.root)?.dock;
}

function isDocked(picture: Picture, from: Port, to: Port): boolean {
  return dockOf(picture, from)?.reader === to.face.root;
}

function at({ x, y }: Point): string {
  return `${x} ${y}`;
}
