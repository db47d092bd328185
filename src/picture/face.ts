import type { Card, CardColumn, View } from '../protocol/views';
import { clamp, largest } from './collections';
import { choiceFor, type Display, type Flow } from './display';
import { bodyRows, linesOf, type Row } from './rows';
import type { ShownGraph } from './simplify';
import type { Measure } from './text';
import { lookOf } from './vocabulary';

/** A card with its rows measured. Coordinates are relative to the top-level card that holds it. */
export interface Face {
  readonly card: Card;
  readonly root: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly header: number;
  /** Join keys stand beside the names that they join where there is room, and else below them. */
  readonly keys: { readonly x: number; readonly isBeside: boolean };
  readonly isFolded: boolean;
  readonly isExpanded: boolean;
  readonly rows: readonly PlacedRow[];
  readonly nested: readonly Face[];
}

export type PlacedRow = Row & { readonly y: number; readonly height: number; readonly lines: readonly string[] };

interface FaceContext {
  readonly flow: Flow;
  readonly widest: number;
  readonly isPathOnly: boolean;
  readonly view: View;
  readonly graph: ShownGraph;
  readonly display: Display;
  readonly measure: Measure;
  /** Columns that show even in a compact card, and cards that stay open because they hold one. */
  readonly revealed: ReadonlySet<string>;
  readonly heldOpen: ReadonlySet<string>;
  /** The widths of an earlier picture, which keep cards steady while their text is typed. */
  readonly widths?: ReadonlyMap<string, number>;
}

export const PADDING = 10;
/** Where a row's text starts, after its keyword. */
export const GUTTER = 76;
export const AFTER_ICON = 29;
export const LINE = 15;
export const ROW = 20;
const INSET = 7;
/** Few widths make neighbours line up: a card with rows takes this one, or else the widest allowed. */
const SLIM = 224;
/** On a path alone, all cards take one width, with room for their expressions. */
const PATH_WIDTHS = { down: 376, right: 248 };
/** A card with this many joins widens, to put their keys beside them rather than below. */
const MANY_JOINS = 5;
const WIDEST_JOINS = 500;
const WIDEST_TITLE = 360;
/** A list up to this long is shown whole. */
const SHORT_LIST = 12;
const LONG_LIST = 40;
/** Unasked, a card shows this many subqueries open. */
const OPEN_SUBQUERIES = 12;
/** Deeper nesting than this would leave no room for text. */
const DEEPEST = 40;

export function buildFaces(context: FaceContext): Face[] {
  return context.graph.roots.map((card) => {
    const outline = outlineOf(card, 0, openDepth(card, context.graph), context);
    const kept = context.widths?.get(card.id);
    const width = kept === undefined ? outline.width : Math.max(kept, outline.leastWidth);
    return placeFace(outline, { root: card.id, x: 0, y: 0, width }, context);
  });
}

export function allFaces(faces: readonly Face[]): Face[] {
  return faces.flatMap((face) => [face, ...allFaces(face.nested)]);
}

/** The quiet words that go with a card's name. */
export function captionOf(card: Card, { view, graph }: Pick<FaceContext, 'view' | 'graph'>): string {
  const kind = lookOf(card.kind).label;
  const detail = card.detail === card.name || card.detail === kind ? undefined : card.detail;
  if (view.kind === 'pipeline') return [card.state, kind, detail].filter(Boolean).join(' · ');
  const operator = card.kind === 'subquery' ? graph.outputs.get(card.id)?.[0]?.label : undefined;
  const isEvident = EVIDENT_KINDS.includes(card.kind) || card.name.toLowerCase() === kind;
  return card.state ?? detail ?? operator ?? (isEvident ? '' : kind);
}

const EVIDENT_KINDS = ['table', 'branch', 'set', 'statement'];

interface Outline {
  readonly card: Card;
  readonly rows: readonly Row[];
  readonly nested: ReadonlyMap<string, Outline>;
  readonly isFolded: boolean;
  readonly isExpanded: boolean;
  readonly width: number;
  readonly leastWidth: number;
}

