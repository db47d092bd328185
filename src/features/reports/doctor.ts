import { projectInfo } from '../../dbt';
import { completeness } from '../../graph';
import type { DoctorReport, DoctorSection } from '../../protocol';
import type { Context } from '../context';
import { gapSections } from './doctor-gaps';
import { riskSections } from './doctor-risk';

/** Each looks at one side of the project. Add to this list to extend the report. */
const CHECKS: readonly ((context: Context) => readonly DoctorSection[])[] = [gapSections, riskSections];

const SEVERITIES = ['error', 'warning', 'info'];

/** What was found, what was not understood, and how to mend each gap. */
export function doctorReport(context: Context): DoctorReport {
  const { workspace } = context;
  const graph = workspace.graph();
  const summaries = workspace
    .files()
    .flatMap((path) => workspace.summary(path) ?? [])
    .filter(({ kind, flows }) => kind !== 'virtual' && (kind !== 'embedded' || flows.length > 0));
  const kinds = [...graph.ids()].flatMap((id) => graph.kindOf(id) ?? []);
  return {
    version: 1,
    files: summaries.length,
    dialects: tally(
      summaries.filter(({ path, flows }) => flows.length > 0 && !/\.ya?ml$/i.test(path)).map(({ dialect }) => dialect),
    ),
    assets: tally(kinds.filter((kind) => kind !== 'documentation')),
    dbtProjects: workspace.dbtRoots().map((root) => {
      const { name, target } = projectInfo(workspace.dbt, root);
      return { name, folder: root || '.', target: target.name };
    }),
    completeness: completeness(graph),
    sections: CHECKS.flatMap((check) => check(context))
      .filter(({ items }) => items.length > 0)
      .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
  };
}

/** The most frequent first. */
function tally(values: readonly string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return Object.fromEntries([...counts].sort(([, a], [, b]) => b - a));
}
