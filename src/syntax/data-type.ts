import { isName } from './boundaries';
import { skipGroup, wordsSince } from './lists';
import type { Parser } from './parser';
import { OPAQUE } from './tokens/token';
import { wordSet } from './tokens/vocabulary';
import type { TypeName } from './tree';

const INTERVAL_FIELDS = wordSet('year month day hour minute second');
const SECOND_WORDS: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  ['double', wordSet('precision')],
  ['national', wordSet('character char varchar')],
  ['long', wordSet('varchar varbinary')],
  ['signed', wordSet('integer int')],
  ['unsigned', wordSet('integer int')],
]);
const TAKES_VARYING = wordSet('character char nchar bit binary');
const NUMBER_SUFFIXES = wordSet('unsigned signed zerofill');
const ANGLE_DEPTH: ReadonlyMap<string, number> = new Map([
  ['<', 1],
  ['>', -1],
  ['>>', -2],
  ['>>>', -3],
]);

export function parseType(p: Parser): TypeName {
  const { index, token } = p;
  if (token.kind === 'word' && isName(token) && p.peek().value === ')')
    return { text: p.next().value, span: p.span(token.start) };
  if (isName(token) || token.flags & OPAQUE || token.kind === 'parameter' || p.atPair('union', '(')) skipType(p);
  else p.fail('a type');
  return { text: wordsSince(p, index), span: p.span(token.start) };
}

function skipType(p: Parser): void {
  const { value } = p.next();
  while (p.at('.') && isName(p.peek())) p.skipThrough(p.index + 1);
  const secondWords = SECOND_WORDS.get(value);
  if (secondWords) p.eatAny(secondWords);
  if (TAKES_VARYING.has(p.previous.value)) p.eat('varying');
  if (
    value === 'array' ||
    value === 'struct' ||
    value === 'map' ||
    value === 'range' ||
    value === 'table' ||
    value === 'uniontype'
  )
    skipAngles(p);
  skipGroup(p);
  if (value === 'interval') skipIntervalFields(p);
  if (p.at('%') && (p.peek().value === 'type' || p.peek().value === 'rowtype')) p.skipThrough(p.index + 1);
  skipTimeZone(p);
  while (p.eatAny(NUMBER_SUFFIXES));
  if (p.eatAll('character', 'set') || p.eat('charset')) p.next();
  p.eat('array');
  while (p.at('[') && (p.peek().value === ']' || (p.peek().kind === 'number' && !p.grammar.colonPaths))) p.skip();
}

function skipTimeZone(p: Parser): boolean {
  if (!p.at('with') && !p.at('without')) return false;
  return p.eatAll(p.token.value, 'time', 'zone') || p.eatAll('with', 'local', 'time', 'zone');
}

function skipIntervalFields(p: Parser): void {
  if (!p.eatAny(INTERVAL_FIELDS)) return;
  skipGroup(p);
  if (p.eat('to') && p.eatAny(INTERVAL_FIELDS)) skipGroup(p);
}

/** Passes `<…>`, as in `ARRAY<STRUCT<a INT>>`. */
export function skipAngles(p: Parser): void {
  if (p.eat('<>') || !p.at('<')) return;
  let depth = 0;
  do {
    depth += ANGLE_DEPTH.get(p.token.value) ?? 0;
    p.skip();
  } while (depth > 0 && !p.atTerminator() && !p.at(')') && !p.at('select'));
  if (depth > 0) p.fail("'>'");
}
