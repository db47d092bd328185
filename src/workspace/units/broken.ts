import type { ScriptLineage, StatementLineage } from '../../lineage/types';
import { keptOn } from '../../support/collections';

export const BROKEN = 'part of its SQL could not be read';

const brokenIn = keptOn(brokenStatements);

/** Whether text in a statement was not understood. Nothing about such a statement is proven. */
export function isBroken(lineage: ScriptLineage, statement: StatementLineage): boolean {
  return lineage.problems.length > 0 && brokenIn(lineage).has(statement);
}

function brokenStatements({ problems, statements }: ScriptLineage): Set<StatementLineage> {
  const spans = problems
    .flatMap(({ code, span }) => (code === 'dynamic' ? [] : [span]))
    .sort((left, right) => left.start - right.start);
  const broken = new Set<StatementLineage>();
  let next = 0;
  let reach = -1;
  for (const statement of statements.toSorted((left, right) => left.span.end - right.span.end)) {
    // A statement that stops short ends just before the text that stopped it.
    for (let span = spans[next]; span && span.start <= statement.span.end + 1; span = spans[++next])
      reach = Math.max(reach, span.end);
    if (reach >= statement.span.start) broken.add(statement);
  }
  return broken;
}
