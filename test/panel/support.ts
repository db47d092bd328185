import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import type { PanelBundle } from '../../src/export/page';
import { builtFolder } from '../support/build';
import { hasChromium, launchChromium } from '../support/chromium';
import { PanelDriver, type PanelOptions, readBundle } from './driver';
import { Project } from './project';

export interface PanelSuite {
  open(source: string | Project, options?: PanelOptions): Promise<PanelDriver>;
  readonly browser: Browser;
  readonly bundle: PanelBundle;
}

/** Tests of the built panel that share one browser. Each also fails on a script error or a request to the network. */
export function describePanel(title: string, define: (suite: PanelSuite) => void): void {
  const isSkipped = !hasChromium && process.env.CI !== 'true';
  describe.skipIf(isSkipped)(isSkipped ? `${title} (skipped: no Chromium on PATH or in CHROMIUM)` : title, () => {
    const opened: PanelDriver[] = [];
    const suite = {
      async open(source, options) {
        const project = typeof source === 'string' ? new Project(source) : source;
        opened.push(await PanelDriver.open(suite.browser, suite.bundle, project, options));
        return opened.at(-1)!;
      },
    } as PanelSuite;
    beforeAll(async () => {
      Object.assign(suite, { browser: await launchChromium(), bundle: readBundle(await builtFolder()) });
    });
    afterEach(async () => {
      const panels = opened.splice(0);
      await Promise.all(panels.map((panel) => panel.page.close()));
      expect(panels.flatMap((panel) => panel.faults)).toEqual([]);
    });
    afterAll(() => suite.browser?.close());
    define(suite);
  });
}
