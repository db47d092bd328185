import { hostFunction, hostObject, integerArgument, required } from '../host';
import { checkItems, spend } from '../limits';
import { getSlice } from '../python/access';
import { operate } from '../python/operators';
import { isTrue, iterate } from '../python/protocol';
import { unknownAmong } from '../unknown';
import { generated, HostFunction, HostObject, type Keywords, tuple, type Value } from '../value';

type Items = readonly Value[];

/** Endless iterators are cut off here. Templates only ever zip or slice them. */
const ENDLESS = 10_000;

class Chain extends HostObject {
  readonly typeName = 'function';

  get(name: string): Value | undefined {
    return name === 'from_iterable'
      ? hostFunction(name, [], ([lists]) => this.call(iterate(required(lists))))
      : undefined;
  }

  override call(args: Items): Value {
    const lists = args.map(iterate);
    pay(lists.reduce((total, list) => total + list.length, 0));
    return generated(lists.flatMap((list) => list.slice()));
  }
}

export function itertoolsModule(): HostObject {
  const variadic = (name: string, run: (lists: Items[], keywords: Keywords) => Items): Value =>
    new HostFunction(name, (args, keywords) => unknownAmong(args) ?? generated(run(args.map(iterate), keywords)));
  const choosing = (name: string, allows: (chosen: readonly number[], index: number) => boolean): Value =>
    hostFunction(name, ['iterable', 'r'], ([source, size]) => {
      const items = iterate(required(source));
      return generated(choose(items, integerArgument(size, items.length), allows));
    });
  return hostObject('module itertools', {
    chain: new Chain(),
    product: variadic('product', (lists, keywords) =>
      product(series(integerArgument(keywords.get('repeat'), 1), () => lists).flat()),
    ),
    zip_longest: variadic('zip_longest', (lists, keywords) => {
      const length = lists.reduce((most, list) => Math.max(most, list.length), 0);
      pay(length * lists.length);
      return series(length, (index) =>
        tuple(lists.map((list) => (index < list.length ? list[index] : keywords.get('fillvalue')) ?? null)),
      );
    }),
    compress: variadic('compress', ([items = [], selectors = []]) =>
      items.filter((_, index) => isTrue(selectors[index])),
    ),
    cycle: variadic('cycle', ([items = []]) =>
      series(items.length > 0 ? ENDLESS : 0, (index) => items[index % items.length] ?? null),
    ),
    accumulate: variadic('accumulate', ([items = []]) => {
      let total: Value = null;
      return items.map((item, index) => (total = index === 0 ? item : operate('+', total, item)));
    }),
    permutations: choosing('permutations', (chosen, index) => !chosen.includes(index)),
    combinations: choosing('combinations', (chosen, index) => index > (chosen.at(-1) ?? -1)),
    combinations_with_replacement: choosing(
      'combinations_with_replacement',
      (chosen, index) => index >= (chosen.at(-1) ?? 0),
    ),
    count: hostFunction('count', ['start', 'step'], ([start = 0, step = 1]) =>
      generated(series(ENDLESS, (index) => operate('+', start, operate('*', step, index)))),
    ),
    repeat: hostFunction('repeat', ['object', 'times'], ([item = null, times]) =>
      generated(series(integerArgument(times, ENDLESS), () => item)),
    ),
    islice: hostFunction('islice', [], ([source, ...bounds]) =>
      getSlice(
        iterate(required(source)).slice(),
        (bounds.length === 1 ? [null, ...bounds] : bounds).map((bound) => bound ?? null),
      ),
    ),
    tee: hostFunction('tee', [], ([source, count]) => tuple(series(integerArgument(count, 2), () => required(source)))),
    starmap: hostFunction('starmap', [], ([callee, rows], call) =>
      generated(iterate(required(rows)).map((row) => call.invoke(required(callee), iterate(row)))),
    ),
  });
}

function pay(count: number): void {
  checkItems(count);
  spend(Math.max(0, count));
}

function series<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  pay(length);
  return Array.from({ length }, (_, index) => itemAt(index));
}

function product(lists: readonly Items[]): Items {
  let rows: Items[] = [[]];
  for (const [index, list] of lists.entries()) {
    pay(rows.length * list.length * (index + 1));
    rows = rows.flatMap((row) => list.map((item) => [...row, item]));
  }
  return rows.map(tuple);
}

function choose(items: Items, size: number, allows: (chosen: readonly number[], index: number) => boolean): Items {
  let rows: number[][] = [[]];
  for (let place = 0; place < size && rows.length > 0; place++) {
    spend(rows.length * items.length * (place + 1));
    rows = rows.flatMap((row) =>
      [...items.keys()].filter((index) => allows(row, index)).map((index) => [...row, index]),
    );
  }
  return rows.map((row) => tuple(row.map((index) => items[index] ?? null)));
}
