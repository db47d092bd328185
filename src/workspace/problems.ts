import { projectProblems } from '../dbt';
import { findCycles } from '../graph';
import type { Problem } from '../text/problem';
import { configPath, configReading } from './config/queries';
import { dbtRoots } from './dbt/projects';
import { importProblems } from './imports';
import type { Indexer } from './indexer';
import { schemaFile, schemaFilePath } from './names/schema-file';
import { isVirtual } from './paths';
import { readText, type State } from './state';
import { summaryQuery } from './summary';
import type { FileProblem, WorkspaceProblem } from './types';
import { Locator } from './units/locator';
import { snapshotFile, snapshotPaths } from './warehouse/snapshots';

const START = { start: 0, end: 0 };
const NAMES_SHOWN = 6;

/** Every problem of an indexed workspace, in order of file and line. */
export function allProblems(state: State, indexer: Indexer): WorkspaceProblem[] {
  const problems = [...settingsProblems(state), ...graphProblems(indexer)];
  for (const [file, summary] of indexer.summaries) {
    // SQL that a warehouse holds is not the user's to mend here; its flows say that they are incomplete.
    if (!isVirtual(file)) for (const problem of summary.problems) problems.push({ ...problem, file });
  }
  for (const problem of dbtRoots(state).flatMap((root) => projectProblems(state.dbt, root))) {
    problems.push(located(state, problem.file, problem));
  }
  const distinct = new Map(
    problems.map((problem) => [`${problem.file} ${problem.span.start} ${problem.message}`, problem]),
  );
  return [...distinct.values()].sort((left, right) =>
    left.file === right.file ? left.line - right.line : left.file < right.file ? -1 : 1,
  );
}

/** One file's share of them, without indexing the rest. A cycle shows once its members are in the graph. */
export function problemsOfFile(state: State, indexer: Indexer, path: string): FileProblem[] {
  const shared = [
    ...settingsProblems(state),
    ...(indexer.progress().done === indexer.progress().total ? graphProblems(indexer) : []),
  ];
  return [...(state.engine.get(summaryQuery, path)?.problems ?? []), ...shared.filter(({ file }) => file === path)];
}

/** Those of headwater.yml, the schema file and the snapshots. */
export function settingsProblems(state: State): WorkspaceProblem[] {
  const whole = (file: string, code: string, message: string | undefined): WorkspaceProblem[] =>
    message ? [{ file, code, severity: 'error', message, span: START, line: 1 }] : [];
  return [
    ...configReading(state).problems.map((problem) => located(state, configPath(state), problem)),
    ...whole(schemaFilePath(state) ?? '', 'schema-file', schemaFile(state).problem),
    ...importProblems(state),
    ...snapshotPaths(state).flatMap((path) => whole(path, 'snapshot', snapshotFile(state, path).problem)),
  ];
}

function located(state: State, file: string, problem: Problem): WorkspaceProblem {
  return { ...new Locator(file, problem.span.start > 0 ? (readText(state, file) ?? '') : '').problem(problem), file };
}

/** Those that only the whole graph shows. */
function graphProblems(indexer: Indexer): WorkspaceProblem[] {
  return [...cycleProblems(indexer), ...indexer.declarer.current.problems];
}

function cycleProblems(indexer: Indexer): WorkspaceProblem[] {
  const graph = indexer.graph();
  return findCycles(graph).flatMap((cycle) => {
    // Application code often reads the table that it writes.
    if (cycle.some((id) => ['api', 'screen', 'query'].includes(graph.asset(id)?.kind ?? ''))) return [];
    const members = new Set(cycle);
    const flows = cycle
      .flatMap((id) => graph.writers(id))
      .filter(({ upstream }) => upstream.some(({ asset }) => members.has(asset)));
    // Tables that scripts fill from one another do run; views and models that need one another do not.
    const cannotRun = cycle.every((id) => /^(?:model|view|materialized_view)$/.test(graph.kindOf(id) ?? ''));
    const flow = flows.find(({ evidence }) => evidence.origin === 'code');
    const file = flow?.evidence.place?.file;
    if (!flow || file === undefined) return [];
    const names = cycle.slice(0, NAMES_SHOWN).map((id) => graph.asset(id)?.name ?? id);
    const listed =
      cycle.length > NAMES_SHOWN ? `${names.join(', ')} and ${cycle.length - NAMES_SHOWN} more` : names.join(', ');
    const message = cannotRun
      ? `These are defined in terms of one another, so none can be built first: ${listed}. Remove one of the reads.`
      : `These feed one another: ${listed}. Lineage is followed around the cycle once.`;
    const line = flow.upstream.find(({ asset }) => members.has(asset))?.line ?? flow.evidence.place?.line ?? 1;
    const start = indexer.summaries.get(file)?.flows.find((each) => each === flow)?.span.start ?? 0;
    return [
      { file, code: 'cycle', severity: cannotRun ? 'warning' : 'info', message, span: { start, end: start }, line },
    ];
  });
}
