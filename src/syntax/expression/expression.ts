import { bracketHoldsQuery } from '../boundaries';
import { bracketList, skipGroup } from '../lists';
import { parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import { parseSubquery } from '../query/query';
import { POSTFIX, PRECEDENCE, PRECEDENCE_MASK } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Expression } from '../tree';
import { operation } from './nodes';
import { parsePlainColumn } from './plain-column';
import { parsePostfix } from './postfix';
import { parsePrimary } from './primary';

const SPELLINGS: ReadonlyMap<string, string> = new Map([
  ['==', '='],
  ['!=', '<>'],
  ['^=', '<>'],
  ['!<', '>='],
  ['!>', '<='],
  ['mod', '%'],
  ['regexp', 'rlike'],
  ['some', 'any'],
  ['isnull', 'is null'],
  ['notnull', 'is not null'],
]);
const SPLIT_OPERATORS = wordSet('<= >= <> != !< !>');
const NEGATABLE = wordSet('in between like ilike rlike regexp similar glob null');
const IS_TESTS = wordSet('null true false unknown document normalized nan');
export const NORMAL_FORMS = wordSet('nfc nfd nfkc nfkd');
const JSON_KINDS = wordSet('value scalar array object');
const AFTER_STAR = wordSet(', ) from except exclude');
const ENDS_ITEM = wordSet(', ) from ;');

export function parseExpression(p: Parser): Expression {
  return parseAbove(p, 0);
}

/** An expression that stops before a comparison, IN, AND or OR. */
export function parseOperand(p: Parser): Expression {
  return parseAbove(p, PRECEDENCE.comparison);
}

/** An expression of operators that bind more tightly than `floor`. */
export function parseAbove(p: Parser, floor: number): Expression {
  const depth = p.descend();
  const { start } = p.token;
  let left = parsePlainColumn(p) ?? parsePrimary(p);
  if (p.token.flags & POSTFIX) left = parsePostfix(p, left, start);
  for (;;) {
    const precedence = p.token.flags & PRECEDENCE_MASK;
    if (precedence <= floor) break;
    const combined = parseInfix(p, left, start, precedence);
    if (combined === undefined) break;
    left = combined;
    p.descend();
  }
  p.depth = depth;
  return left;
}

/** Undefined when the word here turns out not to be an operator. */
function parseInfix(p: Parser, left: Expression, start: number, precedence: number): Expression | undefined {
  const { kind, value } = p.token;
  if (kind === 'word' && value !== 'and' && value !== 'or') {
    if (precedence === PRECEDENCE.comparison) return parsePredicate(p, left, start);
    if (precedence === PRECEDENCE.suffix) return parseSuffix(p, left, start);
    if (value === 'operator' ? p.peek().value !== '(' : endsItem(p)) return undefined;
  }
  if (left.kind === 'hole' && value === '*' && AFTER_STAR.has(p.peek().value)) return undefined;
  if (precedence === PRECEDENCE.comparison) {
    const negates = value === '!' && !atSplitOperator(p);
    return negates ? parsePredicate(p, left, start) : parseComparison(p, left, start, spelling(p));
  }
  const operands = [left, parseRight(p, precedence)];
  while (p.token.value === value) operands.push(parseRight(p, precedence));
  return operation(p, SPELLINGS.get(value) ?? value, operands, start);
}

/** An operator, and the operand after it. */
function parseRight(p: Parser, precedence: number): Expression {
  if (p.next().value === 'operator') skipGroup(p);
  if (p.at('*') && AFTER_STAR.has(p.peek().value)) p.fail('an expression');
  return parseAbove(p, precedence);
}

/** A word such as `div` or `glob` at the end of a select item is its alias. */
function endsItem(p: Parser): boolean {
  return ENDS_ITEM.has(p.peek().value) || p.peek().kind === 'end';
}

/** T-SQL allows a space inside `>=`, `<>`, `!=` and their kin. */
function atSplitOperator(p: Parser): boolean {
  return p.grammar.batches && p.token.value.length === 1 && SPLIT_OPERATORS.has(p.token.value + p.peek().value);
}

function spelling(p: Parser): string {
  const value = atSplitOperator(p) ? p.next().value + p.next().value : p.next().value;
  if (value === '<=>' && !p.grammar.customOperators) return 'is not distinct from';
  return value === '=' ? value : (SPELLINGS.get(value) ?? value);
}

