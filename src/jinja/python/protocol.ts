import { spend, spendOn } from '../limits';
import { unknownIn } from '../unknown';
import {
  type Dict,
  EmptyGenerator,
  HostObject,
  isList,
  numberOf,
  TemplateError,
  Tuple,
  typeName,
  Undefined,
  Unknown,
  type Value,
  WholeFloat,
} from '../value';

const SURROGATE = /[\uD800-\uDFFF]/;

/** Python's `bool()`. Callers that care deal with Unknown first; here it is true. */
export function isTrue(value: Value | undefined): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (isList(value)) return value.length > 0 || value instanceof EmptyGenerator;
  if (value instanceof Map || value instanceof Set) return value.size > 0;
  if (value instanceof WholeFloat) return value.value !== 0;
  if (value instanceof HostObject) return value.isTrue?.() ?? value.items?.().length !== 0;
  return value instanceof Unknown;
}

export function equals(left: Value, right: Value): boolean {
  if (left === right) return true;
  if (typeof left === 'string' && typeof right === 'string') return false;
  if (left instanceof HostObject && left.equals) return left.equals(right);
  if (right instanceof HostObject) return right.equals?.(left) ?? false;
  const number = numberOf(left);
  if (number !== undefined) return number === numberOf(right);
  if (isList(left)) {
    if (!isList(right) || left.length !== right.length || left instanceof Tuple !== right instanceof Tuple)
      return false;
    spend(left.length);
    return left.every((item, index) => equals(item, right[index] ?? null));
  }
  if (left instanceof Map) return right instanceof Map && sameEntries(left, right);
  if (left instanceof Set) return right instanceof Set && left.size === right.size && isSubset(left, right);
  return left instanceof Undefined && right instanceof Undefined;
}

function sameEntries(left: Dict, right: Dict): boolean {
  if (left.size !== right.size) return false;
  spend(left.size);
  for (const [key, value] of left) {
    const other = right.get(keyIn(right, key));
    if (other === undefined || !equals(value, other)) return false;
  }
  return true;
}

export function isSubset(left: Set<Value>, right: Set<Value>): boolean {
  spend(left.size);
  return [...left].every((item) => right.has(keyIn(right, item)));
}

/** Negative, zero or positive. */
export function compare(left: Value, right: Value): number {
  if (typeof left === 'string' && typeof right === 'string') return left < right ? -1 : Number(left > right);
  const a = numberOf(left);
  const b = numberOf(right);
  if (a !== undefined && b !== undefined) return a === b ? 0 : a - b;
  if (isList(left) && isList(right)) {
    spend(left.length);
    for (const [index, item] of left.entries()) {
      const other = right[index];
      if (other !== undefined && !equals(item, other)) return compare(item, other);
    }
    return left.length - right.length;
  }
  const order = left instanceof HostObject ? left.compare?.(right) : undefined;
  if (order !== undefined) return order;
  throw (
    undefinedUse(left, right) ??
    new TemplateError(`A ${typeName(left)} and a ${typeName(right)} cannot be put in order.`)
  );
}

/** The items that a loop sees. An Unknown stands for all of its own items. */
export function iterate(value: Value): readonly Value[] {
  if (isList(value)) return value;
  if (value instanceof Undefined) return [];
  if (value instanceof Unknown) return [value];
  if (value instanceof HostObject && value.items) return value.items();
  if (typeof value === 'string') {
    spend(value.length >> 2);
    // Taken apart, a hole would be no hole.
    const unknown = unknownIn(value);
    return unknown ? [unknown] : Array.from(value);
  }
  spendOn(value);
  if (value instanceof Map || value instanceof Set) return [...value.keys()];
  throw new TemplateError(`A ${typeName(value)} has no items to loop over.`);
}

export function isIterable(value: Value): boolean {
  if (value instanceof HostObject) return value.items !== undefined;
  return (
    typeof value === 'string' ||
    isList(value) ||
    value instanceof Map ||
    value instanceof Set ||
    value instanceof Undefined
  );
}

export function lengthOf(value: Value): number {
  if (typeof value === 'string') return characters(value).length;
  if (value instanceof Map || value instanceof Set) return value.size;
  if (!isIterable(value)) throw new TemplateError(`A ${typeName(value)} has no length.`);
  return iterate(value).length;
}

/** Something to index by code point, as Python does. */
export function characters(text: string): string | string[] {
  if (!SURROGATE.test(text)) return text;
  spend(text.length >> 2);
  return Array.from(text);
}

export function contains(container: Value, item: Value): boolean {
  if (container instanceof Map || container instanceof Set) return container.has(keyIn(container, item));
  spendOn(container);
  if (typeof container === 'string') {
    if (typeof item !== 'string')
      throw undefinedUse(item) ?? new TemplateError(`"in" a string needs a string, not a ${typeName(item)}.`);
    return container.includes(item);
  }
  if (
    container instanceof HostObject &&
    typeof item === 'string' &&
    (container.isMapping === true || !container.items)
  ) {
    return (container.item?.(item) ?? container.get(item)) !== undefined;
  }
  if (typeof item === 'string') return iterate(container).includes(item);
  return iterate(container).some((member) => equals(member, item));
}

/** The key under which a Map or Set holds, or would hold, a value. JavaScript compares objects by identity, and Python by value. */
export function keyIn(container: Dict | Set<Value>, key: Value): Value {
  if (typeof key !== 'object' || key === null) return key;
  if ((isList(key) && !(key instanceof Tuple)) || key instanceof Map || key instanceof Set) {
    throw new TemplateError(`A ${typeName(key)} cannot be a key of a dict or an item of a set.`);
  }
  spendOn(container);
  for (const existing of container.keys()) if (equals(existing, key)) return existing;
  return key;
}

export function setOf(items: Iterable<Value>): Set<Value> {
  const result = new Set<Value>();
  for (const item of items) result.add(keyIn(result, item));
  return result;
}

/** The better message for an operation that failed because something is not defined. */
export function undefinedUse(...operands: Value[]): TemplateError | undefined {
  const missing = operands.find((operand) => operand instanceof Undefined);
  return missing && new TemplateError(missing.description);
}
