import { expect } from 'vitest';
import { analyzeSql, type AnalyzedSource, type AnalyzeOptions } from '../../src';

/** `t.a`, then its path and role unless it is a plain copy. An ambiguous source is `{t|u}.a`. */
function sourceText({ table, column, role, path, candidates }: AnalyzedSource): string {
  return `${table ?? `{${candidates?.join('|') ?? ''}}`}.${column}${path ? `:${path}` : ''}${role === 'identity' ? '' : ` ${role}`}`;
}

/** One line for each output column and one for the rows, with the sources sorted. */
export function lineageLines(sql: string, options?: AnalyzeOptions): string[] {
  return analyzeSql(sql, options).outputs.flatMap(({ table, columns, rowSources }) => {
    const line = (name: string, sources: AnalyzedSource[]) =>
      `${table === null ? '' : `${table}.`}${name} <- ${sources.map(sourceText).sort().join(', ')}`.trim();
    return [
      ...columns.map(({ name, sources }) => line(name ?? '?', sources)),
      ...(rowSources.length > 0 ? [line('(rows)', rowSources)] : []),
    ];
  });
}

/** `expected` has one line of `lineageLines` per line. The SQL must raise no problem. */
export function checkLineage(sql: string, expected: string, options?: AnalyzeOptions) {
  expect(analyzeSql(sql, options).problems).toEqual([]);
  expect(lineageLines(sql, options)).toEqual(expected.trim().split(/\s*\n\s*/));
}

/** Each problem as its code and the text that it points at. */
export function problemsOf(sql: string, options?: AnalyzeOptions): string[] {
  return analyzeSql(sql, options).problems.map(({ code, start, end }) => `${code}: ${sql.slice(start, end)}`);
}
