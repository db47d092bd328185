/** One handler of the Pages Router serves every HTTP method, so code that only some of them run gets an owner of its own. */
import type * as Babel from '@babel/types';
import { type Context, usesOf } from './context';
import { holds, isOneOf, leaves } from './method-tests';
import { HTTP_METHODS, OTHER_METHODS } from './terms';

const EVERY_METHOD = [...HTTP_METHODS, OTHER_METHODS];

/** The context of code that runs when a test has this outcome. */
export function when(test: Babel.Node, outcome: boolean, context: Context): Context {
  return narrowed(context, (method) => holds(test, method, context) !== !outcome);
}

/** Visits statements in order, each without the methods that have left before it. */
export function inSequence(
  statements: readonly Babel.Statement[],
  context: Context,
  visit: (node: Babel.Node, context: Context) => unknown,
): void {
  let rest = context;
  for (const statement of statements) {
    visit(statement, rest);
    rest = narrowed(rest, (method) => !leaves(statement, method, context));
  }
}

/** The context of one case of a `switch`, which a method reaches by matching it or by falling through. */
export function inCase({ discriminant, cases }: Babel.SwitchStatement, index: number, context: Context): Context {
  return narrowed(context, (method) => {
    const matches = (test: Babel.Node): boolean | undefined => isOneOf(discriminant, [test], method, context);
    const isUnmatched = !cases.some(({ test }) => test && matches(test));
    let isInside = false;
    for (const [place, { test, consequent }] of cases.entries()) {
      isInside ||= (test && matches(test)) ?? isUnmatched;
      if (place === index) break;
      isInside &&= !consequent.some((statement) => leaves(statement, method, context));
    }
    return isInside;
  });
}

/** A function within a handler is run by the methods whose code names it, wherever it is declared. */
export function inLocalFunction(name: string, context: Context): Context {
  if (!context.module.methods || !context.within) return context;
  const inner = { ...context, owner: name, only: undefined };
  // Having uses is what makes a name an owner.
  usesOf(inner);
  return inner;
}

function narrowed(context: Context, runs: (method: string) => boolean): Context {
  if (!context.module.methods || !context.within) return context;
  const { whole, methods: before } = context.only ?? { whole: context.owner, methods: EVERY_METHOD };
  const methods = before.filter(runs);
  if (methods.length === before.length || methods.length === 0) return context;
  const label = methods.includes(OTHER_METHODS)
    ? `not ${HTTP_METHODS.filter((method) => !methods.includes(method)).join(', ')}`
    : methods.join(', ');
  const owner = `${whole} (${label})`;
  (usesOf({ ...context, owner: whole }).branches ??= new Map<string, readonly string[]>()).set(owner, methods);
  return { ...context, owner, only: { whole, methods } };
}
