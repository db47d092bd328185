import { foldName } from '../dialect/fold';
import type * as tree from '../syntax/tree';
import type { Problem } from '../text/problem';
import { spanContains, spanLength, type Span } from '../text/span';
import { topContext, type Context, type Tracer } from './context';
import { Namespace } from './namespace';
import { newGapScope, withFreshIds } from './nodes';
import { addNote } from './notes';
import { newSession, type Session } from './session';
import { firstSelect, traceDataStatement, traceLooseExpressions } from './statement';
import type { LineageOptions, ScriptLineage, StatementLineage } from './types';

/** Resolves every name in a script, and links each column to those one hop upstream. */
export function traceScript(script: tree.Script, sql: string, options: LineageOptions): ScriptLineage {
  const session = newSession(sql, new Namespace(options), options);
  withFreshIds(() => {
    for (const statement of script.statements) traceStatement(session, statement);
  });
  const { statements, references, routines, calls, notes } = session;
  markBrokenText(statements, script.problems);
  const problems = [...script.problems, ...session.problems].sort((a, b) => a.span.start - b.span.start);
  return { statements, tables: session.tables.all, references, routines, calls, notes, problems };
}

function traceStatement(session: Session, node: tree.Statement): void {
  switch (node.kind) {
    case 'use':
      session.namespace.use(node.name, node.level);
      break;
    case 'block':
      traceBlock(session, node);
      break;
    case 'routine':
      traceRoutine(session, node);
      break;
    case 'call':
      session.calls.push({ name: session.namespace.qualify(node.name), span: node.span, routine: session.routine });
      traceExpressions(session, node, node.arguments);
      break;
    case 'variable':
      traceExpressions(session, node, node.value ? [node.value] : []);
      session.namespace.assign(
        node.name,
        node.value?.kind === 'literal' && !session.conditional ? node.value.value : undefined,
      );
      // A session variable keeps its sigil when it is read, so only a scripted one can pass for a column.
      if (session.routine || session.dialect.semantics.bareVariables) session.variables.add(node.name.key);
      break;
    case 'dynamic':
      session.problems.push(dynamicProblem(node.span));
      traceExpressions(session, node, [node.text]);
      break;
    case 'comment':
      addNote(session, 'table', node.table, { column: node.column, comment: node.text, span: node.span });
      break;
    case 'other':
      for (const name of node.mentions) session.tables.named(name, 'read');
      break;
    case 'hole':
      inStatement(session, node, (context) => {
        const scope = newGapScope(context, node, node.index);
        context.statement.outputs.push({ operation: 'select', scope, replaces: false });
      });
      break;
    case 'missing':
      break;
    default:
      inStatement(session, node, (context) => {
        traceDataStatement(context, node);
      });
      if (node.kind === 'query')
        for (const { key } of firstSelect(node.query)?.intoVariables ?? []) session.variables.add(key);
  }
}

function inStatement(session: Session, node: tree.Statement, trace: (context: Context) => void): StatementLineage {
  const statement: StatementLineage = {
    node,
    span: node.span,
    routine: session.routine,
    scopes: [],
    outputs: [],
    faults: [],
  };
  const tracer: Tracer = { session, statement, tableScopes: new Map(), unresolved: undefined };
  try {
    trace(topContext(tracer));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const message = 'This statement is nested too deeply to trace. Split it into CTEs or views.';
    session.problems.push({ code: 'unsupported', severity: 'warning', message, span: node.span });
  }
  if (statement.scopes.length > 0) session.statements.push(statement);
  return statement;
}

function traceExpressions(session: Session, node: tree.Statement, expressions: readonly tree.Expression[]): void {
  if (expressions.length === 0) return;
  const referenceCount = session.references.length;
  const statement = inStatement(session, node, (context) => {
    traceLooseExpressions(context, expressions);
  });
  if (statement.scopes.length > 1) return;
  session.statements.pop();
  session.references.length = referenceCount;
}

function traceBlock(session: Session, block: tree.Block): void {
  const { conditional } = session;
  for (const { key } of block.variables) session.variables.add(key);
  for (const statement of block.body) if (statement.kind === 'variable') session.variables.add(statement.name.key);
  for (const expression of block.expressions)
    traceExpressions(session, { ...block, span: expression.span }, [expression]);
  session.conditional ||= block.conditional;
  for (const statement of block.body) traceStatement(session, statement);
  session.conditional = conditional;
}

function traceRoutine(session: Session, node: tree.Routine): void {
  const { routine, variables, conditional } = session;
  const definition = { name: session.namespace.qualify(node.name), node };
  session.routines.push(definition);
  if (node.on) session.tables.named(node.on, 'read');
  if (node.language && node.object !== 'function') {
    const message = `The body of this ${node.object} is in ${node.language}, so the tables that it uses are not known.`;
    session.problems.push({ code: 'dynamic', severity: 'info', message, span: node.span });
  }
  const implicit = ['new', 'old'].map((name) => foldName(session.dialect, name, false));
  session.routine = definition;
  session.variables = new Set([
    ...variables,
    ...implicit,
    definition.name.name.key,
    ...node.parameters.map(({ key }) => key),
  ]);
  for (const statement of node.body) traceStatement(session, statement);
  Object.assign(session, { routine, variables, conditional });
}

function dynamicProblem(span: Span): Problem {
  return {
    code: 'dynamic',
    severity: 'info',
    message: 'This statement is built at run time, so its lineage is not known.',
    span,
  };
}

/** Text that was not understood is a gap in the scope around it, and leaves nothing in its statement proven wrong. */
function markBrokenText(statements: readonly StatementLineage[], problems: readonly Problem[]): void {
  let first = 0;
  for (const { span, message } of problems) {
    while ((statements[first]?.span.end ?? Infinity) < span.start) first++;
    const statement = statements[first];
    if (!statement || statement.span.start > span.end) continue;
    statement.faults.length = 0;
    const written = statement.scopes.filter((scope) => scope.kind !== 'table');
    const around = written.filter((scope) => spanContains(scope.span, span));
    const innermost = around.sort((a, b) => spanLength(a.span) - spanLength(b.span))[0] ?? written.at(-1);
    innermost?.gaps.push({ span, reason: message });
  }
}
