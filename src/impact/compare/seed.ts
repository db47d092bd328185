import { parse } from 'csv-parse/sync';
import type { ColumnFacts } from '../../model/asset';
import type { Workspace } from '../../workspace';
import { combine, hashText } from '../meaning/hash';
import { columnKeys } from '../meaning/traits';

const versionNumbers = new WeakMap<object, number>();
let versionCount = 0;

/** A seed's rows are as many as its lines, and each column is its cells in order. */
export function seedHashes(
  state: Workspace,
  file: string,
  columns: readonly ColumnFacts[],
): { rows: number; values: Map<string, number> } {
  const text = state.text(file);
  if (text === undefined) return { rows: numberOf(state.version(file) ?? state), values: new Map() };
  const records = readRecords(text.replace(/^\s*sep=.[\r\n]+/, ''), columns.length);
  if (!records) return { rows: hashText(text), values: new Map() };
  const data = records.slice(1);
  const values = columnKeys(columns).map((key, position): [string, number] => [
    key,
    data.reduce((hash, record) => combine(hash, hashText(record[position] ?? '')), 0),
  ]);
  return { rows: data.length, values: new Map(values) };
}

/** A seed that is too large to read may have other rows in each of its versions. */
function numberOf(version: object): number {
  const number = versionNumbers.get(version) ?? ++versionCount;
  versionNumbers.set(version, number);
  return number;
}

function readRecords(text: string, width: number): string[][] | undefined {
  const options = {
    bom: true,
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    record_delimiter: ['\r\n', '\n', '\r'],
  };
  try {
    const delimiter = [',', ';', '\t', '|'].find(
      (each) =>
        parse(text, { ...options, delimiter: each, to: 1 })[0]?.findLastIndex((name) => name.trim() !== '') ===
        width - 1,
    );
    return delimiter === undefined ? undefined : parse(text, { ...options, delimiter });
  } catch {
    return undefined;
  }
}
