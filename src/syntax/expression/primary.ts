import { bracketHoldsQuery, isName } from '../boundaries';
import { itemsUntilClose } from '../lists';
import {
  atKeywordAsName,
  atNameAfterDot,
  holeIndex,
  makeIdentifier,
  parseAliasName,
  splitPath,
  takeIdentifier,
  takePlaceholder,
} from '../names';
import type { Parser } from '../parser';
import { parseSubquery } from '../query/query';
import { CONTEXTUAL, PRECEDENCE, PRECEDENCE_MASK, RESERVED, SPECIAL_FORM, STATEMENT_WORD } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Argument, Expression, Identifier } from '../tree';
import { callParts, finishCall, parseCall } from './call';
import { parseArray, parseBraces } from './constructors';
import { parseAbove, parseExpression } from './expression';
import { impliedCall, missing, operation } from './nodes';
import { parseSpecialForm } from './special-forms';
import { parseColumnsStar, parseStar } from './star';

const PREFIX_OPERATORS = wordSet('- + ~ ! **');
const COLUMN_NUMBER = /^\$\d+$/;
/** T-SQL's `$action` and its kin are columns, though they look like variables. */
const DOLLAR_COLUMN = /^\$(?:action|identity|rowguid|node_id|edge_id|from_id|to_id)$/i;
const JOIN_FOLLOWERS = wordSet('join outer');

export function parsePrimary(p: Parser): Expression {
  const { token } = p;
  switch (token.kind) {
    case 'word':
      return parseWord(p);
    case 'quoted':
    case 'dynamic':
      return parseNamed(p);
    case 'number':
      p.next();
      return { kind: 'literal', type: 'number', value: token.text, span: p.span(token.start) };
    case 'string':
      return parseString(p);
    case 'hole':
      return startsDynamicName(p) ? parseNamed(p) : parseHole(p);
    case 'parameter':
      return parseParameter(p);
    case 'symbol':
      return parseSymbol(p);
    default:
      return missing(p, 'an expression');
  }
}

function parseWord(p: Parser): Expression {
  const { flags } = p.token;
  const special = flags & SPECIAL_FORM ? parseSpecialForm(p) : undefined;
  if (special) return special;
  const isKeyword =
    flags & RESERVED ? !atKeywordAsName(p) : flags & (CONTEXTUAL | STATEMENT_WORD) && beginsSomethingElse(p);
  return isKeyword ? missing(p, 'an expression') : parseNamed(p);
}

/** Whether a word that could name a column plainly begins the next join, clause or statement instead. */
function beginsSomethingElse(p: Parser): boolean {
  const next = p.peek();
  if (JOIN_FOLLOWERS.has(next.value) && !p.at('end'))
    return ['left', 'right', 'full', 'inner', 'cross', 'natural'].includes(p.token.value);
  if (p.at('limit')) return next.kind === 'number';
  if (p.at('join') || p.at('qualify') || p.at('update')) return isName(next) && !(next.flags & PRECEDENCE_MASK);
  return (p.at('insert') || p.at('merge')) && next.value === 'into' && p.atLineStart();
}

/** A hole that OVER or the like follows is a call of something unknown. */
function parseHole(p: Parser): Expression {
  const token = p.next();
  const hole = { kind: 'hole', index: holeIndex(token), span: p.span(token.start) } as const;
  const isCall =
    p.at('over') ||
    p.atPair('within', 'group') ||
    p.atPair('filter', '(') ||
    (p.peek().value === 'nulls' && !p.at('desc') && !p.at('asc'));
  return isCall
    ? finishCall(
        p,
        [makeIdentifier(p, token.text, false, hole.span, true)],
        callParts('', [{ value: hole }]),
        token.start,
      )
    : hole;
}

function startsDynamicName(p: Parser): boolean {
  return (p.peek().value === '.' || p.peek().value === '(') && p.touches(1);
}

/** A column, a qualified star or a call. */
function parseNamed(p: Parser): Expression {
  const { start } = p.token;
  const first = takeIdentifier(p);
  if (first.quoted && p.eat('uescape')) p.next();
  const name = first.quoted && p.grammar.pathNames ? splitPath(p, first) : [first];
  while (p.at('.') || (p.at('..') && !p.inBody) || (p.at('!') && atMethod(p))) {
    if (p.next().value === '..') name.push(makeIdentifier(p, '', false, p.emptySpan()));
    if (atNameAfterDot(p)) name.push(takeIdentifier(p));
    else if (p.at('*')) return parseStar(p, name, start);
    else if (p.atKind('parameter')) return parseDollarPart(p, name, start);
    else return halfTypedName(p, start);
  }
  if (p.at('(') && !atOuterJoinMark(p) && (p.touches() || name.length === 1 || !bracketHoldsQuery(p)))
    return parseCall(p, name, start);
  return { kind: 'column', name, span: name.length === 1 ? first.span : p.span(start) };
}

