import { isName } from '../boundaries';
import { closeBracket, commaList, continuesList, itemsUntilClose, optionalItems } from '../lists';
import { parseIdentifier, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import type { Argument, Expression } from '../tree';
import { parseExpression } from './expression';
import { impliedCall, operation } from './nodes';

/** `[a, b]`, or DuckDB's `[f(x) FOR x IN list IF test]`. */
export function parseArray(p: Parser, start: number): Expression {
  const open = p.next();
  if (p.eat(']')) return operation(p, 'array', [], start);
  const first = parseExpression(p);
  if (p.eat('for')) {
    const values = parseComprehension(p, first);
    closeBracket(p, open);
    return impliedCall(p, 'list_transform', values, start);
  }
  if (continuesList(p, open))
    return operation(p, 'array', [first, ...itemsUntilClose(p, open, parseExpression)], start);
  closeBracket(p, open);
  return operation(p, 'array', [first], start);
}

function parseComprehension(p: Parser, element: Expression): Argument[] {
  const parameters = commaList(p, parseIdentifier);
  p.expect('in');
  const list = parseExpression(p);
  const bodies = p.eat('if') ? [element, parseExpression(p)] : [element];
  const span = p.span(element.span.start);
  return [{ value: list }, ...bodies.map((body): Argument => ({ value: { kind: 'lambda', parameters, body, span } }))];
}

/** `{'a': 1}`, Snowflake's `{*}`, or an ODBC escape such as `{fn now()}` and `{d '2020-01-01'}`. */
export function parseBraces(p: Parser): Expression {
  const open = p.token;
  const isEscape = ['fn', 'd', 't', 'ts'].includes(p.peek().value) && p.peek(2).kind !== 'symbol';
  if (!isEscape) return impliedCall(p, 'struct', optionalItems(p, parseEntry).flat(), open.start);
  p.skipThrough(p.index + 1);
  const value = parseExpression(p);
  closeBracket(p, open);
  return value;
}

function parseEntry(p: Parser): Argument[] {
  if ((p.atKind('string') || isName(p.token)) && p.peek().value === ':') {
    const name = takeIdentifier(p);
    p.next();
    return [{ name, value: parseExpression(p) }];
  }
  const key = { value: parseExpression(p) };
  return p.eat(':') ? [key, { value: parseExpression(p) }] : [key];
}
