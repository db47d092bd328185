import { fallbackCause } from '../compare/causes';
import type { Comparison } from '../compare/comparison';
import { nextStep } from '../drift';
import type { Draft, Run } from '../run';

/** What a dbt node's template could work out before and cannot now: a macro or var that is gone, say. */
export function findTemplateFaults(run: Run, comparison: Comparison, file: string): Draft[] {
  const { asset, drift } = comparison;
  const summary = run.differing.has(file) ? run.working.summary(file) : undefined;
  if (summary?.kind !== 'dbt' || !/\.sql$/i.test(file)) return [];
  const known = new Set(run.baseline.summary(file)?.problems.map(({ message }) => message));
  const fresh = summary.problems.filter(
    ({ code, message }) => ['jinja', 'hook', 'dynamic'].includes(code) && !known.has(message),
  );
  const cause = fallbackCause(run, comparison);
  if (fresh.length > 0) drift.unknown ??= cause?.asset === asset ? cause : nextStep(cause, asset, null);
  return fresh.map(({ code, message, line, span }) => {
    // The same template rendered before, so the fault is not in our reading of it.
    const isProven = !run.isEdited(file) && (code !== 'dynamic' || message.startsWith('The var '));
    return { verdict: isProven ? 'breaks' : 'unknown', asset, column: null, file, line, span, message, cause };
  });
}
