// Usage: npm test [-- VITEST_ARGUMENTS], npm run test:release. Builds and packs once, then runs the tests on that build.
import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { temporaryFolder } from '../test/support/temporary';
import { build } from './build/build';
import { packageExtension } from './build/vsix';
import { findChromium, findCodeServer } from './programs';
import { ROOT, runNode, runScript } from './script';

interface Editors {
  readonly hasAny: boolean;
  readonly desktop?: string;
  /** What cannot run here, and why. */
  readonly skipped: readonly string[];
}

runScript(async () => {
  const isRelease = process.argv.includes('--release');
  const extraArguments = process.argv.slice(2).filter((argument) => argument !== '--release');
  const dist = temporaryFolder();
  const vsix = join(temporaryFolder(), 'headwater.vsix');
  await build(dist);
  await packageExtension(dist, vsix);

  const editors = await findEditors();
  const projects = (isRelease ? ['release'] : ['unit', 'workbench']).map((name) => `--project=${name}`);
  const passed = runNode([join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', ...projects, ...extraArguments], {
    HEADWATER_DIST: dist,
    HEADWATER_VSIX: vsix,
    VSCODE_EXECUTABLE: editors.desktop,
  });

  for (const line of editors.skipped) console.log(`SKIPPED: ${line}`);
  if (!passed) throw new Error('Some tests failed.');
  if (!editors.hasAny && process.env.CI === 'true') throw new Error('With CI=true, the tests must run in a workbench.');
});

async function findEditors(): Promise<Editors> {
  const hasChromium = findChromium() !== undefined;
  if (hasChromium && findCodeServer()) return { hasAny: true, skipped: [] };

  const skipped = [
    ...(hasChromium ? [] : ["the panel's browser tests. Put Chromium or Chrome on PATH, or name it in CHROMIUM."]),
    'the mouse-driven workbench scenarios, which need code-server and Chromium. See docs/development.md.',
  ];
  try {
    return { hasAny: true, desktop: await desktopVsCode(), skipped };
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return {
      hasAny: false,
      skipped: [...skipped, `the extension-host suite. Desktop VS Code could not be had: ${reason}`],
    };
  }
}

async function desktopVsCode(): Promise<string> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error('there is no display. Run "xvfb-run -a npm test".');
  }
  return process.env.VSCODE_EXECUTABLE ?? downloadAndUnzipVSCode({ timeout: 30_000 });
}
