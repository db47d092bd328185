import * as Char from './characters';
import type { Scanner } from './scanner';
import { UNCLOSED } from './token';

const STRING_PREFIX = /^(?:[nebxr]|rb|br|u&|_[a-z\d]+)$/i;
/** On one line and with no escape, so the same in every dialect. */
const PLAIN_STRING = /'[^'\\\r\n]*'(?!')/y;
const DOLLAR_TAG = /\$(?:[a-zA-Z_\u00c0-\udfff][\w\u00c0-\udfff]*)?\$/y;
const PLAIN_BRACKET_NAME = /\[[\p{L}_#][\p{L}\d_ #$-]*\]/uy;
const AFTER_STRING = /[\s,;)\]}|:+=<>!.]|--|\/[*/]|(?:as|from|language)\b|$/iy;
const ESCAPED: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', '\\': '\\', "'": "'", '"': '"' };

/** `N'…'`, `E'…'`, `r"…"`, `_utf8'…'` and the like, where the word at the current position ends at `quoteAt`. */
export function scanPrefixedString(s: Scanner, quoteAt: number): boolean {
  const quote = s.code(quoteAt);
  if (quote !== Char.QUOTE && quote !== Char.DOUBLE_QUOTE) return false;
  const prefix = s.text.slice(s.position, quoteAt).toLowerCase();
  if (!STRING_PREFIX.test(prefix)) return false;
  if (quote === Char.DOUBLE_QUOTE && s.grammar.doubleQuotes === 'name' && prefix !== 'u&') return false;
  // Even a raw string cannot end with a backslash where there are triple quotes to use instead.
  const isRaw = prefix.length <= 2 && prefix.includes('r') && !s.grammar.tripleQuotes;
  scanQuoted(s, quoteAt, prefix === 'e' || (s.grammar.backslashEscapes && !isRaw));
  return true;
}

export function scanQuoted(s: Scanner, quoteAt: number, backslashEscapes: boolean): void {
  const plainEnd = Char.endOfMatch(PLAIN_STRING, s.text, quoteAt);
  if (plainEnd > quoteAt) return s.push('string', plainEnd, s.text.slice(quoteAt + 1, plainEnd - 1), '', 0);
  const quote = s.text.charAt(quoteAt);
  const isString = quote === "'" || (quote === '"' && s.grammar.doubleQuotes === 'string');
  const isTriple = isString && s.grammar.tripleQuotes && s.text.startsWith(quote.repeat(3), quoteAt);
  const backslashes = backslashEscapes && (isString || s.grammar.pathNames);
  scanUntil(s, isString ? 'string' : 'quoted', quoteAt, isTriple ? quote.repeat(3) : quote, backslashes);
}

export function scanBracketName(s: Scanner): boolean {
  const { bracketNames } = s.grammar;
  if (bracketNames === 'never') return false;
  if (bracketNames === 'when-plain') {
    const previous = s.tokens.at(-1);
    const isTouching = previous?.end === s.position && (previous.kind !== 'symbol' || /[)\]]/.test(previous.value));
    const isPlain = Char.endOfMatch(PLAIN_BRACKET_NAME, s.text, s.position) > s.position;
    if (isTouching || previous?.value === 'array' || !isPlain) return false;
  }
  scanUntil(s, 'quoted', s.position, ']', false);
  return true;
}

export function scanDollarString(s: Scanner): boolean {
  const bodyStart = s.grammar.dollarQuotes ? Char.endOfMatch(DOLLAR_TAG, s.text, s.position) : s.position;
  if (bodyStart === s.position) return false;
  const tag = s.text.slice(s.position, bodyStart);
  const close = s.find(tag, bodyStart);
  if (close < 0) {
    s.report(`This string is never closed. Expected ${tag}.`, bodyStart);
    s.push('string', s.text.length, s.text.slice(bodyStart), '', 0);
  } else {
    s.push('string', close + tag.length, s.text.slice(bodyStart, close), '', 0);
  }
  return true;
}

function scanUntil(s: Scanner, kind: 'string' | 'quoted', quoteAt: number, closer: string, backslashes: boolean): void {
  const { text } = s;
  const closeCode = closer.charCodeAt(0);
  const from = quoteAt + closer.length;
  let firstBreak = -1;
  let hasEscapes = false;
  let at = from;
  const limit = s.find(closer, from) < 0 ? Char.endOfLine(text, from) : text.length;
  for (; at < limit; at++) {
    const code = text.charCodeAt(at);
    if (code === closeCode && closer.length > 1) {
      if (text.startsWith(closer, at)) break;
    } else if (
      code === closeCode
        ? s.code(at + 1) === closeCode
        : code === Char.BACKSLASH && (backslashes || escapesApostrophe(s, at))
    ) {
      hasEscapes = true;
      at++;
    } else if (code === closeCode) break;
    else if (firstBreak < 0 && Char.isLineBreak(code)) firstBreak = at;
  }
  if (at >= limit || (firstBreak >= 0 && closer.length === 1 && opensAnother(s, at))) {
    const end = firstBreak < 0 ? limit : firstBreak;
    s.report(`This ${kind === 'string' ? 'string' : 'quoted name'} is never closed. Expected ${closer}.`, end);
    return s.push(kind, end, text.slice(from, end), '', UNCLOSED);
  }
  const raw = text.slice(from, at);
  s.push(kind, at + closer.length, hasEscapes ? unescape(raw, closer, backslashes) : raw, '', 0);
}

/** Whether a quote on a later line looks like the start of its own string, so that the earlier one was left open. */
function opensAnother(s: Scanner, quoteAt: number): boolean {
  AFTER_STRING.lastIndex = quoteAt + 1;
  return !AFTER_STRING.test(s.text);
}

function unescape(raw: string, quote: string, backslashes: boolean): string {
  let text = '';
  let copied = 0;
  for (let at = 0; at + 1 < raw.length; at++) {
    const character = raw.charAt(at);
    const next = raw.charAt(at + 1);
    const isDoubled = character === quote && next === quote;
    const meaning = isDoubled ? quote : backslashes && character === '\\' ? ESCAPED[next] : undefined;
    if (meaning === undefined) continue;
    text += raw.slice(copied, at) + meaning;

    copied = ++at + 1;
  }
  return text + raw.slice(copied);
}

/** Where the dialect is not known, the quote in `'it\'s'` can only be escaped. */
function escapesApostrophe(s: Scanner, at: number): boolean {
  return s.grammar.guessesEscapes && s.code(at + 1) === Char.QUOTE && Char.isLetter(s.code(at + 2));
}
