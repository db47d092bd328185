import { spellingAt } from './recent-spellings';
import type { Scanner } from './scanner';
import { FIRST_ON_LINE } from './token';
import { keyOf, SINGLE_SYMBOLS, type Spelling } from './vocabulary';

// Most of any SQL is ASCII words, white space and lone symbols. They are read here, from bytes and in one loop.

/** What each byte is. The two that go on a word come first, and `OTHER` is left to the lexer. */
const LETTER = 1;
const DIGIT = 2;
const SPACE = 3;
const LINE_BREAK = 4;
/** A symbol whatever follows it. */
const LONE = 5;
/** A symbol of its own before a letter or white space. */
const SIGN = 6;
const OTHER = 7;

const FOUR_SPACES = 0x20202020;

const KINDS = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z_]/i.test(character)) return LETTER;
  if (/\d/.test(character)) return DIGIT;
  if (/[\r\n]/.test(character)) return LINE_BREAK;
  if (/[ \t]/.test(character)) return SPACE;
  if (/[,()]/.test(character)) return LONE;
  return /[.=+*>-]/.test(character) ? SIGN : OTHER;
});

interface Bytes {
  readonly bytes: Uint8Array;
  /** The same, for reading four at once. */
  readonly view: DataView;
}

function newBytes(length: number): Bytes {
  const buffer = new ArrayBuffer(length + 4);
  return { bytes: new Uint8Array(buffer), view: new DataView(buffer) };
}

const encoder = new TextEncoder();
const shared = newBytes(1 << 18);

/** A byte for each code unit, with 128 for all beyond ASCII, and a last one that ends any run. Good until the next call. */
export function bytesOf(text: string): Bytes {
  const { length } = text;
  const result = length + 4 <= shared.bytes.length ? shared : newBytes(length);
  const { bytes } = result;
  const { read, written } = encoder.encodeInto(text, bytes);
  if (read !== length || written !== length) {
    for (let at = 0; at < length; at++) bytes[at] = Math.min(text.charCodeAt(at), 128);
  }
  bytes[length] = 0;
  return result;
}

/** Reads tokens inside a statement for as long as they are plain. */
export function scanPlainRun(s: Scanner, { bytes, view }: Bytes): void {
  const { tokens, text, dialect } = s;
  let { position: at, lineFlag } = s;
  for (;;) {
    const code = bytes[at] as number;
    const kind = KINDS[code];
    if (kind === SPACE) {
      at++;
      while (view.getInt32(at, true) === FOUR_SPACES) at += 4;
      while (bytes[at] === 32) at++;
    } else if (kind === LETTER) {
      let end = at + 1;
      let nextKind = KINDS[bytes[end] as number] as number;
      while (nextKind <= DIGIT) nextKind = KINDS[bytes[++end] as number] as number;
      if (nextKind === OTHER) break;
      const spelling = spellingAt(text, view, at, end);
      const { text: word, value, flags } = spelling;
      const key = keyOf(spelling, dialect);
      if (lineFlag !== 0 && value === 'go') break;
      tokens.push({ kind: 'word', start: at, end, text: word, value, key, flags: flags | lineFlag, close: -1 });
      lineFlag = 0;
      at = end;
    } else if (kind === LINE_BREAK) {
      lineFlag = FIRST_ON_LINE;
      at++;
    } else if (kind === LONE || (kind === SIGN && endsSign(KINDS[bytes[at + 1] as number]))) {
      const { value, flags } = SINGLE_SYMBOLS[code] as Spelling;
      tokens.push({
        kind: 'symbol',
        start: at,
        end: ++at,
        text: value,
        value,
        key: '',
        flags: flags | lineFlag,
        close: -1,
      });
      lineFlag = 0;
    } else if (kind === DIGIT) {
      let end = at + 1;
      while (KINDS[bytes[end] as number] === DIGIT) end++;
      const next = KINDS[bytes[end] as number];
      if (next !== SPACE && next !== LINE_BREAK && next !== LONE) break;
      tokens.push({
        kind: 'number',
        start: at,
        end,
        text: text.slice(at, end),
        value: '',
        key: '',
        flags: lineFlag,
        close: -1,
      });
      lineFlag = 0;
      at = end;
    } else break;
  }
  s.position = at;
  s.lineFlag = lineFlag;
}

function endsSign(kind: number | undefined): boolean {
  return kind === LETTER || kind === SPACE || kind === LINE_BREAK;
}
