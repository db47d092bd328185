import type { Span } from '../../text/span';

/** A bracket holds what is inside it, split at its commas. */
export type Token = Span &
  (
    | { readonly kind: 'word' | 'symbol'; readonly text: string }
    | { readonly kind: 'string'; readonly text: ''; readonly prefix: string; readonly contents: Span }
    | { readonly kind: 'bracket'; readonly text: string; readonly items: readonly (readonly Token[])[] }
  );

const TOKEN = /#.*|\\\r?\n|([rbfu]{0,2})("""|'''|"|')|[\p{L}\p{N}_]+|[=!<>+]=|\S|[\r\n]/giu;
const MAX_DEPTH = 50;

/** Python's logical lines. Indentation is dropped, since only assignments and calls are read. */
export function pythonStatements(code: string, from: number): Token[][] {
  const pattern = new RegExp(TOKEN);
  pattern.lastIndex = from;
  const readUntilClose = (depth: number): Token[][] => {
    const items: Token[][] = [[]];
    for (let match = pattern.exec(code); match; match = pattern.exec(code)) {
      const [text, prefix = '', quote] = match;
      const start = match.index;
      const item = items.at(-1) ?? [];
      if (quote) {
        const contents = { start: pattern.lastIndex, end: contentsEnd(code, pattern.lastIndex, quote) };
        pattern.lastIndex = code.startsWith(quote, contents.end) ? contents.end + quote.length : contents.end;
        item.push({ kind: 'string', start, end: pattern.lastIndex, text: '', prefix: prefix.toLowerCase(), contents });
      } else if ('([{'.includes(text) && depth < MAX_DEPTH) {
        const inner = readUntilClose(depth + 1);
        item.push({ kind: 'bracket', start, end: pattern.lastIndex, text, items: inner });
      } else if (depth > 0 && ')]}'.includes(text)) return items.filter(({ length }) => length > 0);
      else if (depth > 0 ? text === ',' : ';\r\n'.includes(text)) items.push([]);
      else if (!/^[#\\\r\n]/.test(text))
        item.push({ kind: /^[\p{L}\p{N}_]/u.test(text) ? 'word' : 'symbol', start, end: pattern.lastIndex, text });
    }
    // A failed search starts again from the top, which an open bracket must not do.
    pattern.lastIndex = code.length;
    return items.filter(({ length }) => length > 0);
  };
  return readUntilClose(0);
}

function contentsEnd(code: string, start: number, quote: string): number {
  let end = start;
  while (end < code.length && !code.startsWith(quote, end) && (quote.length === 3 || code[end] !== '\n'))
    end += code[end] === '\\' ? 2 : 1;
  return Math.min(end, code.length);
}

export function spanOfTokens(tokens: readonly Token[]): Span {
  return { start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? 0 };
}

export function argumentsAt(tokens: readonly Token[], index: number): readonly (readonly Token[])[] | undefined {
  const token = tokens[index];
  return token?.kind === 'bracket' && token.text === '(' ? token.items : undefined;
}

/** Splits `name = value` into its two sides; a positional argument has no name. */
export function splitAssignment(tokens: readonly Token[]): { name: string | undefined; value: readonly Token[] } {
  const equals = tokens[1]?.text === ':' ? tokens.findIndex(({ text }) => text === '=') : 1;
  const named = tokens[0]?.kind === 'word' && tokens[equals]?.text === '=';
  return named ? { name: tokens[0]?.text, value: tokens.slice(equals + 1) } : { name: undefined, value: tokens };
}
