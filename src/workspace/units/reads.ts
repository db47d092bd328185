import type { Column, Reference, ScriptLineage, StatementLineage, Table } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import type { AssetUse, ColumnUse } from '../../model/flow';
import { HOLE_OPEN } from '../../text/fragment';
import type { Span } from '../../text/span';
import { intern } from '../../support/intern';

/** What a statement depends on, whether or not that reaches its result. */
export class Reads {
  readonly assets = new Map<AssetId, AssetUse>();
  readonly columns = new Map<AssetId, Map<string, ColumnUse>>();
  readonly doubts = new Set<string>();

  addAsset(use: AssetUse): void {
    if (!this.assets.has(use.asset)) this.assets.set(use.asset, use);
  }

  addColumn(use: ColumnUse): void {
    let columns = this.columns.get(use.asset);
    if (!columns) this.columns.set(use.asset, (columns = new Map<string, ColumnUse>()));
    const known = columns.get(use.column);
    if (!known || (known.starOnly && !use.starOnly)) columns.set(use.column, use);
  }

  add(other: Reads): void {
    for (const use of other.assets.values()) this.addAsset(use);
    for (const use of other.uses()) this.addColumn(use);
    for (const doubt of other.doubts) this.doubts.add(doubt);
  }

  uses(): ColumnUse[] {
    return [...this.columns.values()].flatMap((columns) => [...columns.values()]);
  }
}

export interface StatementReads {
  readonly reads: Reads;
  /** The temporary tables that it reads, whose writers' reads are its own too. */
  readonly temporaries: Set<Table>;
}

export function collectReads(
  lineage: ScriptLineage,
  lineOf: (span: Span) => number,
): Map<StatementLineage, StatementReads> {
  const all = new Map(lineage.statements.map((statement) => [statement, tablesRead(statement, lineOf)]));
  const named = new Set<Column>();
  for (const reference of lineage.references) {
    const reads = all.get(reference.scope.statement)?.reads;
    if (reads) addReference(reads, reference, named, lineOf);
  }
  // NATURAL joins, positional writes and whole-row references use columns without naming them.
  for (const [statement, { reads }] of all) {
    for (const scope of statement.scopes) {
      for (const { column, span } of scope.rowSources) addUse(reads, column, () => lineOf(span), false);
    }
  }
  return all;
}

export function isContainer(table: Table | undefined): boolean {
  return table?.kind === 'schema' || table?.kind === 'database';
}

function tablesRead(statement: StatementLineage, lineOf: (span: Span) => number): StatementReads {
  const reads = new Reads();
  const temporaries = new Set<Table>();
  for (const { kind, table, span, nameSpan } of statement.scopes) {
    if (kind !== 'table' || !table || isContainer(table)) continue;
    if (table.asset === undefined) temporaries.add(table);
    else reads.addAsset({ asset: table.asset, line: lineOf(nameSpan ?? span) });
  }
  return { reads, temporaries };
}

function addReference(reads: Reads, reference: Reference, named: Set<Column>, lineOf: (span: Span) => number): void {
  if (reference.kind !== 'column' && reference.kind !== 'star') return;
  let known: number | undefined;
  const line = (): number => (known ??= lineOf(reference.span));
  if (reference.kind === 'star') {
    for (const { column } of reference.bindings) addUse(reads, column, line, true);
    return;
  }
  // A name that reaches a table's column through stars needs that column as much as a direct one does.
  const pending = reference.bindings.map(({ column }) => column);
  for (let column = pending.pop(); column; column = pending.pop()) {
    if (addUse(reads, column, line, false) || named.has(column)) continue;
    named.add(column);
    if (column.expression && column.expression.kind !== 'star' && !column.ambiguous) continue;
    if (column.scope.kind !== 'target' || column.scope.table?.temporary)
      for (const edge of column.sources) pending.push(edge.column);
  }
}

function addUse(reads: Reads, { scope, name }: Column, line: () => number, starOnly: boolean): boolean {
  const asset = scope.table?.asset;
  if (asset === undefined || scope.kind !== 'table' || isContainer(scope.table) || name === null) return false;
  if (name.includes(HOLE_OPEN)) return true;
  const known = reads.columns.get(asset)?.get(name);
  if (known && (starOnly || !known.starOnly)) return true;
  const column = intern(name);
  reads.addColumn(starOnly ? { asset, column, line: line(), starOnly } : { asset, column, line: line() });
  return true;
}
