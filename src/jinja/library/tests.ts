import { numberArgument, required, table } from '../host';
import { spendOn } from '../limits';
import { comparison } from '../python/operators';
import { toText } from '../python/print';
import { isIterable } from '../python/protocol';
import { isLower, isUpper } from '../python/string-methods';
import { unknownIn } from '../unknown';
import { HostObject, isFloat, numberOf, TemplateError, Undefined, Unknown, type Value } from '../value';
import { hasFilter } from './filters';

type Test = (subject: Value, args: readonly Value[]) => boolean | Unknown;

const COMPARISONS = {
  '==': ['eq', 'equalto'],
  '!=': ['ne'],
  '<': ['lt', 'lessthan'],
  '<=': ['le'],
  '>': ['gt', 'greaterthan'],
  '>=': ['ge'],
  in: [],
};

const TESTS: ReadonlyMap<string, Test> = table<Test>({
  defined: (subject) => !(subject instanceof Undefined),
  undefined: (subject) => subject instanceof Undefined,
  none: (subject) => subject === null,
  boolean: (subject) => typeof subject === 'boolean',
  true: (subject) => subject === true,
  false: (subject) => subject === false,
  integer: (subject) => typeof subject === 'number' && !isFloat(subject),
  float: isFloat,
  number: (subject) => numberOf(subject) !== undefined,
  string: (subject) => typeof subject === 'string',
  mapping: isMapping,
  iterable: (subject) => isIterable(subject) || isMapping(subject),
  sequence: (subject) => isIterable(subject) && !(subject instanceof Set),
  callable: (subject) => subject instanceof Undefined || (subject instanceof HostObject && subject.call !== undefined),
  sameas: (subject, [other]) => (other instanceof Unknown ? other : subject === other),
  escaped: () => false,
  odd: (subject) => Math.abs(numberArgument(subject) % 2) === 1,
  even: (subject) => numberArgument(subject) % 2 === 0,
  divisibleby: (subject, [divisor]) => unknownIn(divisor) ?? numberArgument(subject) % numberArgument(divisor) === 0,
  lower: (subject) => hasCase(subject, isLower),
  upper: (subject) => hasCase(subject, isUpper),
  filter: (subject) => hasFilter(toText(subject)),
  test: (subject) => TESTS.has(toText(subject)),
  ...Object.fromEntries(
    Object.entries(COMPARISONS).flatMap(([operator, names]) =>
      [operator, ...names].map((name): [string, Test] => [
        name,
        (subject, [other]) => comparison(operator, subject, required(other)),
      ]),
    ),
  ),
});

export function applyTest(name: string, subject: Value, args: readonly Value[]): boolean | Unknown {
  const test = TESTS.get(name);
  if (!test) throw new TemplateError(`Jinja has no test named "${name}".`);
  return subject instanceof Unknown ? subject : test(subject, args);
}

function isMapping(subject: Value): boolean {
  return subject instanceof Map || (subject instanceof HostObject && subject.isMapping === true);
}

function hasCase(subject: Value, check: (text: string) => boolean): boolean | Unknown {
  spendOn(subject);
  return unknownIn(subject) ?? check(toText(subject));
}
