import type { Card, CardColumn, ColumnSource, ViewRole } from '../protocol/views';
import { choosesRows, type Graph, type OwnedColumn } from './graph';

/** A column on the path; or, downstream, a card whose rows the path chooses. */
export interface Step {
  readonly card: Card;
  readonly column?: CardColumn;
  readonly direction: 'upstream' | 'downstream';
  readonly distance: number;
  /** The role of the hop by which it was reached. */
  readonly role: ViewRole;
  /** It is on the path only because it chooses rows. */
  readonly rows: boolean;
}

export interface Hop {
  readonly from: OwnedColumn;
  readonly card: Card;
  /** Absent when the hop ends at one of the card's clauses. */
  readonly column?: CardColumn;
  readonly role: ViewRole;
  readonly rows: boolean;
}

/** Everything that one column comes from and goes to. */
export interface Trace {
  readonly origin: OwnedColumn;
  readonly steps: readonly Step[];
  readonly hops: readonly Hop[];
  /** Columns that carry the value, and those that only choose rows. */
  readonly values: ReadonlySet<string>;
  readonly choosers: ReadonlySet<string>;
  readonly cards: ReadonlySet<string>;
  /** Edges along which only the choice of rows passes. */
  readonly rowEdges: ReadonlySet<string>;
}

interface Walk {
  readonly graph: Graph;
  readonly steps: Step[];
  readonly hops: Hop[];
  readonly cards: Set<string>;
  readonly rowEdges: Set<string>;
}

export function traceColumn(graph: Graph, origin: OwnedColumn, withRows: boolean): Trace {
  const walk: Walk = { graph, steps: [], hops: [], cards: new Set([origin.card.id]), rowEdges: new Set() };
  walkUpstream(walk, origin, withRows);
  walkDownstream(walk, origin, withRows);
  for (const step of walk.steps) walk.cards.add(step.card.id);
  const idsOf = (rows: boolean): string[] =>
    walk.steps.flatMap((step) => (step.column && step.rows === rows ? [step.column.id] : []));
  const values = new Set([origin.column.id, ...idsOf(false)]);
  const choosers = new Set(idsOf(true).filter((id) => !values.has(id)));
  return { origin, steps: walk.steps, hops: walk.hops, values, choosers, cards: walk.cards, rowEdges: walk.rowEdges };
}

/** Values are walked first, so that a column which both carries the value and chooses rows counts as carrying it. */
function walkUpstream(walk: Walk, origin: OwnedColumn, withRows: boolean): void {
  const seen = new Set([origin.column.id]);
  const seenCards = new Set<string>();
  type Visit = Pick<Step, 'card' | 'column' | 'distance' | 'rows'>;
  const queue: Visit[] = [{ ...origin, distance: 0, rows: false }];

  const follow = (at: Visit, source: ColumnSource, rows: boolean): void => {
    const from = walk.graph.columns.get(source.column);
    if (!from) return;
    walk.hops.push({ from, card: at.card, column: at.column, role: source.role, rows });
    if (seen.has(source.column)) return;
    seen.add(source.column);
    const step: Step = { ...from, direction: 'upstream', distance: at.distance + 1, role: source.role, rows };
    walk.steps.push(step);
    queue.push(step);
  };

  for (const at of queue) {
    for (const source of at.column?.sources ?? []) if (!choosesRows(source.role)) follow(at, source, false);
  }
  if (!withRows) return;
  for (const at of queue) {
    for (const source of at.column?.sources ?? []) if (at.rows || choosesRows(source.role)) follow(at, source, true);
    if (seenCards.has(at.card.id)) continue;
    seenCards.add(at.card.id);
    for (const source of at.card.rowSources ?? []) follow({ ...at, column: undefined }, source, true);
    for (const edge of walk.graph.inputs.get(at.card.id) ?? []) {
      const card = walk.graph.cards.get(edge.from);
      if (!card || edge.use === 'value' || edge.use === 'flow') continue;
      walk.cards.add(card.id);
      walk.rowEdges.add(edge.id);
      queue.push({ card, distance: at.distance + 1, rows: true });
    }
  }
}

function walkDownstream(walk: Walk, origin: OwnedColumn, withRows: boolean): void {
  const seen = new Set([origin.column.id]);
  const chosen = new Map<string, Step>();
  const queue = [{ ...origin, distance: 0 }];
  for (const from of queue) {
    for (const { card, column, role } of walk.graph.readers.get(from.column.id) ?? []) {
      const rows = !column || choosesRows(role);
      if (rows && !withRows) continue;
      walk.hops.push({ from, card, column, role, rows });
      const step: Step = { card, column, direction: 'downstream', distance: from.distance + 1, role, rows };
      if (rows) {
        if (!chosen.has(card.id)) chosen.set(card.id, step);
      } else if (!seen.has(column.id)) {
        seen.add(column.id);
        walk.steps.push(step);
        queue.push({ card, column, distance: step.distance });
      }
    }
  }
  for (const step of chosen.values()) {
    walk.steps.push(step);
    for (const edge of walk.graph.outputs.get(step.card.id) ?? []) {
      const card = walk.graph.cards.get(edge.to);
      walk.rowEdges.add(edge.id);
      if (!card || chosen.has(card.id)) continue;
      chosen.set(card.id, { ...step, card, column: undefined, distance: step.distance + 1 });
    }
  }
}
