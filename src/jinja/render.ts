import { perText } from '../support/intern';
import type { Span } from '../text/span';
import { convertNative } from './library/native';
import { DEFAULT_STEPS, LimitError, meter } from './limits';
import { toText } from './python/print';
import { Output } from './run/output';
import { Run } from './run/run';
import { Scope } from './run/scope';
import { runStatement } from './run/statements';
import { parseTemplate } from './syntax/template';
import type { Evaluated, Rendered, RenderOptions, Template } from './types';
import { unknownIn } from './unknown';
import { type Keywords, TemplateError, Unknown, type Value } from './value';

/** Renders a template as dbt would, except that line ends are kept as written, the last included. */
export function render(template: Template, options: RenderOptions): Rendered {
  const run = new Run(options, false);
  const fragment = runTemplate(run, template).toFragment();
  const problems = [...template.problems, ...run.problems];
  const skipped: Span[] = [];
  for (const [{ start, end }, ran] of run.bodies) if (!ran && start < end) skipped.push({ start, end });
  const complete = problems.length === 0 && run.undecided.length === 0 && fragment.holes.length === 0;
  return { fragment, problems, undecided: run.undecided, complete, skipped };
}

/** Renders a value of a YAML file. A lone `{{ }}` keeps its type. */
export function evaluate(text: string, options: RenderOptions): Evaluated {
  if (!/\{[{%#]/.test(text)) return { value: text, problems: [] };
  const template = valueTemplate(text);
  const run = new Run(options, true);
  const output = runTemplate(run, template);
  const lone = output.pieces.length === 1 ? output.pieces[0]?.value : undefined;
  const value = lone === undefined ? output.text : converted(run, lone);
  return { value: settle(run, value), problems: [...template.problems, ...run.problems] };
}

/** A var's value is rendered for each model that uses it. */
const valueTemplate = perText((text) => parseTemplate(text.replace(/\r?\n$/, '')));

function converted(run: Run, value: Value): Value {
  const filter = typeof value === 'string' ? run.marks.get(value) : undefined;
  try {
    return filter === undefined ? value : convertNative(filter, value);
  } catch (error) {
    return run.fail(asFault(error));
  }
}

/** Calls a macro from outside any template. */
export function callMacro(
  callee: Value,
  args: readonly Value[],
  keywords: Keywords,
  options: RenderOptions,
): Evaluated {
  const run = new Run(options, false);
  const value = metered(run, () => {
    try {
      return run.invoke(callee, args, keywords);
    } catch (error) {
      return run.fail(asFault(error));
    }
  });
  return { value: settle(run, value), problems: run.problems };
}

/** A lone value cannot say that it rests on a guess, so then it is Unknown. */
function settle({ undecided: [guess] }: Run, value: Value): Value {
  return unknownIn(value) ?? (guess ? new Unknown(guess.reason, guess.remedy) : value);
}

function runTemplate(run: Run, { body }: Template): Output {
  const output = new Output(true);
  const scope = new Scope(undefined, true, undefined);
  metered(run, (allowed) => {
    let reserve = allowed / 10;
    for (const statement of body) {
      const before = output.pieces.length;
      try {
        runStatement(run, statement, scope, output);
      } catch (error) {
        const unknown = run.fail(asFault(error));
        Object.assign(run, { depth: 0, uncertain: false, macro: undefined });
        output.truncate(before);
        if (statement.kind === 'set' || statement.kind === 'capture') {
          if (statement.target?.kind === 'name') scope.set(statement.target.name, unknown);
          if (statement.target) continue;
        }
        if (statement.kind !== 'do')
          output.pieces.push({
            text: toText(unknown),
            source: statement,
            verbatim: false,
            macro: undefined,
            value: unknown,
          });
      } finally {
        // One runaway statement should not take the rest of the template with it.
        if (meter.steps < 0) [meter.steps, reserve] = [reserve, 0];
      }
    }
  });
  return output;
}

/** A render that the host starts during another has steps of its own. */
function metered<Result>(run: Run, work: (allowed: number) => Result): Result {
  const outer = meter.steps;
  meter.steps = run.options.maxSteps ?? DEFAULT_STEPS;
  try {
    return work(meter.steps);
  } finally {
    meter.steps = outer;
  }
}

function asFault(error: unknown): TemplateError {
  if (error instanceof TemplateError) return error;
  if (error instanceof RangeError) return new LimitError('This is nested too deeply, or is too large, to render.');
  throw error;
}
