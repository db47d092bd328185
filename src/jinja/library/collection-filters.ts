import { type Arguments, integerArgument, optionalText, required } from '../host';
import { checkItems, spend, spendOn } from '../limits';
import { pathGetter } from '../python/access';
import { pairsOf, sortBy, update } from '../python/collection-methods';
import { operate } from '../python/operators';
import { joinTexts, toText } from '../python/print';
import { compare, equals, isTrue, iterate, keyIn, lengthOf } from '../python/protocol';
import { reverse } from '../python/string-methods';
import { unknownAmong } from '../unknown';
import { generated, isList, NO_KEYWORDS, TemplateError, tuple, Undefined, Unknown, type Value } from '../value';
import { type Filter, named } from './filter';

const EMPTY = new Undefined('The sequence is empty.');

export function collectionFilters(): Record<string, Filter> {
  return {
    length,
    count: length,
    list: (subject) => iterate(subject).slice(),
    first: (subject) => orEmpty(iterate(subject)[0]),
    last: (subject) => orEmpty(iterate(subject).at(-1)),
    random: () => new Unknown('The random filter gives another item at each run.'),
    reverse: (subject) => (typeof subject === 'string' ? reverse(subject) : generated(iterate(subject).toReversed())),
    items: (subject) => generated(pairs(subject)),
    join: named(['d', 'attribute'], (subject, [separator, path]) =>
      joinTexts(pluck(subject, path).map(toText), optionalText(separator, '')),
    ),
    sum: named(['attribute', 'start'], (subject, [path, start = 0]) =>
      pluck(subject, path).reduce((total, item) => operate('+', total, item), start),
    ),
    sort: named(['reverse', 'case_sensitive', 'attribute'], sort),
    dictsort: named(['case_sensitive', 'by', 'reverse'], (subject, [sensitive, by, reversed]) =>
      sortBy(pairs(subject), keyGetter(by === 'value' ? 1 : 0, sensitive), isTrue(reversed)),
    ),
    unique: named(['case_sensitive', 'attribute'], unique),
    min: named(['case_sensitive', 'attribute'], (subject, args) => extreme(subject, args, -1)),
    max: named(['case_sensitive', 'attribute'], (subject, args) => extreme(subject, args, 1)),
    groupby: named(['attribute', 'default', 'case_sensitive'], groupBy),
    batch: named(['linecount', 'fill_with'], batch),
    slice: named(['slices', 'fill_with'], slice),
  };
}

/** An Unknown in a list may stand for any number of items. */
function length(subject: Value): Value {
  return (isList(subject) ? subject.find((item) => item instanceof Unknown) : undefined) ?? lengthOf(subject);
}

function orEmpty(item: Value | undefined): Value {
  return item === undefined ? EMPTY : item;
}

function pairs(subject: Value): Value[] {
  return pairsOf(update(new Map(), subject, NO_KEYWORDS));
}

function pluck(subject: Value, path: Value | undefined): readonly Value[] {
  const items = iterate(subject);
  spend(items.length);
  return path === undefined || path === null ? items : items.map(pathGetter(path));
}

function keyGetter(
  path: Value | undefined,
  caseSensitive: Value | undefined,
  fallback: Value = null,
): (item: Value) => Value {
  const follow = path === undefined || path === null ? undefined : pathGetter(path);
  return (item) => {
    const found = follow ? follow(item) : item;
    const key = found instanceof Undefined && fallback !== null ? fallback : found;
    spend(1);
    spendOn(key);
    return typeof key === 'string' && !isTrue(caseSensitive) ? key.toLowerCase() : key;
  };
}

function sort(subject: Value, [reversed, sensitive, path]: Arguments): Value {
  const getters = (typeof path === 'string' ? path.split(',') : [path]).map((part) => keyGetter(part, sensitive));
  return sortBy(iterate(subject), (item) => getters.map((get) => get(item)), isTrue(reversed));
}

function unique(subject: Value, [sensitive, path]: Arguments): Value {
  const keyOf = keyGetter(path, sensitive);
  const seen = new Set<Value>();
  return generated(iterate(subject).filter((item) => seen.size < seen.add(keyIn(seen, keyOf(item))).size));
}

function extreme(subject: Value, [sensitive, path]: Arguments, direction: 1 | -1): Value {
  const items = iterate(subject);
  const keys = items.map(keyGetter(path, sensitive));
  const unknown = unknownAmong(keys);
  if (unknown) return unknown;
  let best = 0;
  for (const [index, key] of keys.entries())
    if (index > 0 && compare(key, keys[best] ?? null) * direction > 0) best = index;
  return orEmpty(items[best]);
}

function groupBy(subject: Value, [path, fallback, sensitive]: Arguments): Value {
  const keyOf = keyGetter(required(path), sensitive, fallback);
  const labelOf = keyGetter(path, true, fallback);
  const unknown = unknownAmong(iterate(subject).map(keyOf));
  if (unknown) return unknown;
  const groups: { key: Value; label: Value; members: Value[] }[] = [];
  for (const item of sortBy(iterate(subject), keyOf, false)) {
    const last = groups.at(-1);
    if (last && equals(last.key, keyOf(item))) last.members.push(item);
    else groups.push({ key: keyOf(item), label: labelOf(item), members: [item] });
  }
  return groups.map(({ label, members }) => Object.assign(tuple([label, members]), { fields: ['grouper', 'list'] }));
}

function batch(subject: Value, [count, fill = null]: Arguments): Value {
  const size = positive(count);
  const items = iterate(subject);
  spend(items.length);
  const batches = Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
  const last = batches.at(-1);
  while (last && fill !== null && last.length < size) last.push(fill);
  return generated(batches);
}

function slice(subject: Value, [count, fill = null]: Arguments): Value {
  const slices = positive(count);
  const items = iterate(subject);
  const size = Math.floor(items.length / slices);
  const longer = items.length % slices;
  const startOf = (index: number): number => index * size + Math.min(index, longer);
  return generated(
    Array.from({ length: slices }, (_, index) => {
      const part = items.slice(startOf(index), startOf(index + 1));
      return fill !== null && index >= longer ? [...part, fill] : part;
    }),
  );
}

function positive(value: Value | undefined): number {
  const count = integerArgument(value);
  if (count < 1) throw new TemplateError('Expected a count of at least 1.');
  checkItems(count);
  spend(count);
  return count;
}
