import assert from 'node:assert';
import { readSnapshot } from '../../src/model/snapshot-reader';
import { serialize } from '../../src/warehouse/store';
import { generatedFindings, merged } from '../support/warehouse/generated';

type Random = (below: number) => number;

const TIME = '2030-01-01T00:00:00Z';
const VALUES: readonly unknown[] = [
  ...[
    null,
    true,
    0,
    -1,
    1.5,
    2,
    1e308,
    '',
    'x',
    '__proto__',
    '\0',
    '\ud800',
    '😀',
    TIME,
    '2030-02-31T00:00:00Z',
    '2030-13-01T00:00:00Z',
  ],
  ...[
    'view',
    'query',
    'schema',
    'external',
    'dropped',
    'masked',
    'read',
    'dependency',
    'postgres',
    'databricks',
    'relation:SHOP.MART.TABLE_1',
  ],
  ...[
    [],
    [[]],
    [''],
    ['a', 'b', 'c', 'd'],
    [null],
    {},
    { sql: 'select * from TABLE_1' },
    { sql: 'create view (' },
    { length: 3 },
  ],
];
const KEYS = [
  'definition',
  'columns',
  'tags',
  'temporary',
  'formerNames',
  'via',
  'indirect',
  'droppedAt',
  'object',
  'truncated',
  'toJSON',
  'constructor',
];
const FRAGMENTS = [
  '{',
  '}',
  '[',
  ']',
  '"',
  ',',
  ':',
  '\\',
  '\ufeff',
  '1e999',
  '"__proto__":{"a":1},',
  '['.repeat(20_000),
];

/**
 * Damages a good snapshot, as text or as data, again and again. The reader must return each time, and what it accepts
 * must merge and be written as a snapshot that it accepts again. A failure names the seed that repeats it.
 */
export function fuzzSnapshots(
  firstSeed: number,
  goesOn: (count: number) => boolean,
): { accepted: number; refused: number } {
  const good = serialize(merged(undefined, generatedFindings(2)));
  const counts = { accepted: 0, refused: 0 };
  for (let seed = firstSeed; goesOn(seed - firstSeed); seed++) {
    const random = seeded(seed);
    let text = good;
    for (let left = random(3); left >= 0; left--)
      text = left === 0 && random(4) === 0 ? damageText(text, random) : damageData(text, random);
    try {
      counts[check(text)]++;
    } catch (error) {
      throw new Error(`Seed ${seed} failed`, { cause: error });
    }
  }
  return counts;
}

function check(text: string): 'accepted' | 'refused' {
  const reading = readSnapshot(text);
  if (reading.kind !== 'snapshot') {
    assert.match(reading.message, /headwater sync/);
    return 'refused';
  }
  const next = readSnapshot(serialize(merged(reading.snapshot, generatedFindings(1, '2030-06-01T00:00:00.000Z'))));
  assert.equal(next.kind, 'snapshot', 'message' in next ? next.message : '');
  return 'accepted';
}

function damageText(text: string, random: Random): string {
  const start = random(text.length);
  const end = random(3) === 0 ? text.length : start + random(30);
  return text.slice(0, start) + (FRAGMENTS[random(FRAGMENTS.length * 2)] ?? '') + text.slice(end);
}

function damageData(text: string, random: Random): string {
  const containers: Record<string, unknown>[] = [];
  const root: unknown = JSON.parse(text, (_, value: unknown) => {
    if (typeof value === 'object' && value !== null) containers.push(value as Record<string, unknown>);
    return value;
  });
  const pick = <T>(items: readonly T[]): T | undefined => items[random(items.length)];
  const container = pick(containers) ?? {};
  const key = pick(random(4) === 0 ? KEYS : Object.keys(container)) ?? '0';
  const sibling = pick(Object.values(pick(containers) ?? {}));
  container[key] = structuredClone([undefined, sibling, pick(VALUES), pick(VALUES)][random(4)]);
  return JSON.stringify(root);
}

function seeded(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 8) % Math.max(below, 1);
  };
}
