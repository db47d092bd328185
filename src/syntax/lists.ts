import { atClause, atStatementEnd, startsCte } from './boundaries';
import type { Parser } from './parser';
import { DOUBTFUL, OPAQUE, RESERVED, TERMINATOR, UNCLOSED, type Token } from './tokens/token';

type Rule<T> = (p: Parser) => T;

export function commaList<T>(p: Parser, item: Rule<T>): T[] {
  const items = [item(p)];
  while (p.eat(',')) {
    if (p.grammar.trailingCommas === 'anywhere' && (atClause(p) || p.at('for') || p.at(')') || p.atTerminator())) break;
    items.push(item(p));
  }
  return items;
}

/** `(a, b, …)` with at least one item. */
export function bracketList<T>(p: Parser, item: Rule<T>): T[] {
  const open = p.token;
  return p.expect('(') ? itemsUntilClose(p, open, item) : [];
}

/** A list, perhaps empty, in whichever kind of bracket opens here. */
export function optionalItems<T>(p: Parser, item: Rule<T>): T[] {
  const open = p.next();
  return p.eat(closerOf(open)) ? [] : itemsUntilClose(p, open, item);
}

/** `(item)`. */
export function bracketed<T>(p: Parser, item: Rule<T>): T {
  const open = p.token;
  const isOpen = p.expect('(');
  const result = item(p);
  if (isOpen) closeBracket(p, open);
  return result;
}

export function itemsUntilClose<T>(p: Parser, open: Token, item: Rule<T>): T[] {
  const items: T[] = [];
  let before: number;
  do {
    before = p.index;
    items.push(item(p));
  } while (continuesList(p, open) && p.index > before);
  closeBracket(p, open);
  return items;
}

/** Moves to the next item of a bracketed list, if there is one. A hole needs no comma beside it. */
export function continuesList(p: Parser, open: Token): boolean {
  const closer = closerOf(open);
  if (p.at(closer) || lostItsCloser(p, open)) return false;
  if (p.eat(',')) return !(p.at(closer) && (closer !== ')' || p.grammar.trailingCommas === 'anywhere'));
  if ((p.token.flags | p.previous.flags) & OPAQUE && !(p.token.flags & (RESERVED | TERMINATOR))) return true;
  p.fail(`',' or '${closer}'`);
  while (!p.at(',') && !atBracketEnd(p, open)) p.skip();
  return p.eat(',');
}

export function closeBracket(p: Parser, open: Token): void {
  const closer = closerOf(open);
  if (lostItsCloser(p, open) || p.expect(closer)) return;
  while (!atBracketEnd(p, open) && !(p.at(',') && !isTrusted(open))) p.skip();
  p.eat(closer);
}

/** Where to give up on a broken bracket: at its partner, or, if it may have none, at whatever plainly follows it. */
function atBracketEnd(p: Parser, open: Token): boolean {
  if (p.atTerminator()) return true;
  if (isTrusted(open)) return p.index >= open.close;
  return (
    p.at(')') || p.at(closerOf(open)) || p.at('as') || p.at('join') || atClause(p) || atStatementEnd(p) || startsCte(p)
  );
}

/** An unclosed quote took the rest of the line, and the closing bracket with it. */
function lostItsCloser(p: Parser, open: Token): boolean {
  return (p.previous.flags & UNCLOSED) !== 0 && !isTrusted(open) && !p.at(closerOf(open));
}

export function isTrusted(open: Token): boolean {
  return open.close >= 0 && (open.flags & DOUBTFUL) === 0;
}

function closerOf(open: Token): string {
  return open.value === '(' ? ')' : open.value === '[' ? ']' : '}';
}

/** Passes a bracket whose contents cannot carry lineage, if one opens here. */
export function skipGroup(p: Parser): boolean {
  if (!p.at('(')) return false;
  skipOption(p);
  return true;
}

/** Passes one token or bracket of options, and reports a bracket that has no partner. */
export function skipOption(p: Parser): void {
  if (p.at(')')) p.fail('the end of the statement');
  if (!p.at('(') || p.token.close >= 0) return p.skip();
  do p.skip();
  while (!atStatementEnd(p) && !p.at('select') && !p.at('as'));
  p.fail("')'");
}

export function skipToStatementEnd(p: Parser): void {
  while (!atStatementEnd(p)) skipOption(p);
}

/** The tokens read since an index, in lower case with single spaces. */
export function wordsSince(p: Parser, from: number): string {
  let text = '';
  for (let index = from; index < p.index; index++) {
    const token = p.tokenAt(index);
    const previous = p.tokenAt(index - 1);
    if (index > from && needsSpace(previous, token)) text += ' ';
    text += token.kind === 'string' ? `'${token.text}'` : token.value || token.text.toLowerCase();
  }
  return text;
}

function needsSpace(previous: Token, token: Token): boolean {
  if (previous.value === ',') return true;
  if (token.kind === 'symbol') return false;
  return previous.kind !== 'symbol' || (previous.end < token.start && previous.value !== '(' && previous.value !== '<');
}
