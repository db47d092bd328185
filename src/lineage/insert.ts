import type { Name } from '../model/schema';
import type * as tree from '../syntax/tree';
import { isOpen } from './columns';
import { addFault, addItem, newFrame, PROPOSED_ROW, qualifierOf, type Context, type Frame } from './context';
import { traceRowClause, traceValue } from './expression';
import { spanOfName } from './from';
import { addColumn, addInput, addWildcard, nameOf, newScope } from './nodes';
import { traceQuery } from './query';
import { missingMessage } from './resolve';
import { builtInName } from './session';
import { tableScope } from './table-scope';
import {
  checkValueCount,
  declaredNames,
  feedByName,
  feedByPosition,
  findDeclared,
  finishWrite,
  newTarget,
  targetColumn,
  writtenColumn,
} from './target';
import type { Column, Input, Scope } from './types';
import { traceAssignments } from './update';

/** Gives the frame of the last target, in which RETURNING is traced. */
export function traceInsert(context: Context, insert: tree.Insert): Frame | undefined {
  const source = insert.source && traceQuery({ ...context, placement: 'result' }, insert.source);
  const earlierConditions: tree.Expression[] = [];
  let last: Frame | undefined;
  for (const into of insert.targets) {
    const target = openTarget(context, insert, into);
    const frame = (last = newFrame(context, target));
    const input = source && addInput(target, source, 'from', source.span);
    if (input && (into.values || into.when || earlierConditions.length > 0)) addItem(frame, input, undefined);
    if (into.values) traceTargetValues(frame, into.columns, into.values);
    else if (input) feedTarget(context, insert, into, target, input);
    for (const { column, value } of into.partition ?? []) {
      if (value) traceValue(frame, writtenColumn(context, target, column, value), value);
    }
    // An ELSE target, and every target of INSERT FIRST, gets only the rows that earlier conditions left.
    if (insert.first || !into.when) for (const when of earlierConditions) traceRowClause(frame, when, 'filter');
    traceRowClause(frame, into.when, 'filter');
    if (into.when && !earlierConditions.includes(into.when)) earlierConditions.push(into.when);
    if (insert.upsert || insert.returning) last = traceUpsert(context, insert, into, target);
    finishWrite(context, target, 'insert', insert.overwrite && !into.partition);
  }
  return last;
}

function openTarget(context: Context, insert: tree.Insert, { into }: tree.InsertTarget): Scope {
  const { tables } = context.tracer.session;
  return into.kind === 'location'
    ? newTarget(context, tables.location(into.location), into.location.span, insert)
    : newTarget(context, tables.named(into.name, 'write'), spanOfName(into.name, into), insert);
}

function feedTarget(context: Context, insert: tree.Insert, into: tree.InsertTarget, target: Scope, input: Input): void {
  const source = input.scope;
  if (insert.byName) {
    feedByName(target, input);
    checkNamesExist(context, target);
    return;
  }
  const partition = into.partition ?? [];
  const dynamic = partition.filter(({ value }) => !value).map(({ column }) => column);
  const isPartition = ({ key }: Name): boolean => partition.some(({ column }) => column.key === key);
  const declared = declaredNames(target)?.filter((name) => !isPartition(name));
  if (!into.columns && !declared) {
    feedUnknownTable(target, input, dynamic);
    return;
  }
  const mayBeShort = !into.columns && context.tracer.session.dialect.semantics.shortInserts;
  const given = mayBeShort && !isOpen(source) ? source.columns.length : undefined;
  const listed = into.columns?.filter((name) => !dynamic.some(({ key }) => key === name.key));
  const columns = [
    ...(listed?.map((name) => writtenColumn(context, target, name)) ??
      declared?.slice(0, given).map((name) => targetColumn(target, name, target.nameSpan ?? target.span)) ??
      []),
    ...dynamic.map((name) => writtenColumn(context, target, name)),
  ];
  const mayOmit = mayBeShort || (!into.columns && context.tracer.session.dialect.semantics.skipsIdentityColumns);
  checkValueCount(context, target, source, columns.length, mayOmit);
  feedByPosition(columns, input);
}

