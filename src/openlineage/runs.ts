import { compareText } from '../support/collections';
import { keyOf } from './names';
import type { ReadDataset, ReadEvent } from './read';

/** The events of one run, taken together: inputs often come with START, and outputs with COMPLETE. */
export type Run = ReadEvent;

/** Each job's latest run for each of its outputs. A run that failed counts only where none succeeded. */
export function currentRuns(events: readonly ReadEvent[]): Run[] {
  const runs = new Map<unknown, Run>();
  for (const event of events.toSorted(byTime)) {
    const key = event.job && event.runId ? `${keyOf(event.job)}\0${event.runId}` : event;
    const earlier = runs.get(key);
    runs.set(key, earlier ? together(earlier, event) : event);
  }
  const claimed = new Set<string>();
  const ranked = [...runs.values()]
    .reverse()
    .sort((left, right) => Number(left.failed) - Number(right.failed) || byTime(right, left));
  return ranked.flatMap((run) => {
    const claim = (output: string): boolean =>
      claimed.size < claimed.add(`${run.job ? keyOf(run.job) : ''}\0${output}`).size;
    if (run.outputs.length === 0)
      return run.inputs.length > 0 && claim(run.inputs.map(keyOf).sort().join()) ? [run] : [];
    const outputs = run.outputs.filter((output) => claim(keyOf(output)));
    return outputs.length > 0 ? [{ ...run, outputs }] : [];
  });
}

function byTime(left: ReadEvent, right: ReadEvent): number {
  return compareText(left.time, right.time);
}

function together(earlier: Run, later: ReadEvent): Run {
  return {
    ...overlay(earlier, later),
    failed: earlier.failed || later.failed,
    inputs: distinctDatasets([...earlier.inputs, ...later.inputs]),
    outputs: distinctDatasets([...earlier.outputs, ...later.outputs]),
  };
}

export function distinctDatasets(datasets: readonly ReadDataset[]): ReadDataset[] {
  const byName = new Map<string, ReadDataset>();
  for (const dataset of datasets) byName.set(keyOf(dataset), overlay(byName.get(keyOf(dataset)) ?? dataset, dataset));
  return [...byName.values()];
}

function overlay<Value extends object>(under: Value, over: Value): Value {
  return { ...under, ...Object.fromEntries(Object.entries(over).filter(([, value]) => value !== undefined)) };
}
