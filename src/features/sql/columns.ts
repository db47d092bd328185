import type { Column, Edge, Scope, ScriptLineage } from '../../lineage/types';
import { isRowRole } from '../../model/role';
import type { Derivation } from '../../protocol';
import { append, keptOn } from '../../support/collections';

export function allScopes({ statements }: ScriptLineage): Scope[] {
  return statements.flatMap(({ scopes }) => scopes);
}

export function allColumns(scope: Scope): Column[] {
  return scope.discovered.length > 0 ? [...scope.columns, ...scope.discovered] : scope.columns;
}

export function valueEdges({ sources }: Column): Edge[] {
  return sources.filter(({ role }) => !isRowRole(role));
}

export function isUnresolved(column: Column): boolean {
  return column.ambiguous || column.scope.kind === 'unresolved';
}

/** It has an expression of its own that does more than name another column. */
export function isComputed(column: Column): boolean {
  const kind = column.expression?.kind;
  if (kind === undefined || kind === 'star' || kind === 'missing') return false;
  if (kind !== 'column' && kind !== 'position') return true;
  return column.sources.some(({ role, path }) => role !== 'identity' || path !== undefined);
}

export function derivationOf(column: Column): Derivation {
  const edges = valueEdges(column);
  if (column.incomplete || column.wildcard || column.ambiguous || edges.some((edge) => isUnresolved(edge.column)))
    return 'uncertain';
  if (column.scope.kind === 'table') return 'source';
  if (edges.some(({ role }) => role === 'aggregation')) return 'aggregated';
  if (edges.length === 0) {
    if (!column.expression) return 'source';
    // Such as count(*), which reads rows and no column.
    if (column.scope.grouped && column.expression.kind === 'call') return 'aggregated';
    return column.expression.kind === 'call' && column.expression.over ? 'computed' : 'constant';
  }
  if (isComputed(column) || edges.some(({ role }) => role !== 'identity')) return 'computed';
  return edges.some((edge) => edge.column.key === column.key) ? 'copied' : 'renamed';
}

/** The columns that it copies without a change of name. */
export function namesakes(column: Column): Column[] {
  if (isComputed(column)) return [];
  const name = column.name?.toLowerCase();
  return column.sources
    .filter((edge) => edge.role === 'identity' && edge.column.name?.toLowerCase() === name)
    .map((edge) => edge.column);
}

const readersIn = keptOn(indexReaders);

/** The columns one hop downstream. */
export function readersOf(lineage: ScriptLineage, column: Column): readonly Column[] {
  return readersIn(lineage).get(column) ?? [];
}

function indexReaders(lineage: ScriptLineage): Map<Column, Column[]> {
  const readers = new Map<Column, Column[]>();
  for (const scope of allScopes(lineage)) {
    for (const column of allColumns(scope)) {
      for (const edge of column.sources) append(readers, edge.column, column);
    }
  }
  return readers;
}
