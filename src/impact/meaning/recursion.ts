import type { Column, Scope } from '../../lineage/types';
import { reach } from '../../support/collections';
import type { Scribe } from './scribe';
import type { Term } from './terms';

/** Whether the scope is a CTE that reads itself and has no terms yet. */
export function isUnsettled(scribe: Scribe, scope: Scope): boolean {
  if (scope.kind !== 'set' || !scope.cte || scribe.rows.has(scope)) return false;
  const { start, end } = scope.span;
  return scope.statement.scopes.some(({ inputs }) =>
    inputs.some((input) => input.scope === scope && start <= input.span.start && input.span.end <= end),
  );
}

/**
 * Writes one step of a recursive CTE over stand-ins for the step before. Each of its columns, and its rows, is then that
 * step's term together with the terms of all that it draws on, however many steps back.
 */
export function settleRecursion(
  scribe: Scribe,
  scope: Scope,
  stepRows: () => Term,
  stepValue: (column: Column) => Term,
): void {
  const { terms } = scribe;
  const columns = [...scope.columns, ...scope.discovered];
  const standIns = [...columns.map((_, position) => terms.node(`earlier ${position}`)), terms.node('earlier rows')];
  const record = (parts: readonly Term[]): void => {
    parts.forEach((term, position) => {
      const column = columns[position];
      if (column) scribe.values.set(column, term);
      else scribe.rows.set(scope, term);
    });
  };
  record(standIns);
  const steps = [...columns.map(stepValue), stepRows()];
  const drawnOn = steps.map((step) => {
    const under = terms.under(step);
    return standIns.flatMap((standIn, position) => (under.has(standIn) ? [position] : []));
  });
  record(
    steps.map((_, position) => {
      const reached = reach([position], (each) => drawnOn[each] ?? []);
      return terms.node(
        'recursive',
        [...reached].flatMap((each) => steps[each] ?? []),
      );
    }),
  );
}
