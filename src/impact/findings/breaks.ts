import { columnKey, type AssetId } from '../../model/asset';
import type { Flow } from '../../model/flow';
import { groupBy } from '../../support/collections';
import type { FileFault } from '../../workspace/types';
import { fallbackCause } from '../compare/causes';
import type { Comparison } from '../compare/comparison';
import type { Drift, Step } from '../drift';
import type { Draft, Run } from '../run';
import { formerUpstream } from './flow-drafts';
import { readsWhatIsGone, writesWhatIsGone } from './gone';
import { resolvesElsewhere, readsOldName } from './moved-names';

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
    message: `${owner === undefined ? fault.message : `There is no column ${fault.name ?? ''} in ${run.nameOf(owner)}.`}${hint}${macroHint(run, file, fault)}`,
    cause: cause ?? (run.isRewritten(file) ? fallbackCause(run, comparison) : undefined),
  };
}

/** The error stands on a call, where the name is nowhere to be seen. */
function macroHint(run: Run, file: string, { span, name, code }: FileFault): string {
  const written = span && code === 'missing-column' ? run.working.text(file)?.slice(span.start, span.end) : undefined;
  const macro = /^(?:\{\{-?\s*)?([\w.]+)\(/.exec(written ?? '')?.[1];
  const isVisible = written
    ?.toLowerCase()
    .split(/\W+/)
    .includes(name?.toLowerCase() ?? '');
  return macro === undefined || isVisible ? '' : ` The SQL that the macro ${macro} makes uses it.`;
}
