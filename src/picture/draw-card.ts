import type { Card } from '../protocol/views';
import type { Direction } from '../protocol/views-messages';
import { count } from '../support/words';
import { describeCard, narrateCard } from './describe';
import { drawRow } from './draw-row';
import { allFaces, captionOf, type Face, PADDING } from './face';
import { icon } from './icons';
import { label } from './label';
import type { Plan } from './plan';
import { type Child, classes, type Shape, shape, tooltip } from './shape';
import { hueOf, lookOf, VERDICTS } from './vocabulary';

const RADIUS = 6;

/** A top-level card and those nested in it. They are siblings, so that each can be dimmed alone. */
export function drawCards(plan: Plan, root: Face): Shape[] {
  return allFaces([root]).map((face) => drawCard(plan, face));
}

function drawCard(plan: Plan, face: Face): Shape {
  const { card, x, y, width, height } = face;
  const isSelected = plan.selection?.type === 'card' && plan.selection.id === card.id;
  const attributes = {
    class: classes(
      'card',
      `hue-${hueOf(card)}`,
      card.id !== face.root && 'nested',
      card.id === plan.view.anchor && 'anchor',
      (card.kind === 'gap' || card.kind === 'temporary' || card.state) && 'tentative',
      card.state,
      card.verdict ? `marked verdict-${card.verdict}` : plan.view.impact && 'faded',
      isSelected && 'selected',
      plan.trace && (plan.trace.cards.has(card.id) ? 'lit' : 'dimmed'),
    ),
    'data-card': card.id,
    'data-name': card.name,
    role: 'treeitem',
    'aria-label': narrateCard(plan.graph, card),
    'aria-selected': isSelected,
    'aria-expanded': card.columns.length > 0 ? face.isExpanded && !face.isFolded : undefined,
  };
  return shape(
    'g',
    attributes,
    shape('rect', { class: 'body', x, y, width, height, rx: RADIUS }),
    drawHeader(plan, face),
    ...face.rows.map((row, index) => drawRow(plan, face, row, index)),
    shape('rect', { class: 'outline', x, y, width, height, rx: RADIUS }),
    drawVerdict(plan, face),
    drawMore(plan, face, 'upstream'),
    drawMore(plan, face, 'downstream'),
  );
}

function drawHeader(plan: Plan, face: Face): Shape {
  const { card, x, y, width, header } = face;
  const { measure } = plan;
  const isNested = card.id !== face.root;
  const hasTwoLines = plan.view.kind === 'pipeline';
  const middle = y + (hasTwoLines ? 15 : header / 2);
  const canFold = isNested && (face.isFolded || face.height > header);
  const iconX = x + (canFold ? 21 : PADDING - 1);
  const nameX = iconX + (isNested ? 19 : 22);
  const hasToggle = card.columns.length > 0 && !face.isFolded;
  const room = x + width - nameX - (hasToggle ? 28 + measure(String(card.columns.length), 'small') : 6);
  const nameWidth = measure(card.name.slice(0, 80), 'title') + 7;
  const caption = { text: captionOf(card, plan), font: 'small', className: 'quiet' } as const;
  const figures = card.metrics ? `↑${card.metrics.upstream} ↓${card.metrics.downstream}` : '';
  const below = { middle: y + 33, room: x + width - nameX - PADDING - measure(figures, 'small') - 6 };
  const stateIcon = card.state && (card.state === 'masked' ? 'lock' : 'trash');
  const size = isNested ? 14 : 16;
  return shape(
    'g',
    { class: 'header' },
    tooltip(describeCard(card)),
    shape('path', { class: 'tint', d: headerPath(face) }),
    icon(stateIcon ?? lookOf(card.kind).icon, iconX, middle - size / 2, size, 'hued'),
    label({ text: card.name, font: 'title', className: 'name', x: nameX, middle, room }, measure),
    hasTwoLines
      ? label({ ...caption, x: nameX, ...below }, measure)
      : label({ ...caption, x: nameX + nameWidth, middle: middle + 0.5, room: room - nameWidth }, measure),
    hasTwoLines &&
      label({ ...caption, ...below, text: figures, x: x + width - PADDING, room: 120, anchor: 'end' }, measure),
    canFold && drawFoldToggle(face, middle),
    hasToggle && drawColumnsToggle(plan, face, middle),
  );
}

