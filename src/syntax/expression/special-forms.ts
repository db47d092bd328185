import { atClause, bracketHoldsQuery, isName } from '../boundaries';
import { parseType, skipAngles } from '../data-type';
import { commaList, skipGroup, wordsSince } from '../lists';
import { makeIdentifier, parseIdentifier, parseIdentifierCall, parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import { parseSubquery } from '../query/query';
import { CONTEXTUAL, OPAQUE, PRECEDENCE, PRECEDENCE_MASK, RESERVED, TERMINATOR } from '../tokens/token';
import { LITERAL_TYPES, wordSet } from '../tokens/vocabulary';
import type { CaseExpression, Expression } from '../tree';
import { parseCall } from './call';
import { parseArray, parseBraces } from './constructors';
import { INTERVAL_UNITS } from './date-parts';
import { parseAbove, parseExpression, parseOperand } from './expression';
import { impliedCall, missing, operation, takeKeyword } from './nodes';
import { parsePrimary } from './primary';
import { parseColumnsStar } from './star';
import { parseOver } from './window';

const NILADIC = wordSet(
  'current_date current_time current_timestamp localtime localtimestamp current_user session_user',
);
const CASE_WORDS = wordSet('when else end');
const LONGEST_INTERVAL = 24;

/** An expression that begins with a keyword. Undefined when the word is an ordinary name after all. */
export function parseSpecialForm(p: Parser): Expression | undefined {
  const { value, start } = p.token;
  const next = p.peek();
  if (next.value === '.') return undefined;
  switch (value) {
    case 'null':
    case 'true':
    case 'false':
      p.next();
      return { kind: 'literal', type: value === 'null' ? 'null' : 'boolean', value, span: p.span(start) };
    case 'case':
      return parseCase(p);
    case 'end':
      return p.openCases > 0 || p.grammar.batches ? missing(p, 'an expression') : undefined;
    case 'not':
      return operation(p, p.next().value, [parseAbove(p, PRECEDENCE.not)], start);
    case 'exists':
      return parseExists(p);
    case 'interval':
      return atInterval(p) ? parseInterval(p) : undefined;
    case 'array':
    case 'struct':
    case 'map':
    case 'range':
      return parseConstructor(p);
    case 'default':
      return next.value === '(' || next.flags & PRECEDENCE_MASK ? undefined : takeKeyword(p);
    case 'identifier':
      return next.value === '(' ? parseIdentifierExpression(p) : undefined;
    case 'columns':
      return p.grammar.columnPatterns && next.value === '(' ? parseColumnsStar(p) : undefined;
    default:
      return parsePrefixWord(p) ?? parseTypedLiteral(p) ?? parseNiladic(p);
  }
}

function parsePrefixWord(p: Parser): Expression | undefined {
  const { value, start } = p.token;
  const next = p.peek();
  const beforeName = isName(next) && !(next.flags & (PRECEDENCE_MASK | CONTEXTUAL));
  switch (value) {
    case 'prior':
    case 'connect_by_root':
    case 'binary':
      if (!beforeName && !(value === 'binary' && next.kind === 'string') && !(value === 'prior' && next.value === '('))
        return undefined;
      return operation(p, p.next().value, [parseAbove(p, PRECEDENCE.power)], start);
    case 'approximate':
      if (!beforeName || p.peek(2).value !== '(') return undefined;
      p.next();
      return parseAbove(p, PRECEDENCE.suffix);
    case 'lambda':
      return beforeName &&
        (p.peek(2).value === ':' || p.peek(2).value === ',') &&
        p.grammar.lambdas &&
        p.grammar.jsonArrows
        ? parseKeywordLambda(p)
        : undefined;
    case 'next':
      if (!p.eatAll('next', 'value', 'for')) return undefined;
      parseQualifiedName(p, 'a sequence name');
      return { ...impliedCall(p, 'nextval', [], start), over: parseOver(p), span: p.span(start) };
    default:
      return undefined;
  }
}

function parseKeywordLambda(p: Parser): Expression {
  const { start } = p.next();
  const parameters = commaList(p, parseIdentifier);
  p.expect(':');
  return { kind: 'lambda', parameters, body: parseExpression(p), span: p.span(start) };
}

function parseNiladic(p: Parser): Expression | undefined {
  const { value } = p.token;
  return p.peek().value !== '(' && (NILADIC.has(value) || p.grammar.niladic.includes(value))
    ? takeKeyword(p)
    : undefined;
}

function parseTypedLiteral(p: Parser): Expression | undefined {
  const { value, start } = p.token;
  if (!LITERAL_TYPES.has(value) || !p.grammar.typedLiterals) return undefined;
  const hasPrecision = p.peek().value === '(' && p.peek(2).kind === 'number' && p.peek(3).value === ')';
  const distance = hasPrecision ? 4 : p.peek().value === 'precision' ? 2 : 1;
  const after = p.peek(distance);
  const hasZone = (after.value === 'with' || after.value === 'without') && p.peek(distance + 1).value === 'time';
  if (after.kind !== 'string' && !hasZone) return undefined;
  const type = parseType(p);
  return { kind: 'cast', operand: parsePrimary(p), type, safe: false, span: p.span(start) };
}

function parseExists(p: Parser): Expression | undefined {
  const { start, value } = p.token;
  if (p.peek().value !== '(') return undefined;
  p.next();
  // Spark also has a function of this name, which takes an array and a lambda.
  if (bracketHoldsQuery(p) || !holdsLambda(p) || p.peek().kind === 'hole' || p.peek().value === ')')
    return parseSubquery(p, 'exists', start);
  return parseCall(p, [makeIdentifier(p, value, false, p.span(start))], start);
}

function holdsLambda(p: Parser): boolean {
  return p.tokens.slice(p.index, Math.max(0, p.token.close)).some(({ value }) => value === '->');
}

function parseIdentifierExpression(p: Parser): Expression {
  const { start } = p.token;
  const name = parseIdentifierCall(p);
  return p.at('(') ? parseCall(p, name, start) : { kind: 'column', name, span: p.span(start) };
}

/** `ARRAY[…]`, `ARRAY(SELECT …)`, `MAP {…}`, and BigQuery's typed `ARRAY<T>[…]`, `STRUCT<…>(…)` and `RANGE<T> '…'`. */
function parseConstructor(p: Parser): Expression | undefined {
  const { value, start } = p.token;
  const next = p.peek().value;
  const isTyped =
    (next === '<' || next === '<>') &&
    (value === 'array' || value === 'struct' || (LITERAL_TYPES.has(p.peek(2).value) && p.peek(3).value === '>'));
  if (!isTyped && !(value === 'array' && (next === '[' || next === '(')) && !(value === 'map' && next === '{'))
    return undefined;
  p.next();
  const name = [makeIdentifier(p, value, false, p.span(start))];
  skipAngles(p);
  if (p.at('[')) return parseArray(p, start);
  if (p.at('{')) return parseBraces(p);
  if (value === 'array' && bracketHoldsQuery(p)) return parseSubquery(p, 'array', start);
  return p.at('(') ? parseCall(p, name, start) : parsePrimary(p);
}

function parseCase(p: Parser): CaseExpression {
  const { start } = p.next();
  p.openCases++;
  const operand = p.at('when') ? undefined : parseExpression(p);
  const branches: { when: Expression; then: Expression }[] = [];
  if (!p.at('when')) recoverInCase(p, 'WHEN');
  for (;;) {
    if (p.eat('when')) branches.push(parseBranch(p));
    else if (p.token.flags & OPAQUE) {
      const hidden = parsePrimary(p);
      branches.push({ when: hidden, then: p.eat('then') ? parseExpression(p) : hidden });
    } else if (p.at('else') || p.at('end') || !recoverInCase(p, 'WHEN, ELSE or END')) break;
  }
  const otherwise = p.eat('else') ? parseExpression(p) : undefined;
  if (!p.at('end')) recoverInCase(p, 'END');
  p.eat('end');
  p.openCases--;
  return { kind: 'case', operand, branches, otherwise, span: p.span(start) };
}

function parseBranch(p: Parser): { when: Expression; then: Expression } {
  const { start } = p.token;
  let when = parseExpression(p);
  while (p.token.flags & OPAQUE) when = operation(p, 'and', [when, parseExpression(p)], start);
  return { when, then: p.eat('then') ? parseExpression(p) : missing(p, 'THEN') };
}

/** Moves to the next word of this CASE, and says whether there was one. */
function recoverInCase(p: Parser, expected: string): boolean {
  p.fail(expected);
  while (!CASE_WORDS.has(p.token.value)) {
    if (p.atTerminator() || p.at(',') || p.at(')') || p.at('as') || atClause(p)) return false;
    p.skip();
  }
  return true;
}

/** A column may be called `interval`, so anything but a literal must be followed by a unit. */
function atInterval(p: Parser): boolean {
  const next = p.peek();
  if (next.kind === 'string' || next.kind === 'number' || next.kind === 'parameter' || next.flags & OPAQUE) return true;
  if ((next.value === '-' || next.value === '+') && p.peek(2).kind === 'string') return true;
  if (next.flags & PRECEDENCE_MASK && next.value !== '-' && next.value !== '+' && next.value !== '%') return false;
  let index = p.index + 1;
  for (let count = 0; count < LONGEST_INTERVAL; count++) {
    const token = p.tokenAt(index);
    if (count > 0 && INTERVAL_UNITS.has(token.value)) return true;
    if (token.value === 'case') return true;
    if (token.flags & (RESERVED | TERMINATOR) || token.value === ',' || token.value === ')') return false;
    index = Math.max(index, token.close) + 1;
  }
  return false;
}

function parseInterval(p: Parser): Expression {
  const { start } = p.next();
  const operands: Expression[] = [];
  do {
    // In `INTERVAL '1 day' + x`, the sum is outside the interval.
    operands.push(p.atKind('string') || p.token.flags & OPAQUE ? parsePrimary(p) : parseOperand(p));
    const { index, token } = p;
    if (!p.eatAny(INTERVAL_UNITS) && !(p.token.flags & OPAQUE && !p.atLineStart() && p.next())) break;
    skipGroup(p);
    if (p.at('to') && INTERVAL_UNITS.has(p.peek().value)) p.skipThrough(p.index + 1);
    skipGroup(p);
    operands.push({ kind: 'keyword', text: wordsSince(p, index), span: p.span(token.start) });
  } while (atFurtherUnit(p));
  return operation(p, 'interval', operands, start);
}

/** Spark's `INTERVAL 1 YEAR 2 MONTHS`. */
function atFurtherUnit(p: Parser): boolean {
  const distance = p.at('-') || p.at('+') ? 1 : 0;
  const { kind } = p.peek(distance);
  return (kind === 'number' || kind === 'string') && INTERVAL_UNITS.has(p.peek(distance + 1).value);
}
