import { SNAPSHOT_FOLDER, type Snapshot } from '../../model/snapshot';
import { readSnapshot } from '../../model/snapshot-reader';
import { folderOf } from '../../support/paths';
import { extensionOf } from '../paths';
import { dataQuery, folderInput, objectQuery, readFile, type State } from '../state';

interface SnapshotFile {
  readonly snapshot?: Snapshot;
  readonly problem?: string;
}

export const snapshotPaths = dataQuery((state): readonly string[] =>
  state.engine
    .get(folderInput, SNAPSHOT_FOLDER)
    .filter((path) => extensionOf(path) === 'json' && folderOf(path) === SNAPSHOT_FOLDER),
);

export const snapshotFile = objectQuery((state, path): SnapshotFile => {
  const { text, refusal } = readFile(state, path);
  if (text === undefined) return { problem: refusal?.message };
  const reading = readSnapshot(text);
  return reading.kind === 'snapshot' ? { snapshot: reading.snapshot } : { problem: reading.message };
});

export function snapshotsOf(state: State): Snapshot[] {
  return snapshotPaths(state).flatMap((path) => snapshotFile(state, path).snapshot ?? []);
}
