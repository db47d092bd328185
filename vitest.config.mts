import { defineConfig } from 'vitest/config';

const WORKBENCH = 'test/e2e/workbench/**/*.test.ts';
const RELEASE = 'test/release/**/*.test.ts';
const MINUTE = 60_000;

process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION = 'true';

// Timeouts only catch hangs. They are generous so that a busy machine fails nothing.
export default defineConfig({
  test: {
    globalSetup: 'test/support/temporary.ts',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [WORKBENCH, RELEASE, '**/fixtures/**'],
          testTimeout: 2 * MINUTE,
          hookTimeout: 3 * MINUTE,
          expect: { poll: { timeout: MINUTE / 2 } },
        },
      },
      {
        test: {
          name: 'workbench',
          include: [WORKBENCH],
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 4 * MINUTE,
          hookTimeout: 5 * MINUTE,
          expect: { poll: { timeout: MINUTE, interval: 200 } },
        },
      },
      {
        test: {
          name: 'release',
          include: [RELEASE],
          fileParallelism: false,
          sequence: { groupOrder: 2 },
          testTimeout: 15 * MINUTE,
          hookTimeout: 15 * MINUTE,
          expect: { poll: { timeout: MINUTE, interval: 200 } },
        },
      },
    ],
  },
});