function outlineOf(card: Card, depth: number, open: number, context: FaceContext): Outline {
  const { display, graph } = context;
  const foldsUnasked = display.folds === 'all' || (display.folds === 'auto' && depth > open);
  const wantsFold = choiceFor(display.folded, card.id) ?? (foldsUnasked && !context.heldOpen.has(card.id));
  const isFolded = depth > DEEPEST || (depth > 0 && wantsFold);
  const isExpanded = !context.isPathOnly && (choiceFor(display.expanded, card.id) ?? display.columns);
  const namesComputed = !isExpanded && !context.isPathOnly && context.view.kind === 'query';
  const isWanted = ({ type }: Row): boolean =>
    !context.isPathOnly || display.rowSources || (type !== 'input' && type !== 'clause');
  const body = isFolded ? [] : bodyRows(card, graph, namesComputed).filter(isWanted);
  const nested = body.flatMap((row) => (row.type === 'nested' ? [outlineOf(row.card, depth + 1, open, context)] : []));

  const rows = isFolded ? [] : [...body, ...columnRows(card, isExpanded, context)];
  const leastWidth = largest(
    nested.map((inner) => inner.leastWidth + 2 * INSET),
    Math.max(titleWidth(card, context), body.length > 0 ? 200 : 0),
  );
  // Columns that only a selection reveals take no part in the width, so that choosing one moves nothing sideways.
  const widths = (isExpanded ? rows : body).map((row) => rowWidth(row, context.measure));
  const inputs = inputWidths(body, context.measure);
  const inline = inputs.joins >= MANY_JOINS ? Math.min(WIDEST_JOINS, GUTTER + inputs.names + inputs.keys) : 0;
  const own = Math.max(inline, Math.min(context.widest - Math.min(depth, 3) * 2 * INSET, largest(widths)));
  const width = largest([own, ...nested.map((inner) => inner.width + 2 * INSET)], leastWidth);
  return {
    card,
    rows,
    nested: new Map(nested.map((inner) => [inner.card.id, inner])),
    isFolded,
    isExpanded,
    width: depth > 0 ? width : roundedWidth(width, body.length > 0, context),
    leastWidth,
  };
}

function roundedWidth(width: number, hasRows: boolean, { view, widest, isPathOnly, flow }: FaceContext): number {
  if (isPathOnly) return Math.max(width, PATH_WIDTHS[flow]);
  const step = view.kind === 'pipeline' ? 24 : 8;
  const common = hasRows && view.kind !== 'pipeline' ? [SLIM, Math.min(widest, 304), widest] : [];
  return common.find((other) => other >= width) ?? Math.ceil(width / step) * step;
}

/** The deepest level of subqueries that can be open without crowding the card. */
function openDepth(card: Card, graph: ShownGraph): number {
  let [level, count, depth] = [[card], 0, 0];
  for (;;) {
    level = level.flatMap((owner) => graph.children.get(owner.id) ?? []);
    count += level.length;
    if (level.length === 0 || count > OPEN_SUBQUERIES) return depth;
    depth++;
  }
}

function columnRows(card: Card, isExpanded: boolean, context: FaceContext): Row[] {
  const isMarked = (column: CardColumn): boolean => context.revealed.has(column.id) || column.verdict !== undefined;
  const isUnabridged = context.display.unabridged.includes(card.id);
  const listed = new Set(!isExpanded ? [] : isUnabridged ? card.columns : abridged(card, context.graph));
  const marked = new Set(card.columns.filter(isMarked).slice(0, LONG_LIST));
  const shown = card.columns.filter(
    (column) => listed.has(column) || marked.has(column) || context.heldOpen.has(column.id),
  );
  const rows = shown.map((column): Row => ({ type: 'column', column }));
  const left = card.columns.length - shown.length;
  if (isExpanded && left > 0) rows.push({ type: 'more', text: `${left} more`, action: 'unabridge' });
  else if (isExpanded && isUnabridged) rows.push({ type: 'more', text: 'Show fewer', action: 'unabridge' });
  return rows;
}

function abridged({ columns }: Card, graph: ShownGraph): readonly CardColumn[] {
  if (columns.length <= SHORT_LIST) return columns;
  const used = columns.filter((column) => graph.readers.has(column.id));
  if (used.length > 0) return used.slice(0, LONG_LIST);
  return columns.slice(0, columns.some((column) => column.sources?.length) ? LONG_LIST : SHORT_LIST);
}

function titleWidth(card: Card, context: FaceContext): number {
  const { measure, view } = context;
  const name = measure(card.name.slice(0, 80), 'title');
  const caption = measure(captionOf(card, context).slice(0, 80), 'small');
  const frame = 38 + (card.parent === undefined ? 0 : 14) + (card.columns.length > 0 ? 40 : 0);
  if (view.kind === 'pipeline') return clamp(Math.max(name + frame, Math.min(caption, 130) + 130), 192, WIDEST_TITLE);
  return Math.ceil(clamp(frame + name + (caption > 0 ? Math.min(caption, 110) + 8 : 0), 128, WIDEST_TITLE));
}

