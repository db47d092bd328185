import { toText } from './python/print';
import { unknownIn } from './unknown';
import { HostObject, isList, Undefined, Unknown, type Value, WholeFloat } from './value';

const MAX_DEPTH = 100;
const MAX_NODES = 1_000_000;

/** Copies plain data, such as parsed YAML, so that a template may change it freely. */
export function fromJson(data: unknown): Value {
  if (typeof data === 'string' || typeof data === 'number' || typeof data === 'boolean') return data;
  // YAML anchors can share a node many times over, or make a cycle.
  const copies = new Map<object, Value>();
  const copy = (item: unknown): Value => {
    if (typeof item === 'string' || typeof item === 'number' || typeof item === 'boolean') return item;
    if (typeof item === 'bigint') return Number(item);
    if (typeof item !== 'object' || item === null) return null;
    if (
      item instanceof HostObject ||
      item instanceof Unknown ||
      item instanceof Undefined ||
      item instanceof WholeFloat
    )
      return item;
    if (item instanceof Date) return item.toISOString().replace('T00:00:00.000Z', '');
    const known = copies.get(item);
    if (known) return known;
    if (Array.isArray(item) || item instanceof Set) {
      const list: Value[] = [];
      copies.set(item, list);
      for (const member of item as Iterable<unknown>) list.push(copy(member));
      return list;
    }
    const dict = new Map<Value, Value>();
    copies.set(item, dict);
    const entries: Iterable<[unknown, unknown]> = item instanceof Map ? item : Object.entries(item);
    for (const [key, member] of entries) dict.set(copy(key), copy(member));
    return dict;
  };
  return copy(data);
}

/** Plain data. What is unknown or undefined becomes `undefined`, and a host object its text. */
export function toJson(value: Value): unknown {
  let nodes = 0;
  const copy = (item: Value, depth: number): unknown => {
    if (depth > MAX_DEPTH || ++nodes > MAX_NODES || item instanceof Undefined || unknownIn(item)) return undefined;
    if (isList(item) || item instanceof Set) return Array.from(item, (member) => copy(member, depth + 1));
    if (item instanceof Map)
      return Object.fromEntries(Array.from(item, ([key, member]) => [toText(key), copy(member, depth + 1)]));
    if (item instanceof WholeFloat) return item.value;
    return item instanceof HostObject ? toText(item) : item;
  };
  return copy(value, 0);
}
