import type { AssetId } from '../../model/asset';
import type { Flow } from '../../model/flow';
import type { Step } from '../drift';
import type { Draft, Run } from '../run';

export function draftAt(
  flow: Flow,
  verdict: Draft['verdict'],
  cause: Step,
  column: string | null,
  message: string,
): Draft {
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

export function formerFlows(run: Run, file: string, asset: AssetId): Flow[] {
  return run.baseline.summary(file)?.flows.filter(({ target }) => target === asset) ?? [];
}

export function formerUpstream(run: Run, file: string, asset: AssetId): AssetId[] {
  return formerFlows(run, file, asset).flatMap(({ upstream }) => upstream.map((use) => use.asset));
}

export function lineIn({ uses, upstream }: Flow, { asset, column }: Step): number | undefined {
  const use = uses.find((each) => each.asset === asset && each.column.toLowerCase() === column?.toLowerCase());
  return use?.line ?? upstream.find((each) => each.asset === asset)?.line;
}
