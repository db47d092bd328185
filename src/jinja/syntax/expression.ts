import { float } from '../value';
import { SyntaxFault, type Tokens } from './tokens';
import type { Argument, Comparison, Expression, Literal, Parameter } from './tree';

const MAX_NESTING = 100;
const CONSTANTS = new Map<string, Literal>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const COMPARISONS = new Set(['==', '!=', '<', '<=', '>', '>=', 'in']);
const PRECEDENCE = new Map(Object.entries({ '+': 1, '-': 1, '~': 2, '*': 3, '/': 3, '//': 3, '%': 3, '**': 4 }));
const NOT_TEST_ARGUMENTS = new Set(['else', 'or', 'and', 'if', 'is']);

/** An expression, or several with commas and no brackets. */
export function parseTuple(tokens: Tokens, parseItem: (tokens: Tokens) => Expression = parseExpression): Expression {
  const first = parseItem(tokens);
  if (!tokens.at(',')) return first;
  const items = [first];
  while (tokens.accept(',') && !tokens.atEnd() && !tokens.at(')') && !tokens.at('in') && !tokens.at('=')) {
    items.push(parseItem(tokens));
  }
  return { kind: 'tuple', start: first.start, end: tokens.previousEnd, items };
}

export function parseExpression(tokens: Tokens): Expression {
  if (isLoneValue(tokens)) return parsePrimary(tokens);
  let result = parseOr(tokens);
  while (tokens.accept('if')) {
    const condition = parseOr(tokens);
    const whenFalse = tokens.accept('else') ? nested(tokens, parseExpression) : undefined;
    result = {
      kind: 'conditional',
      start: result.start,
      end: tokens.previousEnd,
      condition,
      whenTrue: result,
      whenFalse,
    };
  }
  return result;
}

/** Most expressions are one name or string, and need not pass through every level of precedence. */
function isLoneValue(tokens: Tokens): boolean {
  const { kind, text } = tokens.current;
  if (kind === 'symbol' || kind === 'end' || (kind === 'name' && text === 'not')) return false;
  const next = tokens.peek();
  return next.kind === 'end' || (next.kind === 'symbol' && ',)]}:'.includes(next.text));
}

/** What stands on the left of `=` or of a loop's `in`. */
export function parseTarget(tokens: Tokens): Expression {
  return parseTuple(tokens, () => {
    if (tokens.accept('(')) {
      const inner = nested(tokens, parseTarget);
      tokens.expect(')');
      return inner;
    }
    const { text, start, end } = tokens.expectName();
    const subject: Expression = { kind: 'name', start, end, name: text };
    if (!tokens.accept('.')) return subject;
    const attribute = tokens.expectName();
    return { kind: 'attribute', start, end: attribute.end, subject, name: attribute.text };
  });
}

export function parseParameters(tokens: Tokens): Parameter[] {
  tokens.expect('(');
  return commaSeparated(tokens, ')', () => ({
    name: tokens.expectName().text,
    fallback: tokens.accept('=') ? parseExpression(tokens) : undefined,
  }));
}

/** `name(args)`, just after a `|`. */
export function parseFilter(tokens: Tokens, subject: Expression): Expression {
  const name = tokens.expectName().text;
  const args = tokens.at('(') ? parseArguments(tokens) : [];
  return { kind: 'filter', start: subject.start, end: tokens.previousEnd, subject, name, args };
}

export function parseOr(tokens: Tokens): Expression {
  let left = parseAnd(tokens);
  while (tokens.accept('or')) {
    const right = parseAnd(tokens);
    left = { kind: 'or', start: left.start, end: tokens.previousEnd, left, right };
  }
  return left;
}

function parseAnd(tokens: Tokens): Expression {
  let left = parseNot(tokens);
  while (tokens.accept('and')) {
    const right = parseNot(tokens);
    left = { kind: 'and', start: left.start, end: tokens.previousEnd, left, right };
  }
  return left;
}

function parseNot(tokens: Tokens): Expression {
  const { start } = tokens.current;
  if (!tokens.accept('not')) return parseComparison(tokens);
  const subject = nested(tokens, parseNot);
  return { kind: 'not', start, end: tokens.previousEnd, subject };
}

function parseComparison(tokens: Tokens): Expression {
  const first = parseBinary(tokens, 1);
  let rest: Comparison[] | undefined;
  for (let operator = acceptComparison(tokens); operator; operator = acceptComparison(tokens)) {
    (rest ??= []).push({ operator, right: parseBinary(tokens, 1) });
  }
  return rest ? { kind: 'compare', start: first.start, end: tokens.previousEnd, first, rest } : first;
}

function acceptComparison(tokens: Tokens): string | undefined {
  const { kind, text } = tokens.current;
  if (kind === 'string') return undefined;
  if (COMPARISONS.has(text)) return tokens.next().text;
  if (!tokens.accept('not')) return undefined;
  tokens.expect('in');
  return 'not in';
}

function parseBinary(tokens: Tokens, lowest: number): Expression {
  let left = parseFiltered(tokens);
  for (;;) {
    const precedence = tokens.current.kind === 'symbol' ? PRECEDENCE.get(tokens.current.text) : undefined;
    if (precedence === undefined || precedence < lowest) return left;
    const operator = tokens.next().text;
    const right = parseBinary(tokens, precedence + 1);
    left = { kind: 'binary', start: left.start, end: tokens.previousEnd, operator, left, right };
  }
}

function parseFiltered(tokens: Tokens): Expression {
  let result = parseUnary(tokens);
  for (;;) {
    if (tokens.accept('|')) result = parseFilter(tokens, result);
    else if (tokens.accept('is')) result = parseTest(tokens, result);
    else if (tokens.at('(')) result = parseCall(tokens, result);
    else return result;
  }
}

