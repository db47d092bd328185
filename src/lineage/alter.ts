import type { Schema, SchemaColumn } from '../model/schema';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
import { readColumn } from './columns';
import { addColumnReference, addFault, type Context } from './context';
import { copyTable } from './create';
import { spanOfName } from './from';
import { addCopy, addInput, newScope, rename } from './nodes';
import { addNote } from './notes';
import { missingMessage } from './resolve';
import { readTable, tableScope } from './table-scope';
import { findDeclared, finishWrite, newTarget } from './target';
import type { Scope, Table } from './types';

const UNKNOWN: Schema = { columns: [], open: 'its definition was not found' };
const MOVES: ReadonlySet<tree.AlterAction['kind']> = new Set(['rename', 'swap', 'rows-from', 'rows-to']);

export function traceAlter(context: Context, alter: tree.Alter): void {
  const { session } = context.tracer;
  for (const action of alter.actions) {
    if (action.kind === 'tags') addNote(session, alter.object, alter.name, action);
    if (action.kind === 'add-column')
      addNote(session, alter.object, alter.name, { ...action.column, column: action.column.name });
  }
  if (alter.object === 'schema' || alter.object === 'database' || alter.object === 'stage') return;
  const table = session.tables.named(alter.name, 'write');
  const nameSpan = spanOfName(alter.name, alter);
  for (const name of alter.mentions ?? []) session.tables.named(name, 'read');
  if (alter.actions.length === 0 || alter.actions.some(({ kind }) => !MOVES.has(kind))) {
    const target = newTarget(context, table, nameSpan, alter);
    for (const action of alter.actions) alterColumns(context, table, target, action);
    finishWrite(context, target, 'alter');
  }
  for (const action of alter.actions) moveRows(context, alter, table, nameSpan, action);
}

function alterColumns(context: Context, table: Table, target: Scope, action: tree.AlterAction): void {
  const schema = table.schema ?? UNKNOWN;
  const set = (columns: readonly SchemaColumn[]): void => {
    table.schema = { ...schema, columns };
  };
  const change = (name: tree.Identifier, to: (old: SchemaColumn) => SchemaColumn[], optional = false): void => {
    const old = findDeclared(schema, name);
    referToColumn(context, table, target, name, old === undefined && schema.open === undefined && !optional);
    if (old) set(schema.columns.flatMap((column) => (column === old ? to(old) : [column])));
    else if (schema.open !== undefined) set([...schema.columns, ...to({ name: name.text, key: name.key })]);
  };
  switch (action.kind) {
    case 'add-column':
      if (!findDeclared(schema, action.column.name))
        set(schema.columns.toSpliced(positionAfter(schema, action.after), 0, declared(action.column)));
      break;
    case 'drop-column':
      change(action.column, () => [], action.ifExists);
      break;
    case 'rename-column':
      renameInHistory(context, table, target, action.column, action.to);
      change(action.column, ({ type }) => [{ name: action.to.text, key: action.to.key, type }]);
      break;
    case 'retype-column':
      change(action.column, (old) => [{ ...old, type: action.type.text }]);
      break;
    case 'replace-columns':
      table.schema = { columns: action.columns.map(declared) };
      break;
    case 'primary-key':
      table.schema = { ...schema, primaryKey: action.columns.map(({ key }) => key) };
      break;
    default:
  }
}

function declared({ name, type }: tree.ColumnDefinition): SchemaColumn {
  return { name: name.text, key: name.key, type: type?.text };
}

function positionAfter({ columns }: Schema, after: tree.Identifier | 'first' | undefined): number {
  if (after === 'first') return 0;
  const position = after ? columns.findIndex(({ key }) => key === after.key) : -1;
  return position < 0 ? columns.length : position + 1;
}

function referToColumn(context: Context, table: Table, target: Scope, name: tree.Identifier, isMissing: boolean): void {
  const { tracer } = context;
  const column = readColumn(tableScope(tracer, table, target.nameSpan ?? target.span), name);
  if (column)
    addColumnReference({ context, scope: target }, name.span, [{ column, input: undefined }], name, 'written');
  if (isMissing && !tracer.session.conditional)
    addFault(tracer, 'missing-column', missingMessage(name, [target]), name.span, [target], name);
}

/** Later statements reach what was written under the old name through the new one. */
function renameInHistory(
  context: Context,
  table: Table,
  target: Scope,
  from: tree.Identifier,
  to: tree.Identifier,
): void {
  const { tables } = context.tracer.session;
  if (tables.historyOf(table).length === 0) return;
  const before = tableScope(context.tracer, table, target.span);
  const renamed = readColumn(before, from);
  const after = newScope({ ...context, placement: 'derived', owner: target }, 'select', target.span, undefined);
  const input = addInput(after, before, 'earlier', target.span);
  for (const column of new Set([...before.columns, ...(renamed ? [renamed] : [])])) {
    const copy = addCopy(after, { column, input }, target.span);
    if (column === renamed) rename(copy, to);
  }
  tables.setHistory(table, [after]);
}

function moveRows(context: Context, alter: tree.Alter, table: Table, nameSpan: Span, action: tree.AlterAction): void {
  const { tracer } = context;
  const { tables } = tracer.session;
  const copy = (from: Scope, to: Table, toSpan: Span, replaces: boolean): void => {
    const target = newTarget(context, to, toSpan, alter);
    copyTable(target, from, from.span, true);
    finishWrite(context, target, replaces ? 'create' : 'insert', replaces);
  };
  if (action.kind === 'rename') {
    // A new name with no qualifier stays in the table's own schema.
    const parts = [...alter.name.slice(0, Math.max(0, alter.name.length - action.to.length)), ...action.to];
    const renamed = table.temporary ? tables.temporaryNamed(parts) : tables.named(parts, 'write');
    const before = readTable(tracer, table, nameSpan);
    Object.assign(renamed, { schema: table.schema, kind: table.kind, dropped: false });
    copy(before, renamed, spanOfName(action.to, action), true);
    if (renamed !== table) dropTable(context, table, nameSpan, alter);
  } else if (action.kind === 'swap') {
    const otherSpan = spanOfName(action.to, action);
    const other = tables.named(action.to, 'write');
    const [mine, theirs] = [readTable(tracer, table, nameSpan), readTable(tracer, other, otherSpan)];
    [table.schema, other.schema] = [other.schema, table.schema];
    copy(theirs, table, nameSpan, true);
    copy(mine, other, otherSpan, true);
  } else if (action.kind === 'rows-from') {
    copy(
      readTable(tracer, tables.named(action.table, 'read'), spanOfName(action.table, action)),
      table,
      nameSpan,
      false,
    );
  } else if (action.kind === 'rows-to') {
    copy(
      readTable(tracer, table, nameSpan),
      tables.named(action.table, 'write'),
      spanOfName(action.table, action),
      false,
    );
  }
}

export function dropTable(context: Context, table: Table, nameSpan: Span, node: tree.Statement): void {
  const target = newTarget(context, table, nameSpan, node);
  if (!context.tracer.session.conditional) Object.assign(table, { dropped: true, schema: undefined });
  finishWrite(context, target, 'drop', true);
}
