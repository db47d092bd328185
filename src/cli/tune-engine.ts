// Node's own modules load from compiled code only while V8's flags are as it started, so the largest is loaded first.
import 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, getPriority, setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';

/** Sets V8 up for a subcommand. No result depends on any of this. */
export function tuneEngine(command: string | undefined): void {
  // Indexing makes many short-lived objects. The young generation should reach its full size at once, not by doubling.
  setFlagsFromString('--semi-space-growth-factor=16');
  // The first trees live long and the rest do not, so V8's guess about where to allocate them is wrong.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // An index that is edited or forked leaves garbage, and needs little slack. One that is only built leaves next to none.
  setFlagsFromString(`--heap-growing-percent=${command === 'lsp' || command === 'check' ? 30 : 300}`);
  if (command === 'lsp') return;
  // A command ends before much inlining repays its compiling.
  setFlagsFromString('--max-inlined-bytecode-size=30');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  setFlagsFromString('--max-inlined-bytecode-size-absolute=400');
  yieldToMainThread();
}

/** Node starts four threads to compile and collect on, however few the cores, and they would crowd out the work itself. */
function yieldToMainThread(): void {
  if (process.platform !== 'linux' || availableParallelism() > 4) return;
  try {
    // Any lower, and they starve on a busy machine.
    const lower = Math.min(19, getPriority() + 6);
    for (const thread of readdirSync('/proc/self/task'))
      if (Number(thread) !== process.pid) setPriority(Number(thread), lower);
  } catch {
    // A sandbox that forbids it only makes the command slower.
  }
}
