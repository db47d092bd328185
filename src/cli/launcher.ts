#!/usr/bin/env node
// The `headwater` command. It runs the real program, headwater.js, from V8's compiled code of an earlier run.
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism, getPriority, homedir, setPriority } from 'node:os';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

// Indexing makes many short-lived objects. The young generation should reach its full size at once, not by doubling.
setFlagsFromString('--semi-space-growth-factor=16');
// The index stays alive, and V8 would otherwise let the heap grow to several times its size between collections.
setFlagsFromString('--heap-growing-percent=30');
// The first trees live long and the rest do not, so V8's guess about where to allocate them is wrong.
setFlagsFromString('--no-allocation-site-pretenuring');
if (process.argv[2] !== 'lsp') {
  // A command ends before much inlining repays its compiling. The server does not.
  setFlagsFromString('--max-inlined-bytecode-size=30');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  setFlagsFromString('--max-inlined-bytecode-size-absolute=400');
}

yieldToMainThread();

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

/** Node starts four threads to compile and collect on, however few the cores, and they would crowd out the work itself. */
function yieldToMainThread(): void {
  if (process.platform !== 'linux' || availableParallelism() > 4) return;
  try {
    const lower = Math.min(19, getPriority() + 15);
    for (const thread of readdirSync('/proc/self/task'))
      if (Number(thread) !== process.pid) setPriority(Number(thread), lower);
  } catch {
    // A sandbox that forbids it only makes the command slower.
  }
}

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
