import { shape } from '../src/picture/shape';
import { DERIVATIONS, JOINS, type Look, lookOf, VERDICTS } from '../src/picture/vocabulary';
import type { JoinType } from '../src/protocol/views';
import { uniqueBy } from '../src/support/collections';
import { type Content, element, fill, glyph, toSvg } from './dom';
import { SHORTCUTS } from './keyboard';
import type { Panel } from './panel';

export function createLegend(panel: Panel): { element: HTMLElement; toggle(): void } {
  const legend = element('div', {
    class: 'legend floating',
    role: 'dialog',
    'aria-label': 'Legend',
    tabindex: -1,
    hidden: '',
  });
  const toggle = (): void => {
    legend.hidden = !legend.hidden;
    if (!legend.hidden) fill(legend, sections(panel));
    (legend.hidden ? panel.canvas.svg : legend).focus();
  };
  legend.addEventListener('keydown', (event) => (event.key === 'Escape' || event.key === '?') && toggle());
  panel.canvas.svg.addEventListener('focus', () => (legend.hidden = true));
  return { element: legend, toggle };
}

function sections({ graph, view }: Panel): Content[] {
  const kinds = [...graph.cards.values()].map((card) => lookOf(card.kind));
  const origins = new Set<string | undefined>(view.edges.map((edge) => edge.origin));
  const joins = (Object.keys(JOINS) as JoinType[]).map((type) =>
    entry(glyph(`join-${type}`), `${type}: ${JOINS[type]}`),
  );
  const lines = [
    entry(sample('lit'), 'carries values'),
    entry(sample('lit rows'), 'chooses rows: a filter, join or grouping'),
    origins.has('warehouse') && entry(sample('origin-warehouse'), 'known only from the warehouse'),
    (origins.has('declared') || origins.has('imported')) && entry(sample('origin-declared'), 'declared or imported'),
    view.kind === 'pipeline' && entry('↑ ↓', 'assets upstream and downstream'),
  ];
  return [
    section('Cards', uniqueBy(kinds, (look) => look.label).map(lookEntry)),
    section('Columns', Object.values(DERIVATIONS).map(lookEntry)),
    section('Lines', lines),
    view.kind === 'query' && section('Joins', joins),
    view.impact && section('Impact', Object.values(VERDICTS).map(lookEntry)),
    section(
      'Keys',
      SHORTCUTS.map(([keys, effect]) => entry(element('kbd', {}, keys), effect)),
    ),
  ];
}

function section(title: string, entries: Content[]): HTMLElement {
  return element('section', {}, element('h2', {}, title), element('ul', {}, ...entries));
}

function entry(sign: Content, text: string): HTMLElement {
  return element('li', {}, sign, element('span', {}, text));
}

function lookEntry({ icon, hue, label }: Look): HTMLElement {
  return entry(glyph(icon, `hue-${hue}`), label);
}

function sample(className: string): SVGElement {
  const line = shape('g', { class: `line ${className}` }, shape('path', { class: 'stroke', d: 'M0 8h24' }));
  return toSvg(shape('svg', { width: 24, height: 16, 'aria-hidden': true }, line));
}
