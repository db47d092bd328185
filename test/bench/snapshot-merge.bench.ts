import type { Snapshot, SnapshotEdge, SnapshotObject } from '../../src/model/snapshot';
import { memorySource, Workspace } from '../../src/workspace';
import { medianMs, report } from '../support/bench';

const COLUMNS = Array.from({ length: 10 }, (_, at) => ({ name: `column_${at}` }));
const AT = '2030-01-31T12:00:00Z';
const SEEN = { firstSeen: AT, lastSeen: AT };

/** A tree of tables, with ten column edges into each. */
function snapshotText(edgeCount: number): string {
  const objects = Array.from({ length: edgeCount / COLUMNS.length + 1 }, (_, at): SnapshotObject => ({
    id: `${at}`,
    kind: 'table',
    name: ['db', 'core', `t${at}`],
    status: 'active',
    columns: COLUMNS,
    ...SEEN,
  }));
  const edges = objects.slice(1).flatMap(({ id }, at) =>
    COLUMNS.map(({ name }): SnapshotEdge => {
      const ends = { source: `${at >> 2}`, sourceColumn: name, target: id, targetColumn: name };
      return { ...ends, kind: 'write', evidence: [{ source: 'history', runs: 3 }], lastChanged: AT, ...SEEN };
    }),
  );
  const connection = { id: 'snowflake:bench', platform: 'snowflake' } as const;
  const snapshot: Snapshot = {
    version: 1,
    connection,
    fetchedAt: AT,
    historyDays: 30,
    objects,
    edges,
    queries: [],
    notices: [],
  };
  return JSON.stringify(snapshot);
}

function mergeMs(edgeCount: number): number {
  const files = {
    '.headwater/warehouse/bench.json': snapshotText(edgeCount),
    'root.sql': 'create table core.t0 (column_0 int)',
  };
  const merge = (): void => {
    const graph = new Workspace(memorySource(files)).graph();
    if (graph.downstream('core.t0').length !== 4) throw new Error('The snapshot did not join the code.');
  };
  return medianMs(merge, { runs: 3, warmUps: 1 });
}

report('Reading a warehouse snapshot and merging it with the code', { name: '10,000 edges', value: mergeMs(10_000) }, [
  { name: '100,000 edges', value: mergeMs(100_000) },
]);