/** Snowflake's `model!predict(…)`. */
function atMethod(p: Parser): boolean {
  return p.touches() && p.touches(1) && isName(p.peek());
}

export function atOuterJoinMark(p: Parser): boolean {
  return p.peek().value === '+' && p.peek(2).value === ')';
}

function halfTypedName(p: Parser, start: number): Expression {
  p.fail("a name after '.'");
  return { kind: 'missing', span: p.span(start) };
}

function parseDollarPart(p: Parser, qualifier: Identifier[], start: number): Expression {
  const { text } = p.token;
  if (COLUMN_NUMBER.test(text)) {
    p.next();
    return { kind: 'position', qualifier, index: Number(text.slice(1)), span: p.span(start) };
  }
  const part = takeIdentifier(p);
  const name = [...qualifier, DOLLAR_COLUMN.test(text) ? { ...part, dynamic: undefined } : part];
  return { kind: 'column', name, span: p.span(start) };
}

function parseParameter(p: Parser): Expression {
  const { text, start } = p.token;
  const isColumn = p.grammar.dollarColumns ? COLUMN_NUMBER.test(text) : p.grammar.batches && DOLLAR_COLUMN.test(text);
  if (isColumn) return parseDollarPart(p, [], start);
  if (startsDynamicName(p) && !text.startsWith('@') && !COLUMN_NUMBER.test(text)) return parseNamed(p);
  p.next();
  return { kind: 'parameter', text, span: p.span(start) };
}

/** Strings side by side are one string, except where the second would be an alias. */
function parseString(p: Parser): Expression {
  const { start, text } = p.next();
  let value = text;
  while (p.atKind('string') && p.grammar.typedLiterals) value += p.next().text;
  if (p.eat('uescape')) p.next();
  return { kind: 'literal', type: 'string', value, span: p.span(start) };
}

function parseSymbol(p: Parser): Expression {
  const { value, start, flags } = p.token;
  if (value === '(') return parseBrackets(p);
  if (p.atPair('*', 'columns') && p.peek(2).value === '(') return parseUnpackedColumns(p);
  if (value === '$' && p.grammar.batches) return parseMoney(p);
  if (value === '*') return parseStar(p, [], start);
  if (value === '[') return parseArray(p, start);
  const text = takePlaceholder(p);
  if (text !== undefined) return { kind: 'parameter', text, span: p.span(start) };
  if (value === '{') return parseBraces(p);
  if (value === '#' && p.peek().kind === 'number') {
    p.next();
    return { kind: 'position', qualifier: [], index: Number(p.next().text), span: p.span(start) };
  }
  const isCustom =
    p.grammar.customOperators && (flags & PRECEDENCE_MASK) === PRECEDENCE.other && /^(?:@|\|+\/|!!|[#?])/.test(value);
  if (!PREFIX_OPERATORS.has(value) && !isCustom) return missing(p, 'an expression');
  p.next();
  return operation(p, value === '!' ? 'not' : value, [parseAbove(p, PRECEDENCE.power)], start);
}

/** DuckDB's `*COLUMNS(…)` spreads the columns in place, as a plain star does. */
function parseUnpackedColumns(p: Parser): Expression {
  const { start } = p.next();
  return { ...parseColumnsStar(p), repeats: undefined, span: p.span(start) };
}

/** T-SQL's `$-1` and `$.5`. */
function parseMoney(p: Parser): Expression {
  const { start } = p.next();
  while (p.touches() && (p.eat('-') || p.eat('+') || p.eat('.')));
  const value = p.atKind('number') ? p.next().text : '0';
  return { kind: 'literal', type: 'number', value, span: p.span(start) };
}

/** A subquery, a row, or one value in brackets. */
function parseBrackets(p: Parser): Expression {
  const open = p.token;
  if (bracketHoldsQuery(p)) return parseSubquery(p, 'scalar', open.start);
  p.next();
  const fields = itemsUntilClose(p, open, parseField);
  const [first] = fields;
  if (first && fields.length === 1) return first.value;
  if (fields.some(({ name }) => name)) return impliedCall(p, 'struct', fields, open.start);
  const values = fields.map(({ value }) => value);
  return operation(p, 'row', values, open.start);
}

function parseField(p: Parser): Argument {
  const value = parseExpression(p);
  return {
    name:
      p.grammar.namedFields && p.at('as') && (p.peek(2).value === ')' || p.peek(2).value === ',') && p.eat('as')
        ? parseAliasName(p)
        : undefined,
    value,
  };
}
