import { describeUse } from '../../src/picture/describe';
import { moreLabel } from '../../src/picture/draw-card';
import { fullName } from '../../src/picture/graph';
import { CLAUSES, JOINS, lookOf, ORIGINS } from '../../src/picture/vocabulary';
import type { Card, CardEdge, Fact } from '../../src/protocol/views';
import * as actions from '../actions';
import { button, type Content, element, glyph } from '../dom';
import type { Panel } from '../panel';
import { factList, heading, link, marks, section } from './parts';
import { sqlBlock } from './sql';

const MOST_NEIGHBOURS = 100;

export function cardDetails(panel: Panel, card: Card): Content[] {
  const { graph, view } = panel;
  const look = lookOf(card.kind);
  const gaps = (card.gaps ?? []).map(({ reason, remedy }) =>
    element(
      'p',
      {},
      glyph('warning', 'hue-yellow'),
      element('span', {}, reason, remedy && element('span', { class: 'quiet' }, ` ${remedy}`)),
    ),
  );
  const clauses = card.sql ? [] : (card.clauses ?? []);
  return [
    heading(panel, look, card.name, [look.label, card.detail, card.state]),
    element('div', { class: 'actions' }, ...cardActions(panel, card)),
    marks(card),
    gaps.length > 0 && section('Not analysed', element('div', { class: 'marks' }, ...gaps)),
    factList(panel, [...metricFacts(card), ...(card.facts ?? [])]),
    section('Reads', neighbours(panel, graph.inputs.get(card.id), 'from')),
    section('Read by', neighbours(panel, graph.outputs.get(card.id), 'to')),
    ...clauses.map((clause) => section(CLAUSES[clause.kind], sqlBlock(clause.text, view.dialect))),
    section('SQL', card.sql && sqlBlock(card.sql, view.dialect)),
  ];
}

export function edgeDetails(panel: Panel, edge: CardEdge): Content[] {
  const { graph, view } = panel;
  const { join, origin } = edge;
  const end = (id: string): HTMLElement => link(panel, graph.cards.get(id)?.name ?? id, { type: 'card', id });
  const look = { label: '', icon: join ? (`join-${join.type}` as const) : 'arrow-right', hue: 'grey' } as const;
  const facts = [
    ...(join ? [{ label: 'Keeps', value: JOINS[join.type] }] : []),
    ...(edge.alias ? [{ label: 'Alias', value: edge.alias }] : []),
    ...(origin ? [{ label: 'Origin', value: ORIGINS[origin] }] : []),
    ...(edge.facts ?? []),
  ];
  return [
    heading(panel, look, join ? `${join.type} join` : 'Dependency', [join ? undefined : describeUse(edge)]),
    element('p', { class: 'ends' }, end(edge.from), glyph('arrow-right'), end(edge.to)),
    factList(panel, facts),
    section('On', join && join.keys.length > 0 && sqlBlock(join.keys.join('\nand '), view.dialect)),
    section('SQL', edge.sql && sqlBlock(edge.sql, view.dialect)),
  ];
}

function cardActions(panel: Panel, card: Card): Content[] {
  const offer = (action: string, icon: Parameters<typeof glyph>[0], text: string, run: () => void): HTMLElement =>
    button({ action, icon, text, title: text }, run);
  const open =
    panel.graph.groups.has(card.id) && offer('open-group', 'expand-all', 'Open', () => actions.openGroup(panel, card));
  if (!panel.host.isEditor) return [open];
  const { asset } = card;
  const isPipeline = panel.view.kind === 'pipeline';
  return [
    open,
    card.copyable &&
      panel.stale === undefined &&
      offer('copy-query', 'copy', `Copy query up to this ${lookOf(card.kind).label}`, () =>
        actions.copyQuery(panel, card),
      ),
    card.query &&
      offer('step-in', 'debug-step-into', 'Step into its query', () =>
        actions.stepInto(panel, { type: 'card', id: card.id }),
      ),
    asset !== undefined &&
      !(isPipeline && card.id === panel.view.anchor) &&
      offer('anchor', 'location', isPipeline ? 'Anchor here' : 'Show in pipeline', () => actions.anchorOn(panel, card)),
    ...(['upstream', 'downstream'] as const).map(
      (direction) =>
        Boolean(card.more?.[direction]) &&
        offer(`more-${direction}`, 'expand-all', moreLabel(card, direction), () =>
          actions.showMore(panel, card, direction),
        ),
    ),
    asset !== undefined &&
      card.fetchable &&
      offer('fetch', 'cloud-download', 'Fetch next hop from the warehouse', () => actions.fetchNextHop(panel, asset)),
  ];
}

function metricFacts({ metrics }: Card): Fact[] {
  if (!metrics) return [];
  return [
    { label: 'Assets', value: `${metrics.upstream} upstream, ${metrics.downstream} downstream` },
    { label: 'Depth', value: String(metrics.depth) },
    { label: 'Impact score', value: String(metrics.score) },
  ];
}

function neighbours(panel: Panel, edges: readonly CardEdge[] = [], end: 'from' | 'to'): Content {
  const items = edges.slice(0, MOST_NEIGHBOURS).map((edge) => {
    const card = panel.graph.cards.get(edge[end]);
    if (!card) return undefined;
    const { icon, hue } = lookOf(card.kind);
    const text = describeUse(edge) || (edge.sql ? 'SQL' : edge.origin && 'details');
    const how = text ? link(panel, text, { type: 'edge', id: edge.id }) : undefined;
    how?.classList.add('quiet');
    return element(
      'li',
      {},
      glyph(icon, `hue-${hue}`),
      link(panel, fullName(panel.graph, card), { type: 'card', id: card.id }),
      how,
    );
  });
  const left = edges.length - items.length;
  return (
    items.length > 0 &&
    element('ul', { class: 'neighbours' }, ...items, left > 0 && element('li', { class: 'quiet' }, `${left} more`))
  );
}
