import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { build } from '../../scripts/build/build';
import { temporaryFolder } from './temporary';

let built: Promise<string> | undefined;
let packaged: Promise<string> | undefined;

/** The folder of a fresh build: the one that `npm test` made (HEADWATER_DIST), else a private one. */
export function builtFolder(): Promise<string> {
  return (built ??= (async () => {
    if (process.env.HEADWATER_DIST) return process.env.HEADWATER_DIST;
    const folder = temporaryFolder();
    await build(folder);
    return folder;
  })());
}

/** The path of a fresh .vsix: the one that `npm test` made (HEADWATER_VSIX), else a private one. */
export function packagedExtension(): Promise<string> {
  return (packaged ??= (async () => {
    if (process.env.HEADWATER_VSIX) return process.env.HEADWATER_VSIX;
    const { packageExtension } = await import('../../scripts/build/vsix');
    const vsix = join(temporaryFolder(), 'headwater.vsix');
    await packageExtension(await builtFolder(), vsix);
    return vsix;
  })());
}

export interface CliResult {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs the built `headwater` command. Asynchronous, so that the test can serve it on loopback meanwhile. */
export async function runCli(args: readonly string[], cwd: string, env: NodeJS.ProcessEnv = {}): Promise<CliResult> {
  const cli = join(await builtFolder(), 'cli.js');
  const child = spawn(process.execPath, [cli, ...args], { cwd, env: { ...process.env, ...env } });
  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve({ code, stdout, stderr }));
  });
}
