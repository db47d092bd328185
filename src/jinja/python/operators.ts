import { checkItems, checkText, spend, spendOn } from '../limits';
import { unknownIn, unknownMember } from '../unknown';
import {
  float,
  HostObject,
  isFloat,
  isList,
  numberOf,
  TemplateError,
  Tuple,
  tuple,
  typeName,
  Unknown,
  type Value,
} from '../value';
import { percentFormat } from './format';
import { toText } from './print';
import { compare, contains, equals, isSubset, keyIn, undefinedUse } from './protocol';

export function operate(operator: string, left: Value, right: Value): Value {
  if (operator === '~') return concatenate(toText(left), toText(right));
  if (operator === '%' && typeof left === 'string') return percentFormat(left, right);
  const result =
    operator === '+' ? add(left, right) : operator === '*' ? (repeat(left, right) ?? repeat(right, left)) : undefined;
  if (result !== undefined) return result;
  if (left instanceof Unknown) return left;
  if (right instanceof Unknown) return right;
  const a = numberOf(left);
  const b = numberOf(right);
  if (a !== undefined && b !== undefined) {
    const number = calculate(operator, a, b);
    return operator === '/' || isFloat(left) || isFloat(right) || (operator === '**' && b < 0)
      ? float(number)
      : number + 0;
  }
  if (operator === '-' && left instanceof Set && right instanceof Set) {
    spend(left.size);
    return new Set([...left].filter((item) => !right.has(keyIn(right, item))));
  }
  const hosted =
    (left instanceof HostObject ? left.operate?.(operator, right, false) : undefined) ??
    (right instanceof HostObject ? right.operate?.(operator, left, true) : undefined);
  if (hosted !== undefined) return hosted;
  throw (
    undefinedUse(left, right) ??
    new TemplateError(`"${operator}" does not work on a ${typeName(left)} and a ${typeName(right)}.`)
  );
}

/** What is known of a string or list is kept when the other side is not. */
function add(left: Value, right: Value): Value | undefined {
  if (typeof left === 'string' && (typeof right === 'string' || right instanceof Unknown))
    return concatenate(left, toText(right));
  if (left instanceof Unknown && typeof right === 'string') return concatenate(toText(left), right);
  if (!isList(left) && !isList(right)) return undefined;
  const first = left instanceof Unknown ? [left] : left;
  const second = right instanceof Unknown ? [right] : right;
  if (!isList(first) || !isList(second)) return undefined;
  checkItems(first.length + second.length);
  const items = first.concat(second);
  spend(items.length >> 4);
  return left instanceof Tuple ? tuple(items) : items;
}

function concatenate(left: string, right: string): string {
  checkText(left.length + right.length);
  return left + right;
}

function repeat(subject: Value, count: Value): Value | undefined {
  if (typeof subject !== 'string' && !isList(subject)) return undefined;
  const number = isFloat(count) ? undefined : numberOf(count);
  if (number === undefined) return undefined;
  const times = subject.length === 0 ? 0 : Math.max(0, number);
  const length = subject.length * times;
  if (typeof subject === 'string') {
    checkText(length);
    spend(length >> 6);
    return subject.repeat(times);
  }
  checkItems(length);
  spend(length);
  const items = Array.from({ length }, (_, index) => subject[index % subject.length] ?? null);
  return subject instanceof Tuple ? tuple(items) : items;
}

function calculate(operator: string, a: number, b: number): number {
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  if (operator === '**') return a ** b;
  if (b === 0) throw new TemplateError('Division by zero.');
  if (operator === '/') return a / b;
  if (operator === '//') return Math.floor(a / b);
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
}

export function signed(value: Value, sign: 1 | -1): Value {
  if (value instanceof Unknown) return value;
  const number = numberOf(value);
  if (number === undefined) return operate('*', value instanceof HostObject ? value : null, sign);
  return isFloat(value) ? float(sign * number) : sign * number + 0;
}

export function comparison(operator: string, left: Value, right: Value): boolean | Unknown {
  if (typeof left === 'string' && typeof right === 'string' && (operator === '==' || operator === '!=')) {
    spend((left.length + right.length) >> 6);
    return unknownIn(left) ?? unknownIn(right) ?? (left === right) === (operator === '==');
  }
  if (operator === 'in' || operator === 'not in') {
    const found = membership(right, left);
    return found instanceof Unknown ? found : found === (operator === 'in');
  }
  spendOn(left);
  spendOn(right);
  const unknown = unknownMember(left) ?? unknownMember(right);
  // Whatever is in a string or a collection, it is not None.
  const settled = (left === null || right === null) && !(left instanceof Unknown || right instanceof Unknown);
  if (unknown && !settled) return unknown;
  if (operator === '==') return equals(left, right);
  if (operator === '!=') return !equals(left, right);
  if (left instanceof Set && right instanceof Set) {
    const [small, large] = operator.startsWith('<') ? [left, right] : [right, left];
    return isSubset(small, large) && (operator.endsWith('=') || small.size < large.size);
  }
  const order = compare(left, right);
  return operator === '<' ? order < 0 : operator === '<=' ? order <= 0 : operator === '>' ? order > 0 : order >= 0;
}

function membership(container: Value, item: Value): boolean | Unknown {
  if (container instanceof Unknown) return container;
  const unknown = unknownIn(item);
  if (unknown) return isList(container) && container.length === 0 ? false : unknown;
  if (contains(container, item)) return true;
  spendOn(container);
  return unknownMember(container) ?? false;
}
