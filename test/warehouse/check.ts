import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import type { Snapshot, SnapshotEdge, SnapshotObject } from '../../src/model/snapshot';
import { readSnapshot } from '../../src/model/snapshot-reader';
import type { FetchRequest, TableRequest } from '../../src/protocol';
import { syncWarehouse, type SyncOptions } from '../../src/warehouse';
import { temporaryFolder, type Files } from '../support/temporary';

/** A user whose home holds only `files`, with none of this machine's variables. */
export function userWith(
  files: Files = {},
  variables: Record<string, string> = {},
  more: Partial<SyncOptions> = {},
): SyncOptions {
  const home = temporaryFolder(files);
  return {
    user: { home, variables: { HOME: home, ...variables } },
    signal: new AbortController().signal,
    retry: { attempts: 3, firstDelayMs: 2, longestDelayMs: 20 },
    ...more,
  };
}

let driver: string | undefined;

/** The child process that holds the real Snowflake driver. */
export function snowflakeDriver(): string {
  if (process.env.HEADWATER_DIST) return join(process.env.HEADWATER_DIST, 'snowflake-driver.js');
  if (driver) return driver;
  const sdk = createRequire(import.meta.url).resolve('snowflake-sdk');
  driver = join(temporaryFolder(), 'snowflake-driver.js');
  const entry = join(import.meta.dirname, '../../src/warehouse/snowflake/driver-process.ts');
  buildSync({
    entryPoints: [entry],
    outfile: driver,
    bundle: true,
    platform: 'node',
    alias: { 'snowflake-sdk': sdk },
    external: [sdk],
  });
  return driver;
}

export interface Fetch extends Partial<Omit<FetchRequest, 'tables'>> {
  readonly project?: string;
}

/** Fetches dotted table names, and reads back the file that it wrote. */
export async function fetchTables(
  connection: string,
  options: SyncOptions,
  tables: (string | TableRequest)[],
  fetch: Fetch = {},
) {
  const { project = temporaryFolder(), ...request } = fetch;
  const requested = tables.map((table) => {
    if (typeof table !== 'string') return table;
    const [name = '', schema, database] = table.split('.').reverse();
    return { database, schema, name };
  });
  const result = await syncWarehouse(
    project,
    connection,
    { tables: requested, compute: true, historyDays: 30, ...request },
    options,
  );
  const path = join(project, result.file);
  const text = readFileSync(path, 'utf8');
  const reading = readSnapshot(text);
  if (reading.kind !== 'snapshot') throw new Error(reading.message);
  return { ...result, ...viewOf(reading.snapshot), snapshot: reading.snapshot, project, path, text };
}

/** Speaks of objects by the last part of their names. */
function viewOf(snapshot: Snapshot) {
  const nameOf = (id: string, column?: string) =>
    `${snapshot.objects.find((object) => object.id === id)?.name.at(-1)}${column ? `.${column}` : ''}`;
  const labelOf = (edge: SnapshotEdge) =>
    `${nameOf(edge.source, edge.sourceColumn)} -> ${nameOf(edge.target, edge.targetColumn)}`;
  return {
    edges: snapshot.edges.map(labelOf).sort(),
    edge: (label: string) => snapshot.edges.find((edge) => labelOf(edge) === label),
    object: (name: string): SnapshotObject | undefined =>
      snapshot.objects.find((object) => object.name.at(-1) === name),
    gaps: snapshot.notices.filter(({ kind }) => kind !== 'lag').map(({ kind, source }) => `${kind} ${source}`),
  };
}
