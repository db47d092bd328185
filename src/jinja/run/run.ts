import type { Problem } from '../../text/problem';
import type { Span } from '../../text/span';
import { builtinGlobal } from '../library/globals';
import { LimitError, MAX_DEPTH, meter, spend, spendOn } from '../limits';
import type { RenderOptions, Undecided } from '../types';
import { replaceEmbedded } from '../unknown';
import {
  type Call,
  HostObject,
  type Keywords,
  NO_KEYWORDS,
  TemplateError,
  typeName,
  Undefined,
  Unknown,
  type Value,
} from '../value';
import { callRoutine, Macro } from './macro';
import type { Output } from './output';

const MAX_REPORTS = 100;
// Throwing is slow, so a loop of faults must run out of steps sooner.
const FAULT_STEPS = 100;

/** The state of one render. */
export class Run implements Call {
  span: Span = { start: 0, end: 0 };
  direct = true;
  uncertain = false;
  depth = 0;
  /** The innermost running macro, for messages. */
  macro: string | undefined = undefined;
  /** The first macro that the current `{{ }}` of the rendered template called. */
  firstMacro: string | undefined = undefined;
  /** The blocks of the rendered template whose text the current `{{ }}` has read. */
  blocksRead: Output[] = [];
  /** The text that a filter block is filtering. */
  captured = '';
  /** The value of the `return()` that is under way. */
  returned: Value = null;
  /** The texts that `as_bool` and its kin gave. As in dbt, one is only converted if it is the whole result. */
  readonly marks = new Map<string, string>();
  readonly problems: Problem[] = [];
  readonly undecided: Undecided[] = [];
  /** The bodies of branches and loops that were reached, and whether each ever ran. */
  readonly bodies = new Map<Span, boolean>();
  private readonly globals = new Map<string, Value>();

  constructor(
    readonly options: RenderOptions,
    /** The result is a value rather than text, so `as_bool` and its kin convert. */
    readonly native: boolean,
  ) {}

  global(name: string): Value {
    let value = this.globals.get(name);
    if (value === undefined) {
      value = this.options.globals(name);
      if (value === undefined) value = builtinGlobal(name) ?? new Undefined(`"${name}" is not defined.`, name);
      this.globals.set(name, value);
    }
    return value;
  }

  /** Lets the host explain a missing name that is about to be used. */
  explain(value: Value, use: 'call' | 'member' = 'member'): Value {
    return value instanceof Undefined && value.name !== undefined
      ? (this.options.onMissing?.(value.name, use) ?? value)
      : value;
  }

  invoke(callee: Value, args: readonly Value[], keywords: Keywords = NO_KEYWORDS): Value {
    if (!(callee instanceof HostObject) || !callee.call) return this.invokeOther(callee, args, keywords);
    spend(2);
    if (++this.depth > MAX_DEPTH) {
      throw new LimitError(`Macros call each other more than ${MAX_DEPTH} deep. Look for a recursion that never ends.`);
    }
    const result =
      callee instanceof Macro ? callRoutine(this, callee, args, keywords) : callee.call(args, keywords, this);
    this.depth--;
    spendOn(result);
    return result;
  }

  private invokeOther(target: Value, args: readonly Value[], keywords: Keywords): Value {
    const callee = this.explain(target, 'call');
    if (callee instanceof Unknown) return callee;
    if (callee instanceof Undefined) throw new TemplateError(callee.description);
    if (callee === target) throw new TemplateError(`A ${typeName(callee)} cannot be called.`);
    return this.invoke(callee, args, keywords);
  }

  /** Records a fault, once for each place, and gives the value that stands in for what failed. */
  fail(error: TemplateError): Unknown {
    meter.steps -= FAULT_STEPS;
    const plain = replaceEmbedded(error.message, () => '…').slice(0, 1000);
    const message = this.macro === undefined ? plain : `In ${this.macro}: ${plain}`;
    const { start, end } = this.span;
    const code = error instanceof LimitError ? 'jinja-limit' : 'jinja';
    const repeated = this.problems.some(
      (other) => other.code === code && (code === 'jinja-limit' || other.span.start === start),
    );
    // dbt may never take a branch that was only guessed at, and what follows a guess may be the guess's fault.
    if (!repeated && this.problems.length < MAX_REPORTS && (!this.uncertain || code === 'jinja-limit')) {
      this.problems.push({
        code,
        severity: this.undecided.length > 0 ? 'warning' : 'error',
        message,
        span: { start, end },
      });
    }
    return new Unknown(message);
  }

  noteUndecided({ reason, remedy }: Unknown): void {
    const { start, end } = this.span;
    if (this.undecided.length < MAX_REPORTS && !this.undecided.some(({ span }) => span.start === start)) {
      this.undecided.push({ span: { start, end }, reason, remedy });
    }
  }

  noteBody(body: Span, ran: boolean): void {
    if (ran || !this.bodies.has(body)) this.bodies.set(body, ran);
  }
}
