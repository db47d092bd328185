import { integerArgument, required, table } from '../host';
import { checkItems, spend, spendOn } from '../limits';
import { unknownAmong, unknownIn, unknownMember } from '../unknown';
import {
  type Call,
  type Dict,
  HostFunction,
  HostObject,
  isList,
  type Keywords,
  TemplateError,
  Tuple,
  tuple,
  Unknown,
  type Value,
} from '../value';
import { toRepr } from './print';
import { compare, equals, isSubset, isTrue, iterate, keyIn, setOf } from './protocol';

type Method<Self> = (self: Self, args: readonly Value[], keywords: Keywords, call: Call) => Value;

/** A method that changes its collection and, as in Python, returns None. */
function change<Self>(
  apply: (self: Self, args: readonly Value[], keywords: Keywords, call: Call) => unknown,
): Method<Self> {
  return (self, args, keywords, call) => {
    apply(self, args, keywords, call);
    return null;
  };
}

const TUPLE_METHODS = table<Method<Value[]>>({
  count: (list, [item = null]) =>
    unknownIn(item) ?? unknownAmong(list) ?? list.filter((member) => equals(member, item)).length,
  index: (list, [item = null, start]) =>
    unknownIn(item) ?? unknownAmong(list) ?? indexOf(list, item, integerArgument(start, 0)),
});

const LIST_METHODS = table<Method<Value[]>>({
  ...Object.fromEntries(TUPLE_METHODS),
  append: change((list, [item]) => {
    checkItems(list.push(required(item)));
  }),
  extend: change((list, [items]) => {
    const added = iterate(required(items)).slice();
    checkItems(list.length + added.length);
    spendOn(added);
    for (const item of added) list.push(item);
  }),
  insert: change((list, [index, item]) =>
    list.splice(index instanceof Unknown ? list.length : integerArgument(index), 0, required(item)),
  ),
  remove: (list, [item = null]) => {
    const unknown = unknownIn(item) ?? (list.some((member) => equals(member, item)) ? undefined : unknownAmong(list));
    if (!unknown) list.splice(indexOf(list, item, 0), 1);
    // Any item may be the one that went.
    else if (unknownIn(item)) list.fill(unknown);
    return null;
  },
  pop: (list, [index]) => {
    if (index instanceof Unknown) return index;
    const place = integerArgument(index, -1);
    if (list.at(place) === undefined) throw new TemplateError('pop() found no item at that place.');
    return list.splice(place, 1)[0] ?? null;
  },
  clear: change((list) => list.splice(0)),
  reverse: change((list) => list.reverse()),
  copy: (list) => list.slice(),
  sort: change((list, _, keywords, call) => {
    if (unknownAmong(list)) return;
    const key = keywords.get('key') ?? null;
    const ordered = sortBy(
      list,
      (item) => (key === null ? item : call.invoke(key, [item])),
      isTrue(keywords.get('reverse')),
    );
    for (const [index, item] of ordered.entries()) list[index] = item;
  }),
});

const DICT_METHODS = table<Method<Dict>>({
  get: (dict, [key = null, fallback = null]) => {
    const value = unknownIn(key) ?? dict.get(keyIn(dict, key));
    if (value !== undefined) return value;
    spendOn(dict);
    return unknownMember(dict) ?? fallback;
  },
  keys: (dict) => [...dict.keys()],
  values: (dict) => [...dict.values()],
  items: (dict) => pairsOf(dict),
  copy: (dict) => new Map(dict),
  clear: change((dict) => {
    dict.clear();
  }),
  update: change((dict, [other], keywords) => update(dict, other, keywords)),
  setdefault: (dict, [key = null, fallback = null]) => {
    const stored = keyIn(dict, key);
    if (!dict.has(stored)) dict.set(stored, fallback);
    return dict.get(stored) ?? null;
  },
  pop: (dict, [key = null, fallback]) => {
    const stored = keyIn(dict, key);
    const value = dict.has(stored) ? dict.get(stored) : (unknownIn(key) ?? unknownMember(dict) ?? fallback);
    if (value === undefined) throw new TemplateError(`This dict has no ${toRepr(key)} to pop.`);
    dict.delete(stored);
    return value;
  },
  popitem: (dict) => {
    const last = [...dict].at(-1);
    if (!last) throw new TemplateError('popitem() found an empty dict.');
    dict.delete(last[0]);
    return tuple(last);
  },
});

