import type { Problem } from '../text/problem';
import type { Span } from '../text/span';
import { readColumn, schemaIndex } from './columns';
import { addFault, topContext, type Tracer } from './context';
import { addInput, addWildcard, listColumns, nameOf, newEdge, newScope } from './nodes';
import type { Scope, Table } from './types';

/** Past this many writes, a read stands in for them all, so that a long script costs time in line with its length. */
const HISTORY_LIMIT = 16;

/** The table as this statement finds it, marked as read. */
export function readTable(tracer: Tracer, table: Table, span: Span): Scope {
  table.read = true;
  return tableScope(tracer, table, span);
}

/** The table as this statement finds it. */
export function tableScope(tracer: Tracer, table: Table, span: Span): Scope {
  const shared = tracer.tableScopes.get(table);
  if (shared) return shared;
  const scope = newScope(topContext(tracer, 'source'), 'table', span, undefined, table);
  tracer.tableScopes.set(table, scope);
  const { schema } = table;
  if (schema) {
    listColumns(scope, schema.columns);
    scope.index = schemaIndex(schema);
  }
  if (!schema || schema.open !== undefined) addWildcard(scope, span);
  if (table.dropped && !tracer.session.conditional) {
    addFault(tracer, 'missing-table', `${table.displayName} was dropped earlier.`, span, [scope], table.name.name);
  }
  if (table.dynamic) reportDynamicName(tracer, scope, span);
  linkToEarlierWrites(tracer, table, scope);
  return scope;
}

export function reportDynamicName({ session }: Tracer, scope: Scope, span: Span): void {
  const message = 'The name of this table is known only at run time, so its lineage may be incomplete.';
  const problem: Problem = { code: 'dynamic', severity: 'info', message, span };
  session.problems.push(problem);
  scope.gaps.push({ span, reason: message });
}

function linkToEarlierWrites({ session }: Tracer, table: Table, scope: Scope): void {
  const history = session.tables.historyOf(table);
  for (const write of history) {
    const input = addInput(scope, write, 'earlier', write.span);
    for (const column of scope.columns) {
      const name = nameOf(column);
      const known = name && readColumn(write, name);
      const written = column.wildcard ? write.columns : known ? [known] : [];
      for (const source of written) column.sources.push(newEdge({ column: source, input }, 'identity', source.span));
    }
  }
  if (history.length > HISTORY_LIMIT) session.tables.setHistory(table, [scope]);
}
