import { columnKey, isCheckKind } from '../../model/asset';
import type { Flow, Hop } from '../../model/flow';
import type { Comparison } from '../compare/comparison';
import { nextStep, stepOfLeaf, type Drift, type Step } from '../drift';
import type { Draft, Run } from '../run';
import { reasonWords, stepWords } from '../words';
import { lineIn } from './flow-drafts';

/** Findings for a consumer whose SQL is not at hand: an exposure, a Python model, a declared or warehouse edge. */
export function followOutsideFlow(run: Run, { asset, drift }: Comparison, flow: Flow): Draft[] {
  const kind = run.kindOf(asset);
  if (isCheckKind(kind)) return [];
  const name = run.nameOf(asset);
  const { place } = flow.evidence;
  const draft = (verdict: Draft['verdict'], cause: Step, message: string, column: string | null = null): Draft => ({
    verdict,
    asset,
    column,
    file: place?.file,
    line: lineIn(flow, cause) ?? place?.line,
    message,
    cause,
  });
  const upstream = flow.upstream.flatMap((use) => (use.asset === asset ? [] : (run.drifts.get(use.asset) ?? [])));
  const rows = firstOf(upstream.map((each) => each.rows)) ?? firstOf(flow.rowSources.map((hop) => stepOfHop(run, hop)));
  if (rows) {
    drift.rows ??= nextStep(rows, asset, null);
    return [draft('rows', rows, `${name} may get other rows${reasonWords(run, asset, rows)}.`)];
  }
  const values = flow.columns.flatMap(({ name: column, sources }) => {
    const cause = firstOf(sources.map((hop) => stepOfHop(run, hop)));
    if (!cause || column === null) return [];
    drift.changed.set(columnKey(column), nextStep(cause, asset, column));
    return [draft('values', cause, `${name}.${column} may differ${reasonWords(run, asset, cause)}.`, column)];
  });
  const mapped = new Set(
    flow.columns.flatMap(({ sources }) => sources.map((hop) => `${hop.asset}\0${columnKey(hop.column)}`)),
  );
  const shown = flow.uses.flatMap((use) => {
    const cause = mapped.has(`${use.asset}\0${columnKey(use.column)}`) ? undefined : stepOfHop(run, use);
    return cause ? [draft('values', cause, `${name} uses ${stepWords(run, use)}, which may differ.`, use.column)] : [];
  });
  const unmapped = upstream.filter(
    (each) =>
      !flow.uses.some((use) => use.asset === each.asset) &&
      ![...mapped].some((key) => key.startsWith(`${each.asset}\0`)),
  );
  const doubt = firstOf(unmapped.map(alteredColumn));
  if (doubt || shown[0]?.cause) drift.unknown ??= nextStep(doubt ?? shown[0]?.cause, asset, null);
  const doubts = doubt
    ? [
        draft(
          'unknown',
          doubt,
          `${name} reads ${run.nameOf(doubt.asset)}, but which of its columns is not known, so it may use ${doubt.column ?? 'those that changed'}.`,
        ),
      ]
    : [];
  return [...values, ...shown, ...doubts];
}

function stepOfHop(run: Run, { asset, column }: Pick<Hop, 'asset' | 'column'>): Step | undefined {
  const drift = asset === null ? undefined : run.drifts.get(asset);
  if (!drift || asset === null) return undefined;
  return column === '*' ? alteredColumn(drift) : stepOfLeaf(drift, { asset, column: columnKey(column) });
}

/** A column that was only added cannot be in use yet. */
function alteredColumn({ changed, added, removed }: Drift): Step | undefined {
  return [...removed.values()][0]?.step ?? [...changed].find(([key]) => !added.has(key))?.[1];
}

function firstOf(steps: readonly (Step | undefined)[]): Step | undefined {
  return steps.find((step) => step !== undefined);
}

/** What is taken from a table with unknown columns is also gone from a `select *` over it. */
export function passRemovalsThroughStars(run: Run, { asset, drift, after }: Comparison, flow: Flow): Draft[] {
  const isDefinition = after.writers.some(
    ({ file, effects }) => file === flow.evidence.place?.file && effects.some(({ definesShape }) => definesShape),
  );
  const stars = isDefinition ? flow.columns.filter(({ name }) => name === '*').flatMap(({ sources }) => sources) : [];
  return stars.flatMap((hop) => {
    const removals =
      hop.asset === null || hop.role !== 'identity' ? [] : [...(run.drifts.get(hop.asset)?.removed ?? [])];
    return removals.flatMap(([key, removal]): Draft[] => {
      if (drift.known.has(key) || drift.removed.has(key)) return [];
      const step = nextStep(removal.step, asset, removal.name);
      drift.removed.set(key, { ...removal, proven: removal.proven && stars.length === 1, step });
      drift.shape ??= step;
      const { place } = flow.evidence;
      const message = `${run.nameOf(asset)} loses ${removal.name}${reasonWords(run, asset, removal.step)}.`;
      return [
        {
          verdict: 'shape',
          asset,
          column: null,
          file: place?.file,
          line: lineIn(flow, removal.step) ?? place?.line,
          message,
          cause: removal.step,
        },
      ];
    });
  });
}
