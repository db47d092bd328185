import { argumentsOf, hostFunction, hostObject, integerArgument, required, table, textArgument } from '../host';
import { LimitError, spend, spendOn } from '../limits';
import { update } from '../python/collection-methods';
import { isIterable, isTrue, iterate, setOf } from '../python/protocol';
import { returnFunction } from '../run/return';
import { unknownAmong } from '../unknown';
import { type Dict, HostFunction, HostObject, TemplateError, tuple, type Value } from '../value';
import { dumpJson, loadJson } from './json';

// The limit of Jinja's own sandbox, which dbt uses.
const MAX_RANGE = 100_000;

export class Namespace extends HostObject {
  readonly typeName = 'Namespace';

  constructor(readonly attributes: Dict) {
    super();
  }

  get(name: string): Value | undefined {
    return this.attributes.get(name);
  }
}

let globals: ReadonlyMap<string, Value> | undefined;

export function builtinGlobal(name: string): Value | undefined {
  globals ??= table<Value>({
    return: returnFunction,
    range: hostFunction('range', [], ([first, second, step]) =>
      second === undefined
        ? range(0, integerArgument(first), 1)
        : range(integerArgument(first), integerArgument(second), integerArgument(step, 1)),
    ),
    dict: new HostFunction('dict', ([other], keywords) => update(new Map(), other, keywords)),
    namespace: new HostFunction('namespace', ([other], keywords) => new Namespace(update(new Map(), other, keywords))),
    cycler: new HostFunction('cycler', cycler),
    joiner: hostFunction('joiner', ['sep'], ([separator = ', ']) => {
      let calls = 0;
      return new HostFunction('joiner', () => (calls++ === 0 ? '' : separator));
    }),
    zip: new HostFunction(
      'zip',
      (args, keywords) =>
        unknownAmong(args) ?? (args.every(isIterable) ? zip(args) : (keywords.get('default') ?? null)),
    ),
    zip_strict: new HostFunction('zip_strict', (args) => unknownAmong(args) ?? zip(args)),
    set: hostFunction('set', ['value', 'default'], ([items = null, fallback = null]) =>
      isIterable(items) ? toSet(items) : fallback,
    ),
    set_strict: hostFunction('set_strict', ['value'], ([items]) => toSet(required(items))),
    fromjson: hostFunction('fromjson', ['string', 'default'], ([text, fallback = null]) => {
      const value = loadJson(textArgument(text));
      return value === undefined ? fallback : value;
    }),
    tojson: new HostFunction('tojson', (args, keywords) => {
      const [value, , sortKeys] = argumentsOf(['value', 'default', 'sort_keys'], args, keywords);
      return dumpJson(required(value), { sortKeys: isTrue(sortKeys) });
    }),
  });
  return globals.get(name);
}

function range(start: number, stop: number, step: number): Value {
  if (step === 0) throw new TemplateError('The step of range() cannot be zero.');
  const length = Math.max(0, Math.ceil((stop - start) / step));
  if (length > MAX_RANGE) throw new LimitError(`dbt allows no range() of more than ${MAX_RANGE} items.`);
  const items: Value[] = [];
  for (let index = 0; index < length; index++) items.push(start + index * step);
  return items;
}

function toSet(items: Value): Value {
  spendOn(items);
  return setOf(iterate(items));
}

function zip(args: readonly Value[]): Value {
  const columns = args.map(iterate);
  const length = columns.length === 0 ? 0 : columns.reduce((least, column) => Math.min(least, column.length), Infinity);
  spend(length * columns.length);
  return Array.from({ length }, (_, index) => tuple(columns.map((column) => column[index] ?? null)));
}

function cycler(items: readonly Value[]): Value {
  let position = 0;
  const current = (): Value => items[position % items.length] ?? null;
  const next = new HostFunction('next', () => {
    const item = current();
    position++;
    return item;
  });
  const reset = new HostFunction('reset', () => {
    position = 0;
    return null;
  });
  return hostObject('Cycler', (name) =>
    name === 'current' ? current() : name === 'next' ? next : name === 'reset' ? reset : undefined,
  );
}
