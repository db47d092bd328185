import type { AssetId } from '../../model/asset';
import { anyStep, firstStep, stepOfLeaf, type Drift, type Step } from '../drift';
import type { Effect } from '../meaning/meaning';
import type { Term } from '../meaning/terms';
import type { Run } from '../run';
import type { Comparison } from './comparison';
import type { Writer } from './profile';

/** The upstream step that moved one of these terms. */
export function causeIn(
  run: Run,
  writers: readonly Writer[],
  termOf: (effect: Effect) => Term | undefined,
): Step | undefined {
  for (const { effects, weighing } of writers) {
    for (const effect of effects) {
      const term = termOf(effect);
      const leaf = term === undefined ? undefined : weighing.causeOf(term);
      const step = leaf && stepOfLeaf(run.drifts.get(leaf.asset), leaf);
      if (step) return step;
    }
  }
  return undefined;
}

export function upstreamStep(run: Run, asset: AssetId, pick: (upstream: Drift) => Step | undefined): Step | undefined {
  for (const id of run.graph.upstream(asset)) {
    const drift = id === asset ? undefined : run.drifts.get(id);
    const step = drift && pick(drift);
    if (step) return step;
  }
  return undefined;
}

/** When no one leaf is to blame, as when a name now resolves elsewhere: a reshaped upstream, or the asset's own edit. */
export function fallbackCause(run: Run, { asset, changes }: Pick<Comparison, 'asset' | 'changes'>): Step | undefined {
  const [change] = changes;
  return change
    ? firstStep(change)
    : (upstreamStep(run, asset, ({ shape }) => shape) ?? upstreamStep(run, asset, anyStep));
}