function parseTest(tokens: Tokens, subject: Expression): Expression {
  const negated = tokens.accept('not');
  const name = tokens.expectName().text;
  const args = tokens.at('(') ? parseArguments(tokens) : parseBareArgument(tokens);
  const { start } = subject;
  const test: Expression = { kind: 'test', start, end: tokens.previousEnd, subject, name, args };
  return negated ? { kind: 'not', start, end: test.end, subject: test } : test;
}

function parseBareArgument(tokens: Tokens): Argument[] {
  const { kind, text } = tokens.current;
  const present =
    kind === 'symbol' ? text === '[' || text === '{' : kind === 'name' ? !NOT_TEST_ARGUMENTS.has(text) : kind !== 'end';
  return present ? [{ keyword: undefined, value: parsePostfix(tokens) }] : [];
}

function parseUnary(tokens: Tokens): Expression {
  if (!tokens.at('-') && !tokens.at('+')) return parsePostfix(tokens);
  const { start, text } = tokens.next();
  const subject = nested(tokens, parseUnary);
  return { kind: text === '-' ? 'negate' : 'plus', start, end: tokens.previousEnd, subject };
}

function parsePostfix(tokens: Tokens): Expression {
  let result = parsePrimary(tokens);
  for (;;) {
    if (tokens.accept('.')) result = parseAttribute(tokens, result);
    else if (tokens.accept('[')) result = parseSubscript(tokens, result);
    else if (tokens.at('(')) result = parseCall(tokens, result);
    else return result;
  }
}

function parseAttribute(tokens: Tokens, subject: Expression): Expression {
  const { start } = subject;
  const { kind, end } = tokens.current;
  if (kind === 'integer') return { kind: 'item', start, end, subject, key: parsePrimary(tokens) };
  return { kind: 'attribute', start, end, subject, name: tokens.expectName().text };
}

function parseSubscript(tokens: Tokens, subject: Expression): Expression {
  const bounds: (Expression | undefined)[] = [];
  do bounds.push(tokens.at(':') || tokens.at(']') ? undefined : nested(tokens, parseTuple));
  while (bounds.length < 3 && tokens.accept(':'));
  const [key] = bounds;
  if (bounds.length === 1 && !key) tokens.fail('an index');
  tokens.expect(']');
  const { start } = subject;
  const end = tokens.previousEnd;
  return bounds.length === 1 && key
    ? { kind: 'item', start, end, subject, key }
    : { kind: 'slice', start, end, subject, bounds };
}

function parseCall(tokens: Tokens, callee: Expression): Expression {
  const args = parseArguments(tokens);
  return { kind: 'call', start: callee.start, end: tokens.previousEnd, callee, args };
}

function parseArguments(tokens: Tokens): Argument[] {
  tokens.expect('(');
  return commaSeparated(tokens, ')', parseArgument);
}

function parseArgument(tokens: Tokens): Argument {
  let keyword: string | undefined;
  if (tokens.at('*') || tokens.at('**')) keyword = tokens.next().text;
  else if (tokens.current.kind === 'name' && tokens.peek().kind === 'symbol' && tokens.peek().text === '=') {
    keyword = tokens.next().text;
    tokens.next();
  }
  return { keyword, value: parseExpression(tokens) };
}

function parsePrimary(tokens: Tokens): Expression {
  const { kind, text, start, end } = tokens.current;
  if (kind === 'symbol' || kind === 'end') return parseBracketed(tokens);
  tokens.next();
  if (kind === 'name') {
    const value = CONSTANTS.get(text);
    return value === undefined ? { kind: 'name', start, end, name: text } : { kind: 'literal', start, end, value };
  }
  if (kind === 'string') {
    let value = text;
    while (tokens.current.kind === 'string') value += tokens.next().text;
    return { kind: 'literal', start, end: tokens.previousEnd, value };
  }
  const number = Number(text.replaceAll('_', ''));
  return { kind: 'literal', start, end, value: kind === 'float' ? float(number) : number };
}

function parseBracketed(tokens: Tokens): Expression {
  const { start } = tokens.current;
  if (tokens.accept('[')) {
    const items = commaSeparated(tokens, ']', parseExpression);
    return { kind: 'list', start, end: tokens.previousEnd, items };
  }
  if (tokens.accept('{')) {
    const entries = commaSeparated(tokens, '}', parseEntry);
    return { kind: 'dict', start, end: tokens.previousEnd, entries };
  }
  if (!tokens.accept('(')) tokens.fail('an expression');
  if (tokens.accept(')')) return { kind: 'tuple', start, end: tokens.previousEnd, items: [] };
  const inner = nested(tokens, parseTuple);
  tokens.expect(')');
  return inner;
}

function parseEntry(tokens: Tokens): [Expression, Expression] {
  const key = parseExpression(tokens);
  tokens.expect(':');
  return [key, parseExpression(tokens)];
}

function commaSeparated<Item>(tokens: Tokens, closer: string, parseItem: (tokens: Tokens) => Item): Item[] {
  const items: Item[] = [];
  while (!tokens.accept(closer)) {
    items.push(nested(tokens, parseItem));
    if (!tokens.at(closer) && !tokens.accept(',')) tokens.fail(`"," or "${closer}"`);
  }
  return items;
}

function nested<Result>(tokens: Tokens, parse: (tokens: Tokens) => Result): Result {
  if (++tokens.nesting > MAX_NESTING) {
    throw new SyntaxFault(
      `The expression is nested more than ${MAX_NESTING} deep. Split it with {% set %}.`,
      tokens.current,
    );
  }
  const result = parse(tokens);
  tokens.nesting--;
  return result;
}
