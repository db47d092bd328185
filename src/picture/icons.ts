import type { JoinType } from '../protocol/views';
import { CODICONS } from './codicons';
import { type Shape, shape } from './shape';

// A join's glyph is a Venn diagram: the rows so far on the left, the joined rows on the right.
const LEFT = 'M8 4.1A4.6 4.6 0 1 0 8 11.9';
const RIGHT = 'M8 4.1A4.6 4.6 0 1 1 8 11.9';
const LEFT_DISC = `${LEFT}A4.6 4.6 0 0 0 8 4.1Z`;
const RIGHT_DISC = `${RIGHT}A4.6 4.6 0 0 1 8 4.1Z`;
const OVERLAP = 'M8 4.1A4.6 4.6 0 0 0 8 11.9A4.6 4.6 0 0 0 8 4.1Z';

function stroked(path: string, width = 1): Shape {
  const pen = { fill: 'none', stroke: 'currentColor', 'stroke-linecap': 'round', 'stroke-linejoin': 'round' };
  return shape('path', { d: path, 'stroke-width': width, ...pen });
}

function venn(kept: string, outline = LEFT_DISC + RIGHT_DISC): Shape[] {
  return [shape('path', { d: kept, 'fill-opacity': 0.7 }), stroked(outline, 0.9)];
}

const GLYPHS = {
  'join-inner': venn(OVERLAP),
  'join-left': venn(LEFT_DISC),
  'join-right': venn(RIGHT_DISC),
  'join-full': venn(`${LEFT}A4.6 4.6 0 1 0 8 4.1Z`),
  'join-semi': venn(OVERLAP, LEFT_DISC),
  'join-anti': venn(`${LEFT}A4.6 4.6 0 0 1 8 4.1Z`),
  'join-cross': [stroked('M4.5 4.5l7 7m0-7l-7 7', 1.4)],
  'join-lateral': [stroked('M3 3.5v4a2 2 0 0 0 2 2h8m-3-3l3 3l-3 3', 1.3)],
  computed: [stroked('M11.5 3C9 2.2 8.6 4 8 8S7 13.8 4.5 13M5.5 6.8h5', 1.3)],
  aggregated: [stroked('M11.5 3.5h-7L8.5 8l-4 4.5h7', 1.3)],
} satisfies Record<`join-${JoinType}` | 'computed' | 'aggregated', Shape[]>;

export type IconName = keyof typeof CODICONS | keyof typeof GLYPHS;

export function icon(name: IconName, x: number, y: number, size: number, className = ''): Shape {
  return shape('use', { href: `#icon-${name}`, x, y, width: size, height: size, class: `icon ${className}`.trim() });
}

/** The definitions to which `icon` refers. */
export function iconSymbols(): Shape[] {
  const symbol = (name: string, viewBox: string, paths: Shape[]): Shape =>
    shape('symbol', { id: `icon-${name}`, viewBox, fill: 'currentColor' }, ...paths);
  return [
    ...Object.entries(GLYPHS).map(([name, paths]) => symbol(name, '0 0 16 16', paths)),
    ...Object.entries(CODICONS).map(([name, svg]) => symbol(name, attribute(svg, 'viewBox') ?? '', pathsOf(svg))),
  ];
}

function pathsOf(svg: string): Shape[] {
  return (svg.match(/<path\b[^>]*>/g) ?? []).map((path) =>
    shape('path', { d: attribute(path, 'd'), 'fill-rule': attribute(path, 'fill-rule') }),
  );
}

function attribute(markup: string, name: string): string | undefined {
  return new RegExp(` ${name}="([^"]*)"`).exec(markup)?.[1];
}
