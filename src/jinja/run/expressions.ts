import { findFilter, NATIVE } from '../library/filters';
import { applyTest } from '../library/tests';
import { LimitError, spend, spendOn } from '../limits';
import { getAttribute, getItem, getSlice } from '../python/access';
import { comparison, operate, signed } from '../python/operators';
import { toText } from '../python/print';
import { equals, isTrue, iterate, keyIn } from '../python/protocol';
import type { Argument, Expression, ExpressionOf } from '../syntax/tree';
import { replaceEmbedded, unknownIn } from '../unknown';
import {
  type Dict,
  isList,
  type Keywords,
  NO_KEYWORDS,
  TemplateError,
  tuple,
  typeName,
  Undefined,
  Unknown,
  type Value,
} from '../value';
import { Return } from './return';
import type { Run } from './run';
import type { Scope } from './scope';

interface Passed {
  readonly args: Value[];
  readonly keywords: Keywords;
}

const BROKEN = new Unknown('This Jinja has a syntax error.');
const NO_ELSE = new Undefined('This "if" has no "else".');
const NOTHING_PASSED: Passed = { args: [], keywords: NO_KEYWORDS };

/** Runs part of a statement. A fault becomes a problem and an Unknown, so that the rest can go on. */
export function guarded<Subject, Result>(
  run: Run,
  step: (run: Run, subject: Subject, scope: Scope) => Result,
  subject: Subject,
  scope: Scope,
): Result | Unknown {
  const { span, depth, uncertain, macro } = run;
  try {
    return step(run, subject, scope);
  } catch (error) {
    if (!(error instanceof TemplateError) || error instanceof LimitError || error instanceof Return) throw error;
    const unknown = run.fail(error);
    Object.assign(run, { span, depth, uncertain, macro });
    return unknown;
  }
}

export function evaluateExpression(run: Run, node: Expression, scope: Scope): Value {
  // Kept apart from the rarer kinds, whose first appearance throws away a function's compiled code.
  const { kind } = node;
  spend(1);
  if (kind === 'name') return lookUp(run, node.name, scope);
  if (kind === 'literal') return node.value;
  if (kind === 'call') return evaluateCall(run, node, scope);
  if (kind === 'attribute') return getAttribute(run.explain(evaluateExpression(run, node.subject, scope)), node.name);
  return evaluateOther(run, node, scope);
}

function evaluateOther(
  run: Run,
  node: Exclude<Expression, { kind: 'name' | 'literal' | 'call' | 'attribute' }>,
  scope: Scope,
): Value {
  switch (node.kind) {
    case 'filter':
    case 'test':
      return evaluateFilterOrTest(run, node, scope);
    case 'item':
      return getItem(
        run.explain(evaluateExpression(run, node.subject, scope)),
        evaluateExpression(run, node.key, scope),
      );
    case 'binary':
      return operate(
        node.operator,
        evaluateExpression(run, node.left, scope),
        evaluateExpression(run, node.right, scope),
      );
    case 'compare':
      return evaluateComparison(run, node, scope);
    case 'and':
    case 'or':
      return evaluateLogical(run, node, scope);
    case 'not':
      return decide(run, node, scope);
    case 'conditional':
      return evaluateConditional(run, node, scope);
    case 'list':
      return evaluateAll(run, node.items, scope);
    case 'tuple':
      return tuple(evaluateAll(run, node.items, scope));
    case 'dict':
      return evaluateDict(run, node, scope);
    case 'slice':
      return getSlice(evaluateExpression(run, node.subject, scope), evaluateAll(run, node.bounds, scope));
    case 'negate':
    case 'plus':
      return signed(evaluateExpression(run, node.subject, scope), node.kind === 'plus' ? 1 : -1);
    case 'captured':
      return run.captured;
    case 'broken':
      return BROKEN;
  }
}

/** The truth of a condition, which may be known when its value is not: `unknown or true`. */
export function decide(run: Run, node: Expression, scope: Scope): boolean | Unknown {
  if (node.kind === 'not') {
    const truth = decide(run, node.subject, scope);
    return truth instanceof Unknown ? truth : !truth;
  }
  if (node.kind !== 'and' && node.kind !== 'or') return truthOf(evaluateExpression(run, node, scope));
  const decisive = node.kind === 'or';
  const left = decide(run, node.left, scope);
  if (!(left instanceof Unknown)) return left === decisive ? left : decide(run, node.right, scope);
  return tentatively(run, decide, node.right, scope) === decisive ? decisive : left;
}

function truthOf(value: Value): boolean | Unknown {
  if (typeof value === 'boolean' || value instanceof Unknown) return value;
  if (isList(value) && value.length === 1 && value[0] instanceof Unknown) return value[0];
  if (typeof value !== 'string') return isTrue(value);
  spendOn(value);
  const unknown = unknownIn(value);
  return unknown && replaceEmbedded(value, () => '') === '' ? unknown : value !== '';
}

/** Evaluates what dbt may not, so that the host sees its calls. */
function tentatively<Result>(
  run: Run,
  step: (run: Run, node: Expression, scope: Scope) => Result,
  node: Expression,
  scope: Scope,
): Result | Unknown {
  const { uncertain } = run;
  run.uncertain = true;
  const result = guarded(run, step, node, scope);
  run.uncertain = uncertain;
  return result;
}

