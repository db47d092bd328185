import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { stageExtension } from '../../../scripts/build/vsix';
import { builtFolder } from '../build';
import { temporaryFolder } from '../temporary';
import { hasWorkbench } from './scenarios';
import { createWorkspace, startSession, type SessionOptions } from './session';
import { QUIET_SETTINGS } from './settings';

export const hasExtensionHost = hasWorkbench || process.env.VSCODE_EXECUTABLE !== undefined;

const HANG_MS = 210_000;

/** Runs the `run()` of a suite in code-server, or else in desktop VS Code. Throws, with its output, if it fails. */
export async function runInExtensionHost(suite: string, options: SessionOptions): Promise<void> {
  const extensionDevelopmentPath = temporaryFolder();
  const extensionTestsPath = join(extensionDevelopmentPath, 'suite.js');
  await stageExtension(await builtFolder(), extensionDevelopmentPath);
  await build({
    entryPoints: [suite],
    outfile: extensionTestsPath,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  const paths = { extensionDevelopmentPath, extensionTestsPath };
  if (hasWorkbench) return runInCodeServer(paths, options);

  const profile = temporaryFolder({ 'User/settings.json': JSON.stringify(QUIET_SETTINGS) });
  const launchArgs = [await createWorkspace(options), `--user-data-dir=${profile}`, '--disable-extensions'];
  await runTests({ ...paths, launchArgs, vscodeExecutablePath: process.env.VSCODE_EXECUTABLE });
}

/** The two hooks are internal to VS Code, which is why code-server's version is pinned. */
async function runInCodeServer(paths: Record<string, string>, options: SessionOptions): Promise<void> {
  const session = await startSession(options);
  const output: string[] = [];
  let finish: (outcome: number | string) => void = () => {};
  const outcome = new Promise<number | string>((resolve) => (finish = resolve));
  const timer = setTimeout(finish, HANG_MS, 'a hang');
  try {
    await session.page.exposeFunction('codeAutomationLog', (_: string, args: unknown[]) => output.push(args.join(' ')));
    await session.page.exposeFunction('codeAutomationExit', finish);
    await session.open(paths);
    if ((await outcome) !== 0) throw new Error(`The suite ended with ${await outcome}:\n${output.join('\n')}`);
  } finally {
    clearTimeout(timer);
    await session.close();
  }
}
