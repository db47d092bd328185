import { expect, test } from 'vitest';
import { runOracle } from './oracle/oracle';

test('verdicts agree with PostgreSQL on generated pipelines and edits', { timeout: 600_000 }, async () => {
  const tally = await runOracle(1, 150);
  expect(tally.mistakes).toEqual([]);
  // Agreement means little unless the edits do break and change things.
  expect(tally.failures).toBeGreaterThan(50);
  expect(tally.differences).toBeGreaterThan(30);
  expect(tally.unknown).toBe(0);
});
