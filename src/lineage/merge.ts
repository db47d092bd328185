import type * as tree from '../syntax/tree';
import { readColumn } from './columns';
import { addColumnReference, addFault, type Context, type Frame, type FromItem } from './context';
import { traceRowClause } from './expression';
import { traceTargetValues } from './insert';
import { addWildcard, nameOf, newEdge } from './nodes';
import { missingMessage, resolveAmong } from './resolve';
import { declaredNames, finishWrite, targetColumn } from './target';
import type { Input } from './types';
import { openRowChange, traceAssignments } from './update';

export function traceMerge(context: Context, merge: tree.Merge): Frame {
  // An alias keeps the target from being mistaken for a source of the same name.
  const written = { ...merge.target, alias: merge.target.alias ?? { span: merge.target.span } };
  const frame = openRowChange(context, merge, written, [merge.source]);
  const self = frame.items.filter(({ input }) => input.use === 'self');
  const sources = frame.items.filter(({ input }) => input.use !== 'self');
  traceRowClause(frame, merge.on, 'join');
  for (const name of merge.using ?? []) traceKey(frame, name, self.length);
  for (const clause of merge.clauses) {
    const absent = clause.when === 'not-matched' ? self : clause.when === 'not-matched-by-source' ? sources : [];
    withoutBareNames(absent, () => {
      traceClause(frame, clause, sources[0]?.input);
    });
  }
  finishWrite(context, frame.scope, 'merge');
  return frame;
}

/** A clause for unmatched rows has only one side, so a name that both have is not ambiguous there. */
function withoutBareNames(items: readonly FromItem[], trace: () => void): void {
  for (const item of items) item.qualifiedOnly = true;
  trace();
  for (const item of items) item.qualifiedOnly = false;
}

function traceKey(frame: Frame, name: tree.Identifier, firstSource: number): void {
  const bindings = [
    ...resolveAmong(frame, name, 0, firstSource),
    ...resolveAmong(frame, name, firstSource, frame.items.length),
  ];
  for (const binding of bindings) frame.scope.rowSources.push(newEdge(binding, 'join', name.span));
  addColumnReference(frame, name.span, bindings, name, 'using');
}

function traceClause(frame: Frame, clause: tree.MergeClause, source: Input | undefined): void {
  const { action } = clause;
  traceRowClause(frame, clause.condition, 'filter');
  if (action.kind === 'update') traceAssignments(frame, action.assignments);
  else if (action.kind === 'insert') traceTargetValues(frame, action.columns, action.values);
  else if (action.kind === 'all' && source) writeAllByName(frame, clause, source, action.except ?? []);
}

function writeAllByName(
  frame: Frame,
  { span }: tree.MergeClause,
  input: Input,
  except: readonly tree.Identifier[],
): void {
  const { scope: target, context } = frame;
  const declared = declaredNames(target);
  for (const name of declared ?? input.scope.columns.flatMap((column) => nameOf(column) ?? [])) {
    if (except.some(({ key }) => key === name.key)) continue;
    const column = readColumn(input.scope, name);
    if (column) {
      const { sources } = targetColumn(target, name, span);
      if (!sources.some((edge) => edge.column === column)) sources.push(newEdge({ column, input }, 'identity', span));
    } else {
      addFault(context.tracer, 'missing-column', missingMessage(name, [input.scope]), span, [input.scope], name);
    }
  }
  const unknown = input.scope.columns.filter((column) => column.wildcard);
  if (declared || unknown.length === 0 || target.columns.some((column) => column.wildcard)) return;
  addWildcard(target, span).sources.push(...unknown.map((column) => newEdge({ column, input }, 'identity', span)));
}
