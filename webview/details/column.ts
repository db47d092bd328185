import { fullName } from '../../src/picture/graph';
import type { Step, Trace } from '../../src/picture/trace';
import { DERIVATIONS, ROLES } from '../../src/picture/vocabulary';
import { togglePathOnly } from '../actions';
import { button, type Content, element, fill, glyph } from '../dom';
import type { Panel } from '../panel';
import { factList, heading, link, marks, section } from './parts';
import { sqlBlock } from './sql';

/** What the reader has typed and chosen in the pane. It outlasts a redraw. */
export interface ColumnPane {
  tab: 'steps' | 'table';
  readonly filter: HTMLInputElement;
}

const MOST_STEPS = 40;
const MOST_ROWS = 300;

export function columnDetails(panel: Panel, trace: Trace, pane: ColumnPane): Content[] {
  const { column, card } = trace.origin;
  const look = DERIVATIONS[column.derivation];
  const tab = (name: ColumnPane['tab'], text: string): HTMLElement =>
    button({ action: `tab-${name}`, text, title: text, pressed: pane.tab === name }, () => {
      pane.tab = name;
      panel.update();
    });
  const { rowSources, pathOnly } = panel.display;
  const pathSwitch = button(
    {
      action: 'path-only',
      text: 'Path only',
      title: 'Draw only the cards that carry this value (P)',
      pressed: pathOnly,
    },
    () => togglePathOnly(panel),
  );
  const rowSwitch = button(
    {
      action: 'row-sources',
      text: 'Filters and joins',
      title: 'Include what chose the rows',
      pressed: rowSources,
    },
    () => panel.setDisplay({ rowSources: !rowSources }),
  );
  return [
    heading(panel, look, column.name, [`in ${fullName(panel.graph, card)}`, look.label, column.type]),
    marks(column),
    factList(panel, column.facts),
    element(
      'div',
      { class: 'switches' },
      element('div', { class: 'tabs' }, tab('steps', 'Steps'), tab('table', `Columns (${trace.steps.length})`)),
      element('div', { class: 'actions' }, pathSwitch, rowSwitch),
    ),
    ...(pane.tab === 'steps' ? stepLists(panel, trace) : stepTable(panel, trace, pane.filter)),
  ];
}

function stepLists(panel: Panel, { origin, steps }: Trace): Content[] {
  const values = (direction: Step['direction']): Step[] =>
    steps.filter((step) => !step.rows && step.direction === direction);
  return [
    section('Comes from', stepList(panel, [origin, ...values('upstream')])),
    section('Goes to', stepList(panel, values('downstream'))),
  ];
}

function stepList(panel: Panel, steps: readonly Pick<Step, 'card' | 'column'>[]): Content {
  const items = steps.slice(0, MOST_STEPS).map(({ card, column }) => {
    if (!column) return undefined;
    const { icon, hue, label } = DERIVATIONS[column.derivation];
    const isMade = column.derivation !== 'copied' && column.derivation !== 'source';
    return element(
      'li',
      {},
      element(
        'p',
        {},
        glyph(icon, `hue-${hue}`),
        link(panel, column.name, { type: 'column', id: column.id }),
        element('span', { class: 'quiet' }, `${fullName(panel.graph, card)} · ${label}`),
      ),
      isMade && column.expression && sqlBlock(column.expression, panel.view.dialect),
    );
  });
  const left = steps.length - items.length;
  return (
    items.length > 0 &&
    element(
      'ol',
      { class: 'steps' },
      ...items,
      left > 0 && element('li', { class: 'quiet' }, `${left} more under Columns`),
    )
  );
}

function stepTable(panel: Panel, { steps }: Trace, filter: HTMLInputElement): Content[] {
  const rows = steps
    .toSorted(
      (a, b) => Number(a.rows) - Number(b.rows) || b.direction.localeCompare(a.direction) || a.distance - b.distance,
    )
    .map((step) => {
      const use =
        step.rows && !['filter', 'join', 'group', 'sort'].includes(step.role) ? 'chooses rows' : ROLES[step.role];
      const cells = { name: step.column?.name ?? '(rows)', place: fullName(panel.graph, step.card), use };
      return { step, ...cells, text: `${cells.place}.${cells.name} ${use} ${step.direction}`.toLowerCase() };
    });
  const body = element('tbody');
  const note = element('p', { class: 'quiet', role: 'status' });
  const draw = (): void => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const found = rows.filter(({ text }) => words.every((word) => text.includes(word)));
    const shown = found.slice(0, MOST_ROWS).map(({ step, name, place, use }) => {
      const target = step.column
        ? ({ type: 'column', id: step.column.id } as const)
        : ({ type: 'card', id: step.card.id } as const);
      const cells = [
        link(panel, name, target),
        place,
        use,
        `${step.distance} ${step.direction === 'upstream' ? 'up' : 'down'}`,
      ];
      return element('tr', {}, ...cells.map((cell) => element('td', {}, cell)));
    });
    fill(body, shown);
    note.textContent =
      found.length === 0 ? 'No columns' : found.length > MOST_ROWS ? `${found.length - MOST_ROWS} more` : '';
  };
  filter.oninput = draw;
  draw();
  const head = ['Column', 'In', 'Use', 'Distance'].map((title) => element('th', { scope: 'col' }, title));
  return [filter, element('table', {}, element('thead', {}, element('tr', {}, ...head)), body), note];
}
