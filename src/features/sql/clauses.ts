import type { Binding, Scope } from '../../lineage/types';
import type { Clause } from '../../protocol';
import { operandsOf } from '../../syntax/operands';
import type * as tree from '../../syntax/tree';
import type { Span } from '../../text/span';
import type { Unit } from '../document';
import { conjuncts, termText, unbracketed } from './conditions';
import { oneLine, spanOver } from './text';

interface ClauseSummary {
  readonly kind: Clause['kind'];
  /** Without its keyword. */
  readonly text: string;
  readonly span: Span;
}

/** A scope's own clauses, in the order in which they apply. Finding its windows means searching every item. */
export function clausesOf(unit: Unit, scope: Scope, { windows = true } = {}): ClauseSummary[] {
  const node = bodyOf(scope);
  if (!node) return [];
  const clauses: ClauseSummary[] = [];
  const add = (kind: Clause['kind'], span: Span | undefined, text = span && oneLine(unit, span)): void => {
    if (span && text !== undefined && (text || kind === 'distinct')) clauses.push({ kind, text, span });
  };
  if ('where' in node && node.where) add('where', node.where.span, filterText(unit, scope, node.where));
  if (node.kind === 'merge') for (const clause of node.clauses) add('where', clause.condition?.span);
  if (node.kind === 'select') {
    add('where', node.hierarchy?.startWith?.span);
    add('where', node.hierarchy?.connectBy.span);
    add('group', node.groupBy?.span, node.groupBy && groupText(unit, scope, node.groupBy));
    add('having', node.having?.span);
    for (const { span } of windows ? windowsOf(unit, node) : []) add('window', span, unbracketed(oneLine(unit, span)));
    add('qualify', node.qualify?.span);
    if (node.distinctOn) add('distinct', spanOver(node.distinctOn), `on (${listText(unit, node.distinctOn)})`);
    else if (node.distinct) add('distinct', { start: node.span.start, end: node.span.start }, '');
  }
  if ('orderBy' in node && node.orderBy) {
    add('order', spanOver(node.orderBy.map(({ expression }) => expression)), orderText(unit, node.orderBy));
  }
  if ('limit' in node && node.limit) add('limit', node.limit.span, limitText(unit, node.limit));
  return clauses;
}

/** The query or statement whose clauses are the scope's, past any WITH. */
export function bodyOf(scope: Scope): Scope['node'] {
  let node = scope.kind === 'table' ? undefined : scope.node;
  while (node?.kind === 'with') node = node.body;
  return node;
}

/** WHERE without the keys of comma joins, which the joins show. */
function filterText(unit: Unit, scope: Scope, where: tree.Expression): string {
  const keys = scope.inputs.flatMap(({ join }) => (join && !join.node.on && !join.node.using ? join.keys : []));
  if (keys.length === 0) return oneLine(unit, where.span);
  const names = (expression: tree.Expression | undefined, { column, input }: Binding): boolean =>
    expression?.kind === 'column' &&
    scope.rowSources.some(
      (edge) => edge.column === column && edge.input === input && edge.span.end === expression.span.end,
    );
  const isKey = (term: tree.Expression): boolean => {
    if (term.kind !== 'operation' || term.operator !== '=') return false;
    const [a, b] = term.operands;
    return keys.some(({ left, right }) => (names(a, left) && names(b, right)) || (names(b, left) && names(a, right)));
  };
  return conjuncts(where)
    .filter((term) => !isKey(term))
    .map((term) => termText(unit, term))
    .join(' and ');
}

/** Ordinals and ALL are given as the columns that they mean. */
function groupText(unit: Unit, { groupKeys }: Scope, { all, items }: tree.GroupBy): string {
  if (!groupKeys || !(all || items.some(({ kind }) => kind === 'literal'))) return all ? 'all' : listText(unit, items);
  return groupKeys.map((key) => ('scope' in key ? key.name : undefined) ?? oneLine(unit, key.span)).join(', ');
}

function windowsOf(unit: Unit, select: tree.Select): tree.WindowSpecification[] {
  const found = new Map<string, tree.WindowSpecification>();
  const pending = select.items.map(({ expression }) => expression);
  const note = (window: tree.WindowSpecification | undefined): void => {
    if (window && window.partitionBy.length + window.orderBy.length > 0) found.set(oneLine(unit, window.span), window);
  };
  for (const expression of pending) {
    if (expression.kind === 'call') note(expression.over);
    for (const operand of operandsOf(expression)) pending.push(operand);
  }
  for (const { specification } of select.windows ?? []) note(specification);
  return [...found.values()];
}

function listText(unit: Unit, expressions: readonly tree.Expression[]): string {
  return expressions.map(({ span }) => oneLine(unit, span)).join(', ');
}

function orderText(unit: Unit, items: readonly tree.OrderItem[]): string {
  return items
    .map(({ expression, descending }) => oneLine(unit, expression.span) + (descending ? ' desc' : ''))
    .join(', ');
}

function limitText(unit: Unit, { count, offset, modifiers }: NonNullable<tree.Ordering['limit']>): string {
  return [count && oneLine(unit, count.span), modifiers, offset && `offset ${oneLine(unit, offset.span)}`]
    .filter(Boolean)
    .join(' ');
}
