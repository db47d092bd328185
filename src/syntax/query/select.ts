import { startsQuery } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { impliedCall } from '../expression/nodes';
import { parsePrimary } from '../expression/primary';
import { atExclusion, parseColumnPath, parseExclusion } from '../expression/star';
import { bracketList, commaList, optionalItems, wordsSince } from '../lists';
import { makeIdentifier } from '../names';
import type { Parser } from '../parser';
import { parseFrom } from '../relation/joins';
import { parseColumnDefinition } from '../statement/columns';
import { TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Identifier, Ordering, Query, Relation, Select, SelectItem } from '../tree';
import { parseClauses, parseInto } from './clauses';
import { draftSelect, starItem, type Draft } from './nodes';
import { assignsVariable, endsItems, parseSelectItems } from './select-items';

const OPTIONS = wordSet(`high_priority straight_join sql_small_result sql_big_result sql_buffer_result sql_cache
  sql_no_cache sql_calc_found_rows`);

/** `from` is given when it was written before SELECT. */
export function parseSelect(p: Parser, from?: Relation, start = p.token.start): Draft<Select> {
  const outerHoles = p.clauseHoles;
  p.clauseHoles = undefined;
  const select = draftSelect([], from, { start, end: start });
  parseSelectList(p, select);
  // Hive lets one insert of several name a FROM of its own.
  if (p.at('from')) select.from = undefined;
  parseClauses(p, select);
  select.clauseHoles = p.clauseHoles;
  select.span = p.span(start);
  p.clauseHoles = outerHoles;
  return select;
}

/** `FROM t SELECT a`, or a bare `FROM t`. */
export function parseFromFirst(p: Parser): Query {
  const { start } = p.next();
  const from = parseFrom(p);
  if (p.at('select') || p.at('map') || p.at('reduce')) return parseSelect(p, from, start);
  if (!p.grammar.bareFrom) p.fail('SELECT');
  const select = draftSelect([starItem(start)], from, from.span);
  parseClauses(p, select);
  select.span = p.span(start);
  return select;
}

export function parseSelectList(p: Parser, select: Draft<Select>): void {
  if (!p.eat('select') && (p.at('map') || p.at('reduce'))) {
    select.items = [parseTransform(p)];
    return;
  }
  if (p.at('with') && p.peek(2).value === 'options') p.skipThrough(p.peek(3).close);
  if (p.eat('distinct') || p.eat('distinctrow')) {
    select.distinct = true;
    if (p.eat('on')) select.distinctOn = bracketList(p, parseExpression);
  } else if (p.at('all') && p.peek().value !== ',' && p.peek().value !== 'from') p.next();
  while (!(p.peek().flags & TERMINATOR) && p.eatAny(OPTIONS));
  if (atTop(p)) select.limit = parseTop(p);
  select.distinct ||= p.eat('distinct');
  if (p.at('as') && !p.eatAll('as', 'struct')) p.eatAll('as', 'value');
  if (p.at('into') && p.inBody) parseInto(p, select);
  if (p.grammar.emptySelect && (p.at('from') || p.at(')') || p.at('where') || p.at(';'))) return;
  if (p.atPair('transform', '(') && ['using', 'row'].includes(p.afterGroup(1).value))
    select.items = [parseTransform(p)];
  else select.items = parseSelectItems(p);
  if (p.at('exclude') && atExclusion(p)) select.items = excludeFromStars(p, select.items);
  if (p.grammar.equalsAliases && select.items.some(assignsVariable)) moveAliasesToVariables(p, select);
}

export function atTop(p: Parser): boolean {
  if (!p.at('top')) return false;
  const { kind, value } = p.peek();
  if (value === '(') return ![',', 'from', 'as'].includes(p.afterGroup(1).value) || p.peek(2).kind === 'number';
  return kind === 'number' || kind === 'parameter' || kind === 'hole' || value === '?' || value === ':';
}

export function parseTop(p: Parser): Ordering['limit'] {
  const { start } = p.next();
  const count = parsePrimary(p);
  const { index } = p;
  p.eat('percent');
  p.eatAll('with', 'ties');
  return { count, modifiers: wordsSince(p, index) || undefined, span: p.span(start) };
}

/** Redshift's EXCLUDE may follow the whole list. */
function excludeFromStars(p: Parser, items: readonly SelectItem[]): SelectItem[] {
  const exclude = parseExclusion(p);
  while (p.eat(',') && !endsItems(p)) exclude.push(parseColumnPath(p));
  return items.map((item) => {
    if (item.expression.kind !== 'star') return item;
    const span = p.span(item.span.start);
    return { expression: { ...item.expression, exclude, span }, span };
  });
}

function moveAliasesToVariables(p: Parser, select: Draft<Select>): void {
  select.intoVariables = select.items.flatMap(({ alias }) => (alias ? [withoutSigil(p, alias)] : []));
  select.items = select.items.map(({ expression, span }) => ({ expression, span }));
}

export function withoutSigil(p: Parser, name: Identifier): Identifier {
  return makeIdentifier(p, name.text.replace(/^[@:$]+/, ''), name.quoted, name.span);
}

/** Hive's `TRANSFORM(a, b) USING 'script' AS x, y`. */
function parseTransform(p: Parser): SelectItem {
  const { start } = p.next();
  const inputs = p.at('(') && !startsQuery(p) ? optionalItems(p, parseExpression) : commaList(p, parseExpression);
  const expression = impliedCall(
    p,
    'transform',
    inputs.map((value) => ({ value })),
    start,
  );
  while (!p.at('using') && !endsItems(p)) p.skip();
  if (p.expect('using')) p.next();
  const defaults = ['key', 'value'].map((name) => makeIdentifier(p, name, false, p.span(p.previous.end)));
  const columns = !p.eat('as')
    ? undefined
    : p.at('(')
      ? bracketList(p, parseColumnDefinition)
      : commaList(p, (inner) => parseColumnDefinition(inner, true));
  while (!endsItems(p) && !p.at('cluster') && !p.at('distribute')) p.skip();
  return { expression, aliases: columns?.map(({ name }) => name) ?? defaults, span: p.span(start) };
}
