import { columnKey, isCheckKind } from '../../model/asset';
import type { Flow, Hop } from '../../model/flow';
import { upstreamStep } from '../compare/causes';
import { newChange } from '../compare/changes';
import type { Comparison } from '../compare/comparison';
import type { Writer } from '../compare/profile';
import { anyStep, firstStep, nextStep, type Step } from '../drift';
import { meaningOf, type Effect } from '../meaning/meaning';
import type { Draft, Run } from '../run';
import { stepWords } from '../words';
import { lineIn } from './flow-drafts';

/** The `unknown` findings of an asset's SQL. Those that cast doubt on its result mark its drift, for its readers. */
export function findDoubts(run: Run, comparison: Comparison, flows: readonly Flow[]): Draft[] {
  const { asset, drift } = comparison;
  const lasting = comparison.after.writers.flatMap((writer) => [
    ...unreadEdit(run, comparison, writer),
    ...gapsInReach(run, comparison, writer),
  ]);
  const inherited = flows.flatMap((flow) => readsUnchecked(run, flow));
  const [first] = [...lasting, ...inherited];
  if (first) drift.unknown = first.cause?.asset === asset ? first.cause : nextStep(first.cause, asset, null);
  const counts = comparison.after.writers.flatMap((writer) => unverifiedCounts(run, comparison, writer));
  return [...lasting, ...inherited, ...counts, ...flows.flatMap((flow) => retypedUses(run, comparison, flow))];
}

function doubt(
  asset: string,
  file: string | undefined,
  line: number | undefined,
  cause: Step | undefined,
  message: string,
  column?: string,
): Draft {
  return { verdict: 'unknown', asset, column: column ?? null, file, line, message, cause };
}

/** An edit inside text that has no lineage: SQL that was not understood, a call, a statement built at run time. */
export function unreadEdit(
  run: Run,
  { asset, changes }: Pick<Comparison, 'asset' | 'changes'>,
  { file }: Pick<Writer, 'file'>,
): Draft[] {
  if (!run.isRewritten(file)) return [];
  const [before, now] = [meaningOf(run.baseline, file), meaningOf(run.working, file)];
  if (!now || before?.opaque === now.opaque || (now.opaqueLine === undefined && before?.opaqueLine === undefined))
    return [];
  const line = now.opaqueLine ?? run.lineNow(file, before?.opaqueLine ?? 1);
  const problem = run.working
    .summary(file)
    ?.problems.find(({ code }) => code === 'syntax' || code === 'unsupported' || code === 'dynamic');
  const message = `Part of ${run.nameOf(asset)} that cannot be analysed was edited, so the effect is not known.`;
  const change = newChange(run, asset, 'unreadable', { file, line: problem?.line ?? line }, message);
  changes.push(change);
  return [doubt(asset, file, change.line, firstStep(change), problem ? `${message} ${problem.message}` : message)];
}

/** A hole or unread text may use anything that the statement's tables hold. */
function gapsInReach(run: Run, { asset }: Comparison, { file, effects }: Writer): Draft[] {
  const effect = effects.find(({ gap }) => gap !== undefined);
  const cause = effect && upstreamStep(run, asset, anyStep);
  if (!effect || !cause) return [];
  return [
    doubt(
      asset,
      file,
      effect.line,
      cause,
      `${run.nameOf(asset)} may use ${stepWords(run, cause)} in a part that could not be analysed. ${effect.gap ?? ''}`,
    ),
  ];
}

function readsUnchecked(run: Run, flow: Flow): Draft[] {
  const cause = flow.upstream
    .map(({ asset }) => (asset === flow.target ? undefined : run.drifts.get(asset)?.unknown))
    .find((step) => step !== undefined);
  if (!cause || isCheckKind(run.kindOf(flow.target))) return [];
  const { place } = flow.evidence;
  return [
    doubt(
      flow.target,
      place?.file,
      lineIn(flow, cause) ?? place?.line,
      cause,
      `${run.nameOf(flow.target)} reads ${run.nameOf(cause.asset)}, which could not be checked.`,
    ),
  ];
}

function unverifiedCounts(run: Run, { asset, before }: Comparison, { file, effects }: Writer): Draft[] {
  const former: readonly Effect[] = before.writers.find((writer) => writer.file === file)?.effects ?? [];
  const cause = upstreamStep(run, asset, ({ shape }) => shape);
  if (!cause || run.isRewritten(file)) return [];
  const message = `The columns of ${run.nameOf(cause.asset)} changed, and are matched here by position with columns that are not known. Supply a schema to check this.`;
  return effects
    .filter((effect, position) => effect.unverifiedCounts !== former[position]?.unverifiedCounts)
    .map(({ line }) => doubt(asset, file, line, cause, message));
}

/** Passing a column on, or sorting by it, works for any plain type. Every other use may not. */
function retypedUses(run: Run, { after }: Comparison, flow: Flow): Draft[] {
  const { place } = flow.evidence;
  const isPositional = after.writers.some(
    ({ file, effects }) => file === place?.file && effects.some(({ positional }) => positional),
  );
  return flow.uses.flatMap(({ asset, column, line, starOnly }) => {
    const retyped = run.drifts.get(asset)?.retyped.get(columnKey(column));
    if (!retyped || run.kindOf(flow.target) === 'documentation') return [];
    const isIt = (hop: Hop): boolean => hop.asset === asset && columnKey(hop.column) === columnKey(column);
    const hops = [...flow.columns.flatMap(({ sources }) => sources), ...flow.rowSources].filter(isIt);
    const isPassedOn =
      hops.every(({ role }) => role === 'identity' || role === 'sort') &&
      (hops.length > 0 ? !isPositional : starOnly === true);
    if (isPassedOn) return [];
    const message = `${stepWords(run, { asset, column })} is now ${retyped.to}${retyped.from ? `, not ${retyped.from}` : ''}. Whether this use accepts that was not checked.`;
    return [doubt(flow.target, place?.file, line ?? place?.line, retyped.step, message, column)];
  });
}