const SET_METHODS = table<Method<Set<Value>>>({
  add: change((set, [item]) => set.add(keyIn(set, required(item)))),
  discard: change((set, [item]) => set.delete(keyIn(set, required(item)))),
  remove: change((set, [item = null]) => {
    if (!set.delete(keyIn(set, item)) && !unknownIn(item))
      throw new TemplateError(`This set has no ${toRepr(item)} to remove.`);
  }),
  pop: (set) => {
    const [first] = set;
    if (first === undefined) throw new TemplateError('pop() found an empty set.');
    set.delete(first);
    return first;
  },
  clear: change((set) => {
    set.clear();
  }),
  copy: (set) => new Set(set),
  update: change((set, others) => {
    for (const item of allItems(others)) set.add(keyIn(set, item));
  }),
  union: (set, others) => setOf(allItems([set, ...others])),
  intersection: known((set, others) => others.reduce((kept, other) => select(kept, other, true), new Set(set))),
  difference: known((set, others) => others.reduce((kept, other) => select(kept, other, false), new Set(set))),
  symmetric_difference: known(
    (set, [other = new Set()]) => new Set([...select(set, other, false), ...select(other, set, false)]),
  ),
  issubset: known((set, [other = new Set()]) => isSubset(set, other)),
  issuperset: known((set, [other = new Set()]) => isSubset(other, set)),
  isdisjoint: known((set, [other = new Set()]) => select(set, other, true).size === 0),
});

/** These do not pass over the whole collection. */
const CHEAP = new Set(['append', 'extend', 'get', 'update', 'setdefault', 'add']);

export function collectionMethod(subject: Value, name: string): Value | undefined {
  if (subject instanceof Map) return bind(subject, name, DICT_METHODS);
  if (isList(subject)) return bind(subject, name, subject instanceof Tuple ? TUPLE_METHODS : LIST_METHODS);
  return subject instanceof Set ? bind(subject, name, SET_METHODS) : undefined;
}

function bind<Self>(self: Self, name: string, methods: ReadonlyMap<string, Method<Self>>): Value | undefined {
  const method = methods.get(name);
  if (!method) return undefined;
  return new HostFunction(name, (args, keywords, call) => {
    if (!CHEAP.has(name)) spendOn(self);
    return method(self, args, keywords, call);
  });
}

export function pairsOf(dict: Dict): Value[] {
  spend(dict.size);
  return Array.from(dict, (entry) => tuple(entry));
}

/** `dict.update(other, **keywords)`. An Unknown becomes a key, so that no other key can be called missing. */
export function update(dict: Dict, other: Value | undefined, keywords: Keywords): Dict {
  spendOn(other);
  if (other instanceof Map) for (const [key, value] of other) dict.set(keyIn(dict, key), value);
  else if (other instanceof HostObject && other.isMapping)
    for (const key of iterate(other)) dict.set(key, other.item?.(key) ?? null);
  else {
    for (const pair of other === undefined ? [] : iterate(other)) {
      const [key, value, extra] = pair instanceof Unknown ? [pair, pair] : iterate(pair);
      if (key === undefined || value === undefined || extra !== undefined)
        throw new TemplateError('A dict is made from pairs of a key and a value.');
      dict.set(keyIn(dict, key), value);
    }
  }
  for (const [key, value] of keywords) dict.set(key, value);
  return dict;
}

export function sortBy(items: readonly Value[], keyOf: (item: Value) => Value, reversed: boolean): Value[] {
  spend(items.length * 4);
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  if (keyed.some(({ key }) => unknownMember(key))) return items.slice();
  return keyed.sort((a, b) => (reversed ? compare(b.key, a.key) : compare(a.key, b.key))).map(({ item }) => item);
}

function indexOf(list: readonly Value[], item: Value, start: number): number {
  const index =
    typeof item === 'string'
      ? list.indexOf(item, Math.max(0, start))
      : list.findIndex((member, place) => place >= start && equals(member, item));
  if (index < 0) throw new TemplateError(`${toRepr(item).slice(0, 80)} is not in the list.`);
  return index;
}

function allItems(collections: readonly Value[]): Value[] {
  return collections.flatMap((collection) => {
    spendOn(collection);
    return iterate(collection).slice();
  });
}

/** A method whose answer depends on every item of every set. */
function known(apply: (set: Set<Value>, others: Set<Value>[]) => Value): Method<Set<Value>> {
  return (set, args) => {
    const others = args.map((other) => setOf(allItems([other])));
    return unknownAmong([set, ...others].map(unknownMember)) ?? apply(set, others);
  };
}

function select(set: Set<Value>, other: Set<Value>, shared: boolean): Set<Value> {
  return new Set([...set].filter((item) => other.has(keyIn(other, item)) === shared));
}
