import type { Name } from '../model/schema';
import type * as tree from '../syntax/tree';
import { findColumn, findColumnInAnyCase, findDiscovered, hasKey, isRepeated, mayHold, readColumn } from './columns';
import { addFault, describeScope, newUnresolved, type Frame, type FromItem } from './context';
import { newEdge } from './nodes';
import type { Binding, Column, Scope } from './types';

const NO_COLUMN: readonly Binding[] = [];

/** The columns that an unqualified name means. None: it is a variable or a pseudo-column. Undefined: it means nothing. */
export function resolveBareName(frame: Frame, name: tree.Identifier): readonly Binding[] | undefined {
  const { variables, dialect } = frame.context.tracer.session;
  const notAColumn = variables.size > 0 && variables.has(name.key);
  let fieldOwner: Frame | undefined;
  for (let level: Frame | undefined = frame; level; level = level.context.outer) {
    if (level.parameters.length > 0 && level.parameters.includes(name.key)) return NO_COLUMN;
    const output = level.aliases === 'before-columns' ? findAlias(level, name.key) : undefined;
    if (output) return [{ column: output, input: undefined }];
    const known = findKnown(level, name, 0, level.items.length);
    if (known) return known;
    const alias = level.aliases === 'after-columns' ? findAlias(level, name.key) : undefined;
    if (alias && !wasReadAsColumn(level, name.key)) return [{ column: alias, input: undefined }];
    if (notAColumn) continue;
    const open = openItems(level.items, name.key);
    if (open.some((item) => !item.weak)) return readThrough(level, open, name);
    if (open.length > 0) fieldOwner ??= level;
  }
  if (notAColumn || dialect.semantics.pseudoColumns.includes(name.text.toLowerCase())) return NO_COLUMN;
  return fieldOwner ? readThrough(fieldOwner, openItems(fieldOwner.items, name.key), name) : useAliasEarly(frame, name);
}

/** An unqualified name among some of a frame's items: one side of a USING join. */
export function resolveAmong(frame: Frame, name: tree.Identifier, from: number, to: number): readonly Binding[] {
  const known = findKnown(frame, name, from, to);
  if (known) return known;
  const items = frame.items.slice(from, to);
  const open = openItems(items, name.key);
  return open.length > 0 ? readThrough(frame, open, name) : reportMissing(frame, name, items);
}

/** A name that one item must hold. */
export function resolveInItem(frame: Frame, item: FromItem, name: tree.Identifier): readonly Binding[] {
  const { input } = item;
  const column = readColumn(input.scope, name);
  if (!column) {
    const { pseudoColumns } = frame.context.tracer.session.dialect.semantics;
    return pseudoColumns.includes(name.text.toLowerCase()) ? NO_COLUMN : reportMissing(frame, name, [item]);
  }
  reportIfRepeated(frame, input.scope, name);
  return [{ column, input }];
}

function findAlias(frame: Frame, key: string): Column | undefined {
  // Not `findColumn`: the list is still growing, so its index would be rebuilt for every item.
  const { columns } = frame.scope;
  for (const column of columns) {
    if (!hasKey(column, key)) continue;
    if (frame.aliases === 'before-columns') return column;
    if (isAliased(column)) return frame.aggregatesBarred && frame.aggregated.has(column) ? undefined : column;
  }
  return undefined;
}

function isAliased({ nameSpan, expression }: Column): boolean {
  return nameSpan !== undefined && expression !== undefined && nameSpan.end !== expression.span.end;
}

/** In `select trim(a) as a, a from t` the first use shows that t has a column `a`, which outranks the alias. */
function wasReadAsColumn(frame: Frame, key: string): boolean {
  return frame.items.some(({ input }) => findDiscovered(input.scope, key) !== undefined);
}

function findKnown(frame: Frame, name: tree.Identifier, from: number, to: number): readonly Binding[] | undefined {
  return findKnownBy(false, frame, name, from, to) ?? findKnownBy(true, frame, name, from, to);
}

function findKnownBy(
  anyCase: boolean,
  frame: Frame,
  name: tree.Identifier,
  from: number,
  to: number,
): readonly Binding[] | undefined {
  let found: readonly Binding[] | undefined;
  let rivals: Binding[] | undefined;
  const hasMerges = frame.merges.length > 0;
  for (let position = from; position < to; position++) {
    const item = frame.items[position];
    if (!item || item.hidden || item.qualifiedOnly) continue;
    let bindings: readonly Binding[] | undefined;
    const merged = hasMerges ? findMerged(frame, name.key, position, to) : undefined;
    if (merged) {
      bindings = merged.bindings;
      position = merged.to - 1;
    } else {
      const column = anyCase ? findColumnInAnyCase(item.input.scope, name.key) : findColumn(item.input.scope, name.key);
      if (!column) continue;
      reportIfRepeated(frame, item.input.scope, name);
      bindings = [{ column, input: item.input }];
    }
    if (found) (rivals ??= [...found]).push(...bindings);
    else found = bindings;
  }
  return rivals ? (breakTie(frame, name, rivals) ?? reportAmbiguous(frame, name, rivals)) : found;
}

