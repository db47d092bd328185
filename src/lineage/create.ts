import type { Dialect } from '../dialect/dialect';
import type { Schema, TableName } from '../model/schema';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
import { findColumn, isOpen, schemaOf } from './columns';
import { addItem, newFrame, type Context } from './context';
import { traceValue } from './expression';
import { spanOfName } from './from';
import { addCopy, addInput, addNamedColumn, addWildcard, nameOf, newEdge } from './nodes';
import { noteDefinition } from './notes';
import { traceQuery } from './query';
import { readTable } from './table-scope';
import { checkValueCount, feedByName, feedByPosition, finishWrite, newTarget } from './target';
import type { Fault, Scope, ScriptLineage, Table } from './types';

export function traceCreate(context: Context, create: tree.Create): void {
  const { session } = context.tracer;
  noteDefinition(session, create);
  if (create.object === 'schema' || create.object === 'database') {
    traceContainer(context, create, create.object);
    return;
  }
  // The query comes first: it may read the table that it replaces.
  const source = create.query && traceQuery(context, create.query);
  const originals = (create.from ?? []).map(({ how, name }) => {
    const span = spanOfName(name, create);
    const scope = readTable(context.tracer, session.tables.named(name, 'read'), span);
    session.references.push({ kind: 'relation', span, scope, target: scope });
    return { how, scope, span };
  });
  const table = createdTable(context, create);
  const target = newTarget(context, table, spanOfName(create.name, create), create);
  for (const { how, scope, span } of originals) copyTable(target, scope, span, how === 'clone');
  if (source) fillFromQuery(context, create, target, source);
  else defineColumns(context, create, target);
  for (const name of create.mentions ?? []) session.tables.named(name, 'read');

  const keepsOld = create.ifNotExists && !table.dropped && session.tables.historyOf(table).length > 0;
  if (!keepsOld) table.schema = withKey(schemaOf(target), create.primaryKey, originals[0]?.scope.table);
  table.kind = create.object;
  table.dropped = false;
  finishWrite(context, target, 'create', !keepsOld);
}

function createdTable({ tracer }: Context, create: tree.Create): Table {
  const { tables, namespace } = tracer.session;
  if (create.object === 'stage') return tables.other('stage', namespace.qualify(create.name));
  return create.temporary ? tables.temporaryNamed(create.name) : tables.named(create.name, 'write');
}

function withKey(schema: Schema, key: readonly tree.Identifier[] | undefined, original: Table | undefined): Schema {
  const primaryKey = key?.map((part) => part.key) ?? original?.schema?.primaryKey;
  return primaryKey?.length ? { ...schema, primaryKey } : schema;
}

/** LIKE takes a table's columns; CLONE takes its rows as well. */
export function copyTable(target: Scope, original: Scope, span: Span, withRows: boolean): void {
  const input = addInput(target, original, 'from', span);
  for (const column of original.columns) {
    const copy = addCopy(target, { column, input }, span);
    if (!withRows) copy.sources.length = 0;
  }
}

function fillFromQuery(context: Context, create: tree.Create, target: Scope, source: Scope): void {
  const input = addInput(target, source, 'from', source.span);
  const definitions = create.columns ?? [];
  const { shortInserts } = context.tracer.session.dialect.semantics;
  const byName =
    definitions.length < source.columns.length && definitions.every(({ name }) => findColumn(source, name.key));
  if (definitions.length === 0 || byName) {
    feedByName(target, input);
  } else {
    const columns = definitions.map((definition) => declare(target, definition));
    const rest = isOpen(source) ? [] : source.columns.slice(columns.length);
    if (rest.length === 0 || !shortInserts) checkValueCount(context, target, source, columns.length, false);
    feedByPosition(columns, input);
    for (const column of columns) column.type ??= column.sources[0]?.column.type;
    for (const column of rest) addCopy(target, { column, input }, column.span);
  }
  checkDistinctNames(context, target);
}

function checkDistinctNames({ tracer }: Context, target: Scope): void {
  tracer.statement.faults.push(...repeatedNames(target, tracer.session.dialect));
}

