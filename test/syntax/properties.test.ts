import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DIALECTS } from '../../src/dialect/dialects';
import { parseScript } from '../../src/syntax/parse';
import { tokenize } from '../../src/syntax/tokenize';
import { faultIn, mutate } from '../fuzz/sql-mutations';
import { SAMPLES } from './samples';
import { strayedSpans } from './spans';
import { parse, parseValid, tablesIn } from './support';

const SETTINGS = { seed: 20_261, numRuns: 1500 };
const places = fc.tuple(fc.constantFrom(...SAMPLES), fc.nat(1000));

test.each(SAMPLES)('sample %# is valid %s', (dialect, sql) => {
  expect(parseValid(sql, dialect).length).toBeGreaterThan(0);
});

test('the span check can fail', () => {
  expect(strayedSpans(parseScript('select a', DIALECTS.ansi), 3)).not.toEqual([]);
});

test('every prefix parses, with each span inside its parent', () => {
  fc.assert(
    fc.property(places, ([[dialect, sql], place]) => void parse(sql.slice(0, place % sql.length), dialect)),
    SETTINGS,
  );
});

test('deleting a token loses no later statement', () => {
  const property = fc.property(places, ([[dialect, sql], place]) => {
    const tokens = tokenize(sql, DIALECTS[dialect]);
    const { start, end } = tokens[place % tokens.length]!;
    const { statements } = parse(`${sql.slice(0, start)} ${sql.slice(end)}\n;\nselect a from last_one`, dialect);
    expect(tablesIn(statements)).toContain('last_one');
  });
  fc.assert(property, SETTINGS);
});

test('a short seeded fuzz run finds no fault', () => {
  for (let seed = 0; seed < 2000; seed++) expect(faultIn(mutate(SAMPLES, seed)), `seed ${seed}`).toBeUndefined();
}, 30_000);
