import { isName, startsQuery } from '../boundaries';
import { bracketList, closeBracket, commaList } from '../lists';
import { parseAliasName, parseColumnName, parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import type { ColumnExpression, Expression, Identifier, StarExpression } from '../tree';
import { parseArgumentValue } from './arguments';
import { parseExpression } from './expression';
import { columnOf } from './nodes';

type Replacement = NonNullable<StarExpression['replace']>[number];
type Renaming = NonNullable<StarExpression['rename']>[number];

/** A star and its modifiers, after any qualifier has been read. */
export function parseStar(p: Parser, qualifier: readonly Identifier[], start: number): StarExpression {
  p.next();
  let exclude: ColumnExpression[] | undefined;
  let replace: Replacement[] | undefined;
  let rename: Renaming[] | undefined;
  let pattern: StarExpression['pattern'];
  for (;;) {
    if (atExclusion(p)) exclude = [...(exclude ?? []), ...parseExclusion(p)];
    else if (p.eat('replace')) replace = oneOrList(p, parseReplacement);
    else if (p.eat('rename')) rename = oneOrList(p, parseRenaming);
    else if ((p.at('ilike') || p.at('like')) && p.peek().kind === 'string') {
      pattern = { syntax: p.next().value === 'like' ? 'like' : 'ilike', text: p.next().text };
    } else if (p.atPair('similar', 'to') && p.peek(2).kind === 'string') {
      p.eatAll('similar', 'to');
      pattern = { syntax: 'regex', text: `^(?:${p.next().text})$` };
    } else break;
  }
  return { kind: 'star', qualifier, exclude, replace, rename, pattern, span: p.span(start) };
}

export function atExclusion(p: Parser): boolean {
  if (p.at('exclude')) return true;
  if (!p.at('except') || startsQuery(p, 1)) return false;
  return p.peek().value === '(' || (isName(p.peek()) && p.peek().value !== 'all');
}

export function parseExclusion(p: Parser): ColumnExpression[] {
  p.next();
  return oneOrList(p, parseColumnPath);
}

export function parseColumnPath(p: Parser): ColumnExpression {
  return columnOf(parseQualifiedName(p, 'a column name'));
}

function oneOrList<T>(p: Parser, item: (p: Parser) => T): T[] {
  return p.at('(') ? bracketList(p, item) : [item(p)];
}

function parseReplacement(p: Parser): Replacement {
  const expression = parseExpression(p);
  p.eat('as');
  return { expression, name: parseAliasName(p) };
}

export function parseRenaming(p: Parser): Renaming {
  const from = parseColumnName(p);
  p.eat('as');
  return { from, to: parseAliasName(p) };
}

/** DuckDB's `COLUMNS(*)`, `COLUMNS('regex')`, `COLUMNS(['a', 'b'])` and `COLUMNS(c -> …)`. */
export function parseColumnsStar(p: Parser): StarExpression {
  const { start } = p.next();
  const open = p.next();
  const [selector] = commaList(p, parseArgumentValue);
  closeBracket(p, open);
  const span = p.span(start);
  if (selector?.kind === 'star') return { ...selector, repeats: true, span };
  return { kind: 'star', qualifier: [], pattern: selector && patternOf(selector), repeats: true, span };
}

/** Undefined when the choice is made at run time, so that any column may be meant. */
function patternOf(selector: Expression): StarExpression['pattern'] {
  if (selector.kind === 'literal') return { syntax: 'regex', text: selector.value };
  const test = selector.kind === 'lambda' ? selector.body : selector;
  if (test.kind !== 'operation') return undefined;
  const texts = test.operands.flatMap((operand) => (operand.kind === 'literal' ? [operand.value] : []));
  if (texts[0] === undefined) return undefined;
  if (test.operator === 'like' || test.operator === 'ilike') return { syntax: test.operator, text: texts[0] };
  if (test.operator !== 'array') return undefined;
  return {
    syntax: 'regex',
    text: `^(?:${texts.map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|')})$`,
  };
}
