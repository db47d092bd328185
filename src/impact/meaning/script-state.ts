import type { Dialect } from '../../dialect/dialect';
import { firstSelect } from '../../lineage/statement';
import type { StatementLineage } from '../../lineage/types';
import { tokenize } from '../../syntax/tokenize';
import type * as tree from '../../syntax/tree';
import { textOf, type Span } from '../../text/span';
import type { AnalysedFragment } from '../../workspace/types';
import { rowsOf } from './rows';
import type { Scribe } from './scribe';
import type { Term } from './terms';
import { valueOf } from './values';

/** What a script does besides reading and writing tables. It is compared by its words, since it has no lineage. */
export interface ScriptState {
  readonly assignments: Span[];
  /** For each statement inside IF, CASE or a loop, the conditions around it. */
  readonly conditions: Map<tree.Statement, readonly Span[]>;
  /** Calls, statements built at run time, and bodies in other languages. */
  readonly opaque: Span[];
}

export function scriptState({ statements }: tree.Script): ScriptState {
  const state: ScriptState = { assignments: [], conditions: new Map(), opaque: [] };
  const visit = (statement: tree.Statement, around: readonly Span[]): void => {
    if (around.length > 0) state.conditions.set(statement, around);
    if (statement.kind === 'variable') state.assignments.push(statement.span, ...around);
    if (statement.kind === 'call' || statement.kind === 'dynamic') state.opaque.push(statement.span);
    if (statement.kind === 'routine' && (statement.language || statement.object === 'function'))
      state.opaque.push(statement.span);
    if (statement.kind !== 'block' && statement.kind !== 'routine') return;
    const own = statement.kind === 'block' ? statement.expressions.map(({ span }) => span) : [];
    if (statement.kind === 'block' && statement.variables.length > 0) state.assignments.push(...own);
    for (const inner of statement.body) visit(inner, [...around, ...own]);
  };
  for (const statement of statements) visit(statement, []);
  return state;
}

/** Text without its layout, comments or the case of its keywords. */
export function wordsOf(sql: string, spans: readonly Span[], dialect: Dialect): string {
  const words = spans.flatMap((span) => {
    const text = textOf(sql, span);
    return tokenize(text, dialect).map((token) => token.value || text.slice(token.start, token.end));
  });
  return words.join(' ');
}

/** One term for every value that the script puts in a variable or tests, the results of its subqueries included. */
export function variablesTerm(
  scribe: Scribe,
  { lineage, fragment, dialect }: AnalysedFragment,
  state: ScriptState,
): Term | undefined {
  const results = lineage.statements
    .filter(feedsVariables)
    .flatMap(({ scopes }) => scopes.filter((scope) => scope.placement === 'result'));
  if (results.length === 0 && state.assignments.length === 0) return undefined;
  const read = results.flatMap((scope) => [
    rowsOf(scribe, scope),
    ...scope.columns.map((column) => valueOf(scribe, column)),
  ]);
  return scribe.terms.node(`variables ${wordsOf(fragment.sql, state.assignments, dialect)}`, read);
}

function feedsVariables({ node }: StatementLineage): boolean {
  if (node.kind === 'query') return firstSelect(node.query)?.intoVariables !== undefined;
  return node.kind === 'variable' || node.kind === 'block' || node.kind === 'call' || node.kind === 'dynamic';
}
