/** One empty list for all, since results hold very many. */
export const NONE: readonly never[] = [];

export function append<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** Keeps the first of the items that share a key. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const firsts = new Map<unknown, Item>();
  for (const item of items) {
    const key = keyOf(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

/** Keeps the last of the items that share a key, in the place of the first. */
export function lastBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return items.length < 2 ? items.slice() : [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** Everything that `next` leads to, the starts included, nearest first and each once. */
export function reach<Node>(starts: Iterable<Node>, next: (node: Node) => Iterable<Node>): Set<Node> {
  const seen = new Set(starts);
  for (const node of seen) for (const neighbour of next(node)) seen.add(neighbour);
  return seen;
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(left = '', right = ''): number {
  return left === right ? 0 : left < right ? -1 : 1;
}

/** Works out a value once for each object, which must not change afterwards. */
export function oncePer<Subject extends object, Value extends object>(
  compute: (subject: Subject) => Value,
): (subject: Subject) => Value {
  const known = new WeakMap<Subject, Value>();
  return (subject) => {
    let value = known.get(subject);
    if (!value) known.set(subject, (value = compute(subject)));
    return value;
  };
}

/** `lists.flat()`, which is many times slower. */
export function flatten<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const items: Item[] = [];
  lists.forEach((list) => list.forEach((item) => items.push(item)));
  return items;
}

export function isEmpty(record: object): boolean {
  for (const _ in record) return false;
  return true;
}

export function distinct<Item>(items: Iterable<Item>): Item[] {
  const all = [...items];
  return all.length < 2 ? all : [...new Set(all)];
}

/** Each field from the first record that gives it. */
export function firstGiven<Fields extends object>(records: readonly Fields[]): Partial<Fields> {
  if (records.length < 2) return records[0] ?? {};
  const merged: Partial<Fields> = {};
  for (const record of records) for (const key in record) if (merged[key] === undefined) merged[key] = record[key];
  return merged;
}

/**
 * `oncePer` for large, short-lived subjects, such as the trees of a keystroke. The value is kept on the subject, since
 * whatever a WeakMap's values refer to outlives every quick collection.
 */
export function keptOn<Subject extends object, Value, Extra extends unknown[] = []>(
  compute: (subject: Subject, ...extra: Extra) => Value,
): (subject: Subject, ...extra: Extra) => Value {
  const slot = Symbol('kept');
  return (subject: Subject & { [slot]?: Value }, ...extra) => {
    if (!(slot in subject)) Object.defineProperty(subject, slot, { value: compute(subject, ...extra) });
    return subject[slot] as Value;
  };
}
