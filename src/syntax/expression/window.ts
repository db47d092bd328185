import { isName } from '../boundaries';
import { closeBracket, commaList, skipGroup, wordsSince } from '../lists';
import { parseIdentifier, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { OPAQUE, RESERVED, TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Expression, OrderItem, WindowSpecification } from '../tree';
import { INTERVAL_UNITS } from './date-parts';
import { parseExpression, parseOperand } from './expression';
import { takeKeyword } from './nodes';
import { parsePrimary } from './primary';

const FRAME_UNITS = wordSet('rows range groups');
const PARTITION_WORDS = wordSet('partition distribute cluster');

export function parseOver(p: Parser): WindowSpecification | undefined {
  if (!p.at('over') || p.peek().value === ',') return undefined;
  p.next();
  return parseWindow(p);
}

export function parseWindow(p: Parser): WindowSpecification {
  const open = p.token;
  if (!p.eat('(')) {
    const base = parseIdentifier(p, "'(' or a window's name");
    return { base, partitionBy: [], orderBy: [], frame: undefined, span: p.span(open.start) };
  }
  const hasBase = isName(p.token) && !FRAME_UNITS.has(p.token.value) && !p.at('partition') && p.peek().value !== 'by';
  const base = hasBase ? takeIdentifier(p) : undefined;
  const partitionBy = parseHidden(p);
  if (p.eatAny(PARTITION_WORDS) && p.expect('by'))
    partitionBy.push(...commaList(p, parsePartitionKey), ...parseHidden(p));
  const orderBy = p.at('order') || p.at('sort') ? parseOrderBy(p) : [];
  partitionBy.push(...parseHidden(p));
  const frame = FRAME_UNITS.has(p.token.value) ? parseFrame(p) : undefined;
  closeBracket(p, open);
  return { base, partitionBy, orderBy, frame, span: p.span(open.start) };
}

/** Holes in a window may stand for any of its parts, so they are kept among its keys. */
function parseHidden(p: Parser): Expression[] {
  const keys: Expression[] = [];
  while (p.token.flags & OPAQUE) {
    keys.push(parsePrimary(p));
    if (p.eat(',')) keys.push(...commaList(p, parseExpression));
  }
  return keys;
}

function parsePartitionKey(p: Parser): Expression {
  return parseOrderItem(p).expression;
}

/** From the word ORDER or SORT. */
export function parseOrderBy(p: Parser): OrderItem[] {
  if (!p.eat('sort')) p.expect('order');
  p.eat('siblings');
  p.expect('by');
  return commaList(p, parseOrderItem);
}

export function parseOrderItem(p: Parser): OrderItem {
  const isAll =
    p.at('all') && (p.peek().kind === 'word' || p.peek().value === ')' || p.peek().flags & (RESERVED | TERMINATOR));
  const expression = isAll ? takeKeyword(p) : parseExpression(p);
  let descending = !p.eat('asc') && p.eat('desc');
  if (p.at('using') && (p.peek().kind === 'symbol' || p.peek().value === 'operator')) {
    p.next();
    descending = p.next().value === '>';
    skipGroup(p);
  }
  if (!p.eat('nulls')) return { expression, descending, nulls: undefined };
  const nulls = p.eat('first') ? 'first' : 'last';
  if (nulls === 'last' && !p.eat('last')) p.fail('FIRST or LAST');
  return { expression, descending, nulls };
}

function parseFrame(p: Parser): string {
  const { index } = p;
  p.next();
  const isBetween = p.eat('between');
  parseFrameBound(p);
  if (isBetween && p.expect('and')) parseFrameBound(p);
  if (p.eat('exclude') && !p.eatAll('current', 'row') && !p.eatAll('no', 'others')) p.next();
  return wordsSince(p, index);
}

function parseFrameBound(p: Parser): void {
  if (p.eatAll('current', 'row')) return;
  if (!p.eat('unbounded')) parseOperand(p);
  p.eatAny(INTERVAL_UNITS);
  if (!p.eat('preceding') && !p.eat('following')) p.fail('PRECEDING or FOLLOWING');
}
