import { createHash, randomUUID } from 'node:crypto';
import { lstat, mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { decodeText } from '../host/decode';
import { SNAPSHOT_FOLDER, type Snapshot } from '../model/snapshot';
import { readSnapshot, type SnapshotReading } from '../model/snapshot-reader';
import { codeOf, messageOf, WarehouseError } from './errors';
import { withLock } from './file-lock';

export interface Saved {
  readonly path: string;
  readonly snapshot: Snapshot;
  /** Says that an unreadable file was moved out of the way, and where to. */
  readonly setAside?: string;
}

/** The last good snapshot of a connection, if there is one. */
export async function loadSnapshot(project: string, connection: string): Promise<Snapshot | undefined> {
  const reading = await readFrom(snapshotPath(project, connection));
  return reading?.kind === 'snapshot' ? reading.snapshot : undefined;
}

/** Replaces a snapshot in one step. `update` gets the newest one, so that two writers never lose each other's work. */
export async function updateSnapshot(
  project: string,
  connection: string,
  signal: AbortSignal,
  update: (previous: Snapshot | undefined) => Snapshot,
): Promise<Saved> {
  const path = snapshotPath(project, connection);
  try {
    await prepareFolder(dirname(path));
    return await withLock(`${path}.lock`, signal, async () => {
      const reading = await readFrom(path);
      const snapshot = update(reading?.kind === 'snapshot' ? reading.snapshot : undefined);
      const setAside = reading && reading.kind !== 'snapshot' ? await moveAside(path, reading.kind) : undefined;
      await replaceFile(path, serialize(snapshot));
      return { path, snapshot, setAside };
    });
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new WarehouseError('failed', `The snapshot could not be written, and is unchanged: ${messageOf(error)}`);
  }
}

function snapshotPath(project: string, connection: string): string {
  // The hash keeps apart names that differ only in case or punctuation.
  const hash = createHash('sha256').update(connection).digest('hex').slice(0, 8);
  const readable = connection.toLowerCase().replace(/\W+/g, '-').slice(0, 80);
  return join(project, SNAPSHOT_FOLDER, `${readable}-${hash}.json`);
}

async function readFrom(path: string): Promise<SnapshotReading | undefined> {
  try {
    return readSnapshot(decodeText(await readFile(path)));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new WarehouseError('failed', `${path} could not be opened: ${messageOf(error)}`);
  }
}

async function prepareFolder(folder: string): Promise<void> {
  const root = dirname(folder);
  for (const path of [root, folder]) {
    await mkdir(path, { recursive: true });
    if ((await lstat(path)).isSymbolicLink()) {
      throw new WarehouseError('configuration', `${path} is a link. Remove it: snapshots stay inside the project.`);
    }
  }
  await writeFile(join(root, '.gitignore'), '*\n', { flag: 'wx' }).catch((error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
  });
}

async function moveAside(path: string, kind: 'corrupt' | 'newer'): Promise<string> {
  const aside = `${path}.${kind}-${Date.now()}`;
  await rename(path, aside);
  const cause = kind === 'newer' ? 'was written by a newer Headwater' : 'could not be read';
  return `The earlier snapshot ${cause}, so it was set aside as ${basename(aside)}.`;
}

async function replaceFile(path: string, text: string): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    const file = await open(draft, 'wx');
    try {
      await file.writeFile(text);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** One record a line, so that the file can be searched and compared. */
export function serialize(snapshot: Snapshot): string {
  const fields = Object.entries(snapshot).map(([key, value]: [string, unknown]) => {
    const lines = Array.isArray(value) ? value.map((item) => `\n${JSON.stringify(item)}`) : undefined;
    return `"${key}":${lines ? `[${lines.join(',')}]` : JSON.stringify(value)}`;
  });
  return `{${fields.join(',\n')}}\n`;
}
