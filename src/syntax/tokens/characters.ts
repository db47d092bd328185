import { HOLE_CLOSE, HOLE_OPEN } from '../../text/fragment';

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
export const DOUBLE_QUOTE = 34;
export const HASH = 35;
export const DOLLAR = 36;
export const AMPERSAND = 38;
export const QUOTE = 39;
export const STAR = 42;
export const MINUS = 45;
export const DOT = 46;
export const SLASH = 47;
export const COLON = 58;
export const LESS = 60;
export const AT = 64;
export const OPEN_SQUARE = 91;
export const BACKSLASH = 92;
export const BACKTICK = 96;
export const OPEN_BRACE = 123;
export const HOLE_START = HOLE_OPEN.charCodeAt(0);
const REST_OF_LINE = /[^\r\n]*/y;
const HOLE_END = HOLE_CLOSE.charCodeAt(0);

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

/** Anything beyond ASCII that is not a space counts as a letter, which admits CJK and emoji. */
export function isLetter(code: number): boolean {
  if (code < 128) return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95;
  return code >= 128 && code !== HOLE_START && code !== HOLE_END && !isWideSpace(code);
}

export function isWordPart(code: number): boolean {
  return isLetter(code) || isDigit(code);
}

export function isLineBreak(code: number): boolean {
  return code === LINE_FEED || code === CARRIAGE_RETURN;
}

export function isSpace(code: number): boolean {
  return code <= 32 || (code >= 128 && isWideSpace(code));
}

/** No-break, typographic, zero-width and ideographic spaces, and the byte-order mark. */
function isWideSpace(code: number): boolean {
  if (code < 0x2000) return code === 0xa0 || code === 0x85 || code === 0x1680;
  if (code <= 0x2060) return code <= 0x200b || code === 0x2028 || code === 0x2029 || code === 0x202f || code >= 0x205f;
  return code === 0x3000 || code === 0xfeff;
}

export function endOfLine(text: string, from: number): number {
  return endOfMatch(REST_OF_LINE, text, from);
}

export function endOfWord(text: string, from: number): number {
  let at = from;
  while (at < text.length && isWordPart(text.charCodeAt(at))) at++;
  return at;
}

/** Where a sticky pattern that matches at `from` ends, or `from` if it does not match. */
export function endOfMatch(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}