function parseComparison(p: Parser, left: Expression, start: number, operator: string): Expression {
  const isQuantified =
    (p.at('any') || p.at('all') || p.at('some')) && (p.peek().value === '(' || p.peek().value === 'unnest');
  const name = isQuantified ? `${operator} ${spelling(p)}` : operator;
  const operands = isQuantified ? [left, ...parseSet(p)] : [left, parseOperand(p)];
  if (p.at('escape') && !endsItem(p)) {
    p.next();
    operands.push(parseOperand(p));
  }
  return operation(p, name, operands, start);
}

function parsePredicate(p: Parser, left: Expression, start: number): Expression | undefined {
  const isNegated = p.at('not') || p.at('!');
  if (isNegated) {
    if (p.at('!') && p.grammar.customOperators) return operation(p, p.next().value, [left], start);
    // `DEFAULT 0 NOT NULL` is a constraint; only where `x NOT NULL` is a test does it belong to the expression.
    if (!NEGATABLE.has(p.peek().value) || (p.peek().value === 'null' && !p.grammar.postfixNotNull)) return undefined;
    p.next();
  }
  const not = isNegated ? 'not ' : '';
  switch (p.token.value) {
    case 'is':
      return parseIs(p, left, start);
    case 'null':
      p.next();
      return operation(p, 'is not null', [left], start);
    case 'isnull':
    case 'notnull':
      return p.peek().value === '(' ? undefined : operation(p, spelling(p), [left], start);
    case 'in':
      if (p.peek().value === 'boolean' || p.peek().value === 'natural') return undefined;
      p.next();
      return operation(p, `${not}in`, [left, ...parseSet(p)], start);
    case 'between':
      return parseBetween(p, left, start, `${not}between`);
    case 'similar':
      return p.eatAll('similar', 'to') ? parseComparison(p, left, start, `${not}similar to`) : undefined;
    case 'member':
      return p.eatAll('member', 'of') ? parseComparison(p, left, start, 'member of') : undefined;
    case 'sounds':
      return p.eatAll('sounds', 'like') ? parseComparison(p, left, start, 'sounds like') : undefined;
    default:
      if (endsItem(p) && !p.at('like') && !p.at('ilike')) return undefined;
      return parseComparison(p, left, start, not + spelling(p));
  }
}

function parseBetween(p: Parser, left: Expression, start: number, operator: string): Expression {
  p.next();
  const isSymmetric = !p.eat('asymmetric') && p.eat('symmetric');
  const operands = [left, parseOperand(p)];
  if (p.expect('and')) operands.push(parseOperand(p));
  return operation(p, isSymmetric ? `${operator} symmetric` : operator, operands, start);
}

/** The right side of IN, ANY or ALL. */
function parseSet(p: Parser): Expression[] {
  if (bracketHoldsQuery(p)) return [parseSubquery(p, 'list', p.token.start)];
  if (!p.at('(')) return [parseOperand(p)];
  return bracketList(p, parseExpression);
}

function parseIs(p: Parser, left: Expression, start: number): Expression {
  p.next();
  const is = p.eat('not') || p.eat('!') ? 'is not' : 'is';
  if (p.eatAll('distinct', 'from')) return operation(p, `${is} distinct from`, [left, parseOperand(p)], start);
  p.eatAny(NORMAL_FORMS);
  const test = p.eatAny(IS_TESTS);
  if (test !== undefined) return operation(p, `${is} ${test}`, [left], start);
  if (p.eat('json')) {
    p.eatAny(JSON_KINDS);
    if (p.eatAll('with', 'unique') || p.eatAll('without', 'unique') || p.eat('unique')) p.eat('keys');
    return operation(p, `${is} json`, [left], start);
  }
  if (p.eat('of') && skipGroup(p)) return operation(p, `${is} of`, [left], start);
  if (p.atKind('hole') || p.atKind('parameter')) return operation(p, is, [left, parseOperand(p)], start);
  p.fail('NULL, TRUE, FALSE or DISTINCT FROM');
  return operation(p, is, [left], start);
}

function parseSuffix(p: Parser, left: Expression, start: number): Expression | undefined {
  if (p.eatAll('at', 'time', 'zone'))
    return operation(p, 'at time zone', [left, parseAbove(p, PRECEDENCE.suffix)], start);
  if (p.eatAll('at', 'local')) return operation(p, 'at local', [left], start);
  if (endsItem(p) || !p.eat('collate')) return undefined;
  const { start: nameStart } = p.token;
  const name = p.atKind('string')
    ? p.next().text
    : parseQualifiedName(p, 'a collation')
        .map(({ text }) => text)
        .join('.');
  return operation(p, 'collate', [left, { kind: 'keyword', text: name.toLowerCase(), span: p.span(nameStart) }], start);
}
