import type { Name, Schema } from '../model/schema';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
import { alignColumns, findColumn, isOpen } from './columns';
import { addColumnReference, addFault, type Context } from './context';
import { addColumn, addCopy, newEdge, newScope } from './nodes';
import { missingMessage } from './resolve';
import { reportDynamicName } from './table-scope';
import type { Column, Input, Scope, Table, WriteOperation } from './types';

/** The scope of one write. `nameSpan` is where the table is named. */
export function newTarget(context: Context, table: Table, nameSpan: Span, node: tree.Statement): Scope {
  const { tracer } = context;
  const site = { statement: context.statement, placement: 'result', owner: undefined } as const;
  const target = newScope(site, 'target', node.span, node, table);
  target.nameSpan = nameSpan;
  table.written = true;
  if (table.dynamic) reportDynamicName(tracer, target, nameSpan);
  tracer.session.references.push({ kind: 'relation', span: nameSpan, scope: target, target });
  return target;
}

/** Records a finished write, so that later statements see it. */
export function finishWrite(context: Context, target: Scope, operation: WriteOperation, replaces = false): void {
  const { table } = target;
  if (!table) return;
  const { session } = context.tracer;
  context.statement.outputs.push({ operation, table, scope: target, replaces, schema: table.schema });
  if (replaces && !session.conditional) session.tables.setHistory(table, []);
  if (target.columns.length > 0 || target.rowSources.length > 0) session.tables.addToHistory(table, target);
}

/** The target's column of this name, checked against the table's schema. Clauses that write one column share it. */
export function writtenColumn(context: Context, target: Scope, name: tree.Identifier, value?: tree.Expression): Column {
  const schema = target.table?.schema;
  const declared = findDeclared(schema, name);
  if (schema && schema.open === undefined && !declared && !name.dynamic) {
    addFault(context.tracer, 'missing-column', missingMessage(name, [target]), name.span, [target], name);
  }
  const spelled = declared ? { text: declared.name, key: declared.key } : name;
  const column = targetColumn(target, spelled, name.span, value);
  column.nameSpan ??= name.span;
  addColumnReference({ context, scope: target }, name.span, [{ column, input: undefined }], name, 'written');
  return column;
}

export function targetColumn(target: Scope, name: Name, span: Span, value?: tree.Expression): Column {
  const shared = findColumn(target, name.key);
  if (shared) return shared;
  const column = addColumn(target, name, span, value);
  const declared = findDeclared(target.table?.schema, name);
  column.type = declared?.type;
  column.anyCase = declared?.anyCase === true;
  return column;
}

export function findDeclared(schema: Schema | undefined, { key }: Name): Schema['columns'][number] | undefined {
  const columns = schema?.columns ?? [];
  return (
    columns.find((column) => column.key === key) ??
    columns.find((column) => column.anyCase && column.key.toLowerCase() === key.toLowerCase())
  );
}

/** The table's columns in order, when all are known. */
export function declaredNames({ table }: Scope): Name[] | undefined {
  const schema = table?.schema;
  return schema && schema.open === undefined ? schema.columns.map(({ name, key }) => ({ text: name, key })) : undefined;
}

export function feedByPosition(columns: readonly Column[], input: Input): void {
  alignColumns(input.scope.columns, columns.length).forEach((sources, position) => {
    const column = columns[position];
    for (const source of sources) column?.sources.push(newEdge({ column: source, input }, 'identity', source.span));
  });
}

/** Each of the input's columns goes to the target's column of the same name. */
export function feedByName(target: Scope, input: Input): void {
  for (const column of input.scope.columns) addCopy(target, { column, input }, column.span).nameSpan = column.nameSpan;
}

/** `mayBeShort` allows fewer values than columns. */
export function checkValueCount(
  context: Context,
  target: Scope,
  source: Scope,
  wanted: number,
  mayBeShort: boolean,
): void {
  const given = source.columns.filter((column) => !column.wildcard).length;
  if (given === wanted || (given < wanted && (mayBeShort || isOpen(source))) || source.gaps.length > 0) return;
  const message = `${target.name ?? 'The target'} takes ${wanted} columns here, but the query gives ${given}.`;
  addFault(context.tracer, 'column-count', message, target.nameSpan ?? target.span, [target, source]);
}
