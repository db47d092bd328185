// Node's own modules load from compiled code only while V8's flags are as it started, so the largest are loaded first.
import 'node:child_process';
import 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism, getPriority, setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';

/** Passes of the optimiser that cost a short run more than they give it. */
const COSTLY_PASSES = [
  'loop-peeling',
  'store-elimination',
  'move-optimization',
  'splitting',
  'inline-array-builtins',
  'jt',
];

/** Sets V8 up for a subcommand. No result depends on any of this. */
export function tuneEngine(command: string | undefined): void {
  // Indexing makes many short-lived objects. The young generation should reach its full size at once, not by doubling.
  setFlagsFromString('--semi-space-growth-factor=16');
  // The first trees live long and the rest do not, so V8's guess about where to allocate them is wrong.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // An index that is edited or forked leaves garbage, and needs little slack. One that is only built leaves next to none.
  setFlagsFromString(`--heap-growing-percent=${command === 'lsp' || command === 'check' ? 30 : 300}`);
  if (command === 'lsp') return;
  optimiseSooner();
  yieldToMainThread();
}

/** A command ends before the best code repays its compiling. */
function optimiseSooner(): void {
  setFlagsFromString('--max-inlined-bytecode-size=70');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  setFlagsFromString('--max-inlined-bytecode-size-absolute=400');
  // Later versions have a quick optimiser of their own, and complain of some of these flags.
  if (!process.versions.v8.startsWith('11.')) return;
  setFlagsFromString('--interrupt-budget=40000');
  for (const pass of COSTLY_PASSES) setFlagsFromString(`--no-turbo-${pass}`);
}

/** Node starts four threads to compile and collect on, however few the cores, and they would crowd out the work itself. */
function yieldToMainThread(): void {
  if (process.platform !== 'linux' || availableParallelism() > 4) return;
  try {
    // Beside other work, they starve at the lowest priority.
    const isAlone = / 1\/\d+ /.test(readFileSync('/proc/loadavg', 'utf8'));
    const lower = Math.min(19, getPriority() + (isAlone ? 19 : 6));
    for (const thread of readdirSync('/proc/self/task'))
      if (Number(thread) !== process.pid) setPriority(Number(thread), lower);
  } catch {
    // A sandbox that forbids it only makes the command slower.
  }
}
