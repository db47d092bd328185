import type { TableName } from '../model/schema';
import type * as tree from '../syntax/tree';
import type { Span } from '../text/span';
import { traceScript } from './trace';
import type { LineageOptions, WriteOperation } from './types';

interface OutlinedWrite {
  readonly name: TableName;
  readonly operation: WriteOperation;
  readonly kind: string;
  readonly temporary: boolean;
  /** Where the table is named. */
  readonly span: Span;
}

/** What a script writes. It needs no schemas, so it can be known for every file before any is traced in full. */
export function outlineScript(script: tree.Script, options: LineageOptions): OutlinedWrite[] {
  const statements = script.statements.filter(mayWrite).map(withoutQuery);
  const { dialect, defaultDatabase, defaultSchema } = options;
  const lineage = traceScript({ statements, problems: [] }, '', { dialect, defaultDatabase, defaultSchema });
  return lineage.statements.flatMap(({ outputs }) =>
    outputs.flatMap(({ operation, table, scope }) =>
      table && operation !== 'select'
        ? [
            {
              name: table.name,
              operation,
              kind: table.kind,
              temporary: table.temporary,
              span: scope.nameSpan ?? scope.span,
            },
          ]
        : [],
    ),
  );
}

function mayWrite(statement: tree.Statement): boolean {
  return statement.kind !== 'query' || queryWrites(statement.query);
}

function queryWrites(query: tree.Query): boolean {
  if (query.kind === 'select') return query.into !== undefined;
  if (query.kind === 'set') return query.branches.slice(0, 1).some(queryWrites);
  return (
    query.kind === 'with' && (queryWrites(query.body) || query.with.ctes.some((cte) => cte.query.kind === 'write'))
  );
}

/** The query that feeds a write says nothing about which table is written, and is most of the work. */
function withoutQuery(statement: tree.Statement): tree.Statement {
  if (statement.kind === 'create' && statement.query && !queryWrites(statement.query))
    return { ...statement, query: undefined };
  if (statement.kind === 'insert' && statement.source && !queryWrites(statement.source))
    return { ...statement, source: undefined };
  return statement;
}
