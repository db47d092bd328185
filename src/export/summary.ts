import type { Card } from '../protocol/views';
import { briefSql } from '../picture/brief';
import { oneLine } from '../picture/text';
import { CLAUSES, lookOf, VERDICTS } from '../picture/vocabulary';

const LONGEST_CLAUSE = 60;

/** A card as lines of plain text, for formats that another program lays out. */
export function summaryLines(card: Card, withColumns: boolean): string[] {
  const caption = [lookOf(card.kind).label, card.detail, card.state, card.verdict && VERDICTS[card.verdict].label];
  const clauses = (card.clauses ?? []).map((clause) => {
    const text = Array.from(briefSql(clause.text));
    return `${CLAUSES[clause.kind]} ${text.slice(0, LONGEST_CLAUSE).join('')}${text.length > LONGEST_CLAUSE ? '…' : ''}`;
  });
  return [
    card.name,
    `(${caption.filter(Boolean).join(', ')})`,
    ...clauses,
    ...(card.gaps ?? []).map((gap) => `Not analysed: ${gap.reason}`),
    ...(withColumns ? card.columns.map((column) => `· ${column.name}`) : []),
  ].map(oneLine);
}
