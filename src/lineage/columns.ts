import type { Name, Schema, SchemaColumn } from '../model/schema';
import { oncePer } from '../support/collections';
import { lowerCase } from '../support/intern';
import type * as tree from '../syntax/tree';
import { addNamedColumn, listedColumn, newColumn, newEdge, rename } from './nodes';
import type { Column, ColumnIndex, Edge, Scope } from './types';

/** Up to this many columns, a scan is quicker than building an index. */
const SCAN_LIMIT = 24;

/** The column that a scope is known to have under this name. */
export function findColumn(scope: Scope, key: string): Column | undefined {
  const { unmade, index } = scope;
  if (unmade !== undefined && index !== undefined) {
    const position = positionIn(index, key);
    return position === undefined ? undefined : listedColumn(scope, unmade, position);
  }
  const { columns } = scope;
  if (columns.length > SCAN_LIMIT || index?.size === columns.length) {
    const position = positionIn(indexOf(scope), key);
    return position === undefined ? undefined : columns[position];
  }
  for (const column of columns) if (hasKey(column, key)) return column;
  return undefined;
}

function positionIn({ marks, positions }: ColumnIndex, key: string): number | undefined {
  return marks & markOf(key) ? positions.get(key) : undefined;
}

/** Keys are interned, and the engine compares them by address only where it never meets a null. */
export function hasKey(column: Column, key: string): boolean {
  return column.key !== null && column.key === key;
}

/** As `findColumn`, for columns whose true case is not on record. Slower, so tried second. */
export function findColumnInAnyCase(scope: Scope, key: string): Column | undefined {
  if (scope.unmade?.listed.every((each) => !each.anyCase || lowerCase(each.key) !== lowerCase(key))) return undefined;
  for (const column of scope.columns) {
    if (column.anyCase && column.key !== null && lowerCase(column.key) === lowerCase(key)) return column;
  }
  return undefined;
}

export function isRepeated(scope: Scope, key: string): boolean {
  if (scope.kind === 'table') return false;
  if (scope.columns.length > SCAN_LIMIT || scope.index?.size === scope.columns.length)
    return indexOf(scope).repeated?.has(key) ?? false;
  let count = 0;
  for (const column of scope.columns) if (hasKey(column, key)) count++;
  return count > 1;
}

function indexOf(scope: Scope): ColumnIndex {
  if (scope.index?.size === scope.columns.length) return scope.index;
  return (scope.index = newIndex(scope.columns, scope.columns.length));
}

/** The index of a table's scope, which all the statements that read the table share. */
export const schemaIndex = oncePer(({ columns, open }: Schema) =>
  newIndex(columns, columns.length + (open === undefined ? 0 : 1)),
);

function newIndex(columns: readonly { readonly key: string | null }[], size: number): ColumnIndex {
  const positions = new Map<string, number>();
  let marks = 0;
  let repeated: Set<string> | undefined;
  columns.forEach(({ key }, position) => {
    if (!key) return;
    marks |= markOf(key);
    if (positions.has(key)) (repeated ??= new Set()).add(key);
    else positions.set(key, position);
  });
  return { positions, marks, repeated, size };
}

function markOf(key: string): number {
  return key === '' ? 0 : 1 << ((key.charCodeAt(0) * 7 + key.charCodeAt(key.length > 1 ? 1 : 0)) % 30);
}

export function isOpen(scope: Scope): boolean {
  return !scope.unmade && scope.columns.some((column) => column.wildcard);
}

/** Whether one of the scope's wildcards could stand for this name. */
export function mayHold(scope: Scope, key: string): boolean {
  return !scope.unmade && scope.columns.some((column) => covers(column, key));
}

function covers(column: Column, key: string): boolean {
  return column.wildcard && !column.excludes?.has(key);
}

export function findDiscovered(scope: Scope, key: string): Column | undefined {
  for (const column of scope.discovered) if (hasKey(column, key)) return column;
  return undefined;
}

/** The named column of a scope, read through its wildcards if need be. */
export function readColumn(scope: Scope, name: Name): Column | undefined {
  const known = findColumn(scope, name.key);
  if (known) return known;
  const unlinked: Column[] = [];
  const column = findOrDiscover(scope, name, unlinked);
  // A work list, since a name may pass through thousands of stars, or round a recursive CTE.
  for (let next = unlinked.pop(); next; next = unlinked.pop()) linkThroughWildcards(next, name, unlinked);
  return column;
}

