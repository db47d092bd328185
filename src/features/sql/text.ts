import { mappingAt, replaceHoles } from '../../text/fragment';
import { textOf, type Span } from '../../text/span';
import type { Unit } from '../document';

const QUOTED_OR_BLANK = /('(?:[^'\\]|\\.)*'|"[^"]*"|`[^`]*`)|(?:\s|--[^\r\n]*|\/\*[^]*?\*\/)+/g;

/** SQL fit to show. A hole appears as the template text that it stands for. */
export function sqlOf({ fragment, document }: Unit, span: Span): string {
  return replaceHoles(textOf(fragment.sql, span), (index) => {
    const hole = fragment.holes[index];
    return hole ? textOf(document.text, hole.source) : '…';
  });
}

/** The same without comments, on one line. */
export function oneLine(unit: Unit, span: Span): string {
  return sqlOf(unit, span)
    .replace(QUOTED_OR_BLANK, (_, quoted: string | undefined) => quoted ?? ' ')
    .trim();
}

/** The same with its own line breaks, less its indentation and the blank lines that templates leave. */
export function dedented(unit: Unit, span: Span): string {
  const [first = '', ...rest] = sqlOf(unit, span)
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .filter(Boolean);
  const indent = rest.reduce((least, line) => Math.min(least, line.length - line.trimStart().length), Infinity);
  const closes = /^\s*(end\b|\))/i.test(rest.at(-1) ?? '');
  return [first.trimStart(), ...rest.map((line) => (closes ? '' : '  ') + line.slice(indent))].join('\n');
}

/** The macros whose calls made any of this text. */
export function macrosIn({ fragment }: Unit, span: Span): string[] {
  const first = mappingAt(fragment, span.start);
  if (!first) return [];
  const names = new Set<string>();
  for (let index = fragment.mappings.indexOf(first); ; index++) {
    const mapping = fragment.mappings[index];
    if (!mapping || mapping.generated.start >= span.end) return [...names];
    if (mapping.macro && mapping.generated.end > span.start) names.add(mapping.macro);
  }
}

export function spanOver(parts: readonly { readonly span: Span }[]): Span | undefined {
  const first = parts[0];
  const last = parts.at(-1);
  return first && last && { start: first.span.start, end: last.span.end };
}
