import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Text by relative path. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

let root: string | undefined;

/** A new folder holding `files`. It goes when the test run, or the script, ends. */
export function temporaryFolder(files: Files = {}): string {
  root ??= process.env.HEADWATER_TEST_TEMP ?? createTemporaryRoot();
  const folder = mkdtempSync(join(root, 'tmp-'));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
}

function createTemporaryRoot(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'headwater-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Vitest's global set-up. Its workers are killed without an exit event, so the main process owns the folder. */
export function setup(): void {
  process.env.HEADWATER_TEST_TEMP = createTemporaryRoot();
  process.env.HEADWATER_CACHE_DIR = join(process.env.HEADWATER_TEST_TEMP, 'cache');
}
