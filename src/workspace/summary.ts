import { fileProblems, listNodes } from '../dbt';
import type { DialectName } from '../dialect/dialect';
import { codeKind } from '../embedded';
import { flatten, lastBy, NONE } from '../support/collections';
import { isIndexed, isWanted } from './config/queries';
import { columnEntries } from './dbt/facts';
import { dbtRootOf, dbtRoots, nodesOf } from './dbt/projects';
import { dialectChoice } from './dialects';
import { codeResult } from './embedded/entry-points';
import { deepEqual } from './memo/equal';
import { extensionOf, isVirtual } from './paths';
import { contentInput, listingInput, readFile, type Query, type State } from './state';
import type { FileKind, FileSummary } from './types';
import { nodeUnit } from './units/keys';
import { Locator } from './units/locator';
import { fileKind, isSqlPath } from './units/scripts';
import { EMPTY_RESULT, unitQuery, type UnitResult } from './units/unit';
import { virtualFile, virtualPaths } from './warehouse/virtual-files';

/** The files that have lineage, sorted. */
export const fileListQuery: Query<readonly string[]> = {
  compute(state) {
    const paths = new Set(virtualPaths(state));
    for (const root of dbtRoots(state)) {
      for (const { file } of listNodes(state.dbt, root)) if (isWanted(state, file)) paths.add(file);
    }
    for (const path of state.engine.get(listingInput)) {
      if (paths.has(path)) continue;
      const inDbt = dbtRootOf(state, path) !== undefined;
      if ((inDbt ? isYaml(path) : isSqlPath(path) || codeKind(path)) && isIndexed(state, path)) paths.add(path);
    }
    return [...paths].sort();
  },
  same: deepEqual,
  watched: true,
};

export const summaryQuery: Query<FileSummary | undefined> = {
  compute(state, path) {
    if (isVirtual(path) ? !virtualFile(state, path) : !state.engine.get(contentInput, path)) return undefined;
    const units = unitsOf(state, path).map((unit) => state.engine.get(unitQuery, unit));
    return joined(path, fileKind(state, path), dialectChoice(state, path).name, units.concat(fileResults(state, path)));
  },
  same: deepEqual,
  watched: true,
};

function joined(path: string, kind: FileKind, dialect: DialectName, results: readonly UnitResult[]): FileSummary {
  const all = <Item>(pick: (result: UnitResult) => readonly Item[] | undefined): readonly Item[] =>
    (results.length === 1 && results[0]
      ? pick(results[0])
      : flatten(results.map((each) => pick(each) ?? NONE)).slice()) ?? NONE;
  const upstreamFiles = all((result) => result.upstreamFiles);
  return {
    path,
    kind,
    dialect,
    assets: all((result) => result.assets),
    flows: all((result) => result.flows),
    containers: all((result) => result.containers),
    upstreamFiles: results.length > 1 ? [...new Set(upstreamFiles)] : upstreamFiles,
    problems: lastBy(
      all((result) => result.problems),
      ({ span, message }) => `${span.start} ${message}`,
    ),
    faults: all((result) => result.faults),
    fingerprint: results.reduce((hash, result) => (Math.imul(hash, 31) + result.fingerprint) | 0, 0),
  };
}

export function unitsOf(state: State, path: string): string[] {
  const kind = fileKind(state, path);
  const root = kind === 'dbt' ? dbtRootOf(state, path) : undefined;
  if (root !== undefined) return nodesOf(state, root, path).map(({ id }) => nodeUnit({ root, id }));
  return kind === 'other' ? [] : [path];
}

/** What belongs to a file rather than to any of its units. */
function fileResults(state: State, path: string): UnitResult[] {
  if (isVirtual(path)) return [];
  const root = dbtRootOf(state, path);
  const isSeed = root !== undefined && extensionOf(path) === 'csv';
  const { text = '', refusal } = isSeed ? {} : readFile(state, path);
  const locator = new Locator(path, text);
  const problems = root === undefined ? [] : [...fileProblems(state.dbt, root, path)];
  if (refusal) problems.push({ ...refusal, severity: 'warning', span: { start: 0, end: 0 } });
  const entries = root !== undefined && isYaml(path) ? columnEntries(state, root, locator) : [];
  const code = fileKind(state, path) === 'embedded' ? [codeResult(state, path)] : [];
  const own = problems.length > 0 ? [{ ...EMPTY_RESULT, problems: problems.map((each) => locator.problem(each)) }] : [];
  return [...entries, ...code, ...own];
}

export function isYaml(path: string): boolean {
  return /\.ya?ml$/i.test(path);
}
