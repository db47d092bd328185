import type { Notice } from '../src/protocol/views';
import { type Content, element, fill, glyph } from './dom';
import type { Panel } from './panel';

/** What the reader must know before trusting the picture. */
export function createNotices(panel: Panel): HTMLElement {
  const list = element('div', { class: 'notices', role: 'status' });
  redrawOnChange(
    panel,
    list,
    () => noticesOf(panel),
    (notices) => notices.map((notice) => noticeLine(notice, 'notice')),
  );
  return list;
}

function noticesOf({ view, display }: Panel): Notice[] {
  const isFiltered = display.viewsOnly || view.cards.some((card) => display.hiddenKinds.includes(card.kind));
  const broken = view.cards.length > 0 ? view.broken : undefined;
  return [
    ...(broken === undefined
      ? []
      : [{ message: `This picture may be incomplete. ${broken}`, tone: 'warning' as const }]),
    ...(view.notices ?? []),
    ...(view.kind === 'pipeline' && isFiltered ? [{ message: 'Filters under "What to show" hide some assets.' }] : []),
  ];
}

/** Passing states float over the picture, so that it does not move while the reader types. */
export function createStatus(panel: Panel): HTMLElement {
  const status = element('div', { class: 'status', role: 'status' });
  redrawOnChange(
    panel,
    status,
    () => ({ stale: panel.stale, busy: panel.busy }),
    ({ stale, busy }) => [
      stale !== undefined &&
        noticeLine({ message: 'Stale: the last good picture.', remedy: stale, tone: 'warning' }, 'stale floating'),
      busy !== undefined && noticeLine({ message: busy }, 'busy floating'),
    ],
  );
  panel.onChange.push(() => document.body.toggleAttribute('data-stale', panel.stale !== undefined));
  return status;
}

export function createEmptyState(panel: Panel): HTMLElement {
  const empty = element('div', { class: 'empty', role: 'status' });
  const reasonOf = ({ view }: Panel): Notice | undefined =>
    view.cards.length > 0 ? undefined : (view.empty ?? { message: view.broken ?? 'Waiting for the analysis…' });
  redrawOnChange(
    panel,
    empty,
    () => reasonOf(panel),
    (reason) =>
      reason
        ? [glyph('type-hierarchy'), element('h2', {}, reason.message), element('p', { class: 'quiet' }, reason.remedy)]
        : [],
  );
  return empty;
}

function noticeLine({ message, remedy, tone = 'info' }: Notice, className: string): HTMLElement {
  const hue = { info: 'blue', warning: 'yellow', error: 'red' }[tone];
  const text = element('span', {}, message, remedy && element('span', { class: 'quiet' }, ` ${remedy}`));
  return element('p', { class: className }, glyph(tone, `hue-${hue}`), text);
}

/** A screen reader speaks a status again whenever it is rebuilt. */
function redrawOnChange<Value>(
  panel: Panel,
  node: Element,
  read: () => Value,
  draw: (value: Value) => Content[],
): void {
  let drawn: string | undefined;
  panel.onChange.push(() => {
    const value = read();
    const signature = JSON.stringify([value]);
    if (signature !== drawn) fill(node, draw(value));
    drawn = signature;
  });
}
