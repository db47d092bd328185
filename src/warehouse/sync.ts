import { basename } from 'node:path';
import { SNAPSHOT_FOLDER } from '../model/snapshot';
import type { ConnectionReport, FetchRequest, SyncReport } from '../protocol/warehouse';
import type { ConnectOptions, Connector } from './connector';
import { crawl, NAMES } from './crawl';
import { throwIfCancelled } from './errors';
import { mergeSnapshot } from './merge';
import { connect } from './profiles';
import { loadSnapshot, updateSnapshot } from './store';

export interface SyncOptions extends ConnectOptions {
  readonly progress?: (message: string) => void;
}

/** Fetches from one connection into the project's snapshot. When it throws, the snapshot is as it was. */
export function syncWarehouse(
  project: string,
  connection: string,
  request: FetchRequest,
  options: SyncOptions,
): Promise<SyncReport> {
  const progress = options.progress ?? ((): void => undefined);
  progress('Signing in');
  return using(connection, options, async (connector) => {
    const { id } = connector.connection;
    const { findings, notFound } = await crawl(connector, request, await loadSnapshot(project, id), progress);
    throwIfCancelled(options.signal);
    progress('Saving the snapshot');
    const saved = await updateSnapshot(project, id, options.signal, (previous) =>
      mergeSnapshot(previous, {
        connection: connector.connection,
        findings,
        endedAt: new Date().toISOString(),
        historyDays: request.historyDays,
        wholeProject: request.wholeProject ?? false,
      }),
    );
    const read = { objects: findings.objects.size, edges: findings.edges.size, queries: findings.queries.size };
    return {
      version: 1,
      connection: id,
      file: `${SNAPSHOT_FOLDER}/${basename(saved.path)}`,
      read,
      notFound,
      notices: saved.snapshot.notices.filter(({ at, source }) => at === findings.startedAt && source !== NAMES),
      setAside: saved.setAside,
    };
  });
}

/** Signs in and tries each source, without waking paid compute. */
export function testConnection(connection: string, options: ConnectOptions): Promise<ConnectionReport> {
  return using(connection, options, async (connector) => ({
    connection: connector.connection.id,
    identity: connector.identity,
    sources: await connector.test(),
  }));
}

async function using<T>(name: string, options: ConnectOptions, work: (connector: Connector) => Promise<T>): Promise<T> {
  throwIfCancelled(options.signal);
  const connector = await connect(name, options);
  try {
    return await work(connector);
  } finally {
    await connector.close();
  }
}
