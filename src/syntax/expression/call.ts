import { atBareAlias, isName } from '../boundaries';
import { parseType } from '../data-type';
import { bracketed, closeBracket, commaList, continuesList, isTrusted, skipGroup, wordsSince } from '../lists';
import { parseAliasName } from '../names';
import type { Parser } from '../parser';
import type { Token } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Argument, Expression, Identifier, OrderItem } from '../tree';
import { parseArgument } from './arguments';
import { markDatePart } from './date-parts';
import { NORMAL_FORMS, parseExpression, parseOperand } from './expression';
import { takeKeyword } from './nodes';
import { parseOrderBy, parseOver } from './window';

interface CallParts {
  readonly functionName: string;
  readonly values: Argument[];
  distinct: true | undefined;
  orderBy: readonly OrderItem[] | undefined;
  filter: Expression | undefined;
  modifiers: string | undefined;
}

const CASTS = wordSet('cast try_cast safe_cast parse try_parse convert try_convert');
/** Functions whose arguments may be separated by words, as in `SUBSTRING(x FROM 1 FOR 2)`. */
const WORDY_FUNCTIONS = wordSet('extract date_part substring substr mid trim btrim ltrim rtrim overlay position');
const SEPARATORS = wordSet('from for placing in similar escape');
const TRIM_SIDES = wordSet('leading trailing both');
const NAMES_FIELDS = wordSet('struct row xmlforest xmlattributes predict');
const TAKES_OPTIONS = /^(?:jsonb?_|xml|openrowset$|openjson$|weight_string$|match$|ai_generate_)/;

/** A call, from its opening bracket. */
export function parseCall(p: Parser, name: readonly Identifier[], start: number): Expression {
  const functionName = name.length === 1 ? p.previous.value : (name.at(-1)?.text.toLowerCase() ?? '');
  if (name.length === 1 && CASTS.has(functionName) && isCast(p, functionName)) return parseCast(p, functionName, start);
  const open = p.next();
  const parts = callParts(functionName, []);
  parts.distinct = p.eat('distinct') || undefined;
  if (p.at('all') && p.peek().value !== ')' && p.peek().value !== ',') p.next();
  if (!p.at(')') || parts.distinct) parseArguments(p, open, parts);
  closeBracket(p, open);
  markDatePart(p, functionName, parts.values);
  return finishCall(p, name, parts, start);
}

export function callParts(functionName: string, values: Argument[]): CallParts {
  return { functionName, values, distinct: undefined, orderBy: undefined, filter: undefined, modifiers: undefined };
}

/** What follows a call's brackets. */
export function finishCall(p: Parser, name: readonly Identifier[], parts: CallParts, start: number): Expression {
  while (p.atKind('word') && parseCallSuffix(p, parts));
  if (p.atKind('hole') && p.peek().value === 'over') {
    p.next();
    addModifier(p, parts, p.index - 1);
  }
  const over = parseOver(p);
  const { values, distinct, orderBy, filter, modifiers } = parts;
  return { kind: 'call', name, arguments: values, distinct, orderBy, filter, over, modifiers, span: p.span(start) };
}

function parseArguments(p: Parser, open: Token, parts: CallParts): void {
  if (WORDY_FUNCTIONS.has(parts.functionName)) parseWordyArguments(p, parts);
  else if (!p.atPair('order', 'by')) parseOneArgument(p, parts);
  for (let before = -1; p.index > before;) {
    while (!p.at(',') && !p.at(')') && parseArgumentSuffix(p, open, parts));
    before = p.index;
    if (!continuesList(p, open)) break;
    parseOneArgument(p, parts);
  }
}

function parseOneArgument(p: Parser, { functionName, values }: CallParts): void {
  const isKeyword = values.length === 0 && p.at('name') && functionName.startsWith('xml') && isName(p.peek());
  if (isKeyword) p.next();
  if (isKeyword || (values.length === 1 && functionName.startsWith('normalize') && NORMAL_FORMS.has(p.token.value))) {
    values.push({ name: undefined, value: takeKeyword(p) });
    return;
  }
  if (p.atKind('word') && (p.peek().kind !== 'symbol' || p.at('order')) && TAKES_OPTIONS.test(functionName)) {
    if (p.atPair('null', 'on') || p.atPair('absent', 'on') || p.at('returning') || p.at('order')) return;
    if (p.at('key') || p.at('document') || p.at('content') || p.at('bulk')) p.next();
  }
  values.push(parseArgument(p));
}

function parseWordyArguments(p: Parser, parts: CallParts): void {
  const { functionName, values } = parts;
  if (functionName.endsWith('trim') && p.peek().value !== ')' && p.peek().value !== ',')
    parts.modifiers = p.eatAny(TRIM_SIDES);
  const isField = functionName === 'extract' && p.atKind('word');
  if (isField || (functionName === 'date_part' && p.atKind('word') && p.peek().value === 'from')) {
    values.push({ name: undefined, value: takeKeyword(p) });
    skipGroup(p);
  } else if (!p.at('from')) {
    values.push({ name: undefined, value: functionName === 'position' ? parseOperand(p) : parseExpression(p) });
  }
  while (p.eatAny(SEPARATORS)) values.push({ name: undefined, value: parseExpression(p) });
}

