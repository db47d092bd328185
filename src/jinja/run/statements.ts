import type { Span } from '../../text/span';
import { Namespace } from '../library/globals';
import { spend } from '../limits';
import { toText } from '../python/print';
import { iterate } from '../python/protocol';
import type { Branch, Expression, Statement, StatementOf } from '../syntax/tree';
import { unknownIn } from '../unknown';
import { TemplateError, Unknown, type Value } from '../value';
import { mostInformative } from './branch-choice';
import { decide, evaluateCall, evaluateExpression, guarded, lookUp } from './expressions';
import { runFor } from './loop';
import { callRoutine, Macro } from './macro';
import { Output } from './output';
import { returnFunction } from './return';
import type { Run } from './run';
import type { Scope } from './scope';

/** Why a run of statements stopped early. */
export type Jump = 'break' | 'continue' | 'return' | undefined;

const MAX_TRACED_BLOCKS = 8;

export function runStatements(run: Run, statements: readonly Statement[], scope: Scope, output: Output): Jump {
  spend(statements.length);
  for (const statement of statements) {
    const jump = runStatement(run, statement, scope, output);
    if (jump) return jump;
  }
  return undefined;
}

export function runStatement(run: Run, statement: Statement, scope: Scope, output: Output): Jump {
  if (statement.kind === 'text') {
    output.add(statement.text, statement, true);
    return undefined;
  }
  if (scope.local) run.span = statement;
  switch (statement.kind) {
    case 'output':
    case 'do':
      return runExpression(run, statement, scope, output);
    case 'if':
      return runIf(run, statement, scope, output);
    case 'for':
      return runFor(run, statement, scope, output);
    case 'capture':
      return runCapture(run, statement, scope, output);
    case 'with':
      return runWith(run, statement, scope, output);
    case 'set':
      assign(run, statement.target, guarded(run, evaluateExpression, statement.value, scope), scope);
      return undefined;
    case 'call':
      print(run, output, statement, callWithBlock, statement, scope);
      return undefined;
    case 'block':
      define(run, statement, scope, output);
      return undefined;
    case 'break':
    case 'continue':
      return statement.kind;
  }
}

function runExpression(run: Run, statement: StatementOf<'output' | 'do'>, scope: Scope, output: Output): Jump {
  const { value } = statement;
  const returned = returnedBy(run, value, scope);
  if (returned) {
    run.returned = guarded(run, evaluateExpression, returned, scope);
    return 'return';
  }
  if (statement.kind === 'output') print(run, output, statement, evaluateExpression, value, scope);
  else guarded(run, evaluateExpression, value, scope);
  return undefined;
}

function returnedBy(run: Run, node: Expression, scope: Scope): Expression | undefined {
  if (node.kind !== 'call' || node.callee.kind !== 'name' || node.callee.name !== 'return' || run.depth === 0)
    return undefined;
  const [first] = node.args;
  return first?.keyword === undefined && lookUp(run, 'return', scope) === returnFunction ? first?.value : undefined;
}

function print<Subject>(
  run: Run,
  output: Output,
  source: Span,
  produce: (run: Run, subject: Subject, scope: Scope) => Value,
  subject: Subject,
  scope: Scope,
): void {
  if (!output.mapped) {
    output.add(toText(guarded(run, produce, subject, scope)), source, false);
    return;
  }
  const { firstMacro, blocksRead } = run;
  run.firstMacro = undefined;
  run.blocksRead = [];
  const value = guarded(run, produce, subject, scope);
  const text = toText(value);
  if (run.blocksRead.length === 0) output.add(text, source, false, run.firstMacro, value);
  else {
    const blocks = [...new Set(run.blocksRead)]
      .sort((a, b) => b.text.length - a.text.length)
      .slice(0, MAX_TRACED_BLOCKS);
    spend(blocks.reduce((steps, block) => steps + block.pieces.length + (text.length >> 4), 0));
    output.addThrough(text, source, run.firstMacro, blocks);
  }
  run.firstMacro = firstMacro;
  run.blocksRead = blocksRead;
}