function breakTie(frame: Frame, { key }: tree.Identifier, rivals: readonly Binding[]): readonly Binding[] | undefined {
  const { impliedUnnest, outputsBreakTies } = frame.context.tracer.session.dialect.semantics;
  // The alias of an unnested array outranks any table's column.
  const element = rivals.find(
    ({ column, input }) => impliedUnnest && column.scope.kind === 'function' && input?.alias?.key === key,
  );
  if (element) return [element];
  const column =
    outputsBreakTies && frame.aliases !== 'hidden'
      ? frame.scope.columns.find((each) => each.key === key && each.nameSpan)
      : undefined;
  return column && [{ column, input: undefined }];
}

/** The widest USING join that starts at an item and merges this name. */
function findMerged(
  frame: Frame,
  key: string,
  from: number,
  limit: number,
): { bindings: readonly Binding[]; to: number } | undefined {
  for (let index = frame.merges.length - 1; index >= 0; index--) {
    const merge = frame.merges[index];
    if (merge?.from !== from || merge.to > limit) continue;
    const column = merge.columns.find(({ name }) => name.key === key);
    if (column) return { bindings: column.bindings, to: merge.to };
  }
  return undefined;
}

function openItems(items: readonly FromItem[], key: string): FromItem[] {
  return items.filter(
    (item) =>
      !item.hidden && !item.qualifiedOnly && (mayHold(item.input.scope, key) || findDiscovered(item.input.scope, key)),
  );
}

function readThrough(frame: Frame, open: readonly FromItem[], name: tree.Identifier): readonly Binding[] {
  const { pseudoColumns } = frame.context.tracer.session.dialect.semantics;
  const hierarchical = frame.scope.node?.kind === 'select' && frame.scope.node.hierarchy !== undefined;
  const lower = name.text.toLowerCase();
  // `level` is an ordinary name outside CONNECT BY.
  if (!name.quoted && pseudoColumns.includes(lower) && (lower !== 'level' || hierarchical)) return NO_COLUMN;
  const tables = open.filter((item) => !item.weak);
  const candidates = (tables.length > 0 ? tables : open).flatMap(({ input }) => {
    const column = readColumn(input.scope, name);
    return column ? [{ column, input }] : [];
  });
  return candidates.length === 1 ? candidates : standIn(frame, name, candidates);
}

/** Snowflake and others accept an alias in ON, and before the item that defines it. */
function useAliasEarly(frame: Frame, name: tree.Identifier): readonly Binding[] | undefined {
  const { node } = frame.scope;
  if (!frame.context.tracer.session.dialect.semantics.aliasesInWhere || node?.kind !== 'select') return undefined;
  const defines = ({ alias, span }: tree.SelectItem): boolean =>
    alias?.key === name.key && (name.span.start < span.start || name.span.start >= span.end);
  if (!node.items.some(defines)) return undefined;
  const bindings = standIn(frame, name, []);
  frame.early.push(...bindings.map(({ column }) => column));
  return bindings;
}

/** Points each alias that was used early at the column that it names. */
export function settleEarlyAliases(frame: Frame): void {
  for (const early of frame.early.splice(0)) {
    const column = findColumn(frame.scope, early.key ?? '');
    if (!column) continue;
    early.sources.push(newEdge({ column, input: undefined }, 'identity', early.span));
    early.ambiguous = false;
  }
}

export function standIn(frame: Frame, name: tree.Identifier, candidates: readonly Binding[]): readonly Binding[] {
  const column = newUnresolved(frame.context.tracer, name, name.span);
  for (const candidate of candidates) column.sources.push(newEdge(candidate, 'identity', name.span));
  return [{ column, input: undefined }];
}

export function reportMissing(frame: Frame, name: tree.Identifier, items: readonly FromItem[]): readonly Binding[] {
  const scopes = items.filter((item) => !item.hidden).map(({ input }) => input.scope);
  const bindings = standIn(frame, name, []);
  if (name.dynamic || hidesClauses(frame)) {
    for (const { column } of bindings) column.incomplete = true;
  } else {
    addFault(frame.context.tracer, 'missing-column', missingMessage(name, scopes), name.span, scopes, name);
  }
  return bindings;
}

/** A hole where a clause could stand may hide a join, and so any column. */
function hidesClauses(frame: Frame): boolean {
  for (let level: Frame | undefined = frame; level; level = level.context.outer) {
    if (level.scope.node?.kind === 'select' && level.scope.node.clauseHoles?.length) return true;
  }
  return false;
}

export function missingMessage(name: Name, scopes: readonly Scope[]): string {
  const places = [...new Set(scopes.map(describeScope))];
  return places.length === 0
    ? `There is no column ${name.text} here.`
    : `There is no column ${name.text} in ${places.join(' or ')}.`;
}

function reportAmbiguous(frame: Frame, name: tree.Identifier, rivals: readonly Binding[]): readonly Binding[] {
  const scopes = rivals.map(({ column }) => column.scope);
  const places = rivals.map(({ column, input }) => input?.alias?.text ?? describeScope(column.scope));
  const message = `${name.text} is ambiguous: it is in ${places.join(' and ')}. Qualify it.`;
  addFault(frame.context.tracer, 'ambiguous-column', message, name.span, scopes, name);
  return standIn(frame, name, rivals);
}

function reportIfRepeated(frame: Frame, scope: Scope, name: tree.Identifier): void {
  const { tracer } = frame.context;
  if (tracer.session.dialect.semantics.duplicateColumns || !isRepeated(scope, name.key)) return;
  const message = `${name.text} is ambiguous: ${describeScope(scope)} has two columns of that name.`;
  addFault(tracer, 'ambiguous-column', message, name.span, [scope], name);
}
