import type { AssetId } from '../../model/asset';
import type { Evidence } from '../../model/evidence';
import type { Platform, Snapshot, SnapshotQuery, SqlText } from '../../model/snapshot';
import { lower, type Home } from '../names/match';
import { resolveStored, type StoredName } from '../names/resolve';
import { baseName, VIRTUAL_PREFIX } from '../paths';
import { dataQuery, type Query, type State } from '../state';
import type { Tables } from '../units/tables';
import { EMPTY_RESULT, type UnitResult } from '../units/unit';
import { storedName } from './relations';
import { snapshotFile, snapshotPaths } from './snapshots';

/** SQL that only a warehouse holds: a definition, or a statement from its history. */
interface VirtualFile extends SqlText {
  readonly platform: Platform;
  readonly home: Home;
  readonly evidence: Evidence;
  /** The object that it defines. */
  readonly stored?: StoredName;
  /** Its asset when it defines none. */
  readonly id: AssetId;
  readonly query?: Pick<SnapshotQuery, 'runs' | 'userCount' | 'lastRunAt' | 'temporary'>;
}

const TITLE_LENGTH = 60;

const virtualQuery: Query<ReadonlyMap<string, VirtualFile>> = {
  compute(state) {
    const files = new Map<string, VirtualFile>();
    for (const path of snapshotPaths(state)) {
      const { snapshot } = snapshotFile(state, path);
      for (const [name, file] of snapshot ? filesOf(state, snapshot) : []) {
        const stem = `${VIRTUAL_PREFIX}${baseName(path).replace(/\.json$/i, '')}/${name.replace(/[^\p{L}\p{N}_./-]/gu, '_')}`;
        let unique = `${stem}.sql`;
        for (let count = 2; files.has(unique); count++) unique = `${stem}-${count}.sql`;
        files.set(unique, file);
      }
    }
    return files;
  },
  part: (files, path) => files.get(path),
};

export const virtualPaths = dataQuery((state): readonly string[] => [...state.engine.get(virtualQuery).keys()]);

export function virtualFile(state: State, path: string): VirtualFile | undefined {
  return state.engine.part(virtualQuery, '', path) as VirtualFile | undefined;
}

/** The id of a snapshot's object that SQL cannot name. */
export function opaqueId({ connection }: Snapshot, id: string): AssetId {
  return `warehouse:${connection.id}:${id}`;
}

export function virtualAsset(state: State, { stored, id }: VirtualFile): AssetId {
  return stored ? resolveStored(state, stored).asset : id;
}

function* filesOf(state: State, snapshot: Snapshot): Generator<[string, VirtualFile]> {
  const { id: from, platform, database, schema } = snapshot.connection;
  const fileOf = (text: SqlText, id: string, evidence: Omit<Evidence, 'origin'>): VirtualFile => ({
    sql: text.sql,
    truncated: text.truncated,
    database: text.database ?? database,
    schema: text.schema ?? schema,
    platform,
    home: { database, schema },
    evidence: { origin: 'warehouse', from, sql: text.sql, ...evidence },
    id: opaqueId(snapshot, id),
  });
  for (const object of snapshot.objects) {
    const { definition, status, id, name, firstSeen, lastSeen } = object;
    if (!definition || status !== 'active') continue;
    const file = fileOf(definition, id, { source: 'definition', firstSeen, lastSeen });
    yield [name.join('.'), { ...file, stored: storedName(state, snapshot, object) }];
  }
  for (const query of snapshot.queries) {
    const { id, source, firstRunAt, lastRunAt, queryId, durationMs, rows, runs, users, userCount, temporary } = query;
    const evidence = {
      source,
      firstSeen: firstRunAt,
      lastSeen: lastRunAt,
      queryId,
      durationMs,
      rows,
      runs,
      user: users[0],
    };
    yield [`queries/${id}`, { ...fileOf(query, id, evidence), query: { runs, userCount, lastRunAt, temporary } }];
  }
}

/** Leaves out what the code outranks, and what the snapshot says better itself. */
export function adaptVirtual(
  state: State,
  file: VirtualFile,
  own: AssetId,
  result: UnitResult,
  tables: Tables,
): UnitResult {
  const { stored, query, truncated } = file;
  const inCode = stored && resolveStored(state, stored);
  if (inCode?.file !== undefined && !inCode.node?.source) return { ...EMPTY_RESULT, fingerprint: result.fingerprint };
  const temporaryNames = new Set(query?.temporary?.map((parts) => lower(parts.at(-1))));
  const temporary = new Set(
    result.assets.filter(({ relation }) => temporaryNames.has(lower(relation?.name))).map(({ id }) => id),
  );
  const isLasting = ({ asset }: { readonly asset: AssetId | null }): boolean => asset === null || !temporary.has(asset);
  // A build that the code started shows in history too, as the code was then.
  const isRerun = (target: AssetId, operation: string): boolean => {
    const { file: creator, node } = tables.of(target) ?? {};
    return node ? !node.source : creator !== undefined && operation === 'create';
  };
  const flows = result.flows
    .filter(({ target, operation }) => !temporary.has(target) && !isRerun(target, operation))
    .map((flow) => ({
      ...flow,
      operation: stored?.space === 'table' && flow.operation === 'select' ? 'create' : flow.operation,
      columns: flow.columns.map((column) => ({ ...column, sources: column.sources.filter(isLasting) })),
      rowSources: flow.rowSources.filter(isLasting),
      uses: flow.uses.filter(isLasting),
      upstream: flow.upstream.filter(isLasting),
      incomplete: truncated ? [...flow.incomplete, 'the warehouse cut its text short'] : flow.incomplete,
    }));
  const targets = new Set(flows.map(({ target }) => target));
  const named = new Set([...targets, ...flows.flatMap(({ upstream }) => upstream.map(({ asset }) => asset))]);
  const assets = result.assets.filter(({ id, order }) => named.has(id) && order === undefined);
  const evidence = flows.find(({ target }) => target === own)?.evidence;
  if (query && evidence) {
    const usage = { queries: query.runs, users: query.userCount, lastReadAt: query.lastRunAt };
    assets.push({ id: own, name: titleOf(file.sql), kind: 'query', evidence, defines: true, usage });
  }
  return {
    ...result,
    assets,
    flows,
    containers: [],
    faults: result.faults.filter(({ target }) => targets.has(target)),
  };
}

function titleOf(sql: string): string {
  const line = sql
    .slice(0, 10 * TITLE_LENGTH)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH - 1)}…` : line;
}
