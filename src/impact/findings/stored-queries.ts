import { columnKey, type AssetId } from '../../model/asset';
import type { Flow } from '../../model/flow';
import { anyStep } from '../drift';
import type { Draft, Run } from '../run';
import { mayUseChange } from './mentions';

/**
 * A script or scheduler often stores `age.sql`, a bare query, as the table `age`. No SQL says so, so the readers of such
 * a table are doubted rather than passed over.
 */
export function findStoredQueryReaders(run: Run): Draft[] {
  return [...run.drifts.values()].flatMap((drift) => {
    const cause = anyStep(drift);
    if (!cause || run.kindOf(drift.asset) !== 'query') return [];
    return tablesNamedAfter(run, drift.asset).flatMap((table) =>
      run.graph.readers(table).flatMap((flow): Draft[] => {
        const { place } = flow.evidence;
        const summary = place && run.working.summary(place.file);
        if (!summary || !run.isLive(flow) || !couldRead(run, flow, table, drift.asset)) return [];
        if (!mayUseChange(run, summary, drift.asset)) return [];
        const line = flow.upstream.find(({ asset }) => asset === table)?.line ?? place.line;
        const message = `This reads ${run.nameOf(table)}, which no SQL here fills. If it holds the result of ${run.nameOf(drift.asset)}, the change reaches it.`;
        return [{ verdict: 'unknown', asset: flow.target, column: null, file: place.file, line, message, cause }];
      }),
    );
  });
}

/** The tables with the name of the query's file, which no code fills and the query does not read. */
function tablesNamedAfter(run: Run, query: AssetId): AssetId[] {
  const [file] = run.filesOf(query);
  const name = file && /([^/.]+)\.\w+$/.exec(file)?.[1]?.toLowerCase();
  if (!name) return [];
  const read = new Set([...run.baseline.graph().upstream(query), ...run.graph.upstream(query)]);
  const isFilled = (table: AssetId): boolean =>
    ['seed', 'model'].includes(run.kindOf(table)) ||
    run.graph.writers(table).some(({ evidence, upstream }) => evidence.origin === 'code' && upstream.length > 0);
  const named = run.graph.namesakes(name).filter(({ relation }) => relation?.name.toLowerCase() === name);
  return [...new Set(named.map(({ id }) => id))].filter((table) => !read.has(table) && !isFilled(table));
}

/** A reader that takes a column which the query never had reads something else of the same name. */
function couldRead(run: Run, { uses }: Flow, table: AssetId, query: AssetId): boolean {
  const columns = [run.baseline.graph(), run.graph].flatMap((graph) =>
    graph.writers(query).flatMap((flow) => flow.columns),
  );
  const keys = new Set(columns.map(({ name }) => columnKey(name ?? '*')));
  return (
    keys.has('*') || uses.every(({ asset, column }) => asset !== table || column === '*' || keys.has(columnKey(column)))
  );
}
