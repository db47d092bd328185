import { spend } from '../limits';
import type { ParsedBlock, Routine } from '../syntax/tree';
import type { Block, Globals } from '../types';
import { type Call, HostObject, type Keywords, TemplateError, tuple, Undefined, type Value } from '../value';
import { evaluateExpression } from './expressions';
import { Output } from './output';
import { Return } from './return';
import type { Run } from './run';
import { Scope } from './scope';
import { runStatements } from './statements';

export class Macro extends HostObject {
  readonly typeName = 'macro';

  constructor(
    readonly name: string,
    readonly routine: Routine,
    readonly closure: Scope,
    /** Given for a macro of another file, whose syntax errors the rendered template does not list. */
    readonly block?: Block,
  ) {
    super();
  }

  get(name: string): Value | undefined {
    if (name === 'name') return this.name;
    return name === 'arguments' ? tuple(this.routine.parameters.map((parameter) => parameter.name)) : undefined;
  }

  override call(args: readonly Value[], keywords: Keywords, call: Call): Value {
    return call.invoke(this, args, keywords);
  }

  override text(): string {
    return `<Macro '${this.name}'>`;
  }
}

/** A block as something to call. Its body sees `globals`, then those of whichever render calls it. */
export function macroValue(block: Block, { name, globals }: { name?: string; globals?: Globals } = {}): HostObject {
  return new Macro(
    name ?? block.macroName,
    (block as ParsedBlock).routine,
    new Scope(undefined, false, globals),
    block,
  );
}

export function callRoutine(run: Run, macro: Macro, args: readonly Value[], keywords: Keywords): Value {
  const { span, direct, uncertain, depth, macro: outer } = run;
  const scope = macro.closure.child();
  const output = new Output(scope.local);
  bindArguments(run, macro, scope, args, keywords);
  if (macro.name !== 'caller') run.firstMacro ??= macro.name;
  run.macro = scope.local ? undefined : macro.name;
  const fault = macro.block?.template().problems[0];
  if (fault) run.fail(new TemplateError(fault.message));
  let result: Value;
  try {
    result =
      runStatements(run, macro.routine.body().statements, scope, output) === 'return' ? run.returned : output.text;
  } catch (error) {
    if (!(error instanceof Return)) throw error;
    result = error.value;
  }
  if (scope.local && result === output.text) run.blocksRead.push(output);
  run.span = span;
  run.direct = direct;
  run.uncertain = uncertain;
  run.depth = depth;
  run.macro = outer;
  return result;
}

function bindArguments(
  run: Run,
  { name, routine }: Macro,
  scope: Scope,
  args: readonly Value[],
  keywords: Keywords,
): void {
  const { parameters } = routine;
  const { takesVarargs, takesKwargs } = routine.body();
  spend(parameters.length + keywords.size);
  if (takesVarargs) scope.set('varargs', tuple(args.slice(parameters.length)));
  else if (args.length > parameters.length)
    throw new TemplateError(`${name}() takes at most ${parameters.length} arguments, but got ${args.length}.`);

  const extra = takesKwargs ? new Map<Value, Value>() : undefined;
  if (extra) scope.set('kwargs', extra);
  for (const [key, value] of keywords) {
    if (key === 'caller' || parameters.findIndex((parameter) => parameter.name === key) >= args.length)
      scope.set(key, value);
    else if (extra) extra.set(key, value);
    else throw new TemplateError(`${name}() takes no argument "${key}", or got it twice.`);
  }
  let index = 0;
  for (const { name: parameter, fallback } of parameters) {
    const given = args[index++];
    if (given !== undefined) scope.set(parameter, given);
    else if (!keywords.has(parameter)) {
      scope.set(
        parameter,
        fallback ? evaluateExpression(run, fallback, scope) : new Undefined(`${name}() was given no "${parameter}".`),
      );
    }
  }
}