function headerPath({ x, y, width, height, header }: Face): string {
  const corner = (dx: number, dy: number): string => `a${RADIUS} ${RADIUS} 0 0 1 ${dx * RADIUS} ${dy * RADIUS}`;
  const top = `M${x} ${y + RADIUS}${corner(1, -1)}H${x + width - RADIUS}${corner(1, 1)}`;
  if (height > header) return `${top}V${y + header}H${x}Z`;
  return `${top}V${y + header - RADIUS}${corner(-1, 1)}H${x + RADIUS}${corner(-1, -1)}Z`;
}

function drawFoldToggle({ x, isFolded }: Face, middle: number): Shape {
  return control(
    'fold',
    isFolded ? 'Unfold (F)' : 'Fold (F)',
    shape('rect', { class: 'hit', x: x + 2, y: middle - 10, width: 18, height: 20, rx: 4 }),
    icon(isFolded ? 'chevron-right' : 'chevron-down', x + 5, middle - 6, 12),
  );
}

function drawColumnsToggle({ measure }: Plan, { card, x, width, isExpanded }: Face, middle: number): Shape {
  const text = String(card.columns.length);
  const span = measure(text, 'small') + 23;
  return control(
    'columns',
    `${isExpanded ? 'Hide' : 'Show'} ${count(card.columns.length, 'column')} (Space)`,
    shape('rect', { class: 'hit', x: x + width - span - 3, y: middle - 10, width: span, height: 20, rx: 4 }),
    label({ text, font: 'small', className: 'quiet', x: x + width - 21, middle, room: 60, anchor: 'end' }, measure),
    icon(isExpanded ? 'chevron-up' : 'chevron-down', x + width - 19, middle - 6, 12),
  );
}

/** A tab on the card's top edge, which takes no room in it. */
function drawVerdict({ measure }: Plan, { card, x, y, width }: Face): Child {
  if (!card.verdict) return undefined;
  const look = VERDICTS[card.verdict];
  const text = look.label.toUpperCase();
  const span = measure(text, 'keyword') + 28;
  const left = x + width - span - 8;
  return shape(
    'g',
    { class: 'verdict' },
    shape('rect', { class: 'pill', x: left, y: y - 11, width: span, height: 16, rx: 8 }),
    icon(look.icon, left + 5, y - 9, 12, 'hued'),
    label({ text, font: 'keyword', x: left + 20, middle: y - 3, room: span }, measure),
  );
}

/** A count of the neighbours left out, on a corner, where no line runs. */
function drawMore({ measure }: Plan, face: Face, direction: Direction): Child {
  const count = face.card.more?.[direction] ?? 0;
  if (count === 0) return undefined;
  const text = `+${count}`;
  const span = Math.max(24, measure(text, 'small') + 12);
  const [x, middle] = direction === 'upstream' ? [-9, -3] : [face.width - span + 9, face.height + 3];
  return control(
    `more-${direction}`,
    moreLabel(face.card, direction),
    shape('rect', { class: 'pill', x, y: middle - 8, width: span, height: 16, rx: 8 }),
    label({ text, font: 'small', className: 'link', x: x + span / 2, middle, room: span, anchor: 'middle' }, measure),
  );
}

export function moreLabel(card: Card, direction: Direction): string {
  return `Show ${card.more?.[direction] ?? 0} more ${direction}`;
}

function control(action: string, title: string, ...parts: Child[]): Shape {
  return shape('g', { class: 'control', 'data-action': action }, tooltip(title), ...parts);
}
