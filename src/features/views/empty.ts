import type { View, ViewRequest } from '../../protocol';
import { fileName, type Document } from '../document';

export function emptyView({ kind, uri }: Pick<ViewRequest, 'kind' | 'uri'>, message: string, remedy: string): View {
  return { kind, key: `${kind}:${uri ?? ''}`, title: 'Lineage', uri, cards: [], edges: [], empty: { message, remedy } };
}

/** Says why a file has no statement to draw. */
export function viewOfNothing(kind: View['kind'], { uri, path, text, analysis }: Document): View {
  const [problem] = analysis.summary.problems;
  const empty = (message: string, remedy: string): View => ({
    ...emptyView({ kind, uri }, message, remedy),
    title: fileName(path),
    broken: problem && `Line ${problem.line}: ${problem.message}`,
  });
  if (problem)
    return empty(`Line ${problem.line}: ${problem.message}`, 'The picture appears once a statement can be read.');
  if (!text.trim()) return empty('This file is empty.', 'Type a query, and it is drawn here.');
  if (analysis.summary.assets.length > 0)
    return empty('This file holds no query.', 'The pipeline view shows what it defines.');
  return empty('Nothing in this file reads or writes a table.', 'Open a query, a script or a dbt model.');
}
