import type { Card, CardColumn, ColumnSource } from '../protocol/views';
import { pairKey } from '../picture/collections';
import { describeUse } from '../picture/describe';
import { fullName, type Graph } from '../picture/graph';

const HEADER = [
  'source',
  'source_kind',
  'source_column',
  'target',
  'target_kind',
  'target_column',
  'role',
  'expression',
];

/** One row for each hop between columns, and one for each edge that no column explains. */
export function exportCsv(graph: Graph): string {
  const rows = [HEADER];
  const explained = new Set<string>();
  const end = (card: Card, column?: CardColumn): string[] => [fullName(graph, card), card.kind, column?.name ?? ''];
  const addHop = (source: ColumnSource, card: Card, column?: CardColumn): void => {
    const from = graph.columns.get(source.column);
    if (!from) return;
    explained.add(pairKey(from.card.id, card.id));
    rows.push([...end(from.card, from.column), ...end(card, column), source.role, column?.expression ?? '']);
  };
  for (const card of graph.cards.values()) {
    for (const column of card.columns) for (const source of column.sources ?? []) addHop(source, card, column);
    for (const source of card.rowSources ?? []) addHop(source, card);
  }
  for (const edge of graph.edges.values()) {
    const [from, to] = [graph.cards.get(edge.from), graph.cards.get(edge.to)];
    if (!from || !to || explained.has(pairKey(edge.from, edge.to))) continue;
    rows.push([...end(from), ...end(to), 'table', describeUse(edge)]);
  }
  return rows.map((row) => `${row.map(csvCell).join(',')}\r\n`).join('');
}

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe marks it as text. */
export function csvCell(text: string): string {
  const inert = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
