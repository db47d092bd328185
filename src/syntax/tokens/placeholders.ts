import * as Char from './characters';
import type { Scanner } from './scanner';
import { OPAQUE, RESERVED } from './token';
import { knownSpelling } from './vocabulary';

const HOLE = /\uE000\d+\uE001/y;
/** `${x}`, `&{x}`, sqlcmd's `$(x)`, a format string's `{x}` and the Snowflake CLI's `<% x %>`. */
const PLACEHOLDER = /[$&]\{[^{}\r\n]{0,200}\}|\$\(\w+\)|\{[a-zA-Z_][\w.]*\}|<%\s*[\w.]+\s*%>/y;
const VARIABLE = /@@?(?!@)(?:[\w$#@\u00a1-\u1fff\u3001-\udfff]+|`[^`\r\n]*`|'[^'\r\n]*')|\$\w+/y;
const STAGE =
  /@(?:[\w~%$.&]|[^\0-\xa0]|"[^"\r\n]*"|\{\{[^{}\r\n]*\}\}|\{\w+\})+(?:\/(?:\{\{[^{}\r\n]*\}\}|[^\s,;()])*)?/y;

/** Where the hole or placeholder at an offset ends, or that offset if there is none. */
export function endOfPlaceholder(s: Scanner, at: number): number {
  const code = s.code(at);
  if (code === Char.HOLE_START) return Char.endOfMatch(HOLE, s.text, at);
  if (code === Char.OPEN_BRACE && s.code(at + 1) === code) {
    const close = s.find('}}', at + 2);
    return close < 0 ? at : close + 2;
  }
  const mayOpen = code === Char.DOLLAR || code === Char.OPEN_BRACE || code === Char.AMPERSAND || code === Char.LESS;
  return mayOpen ? Char.endOfMatch(PLACEHOLDER, s.text, at) : at;
}

/** A hole or placeholder at `at`, with any letters that touch it on either side. */
export function scanTemplated(s: Scanner, at: number): boolean {
  const firstEnd = endOfPlaceholder(s, at);
  if (firstEnd === at || isKeyword(s.text.slice(s.position, at))) return false;
  let end = firstEnd;
  for (let previous = at; previous < end;) {
    previous = end;
    const wordEnd = Char.endOfWord(s.text, end);
    if (!isKeyword(s.text.slice(end, wordEnd))) end = endOfPlaceholder(s, wordEnd);
  }
  if (s.position < at || end > firstEnd) s.pushText('dynamic', end, OPAQUE);
  else s.pushText(s.code(at) === Char.HOLE_START ? 'hole' : 'parameter', end, OPAQUE);
  return true;
}

/** Whitespace control in a template can leave a keyword touching a hole. */
function isKeyword(word: string): boolean {
  return ((knownSpelling(word.toLowerCase())?.flags ?? 0) & RESERVED) !== 0;
}

/** `@x`, `@@x`, `$x`, `$1`, or a stage with its path. */
export function scanSigil(s: Scanner): boolean {
  let end = s.grammar.stages ? Char.endOfMatch(STAGE, s.text, s.position) : s.position;
  if (end === s.position) end = Char.endOfMatch(VARIABLE, s.text, s.position);
  if (end === s.position) return false;
  if (s.code(s.position) === Char.AT || !scanTemplated(s, end)) s.pushText('parameter', end);
  return true;
}

/** Skips `{% … %}` and `{# … #}`. */
export function skipTemplateTag(s: Scanner): boolean {
  const mark = s.text.charAt(s.position + 1);
  const close = mark === '%' || mark === '#' ? s.find(`${mark}}`, s.position + 2) : -1;
  if (close >= 0) s.position = close + 2;
  return close >= 0;
}
