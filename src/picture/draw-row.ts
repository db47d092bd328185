import type { Badge, CardColumn } from '../protocol/views';
import { briefSql, withoutQualifiers } from './brief';
import { describeCard, describeColumn, describeInput } from './describe';
import { AFTER_ICON, aliasOf, type Face, GUTTER, LINE, noteOf, PADDING, type PlacedRow, ROW } from './face';
import { icon } from './icons';
import { type Label, label } from './label';
import type { Plan } from './plan';
import { type Attributes, type Child, classes, type Shape, shape, tooltip } from './shape';
import { CLAUSES, DERIVATIONS, JOINS, lookOf, VERDICTS } from './vocabulary';

/** Draws within one row. `x` is measured from the card's left edge. */
interface Pen {
  readonly plan: Plan;
  readonly face: Face;
  readonly row: PlacedRow;
  readonly middle: number;
  readonly text: (text: string, font: Label['font'], x: number, options?: Partial<Label>) => Child;
  readonly group: (attributes: Attributes, title: string, ...parts: Child[]) => Shape;
}

export function drawRow(plan: Plan, face: Face, row: PlacedRow, index: number): Child {
  const pen = penFor(plan, face, row, index);
  const { text, group, middle } = pen;
  const lines = (x: number): Child[] =>
    row.lines.map((line, at) => text(line, 'small', x, { middle: middle + at * LINE }));
  const keyword = (word: string): Child => text(word, 'keyword', PADDING, { className: 'quiet' });
  switch (row.type) {
    case 'input':
      return drawInput(pen, row);
    case 'column':
      return drawColumn(pen, row.column, index > 0 ? face.rows[index - 1]?.type !== 'column' : face.nested.length > 0);
    case 'clause': {
      const word = CLAUSES[row.clause.kind];
      return group({ class: 'row clause' }, `${word} ${row.clause.text}`, keyword(word), ...lines(GUTTER));
    }
    case 'computes': {
      const title = row.columns.map((column) => `${column.name} = ${briefSql(column.expression ?? '…')}`).join('\n');
      return group({ class: 'row computes', 'data-action': 'columns' }, title, keyword('COMPUTES'), ...lines(GUTTER));
    }
    case 'gap': {
      const title = [row.gap.reason, row.gap.remedy].filter(Boolean).join('\n');
      const sign = icon('warning', face.x + PADDING, middle - 7, 14, 'hued');
      return group({ class: 'row gap hue-yellow' }, title, sign, ...lines(AFTER_ICON));
    }
    case 'operator': {
      const options = { middle: row.y + row.height / 2, room: face.width - 2 * PADDING, anchor: 'middle' } as const;
      const word = text(row.text.toUpperCase(), 'keyword', face.width / 2, { ...options, className: 'quiet' });
      return shape('g', { class: 'operator' }, tooltip(row.text), word);
    }
    case 'badges':
      return drawBadges(pen, row.badges);
    case 'member': {
      const look = row.card.verdict ? VERDICTS[row.card.verdict] : lookOf(row.card.kind);
      const sign = icon(look.icon, face.x + PADDING, middle - 7, 14, `hued hue-${look.hue}`);
      const attributes = { class: 'row member', 'data-action': 'member' };
      return group(attributes, describeCard(row.card), sign, text(row.card.name, 'plain', AFTER_ICON));
    }
    case 'more': {
      const words = text(row.text, 'small', AFTER_ICON, { className: 'link' });
      return group({ class: 'row more', 'data-action': row.action }, row.text, words);
    }
    case 'nested':
      return undefined;
  }
}

function penFor(plan: Plan, face: Face, row: PlacedRow, index: number): Pen {
  const middle = row.y + ROW / 2;
  const hit = shape('rect', { class: 'hit', x: face.x + 1, y: row.y, width: face.width - 2, height: row.height });
  return {
    plan,
    face,
    row,
    middle,
    text: (text, font, x, options) =>
      label({ text, font, x: face.x + x, middle, room: face.width - x - PADDING, ...options }, plan.measure),
    group: (attributes, title, ...parts) =>
      shape('g', { ...attributes, 'data-row': index }, tooltip(title), hit, ...parts),
  };
}

