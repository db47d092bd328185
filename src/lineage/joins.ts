import type * as tree from '../syntax/tree';
import { addColumnReference, type Frame, type Merge } from './context';
import { traceRowClause } from './expression';
import { traceFrom } from './from';
import { nameOf, newEdge } from './nodes';
import { resolveAmong } from './resolve';
import { slotsBetween } from './stars';
import type { Binding, Edge, JoinLineage } from './types';

/** The keys of a NATURAL JOIN depend on every join before it, so a run of them costs its length cubed. */
const MAX_MERGES = 100;

export function traceJoins(frame: Frame, { first, joins }: tree.JoinedRelation): void {
  const { items } = frame;
  let left = items.length;
  traceFrom(frame, first);
  for (const join of joins) {
    const right = items.length;
    // A comma binds more loosely than JOIN, so what follows it starts a new left side.
    if (join.type === 'comma') left = right;
    traceFrom(frame, join.relation, join.lateral);
    const lineage: JoinLineage = { node: join, keys: [] };
    const joined = items[right];
    if (joined) joined.input.join = lineage;
    if (join.using || join.natural) mergeColumns(frame, lineage, left, right);
    traceCondition(frame, lineage, join.on);
    traceCondition(frame, lineage, join.match);
    if (join.type === 'semi' || join.type === 'anti') hide(frame, right, items.length);
    if (join.type === 'right-semi' || join.type === 'right-anti') hide(frame, left, right);
  }
}

function hide({ items }: Frame, from: number, to: number): void {
  for (const item of items.slice(from, to)) item.hidden = true;
}

function traceCondition(frame: Frame, lineage: JoinLineage, condition: tree.Expression | undefined): void {
  if (!condition) return;
  const { rowSources } = frame.scope;
  const before = rowSources.length;
  traceRowClause(frame, condition, 'join');
  if (!frame.context.tracer.session.options.sourcesOnly)
    lineage.keys.push(...equalities(condition, rowSources.slice(before)));
}

/** An old-style join keeps its keys in WHERE. Each goes to the later of its two tables. */
export function addCommaJoinKeys({ scope, context }: Frame, where: tree.Expression): void {
  const { inputs } = scope;
  if (context.tracer.session.options.sourcesOnly || !inputs.some(({ join }) => join?.node.type === 'comma')) return;
  for (const { left, right } of equalities(where, scope.rowSources)) {
    const leftAt = left.input ? inputs.indexOf(left.input) : -1;
    const rightAt = right.input ? inputs.indexOf(right.input) : -1;
    if (leftAt < 0 || rightAt < 0 || leftAt === rightAt) continue;
    const join = inputs[Math.max(leftAt, rightAt)]?.join;
    if (join?.node.type === 'comma') join.keys.push(leftAt < rightAt ? { left, right } : { left: right, right: left });
  }
}

function equalities(condition: tree.Expression, edges: readonly Edge[]): JoinLineage['keys'] {
  // The terms are visited in the order of their edges, so each search goes on from the last.
  let next = 0;
  const edgeOf = (side: tree.Expression | undefined): Edge | undefined => {
    if (side?.kind !== 'column') return undefined;
    while (next < edges.length && (edges[next]?.span.start ?? 0) < side.span.start) next++;
    return edges[next]?.span === side.span ? edges[next] : undefined;
  };
  const keys: JoinLineage['keys'] = [];
  const visit = (term: tree.Expression): void => {
    if (term.kind !== 'operation') return;
    if (term.operator === 'and') term.operands.forEach(visit);
    const left = term.operator === '=' ? edgeOf(term.operands[0]) : undefined;
    const right = left && edgeOf(term.operands[1]);
    if (left && right) keys.push({ left, right });
  };
  visit(condition);
  return keys;
}

function mergeColumns(frame: Frame, lineage: JoinLineage, from: number, middle: number): void {
  const { node: join } = lineage;
  const to = frame.items.length;
  const columns: Merge['columns'][number][] = [];
  for (const name of join.using ?? commonNames(frame, join, from, middle)) {
    const lefts = resolveAmong(frame, name, from, middle);
    const rights = resolveAmong(frame, name, middle, to);
    const both = [...lefts, ...rights];
    for (const binding of both) frame.scope.rowSources.push(newEdge(binding, 'join', name.span));
    if (join.using) addColumnReference(frame, name.span, both, name, 'using');
    const [left, right] = [lefts[0], rights[0]];
    if (left && right) lineage.keys.push({ left, right });
    const spelled = left && !left.column.scope.discovered.includes(left.column) ? nameOf(left.column) : undefined;
    columns.push({
      name: { text: spelled?.text ?? name.text, key: name.key },
      bindings: preserved(join, lefts, rights),
    });
  }
  frame.merges.push({ from, to, columns });
}

function preserved({ type }: tree.Join, lefts: readonly Binding[], rights: readonly Binding[]): readonly Binding[] {
  if (type === 'left' || type === 'semi' || type === 'anti' || type === 'asof') return lefts;
  return type === 'right' || type === 'right-semi' || type === 'right-anti' ? rights : [...lefts, ...rights];
}

/** The names that a NATURAL join compares. */
function commonNames(frame: Frame, { span }: tree.Join, from: number, middle: number): tree.Identifier[] {
  if (frame.merges.length >= MAX_MERGES) throw new RangeError('Too many NATURAL JOINs are nested.');
  const lefts = slotsBetween(frame, from, middle);
  const rights = slotsBetween(frame, middle, frame.items.length);
  const unknown = [...lefts, ...rights].filter(({ wildcard }) => wildcard);
  for (const binding of unknown.flatMap(({ bindings }) => bindings)) {
    frame.scope.rowSources.push(newEdge(binding, 'join', span));
  }
  if (unknown.length > 0) {
    frame.scope.gaps.push({ span, reason: 'The keys of this NATURAL JOIN depend on columns that are not known.' });
  }
  const rightKeys = new Set(rights.map(({ name }) => name?.key));
  return lefts.flatMap(({ name }) =>
    name && rightKeys.delete(name.key) ? [{ text: name.text, key: name.key, quoted: false, span }] : [],
  );
}
