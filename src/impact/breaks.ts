import { columnKey, type AssetId } from '../model/asset';
import type { Flow } from '../model/flow';
import { groupBy } from '../support/collections';
import type { FileFault } from '../workspace/types';
import { fallbackCause, type Comparison } from './compare-asset';
import { lineIn } from './consumers';
import type { Drift, Step } from './drift';
import type { Draft, Run } from './run';

/** The reasons why an asset's statements fail now and did not before. */
export function findBreaks(run: Run, comparison: Comparison, flows: readonly Flow[]): Draft[] {
  const { asset } = comparison;
  const faults = run
    .filesOf(asset)
    .flatMap((file) => newFaults(run, file, asset).map((fault) => faultDraft(run, comparison, file, fault)));
  const faulted = new Set(faults.map(({ file }) => file));
  const unproven = flows.filter(({ evidence }) => !faulted.has(evidence.place?.file));
  return [
    ...faults,
    ...unproven.flatMap((flow) => [
      ...readsWhatIsGone(run, flow),
      ...resolvesElsewhere(run, flow),
      ...readsOldName(run, flow),
    ]),
    ...writesWhatIsGone(run, comparison, unproven),
  ];
}

function newFaults(run: Run, file: string, asset: AssetId): FileFault[] {
  if (!run.differing.has(file)) return [];
  const keyOf = ({ code, name }: FileFault): string => `${code} ${columnKey(name ?? '')}`;
  const own = (faults: readonly FileFault[] | undefined): FileFault[] =>
    faults?.filter(({ target }) => target === asset) ?? [];
  const before = groupBy(own(run.baseline.summary(file)?.faults), keyOf);
  const now = groupBy(own(run.working.summary(file)?.faults), keyOf);
  return [...now].flatMap(([key, faults]) => (faults.length > (before.get(key)?.length ?? 0) ? faults : []));
}

function faultDraft(run: Run, comparison: Comparison, file: string, fault: FileFault): Draft {
  const { asset } = comparison;
  const key = columnKey(fault.name ?? '');
  const drifts = [...fault.assets, ...formerUpstream(run, file, asset), ...run.graph.upstream(asset)].flatMap(
    (id) => run.drifts.get(id) ?? [],
  );
  const pick = (choose: (drift: Drift) => Step | undefined): Step | undefined =>
    drifts.map(choose).find((step) => step !== undefined);
  const removal = drifts.map(({ removed }) => removed.get(key)).find((each) => each !== undefined);
  const isAboutTable = fault.code === 'missing-ref' || fault.code === 'missing-table';
  const cause = isAboutTable
    ? pick(({ gone }) => gone)
    : (removal?.step ?? pick(({ added }) => added.get(key)) ?? pick(({ shape }) => shape));
  // People know a model by its name, not by its relation's or that of a CTE over it.
  const owner = fault.code === 'missing-column' ? removal?.step.asset : undefined;
  const hint =
    removal?.renamedTo !== undefined && fault.code === 'missing-column'
      ? ` It is now called ${removal.renamedTo}.`
      : '';
  return {
    // A table that was matched by name alone may not be the one meant, unless the use did resolve in it before.
    verdict: fault.guessed && !cause ? 'unknown' : 'breaks',
    asset,
    column: isAboutTable ? null : (fault.name ?? null),
    file,
    line: fault.line,
    span: fault.span,
    message: `${owner === undefined ? fault.message : `There is no column ${fault.name ?? ''} in ${run.nameOf(owner)}.`}${hint}`,
    cause: cause ?? (run.isRewritten(file) ? fallbackCause(run, comparison) : undefined),
  };
}

function formerFlows(run: Run, file: string, asset: AssetId): Flow[] {
  return run.baseline.summary(file)?.flows.filter(({ target }) => target === asset) ?? [];
}

function formerUpstream(run: Run, file: string, asset: AssetId): AssetId[] {
  return formerFlows(run, file, asset).flatMap(({ upstream }) => upstream.map((use) => use.asset));
}

function draftAt(flow: Flow, verdict: Draft['verdict'], cause: Step, column: string | null, message: string): Draft {
  const { place } = flow.evidence;
  return {
    verdict,
    asset: flow.target,
    column,
    file: place?.file,
    line: lineIn(flow, cause) ?? place?.line,
    message,
    cause,
  };
}