function drawInput({ plan, face, middle, text, group }: Pen, row: Extract<PlacedRow, { type: 'input' }>): Shape {
  const { edge, keyword, name } = row;
  const { join } = edge;
  const isSelected = plan.selection?.type === 'edge' && plan.selection.id === edge.id;
  // An inner join is the usual one, so the others get the colour.
  const hue = join && join.type !== 'inner' ? 'hued hue-orange' : 'quiet';
  const title = describeInput(plan.graph, edge) + (join ? `\nKeeps ${JOINS[join.type]}` : '');
  const aliasX = GUTTER + plan.measure(name.slice(0, 80), 'plain') + 5;
  const end = face.keys.isBeside && row.lines.length > 0 ? face.keys.x - 4 : face.width - PADDING;
  const keysMiddle = middle + (face.keys.isBeside ? 0 : LINE);
  return group(
    { class: classes('row input', isSelected && 'selected'), 'data-edge': edge.id },
    title,
    join && icon(`join-${join.type}`, face.x + PADDING - 1, middle - 8, 16, hue),
    text(keyword, 'keyword', PADDING + (join ? 18 : 0), { className: 'quiet' }),
    text(name, 'plain', GUTTER, { room: end - GUTTER }),
    text(aliasOf(row), 'small', aliasX, { className: 'quiet', room: end - aliasX }),
    ...row.lines.map((key, at) =>
      text(key, 'small', face.keys.x, { middle: keysMiddle + at * LINE, className: 'quiet' }),
    ),
  );
}

function drawColumn({ plan, face, row, middle, text, group }: Pen, column: CardColumn, isUnderRule: boolean): Shape {
  const { trace, selection, measure } = plan;
  const look = column.verdict ? VERDICTS[column.verdict] : DERIVATIONS[column.derivation];
  const isSelected = selection?.type === 'column' && selection.id === column.id;
  const light = trace?.values.has(column.id) ? 'lit' : trace?.choosers.has(column.id) ? 'lit chooser' : 'dimmed';
  const attributes = {
    class: classes(
      'row column',
      column.derivation,
      isSelected && 'selected',
      trace && light,
      column.verdict && 'marked',
    ),
    'data-column': column.id,
    'data-name': column.name,
    role: 'treeitem',
    'aria-label': `${describeColumn(column)}, in ${face.card.name}`,
    'aria-selected': isSelected,
  };
  const tags = column.badges?.map((badge) => badge.text).join(', ');
  const nameWidth = measure(column.name.slice(0, 80), 'plain');
  const right = face.width - PADDING - (tags ? 16 : 0);
  const noteRoom = right - AFTER_ICON - nameWidth - 12;
  const note = tags || withoutQualifiers(briefSql(noteOf(column).slice(0, 400)));
  return group(
    attributes,
    [describeColumn(column), column.expression].filter(Boolean).join('\n'),
    isUnderRule && shape('path', { class: 'rule', d: `M${face.x} ${row.y - 4}h${face.width}` }),
    icon(look.icon, face.x + PADDING, middle - 7, 14, `hued hue-${look.hue}`),
    text(column.name, 'plain', AFTER_ICON, { room: right - AFTER_ICON }),
    noteRoom > 36 && text(note, 'small', right, { room: noteRoom, anchor: 'end', className: 'quiet' }),
    Boolean(tags) && icon('tag', face.x + right + 4, middle - 6, 12, 'hued hue-orange'),
  );
}

const TONE_HUES = { info: 'grey', warning: 'yellow', error: 'red' };

function drawBadges({ plan, face, middle, text, group }: Pen, badges: readonly Badge[]): Shape {
  const parts: Child[] = [];
  let x = PADDING;
  for (const [index, badge] of badges.entries()) {
    const room = face.width - PADDING - x - (index < badges.length - 1 ? 26 : 0);
    const wanted = Math.ceil(plan.measure(badge.text.slice(0, 80), 'small')) + 14;
    if (index > 0 && wanted > room) {
      parts.push(text(`+${badges.length - index}`, 'small', x, { className: 'quiet', room: 30 }));
      break;
    }
    const width = Math.min(wanted, room);
    const frame = { x: face.x + x, y: middle - 8, width, height: 16, rx: 8 };
    parts.push(
      shape('rect', { class: `badge hue-${TONE_HUES[badge.tone ?? 'info']}`, ...frame }),
      text(badge.text, 'small', x + 7, { room: Math.max(22, width - 13) }),
    );
    x += width + 4;
  }
  const title = badges.map((badge) => [badge.text, badge.tooltip].filter(Boolean).join(': ')).join('\n');
  return group({ class: 'row badges' }, title, ...parts);
}
