import type { Scanner } from './scanner';
import { FIRST_ON_LINE } from './token';
import { keyOf, knownSpelling, spellingOf, type Spelling } from './vocabulary';

// Most of any SQL is ASCII words, white space and lone symbols. They are read here, from bytes and in one loop.

/** What each byte is. Any other is left to the lexer. */
const OTHER = 0;
const LETTER = 1;
const DIGIT = 2;
const SPACE = 3;
const LINE_BREAK = 4;
/** A symbol whatever follows it. */
const LONE = 5;
/** A symbol of its own before a letter or white space. */
const SIGN = 6;

const KINDS = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z_]/i.test(character)) return LETTER;
  if (/\d/.test(character)) return DIGIT;
  if (/[\r\n]/.test(character)) return LINE_BREAK;
  if (/[ \t]/.test(character)) return SPACE;
  if (/[,()]/.test(character)) return LONE;
  return /[.=+*>-]/.test(character) ? SIGN : OTHER;
});
const SYMBOLS = Array.from({ length: 128 }, (_, code) => knownSpelling(String.fromCharCode(code)));

const encoder = new TextEncoder();
const sharedBytes = new Uint8Array(1 << 18);

/** A byte for each code unit, with 128 for all beyond ASCII, and a last one that ends any run. Good until the next call. */
export function bytesOf(text: string): Uint8Array {
  const { length } = text;
  const bytes = length < sharedBytes.length ? sharedBytes : new Uint8Array(length + 1);
  const { read, written } = encoder.encodeInto(text, bytes);
  if (read !== length || written !== length) {
    for (let at = 0; at < length; at++) bytes[at] = Math.min(text.charCodeAt(at), 128);
  }
  bytes[length] = 0;
  return bytes;
}

/** Reads tokens inside a statement for as long as they are plain. */
export function scanPlainRun(s: Scanner, bytes: Uint8Array): void {
  const { tokens, text, dialect } = s;
  let { position: at, lineFlag } = s;
  for (;;) {
    const code = bytes[at] as number;
    const kind = KINDS[code];
    if (kind === SPACE) while (bytes[++at] === code);
    else if (kind === LETTER) {
      let end = at + 1;
      let hash = code;
      let next = bytes[end] as number;
      let nextKind = KINDS[next];
      for (; nextKind === LETTER || nextKind === DIGIT; nextKind = KINDS[(next = bytes[++end] as number)]) {
        hash = (Math.imul(hash, 31) + next) | 0;
      }
      if (nextKind === OTHER) break;
      const spelling = spellingAt(text, bytes, at, end, hash);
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
      const { value, flags } = SYMBOLS[code] as Spelling;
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
    } else break;
  }
  s.position = at;
  s.lineFlag = lineFlag;
}

function endsSign(kind: number | undefined): boolean {
  return kind === LETTER || kind === SPACE || kind === LINE_BREAK;
}

const SLOTS = 1 << 13;
const SLOT_BYTES = 48;
const recent = new Array<Spelling | undefined>(SLOTS).fill(undefined);
/** For each slot, the length of its word and then the word. */
const recentBytes = new Uint8Array(SLOTS * SLOT_BYTES);

/** Finds the spelling at a range without making a string, when the same one was seen lately. */
function spellingAt(text: string, bytes: Uint8Array, start: number, end: number, hash: number): Spelling {
  const length = end - start;
  if (length >= SLOT_BYTES) return spellingOf(text.slice(start, end));
  const slot = (hash ^ (hash >>> 13)) & (SLOTS - 1);
  const base = slot * SLOT_BYTES + 1;
  let same = 0;
  if (recentBytes[base - 1] === length)
    while (same < length && recentBytes[base + same] === bytes[start + same]) same++;
  if (same === length) return recent[slot] as Spelling;
  recentBytes[base - 1] = length;
  for (let at = 0; at < length; at++) recentBytes[base + at] = bytes[start + at] as number;
  return (recent[slot] = spellingOf(text.slice(start, end)));
}
