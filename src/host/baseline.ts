import { posix } from 'node:path';
import { CONFIG_FILES, isGenerated, textContent, type FileContent } from '../workspace';
import { decodeText } from './decode';
import { possiblyChanged, readBlobs, repositoryPrefix, treeOf, type TreeEntry } from './git';
import { isInside } from './paths';
import { isReadable } from './walk';

/** These say how to read the code, so both states use today's. */
const SHARED_FILES = new Set<string>([...CONFIG_FILES, '.sqlfluff', 'profiles.yml']);
/** Larger blobs are read only if they are wanted. */
const MAX_BATCHED_BYTES = 8 * 1024 * 1024;

interface WorkingFiles {
  /** Those that git does not ignore. */
  readonly listed: Iterable<string>;
  /** Whether a dbt project takes in this file from outside the folder. */
  reaches(path: string): boolean;
  content(path: string): FileContent | undefined;
}

/** What to replace, add or remove to turn the saved files into those of a commit. Ignored files stay as they are. */
export function filesAt(root: string, commit: string, working: WorkingFiles): Map<string, FileContent | undefined> {
  const prefix = repositoryPrefix(root);
  const tree = treeOf(root, commit);
  const files = new Map<string, FileContent | undefined>();
  const isCompared = (path: string): boolean =>
    isReadable(path) && !isGenerated(path) && !SHARED_FILES.has(posix.basename(path));
  for (const path of working.listed) {
    if (isCompared(path) && !isHeld(tree, prefix + path)) files.set(path, undefined);
  }
  const changed = possiblyChanged(root, commit).flatMap((full) => {
    const path = posix.relative(`/${prefix}`, `/${full}`);
    const entry = tree.get(full);
    if (!isCompared(path) || entry?.opaque || !(isInside(path) || working.reaches(path))) return [];
    if (!entry && !isInside(path)) files.set(path, undefined);
    return entry ? [{ path, ...entry }] : [];
  });
  const small = changed.filter(({ size }) => size <= MAX_BATCHED_BYTES);
  const blobs = readBlobs(
    root,
    small.map(({ blob }) => blob),
  );
  for (const [at, { path }] of small.entries()) {
    files.set(path, textContent(withLineEndsOf(working.content(path), decodeText(blobs[at] ?? Buffer.alloc(0)))));
  }
  for (const { path, blob, size } of changed) {
    const text = (): string => decodeText(readBlobs(root, [blob])[0] ?? Buffer.alloc(0));
    if (size > MAX_BATCHED_BYTES) files.set(path, { size, text, head: () => textContent(text()).head() });
  }
  return files;
}

/** Whether a commit has a file, or the link or submodule that holds it. */
function isHeld(tree: ReadonlyMap<string, TreeEntry>, path: string): boolean {
  if (tree.has(path) || tree.has(path.normalize())) return true;
  for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
    if (tree.get(folder)?.opaque) return true;
  }
  return false;
}

/** Git may check files out with CRLF, which is no change. */
function withLineEndsOf(working: FileContent | undefined, text: string): string {
  try {
    const lineEnd = /\r?\n/.exec(working?.head() ?? '')?.[0];
    if (!working || lineEnd === undefined) return text;
    const converted = text.replace(/\r?\n/g, lineEnd);
    const isSmall = working.size <= MAX_BATCHED_BYTES;
    return isSmall && working.text().replace(/\r?\n/g, lineEnd) === converted ? working.text() : converted;
  } catch {
    return text;
  }
}
