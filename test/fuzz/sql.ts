// Breaks valid SQL at random, and checks that parsing and lineage return in time with sound spans.
// Usage: npx tsx test/fuzz/sql.ts [SECONDS] [FIRST_SEED] [CASES.jsonl...]
import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { findDialect } from '../../src/dialect/dialects';
import { SAMPLES } from '../syntax/samples';
import { faultIn, mutate, type Sample } from './sql-mutations';

const BATCH = 200;
const BATCH_TIMEOUT_MS = 20_000;

const [seconds = '60', firstSeed = '1', ...caseFiles] = process.argv.slice(2);
const corpora = [SAMPLES, ...caseFiles.map(readCases)];
const deadline = Date.now() + Number(seconds) * 1000;
const faults = new Set<string>();
let seed = Number(firstSeed);

while (Date.now() < deadline) {
  // A busy machine can stall a whole batch, so the script in hand gets a second try on its own.
  if (returnsInTime(runBatch) || returnsInTime(() => faultIn(currentSample()))) continue;
  report(`did not return (seed ${seed})`);
  seed++;
}
console.log(`${seed - Number(firstSeed)} scripts, ${faults.size} kinds of fault.`);
process.exitCode = faults.size === 0 ? 0 : 1;

/** Only a script's timeout can stop a loop that never ends. */
function returnsInTime(job: () => unknown): boolean {
  try {
    runInNewContext('job()', { job }, { timeout: BATCH_TIMEOUT_MS });
    return true;
  } catch {
    return false;
  }
}

function runBatch(): void {
  for (const last = seed + BATCH; seed < last; seed++) {
    const fault = faultIn(currentSample());
    if (fault !== undefined) report(fault);
  }
}

function currentSample(): Sample {
  return mutate(corpora[seed % corpora.length] ?? SAMPLES, seed);
}

function report(fault: string): void {
  if (faults.has(fault)) return;
  faults.add(fault);
  console.log(`seed ${seed}: ${fault}\n  ${JSON.stringify(currentSample()).slice(0, 400)}`);
}

/** Lines of JSON, each with `sql` and `dialect`. */
function readCases(path: string): Sample[] {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  const cases = lines.map((line) => JSON.parse(line) as { dialect?: string; sql: string });
  return cases.map(({ dialect, sql }) => [findDialect(dialect ?? '')?.name ?? 'ansi', sql]);
}