/** With nothing known of the table, the query's own names are the best guide to its columns. */
function feedUnknownTable(target: Scope, input: Input, partition: readonly tree.Identifier[]): void {
  if (input.scope.kind === 'values') {
    const columns = input.scope.columns.map(({ span }) => addColumn(target, undefined, span));
    feedByPosition(columns, input);
    return;
  }
  feedByName(target, input);
  const last = target.columns.slice(target.columns.length - partition.length);
  last.forEach((column, position) => {
    const name = partition[position];
    if (name && !column.wildcard) Object.assign(column, { name: name.text, key: name.key, nameSpan: name.span });
  });
}

function checkNamesExist(context: Context, target: Scope): void {
  if (!declaredNames(target)) return;
  for (const column of target.columns) {
    const name = nameOf(column);
    if (!name || findDeclared(target.table?.schema, name)) continue;
    addFault(context.tracer, 'missing-column', missingMessage(name, [target]), column.span, [target], name);
  }
}

/** A VALUES list inside INSERT ALL or MERGE, over the frame's columns. */
export function traceTargetValues(
  frame: Frame,
  listed: readonly tree.Identifier[] | undefined,
  values: readonly tree.Expression[],
): void {
  const { context, scope: target } = frame;
  const declared = declaredNames(target);
  values.forEach((value, position) => {
    const written = listed?.[position];
    const name = declared?.[position] ?? (value.kind === 'column' ? value.name.at(-1) : undefined);
    let column: Column;
    if (written) column = writtenColumn(context, target, written, value);
    else
      column = name ? targetColumn(target, name, value.span, value) : addColumn(target, undefined, value.span, value);
    traceValue(frame, column, value);
  });
}

/** ON CONFLICT sees the row that is there under the table's name, and the new one as `excluded`. */
function traceUpsert(context: Context, insert: tree.Insert, { into }: tree.InsertTarget, target: Scope): Frame {
  const frame = newFrame(context, target);
  if (!target.table || into.kind !== 'table') return frame;
  const before = tableScope(context.tracer, target.table, into.span);
  addItem(
    frame,
    addInput(target, before, 'self', into.span, into, into.alias?.name),
    (into.alias?.name ?? into.name.at(-1))?.key,
  );
  const { upsert } = insert;
  if (!upsert) return frame;
  const excluded = upsert.rowAlias ?? builtInName(context.tracer.session, PROPOSED_ROW);
  const proposed = addInput(
    target,
    proposedRow(context, target, before),
    'from',
    into.span,
    undefined,
    upsert.rowAlias,
  );
  addItem(frame, proposed, excluded.key).qualifiedOnly = true;
  // MySQL's update may also name the columns of the tables that the query reads.
  for (const input of target.inputs[0]?.scope.inputs ?? []) {
    if (input.scope !== before) addItem(frame, input, qualifierOf(input)?.key, true).qualifiedOnly = true;
  }
  for (const key of upsert.keys) traceRowClause(frame, key, 'join');
  traceAssignments(frame, upsert.assignments);
  traceRowClause(frame, upsert.where, 'filter');
  return frame;
}

/** The row that the INSERT offers: its own values, and defaults for the table's other columns. */
function proposedRow(context: Context, target: Scope, before: Scope): Scope {
  const row = newScope({ ...context, placement: 'derived', owner: target }, 'select', target.span, undefined);
  row.name = PROPOSED_ROW;
  row.inputs.push(...target.inputs.filter(({ use }) => use === 'from'));
  for (const column of target.columns) {
    const copy = column.wildcard ? addWildcard(row, column.span) : addColumn(row, nameOf(column), column.span);
    copy.sources.push(...column.sources);
  }
  const offered = new Set(row.columns.map(({ key }) => key));
  for (const column of before.columns) {
    if (column.wildcard && !isOpen(row)) addWildcard(row, column.span);
    else if (!offered.has(column.key)) addColumn(row, nameOf(column), column.span);
  }
  return row;
}
