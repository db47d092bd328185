import type { AssetId } from '../../model/asset';
import { nextStep, type Step } from '../drift';
import type { Draft, Run } from '../run';
import { lineIn } from './flow-drafts';

/** Every sound consumer that reads, directly or not, what a breaking statement writes. */
export function findBlocked(run: Run, breaks: readonly Draft[]): Draft[] {
  const failing = new Map<AssetId, { step: Step; culprit: AssetId }>();
  for (const { asset, cause, file } of breaks) {
    // A statement from the warehouse's history is no part of building what code defines.
    const isHistory =
      (file === undefined || run.isVirtual(file)) &&
      run.graph.asset(asset)?.facts.some(({ defines, evidence }) => defines && evidence.origin === 'code');
    if (isHistory) continue;
    if (!failing.has(asset))
      failing.set(asset, { step: cause?.asset === asset ? cause : nextStep(cause, asset, null), culprit: asset });
  }
  for (const [asset, { step }] of [...failing]) {
    // dbt refuses to build a model that breaches its contract.
    const models = run.kindOf(asset) === 'contract' ? run.graph.upstream(asset) : [];
    for (const model of models) if (!failing.has(model)) failing.set(model, { step, culprit: model });
  }
  for (const { file, line, cause } of breaks) {
    // A routine fails with any statement of its body.
    const flows = file === undefined ? [] : (run.working.summary(file)?.flows ?? []);
    const around = flows.findLast(({ evidence }) => (evidence.place?.line ?? 0) <= (line ?? 0));
    if (around?.operation !== 'routine' || failing.has(around.target)) continue;
    failing.set(around.target, { step: nextStep(cause, around.target, null), culprit: around.target });
  }
  const blocked: Draft[] = [];
  const seen = new Set<object>();
  for (const [asset, { step, culprit }] of failing) {
    // Whatever reads a table that is gone either breaks itself, or ran while it was there.
    if (run.drifts.get(asset)?.gone) continue;
    for (const flow of run.graph.readers(asset)) {
      const { target, evidence } = flow;
      if (
        target === asset ||
        seen.has(flow) ||
        (flow.operation === 'routine' && failing.has(target)) ||
        run.kindOf(target) === 'documentation' ||
        !run.isLive(flow)
      )
        continue;
      seen.add(flow);
      const reason = culprit === asset ? 'which fails' : `which waits on ${run.nameOf(culprit)}`;
      const line = lineIn(flow, { ...step, asset, column: null }) ?? evidence.place?.line;
      const message = `${run.nameOf(target)} reads ${run.nameOf(asset)}, ${reason}.`;
      blocked.push({
        verdict: 'blocked',
        asset: target,
        column: null,
        file: evidence.place?.file,
        line,
        message,
        cause: step,
      });
      if (!failing.has(target)) failing.set(target, { step: nextStep(step, target, null), culprit });
    }
  }
  return blocked;
}
