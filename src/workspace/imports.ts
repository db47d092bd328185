import picomatch from 'picomatch/posix';
import { projectInfo } from '../dbt';
import { DIALECTS } from '../dialect/dialects';
import type { Contribution } from '../model/flow';
import { importRuns, readEvents, type EventFile, type Identity, type Table } from '../openlineage';
import { configPath, configReading, configSection } from './config/queries';
import { dbtRoots } from './dbt/projects';
import { configuredDialect, realmOfDialect } from './dialects';
import { tableNameAt } from './names/convert';
import { resolveTable } from './names/resolve';
import { extensionOf, isOutside } from './paths';
import {
  contentInput,
  dataQuery,
  folderInput,
  listingInput,
  objectQuery,
  readFile,
  readText,
  type State,
} from './state';
import type { WorkspaceProblem } from './types';
import { Locator } from './units/locator';

/** The id of the contribution that holds every imported OpenLineage event. */
export const IMPORTED = '\0openlineage';

const EVENT_EXTENSIONS = ['json', 'jsonl', 'ndjson'];
const START = { start: 0, end: 0 };

export function importedLineage(state: State): Contribution | undefined {
  const events = eventPaths(state).flatMap((path) => eventFile(state, path).events);
  if (events.length === 0) return undefined;
  const config = configSection(state, 'openlineage') ?? {};
  return importRuns(events, { config, identify: (tables) => identify(state, tables) });
}

export function importProblems(state: State): WorkspaceProblem[] {
  const { config, spans } = configReading(state);
  const patterns = config.openlineage?.import ?? [];
  const unmatched = patterns
    .filter((pattern) => filesMatching(state, pattern).length === 0)
    .map((pattern): WorkspaceProblem => {
      const file = configPath(state);
      const message = leavesProject(pattern)
        ? `Events are imported only from inside the project, and \`${pattern}\` is outside it. Copy them in.`
        : `No .json, .jsonl or .ndjson file matches \`${pattern}\`, so no events were imported from it.`;
      const problem = {
        code: 'openlineage',
        severity: 'warning',
        message,
        span: spans.get(patterns) ?? START,
      } as const;
      return { ...new Locator(file, readText(state, file) ?? '').problem(problem), file };
    });
  return [
    ...unmatched,
    ...eventPaths(state).flatMap((file) => eventFile(state, file).problems.map((problem) => ({ ...problem, file }))),
  ];
}

export const eventPaths = dataQuery((state): readonly string[] => {
  const patterns = configSection(state, 'openlineage')?.import ?? [];
  return [...new Set(patterns.flatMap((pattern) => filesMatching(state, pattern)))].sort();
});

/** Event logs are often ignored by git, so a folder that a pattern names is searched whole. */
const filesMatching = dataQuery((state, written): readonly string[] => {
  if (leavesProject(written)) return [];
  const pattern = written.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');
  if (pattern === '') return [];
  if (extensionOf(pattern) !== '' && state.engine.get(contentInput, pattern)) return [pattern];
  const { base, isGlob } = picomatch.scan(pattern);
  const paths = base === '' ? state.engine.get(listingInput) : state.engine.get(folderInput, base);
  const matches = isGlob ? picomatch(pattern, { dot: true }) : (): boolean => true;
  return paths.filter((path) => EVENT_EXTENSIONS.includes(extensionOf(path)) && matches(path));
});

function leavesProject(pattern: string): boolean {
  return isOutside(pattern) || pattern.split(/[\\/]/).includes('..');
}

const eventFile = objectQuery((state, path): EventFile => {
  const { text = '', refusal } = readFile(state, path);
  return refusal
    ? { events: [], problems: [{ ...refusal, severity: 'warning', span: START, line: 1 }] }
    : readEvents(path, text);
});

/** Tables of one name on two platforms, as a replica and its source are, stay two assets. */
function identify(state: State, tables: readonly Table[]): Identity[] {
  const resolved = tables.map(({ relation, platform }) => {
    const dialect = DIALECTS[platform];
    const realm = realmOfDialect(platform);
    return {
      realm,
      ...resolveTable(state, { path: '', dialect, realm, kind: 'code' }, tableNameAt(dialect, relation, false)),
    };
  });
  const own = [
    configuredDialect(state, '')?.name,
    ...dbtRoots(state).map((root) => projectInfo(state.dbt, root).dialect),
  ];
  const ownRealms = own.flatMap((name) => (name ? [realmOfDialect(name)] : []));
  const keepers = new Map<string, string>();
  for (const { asset, realm } of resolved) {
    const keeper = keepers.get(asset);
    if (
      realm !== '' &&
      (keeper === undefined || (!ownRealms.includes(keeper) && (ownRealms.includes(realm) || realm < keeper)))
    )
      keepers.set(asset, realm);
  }
  return resolved.map(({ asset, realm, node }) =>
    realm === '' || keepers.get(asset) === realm
      ? { asset, built: node && !node.source }
      : { asset: `${asset}@${realm}` },
  );
}