function runIf(run: Run, { branches }: StatementOf<'if'>, scope: Scope, output: Output): Jump {
  const { uncertain } = run;
  let possible: Branch[] | undefined;
  let chosen: Branch | undefined;
  let doubt: Unknown | undefined;
  for (const branch of branches) {
    if (scope.local) run.span = branch.tag;
    const truth = branch.condition ? guarded(run, decide, branch.condition, scope) : true;
    if (truth === true) {
      chosen = branch;
      break;
    }
    if (truth === false) continue;
    run.noteUndecided(truth);
    doubt ??= truth;
    run.uncertain = true;
    (possible ??= []).push(branch);
  }
  if (possible) chosen = mostInformative(possible, chosen);
  if (scope.local) for (const branch of branches) run.noteBody(branch.body, branch === chosen);
  const jump = chosen && runStatements(run, chosen.body.statements, scope, output);
  if (doubt && chosen) doubtEmptyValues(chosen, doubt, scope);
  run.uncertain = uncertain;
  return jump;
}

/** A None that a guessed branch assigns tells nothing, and would print as if it were a column. */
function doubtEmptyValues({ body }: Branch, doubt: Unknown, scope: Scope): void {
  for (const statement of body.statements) {
    if (statement.kind === 'set' && statement.target.kind === 'name' && scope.get(statement.target.name) === null)
      scope.set(statement.target.name, doubt);
  }
}

function runCapture(run: Run, statement: StatementOf<'capture'>, scope: Scope, output: Output): Jump {
  const { target, filter, body } = statement;
  const block = new Output(scope.local);
  const jump = runStatements(run, body.statements, scope.child(), block);
  if (jump) return jump;
  if (scope.local) run.span = statement;
  run.captured = block.text;
  const value = filter ? guarded(run, evaluateExpression, filter, scope) : block.text;
  if (!target)
    output.addThrough(toText(value), { start: statement.start, end: body.end }, undefined, scope.local ? [block] : []);
  else {
    assign(run, target, value, scope);
    if (scope.local && target.kind === 'name') (scope.blocks ??= new Map()).set(target.name, block);
  }
  return undefined;
}

function runWith(run: Run, { bindings, body }: StatementOf<'with'>, scope: Scope, output: Output): Jump {
  const inner = scope.child();
  for (const [target, value] of bindings) assign(run, target, guarded(run, evaluateExpression, value, scope), inner);
  return runStatements(run, body.statements, inner, output);
}

function callWithBlock(run: Run, { call, caller: routine }: StatementOf<'call'>, scope: Scope): Value {
  const caller = new Macro('caller', routine, scope);
  const result = call.kind === 'call' ? evaluateCall(run, call, scope, caller) : evaluateExpression(run, call, scope);
  // The macro that would have run the block is not known, but the block's calls should still be seen.
  if (result instanceof Unknown)
    callRoutine(
      run,
      caller,
      routine.parameters.map(() => result),
      new Map(),
    );
  return result;
}

function define(run: Run, { block }: StatementOf<'block'>, scope: Scope, output: Output): void {
  if (scope.local)
    for (const problem of block.template().problems) if (!run.problems.includes(problem)) run.problems.push(problem);
  if (block.kind === 'snapshot') runStatements(run, block.routine.body().statements, scope, output);
  else if (block.kind !== 'docs') scope.set(block.macroName, new Macro(block.macroName, block.routine, scope));
}

export function assign(run: Run, target: Expression, value: Value, scope: Scope): void {
  if (target.kind === 'name') {
    scope.set(target.name, value);
    scope.blocks?.delete(target.name);
  } else if (target.kind === 'attribute') {
    const subject = evaluateExpression(run, target.subject, scope);
    if (subject instanceof Namespace) subject.attributes.set(target.name, value);
    else if (!(subject instanceof Unknown))
      run.fail(new TemplateError('Only an attribute of a namespace() can be set.'));
  } else if (target.kind === 'tuple') {
    const items = unknownIn(value) ?? guarded(run, () => unpack(value, target.items.length), undefined, scope);
    for (const [index, item] of target.items.entries())
      assign(run, item, items instanceof Unknown ? items : (items[index] ?? null), scope);
  }
}

function unpack(value: Value, count: number): readonly Value[] {
  const items = iterate(value);
  if (items.length !== count) throw new TemplateError(`Expected ${count} values to unpack, but got ${items.length}.`);
  return items;
}
