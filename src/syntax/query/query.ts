import { startsQuery } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { missing } from '../expression/nodes';
import { closeBracket, optionalItems, skipGroup } from '../lists';
import { holeIndex, parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import { parseSimplifiedPivot } from '../relation/pivot';
import { parseAlias } from '../relation/alias';
import { OPAQUE, RESERVED, TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Expression, Query, SetOperation, SubqueryExpression } from '../tree';
import { selectAllFrom } from './nodes';
import { parseOrdering } from './ordering';
import { parsePipe } from './pipe';
import { parseFromFirst, parseSelect } from './select';
import { parseWith } from './with';

type SetOperator = Pick<SetOperation, 'operator' | 'all' | 'byName'>;

const SET_OPERATORS = wordSet('union intersect except minus');
const SET_MODES = wordSet('full left inner outer');

export function parseQuery(p: Parser): Query {
  const depth = p.descend();
  const { start } = p.token;
  const { openCases } = p;
  p.openCases = 0;
  let query: Query;
  if (p.at('with')) {
    const clause = parseWith(p);
    query = { kind: 'with', with: clause, body: parseQuery(p), span: p.span(start) };
  } else {
    query = continueQuery(p, parseTerm(p), start);
  }
  p.openCases = openCases;
  p.depth = depth;
  return query;
}

/** Whatever follows a query's first term: set operations, ordering and pipe steps. */
function continueQuery(p: Parser, first: Query, start: number): Query {
  if (p.at(')') || p.atTerminator()) return first;
  const { index } = p;
  const query = parseOrdering(p, parseSetOperations(p, first, start, false), start);
  if (p.at('|>')) return parsePipe(p, query, start);
  if (!atSetOperator(p) || p.index === index) return query;
  p.descend();
  return continueQuery(p, query, start);
}

export function parseSubquery(p: Parser, form: SubqueryExpression['form'], start: number): SubqueryExpression {
  return { kind: 'subquery', form, query: parseBracketedQuery(p), span: p.span(start) };
}

export function parseBracketedQuery(p: Parser): Query {
  const open = p.token;
  const isOpen = p.expect('(');
  const query = parseQuery(p);
  if (isOpen) closeBracket(p, open);
  return query;
}

/** In pipe syntax a query in brackets may be named, for the steps that follow. */
function parseBracketedTerm(p: Parser): Query {
  const { start } = p.token;
  const query = parseBracketedQuery(p);
  const after = p.peek(p.at('as') ? 2 : 1).value;
  const alias = p.atKind('word') && (after === '|>' || (after === 'union' && p.at('as'))) ? parseAlias(p) : undefined;
  const span = p.span(start);
  return alias ? selectAllFrom({ kind: 'derived', query, lateral: false, alias, span }, span) : query;
}

export function atSetOperator(p: Parser): boolean {
  let distance = 0;
  while (distance < 2 && SET_MODES.has(p.peek(distance).value)) distance++;
  return SET_OPERATORS.has(p.peek(distance).value);
}

/** INTERSECT binds more tightly than UNION and EXCEPT. */
function parseSetOperations(p: Parser, first: Query, start: number, onlyIntersect: boolean): Query {
  let left = first;
  let chain: (SetOperator & { readonly branches: Query[] }) | undefined;
  while (onlyIntersect ? p.at('intersect') : atSetOperator(p) || atHiddenSetOperator(p)) {
    const { operator, all, byName } = parseSetOperator(p);
    const rightStart = p.token.start;
    const term = p.at('with') ? parseQuery(p) : parseTerm(p);
    const right = operator !== 'intersect' && p.at('intersect') ? parseSetOperations(p, term, rightStart, true) : term;
    if (chain?.operator === operator && chain.all === all && chain.byName === byName) chain.branches.push(right);
    else {
      p.descend();
      chain = { operator, all, byName, branches: [left, right] };
    }
    const { branches } = chain;
    left = { kind: 'set', operator, all, byName, branches, orderBy: undefined, limit: undefined, span: p.span(start) };
  }
  return left;
}

/** A hole between two queries can only be a set operator, or end with one. */
function atHiddenSetOperator(p: Parser): boolean {
  if (p.atKind('hole')) return true;
  return p.previous.kind === 'hole' && (p.at('select') || (p.at('(') && startsQuery(p)));
}

export function parseSetOperator(p: Parser): SetOperator {
  if (!atSetOperator(p)) {
    if (p.atKind('hole') && p.peek().value === 'select') p.next();
    return { operator: 'union', all: true, byName: false };
  }
  let byName = false;
  while (p.eatAny(SET_MODES)) byName = true;
  const word = p.next().value;
  const all = !p.eat('distinct') && p.eat('all');
  p.eat('strict');
  if (p.eatAll('by', 'name') || p.eat('corresponding')) {
    byName = true;
    if (p.eat('on') || p.eat('by')) skipGroup(p);
  }
  if (p.atKind('hole') && p.peek().value === 'select') p.next();
  return { operator: word === 'union' || word === 'intersect' ? word : 'except', all, byName };
}

function parseTerm(p: Parser): Query {
  const { token } = p;
  switch (token.value) {
    case 'select':
      return parseSelect(p);
    case '(':
      return parseBracketedTerm(p);
    case 'values':
    case 'value':
      return parseValuesTerm(p);
    case 'from':
      return parseFromFirst(p);
    case 'table':
      p.next();
      return parseWholeTable(p, token.start);
    case 'pivot':
    case 'unpivot':
    case 'pivot_wider':
    case 'pivot_longer':
      return selectAllFrom(parseSimplifiedPivot(p), p.span(token.start));
  }
  if (!(token.flags & OPAQUE)) return missing(p, 'a query');
  if (p.peek().value === 'select' || p.peek().value === 'with' || p.peek().value === ',') {
    const clause = parseWith(p);
    return { kind: 'with', with: clause, body: parseQuery(p), span: p.span(token.start) };
  }
  if (p.peek().value === 'from') return parseSelect(p);
  if (token.kind !== 'hole') return parseWholeTable(p, token.start);
  p.next();
  return { kind: 'hole', index: holeIndex(token), span: p.span(token.start) };
}

function parseWholeTable(p: Parser, start: number): Query {
  const name = parseQualifiedName(p);
  const span = p.span(start);
  return selectAllFrom({ kind: 'table', name, span }, span);
}

/** Spark lets VALUES have an alias even where it is a whole query. */
function parseValuesTerm(p: Parser): Query {
  const query = parseValues(p);
  const alias = p.grammar.looseKeywords || p.afterGroup(1).value === ')' ? parseAlias(p) : undefined;
  if (!alias) return query;
  const span = p.span(query.span.start);
  return selectAllFrom({ kind: 'derived', query, lateral: false, alias, span }, span);
}

export function parseValues(p: Parser): Query {
  const { start } = p.next();
  const rows = [parseRow(p)];
  while (atAnotherRow(p)) {
    p.eat(',');
    rows.push(parseRow(p));
  }
  if (p.grammar.trailingCommas === 'anywhere' && p.peek().value !== 'values') p.eat(',');
  return { kind: 'values', rows, orderBy: undefined, limit: undefined, span: p.span(start) };
}

function atAnotherRow(p: Parser): boolean {
  if (!p.at(',')) return p.atKind('hole') || (p.previous.kind === 'hole' && p.at('('));
  const next = p.peek();
  const isTrailing = next.value === ')' || (next.flags & (TERMINATOR | RESERVED)) !== 0;
  return next.value !== 'values' && !(isTrailing && p.grammar.trailingCommas === 'anywhere');
}

function parseRow(p: Parser): readonly Expression[] {
  if (p.atPair('row', '(')) p.next();
  if (p.atPair('(', ')')) return optionalItems(p, parseExpression);
  const row = parseExpression(p);
  if (row.kind === 'operation' && row.operator === 'row') return row.operands;
  return row.kind === 'call' && row.name[0]?.span.end === row.span.start && row.arguments.length > 1
    ? row.arguments.map(({ value }) => value)
    : [row];
}
