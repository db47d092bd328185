import { SNAPSHOT_FOLDER } from '../../src/model/snapshot';
import { readSnapshot } from '../../src/model/snapshot-reader';
import { serialize } from '../../src/warehouse/store';
import { memorySource, Workspace } from '../../src/workspace';
import { medianMs, report } from '../support/bench';
import { generatedFindings, merged } from '../support/warehouse/generated';

const EDGES_PER_TABLE = 10;

const WORK = [
  ['read', 'Parse and validate a snapshot', 'ms'],
  ['merge', 'Merge a fetch of every edge into it, and write it', 'ms'],
  ['graph', 'Load it into the graph, analysing a statement for each ten edges', 'ms'],
  ['memory', 'Heap that the loaded graph keeps', 'MB'],
] as const;

// Ten times the edges should cost about ten times as much, which shows as a ratio near 1.
const [large, small] = [measure(100_000), measure(10_000)];
for (const [key, title, unit] of WORK) {
  report(
    title,
    { name: '100,000 edges', value: large[key] },
    [{ name: '10,000 edges, times ten', value: 10 * small[key] }],
    unit,
  );
}

function measure(edges: number): Record<(typeof WORK)[number][0], number> {
  const findings = generatedFindings(edges / EDGES_PER_TABLE);
  const snapshot = merged(undefined, findings);
  const text = serialize(snapshot);
  const load = (): Workspace => {
    const workspace = new Workspace(memorySource({ [`${SNAPSHOT_FOLDER}/bench.json`]: text }));
    const leaf = `shop.mart.table_${edges / EDGES_PER_TABLE}`;
    if (workspace.graph().columnUpstream(leaf, 'COLUMN_0').length === 0) throw new Error('The graph lacks the edges.');
    return workspace;
  };
  const runs = { runs: 3, warmUps: 0 };
  return {
    memory: retainedMegabytes(load),
    read: medianMs(() => readSnapshot(text), runs),
    merge: medianMs(() => serialize(merged(snapshot, findings)), runs),
    graph: medianMs(load, runs),
  };
}

function retainedMegabytes(load: () => Workspace): number {
  const before = heapUsed();
  const workspace = load();
  const after = heapUsed();
  // Keeps it alive until it has been weighed.
  workspace.files();
  return (after - before) / 2 ** 20;
}

function heapUsed(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}
