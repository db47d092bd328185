import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Query } from '../../src/workspace/memo/cell';
import { Engine, IN_CYCLE } from '../../src/workspace/memo/engine';

/** A sheet whose cells each add a number to the cells that they name. */
interface Formula {
  value: number;
  reads: number[];
}

const formula: Query<Sheet, Formula | undefined> = {
  compute: (sheet, key) => sheet.formulas[Number(key)],
  input: true,
};
const total: Query<Sheet, number> = {
  compute(sheet, key) {
    const { value = 0, reads = [] } = sheet.engine.get(formula, key) ?? {};
    const parts = reads.map((read) => sheet.engine.part(total, String(read), ''));
    sheet.computed++;
    return parts.reduce<number>((sum, part) => (sum * 3 + (part === IN_CYCLE ? 1 : (part as number))) % 1009, value);
  },
  part: (value) => value,
  chained: true,
};

class Sheet {
  computed = 0;
  readonly stale: string[] = [];
  readonly engine: Engine<Sheet>;

  constructor(
    readonly formulas: Formula[],
    lender?: Sheet,
    fixed = false,
  ) {
    this.engine = new Engine<Sheet>(this, (_, key) => this.stale.push(key), lender?.engine, fixed);
  }

  set(at: number, value: Formula) {
    this.formulas[at] = value;
    this.engine.invalidate(formula, String(at));
  }

  total(at: number) {
    return this.engine.get(total, String(at));
  }

  totals() {
    return this.formulas.map((_, at) => this.total(at));
  }
}

const chain = (length: number) => Array.from({ length }, (_, at) => ({ value: 1, reads: at > 0 ? [at - 1] : [] }));

test('a chain of 50,000 needs no deep call stack, to compute or to check', () => {
  const sheet = new Sheet(chain(50_000));
  const before = sheet.total(49_999);
  sheet.set(0, { value: 2, reads: [] });
  expect(sheet.total(49_999)).not.toBe(before);
});

test('a result that comes out the same stops a change', () => {
  const sheet = new Sheet(chain(100));
  sheet.totals();
  sheet.computed = 0;
  sheet.set(0, { value: 1, reads: [] });
  sheet.totals();
  expect(sheet.computed).toBe(1);
});

test('a second engine computes only what differs', () => {
  const first = new Sheet(chain(100));
  first.totals();
  const second = new Sheet(first.formulas.with(90, { value: 5, reads: [89] }), first);
  expect(second.totals().slice(0, 90)).toEqual(first.totals().slice(0, 90));
  expect(second.computed).toBe(10);
});

test('what a query throws is remembered with its reads', () => {
  const sheet = new Sheet([{ value: 0, reads: [] }]);
  const inverse: Query<Sheet, number> = {
    compute({ engine }) {
      const value = engine.get(total, '0');
      if (value === 0) throw new Error('zero');
      return 1 / value;
    },
  };
  expect(() => sheet.engine.get(inverse)).toThrow('zero');
  sheet.set(0, { value: 4, reads: [] });
  expect(sheet.engine.get(inverse)).toBe(0.25);
});

test('with cycles, pauses and forks, any order of edits and questions gives the cold answer', () => {
  const SIZE = 40;
  const at = fc.nat(SIZE - 1);
  const anyFormula = fc.record({ value: fc.nat(9), reads: fc.array(at, { maxLength: 2 }) });
  const action = fc.tuple(fc.constantFrom('set', 'ask', 'advance', 'fork'), at, anyFormula);
  const start = fc.oneof(fc.array(anyFormula, { minLength: SIZE, maxLength: SIZE }), fc.constant(chain(SIZE)));
  fc.assert(
    fc.property(start, fc.array(action, { maxLength: 30 }), (formulas, actions) => {
      let sheet = new Sheet([...formulas]);
      for (const [kind, cell, value] of actions) {
        if (kind === 'set') sheet.set(cell, value);
        if (kind === 'fork') sheet = new Sheet(sheet.formulas.with(cell, value), sheet);
        if (kind === 'ask') expect(sheet.total(cell)).toBe(new Sheet(sheet.formulas).totals()[cell]);
        if (kind === 'advance')
          for (let turn = 0; turn <= value.value; turn++) sheet.engine.advance(total, String(cell), () => true);
      }
      expect(sheet.totals()).toEqual(new Sheet(sheet.formulas).totals());
    }),
    { seed: 7, numRuns: 1500 },
  );
});

describe('a barrier', () => {
  const parity: Query<Sheet, number> = { compute: ({ engine }, key) => engine.get(total, key) % 2, barrier: true };
  const byParity: Query<Sheet, Map<string, number>> = {
    compute: ({ engine, formulas }) => new Map(formulas.map((_, at) => [String(at), engine.get(parity, String(at))])),
    part: (table, name) => table.get(name),
    barrier: true,
  };
  const watcher: Query<Sheet, number> = {
    compute: ({ engine }, key) => (engine.part(byParity, '', key) as number) + 2 * engine.get(parity, '0'),
    watched: true,
  };

  test('tells only the readers of what has really changed', () => {
    const sheet = new Sheet([0, 0, 0].map((value) => ({ value, reads: [] })));
    for (const key of ['1', '2']) sheet.engine.get(watcher, key);
    sheet.set(0, { value: 2, reads: [] });
    sheet.set(1, { value: 1, reads: [] });
    sheet.engine.settle();
    expect(sheet.stale).toEqual(['1']);
    expect(sheet.engine.get(watcher, '1')).toBe(1);
  });

  test('hides no change, in any order of edits and questions', () => {
    const at = fc.nat(11);
    const anyFormula = fc.record({ value: fc.nat(3), reads: fc.array(at, { maxLength: 2 }) });
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.boolean(), at, anyFormula), { maxLength: 40 }), (actions) => {
        const sheet = new Sheet(chain(12));
        for (const [isEdit, cell, value] of actions) {
          const ask = ({ engine }: Sheet) => engine.get(watcher, String(cell));
          if (isEdit) sheet.set(cell, value);
          else expect(ask(sheet)).toBe(ask(new Sheet(sheet.formulas)));
        }
      }),
      { seed: 11, numRuns: 1000 },
    );
  });
});

test('a fixed engine gives the same answers, and refuses a change or a fork', () => {
  const formulas = [...chain(50), { value: 1, reads: [51] }, { value: 2, reads: [50, 3] }];
  const fixed = new Sheet(formulas, undefined, true);
  expect(fixed.totals()).toEqual(new Sheet(formulas).totals());
  expect(() => fixed.set(0, { value: 5, reads: [] })).toThrow('cannot change');
  expect(() => new Sheet(formulas, fixed)).toThrow('cannot be forked');
});