export function lookUp(run: Run, name: string, scope: Scope): Value {
  for (let owner: Scope | undefined = scope; owner; owner = owner.parent) {
    const value = owner.get(name);
    if (value === undefined) continue;
    const block = owner.blocks?.get(name);
    if (block) run.blocksRead.push(block);
    return value;
  }
  const own = scope.globals?.(name);
  return own === undefined ? run.global(name) : own;
}

function evaluateAll(run: Run, nodes: readonly (Expression | undefined)[], scope: Scope): Value[] {
  const values: Value[] = [];
  for (const node of nodes) values.push(node ? evaluateExpression(run, node, scope) : null);
  return values;
}

function evaluateDict(run: Run, { entries }: ExpressionOf<'dict'>, scope: Scope): Dict {
  const dict: Dict = new Map();
  for (const [key, value] of entries)
    dict.set(keyIn(dict, evaluateExpression(run, key, scope)), evaluateExpression(run, value, scope));
  return dict;
}

function evaluateLogical(run: Run, node: ExpressionOf<'and' | 'or'>, scope: Scope): Value {
  const left = evaluateExpression(run, node.left, scope);
  const truth = truthOf(left);
  if (!(truth instanceof Unknown))
    return truth === (node.kind === 'or') ? left : evaluateExpression(run, node.right, scope);
  tentatively(run, evaluateExpression, node.right, scope);
  return truth;
}

function evaluateConditional(
  run: Run,
  { condition, whenTrue, whenFalse }: ExpressionOf<'conditional'>,
  scope: Scope,
): Value {
  const truth = decide(run, condition, scope);
  if (truth === true) return evaluateExpression(run, whenTrue, scope);
  if (truth === false) return whenFalse ? evaluateExpression(run, whenFalse, scope) : NO_ELSE;
  const first = tentatively(run, evaluateExpression, whenTrue, scope);
  const second = whenFalse ? tentatively(run, evaluateExpression, whenFalse, scope) : NO_ELSE;
  return equals(first, second) ? first : truth;
}

function evaluateComparison(run: Run, { first, rest }: ExpressionOf<'compare'>, scope: Scope): Value {
  let left = evaluateExpression(run, first, scope);
  let result: boolean | Unknown = true;
  for (const { operator, right: node } of rest) {
    const right = evaluateExpression(run, node, scope);
    const step = comparison(operator, left, right);
    if (step === false) return false;
    if (step !== true) result = step;
    left = right;
  }
  return result;
}

function evaluateFilterOrTest(run: Run, node: ExpressionOf<'filter' | 'test'>, scope: Scope): Value {
  const subject = evaluateExpression(run, node.subject, scope);
  const passed = evaluateArguments(run, node.args, scope);
  if (passed instanceof Unknown) return passed;
  if (node.kind === 'test') return applyTest(node.name, subject, passed.args);
  if (!run.native || !NATIVE.has(node.name) || subject instanceof Unknown)
    return findFilter(node.name)(subject, passed.args, passed.keywords);
  const text = toText(subject);
  run.marks.set(text, node.name);
  return text;
}

export function evaluateCall(run: Run, node: ExpressionOf<'call'>, scope: Scope, caller?: Value): Value {
  const { span, direct } = run;
  if (scope.local) run.span = node;
  const callee = evaluateExpression(run, node.callee, scope);
  // A macro that is called for an argument did not make the text.
  const { firstMacro } = run;
  const passed = evaluateArguments(run, node.args, scope);
  run.firstMacro = firstMacro;
  run.direct = scope.local;
  if (scope.local) run.span = { start: node.start, end: node.end };
  const result =
    passed instanceof Unknown
      ? passed
      : run.invoke(
          callee,
          passed.args,
          caller === undefined ? passed.keywords : new Map(passed.keywords).set('caller', caller),
        );
  run.span = span;
  run.direct = direct;
  return result;
}

/** Unknown when what follows `*` or `**` is. */
function evaluateArguments(run: Run, nodes: readonly Argument[], scope: Scope): Passed | Unknown {
  if (nodes.length === 0) return NOTHING_PASSED;
  const args: Value[] = [];
  let keywords: Map<string, Value> | undefined;
  let unknown: Unknown | undefined;
  for (const { keyword, value: node } of nodes) {
    const value = evaluateExpression(run, node, scope);
    if (keyword === undefined) args.push(value);
    else if (keyword !== '*' && keyword !== '**') (keywords ??= new Map()).set(keyword, value);
    else if (value instanceof Unknown) unknown = value;
    else {
      spendOn(value);
      if (keyword === '*') for (const item of iterate(value)) args.push(item);
      else if (value instanceof Map) for (const [key, item] of value) (keywords ??= new Map()).set(toText(key), item);
      else throw new TemplateError(`"**" needs a dict, not a ${typeName(value)}.`);
    }
  }
  return unknown ?? { args, keywords: keywords ?? NO_KEYWORDS };
}
