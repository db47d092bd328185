#!/usr/bin/env node
// The `headwater` command. It runs the real program, headwater.js, from V8's compiled code of an earlier run.
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { tuneEngine } from './tune-engine';

tuneEngine(process.argv[2]);

const program = join(__dirname, 'headwater.js');
// One for each subcommand, since each calls other functions.
const cacheFile = join(cacheFolder(), `${/^[a-z]{1,12}$/.exec(process.argv[2] ?? '')?.[0] ?? 'help'}.v8`);
const stamp = programStamp();
const cachedData = readCache();
const script = new Script(`(function (require, __filename, __dirname) {${readFileSync(program, 'utf8')}\n})`, {
  filename: program,
  cachedData,
});
// At exit, because V8 compiles a function only when it is first called.
process.once('exit', (code) => {
  if (code === 0 && (!cachedData || script.cachedDataRejected)) writeCache();
});
(script.runInThisContext() as (...scope: unknown[]) => void)(createRequire(program), program, __dirname);

function cacheFolder(): string {
  const { HEADWATER_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return HEADWATER_CACHE_DIR ?? join(XDG_CACHE_HOME ?? LOCALAPPDATA ?? join(homedir(), '.cache'), 'headwater');
}

/** V8 itself checks only the source's length, and npm gives every file the same modification time. */
function programStamp(): Buffer {
  const { ino, ctimeMs, size } = statSync(program);
  return Buffer.from(`${ino} ${ctimeMs} ${size}`.padEnd(64));
}

function readCache(): Buffer | undefined {
  try {
    const bytes = readFileSync(cacheFile);
    return bytes.subarray(0, stamp.length).equals(stamp) ? bytes.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(): void {
  try {
    const temporary = `${cacheFile}.${process.pid}`;
    mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
    writeFileSync(temporary, Buffer.concat([stamp, script.createCachedData()]));
    renameSync(temporary, cacheFile);
  } catch {
    // A read-only home folder only makes the next start slower.
  }
}
