import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonPieces } from '../../src/cli/json-pieces';

test('the pieces make the same text as JSON.stringify', () => {
  const field = fc.oneof(fc.jsonValue(), fc.array(fc.nat(), { minLength: 20, maxLength: 80 }), fc.constant(undefined));
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(fc.string(), field)), (report) => {
      expect([...jsonPieces(report)].join('')).toBe(JSON.stringify(report));
    }),
    { seed: 3, numRuns: 300 },
  );
});
