import { isRealTable } from '../../lineage/collapse';
import type { Binding, Column, Input, Scope } from '../../lineage/types';
import { columnKey } from '../../model/asset';
import { expressionTerm, holeTerm } from './expressions';
import { rowsOf, settleIfRecursive } from './rows';
import { once, type Scribe } from './scribe';
import { sideLabel, type Term } from './terms';

/** What a column holds, for each of its scope's rows. */
export function valueOf(scribe: Scribe, column: Column): Term {
  settleIfRecursive(scribe, column.scope);
  const position = (): string => String(column.scope.columns.indexOf(column));
  return once(scribe, scribe.values, column, position, () => {
    const term = computeValue(scribe, column);
    const hidden = column.excludes ? scribe.terms.node(`without ${[...column.excludes].sort().join()}`, [term]) : term;
    return column.scope.kind === 'table' ? hidden : scribe.terms.at(hidden, scribe.lineOf(column.span));
  });
}

export function computeValue(scribe: Scribe, column: Column): Term {
  const { terms } = scribe;
  const { scope, expression } = column;
  if (isRealTable(scope)) return tableTerm(scribe, scope, column.name === null ? '' : columnKey(column.name));
  if (scope.kind === 'table') return storedValue(scribe, column);
  if (scope.kind === 'gap') return terms.node(`unknown ${column.key}`, [rowsOf(scribe, scope)]);
  if (scope.kind === 'function') return terms.node(`output ${outputName(column)}`, [rowsOf(scribe, scope)]);
  if (scope.kind === 'unresolved' && column.sources.length === 0) return terms.node(`unresolved ${column.key}`);
  const isRead = column.wildcard || scope.discovered.includes(column);
  if (expression?.kind === 'hole' && isRead)
    return terms.node(`unknown ${column.key}`, [holeTerm(scribe, expression.index)]);
  const isWritten = expression !== undefined && (expression.kind !== 'star' || expression.of !== undefined);
  const written = [
    ...(isWritten ? [expression.kind === 'star' ? (expression.of ?? expression) : expression] : []),
    ...(column.alternatives ?? []),
  ];
  const parts = written.map((each) => expressionTerm(scribe, scope, each));
  // Where the text is not the whole story (a star, a pivot's selector, an INSERT's query), the edges tell the rest.
  if (!isWritten || isRead || scope.kind === 'pivot' || scope.kind === 'target')
    parts.push(...edgeTerms(scribe, column));
  if (scope.kind === 'pivot' && isWritten) parts.push(terms.node(`for ${scope.columns.indexOf(column)}`));
  if (scope.kind === 'unpivot' && column.nameSpan)
    parts.push(terms.node(`labels ${column.sources.map((edge) => edge.column.key).join()}`));
  const [only] = parts;
  if (only !== undefined && parts.length === 1) return only;
  return terms.node(scope.kind === 'select' && !isWritten ? 'merged' : 'each', parts);
}

/** A function's column goes by its place, so that an alias can be renamed. */
function outputName(column: Column): string {
  const position = column.scope.columns.indexOf(column);
  return position >= 0 ? String(position) : (column.key ?? '');
}

function edgeTerms(scribe: Scribe, { sources, scope }: Column): Term[] {
  return sources.map((edge) => {
    const value = boundValue(scribe, scope, edge);
    return edge.path === undefined ? value : scribe.terms.node(`parts ${edge.path}`, [value]);
  });
}

export function tableTerm(scribe: Scribe, { table }: Scope, column: string | null): Term {
  const asset = table?.asset;
  if (asset !== undefined && asset !== scribe.ownAsset) return scribe.terms.leaf({ asset, column });
  return scribe.terms.node(`table ${asset === undefined ? table?.name.name.key : 'this'} ${column}`);
}

/** A temporary table's column: what each write put there, and for an UPDATE, in which rows. */
function storedValue(scribe: Scribe, column: Column): Term {
  const parts = column.sources.map((edge) => {
    const value = valueOf(scribe, edge.column);
    const write = edge.column.scope;
    return write.node?.kind === 'update' ? scribe.terms.node('where updated', [value, rowsOf(scribe, write)]) : value;
  });
  const [only] = parts;
  return only !== undefined && parts.length === 1 ? only : scribe.terms.node('stored', parts);
}

/** A column as a scope sees it: through which side of its joins, and from how far outside. */
export function boundValue(scribe: Scribe, from: Scope, { column, input }: Binding): Term {
  const { terms } = scribe;
  const value = valueOf(scribe, column);
  if (!input) return value;
  if (input.use === 'value' || input.use === 'filter')
    return terms.node('of subquery', [value, rowsOf(scribe, input.scope)]);
  if (input.use !== 'from' && input.use !== 'self') return value;
  let depth = 0;
  let holder: Scope | undefined = from;
  for (; holder && !holder.inputs.includes(input); holder = holder.owner)
    depth += holder.placement === 'subquery' ? 1 : 0;
  const sides = holder ? joinedInputs(holder) : [];
  const sided = sides.length > 1 ? terms.node(sideLabel(sides.indexOf(input)), [value]) : value;
  return holder && holder !== from ? terms.node(`outer ${depth}`, [sided]) : sided;
}

export function joinedInputs({ inputs }: Scope): Input[] {
  return inputs.filter(({ use }) => use === 'from' || use === 'self');
}
