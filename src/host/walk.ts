import { readdirSync, realpathSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { internKey } from '../support/intern';
import { isGenerated, SQL_EXTENSIONS } from '../workspace';
import { statOf } from './disk-file';
import type { GitIgnores } from './gitignore';

const OTHER_EXTENSIONS = 'yml yaml json jsonl ndjson csv md py ipynb ts tsx mts cts js jsx mjs cjs sqlfluff'.split(' ');
const EXTENSIONS = new Set([...SQL_EXTENSIONS, ...OTHER_EXTENSIONS]);
const NEVER_ENTERED = new Set(['.git', 'node_modules', '.venv', 'site-packages', '__pycache__', '.next']);

/** Folders are made, moved and deleted with no event for the files in them, so a watcher has to see everything. */
export const WATCHED_GLOB = '**/*';

/** Whether a file is of a kind that is ever read. */
export function isReadable(path: string): boolean {
  return EXTENSIONS.has(path.slice(path.lastIndexOf('.') + 1).toLowerCase());
}

export function isNeverEntered(path: string): boolean {
  return path.split('/').some((name) => NEVER_ENTERED.has(name));
}

/** The files to index. */
export function walkProject(root: string, ignores: GitIgnores): string[] {
  return walk(root, '', (path, isFolder) =>
    isFolder
      ? !isGenerated(`${path}/`) && !ignores.ignoresEntry(path, true)
      : isReadable(path) && !ignores.ignoresEntry(path, false),
  );
}

/** Every file under a folder of the project, ignored or not. */
export function walkFolder(root: string, folder: string): string[] {
  return walk(root, folder, () => true);
}

/** Links to folders are followed last, and only to folders not yet seen, which ends loops and keeps real paths. */
function walk(root: string, start: string, accepts: (path: string, isFolder: boolean) => boolean): string[] {
  const files: string[] = [];
  const seen = new Set<string>();
  const links = [start];
  const visit = (folder: string, real: string): void => {
    if (seen.has(real)) return;
    seen.add(real);
    for (const entry of entriesOf(real)) {
      const path = internKey(folder === '' ? entry.name : `${folder}/${entry.name}`);
      const kind = entry.isSymbolicLink() ? statOf(join(real, entry.name)) : entry;
      if (kind?.isFile() && accepts(path, false)) files.push(path);
      if (!kind?.isDirectory() || NEVER_ENTERED.has(entry.name) || !accepts(path, true)) continue;
      if (entry.isSymbolicLink()) links.push(path);
      else visit(path, join(real, entry.name));
    }
  };
  for (const folder of links) {
    const real = realPathOf(join(root, folder));
    if (real !== undefined) visit(folder, real);
  }
  return files;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}
