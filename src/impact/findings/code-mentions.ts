import { findMentions, mentionKey } from '../../embedded';
import { LineIndex } from '../../text/line-index';
import type { FileSummary } from '../../workspace/types';
import type { Run } from '../run';

const keysByFile = new WeakMap<FileSummary, ReadonlySet<string>>();

/** The first of some tables that application code names outside the SQL that was read, as through an ORM, and the line. */
export function mentionInCode<Table extends { readonly word: string }>(
  run: Run,
  summary: FileSummary,
  tables: readonly Table[],
): { table: Table; line: number } | undefined {
  if (tables.length === 0) return undefined;
  const textOf = (): string => run.working.text(summary.path) ?? '';
  const keys = keysByFile.get(summary) ?? new Set(findMentions(textOf(), []).map(({ key }) => key));
  keysByFile.set(summary, keys);
  const named = keys.size === 0 ? [] : tables.filter(({ word }) => keys.has(mentionKey(word)));
  if (named.length === 0) return undefined;
  const text = textOf();
  const read = run.working.analysis(summary.path)?.fragments.map(({ fragment }) => fragment) ?? [];
  for (const { key, span } of findMentions(text, read)) {
    const table = named.find(({ word }) => mentionKey(word) === key);
    if (table) return { table, line: new LineIndex(text).positionAt(span.start).line + 1 };
  }
  return undefined;
}
