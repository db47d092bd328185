import type * as tree from '../syntax/tree';
import { renameColumns } from './columns';
import { newFrame, type Context, type CteNames } from './context';
import { traceDataChange } from './data-change';
import { traceValue } from './expression';
import { addColumn, addNamedColumn, addWildcard, newGapScope, newScope } from './nodes';
import { traceOrdering, traceSelect } from './select';
import { builtInName } from './session';
import { traceSetOperation } from './set-operation';
import type { Scope } from './types';

/** `onColumns` is called as soon as the result's columns are known: before the later branches of a set operation. */
export function traceQuery(context: Context, query: tree.Query, onColumns?: (scope: Scope) => void): Scope {
  if (query.kind === 'set') return traceSetOperation(context, query, onColumns);
  if (query.kind === 'with') return traceWithQuery(context, query, onColumns);
  const scope = traceSimpleQuery(context, query);
  onColumns?.(scope);
  return scope;
}

function traceSimpleQuery(context: Context, query: Exclude<tree.Query, tree.SetOperation | tree.WithQuery>): Scope {
  switch (query.kind) {
    case 'select':
      return traceSelect(context, query);
    case 'values':
      return traceValues(context, query);
    case 'pipe':
      return tracePipe(context, query.input, query.steps);
    case 'write':
      return traceDataChange(context, query.statement) ?? newScope(context, 'select', query.span, query);
    case 'hole':
      return newGapScope(context, query, query.index);
    case 'missing':
      return newGapScope(context, query);
  }
}

function traceWithQuery(context: Context, query: tree.WithQuery, onColumns?: (scope: Scope) => void): Scope {
  const inner = withCtes(context, query.with);
  const scope = traceQuery(inner, query.body, onColumns);
  // A nested WITH is drawn inside its body, which did not exist when its CTEs were traced.
  if (context.placement !== 'result') for (const cte of inner.ctes?.byKey.values() ?? []) cte.owner = scope;
  return scope;
}

/** The context after a WITH, in which its CTEs can be named. */
export function withCtes(context: Context, clause: tree.WithClause | undefined): Context {
  if (!clause) return context;
  const ctes: CteNames = { byKey: new Map(), parent: context.ctes };
  const recursive = clause.recursive || context.tracer.session.dialect.semantics.implicitRecursion;
  const cteContext: Context = { ...context, ctes, placement: 'cte' };
  for (const cte of clause.ctes) {
    const scope = traceQuery(cteContext, cte.query, (named) => {
      Object.assign(named, { name: cte.name.text, nameSpan: cte.name.span, span: cte.span, cte });
      if (cte.columns) renameColumns(named, cte.columns);
      if (recursive) ctes.byKey.set(cte.name.key, named);
    });
    for (const name of cte.addedColumns ?? []) addNamedColumn(scope, name);
    ctes.byKey.set(cte.name.key, scope);
  }
  return { ...context, ctes };
}

function traceValues(context: Context, values: tree.Values): Scope {
  const { session } = context.tracer;
  const { prefix, number } = session.dialect.semantics.firstValuesColumn;
  const scope = newScope(context, 'values', values.span, values);
  const frame = newFrame(context, scope);
  for (const row of values.rows) {
    row.forEach((expression, position) => {
      const isList = expression.kind === 'star' || expression.kind === 'hole';
      const column =
        scope.columns[position] ??
        (isList
          ? addWildcard(scope, expression.span, expression)
          : addColumn(scope, builtInName(session, `${prefix}${number + position}`), expression.span, expression));
      traceValue(frame, column, expression);
    });
  }
  frame.aliases = 'before-columns';
  traceOrdering(frame, values);
  return scope;
}

function tracePipe(context: Context, input: tree.Query, steps: readonly tree.Query[]): Scope {
  const earlier: Scope[] = [];
  let scope = traceQuery(steps.length > 0 ? { ...context, placement: 'step' } : context, input);
  steps.forEach((step, position) => {
    earlier.push(scope);
    const placement = position === steps.length - 1 ? context.placement : 'step';
    scope = traceQuery({ ...context, placement, previous: scope }, step);
  });
  if (context.placement !== 'result') for (const step of earlier) step.owner = scope;
  return scope;
}
