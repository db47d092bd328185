import type { Card, CardColumn, CardEdge, Metrics } from '../protocol/views';
import { count } from '../support/words';
import { fullName, type Graph } from './graph';
import { CLAUSES, DERIVATIONS, lookOf, ORIGINS, VERDICTS } from './vocabulary';

// Whole, unclipped wording for tooltips and screen readers.

export function describeCard(card: Card): string {
  return phrase(
    card.name,
    lookOf(card.kind).label,
    card.detail,
    card.state,
    card.verdict && VERDICTS[card.verdict].label,
    card.columns.length > 0 && count(card.columns.length, 'column'),
    card.metrics && describeMetrics(card.metrics),
    ...(card.badges ?? []).map((badge) => badge.text),
  );
}

/** What a sighted reader gets from the card's rows and lines. */
export function narrateCard(graph: Graph, card: Card): string {
  const inputs = (graph.inputs.get(card.id) ?? []).slice(0, 20).map((edge) => describeInput(graph, edge));
  const clauses = (card.clauses ?? []).map((clause) => `${CLAUSES[clause.kind]} ${clause.text.slice(0, 200)}`);
  const gaps = (card.gaps ?? []).map((gap) => `Not analysed: ${gap.reason}`);
  return [describeCard(card), ...inputs, ...clauses, ...gaps].join('. ');
}

function describeMetrics({ upstream, downstream, depth, score }: Metrics): string {
  return `${upstream} upstream, ${downstream} downstream, depth ${depth}, impact score ${score}`;
}

export function describeColumn(column: CardColumn): string {
  return phrase(
    column.name,
    column.type,
    DERIVATIONS[column.derivation].label,
    column.verdict && VERDICTS[column.verdict].label,
    ...(column.badges ?? []).map((badge) => badge.text),
  );
}

export function describeEdge(graph: Graph, edge: CardEdge): string {
  const ends = `${nameOf(graph, edge.from)} → ${nameOf(graph, edge.to)}`;
  return phrase(ends, describeUse(edge), edge.origin && `from ${ORIGINS[edge.origin]}`);
}

export function describeInput(graph: Graph, edge: CardEdge): string {
  return phrase(`Reads ${nameOf(graph, edge.from)}${edge.alias ? ` as ${edge.alias}` : ''}`, describeUse(edge));
}

/** `left join on a = b`, or the edge's own label. */
export function describeUse({ join, label, use }: CardEdge): string {
  if (!join) return label ?? (use === 'filter' ? 'chooses rows' : '');
  return `${join.type} join${join.keys.length > 0 ? ` on ${join.keys.join(' and ')}` : ''}`;
}

function nameOf(graph: Graph, id: string): string {
  const card = graph.cards.get(id);
  return card ? fullName(graph, card) : id;
}

function phrase(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(', ');
}
