import type { Badge, Card, CardColumn, CardEdge, Clause, ViewGap } from '../protocol/views';
import { briefKeys, conditionTerms, listItems, withoutQualifiers } from './brief';
import type { ShownGraph } from './simplify';
import { type Measure, wrap } from './text';
import { CLAUSES } from './vocabulary';

/** One part of a card, below its header. A card reads from top to bottom in the order in which its SQL takes effect. */
export type Row =
  | { readonly type: 'input'; readonly edge: CardEdge; readonly keyword: string; readonly name: string }
  | { readonly type: 'clause'; readonly clause: Clause }
  | { readonly type: 'computes'; readonly columns: readonly CardColumn[] }
  | { readonly type: 'nested'; readonly card: Card }
  | { readonly type: 'operator'; readonly text: string }
  | { readonly type: 'gap'; readonly gap: ViewGap }
  | { readonly type: 'badges'; readonly badges: readonly Badge[] }
  | { readonly type: 'member'; readonly card: Card }
  | { readonly type: 'column'; readonly column: CardColumn }
  | { readonly type: 'more'; readonly text: string; readonly action: 'unabridge' | 'open-group' | 'columns' };

const MEMBERS_SHOWN = 4;
const CLAUSE_ORDER = Object.keys(CLAUSES);

/** Everything but the columns. */
export function bodyRows(card: Card, graph: ShownGraph, namesComputed: boolean): Row[] {
  const children = graph.children.get(card.id) ?? [];
  const inputs = graph.inputs.get(card.id) ?? [];
  const unplaced = new Set(children);
  const nest = (test: (child: Card) => boolean): Row[] =>
    [...unplaced].filter(test).map((child) => {
      unplaced.delete(child);
      return { type: 'nested', card: child };
    });

  const rows: Row[] = card.badges?.length ? [{ type: 'badges', badges: card.badges }] : [];
  rows.push(...nest((child) => child.kind === 'cte'));
  const joined = inputs.filter((edge) => edge.use === 'from' || edge.use === 'branch');
  // A card's only input needs no row, since the line says it all.
  const isPlain = card.parent === undefined && children.length === 0 && inputs.length === 1;
  const operator = card.detail?.replace(/^recursive /, '') ?? (card.kind === 'set' ? card.name : 'UNION');
  const sources = joined.flatMap((edge) => graph.cards.get(edge.from) ?? []);
  joined.forEach((edge, index) => {
    const nested = nest((child) => child.id === edge.from);
    const source = sources[index] ?? card;
    const isEvident = nested.length > 0 || isPlain || card.name === `from ${source.name}`;
    if (edge.use === 'branch' && index > 0) rows.push({ type: 'operator', text: edge.label ?? operator });
    if (edge.join || !isEvident)
      rows.push({
        type: 'input',
        edge,
        name: shortName(source, sources),
        keyword: edge.join?.type.toUpperCase() ?? 'FROM',
      });
    rows.push(...nested);
  });
  const clauses = (card.clauses ?? []).toSorted((a, b) => CLAUSE_ORDER.indexOf(a.kind) - CLAUSE_ORDER.indexOf(b.kind));
  const clauseRows = (clause: Clause): Row[] => [
    { type: 'clause', clause },
    ...nest((child) => standsIn(child, clause)),
  ];
  const isLate = ({ kind }: Clause): boolean => kind === 'distinct' || kind === 'order' || kind === 'limit';
  rows.push(...clauses.filter((clause) => !isLate(clause)).flatMap(clauseRows));
  const late = clauses.filter(isLate).flatMap(clauseRows);
  const made = card.columns.filter(({ derivation }) => derivation === 'aggregated' || derivation === 'computed');
  if (namesComputed && made.length > 0) rows.push({ type: 'computes', columns: made });
  rows.push(...nest(() => true), ...late);
  rows.push(...(card.gaps ?? []).slice(0, 3).map((gap): Row => ({ type: 'gap', gap })));
  return [...rows, ...memberRows(graph.groups.get(card.id)?.members ?? [])];
}

/** A table's own card gives its schema, so a row repeats it only to tell two tables apart. */
function shortName(card: Card, others: readonly Card[]): string {
  const name = withoutSchema(card);
  return others.every((other) => other === card || withoutSchema(other) !== name) ? name : card.name;
}

export function withoutSchema({ kind, name }: Card): string {
  return (['table', 'view', 'source'].includes(kind) ? /^[\w$.]+\.([\w$]+)$/.exec(name)?.[1] : undefined) ?? name;
}

function standsIn(child: Card, clause: Clause): boolean {
  const [at, range] = [child.location?.range.start, clause.location?.range];
  if (!at || !range) return false;
  const isAfter = (other: typeof at): boolean => (at.line - other.line || at.character - other.character) >= 0;
  return isAfter(range.start) && !isAfter(range.end);
}

function memberRows(members: readonly Card[]): Row[] {
  if (members.length === 0) return [];
  const weight = (card: Card): number => (card.verdict ? 1e9 : 0) + (card.metrics?.score ?? 0);
  const shown = members.toSorted((a, b) => weight(b) - weight(a)).slice(0, MEMBERS_SHOWN);
  const text = members.length > shown.length ? `Show all ${members.length}` : 'Open';
  return [...shown.map((card): Row => ({ type: 'member', card })), { type: 'more', text, action: 'open-group' }];
}

const MOST_TERMS = 4;
const MOST_KEYS = 3;

/** The lines of small text in a row, before they are clipped. */
export function linesOf(row: Row, width: number, measure: Measure): string[] {
  const fits = (line: string): boolean => measure(line, 'small') <= width;
  const shorten = (line: string): string => (fits(line) ? line : withoutQualifiers(line));
  switch (row.type) {
    case 'input':
      return abridge(briefKeys(row.edge.join?.keys ?? []), MOST_KEYS);
    case 'computes':
      return wrap(listItems(row.columns.map((column) => column.name).join(', ')), 2, fits);
    case 'gap':
      return wrap(row.gap.reason.split(/\s+/), 3, fits);
    case 'clause': {
      const { kind, text } = row.clause;
      if (kind === 'where' || kind === 'having' || kind === 'qualify') {
        return abridge(conditionTerms(text), MOST_TERMS).map(shorten);
      }
      return wrap(listItems(shorten(text)), kind === 'group' || kind === 'window' ? 2 : 1, fits);
    }
    default:
      return [];
  }
}

function abridge(lines: readonly string[], most: number): string[] {
  return lines.length <= most ? [...lines] : [...lines.slice(0, most - 1), `and ${lines.length - most + 1} more`];
}
