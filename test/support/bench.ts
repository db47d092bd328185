export interface Figure {
  readonly name: string;
  readonly value: number;
}

/** The time of each run of `work` in milliseconds, after `warmUps` runs that are not counted. */
export function timesMs(work: () => unknown, { runs = 5, warmUps = 2 } = {}): number[] {
  const times = Array.from({ length: warmUps + runs }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return times.slice(warmUps);
}

export function medianMs(work: () => unknown, counts?: Parameters<typeof timesMs>[1]): number {
  return percentile(timesMs(work, counts), 50);
}

export function percentile(values: readonly number[], percent: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil((sorted.length * percent) / 100) - 1)] ?? NaN;
}

/** Prints our figure, then each peer or baseline from the same run with its ratio to ours. */
export function report(title: string, ours: Figure, others: readonly Figure[] = [], unit = 'ms'): void {
  const row = ({ name, value }: Figure): string => `  ${name.padEnd(44)}${rounded(value).padStart(10)} ${unit}`;
  console.log(`\n${title}\n${row(ours)}`);
  for (const other of others) console.log(`${row(other)}   ${rounded(other.value / ours.value)} ×`);
}

/** Says what was not measured, and how to have it measured. */
export function skipped(what: string, remedy: string): void {
  console.log(`\nSkipped ${what}: ${remedy}`);
}

function rounded(value: number): string {
  return value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}
