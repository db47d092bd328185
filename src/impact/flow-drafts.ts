import type { AssetId } from '../model/asset';
import type { Flow } from '../model/flow';
import { lineIn } from './consumers';
import type { Step } from './drift';
import type { Draft, Run } from './run';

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
