import type * as tree from '../syntax/tree';
import { findColumn } from './columns';
import { addItem, newFrame, qualifierOf, type Context, type Frame } from './context';
import { spanOfName } from './from';
import { traceInsert } from './insert';
import { traceMerge } from './merge';
import { addCopy, addInput, newScope } from './nodes';
import { withCtes } from './query';
import { traceSelectItems } from './select-items';
import { builtInName } from './session';
import {
  declaredNames,
  feedByName,
  feedByPosition,
  finishWrite,
  newTarget,
  targetColumn,
  writtenColumn,
} from './target';
import type { Scope } from './types';
import { traceDelete, traceUpdate } from './update';

type DataChange = tree.Insert | tree.Update | tree.Delete | tree.Merge;

function isDataChange(statement: tree.Statement): statement is DataChange {
  const { kind } = statement;
  return kind === 'insert' || kind === 'update' || kind === 'delete' || kind === 'merge';
}

/** Traces INSERT, UPDATE, DELETE or MERGE, and gives the rows of its RETURNING, if it has one. */
export function traceDataChange(outer: Context, statement: tree.Statement): Scope | undefined {
  if (!isDataChange(statement)) return undefined;
  const context = withCtes(outer, statement.with);
  const frame = traceWrite(context, statement);
  if (!frame || !statement.returning) return undefined;
  const returned = traceReturning(frame, statement, statement.returning.items);
  const { into } = statement.returning;
  if (into) insertReturned(context, statement, returned, into);
  return returned;
}

function traceWrite(context: Context, statement: DataChange): Frame | undefined {
  switch (statement.kind) {
    case 'insert':
      return traceInsert(context, statement);
    case 'update':
      return traceUpdate(context, statement);
    case 'delete':
      return traceDelete(context, statement);
    case 'merge':
      return traceMerge(context, statement);
  }
}

function traceReturning(write: Frame, statement: DataChange, items: readonly tree.SelectItem[]): Scope {
  const { context, scope: target } = write;
  const { session } = context.tracer;
  const frame = newFrame(context, newScope(context, 'select', statement.span, undefined));
  for (const { input, key, qualifiedOnly } of write.items) {
    if (input.use !== 'self') {
      addItem(frame, input, key).qualifiedOnly = qualifiedOnly || statement.kind === 'insert';
      continue;
    }
    const after = addInput(frame.scope, rowAfter(frame, target, input.scope), 'from', input.span);
    addItem(frame, after, qualifierOf(input)?.key);
    for (const [name, row] of [
      ['inserted', after],
      ['new', after],
      ['deleted', input],
      ['old', input],
    ] as const) {
      addItem(frame, row, builtInName(session, name).key).qualifiedOnly = true;
    }
  }
  traceSelectItems(frame, items);
  return frame.scope;
}

/** The changed rows: what the statement wrote, and the table's own values for the other columns. */
function rowAfter({ context, scope: owner }: Frame, target: Scope, before: Scope): Scope {
  const row = newScope({ ...context, placement: 'derived', owner }, 'select', target.span, undefined);
  const written = addInput(row, target, 'from', target.span);
  const kept = addInput(row, before, 'self', target.span);
  for (const column of before.columns) {
    const replaced = column.key === null ? undefined : findColumn(target, column.key);
    addCopy(row, replaced ? { column: replaced, input: written } : { column, input: kept }, target.span);
  }
  for (const column of target.columns) {
    if (column.key !== null && !findColumn(row, column.key)) addCopy(row, { column, input: written }, target.span);
  }
  return row;
}

function insertReturned(
  context: Context,
  statement: DataChange,
  returned: Scope,
  into: NonNullable<NonNullable<DataChange['returning']>['into']>,
): void {
  const table = context.tracer.session.tables.named(into.name, 'write');
  const nameSpan = spanOfName(into.name, statement);
  const target = newTarget(context, table, nameSpan, statement);
  const input = addInput(target, returned, 'from', returned.span);
  const columns =
    into.columns?.map((name) => writtenColumn(context, target, name)) ??
    declaredNames(target)?.map((name) => targetColumn(target, name, nameSpan));
  if (columns) feedByPosition(columns, input);
  else feedByName(target, input);
  finishWrite(context, target, 'insert');
}
