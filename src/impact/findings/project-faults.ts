import { fileProblems } from '../../dbt';
import type { AssetId } from '../../model/asset';
import { reach } from '../../support/collections';
import { LineIndex } from '../../text/line-index';
import type { Problem } from '../../text/problem';
import type { Workspace } from '../../workspace';
import { fallbackCause } from '../compare/causes';
import { anyStep, type Step } from '../drift';
import type { Draft, Run } from '../run';
import { formerUpstream } from './flow-drafts';

const FATAL_CODES: ReadonlySet<string> = new Set(['yaml', 'jinja-syntax', 'dbt']);
const LOST_DEFINITION = /^No semantic model has |^The test \S+ is not defined/;

/** What stops a project before any of its SQL runs, and did not before. */
export function findProjectFaults(run: Run): Draft[] {
  return [...run.differing].flatMap((file) => [
    ...parseFaults(run, file),
    ...lostDefinitions(run, file),
    ...newCycles(run, file),
  ]);
}

/** The errors with which dbt refuses a whole project: YAML or Jinja that it cannot read, and a name defined twice. */
export function fatalProblems(state: Workspace, file: string): Problem[] {
  const summary = state.summary(file);
  const problems = [
    ...state.dbtRoots().flatMap((root) => fileProblems(state.dbt, root, file)),
    ...(summary?.kind === 'dbt' ? summary.problems : []),
  ];
  return problems.filter(({ code, severity }) => severity === 'error' && FATAL_CODES.has(code));
}

function parseFaults(run: Run, file: string): Draft[] {
  const [problem] = fatalProblems(run.working, file);
  if (!problem || fatalProblems(run.baseline, file).length > 0) return [];
  const { code, span, message } = problem;
  const line = new LineIndex(run.working.text(file) ?? '').positionAt(span.start).line + 1;
  const [node] = /\.sql$/i.test(file) ? run.graph.inFile(file) : [];
  const asset = node ?? `file:${file}`;
  const cause = ownCause(run, asset);
  // Our Jinja may reject what dbt's accepts, but neither accepts a tag or block that is left open.
  const verdict = code === 'jinja-syntax' && !message.includes('is never closed') ? 'unknown' : 'breaks';
  return [{ verdict, asset, column: null, file, line, span, message, cause }];
}

/** A metric's measure or a test's macro. Only what had it before is sure to have lost it. */
function lostDefinitions(run: Run, file: string): Draft[] {
  const summary = /\.ya?ml$/i.test(file) ? run.working.summary(file) : undefined;
  const lost = summary?.problems.filter(({ message }) => LOST_DEFINITION.test(message)) ?? [];
  if (!summary || lost.length === 0) return [];
  const before = run.baseline.summary(file);
  const known = new Set(before?.problems.map(({ message }) => message));
  const lineOf = ({ evidence }: (typeof summary.assets)[number]): number => evidence.place?.line ?? 0;
  return lost.flatMap(({ message, line, span }): Draft[] => {
    if (known.has(message)) return [];
    const test = /^The test (?:\w+\.)?(\w+)/.exec(message)?.[1];
    const asset = summary.assets
      .filter(({ kind, name }) => (test ? kind === 'test' && name.includes(test) : /^(metric|saved_query)$/.test(kind)))
      .sort((a, b) => lineOf(a) - lineOf(b))
      .findLast((facts) => lineOf(facts) <= line)?.id;
    if (asset === undefined) return [];
    const verdict = before?.assets.some(({ id }) => id === asset) ? 'breaks' : 'unknown';
    const [cause] = formerUpstream(run, file, asset).flatMap((id) => anyStep(run.drifts.get(id)) ?? []);
    return [{ verdict, asset, column: null, file, line, span, message, cause: cause ?? ownCause(run, asset) }];
  });
}

/** Only a read that is new can close a cycle, so most edits walk nothing. */
function newCycles(run: Run, file: string): Draft[] {
  const flows = run.isRewritten(file) ? (run.working.summary(file)?.flows ?? []) : [];
  return flows.flatMap(({ target, upstream, evidence }): Draft[] => {
    if (run.kindOf(target) !== 'model' && !isView(run, target)) return [];
    const former = new Set(formerUpstream(run, file, target));
    const added = upstream.filter(({ asset }) => !former.has(asset) && refersTo(run, target, asset));
    if (added.length === 0) return [];
    const below = reach([target], (id) => run.graph.downstream(id).filter((reader) => refersTo(run, reader, id)));
    return added
      .filter(({ asset }) => below.has(asset))
      .map(({ asset, line }) => ({
        verdict: 'breaks',
        asset: target,
        column: null,
        file,
        line: line ?? evidence.place?.line,
        message: `${run.nameOf(target)} now reads ${run.nameOf(asset)}, which is built from it, so neither can be built.`,
        cause: ownCause(run, target),
      }));
  });
}

/** dbt orders models by `ref` alone, so reading a table by its name is the usual way round a cycle. */
function refersTo(run: Run, reader: AssetId, model: AssetId): boolean {
  if (reader !== model && isView(run, reader) && isView(run, model)) return true;
  if (reader === model || run.kindOf(reader) !== 'model' || run.kindOf(model) !== 'model') return false;
  const { place, status } = run.graph.asset(reader) ?? {};
  const text = place && !status ? (run.working.text(place.file) ?? '') : '';
  return [...text.matchAll(/\bref\(\s*['"](\w+)/g)].some(([, name]) => name === run.nameOf(model));
}

/** One that a single statement defines. Migrations may turn a read around in steps. */
function isView(run: Run, asset: AssetId): boolean {
  return run.kindOf(asset).endsWith('view') && run.graph.writers(asset).length === 1;
}

function ownCause(run: Run, asset: AssetId): Step | undefined {
  return fallbackCause(run, { asset, changes: run.changes.get(asset) ?? [] });
}
