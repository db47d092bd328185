/** Deep equality of plain data: primitives, arrays and object literals. Anything else is equal only to itself. */
export function deepEqual(left: unknown, right: unknown): boolean {
  if (Object.is(left, right)) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, at) => deepEqual(item, right[at]));
  }
  if (!isPlain(left) || !isPlain(right)) return false;
  const leftKeys = Object.keys(left);
  const rightKeys = Object.keys(right);
  // The order of keys counts, since a template can loop over a dictionary.
  return (
    leftKeys.length === rightKeys.length &&
    leftKeys.every((key, at) => key === rightKeys[at] && deepEqual(left[key], right[key]))
  );
}

function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}
