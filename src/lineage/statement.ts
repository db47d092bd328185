import type * as tree from '../syntax/tree';
import { dropTable, traceAlter } from './alter';
import { newFrame, type Context } from './context';
import { traceCopy } from './copy';
import { traceCreate, traceSelectInto } from './create';
import { traceDataChange } from './data-change';
import { traceValue } from './expression';
import { spanOfName } from './from';
import { addColumn, newScope } from './nodes';
import { traceQuery } from './query';
import { finishWrite, newTarget } from './target';
import type { Scope } from './types';

/** Traces a statement that reads or writes. */
export function traceDataStatement(context: Context, node: tree.Statement): void {
  const { tables } = context.tracer.session;
  switch (node.kind) {
    case 'query': {
      const scope = traceQuery(context, node.query);
      const into = firstSelect(node.query)?.into;
      if (into) traceSelectInto(context, node, into, scope);
      else addResult(context, scope);
      break;
    }
    case 'insert':
    case 'update':
    case 'delete':
    case 'merge':
      traceDataChange(context, node);
      break;
    case 'create':
      traceCreate(context, node);
      break;
    case 'alter':
      traceAlter(context, node);
      break;
    case 'copy':
      traceCopy(context, node);
      break;
    case 'truncate':
      for (const name of node.tables) {
        finishWrite(
          context,
          newTarget(context, tables.named(name, 'write'), spanOfName(name, node), node),
          'truncate',
          true,
        );
      }
      break;
    case 'drop':
      if (node.object === 'schema' || node.object === 'database' || node.object === 'stage') break;
      for (const name of node.names) dropTable(context, tables.named(name, 'write'), spanOfName(name, node), node);
      break;
    default:
  }
}

/** Conditions, arguments and variables' values. Their subqueries read tables, though they give no result. */
export function traceLooseExpressions(context: Context, expressions: readonly tree.Expression[]): void {
  const { statement } = context;
  const frame = newFrame(context, newScope(context, 'select', statement.span, undefined));
  for (const expression of expressions)
    traceValue(frame, addColumn(frame.scope, undefined, expression.span, expression), expression);
  // Outside a query, a bare name is some variable that was not seen declared.
  const real = statement.faults.filter(({ scopes }) => scopes.length > 0);
  statement.faults.splice(0, statement.faults.length, ...real);
}

function addResult({ statement }: Context, scope: Scope): void {
  statement.outputs.push({ operation: 'select', scope, replaces: false });
}

/** The select that holds a query's INTO. */
export function firstSelect(query: tree.Query): tree.Select | undefined {
  if (query.kind === 'select') return query;
  if (query.kind === 'with') return firstSelect(query.body);
  return query.kind === 'set' && query.branches[0] ? firstSelect(query.branches[0]) : undefined;
}
