import { parse } from 'csv-parse/browser/esm/sync';
import type { ColumnFacts } from '../model/asset';
import { combine, hashText } from './meaning/hash';
import { columnKeys } from './meaning/traits';

/** A seed's rows are as many as its lines, and each column is its cells in order. */
export function seedHashes(
  text: string,
  columns: readonly ColumnFacts[],
): { rows: number; values: Map<string, number> } {
  const records = readRecords(text, columns.length);
  if (!records) return { rows: hashText(text), values: new Map() };
  const data = records.slice(1);
  const values = columnKeys(columns).map((key, position): [string, number] => [
    key,
    data.reduce((hash, record) => combine(hash, hashText(record[position] ?? '')), 0),
  ]);
  return { rows: data.length, values: new Map(values) };
}

function readRecords(text: string, width: number): string[][] | undefined {
  const options = { bom: true, relax_column_count: true, relax_quotes: true, skip_empty_lines: true };
  try {
    const delimiter = [',', ';', '\t', '|'].find(
      (each) => parse(text, { ...options, delimiter: each, to: 1 })[0]?.length === width,
    );
    return delimiter === undefined ? undefined : parse(text, { ...options, delimiter });
  } catch {
    return undefined;
  }
}
