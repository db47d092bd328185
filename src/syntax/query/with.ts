import { isName, startsCte, startsQuery } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { missing } from '../expression/nodes';
import { closeBracket, commaList, skipGroup } from '../lists';
import { holeIndex, parseIdentifier, parseNameList, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { atDataChange, parseDataChange } from '../statement/data-change';
import { OPAQUE, TERMINATOR } from '../tokens/token';
import type { Cte, Identifier, Query, WithClause } from '../tree';
import { parseQuery } from './query';

/** From the word WITH, or from a hole that hides it. A hole among the CTEs becomes one with a dynamic name. */
export function parseWith(p: Parser): WithClause {
  const { start } = p.token;
  p.eat('with');
  const recursive = p.peek().value !== 'as' && p.eat('recursive');
  const ctes: Cte[] = [];
  for (let before = -1; p.index > before;) {
    before = p.index;
    if (p.atPair('xmlnamespaces', '(')) p.skipThrough(p.peek().close);
    else if (p.peek().value === 'as' && p.peek(2).value === 'model') skipModelAlias(p);
    else if (atHiddenCtes(p)) ctes.push(parseHiddenCtes(p));
    else if (startsQuery(p) && !startsCte(p)) p.fail("a CTE's name");
    else ctes.push(parseCte(p));
    if (!continuesCtes(p)) break;
  }
  return { recursive, ctes, span: p.span(start) };
}

/** Snowflake's `WITH m AS MODEL name VERSION v`. */
function skipModelAlias(p: Parser): void {
  while (!p.at(',') && !p.at('select') && !p.atTerminator()) p.next();
}

function continuesCtes(p: Parser): boolean {
  if (p.eat(',')) {
    if (p.peek().value !== 'as') p.eat('recursive');
    return !(p.grammar.trailingCommas === 'anywhere' && startsQuery(p)) && !atHiddenBody(p);
  }
  if (p.token.flags & OPAQUE) return !atHiddenBody(p);
  if (!isName(p.token) || !(startsCte(p) || (p.peek().value === '(' && p.afterGroup(1).value === 'as'))) return false;
  p.fail("',' between CTEs");
  return true;
}

function atHiddenCtes(p: Parser): boolean {
  return (
    (p.token.flags & OPAQUE) !== 0 &&
    p.peek().value !== 'as' &&
    !(p.peek().value === '(' && p.afterGroup(1).value === 'as')
  );
}

/** A last hole, with no query after it, is the query. */
function atHiddenBody(p: Parser): boolean {
  const next = p.peek();
  return (
    (p.token.flags & OPAQUE) !== 0 &&
    next.value !== ',' &&
    ((next.flags & TERMINATOR) !== 0 || [')', 'union', 'order', 'limit', 'from', 'where'].includes(next.value))
  );
}

function parseHiddenCtes(p: Parser): Cte {
  const { token } = p;
  const name = takeIdentifier(p);
  const { span } = name;
  return {
    name,
    query: token.kind === 'hole' ? { kind: 'hole', index: holeIndex(token), span } : { kind: 'missing', span },
    span,
  };
}

function parseCte(p: Parser): Cte {
  const { start } = p.token;
  const name = p.atKind('string') ? takeIdentifier(p) : parseIdentifier(p, "a CTE's name");
  const columns = p.at('(') && !startsQuery(p) ? parseNameList(p) : undefined;
  if (p.eatAll('using', 'key')) skipGroup(p);
  if (p.eatAll('max', 'recursion', 'level')) p.next();
  if (!p.grammar.optionalAs || !p.at('(')) p.expect('as');
  if (!p.eatAll('not', 'materialized')) p.eat('materialized');
  const query = parseCteBody(p);
  const span = p.span(start);
  const addedColumns = p.at('search') || p.at('cycle') ? parseSearchAndCycle(p) : undefined;
  return { name, columns, query, addedColumns, span: addedColumns ? p.span(start) : span };
}

function parseCteBody(p: Parser): Query {
  const open = p.token;
  if (!p.eat('(')) {
    if (!p.atKind('hole')) p.fail("'('");
    const query = startsQuery(p) || p.atKind('hole') ? parseBareBody(p) : missing(p, "'('");
    if (p.peek().value === ',' || p.peek().value === 'select') p.eat(')');
    return query;
  }
  const query = atDataChange(p) ? parseWrite(p) : parseQuery(p);
  closeBracket(p, open);
  return query;
}

function parseBareBody(p: Parser): Query {
  const { token } = p;
  if (token.kind !== 'hole') return parseQuery(p);
  p.next();
  return { kind: 'hole', index: holeIndex(token), span: p.span(token.start) };
}

export function parseWrite(p: Parser): Query {
  const depth = p.descend();
  const statement = parseDataChange(p, undefined);
  p.depth = depth;
  return { kind: 'write', statement, span: statement.span };
}

function parseSearchAndCycle(p: Parser): Identifier[] {
  const added: Identifier[] = [];
  while (p.eat('search') || p.eat('cycle')) {
    if (!p.eatAll('depth', 'first', 'by')) p.eatAll('breadth', 'first', 'by');
    commaList(p, parseIdentifier);
    if (p.expect('set')) added.push(parseIdentifier(p));
    while (p.eat('to') || p.eat('default')) parseExpression(p);
    if (p.eat('using')) added.push(parseIdentifier(p));
  }
  return added;
}