function rowWidth(row: Row, measure: Measure): number {
  const widthOf = (text: string, font: 'plain' | 'small'): number => measure(text.slice(0, 80), font) + PADDING + 2;
  const lines = largest(linesOf(row, Infinity, measure).map((line) => widthOf(line, 'small')));
  switch (row.type) {
    case 'input':
      return GUTTER + Math.max(lines, widthOf(`${row.name}  ${aliasOf(row)}`, 'plain'));
    case 'column':
      return 32 + widthOf(row.column.name, 'plain') + Math.min(widthOf(noteOf(row.column), 'small'), 120);
    case 'member':
      return 32 + widthOf(row.card.name, 'plain');
    case 'badges':
      return Math.min(240, widthOf(row.badges.map((badge) => badge.text).join(''), 'small') + row.badges.length * 30);
    default:
      return lines > 0 ? GUTTER + lines : 0;
  }
}

function inputWidths(rows: readonly Row[], measure: Measure): { joins: number; names: number; keys: number } {
  const joins = rows.flatMap((row) => (row.type === 'input' && row.edge.join?.keys.length ? row : []));
  const names = joins.map((row) => measure(`${row.name} ${aliasOf(row)}`.slice(0, 80), 'plain') + 14);
  const keys = joins.flatMap((row) => linesOf(row, Infinity, measure)).map((key) => measure(key.slice(0, 80), 'small'));
  return {
    joins: joins.length,
    names: Math.ceil(Math.min(largest(names), 220)),
    keys: Math.ceil(largest(keys)) + PADDING,
  };
}

export function aliasOf({ edge, name }: Extract<Row, { type: 'input' }>): string {
  return edge.alias === undefined || edge.alias.toLowerCase() === name.toLowerCase() ? '' : edge.alias;
}

/** What stands beside a column's name: how it is made, or else its type. */
export function noteOf(column: CardColumn): string {
  const isMade = column.derivation !== 'copied' && column.derivation !== 'source';
  return (isMade ? column.expression : undefined) ?? column.type?.toLowerCase() ?? '';
}

function placeFace(outline: Outline, frame: Pick<Face, 'root' | 'x' | 'y' | 'width'>, context: FaceContext): Face {
  const { card, isFolded, isExpanded } = outline;
  const header = context.view.kind === 'pipeline' ? 46 : card.id === frame.root ? 30 : 24;
  const inputs = inputWidths(outline.rows, context.measure);
  const isBeside = GUTTER + inputs.names + inputs.keys <= frame.width || frame.width >= WIDEST_JOINS;
  const keys = {
    isBeside,
    x: isBeside ? GUTTER + inputs.names : GUTTER + inputs.keys <= frame.width ? GUTTER : AFTER_ICON,
  };
  const rows: PlacedRow[] = [];
  const nested: Face[] = [];
  let y = frame.y + header + (outline.rows.length > 0 ? 4 : 0);
  outline.rows.forEach((row, index) => {
    const inner = row.type === 'nested' ? outline.nested.get(row.card.id) : undefined;
    if (inner) {
      const face = placeFace(
        inner,
        { ...frame, x: frame.x + INSET, y: y + 3, width: frame.width - 2 * INSET },
        context,
      );
      nested.push(face);
      y += face.height + 6;
      return;
    }
    if (row.type === 'column' && index > 0 && outline.rows[index - 1]?.type !== 'column') y += 8;
    const lines = linesOf(row, frame.width - (row.type === 'gap' ? AFTER_ICON : GUTTER) - PADDING, context.measure);
    const height = rowHeight(row, lines.length, isBeside);
    rows.push({ ...row, y, height, lines });
    y += height;
  });
  const height = y - frame.y + (outline.rows.length > 0 ? 4 : 0);
  return { ...frame, card, height, header, keys, isFolded, isExpanded, rows, nested };
}

function rowHeight(row: Row, lines: number, hasKeysBeside: boolean): number {
  if (row.type === 'input' && !hasKeysBeside) return ROW + lines * LINE;
  if (row.type === 'operator') return 14;
  return ROW + Math.max(0, lines - 1) * LINE;
}
