import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { compiledSql, listNodes, nodeIdentity, renderNode, type DbtHost } from '../../src/dbt';
import { diskHost } from '../dbt/host';

export interface ManifestNode {
  readonly resource_type: string;
  readonly compiled_code?: string;
  readonly language?: string;
  readonly config?: { readonly enabled?: boolean };
  readonly database: string | null;
  readonly schema: string;
  readonly alias?: string;
  readonly identifier?: string;
  readonly depends_on?: { readonly nodes?: readonly string[] };
}

export type Manifest = Record<'nodes' | 'sources' | 'exposures', Record<string, ManifestNode>>;

export interface Comparison {
  /** Nodes with SQL of their own that dbt compiled without running a query. */
  readonly compared: number;
  readonly ranQuery: readonly string[];
  readonly failedInDbt: readonly string[];
  readonly otherSql: readonly { id: string; ours: string; theirs: string }[];
  /** Enabled nodes that only one side has, and nodes whose relation or upstream nodes differ. */
  readonly otherGraph: readonly string[];
}

/** The target that the project's profiles.yml must have, of the type `stub`. */
export const OFFLINE_TARGET = 'offline';
const DBT = process.env.HEADWATER_DBT ?? 'dbt';

export function hasDbt(): boolean {
  return existsSync(DBT) || (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, DBT)));
}

/** Runs `dbt compile` with the adapter beside this file. It writes nothing into the project. */
export function compileWithDbt(
  project: string,
  columns: Record<string, readonly string[]> = {},
  { genericTests = false } = {},
): Manifest {
  const scratch = mkdtempSync(join(tmpdir(), 'headwater-dbt-'));
  try {
    writeFileSync(join(scratch, 'columns.json'), JSON.stringify(columns));
    const excluded = ['resource_type:unit_test', ...(genericTests ? [] : ['test_type:generic'])];
    const options = ['--full-refresh', '--no-populate-cache', '--exclude', ...excluded];
    const paths = ['--profiles-dir', project, '--target-path', scratch, '--log-path', scratch];
    const env = {
      ...process.env,
      DO_NOT_TRACK: '1',
      DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
      PYTHONDONTWRITEBYTECODE: '1',
      PYTHONPATH: join(__dirname, 'dbt-offline'),
      STUB_COLUMNS: join(scratch, 'columns.json'),
    };
    const run = spawnSync(DBT, ['compile', '--quiet', '--target', OFFLINE_TARGET, ...paths, ...options], {
      cwd: project,
      env,
      encoding: 'utf8',
    });
    if (run.status !== 0) throw new Error(`dbt compile failed: ${run.error?.message ?? run.stdout + run.stderr}`);
    return readManifest(join(scratch, 'manifest.json'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function readManifest(path: string): Manifest {
  return JSON.parse(readFileSync(path, 'utf8')) as Manifest;
}

/** A host that answers for a relation's columns as that adapter does. */
export function offlineHost(columns: Record<string, readonly string[]> = {}, target = OFFLINE_TARGET): DbtHost {
  return diskHost({
    settings: () => ({ target }),
    columnsOf: (_root, { identifier }) => ({
      columns: (columns[identifier.text] ?? []).map((name) => ({ name, key: name, type: 'text' })),
    }),
  });
}

export function compareWithDbt(host: DbtHost, root: string, manifest: Manifest): Comparison {
  const listed = Object.entries({ ...manifest.nodes, ...manifest.sources, ...manifest.exposures });
  const theirs = new Map(listed.filter(([, node]) => node.config?.enabled !== false));
  const withSql = [...theirs].filter(
    ([id, node]) => node.compiled_code && node.language === 'sql' && !id.startsWith('operation.'),
  );
  const marked = (mark: string): string[] =>
    withSql.filter(([, node]) => node.compiled_code?.includes(mark)).map(([id]) => id);
  const comparable = withSql.filter(([, node]) => !/STUB_(RUNS_QUERY|FAILED)/.test(node.compiled_code ?? ''));
  const otherSql = comparable
    .map(([id, node]) => ({ id, ours: tokensOf(compiledSql(host, root, id)), theirs: tokensOf(node.compiled_code) }))
    .filter(({ ours, theirs }) => ours !== theirs);

  const ours = listNodes(host, root).filter(
    ({ id, kind }) =>
      !['semantic_model', 'metric', 'saved_query'].includes(kind) && nodeIdentity(host, root, id).enabled,
  );
  const ourIds = new Set(ours.map(({ id }) => id));
  const otherGraph = [
    ...[...theirs.keys()]
      .filter((id) => !ourIds.has(id) && !id.startsWith('operation.'))
      .map((id) => `${id}: only in dbt`),
    ...ours.flatMap(({ id }) => graphDifferences(host, root, id, theirs.get(id))),
  ];
  return {
    compared: comparable.length,
    ranQuery: marked('STUB_RUNS_QUERY'),
    failedInDbt: marked('STUB_FAILED'),
    otherSql,
    otherGraph,
  };
}

function graphDifferences(host: DbtHost, root: string, id: string, node: ManifestNode | undefined): string[] {
  if (!node) return [`${id}: not in dbt`];
  const { relation } = nodeIdentity(host, root, id);
  const upstream = renderNode(host, root, id).references.flatMap((found) =>
    found.kind === 'this' ? [] : (found.node?.id ?? []),
  );
  const sorted = (ids: readonly string[] = []): string => [...new Set(ids)].sort().join(' ');
  const pairs = [[sorted(upstream), sorted(node.depends_on?.nodes)]];
  if (relation) {
    const ourName = [relation.database?.text, relation.schema?.text, relation.identifier.text];
    pairs.push([ourName.join('.'), [node.database, node.schema, node.alias ?? node.identifier].join('.')]);
  }
  return pairs
    .filter(([ours, theirs]) => ours !== theirs)
    .map(([ours, theirs]) => `${id}: ${ours} instead of ${theirs}`);
}

/** Leaves out white space, and the two things that differ between any two runs: the start time and the run's id. */
function tokensOf(sql = ''): string {
  return sql
    .replace(/\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?\+00:00/g, '<start>')
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, '<id>')
    .replace(/\s+/g, '');
}