/** What may follow an argument inside the brackets. */
function parseArgumentSuffix(p: Parser, open: Token, parts: CallParts): boolean {
  const { index } = p;
  const { functionName, values } = parts;
  if (p.atPair('order', 'by')) parts.orderBy = parseOrderBy(p);
  else if (p.at('where') && isTrusted(open)) parts.filter = parseWhere(p);
  else if (p.eatAll('having', 'max') || p.eatAll('having', 'min')) {
    parts.orderBy = [{ descending: p.previous.value === 'max', expression: parseExpression(p) }];
  } else if (
    p.at('as')
      ? NAMES_FIELDS.has(functionName) || (p.grammar.namedFields && isTrusted(open))
      : functionName === 'struct' && atBareAlias(p)
  ) {
    p.eat('as');
    const last = values.pop();
    const name = parseAliasName(p);
    if (last) values.push({ name, value: last.value });
  } else if (skipModifier(p)) addModifier(p, parts, index);
  else return TAKES_OPTIONS.test(functionName) && parseOption(p, parts);
  return true;
}

function parseWhere(p: Parser): Expression {
  p.eat('where');
  return parseExpression(p);
}

function skipModifier(p: Parser): boolean {
  if (skipNullTreatment(p)) return true;
  if (p.eat('limit') || p.eat('separator') || p.eat('using')) commaList(p, parseExpression);
  else if (p.eatAll('on', 'overflow')) while (!p.at(')') && !p.atTerminator()) p.next();
  else return false;
  return true;
}

function skipNullTreatment(p: Parser): boolean {
  return (p.at('ignore') || p.at('respect')) && p.eatAll(p.token.value, 'nulls');
}

/** The SQL/JSON and XML functions have many clauses, of which few hold a value. */
function parseOption(p: Parser, parts: CallParts): boolean {
  const { index } = p;
  if (p.atTerminator() || p.at('from') || p.at('select')) return false;
  if (p.eat(':') || p.eat('value') || p.eat('passing') || p.eat('default')) {
    if (p.eat('by')) p.next();
    parts.values.push({ name: undefined, value: parseExpression(p) });
  } else {
    p.skip();
    addModifier(p, parts, index);
  }
  return true;
}

function addModifier(p: Parser, parts: CallParts, from: number): void {
  const words = wordsSince(p, from);
  parts.modifiers = parts.modifiers === undefined ? words : `${parts.modifiers} ${words}`;
}

/** What may follow the closing bracket, before OVER. */
function parseCallSuffix(p: Parser, parts: CallParts): boolean {
  const { index } = p;
  switch (p.token.value) {
    case 'within':
      if (!p.eatAll('within', 'group')) return false;
      parts.orderBy = bracketed(p, parseOrderBy);
      return true;
    case 'filter':
      if (p.peek().value !== '(') return false;
      p.next();
      parts.filter = bracketed(p, parseWhere);
      return true;
    case 'against':
      if (parts.functionName !== 'match') return false;
      p.next();
      parts.values.push({ name: undefined, value: bracketed(p, parseSearchText) });
      return true;
    case 'from':
      if (parts.functionName !== 'nth_value' || !['over', 'ignore', 'respect'].includes(p.peek(2).value)) return false;
      p.skipThrough(index + 1);
      break;
    default:
      if (!skipNullTreatment(p)) return false;
  }
  addModifier(p, parts, index);
  return true;
}

function parseSearchText(p: Parser): Expression {
  const text = parseOperand(p);
  while (p.atKind('word')) p.next();
  return text;
}

/** PARSE and CONVERT are also ordinary functions, as PostgreSQL's `convert(bytes, 'UTF8', 'LATIN1')` is. */
function isCast(p: Parser, functionName: string): boolean {
  if (functionName === 'cast') return true;
  if (functionName.endsWith('parse')) return p.grammar.convert === 'type-first';
  return !functionName.endsWith('convert') || p.grammar.convert !== 'function';
}

function parseCast(p: Parser, functionName: string, start: number): Expression {
  const open = p.next();
  const isConvert = functionName !== 'cast' && functionName.endsWith('convert');
  const leadingType = isConvert && (p.grammar.convert === 'type-first' || atTypeArgument(p)) ? parseType(p) : undefined;
  if (leadingType) p.expect(',');
  const operand = parseExpression(p);
  if (!leadingType && !p.eat(',') && !(isConvert && p.eat('using'))) p.expect('as');
  const type = leadingType ?? parseType(p);
  while (p.eat('format') || p.eat('using') || (isConvert && p.eat(','))) parseExpression(p);
  if (p.eat('rename') || p.eat('add')) p.expect('fields');
  if (p.eat('collate')) p.next();
  closeBracket(p, open);
  return { kind: 'cast', operand, type, safe: functionName.includes('_'), span: p.span(start) };
}

/** Tells `CONVERT(varchar(10), x)` from `CONVERT(x, char)` where the dialect is not known. */
function atTypeArgument(p: Parser): boolean {
  return (
    p.grammar.convert === 'either' &&
    /^(?:n?(?:var)?char|(?:big|small|tiny)?int|date(?:time2?)?|decimal|numeric|float|bit|money)$/.test(p.token.value)
  );
}