function findOrDiscover(scope: Scope, name: Name, unlinked: Column[]): Column | undefined {
  const known = findColumn(scope, name.key) ?? findDiscovered(scope, name.key) ?? findColumnInAnyCase(scope, name.key);
  if (known) return known;
  const wildcard = scope.columns.find((column) => covers(column, name.key));
  if (!wildcard) return undefined;
  const column = newColumn(scope, name, wildcard.span, wildcard.expression);
  scope.discovered.push(column);
  unlinked.push(column);
  return column;
}

function linkThroughWildcards(column: Column, name: Name, unlinked: Column[]): void {
  const wildcards = column.scope.columns.filter((candidate) => covers(candidate, name.key));
  const seen = new Set<Scope>();
  for (const wildcard of wildcards) {
    column.incomplete ||= wildcard.incomplete;
    for (const edge of wildcard.sources) {
      if (edge.role !== 'identity') {
        const isField = edge.role === 'transformation' && !edge.column.wildcard;
        column.sources.push(isField ? fieldOf(edge, name) : edge);
      } else if (!seen.has(edge.column.scope)) {
        seen.add(edge.column.scope);
        const upstream = findOrDiscover(edge.column.scope, name, unlinked);
        if (upstream) column.sources.push({ ...edge, column: upstream });
        // A branch that lacks the name still fills the column, by a position that is not known.
        else if (column.scope.kind === 'set') column.incomplete = true;
      }
    }
  }
  column.ambiguous = wildcards.length > 1 && column.sources.length > 1;
}

function fieldOf(edge: Edge, { text }: Name): Edge {
  return newEdge(edge, edge.role, edge.span, edge.path === undefined ? text : `${edge.path}.${text}`);
}

/**
 * For each of `count` positions, the columns that may stand there. Positions between the first and last wildcard
 * cannot be told apart, so each gets all of those.
 */
export function alignColumns(columns: readonly Column[], count: number): (readonly Column[])[] {
  const first = columns.findIndex((column) => column.wildcard);
  const last = columns.findLastIndex((column) => column.wildcard);
  const fromEnd = columns.length - 1 - last;
  return Array.from({ length: count }, (_, position) => {
    if (first < 0 || position < first) return columns.slice(position, position + 1);
    if (count - position > fromEnd) return columns.slice(first, last + 1);
    const mirrored = columns.length - (count - position);
    return columns.slice(mirrored, mirrored + 1);
  });
}

/** Applies a column list such as that of `t (a, b)`. */
export function renameColumns(scope: Scope, names: readonly tree.Identifier[]): void {
  const original = scope.columns;
  const firstWildcard = original.findIndex((column) => column.wildcard);
  const known = firstWildcard < 0 ? original.length : firstWildcard;
  scope.columns = original.slice(0, known);
  names.forEach((name, position) => {
    const column = scope.columns[position];
    if (column) {
      rename(column, name);
      return;
    }
    const added = addNamedColumn(scope, name);
    for (const unknown of original.slice(known)) added.sources.push(...unknown.sources);
    added.incomplete = original.slice(known).some((unknown) => unknown.incomplete);
  });
  if (names.length <= known) scope.columns.push(...original.slice(known));
}

/** The columns that a table made from this scope would have. */
export function schemaOf(scope: Scope): Schema {
  const columns: SchemaColumn[] = [];
  let open: string | undefined;
  for (const column of scope.columns) {
    const { name, key, type, anyCase } = column;
    if (column.wildcard) open ??= whyOpen(column);
    // An unnamed column keeps its place; the empty key matches no name.
    else columns.push({ name: name ?? '', key: key ?? '', type: type || undefined, anyCase: anyCase || undefined });
  }
  return open === undefined ? { columns } : { columns, open };
}

function whyOpen(wildcard: Column): string {
  const seen = new Set([wildcard]);
  for (const column of seen) {
    const { table, kind } = column.scope;
    if (kind === 'table' && table && !table.temporary) return `the columns of ${table.displayName} are not known`;
    for (const edge of column.sources) if (edge.column.wildcard) seen.add(edge.column);
  }
  return 'some of its columns are known only at run time';
}
