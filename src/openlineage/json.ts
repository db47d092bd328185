import { isRecord } from '../support/unknown';

/** An object from an event. Its fields are read leniently, since producers add, omit and null them. */
export type Json = Readonly<Record<string, unknown>>;

export function objectOf(value: unknown): Json {
  return isRecord(value) ? value : {};
}

export function objectsOf(value: unknown): Json[] {
  return Array.isArray(value) ? value.map(objectOf) : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** One JSON value of a file, or why the text at that place is none. */
export interface Piece {
  readonly start: number;
  readonly end: number;
  readonly value?: unknown;
  readonly error?: string;
}

/** The values of a file: one, the items of an array, one on each line, or several indented ones in a row. */
export function* piecesOf(text: string): Generator<Piece> {
  const filler = /[\s,[\]\ufeff]*/y;
  const lineEnd = /[\r\n]|$/g;
  for (let start = 0; ;) {
    filler.lastIndex = start;
    filler.test(text);
    if ((start = filler.lastIndex) >= text.length) return;
    lineEnd.lastIndex = start;
    const endOfLine = lineEnd.exec(text)?.index ?? text.length;
    const piece = parsed(text, start, text[start] === '{' ? endOfObject(text, start) : endOfLine);
    yield piece;
    start = piece.end;
  }
}

function parsed(text: string, start: number, end: number): Piece {
  try {
    return { start, end, value: JSON.parse(text.slice(start, end)) };
  } catch {
    // The parser's own message quotes the text, which may be anything.
    return { start, end, error: 'is not valid JSON' };
  }
}

/** An object that was cut short ends before the next line that starts with a brace, so that it costs no other. */
function endOfObject(text: string, start: number): number {
  const mark = /[{}"\\]|[\r\n]\{?/g;
  mark.lastIndex = start;
  let depth = 0;
  let inString = false;
  for (let found = mark.exec(text); found; found = mark.exec(text)) {
    const [token] = found;
    if (token.length === 2) {
      if (inString || !opensValue(text, found.index)) return found.index;
      depth++;
    } else if (token === '\n' || token === '\r') inString = false;
    else if (token === '"') inString = !inString;
    else if (token === '\\') mark.lastIndex += Number(!/[\r\n]/.test(text.charAt(mark.lastIndex)));
    else if (!inString && (depth += token === '{' ? 1 : -1) === 0) return mark.lastIndex;
  }
  return text.length;
}

/** JSON that was printed on many lines with no indent also has braces at the starts of lines, but alone on them. */
function opensValue(text: string, lineBreak: number): boolean {
  return (
    /[[,:]\s*$/.test(text.slice(Math.max(0, lineBreak - 4), lineBreak)) && /[\r\n]/.test(text.charAt(lineBreak + 2))
  );
}
