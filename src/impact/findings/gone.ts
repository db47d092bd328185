import { columnKey, type AssetId } from '../../model/asset';
import type { Flow } from '../../model/flow';
import type { Comparison } from '../compare/comparison';
import type { Step } from '../drift';
import type { Draft, Run } from '../run';
import { draftAt } from './flow-drafts';

/** Uses that raise no fault, because the table is now unknown rather than missing, or the consumer is not SQL. */
export function readsWhatIsGone(run: Run, flow: Flow): Draft[] {
  const isNote = run.kindOf(flow.target) === 'documentation';
  const tables = flow.upstream.flatMap(({ asset }) => {
    const gone = run.drifts.get(asset)?.gone;
    if (!gone || asset === flow.target || runsBefore(run, flow, gone) || renames(run, flow, asset)) return [];
    return [
      draftAt(
        flow,
        isNote ? 'shape' : 'breaks',
        gone,
        null,
        `${run.nameOf(asset)} no longer exists${isNote ? ', but is still described here' : ''}.`,
      ),
    ];
  });
  const columns = flow.uses.flatMap(({ asset, column, starOnly }) => {
    const removal = starOnly ? undefined : run.drifts.get(asset)?.removed.get(columnKey(column));
    if (!removal || runsBefore(run, flow, removal.step)) return [];
    const name = run.nameOf(asset);
    if (!removal.proven) {
      return [
        draftAt(
          flow,
          'unknown',
          removal.step,
          column,
          `${name} no longer lists ${column}, and its other columns are not known. Supply a schema to check this.`,
        ),
      ];
    }
    const hint = removal.renamedTo === undefined ? '' : ` It is now called ${removal.renamedTo}.`;
    return [
      draftAt(
        flow,
        isNote ? 'shape' : 'breaks',
        removal.step,
        column,
        `There is no column ${column} in ${name}${isNote ? ', but it is still described here' : ''}.${hint}`,
      ),
    ];
  });
  return [...tables, ...columns];
}

export function writesWhatIsGone(run: Run, { drift }: Comparison, flows: readonly Flow[]): Draft[] {
  const { gone } = drift;
  if (!gone) return [];
  const writes = flows.filter(
    (flow) =>
      ['insert', 'update', 'delete', 'merge', 'copy', 'truncate'].includes(flow.operation) &&
      !runsBefore(run, flow, gone),
  );
  return writes.map((flow) =>
    draftAt(flow, 'breaks', gone, null, `${run.nameOf(flow.target)} no longer exists, so it cannot be written.`),
  );
}

/** A statement that runs once, ahead of the DROP or ALTER in the same script or sequence of migrations. */
function runsBefore(run: Run, flow: Flow, { change }: Step): boolean {
  const { place, origin } = flow.evidence;
  if (!place || !change || origin !== 'code' || run.keepsReading(flow.target)) return false;
  return place.file === change.file ? place.line < change.line : run.working.runsBefore(place.file, change.file);
}

/** A RENAME is one statement that reads the old name and drops it. */
function renames(run: Run, flow: Flow, asset: AssetId): boolean {
  const { place } = flow.evidence;
  const flows = place ? (run.working.summary(place.file)?.flows ?? []) : [];
  const start = flows.find((each) => each === flow)?.span.start;
  return flows.some(({ target, operation, span }) => target === asset && operation === 'drop' && span.start === start);
}
