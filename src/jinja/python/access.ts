import { intern } from '../../support/intern';
import { integerArgument } from '../host';
import { spend, spendOn } from '../limits';
import { unknownAmong, unknownIn, unknownMember } from '../unknown';
import {
  type Dict,
  HostObject,
  isList,
  TemplateError,
  Tuple,
  tuple,
  typeName,
  Undefined,
  Unknown,
  type Value,
} from '../value';
import { collectionMethod } from './collection-methods';
import { toRepr } from './print';
import { characters, iterate, keyIn, undefinedUse } from './protocol';
import { stringMethod } from './string-methods';

// These are the only ways from one value to another, and none reads a JavaScript property by a name that a template chose.

/** `subject.name`: an attribute, else an item. */
export function getAttribute(subject: Value, name: string): Value {
  const attribute = attributeOf(subject, name);
  if (attribute !== undefined) return attribute;
  if (subject instanceof Unknown) return subject;
  const item = itemOf(subject, name);
  return item === undefined ? missing(subject, name) : item;
}

/** `subject[key]`: an item, else an attribute. */
export function getItem(subject: Value, key: Value): Value {
  const entry = typeof key === 'string' && subject instanceof Map ? subject.get(key) : undefined;
  if (entry !== undefined && !unknownIn(key)) return entry;
  spendOn(typeof subject === 'string' ? subject : key);
  const unknown = unknownIn(subject) ?? unknownIn(key);
  if (unknown) return unknown;
  const item = itemOf(subject, key);
  if (item !== undefined) return item;
  const attribute = typeof key === 'string' ? attributeOf(subject, key) : undefined;
  return attribute === undefined ? missing(subject, key) : attribute;
}

export function attributeOf(subject: Value, name: string): Value | undefined {
  if (subject instanceof HostObject) return subject.get(name);
  if (typeof subject === 'string') return stringMethod(subject, name);
  if (subject instanceof Tuple && subject.fields?.includes(name)) return subject[subject.fields.indexOf(name)];
  return collectionMethod(subject, name);
}

function itemOf(subject: Value, key: Value): Value | undefined {
  if (subject instanceof Map) return subject.get(keyIn(subject, key));
  const hosted = subject instanceof HostObject ? subject.item?.(key) : undefined;
  if (hosted !== undefined) return hosted;
  if (typeof key !== 'boolean' && (typeof key !== 'number' || !Number.isInteger(key))) return undefined;
  if (typeof subject === 'string') return characters(subject).at(Number(key));
  if (isList(subject)) return subject.at(Number(key));
  return subject instanceof HostObject ? subject.items?.().at(Number(key)) : undefined;
}

function missing(subject: Value, key: Value): Value {
  if (subject instanceof Undefined) throw new TemplateError(subject.description);
  // An Unknown in a list may stand for several items.
  const unknown =
    subject instanceof Map
      ? unknownKey(subject)
      : isList(subject) && typeof key === 'number'
        ? unknownAmong([subject.at(-1)])
        : undefined;
  return unknown ?? new Undefined(`This ${typeName(subject)} has no ${toRepr(key).slice(0, 80)}.`);
}

function unknownKey(dict: Dict): Unknown | undefined {
  spendOn(dict);
  return unknownMember(dict);
}

export function getSlice(subject: Value, bounds: readonly Value[]): Value {
  const unknown = unknownAmong([subject, ...bounds]);
  if (unknown) return unknown;
  if (subject instanceof Undefined || subject instanceof Map)
    throw undefinedUse(subject) ?? new TemplateError('A dict cannot be sliced.');
  const sequence = typeof subject === 'string' ? characters(subject) : iterate(subject);
  const step = integerArgument(bounds[2], 1);
  if (step === 0) throw new TemplateError('The step of a slice cannot be zero.');
  const [lowest, highest] = step > 0 ? [0, sequence.length] : [-1, sequence.length - 1];
  const place = (bound: Value | undefined, fallback: number): number => {
    if (bound === undefined || bound === null) return fallback;
    const index = integerArgument(bound);
    return Math.max(lowest, Math.min(highest, index < 0 ? index + sequence.length : index));
  };
  const start = place(bounds[0], step > 0 ? lowest : highest);
  const stop = place(bounds[1], step > 0 ? highest : lowest);
  spendOn(sequence);
  if (typeof sequence === 'string' && step === 1) return sequence.slice(start, stop);
  const items: Value[] = [];
  for (let index = start; step > 0 ? index < stop : index > stop; index += step) items.push(sequence[index] ?? null);
  spend(items.length >> 2);
  if (typeof subject === 'string') return (items as string[]).join('');
  return subject instanceof Tuple ? tuple(items) : items;
}

/** What follows `a.b.0` from a value, as the `attribute` argument of a filter does. */
export function pathGetter(path: Value): (subject: Value) => Value {
  if (typeof path !== 'string') return (subject) => getItem(subject, path);
  const keys = path.split('.').map((part) => (/^\d+$/.test(part) ? Number(part) : intern(part)));
  const [only] = keys;
  if (keys.length > 1 || typeof only !== 'string' || unknownIn(only))
    return (subject) => keys.reduce<Value>(getItem, subject);
  return (subject) =>
    subject instanceof HostObject && !subject.item ? getAttribute(subject, only) : getItem(subject, only);
}