/** Adds the faults that a script's last query would have as a table or view, which is how dbt runs it. */
export function checkResultNames({ statements }: ScriptLineage, dialect: Dialect): void {
  const last = statements.at(-1);
  const result = last?.outputs.find(({ operation }) => operation === 'select')?.scope;
  if (result && !last?.scopes.some(({ gaps }) => gaps.length > 0)) last?.faults.push(...repeatedNames(result, dialect));
}

function repeatedNames(target: Scope, dialect: Dialect): Fault[] {
  if (dialect.semantics.duplicateColumns) return [];
  return target.columns.flatMap((column): Fault[] => {
    const name = nameOf(column);
    if (!name || findColumn(target, name.key) === column) return [];
    const message = `${target.name ?? 'The result'} would have two columns named ${name.text}. Rename or leave out one.`;
    return [{ code: 'duplicate-column', message, span: column.span, scopes: [target], name }];
  });
}

function declare(target: Scope, { name, type, generated }: tree.ColumnDefinition): Scope['columns'][number] {
  const column = addNamedColumn(target, name, generated);
  column.type = type?.text;
  return column;
}

function defineColumns(context: Context, create: tree.Create, target: Scope): void {
  const { tracer } = context;
  const definitions = (create.columns ?? []).filter(({ name }) => !findColumn(target, name.key));
  const columns = definitions.map((definition) => declare(target, definition));
  if (target.columns.length === 0 || definitions.some(({ name }) => name.dynamic)) addWildcard(target, create.span);
  const frame = newFrame(context, target);
  const isExternal = create.object === 'external_table' || create.object === 'stage';
  if (create.location && isExternal) {
    const { span } = create.location;
    const files = readTable(tracer, tracer.session.tables.location(create.location), span);
    const input = addInput(target, files, 'from', span);
    addItem(frame, input, undefined);
    for (const column of target.columns) {
      if (!column.expression)
        for (const file of files.columns) column.sources.push(newEdge({ column: file, input }, 'identity', span));
    }
  } else {
    frame.aliases = 'before-columns';
  }
  for (const column of columns) if (column.expression) traceValue(frame, column, column.expression);
}

/** SELECT INTO makes a table from a query's result. */
export function traceSelectInto(
  context: Context,
  node: tree.Statement,
  into: NonNullable<tree.Select['into']>,
  source: Scope,
): void {
  const { tables } = context.tracer.session;
  const table = into.temporary ? tables.temporaryNamed(into.name) : tables.named(into.name, 'write');
  const target = newTarget(context, table, spanOfName(into.name, node), node);
  feedByName(target, addInput(target, source, 'from', source.span));
  checkDistinctNames(context, target);
  table.schema = schemaOf(target);
  table.dropped = false;
  finishWrite(context, target, 'create', true);
}

/** A cloned schema or database holds a clone of each table known to be in the original. */
function traceContainer(context: Context, create: tree.Create, level: 'schema' | 'database'): void {
  const { tracer } = context;
  const { namespace, tables, options } = tracer.session;
  const clone = create.from?.find(({ how }) => how === 'clone');
  if (!clone) return;
  const from = namespace.qualifyContainer(clone.name, level);
  const to = namespace.qualifyContainer(create.name, level);
  const cloneTable = (original: Table, copy: Table): void => {
    const span = spanOfName(clone.name, create);
    const target = newTarget(context, copy, spanOfName(create.name, create), create);
    copyTable(target, readTable(tracer, original, span), span, true);
    copy.schema = original.schema;
    copy.kind = original.kind;
    finishWrite(context, target, 'create', true);
  };
  const isInside = ({ database, schema }: TableName): boolean =>
    level === 'database'
      ? database?.key === from.name.key
      : schema?.key === from.name.key && database?.key === from.database?.key;
  const listed = options.listTables?.(from.database ? [from.database, from.name] : [from.name]) ?? [];
  const made = tables.all
    .filter((table) => table.written && !table.temporary && !table.dropped)
    .map(({ name }) => name);
  const inside = new Set([...listed, ...made].filter(isInside).map((name) => tables.at(name, 'read')));
  if (inside.size === 0) cloneTable(tables.other(level, from), tables.other(level, to));
  for (const original of inside) {
    const moved = level === 'database' ? { database: to.name } : { database: to.database, schema: to.name };
    cloneTable(original, tables.at({ ...original.name, ...moved }, 'write'));
  }
}
