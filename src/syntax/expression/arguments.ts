import { bracketHoldsQuery, isName, startsQuery } from '../boundaries';
import { parseType } from '../data-type';
import { bracketed, optionalItems, skipGroup } from '../lists';
import { parseIdentifier, parseQualifiedName, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { selectAllFrom } from '../query/nodes';
import { parseQuery, parseSubquery } from '../query/query';
import { CONTEXTUAL, PRECEDENCE_MASK } from '../tokens/token';
import type { Argument, Expression, Identifier, Query } from '../tree';
import { parseExpression } from './expression';
import { parseOrderItem } from './window';

export function parseArgument(p: Parser): Argument {
  if (p.at('variadic') && isName(p.peek())) p.next();
  const arrow = p.peek().value;
  const isNamed = (arrow === '=>' || arrow === ':=') && (p.atKind('word') || p.atKind('quoted'));
  const name = isNamed ? takeIdentifier(p) : undefined;
  if (isNamed) p.next();
  return { name, value: parseArgumentValue(p) };
}

/** An expression, or what only an argument may be: a lambda, a table or a query without its own brackets. */
export function parseArgumentValue(p: Parser): Expression {
  const { value, start } = p.token;
  if (p.grammar.lambdas && atLambda(p)) return parseLambda(p);
  switch (value) {
    case 'table':
      if (isName(p.peek()) || p.peek().value === '(') return parseTableArgument(p);
      break;
    case 'model':
    case 'connection':
      if (!isName(p.peek()) || p.peek().flags & (CONTEXTUAL | PRECEDENCE_MASK) || p.peek().value === 'desc') break;
      p.next();
      parseQualifiedName(p);
      return { kind: 'keyword', text: value, span: p.span(start) };
    case 'language':
      if (p.peek().kind === 'string' || p.peek().kind === 'number') p.next();
      break;
    case 'select':
    case 'with':
      return { kind: 'subquery', form: 'scalar', query: parseQuery(p), span: p.span(start) };
  }
  return parseExpression(p);
}

/** `TABLE t`, `TABLE(t)` or `TABLE(SELECT …)`, and how its rows are dealt out. */
function parseTableArgument(p: Parser): Expression {
  const { start } = p.next();
  const isFunction = p.at('(') && !startsQuery(p, 1) && p.peek(2).value === '(';
  if (isFunction) return bracketed(p, parseExpression);
  const table = bracketHoldsQuery(p)
    ? parseSubquery(p, 'table', start).query
    : p.at('(')
      ? bracketed(p, parseWholeTable)
      : parseWholeTable(p);
  if (p.eat('as')) {
    parseIdentifier(p);
    skipGroup(p);
  }
  p.eatAll('with', 'single', 'partition');
  if (p.eatAll('partition', 'by') || p.eatAll('distribute', 'by')) parseExpression(p);
  if (p.eatAll('order', 'by') || p.eatAll('sort', 'by')) {
    if (!skipGroup(p)) parseOrderItem(p);
  }
  return { kind: 'subquery', form: 'table', query: table, span: p.span(start) };
}

function parseWholeTable(p: Parser): Query {
  const { start } = p.token;
  const name = parseQualifiedName(p);
  return selectAllFrom({ kind: 'table', name, span: p.span(start) }, p.span(start));
}

function atLambda(p: Parser): boolean {
  let arrow = p.index + 1;
  if (p.at('(')) {
    arrow = p.token.close + 1;
    if (p.token.close < 0 || (p.grammar.jsonArrows && p.peek(2).value !== ',' && p.peek(2).value !== ')')) return false;
  } else if (!isName(p.token)) return false;
  else if (!p.grammar.jsonArrows && p.peek().kind === 'word' && !(p.peek().flags & PRECEDENCE_MASK))
    arrow = Math.max(p.index + 1, p.peek(2).close) + 1;
  if (p.tokenAt(arrow).value !== '->') return false;
  if (!p.grammar.jsonArrows) return true;
  // `j -> 'k'` and `j -> 0` read JSON, unless the body goes on to use the parameter.
  const { kind } = p.tokenAt(arrow + 1);
  return p.at('(') || (kind !== 'string' && kind !== 'number') || usesParameter(p, arrow + 2);
}

function usesParameter(p: Parser, from: number): boolean {
  for (let index = from; index < from + 8; index++) {
    const { value, text } = p.tokenAt(index);
    if (value === ',' || value === ')') return false;
    if (text === p.token.text) return !p.tokenAt(index + 1).value.startsWith('->');
  }
  return false;
}

function parseLambda(p: Parser): Expression {
  const { start } = p.token;
  const parameters = p.at('(') ? optionalItems(p, parseLambdaParameter) : [parseLambdaParameter(p)];
  p.expect('->');
  return { kind: 'lambda', parameters, body: parseExpression(p), span: p.span(start) };
}

function parseLambdaParameter(p: Parser): Identifier {
  const name = parseIdentifier(p, 'a parameter name');
  if (p.atKind('word')) parseType(p);
  return name;
}
