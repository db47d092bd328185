import { type Fragment, type Hole, holeMarker, type Mapping } from '../text/fragment';
import type { Span } from '../text/span';

/** A run of a string's text, and where it was written. */
export interface Piece {
  readonly text: string;
  readonly source: Span;
  readonly verbatim: boolean;
}

/** An interpolation whose value is not known. */
export interface Gap {
  /** The expression, as written. */
  readonly name: string;
  readonly source: Span;
  /** The driver sends it as a value rather than as text, as in a tagged template. */
  readonly bound: boolean;
}

export type Part = Piece | Gap;

const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]{1,5})\}|\r\n|[^])/gi;
const ESCAPED = new Map(
  Object.entries({ n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', '\n': '', '\r': '', '\r\n': '' }),
);
const BEFORE_VALUE =
  /(?:[=<>+/%~-]|\|\||\b(?:i?like|limit|offset|between|then|else|top|fetch first)|\b(?:in|any|values)\s*\(|\bbetween\s+\S+\s+and)\s*$/i;
const BEFORE_BOUND_VALUE = /(?:[(,[*]|\b(?:select|when|and|or|not|zone))\s*$/i;
const BEFORE_LIST = /\bin\s*$/i;
const IN_VALUES = /\bvalues\s*\([^;]*[(,]\s*$/i;
const QUOTES_AND_COMMENTS = /'[^']*(')?|"[^"]*"?|--.*|\/\*[^]*?(?:\*\/|$)/g;

/** The contents of a string literal, with each escape as a piece of its own. Python keeps the backslash of an unknown escape. */
export function unescape(text: string, { start, end }: Span, keepUnknown = false): Piece[] {
  const pieces: Piece[] = [];
  let position = start;
  for (const match of text.slice(start, end).matchAll(ESCAPE)) {
    const hex = match[1] ?? match[2] ?? match[3];
    const character = match[0].slice(1);
    const value = hex ? String.fromCodePoint(parseInt(hex, 16)) : ESCAPED.get(character);
    if (value === undefined && keepUnknown && !`\\'"`.includes(character)) continue;
    const source = { start: start + match.index, end: start + match.index + match[0].length };
    pieces.push(verbatim(text, { start: position, end: source.start }), {
      text: value ?? character,
      source,
      verbatim: false,
    });
    position = source.end;
  }
  return [...pieces, verbatim(text, { start: position, end })];
}

export function verbatim(text: string, { start, end }: Span): Piece {
  return { text: text.slice(start, end), source: { start, end }, verbatim: true };
}

export function made(text: string, { start, end }: Span): Piece {
  return { text, source: { start, end }, verbatim: false };
}

export function isPiece(part: Part): part is Piece {
  return 'text' in part;
}

/** With `gap` in place of each gap. */
export function textOfParts(parts: readonly Part[], gap = holeMarker(0)): string {
  return parts.map((part) => (isPiece(part) ? part.text : gap)).join('');
}

/** A single word, such as a schema's name, is shown where it is used; longer SQL where it was written. */
export function placeAt(parts: readonly Part[], use: Span): readonly Part[] {
  const isWord = !/\s/.test(textOfParts(parts));
  return isWord ? parts.map((part) => (isPiece(part) ? made(part.text, use) : { ...part, source: use })) : parts;
}

/** Each gap becomes a bind value where only a value can stand, and a hole anywhere else. */
export function toFragment(parts: readonly Part[]): Fragment {
  const mappings: Mapping[] = [];
  const holes: Hole[] = [];
  let sql = '';
  let binds = 0;
  for (const part of parts) {
    const source = { start: part.source.start, end: part.source.end };
    const known = isPiece(part) ? part.text : bindValue(sql, part, binds + 1);
    if (!isPiece(part)) {
      if (known !== undefined) binds++;
      else holes.push({ source, ...explain(part) });
    }
    const text = known ?? holeMarker(holes.length - 1);
    if (text !== '')
      mappings.push({
        generated: { start: sql.length, end: sql.length + text.length },
        source,
        verbatim: isPiece(part) && part.verbatim,
      });
    sql += text;
  }
  return { sql, mappings, holes };
}

function explain({ name }: Gap): Omit<Hole, 'source'> {
  if (name === '') return { reason: 'DataFrame code is not read, so the columns that it uses are not known.' };
  const reason = `The value of ${name.length > 60 ? `${name.slice(0, 60)}…` : name} is only known when the code runs.`;
  return /^[\w$.]+$/.test(name)
    ? { reason, remedy: `Give ${name} a value under "placeholders" in headwater.yml.` }
    : { reason };
}

function bindValue(before: string, { name, bound }: Gap, number: number): string | undefined {
  if (name === '') return undefined;
  const statement = before.slice(before.lastIndexOf('\n;\n') + 1);
  const last = [...statement.matchAll(QUOTES_AND_COMMENTS)].at(-1);
  if (last?.[0].startsWith("'") && last[1] === undefined) return '…';
  const tail = statement.trimEnd().slice(-400);
  // `$${index}` numbers a placeholder.
  if (before.endsWith('$')) return '1';
  if (BEFORE_LIST.test(tail)) return `(:p${number})`;
  const isValue =
    BEFORE_VALUE.test(tail.slice(-80)) || IN_VALUES.test(tail) || (bound && BEFORE_BOUND_VALUE.test(tail.slice(-10)));
  return isValue ? `:p${number}` : undefined;
}

/** Replaces the fields of a template. A match with no group is a doubled character. */
export function fill(
  template: readonly Part[],
  pattern: RegExp,
  valueOf: (field: string) => readonly Part[] | undefined,
): Part[] {
  return template.flatMap((part) => {
    if (!isPiece(part)) return [part];
    const placeOf = (start: number, end: number): Span =>
      part.verbatim ? { start: part.source.start + start, end: part.source.start + end } : part.source;
    const slice = (start: number, end: number): Part => ({
      ...part,
      text: part.text.slice(start, end),
      source: placeOf(start, end),
    });
    const parts: Part[] = [];
    let position = 0;
    for (const { 0: whole, 1: field, index } of part.text.matchAll(pattern)) {
      const source = placeOf(index, index + whole.length);
      parts.push(slice(position, field === undefined ? index + 1 : index));
      if (field !== undefined)
        parts.push(...placeAt(valueOf(field) ?? [{ name: field || whole, source, bound: false }], source));
      position = index + whole.length;
    }
    return [...parts, slice(position, part.text.length)];
  });
}