/** Uses that raise no fault, because the table is now unknown rather than missing, or the consumer is not SQL. */
function readsWhatIsGone(run: Run, flow: Flow): Draft[] {
  const isNote = run.kindOf(flow.target) === 'documentation';
  const tables = flow.upstream.flatMap(({ asset }) => {
    const gone = run.drifts.get(asset)?.gone;
    if (!gone || asset === flow.target || runsBefore(run, flow, gone)) return [];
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

/** A statement that runs once, ahead of the DROP or ALTER in the same script or sequence of migrations. */
function runsBefore(run: Run, flow: Flow, { change }: Step): boolean {
  const { place, origin } = flow.evidence;
  if (!place || !change || origin !== 'code' || run.keepsReading(flow.target)) return false;
  return place.file === change.file ? place.line < change.line : run.working.runsBefore(place.file, change.file);
}

/**
 * Beside a table with unknown columns, a name never fails to resolve. But one that the changed table used to hold cannot
 * be in the other too, or it would have been ambiguous; and one that the changed table now holds was in the other.
 */
function resolvesElsewhere(run: Run, flow: Flow): Draft[] {
  const file = flow.evidence.place?.file;
  if (file === undefined || !run.differing.has(file) || run.isRewritten(file)) return [];
  const named = (flows: readonly Flow[]): Flow['uses'] =>
    flows.flatMap(({ uses }) => uses.filter(({ starOnly }) => !starOnly));
  const [before, now] = [named(formerFlows(run, file, flow.target)), named([flow])];
  const has = (uses: Flow['uses'], asset: AssetId, key: string): boolean =>
    uses.some((use) => use.asset === asset && columnKey(use.column) === key);
  const isUnlisted = (asset: AssetId, key: string): boolean =>
    run.graph.asset(asset)?.facts.every(({ columns }) => !columns?.some(({ name }) => columnKey(name) === key)) ?? true;
  const lost = before.flatMap(({ asset, column }) => {
    const key = columnKey(column);
    const removal = run.drifts.get(asset)?.removed.get(key);
    const heir = now.find(
      (use) => columnKey(use.column) === key && !has(before, use.asset, key) && isUnlisted(use.asset, key),
    );
    if (!removal?.proven || !heir) return [];
    return [
      {
        ...draftAt(flow, 'breaks', removal.step, column, `There is no column ${column} in ${run.nameOf(asset)}.`),
        line: heir.line,
      },
    ];
  });
  const captured = now.flatMap(({ asset, column }) => {
    const key = columnKey(column);
    const step = run.drifts.get(asset)?.added.get(key);
    const holder = before.find(
      (use) => columnKey(use.column) === key && use.asset !== asset && isUnlisted(use.asset, key),
    );
    if (!step || !holder || has(before, asset, key)) return [];
    const message = `${column} is now in ${run.nameOf(asset)} as well as ${run.nameOf(holder.asset)}`;
    return isJoinedToUnknown(run, file, key)
      ? [draftAt(flow, 'breaks', step, column, `${message}, so it is ambiguous. Qualify it.`)]
      : [];
  });
  return [...lost, ...captured];
}

/** SQL that spells out a dbt node's table, which an alias or schema has now moved. */
function readsOldName(run: Run, flow: Flow): Draft[] {
  const file = flow.evidence.place?.file;
  if (file === undefined || !run.differing.has(file) || run.isRewritten(file)) return [];
  const before = formerUpstream(run, file, flow.target);
  const moved = before.find(
    (asset) =>
      run.working.dbtNode(asset) && !run.drifts.get(asset)?.gone && !run.graph.upstream(flow.target).includes(asset),
  );
  const stray = flow.upstream.find(({ asset }) => !before.includes(asset) && run.graph.asset(asset)?.defined === false);
  if (moved === undefined || !stray) return [];
  const message = `${run.nameOf(moved)} is no longer built as ${run.nameOf(stray.asset)}.`;
  return [{ verdict: 'breaks', asset: flow.target, column: null, file, line: stray.line, message, cause: undefined }];
}

/** Whether the name is used, unqualified, in a query that also reads a table with unknown columns. */
function isJoinedToUnknown(run: Run, file: string, key: string): boolean {
  const references = run.working.analysis(file)?.fragments.flatMap(({ lineage }) => lineage.references) ?? [];
  return references.some((reference) => {
    if (reference.kind !== 'column' || !('kind' in reference.node) || reference.node.kind !== 'column') return false;
    const [name, field] = reference.node.name;
    if (field || columnKey(name?.text ?? '') !== key) return false;
    const own = reference.bindings[0]?.input;
    const { inputs } = reference.scope;
    return (
      own !== undefined &&
      inputs.includes(own) &&
      inputs.some(
        (input) => input !== own && input.use === 'from' && input.scope.columns.some(({ wildcard }) => wildcard),
      )
    );
  });
}

function writesWhatIsGone(run: Run, { drift }: Comparison, flows: readonly Flow[]): Draft[] {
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
