import { atStatementEnd } from '../boundaries';
import { parseExpression, parseOperand } from '../expression/expression';
import { parsePrimary } from '../expression/primary';
import { parseOrderBy, parseOrderItem } from '../expression/window';
import { commaList, skipGroup, wordsSince } from '../lists';
import { holeIndex, parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import { parseTableModifiers } from '../relation/modifiers';
import { RESERVED, TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Expression, OrderItem, Ordering, Query, Select } from '../tree';
import { parseInto, parseNamedWindow } from './clauses';
import { selectAllFrom, type Draft } from './nodes';

const ROWS = wordSet('row rows');
const DISTRIBUTIONS = wordSet('cluster distribute sort');
const FOR_CLAUSES = wordSet('update share no key read xml json browse');

/** Gives a query the ORDER BY, limit and closing options that follow it. */
export function parseOrdering(p: Parser, query: Query, start: number): Query {
  const orderBy = p.at('order') ? parseOrderByWithHoles(p) : undefined;
  const distributeBy = DISTRIBUTIONS.has(p.token.value) ? parseDistribution(p) : undefined;
  const windows = p.eat('window') ? commaList(p, parseNamedWindow) : undefined;
  const holes = takeHoles(p);
  const limit = parseLimit(p);
  skipClosingOptions(p);
  holes.push(...takeHoles(p));
  const hasInto = p.at('into') && query.kind === 'select';
  if (!orderBy && !distributeBy && !windows && !limit && !hasInto && holes.length === 0) return query;
  const span = p.span(start);
  const isBracketed = query.span.start > start;
  const isTaken = 'limit' in query && isBracketed && (query.limit !== undefined || (query.orderBy && orderBy));
  if ((query.kind === 'set' || query.kind === 'values') && !isTaken && !distributeBy && holes.length === 0) {
    return { ...query, orderBy: orderBy ?? query.orderBy, limit, span };
  }
  // The parser made this select a moment ago, so may still add to it.
  const select: Draft<Select> =
    query.kind === 'select' && !isTaken
      ? query
      : selectAllFrom({ kind: 'derived', query, lateral: false, span: query.span }, span);
  select.orderBy = orderBy ?? select.orderBy;
  select.limit = limit ?? select.limit;
  select.windows = windows ?? select.windows;
  select.distributeBy = distributeBy;
  if (holes.length > 0) select.clauseHoles = [...(select.clauseHoles ?? []), ...holes];
  if (hasInto && parseInto(p, select)) skipClosingOptions(p);
  select.span = p.span(start);
  return select;
}

/** A hole after a sort key may be its direction, or further keys. */
function parseOrderByWithHoles(p: Parser): OrderItem[] {
  const items = parseOrderBy(p);
  while (
    p.atKind('hole') ||
    (p.previous.kind === 'hole' &&
      p.atKind('word') &&
      !(p.token.flags & RESERVED) &&
      [',', 'asc', 'desc', '.'].includes(p.peek().value))
  ) {
    items.push(...commaList(p, parseOrderItem));
  }
  return items;
}

function takeHoles(p: Parser): number[] {
  const holes: number[] = [];
  while (p.atKind('hole')) holes.push(holeIndex(p.next()));
  return holes;
}

function parseDistribution(p: Parser): Expression[] | undefined {
  const keys: Expression[] = [];
  while (p.peek().value === 'by' && p.eatAny(DISTRIBUTIONS)) {
    p.next();
    for (const { expression } of commaList(p, parseOrderItem)) keys.push(expression);
  }
  return keys.length > 0 ? keys : undefined;
}

export function parseLimit(p: Parser): Ordering['limit'] {
  const { index, token } = p;
  let count: Expression | undefined;
  let offset: Expression | undefined;
  let modifiers = '';
  for (let clauses = 0; clauses < 2; clauses++) {
    if (p.eat('offset')) {
      offset = parseExpression(p);
      p.eatAny(ROWS);
    } else if (p.eat('limit')) {
      count = p.eat('all') ? undefined : atPercentage(p) ? parsePrimary(p) : parseExpression(p);
      if (p.eat('%') || p.eat('percent')) modifiers = 'percent';
      if (p.at(',') && p.peek().kind !== 'word' && p.eat(',')) [offset, count] = [count, parseExpression(p)];
    } else if (atFetch(p)) {
      p.next();
      if (!p.eat('first')) p.eat('next');
      count = ROWS.has(p.token.value) ? undefined : parseOperand(p);
      if (p.eat('percent')) modifiers = 'percent';
      p.eatAny(ROWS);
      if (!p.eat('only') && p.eatAll('with', 'ties')) modifiers = `${modifiers} ${wordsSince(p, p.index - 2)}`.trim();
    }
  }
  return p.index === index
    ? undefined
    : { count, offset, modifiers: modifiers || undefined, span: p.span(token.start) };
}

function atPercentage(p: Parser): boolean {
  const after = p.peek(2);
  return (
    p.peek().value === '%' && (after.value === ')' || after.value === 'offset' || (after.flags & TERMINATOR) !== 0)
  );
}

/** In T-SQL, `FETCH NEXT FROM cursor` is the next statement. */
function atFetch(p: Parser): boolean {
  return p.at('fetch') && (!p.grammar.batches || ROWS.has(p.previous.value));
}

/** Locking, FOR XML and query hints. */
export function skipClosingOptions(p: Parser): void {
  for (;;) {
    if (p.at('for') && FOR_CLAUSES.has(p.peek().value)) skipForClause(p);
    else if (p.atPair('option', '(')) p.skipThrough(Math.max(p.index, p.peek().close));
    else if (p.atPair('using', 'sample') && parseTableModifiers(p) !== undefined) continue;
    else if (!p.eatAll('lock', 'in', 'share', 'mode')) return;
  }
}

function skipForClause(p: Parser): void {
  p.next();
  if (p.eat('xml') || p.eat('json')) {
    do {
      p.next();
      if (
        !skipGroup(p) &&
        p.atKind('word') &&
        !atStatementEnd(p) &&
        ['base64', 'xsinil', 'absent'].includes(p.token.value)
      )
        p.next();
    } while (p.eat(','));
    return;
  }
  while (p.eat('no') || p.eat('key') || p.eat('read'));
  p.next();
  if (p.eat('of')) commaList(p, parseQualifiedName);
  if (p.eat('wait')) p.next();
  if (!p.eat('nowait')) p.eatAll('skip', 'locked');
}
