import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBlocks } from '../../src/dbt/yaml/block-reader';
import { readWithLibrary } from '../../src/dbt/yaml/library-reader';
import { readYaml } from '../../src/dbt/yaml/read';

const SAMPLE = `---
models:
- name: orders # a comment
  description: One row
    per order, see a:b#c
  config:
    +tags: [a, 'b c', "d", 1]
    schema: |
      {{ var('x') }}

        # kept
    alias: >-
      folded
      text
  columns:
    - name: "say \\"hi\\""
      tests:
        - unique
        -
          relationships:
            to: 'it''s'
    - name: n
      quote : yes
      freshness: { count: 12, period: 'hour' }
      config: {}
      meta:
`;

test('reads YAML 1.1 as dbt does', () => {
  expect(readYaml('{a: yes, b: n, c: 1.5, d: 007, e: ~, f: "true", a: off}').value).toEqual({
    a: false,
    b: 'n',
    c: 1.5,
    d: '007',
    e: null,
    f: 'true',
  });
});

test('the quick reader agrees with the library on whatever it accepts', () => {
  expect(readBlocks(SAMPLE)?.places).toEqual(readWithLibrary(SAMPLE).builder.places);
  const piece = fc.constantFrom(
    '',
    ' ',
    '\n',
    '\r\n',
    '-',
    '- ',
    ':',
    ': ',
    '#',
    ' #',
    '"',
    "'",
    '|',
    '>',
    '[',
    ']',
    ',',
    '\t',
    'a',
    '{',
    '}',
    '\\',
    '&',
  );
  const edits = fc.array(fc.tuple(fc.nat(SAMPLE.length), fc.nat(2), piece), { maxLength: 3 });
  const agrees = fc.property(edits, (changes) => {
    const text = changes.reduce(
      (before, [at, size, added]) => before.slice(0, at) + added + before.slice(at + size),
      SAMPLE,
    );
    const quick = readBlocks(text);
    const { builder, problem } = readWithLibrary(text);
    // Like dbt, and unlike the library, the quick reader lets quoted text run over lines that look like keys.
    if (quick && !problem?.message.includes('not closed'))
      expect([quick.value, undefined]).toEqual([builder.value, problem]);
  });
  fc.assert(agrees, { seed: 1, numRuns: 1500 });
});

test('aliases cannot expand without bound', () => {
  const levels = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
  expect(readYaml(['a0: &a0 x', ...levels].join('\n'))).toMatchObject({ value: null, problem: { code: 'yaml' } });
});
