import { parseType } from '../data-type';
import { closeBracket } from '../lists';
import { atNameAfterDot, parseQualifiedName, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { POSTFIX } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Access, Expression, Identifier } from '../tree';
import { parseCall } from './call';
import { parseExpression } from './expression';
import { operation, takeKeyword } from './nodes';
import { atOuterJoinMark, parsePrimary } from './primary';
import { parseStar } from './star';

type Step = Access['steps'][number];

const SUBSCRIPT_WRAPPERS = wordSet('offset ordinal safe_offset safe_ordinal');
const SIMPLE_JSON_PATH = /^\$(?:\.\w+)+$/;

/** Fields, subscripts, JSON paths, method calls and `::` casts after a value. */
export function parsePostfix(p: Parser, base: Expression, start: number): Expression {
  let value = base;
  while (p.token.flags & POSTFIX) {
    const extended = parseOnePostfix(p, value, start);
    if (extended === undefined) break;
    value = extended;
    p.descend();
  }
  return value;
}

function parseOnePostfix(p: Parser, base: Expression, start: number): Expression | undefined {
  switch (p.token.value) {
    case '::':
    case '?::':
      return parseCastOperator(p, base, start);
    case '(':
      if (!atOuterJoinMark(p)) return undefined;
      p.skip();
      return base;
    case '[':
      return access(p, base, [parseSubscript(p)], start);
    case '.':
      return parseDotted(p, base, start);
    case ':':
      if (!p.grammar.colonPaths || (base.kind === 'literal' && base.type !== 'string')) return undefined;
      p.next();
      return access(p, base, [p.at('[') ? parseSubscript(p) : parseFieldName(p)], start);
    default:
      return p.grammar.jsonArrows ? parseArrow(p, base, start) : undefined;
  }
}

function parseCastOperator(p: Parser, operand: Expression, start: number): Expression {
  const safe = p.next().value === '?::';
  // T-SQL has no such cast: `geography::Point(…)` calls a type's method.
  if (p.grammar.batches && operand.kind === 'column' && p.peek().value === '(') {
    return parseCall(p, [...operand.name, takeIdentifier(p)], start);
  }
  const type = parseType(p);
  return { kind: 'cast', operand, type, safe, span: p.span(start) };
}

function access(p: Parser, base: Expression, steps: readonly Step[], start: number, asText?: boolean): Access {
  if (base.kind !== 'access' || base.asText) return { kind: 'access', base, steps, asText, span: p.span(start) };
  return { kind: 'access', base: base.base, steps: [...base.steps, ...steps], asText, span: p.span(start) };
}

function parseDotted(p: Parser, base: Expression, start: number): Expression {
  p.next();
  if (p.at('*')) {
    const star = parseStar(p, [], start);
    return base.kind === 'column' ? { ...star, qualifier: base.name } : { ...star, of: base };
  }
  if (p.eat('(')) {
    const name = parseQualifiedName(p, 'a function name');
    p.expect(')');
    return p.at('(') ? parseMethod(p, base, name, start) : base;
  }
  const isMethod = atNameAfterDot(p) && p.peek().value === '(' && p.peek(2).value !== '+';
  return isMethod ? parseMethod(p, base, [takeIdentifier(p)], start) : access(p, base, [parseFieldName(p)], start);
}

/** `x.f(a)` is `f(x, a)`. */
function parseMethod(p: Parser, receiver: Expression, name: readonly Identifier[], start: number): Expression {
  const call = parseCall(p, name, start);
  if (call.kind !== 'call') return operation(p, 'method', [receiver, call], start);
  return { ...call, arguments: [{ value: receiver }, ...call.arguments] };
}

function parseFieldName(p: Parser): string {
  if (atNameAfterDot(p) || p.atKind('string') || p.atKind('parameter') || (p.at('*') && p.touches()))
    return p.next().text;
  p.fail('a field name');
  return '';
}

function parseSubscript(p: Parser): Step {
  const open = p.next();
  const step = p.atPair('*', ']') || p.at(']') ? parseWildcard(p) : parseIndexOrSlice(p);
  closeBracket(p, open);
  if (step.kind === 'literal' && step.type === 'string') return step.value;
  const isWrapped = step.kind === 'call' && SUBSCRIPT_WRAPPERS.has(step.name[0]?.text.toLowerCase() ?? '');
  return isWrapped ? (step.arguments[0]?.value ?? step) : step;
}

function parseWildcard(p: Parser): Expression {
  if (p.at('*')) return takeKeyword(p);
  if (!p.grammar.colonPaths) p.fail('a subscript');
  return { kind: 'keyword', text: '*', span: p.emptySpan() };
}

function parseIndexOrSlice(p: Parser): Expression {
  const { start } = p.token;
  const bounds = p.at('::') || (p.at(':') && !p.grammar.colonPaths) ? [] : [parseExpression(p)];
  if (bounds[0] && !p.at(':')) return bounds[0];
  while (p.eat(':') || p.eat('::')) {
    if (p.atPair('-', ':')) p.next();
    if (!p.at(']') && !p.at(':')) bounds.push(parseExpression(p));
  }
  return operation(p, 'slice', bounds, start);
}

/** `->`, `->>`, `#>` and `#>>`. */
function parseArrow(p: Parser, base: Expression, start: number): Expression {
  const arrow = p.next().value;
  const key = parsePrimary(p);
  const steps = key.kind === 'literal' && key.type === 'string' ? pathSteps(arrow, key.value) : [key];
  return access(p, base, steps, start, arrow.endsWith('>>') || undefined);
}

function pathSteps(arrow: string, path: string): string[] {
  if (arrow.startsWith('#')) return path.replace(/[{}"\s]/g, '').split(',');
  return SIMPLE_JSON_PATH.test(path) ? path.split('.').slice(1) : [path.replace(/^\$\./, '')];
}
