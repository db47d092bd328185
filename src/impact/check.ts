import type { ImpactReport } from '../protocol/impact';
import type { Workspace } from '../workspace';
import { propagate } from './propagate';
import { buildReport } from './report';
import { Run } from './run';

/** What the differences between two states of a project do to its consumers. `base` names the baseline for people. */
export function checkImpact(baseline: Workspace, working: Workspace, base: string): ImpactReport {
  const run = new Run(baseline, working);
  propagate(run, []);
  return buildReport(run, base, []);
}
