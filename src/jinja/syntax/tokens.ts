import { intern, perName } from '../../support/intern';
import type { Span } from '../../text/span';
import { TemplateError } from '../value';

export interface Token extends Span {
  readonly kind: 'name' | 'string' | 'integer' | 'float' | 'symbol' | 'end';
  /** Decoded, for a string. */
  readonly text: string;
}

export class SyntaxFault extends TemplateError {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

const UNICODE_NAME = /[\p{L}_][\p{L}\p{N}\p{M}_]*/uy;
const FLOAT = /\d[\d_]*(?:\.\d[\d_]*(?:e[+-]?\d+)?|e[+-]?\d+)/iy;
const INTEGER = /0x[\da-f_]+|0o[0-7_]+|0b[01_]+|\d[\d_]*/iy;
const LONE_SYMBOLS = '(),.[]|:~';
const LONGEST_NAME = 100;
const PAIRS = new Set(['**', '//', '==', '!=', '<=', '>=']);
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5})|([0-7]{1,3})|([^]))/g;
const ESCAPED: ReadonlyMap<string, string> = new Map(
  Object.entries({
    n: '\n',
    t: '\t',
    r: '\r',
    a: '\x07',
    b: '\b',
    f: '\f',
    v: '\v',
    '\\': '\\',
    "'": "'",
    '"': '"',
    '\n': '',
  }),
);

/** The tokens of one tag, read on demand. The closing delimiter is the `end` token. */
export class Tokens {
  current: Token;
  previousEnd: number;
  /** How deep the parser is, to keep it within the stack. */
  nesting = 0;
  private openBraces = 0;
  private following: Token | undefined = undefined;

  constructor(
    private readonly text: string,
    start: number,
    private readonly closer: '}}' | '%}',
  ) {
    this.previousEnd = start;
    this.current = this.read(start);
  }

  next(): Token {
    const token = this.current;
    if (token.kind === 'end') return token;
    this.previousEnd = token.end;
    this.current = this.peek();
    this.following = undefined;
    return token;
  }

  peek(): Token {
    return (this.following ??= this.current.kind === 'end' ? this.current : this.read(this.current.end));
  }

  /** Whether the current token is this word or symbol. */
  at(text: string): boolean {
    const { current } = this;
    return current.kind !== 'string' && current.text === text;
  }

  atEnd(): boolean {
    return this.current.kind === 'end';
  }

  accept(text: string): boolean {
    const { current } = this;
    if (current.kind === 'string' || current.text !== text) return false;
    this.next();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(`"${text}"`);
  }

  expectName(): Token {
    return this.current.kind === 'name' ? this.next() : this.fail('a name');
  }

  expectEnd(): void {
    if (this.current.text === '' || !this.atEnd()) this.fail(`"${this.closer}"`);
  }

  fail(expected: string): never {
    const { start, end } = this.current;
    const found = start === end ? 'no more of the tag' : `"${this.text.slice(start, Math.min(end, start + 30))}"`;
    throw new SyntaxFault(`Expected ${expected}, but found ${found}.`, { start, end });
  }

  private read(from: number): Token {
    const { text } = this;
    let start = from;
    let code = codeAt(text, start);
    while (code === 32 || (code !== 0 && isSpace(code))) code = codeAt(text, ++start);
    let end = start;
    for (let next = code; isLetter(next) || (end > start && isDigit(next));) next = codeAt(text, ++end);
    if (end > start && codeAt(text, end) < 128)
      return { kind: 'name', text: intern(text.slice(start, end)), start, end };
    const first = text.charAt(start);
    if (first === "'" || first === '"') return this.readString(start, first);
    if (isDigit(code)) {
      const fraction = text[start - 1] === '.' ? undefined : this.match(FLOAT, 'float', start);
      const number = fraction ?? this.match(INTEGER, 'integer', start);
      if (number) return number;
    }
    return (
      (code > 127 || end > start ? this.match(UNICODE_NAME, 'name', start) : undefined) ?? this.readSymbol(start, first)
    );
  }

  private readSymbol(start: number, first: string): Token {
    if (LONE_SYMBOLS.includes(first) && first !== '') return { kind: 'symbol', text: first, start, end: start + 1 };
    const pair = intern(this.text.slice(start, start + 2));
    // An `end` with no text is a tag that was never closed.
    if (first === '' || pair === '{{' || pair === '{%') return { kind: 'end', text: '', start, end: start };
    if (this.openBraces === 0 || this.closer === '%}') {
      if (pair === this.closer) return { kind: 'end', text: pair, start, end: start + 2 };
      if ((first === '-' || first === '+') && this.text.startsWith(this.closer, start + 1)) {
        return { kind: 'end', text: intern(first + this.closer), start, end: start + 3 };
      }
    }
    if (first === '{') this.openBraces++;
    else if (first === '}' && this.openBraces > 0) this.openBraces--;
    const text = PAIRS.has(pair) ? pair : first;
    return { kind: 'symbol', text, start, end: start + text.length };
  }

  private readString(start: number, quote: string): Token {
    const { text } = this;
    let end = text.indexOf(quote, start + 1);
    while (end >= 0 && isEscaped(text, end)) end = text.indexOf(quote, end + 1);
    if (end < 0) return { kind: 'symbol', text: quote, start, end: start + 1 };
    const raw = text.slice(start + 1, end);
    return { kind: 'string', text: raw.length > LONGEST_NAME ? decode(raw) : decodeName(raw), start, end: end + 1 };
  }

  private match(pattern: RegExp, kind: Token['kind'], start: number): Token | undefined {
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    const end = pattern.lastIndex;
    return { kind, text: intern(this.text.slice(start, end)), start, end };
  }
}

/** Reading past the end of a text would cost a function its compiled code. */
function codeAt(text: string, offset: number): number {
  return offset >= 0 && offset < text.length ? text.charCodeAt(offset) : 0;
}

function isLetter(code: number): boolean {
  return (code >= 97 && code <= 122) || code === 95 || (code >= 65 && code <= 90);
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isEscaped(text: string, offset: number): boolean {
  let first = offset;
  while (text[first - 1] === '\\') first--;
  return (offset - first) % 2 === 1;
}

export function isSpace(code: number): boolean {
  return code === 32 || (code >= 9 && code <= 13) || (code > 127 && /\s/.test(String.fromCharCode(code)));
}

/** Most strings are names, which recur and are compared. */
const decodeName = perName((raw) => intern(decode(raw)));

function decode(raw: string): string {
  const text = raw.includes('\r') ? raw.replace(/\r\n?/g, '\n') : raw;
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (whole, byte?: string, short?: string, long?: string, octal?: string, other?: string) => {
    const hex = byte ?? short ?? long;
    if (hex) return String.fromCodePoint(parseInt(hex, 16));
    return octal ? String.fromCharCode(parseInt(octal, 8)) : (ESCAPED.get(other ?? '') ?? whole);
  });
}
