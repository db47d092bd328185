import { atClause, atLabel, atStatementEnd, startsCte } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { operation } from '../expression/nodes';
import { parseOrderItem, parseWindow } from '../expression/window';
import { bracketList, commaList, optionalItems } from '../lists';
import { holeIndex, parseIdentifier, parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import { atJoin, continueJoins, parseFrom } from '../relation/joins';
import { parseLocation } from '../relation/location';
import { parseTableModifiers } from '../relation/modifiers';
import { CONTEXTUAL, OPAQUE, RESERVED, TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Expression, GroupBy, Select } from '../tree';
import type { Draft } from './nodes';
import { atSetOperator } from './query';
import { withoutSigil } from './select';

/** The order in which clauses must come. Dialects differ over those of equal rank. */
const RANKS: ReadonlyMap<string, number> = new Map([
  ['from', 1],
  ['where', 2],
  ['group', 3],
  ['having', 3],
  ['window', 3],
  ['qualify', 3],
]);
/** Words that may follow a whole select, as part of whatever holds it. */
const FOLLOWERS =
  wordSet(`) order limit offset fetch for option lock union intersect except minus |> ->> on with returning
  when loop do then end else cluster distribute sort select insert into using as until`);
const TEMPORARY = wordSet('temp temporary');
const TABLE_OPTIONS = wordSet('local global unlogged table strict');

/** Everything from INTO to QUALIFY. What is broken costs the text up to the next clause. */
export function parseClauses(p: Parser, select: Draft<Select>): void {
  let reached = select.from ? 1 : 0;
  while (!p.atTerminator() && !p.at(')')) {
    const rank = RANKS.get(p.token.value);
    if (rank !== undefined) {
      if (rank < reached || (rank === reached && rank < 3))
        p.fail('the clauses in the order FROM, WHERE, GROUP BY, HAVING');
      reached = rank;
    }
    if (!parseClause(p, select) && !parseAfterHole(p, select) && !recover(p, select)) break;
  }
}

function parseClause(p: Parser, select: Draft<Select>): boolean {
  switch (p.token.value) {
    case 'from':
      p.next();
      select.from = parseFrom(p);
      return true;
    case 'where':
      select.where = parseCondition(p, select.where);
      return true;
    case 'group':
      select.groupBy = parseGroupBy(p);
      return true;
    case 'having':
      select.having = parseCondition(p, select.having);
      return true;
    case 'qualify':
      select.qualify = parseCondition(p, select.qualify);
      return true;
    case 'window':
      p.next();
      select.windows = commaList(p, parseNamedWindow);
      return true;
    case 'using':
      return p.peek().value === 'sample' && parseTableModifiers(p) !== undefined;
    case 'into':
      return parseInto(p, select);
    case 'start':
    case 'connect':
      return parseHierarchy(p, select);
    default:
      return false;
  }
}

/** The condition after the current word. One that was written twice keeps both halves. */
function parseCondition(p: Parser, earlier: Expression | undefined): Expression {
  p.next();
  return both(p, earlier, parseExpression(p));
}

function both(p: Parser, earlier: Expression | undefined, later: Expression): Expression {
  if (!earlier) return later;
  const operands = earlier.kind === 'operation' && earlier.operator === 'and' ? earlier.operands : [earlier];
  return operation(p, 'and', [...operands, later], earlier.span.start);
}

export function parseNamedWindow(p: Parser): NonNullable<Select['windows']>[number] {
  const name = parseIdentifier(p, "a window's name");
  p.expect('as');
  return { name, specification: parseWindow(p) };
}

export function parseInto(p: Parser, select: Draft<Select>): boolean {
  p.next();
  if (p.peek().kind === 'string' && (p.eat('outfile') || p.eat('dumpfile'))) {
    p.outfile = parseLocation(p);
    while (!atClause(p) && !p.atTerminator() && !p.at(')')) p.next();
    return true;
  }
  let temporary = false;
  let isTable =
    p.grammar.selectIntoTables && (!p.inBody || p.grammar.batches) && !p.at(':') && !p.token.text.startsWith('@');
  while (
    p.peek().value !== 'from' &&
    p.peek().value !== '.' &&
    (TEMPORARY.has(p.token.value) || TABLE_OPTIONS.has(p.token.value))
  ) {
    isTable ||= !p.at('strict');
    temporary ||= TEMPORARY.has(p.token.value);
    p.next();
  }
  if (isTable) {
    const name = parseQualifiedName(p);
    select.into = { name, temporary: temporary || name.at(-1)?.text.startsWith('#') === true };
    if (p.eat('on')) p.next();
  } else {
    select.intoVariables = commaList(p, parseQualifiedName).flatMap(([name]) => (name ? [withoutSigil(p, name)] : []));
  }
  return true;
}

function parseHierarchy(p: Parser, select: Draft<Select>): boolean {
  let startWith = p.eatAll('start', 'with') ? parseExpression(p) : undefined;
  if (!p.eatAll('connect', 'by')) {
    if (startWith) p.fail('CONNECT BY');
    return startWith !== undefined;
  }
  p.eat('nocycle');
  let connectBy = parseExpression(p);
  while (p.eat(',')) connectBy = both(p, connectBy, parseExpression(p));
  if (p.eatAll('start', 'with')) startWith = parseExpression(p);
  select.hierarchy = { startWith, connectBy };
  return true;
}

export function parseGroupBy(p: Parser): GroupBy {
  const { start } = p.next();
  p.expect('by');
  const next = p.peek();
  const all =
    p.at('all') &&
    (next.value === ')' ||
      next.kind === 'hole' ||
      (next.flags & (TERMINATOR | RESERVED | CONTEXTUAL)) !== 0 ||
      next.value === '|>');
  if (!p.eat('all')) p.eat('distinct');
  if (all || p.eat('*')) return { all: true, items: [], span: p.span(start) };
  let items = commaList(p, parseGroupingItem);
  if (p.eatAll('with', 'rollup') || p.eatAll('with', 'cube')) items = [operation(p, p.previous.value, items, start)];
  while (p.atPair('grouping', 'sets') || p.atPair('rollup', '(') || p.atPair('cube', '('))
    items.push(parseGroupingItem(p));
  if (p.atPair('with', '(')) p.skipThrough(p.peek().close);
  return { all, items, span: p.span(start) };
}

function parseGroupingItem(p: Parser): Expression {
  const { value, start } = p.token;
  const isSets = value === 'grouping' && p.eatAll('grouping', 'sets');
  if (isSets || ((value === 'rollup' || value === 'cube') && p.peek().value === '(' && p.eat(value))) {
    const depth = p.descend();
    const operands = bracketList(p, parseGroupingItem);
    p.depth = depth;
    return operation(p, isSets ? 'grouping sets' : value, operands, start);
  }
  if (p.atPair('(', ')')) return operation(p, 'row', optionalItems(p, parseExpression), start);
  return parseOrderItem(p).expression;
}

/** Notes a hole or placeholder that stands where a join or clause could. */
export function takeClauseHole(p: Parser): void {
  const token = p.next();
  if (token.kind === 'hole') (p.clauseHoles ??= []).push(holeIndex(token));
  else p.report('dynamic', 'This placeholder may hide a join, filter or grouping.', p.span(token.start));
}

/** A hole may be a whole clause, or end in the middle of one that the text then goes on with. */
function parseAfterHole(p: Parser, select: Draft<Select>): boolean {
  if (p.token.flags & OPAQUE) {
    takeClauseHole(p);
    return true;
  }
  if (!(p.previous.flags & OPAQUE) || FOLLOWERS.has(p.token.value) || atStatementEnd(p) || atSetOperator(p))
    return false;
  if (p.at('(') && p.peek().value === 'select') return false;
  const { index } = p;
  const { groupBy } = select;
  if (groupBy && !select.having && !p.at('and') && !p.at('or')) {
    p.eat(',');
    const items = [...groupBy.items, ...commaList(p, parseGroupingItem)];
    select.groupBy = { all: false, items, span: p.span(groupBy.span.start) };
  } else if (!atJoin(p)) {
    if (p.at('and') || p.at('or') || (p.atKind('symbol') && !p.at('('))) p.next();
    const clause = select.qualify ? 'qualify' : select.having ? 'having' : 'where';
    select[clause] = both(p, select[clause], parseExpression(p));
  }
  return p.index > index;
}

/** Passes text that belongs to no clause, and says whether the select may go on. */
function recover(p: Parser, select: Draft<Select>): boolean {
  if (FOLLOWERS.has(p.token.value) && !p.at('as') && !p.at('on') && !p.at('then')) return false;
  if (atStatementEnd(p) || atSetOperator(p) || mayFollowSelect(p)) return false;
  p.fail(select.from ? 'a clause such as WHERE, or the end of the query' : "',' or FROM");
  const { index } = p;
  while (!p.at(')') && !atClause(p) && !atStatementEnd(p) && !mayFollowSelect(p)) {
    if (select.from && !select.where && atJoin(p)) select.from = continueJoins(p, select.from, select.from.span.start);
    else if ((p.at('and') || p.at('or')) && select.where) select.where = parseCondition(p, select.where);
    else if (p.at('(') && p.token.close < 0) p.next();
    else p.skip();
    if (p.index === index) break;
  }
  return p.index > index;
}

function mayFollowSelect(p: Parser): boolean {
  if (p.at(',')) return startsCte(p, 1);
  if (p.at('on')) return ['conflict', 'duplicate', 'commit'].includes(p.peek().value);
  if (p.at('then')) return p.peek().value === 'return';
  if (p.at('as')) return p.peek(2).value === 'on' || p.peek(2).value === '(';
  if (p.grammar.batches && (p.at('(') || atLabel(p))) return p.atLineStart();
  return startsCte(p) || p.at(']') || p.at('}');
}
