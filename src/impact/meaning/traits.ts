import { isOpen } from '../../lineage/columns';
import type { Column, Output, Scope, StatementLineage } from '../../lineage/types';
import { columnKey } from '../../model/asset';
import { replaceHoles } from '../../text/fragment';
import { textOf } from '../../text/span';
import type { Scribe } from './scribe';

/** What one row stands for, in words; undefined when nothing in the query fixes that. */
export function grainOf({ fragment }: Scribe, result: Scope): string | undefined {
  const reached = new Set([result]);
  for (const scope of reached) {
    const select = scope.node?.kind === 'select' ? scope.node : undefined;
    const keys = select?.distinctOn ?? scope.groupKeys ?? (select?.distinct ? scope.columns : undefined);
    const names = keys?.map(
      (key) =>
        ('scope' in key ? key.name : key.kind === 'column' ? key.name.at(-1)?.text : undefined) ??
        replaceHoles(textOf(fragment.sql, key.span)),
    );
    if (names?.length) return `one row per ${names.join(', ').replace(/\s+/g, ' ')}`;
    if (scope.grouped) return 'one row in all';
    const [only, joined] = scope.inputs.filter(({ use }) => use === 'from');
    if (only && !joined) reached.add(only.scope);
  }
  return undefined;
}

/** The column counts at places where columns are matched by position with others that are not known. */
export function unverifiedCounts({ scopes, node }: StatementLineage, { scope: target, table }: Output): string {
  const known = (scope: Scope): number => scope.columns.filter(({ wildcard }) => !wildcard).length;
  const counts = scopes.flatMap((scope) => {
    const branches = scope.node?.kind === 'set' && !scope.node.byName ? scope.inputs.map((input) => input.scope) : [];
    // Branches that grow alike, as `select * from a union all select * from a` does, still match.
    return branches.some(isOpen) ? branches.map((branch) => known(branch) - known(branches[0] ?? branch)) : [];
  });
  const source = target.inputs[0]?.scope;
  if (node.kind !== 'insert' || node.byName || !source) return counts.join();
  const isListed = node.targets.every(({ columns }) => columns);
  if (!isListed && (!table?.schema || table.schema.open !== undefined))
    return [...counts, ...source.columns.map(({ key }) => key)].join();
  return [...counts, ...(isOpen(source) ? [known(source)] : [])].join();
}

/** Why part of a statement could not be analysed. */
export function gapOf({ fragment }: Scribe, { scopes }: StatementLineage): string | undefined {
  const gap = scopes.find(({ gaps }) => gaps.length > 0)?.gaps[0];
  return gap && ((gap.hole === undefined ? undefined : fragment.holes[gap.hole]?.reason) ?? gap.reason);
}

/** Columns that an ALTER takes away, and the new name of each that it only renames. */
export function columnsTakenBy({ node }: StatementLineage): { column: string; to?: string }[] {
  if (node.kind !== 'alter') return [];
  return node.actions.flatMap((action) => {
    if (action.kind === 'drop-column') return [{ column: action.column.text }];
    return action.kind === 'rename-column' ? [{ column: action.column.text, to: action.to.text }] : [];
  });
}

/** Keys that tell a result's columns apart, even unnamed and repeated ones. */
export function columnKeys(columns: readonly Pick<Column, 'name'>[]): string[] {
  const seen = new Map<string, number>();
  return columns.map(({ name }) => {
    const key = columnKey(name ?? '');
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + 1);
    return earlier === 0 || key === '*' ? key : `${key}\0${earlier}`;
  });
}

/** The last place in the statement where the column is written out, past stars and set operations. */
export function spelledOut(column: Column): Column {
  const chain = new Set([column]);
  for (const current of chain) {
    if (current.expression && current.expression.kind !== 'star') return current;
    const source = current.sources[0]?.column;
    if (!source || source.scope.kind === 'table') return current;
    chain.add(source);
  }
  return column;
}
