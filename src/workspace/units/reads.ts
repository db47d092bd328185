import type { Binding, Column, Edge, ScriptLineage, StatementLineage, Table } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import type { AssetUse, ColumnUse } from '../../model/flow';
import { HOLE_OPEN } from '../../text/fragment';
import type { Span } from '../../text/span';
import { intern } from '../../support/intern';
import type { Locator } from './locator';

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
    const uses: ColumnUse[] = [];
    this.columns.forEach((columns) => columns.forEach((use) => uses.push(use)));
    // A copy has no spare capacity.
    return uses.slice();
  }
}

interface StatementReads {
  readonly reads: Reads;
  /** The temporary tables that it reads, whose writers' reads are its own too. */
  readonly temporaries: Set<Table>;
}

type Lines = Pick<Locator, 'line'>;

export function collectReads(
  lineage: ScriptLineage,
  lines: Lines,
  withColumns: boolean,
): Map<StatementLineage, StatementReads> {
  const all = new Map<StatementLineage, StatementReads>();
  for (const statement of lineage.statements) all.set(statement, tablesRead(statement, lines));
  if (!withColumns) return all;
  const named = new Set<Column>();
  lineage.references.forEach((reference) => {
    if (reference.kind !== 'column' && reference.kind !== 'star') return;
    const reads = all.get(reference.scope.statement)?.reads;
    if (!reads) return;
    const { bindings, span } = reference;
    if (reference.kind === 'column') addNamed(reads, bindings, span, named, lines);
    else for (const { column } of bindings) addUse(reads, column, span, lines, true);
  });
  // NATURAL joins, positional writes and whole-row references use columns without naming them.
  all.forEach(({ reads }, { scopes }) => {
    const add = ({ column, span }: Edge): boolean => addUse(reads, column, span, lines, false);
    for (const { rowSources } of scopes) rowSources.forEach(add);
  });
  return all;
}

export function isContainer(table: Table | undefined): boolean {
  return table?.kind === 'schema' || table?.kind === 'database';
}

function tablesRead(statement: StatementLineage, lines: Lines): StatementReads {
  const reads = new Reads();
  const temporaries = new Set<Table>();
  for (const { kind, table, span, nameSpan } of statement.scopes) {
    if (kind !== 'table' || !table || isContainer(table)) continue;
    if (table.asset === undefined) temporaries.add(table);
    else reads.addAsset({ asset: table.asset, line: lines.line(nameSpan ?? span) });
  }
  return { reads, temporaries };
}

/** A name that reaches a table's column through stars needs that column as much as a direct one does. */
function addNamed(reads: Reads, bindings: readonly Binding[], span: Span, named: Set<Column>, lines: Lines): void {
  const pending = bindings.map(columnOf);
  for (let column = pending.pop(); column; column = pending.pop()) {
    if (addUse(reads, column, span, lines, false)) continue;
    if (column.expression && column.expression.kind !== 'star' && !column.ambiguous) continue;
    if (named.size === named.add(column).size) continue;
    if (column.scope.kind !== 'target' || column.scope.table?.temporary)
      for (const edge of column.sources) pending.push(edge.column);
  }
}

function columnOf({ column }: Binding): Column {
  return column;
}

function addUse(reads: Reads, { scope, name }: Column, span: Span, lines: Lines, starOnly: boolean): boolean {
  const asset = scope.table?.asset;
  if (asset === undefined || scope.kind !== 'table' || isContainer(scope.table) || name === null) return false;
  const known = reads.columns.get(asset)?.get(name);
  if ((known && (starOnly || !known.starOnly)) || name.includes(HOLE_OPEN)) return true;
  const column = intern(name);
  const line = lines.line(span);
  reads.addColumn(starOnly ? { asset, column, line, starOnly } : { asset, column, line });
  return true;
}
