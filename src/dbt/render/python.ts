import type { Span } from '../../text/span';

const STRING_OR_COMMENT = /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/g;

/** The calls of a method of `dbt` in a Python model. dbt takes only literal arguments, which read the same as Jinja. */
export function pythonCalls(text: string, method: 'ref' | 'source' | 'config'): { call: string; span: Span }[] {
  const blank = (piece: string): string => ' '.repeat(piece.length);
  const code = text.replace(STRING_OR_COMMENT, blank);
  return [...code.matchAll(new RegExp(`\\bdbt\\.${method}\\s*\\(`, 'g'))].map(({ index: start, 0: opening }) => {
    let end = start + opening.length;
    for (let depth = 1; depth > 0 && end < code.length; end++)
      depth += code[end] === '(' ? 1 : code[end] === ')' ? -1 : 0;
    const call = text
      .slice(start + 'dbt.'.length, end)
      .replace(STRING_OR_COMMENT, (piece) => (piece.startsWith('#') ? '' : piece));
    return { call, span: { start, end } };
  });
}
