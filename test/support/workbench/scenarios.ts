import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { findCodeServer } from '../../../scripts/programs';
import { ROOT } from '../../../scripts/script';
import { hasChromium } from '../chromium';
import type { SessionOptions } from './session';
import { launchWorkbench, type Workbench } from './workbench';

export const hasWorkbench = hasChromium && findCodeServer() !== undefined;

type Scenario = (title: string, steps: (workbench: Workbench) => Promise<void>) => void;

/**
 * Scenarios that run in order in one workbench, with the .vsix installed. Options may be a function, which runs after
 * the file's own `beforeAll` hooks. A failed scenario leaves a screenshot in out/failures.
 */
export function describeWorkbench(
  title: string,
  options: SessionOptions | (() => SessionOptions | Promise<SessionOptions>),
  define: (scenario: Scenario) => void,
): void {
  describe.skipIf(!hasWorkbench)(hasWorkbench ? title : `${title} (skipped: needs code-server and Chromium)`, () => {
    let workbench: Workbench;
    beforeAll(async () => {
      workbench = await launchWorkbench(typeof options === 'function' ? await options() : options);
    });
    afterAll(() => workbench?.close());
    define((name, steps) =>
      test(name, async ({ onTestFailed }) => {
        onTestFailed(() => keepScreenshot(workbench, name));
        await steps(workbench);
      }));
  });
}

async function keepScreenshot(workbench: Workbench, name: string): Promise<void> {
  const folder = join(ROOT, 'out/failures');
  mkdirSync(folder, { recursive: true });
  await workbench.screenshot(join(folder, `${name.replace(/\W+/g, '-')}.png`));
}
