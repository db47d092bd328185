import { isOutside, isUnder } from './paths';
import type { FileContent, FileSource } from './types';

const HEAD_LENGTH = 64 * 1024;
/** Larger files are taken to differ rather than read for comparison. */
const MAX_COMPARED_BYTES = 8 * 1024 * 1024;

export function textContent(text: string): FileContent {
  return { size: text.length, text: () => text, head: () => text.slice(0, HEAD_LENGTH) };
}

export function memorySource(files: Readonly<Record<string, string>>): FileSource {
  const contents = new Map(Object.entries(files).map(([path, text]) => [path, textContent(text)]));
  return {
    list: () => contents,
    find: (path) => contents.get(path),
    under: (folder) => [...contents.keys()].filter((path) => isUnder(path, folder)),
  };
}

/** A source as it was first seen. States that share one agree on every file that neither has changed. */
class FirstSeen {
  readonly contents: Map<string, FileContent | undefined>;
  readonly listed: ReadonlySet<string>;
  private readonly folders = new Map<string, readonly string[]>();

  constructor(private readonly source: FileSource) {
    this.contents = new Map(source.list());
    this.listed = new Set(this.contents.keys());
  }

  find(path: string): FileContent | undefined {
    if (!this.contents.has(path)) this.contents.set(path, this.source.find(path));
    return this.contents.get(path);
  }

  under(folder: string): readonly string[] {
    const paths = this.folders.get(folder) ?? this.source.under(folder);
    this.folders.set(folder, paths);
    return paths;
  }
}

interface Change {
  readonly content: FileContent | undefined;
  readonly listed: boolean;
}

/** The files of one state: buffers, over changes, over the source. */
export class Files {
  private constructor(
    private readonly base: FirstSeen,
    private readonly changes: Map<string, Change>,
    private readonly buffers: Map<string, FileContent>,
  ) {}

  static of(source: FileSource): Files {
    return new Files(new FirstSeen(source), new Map(), new Map());
  }

  copy(withBuffers: boolean): Files {
    const copy = new Files(this.base, new Map(this.changes), new Map());
    if (!withBuffers) return copy;
    for (const [path, content] of this.buffers) copy.changes.set(path, { content, listed: this.isListed(path) });
    return copy;
  }

  content(path: string): FileContent | undefined {
    return this.buffers.get(path) ?? this.saved(path);
  }

  /** As far as is known, without asking the source, which may already have changed. */
  peek(path: string): FileContent | undefined {
    const change = this.changes.get(path);
    return this.buffers.get(path) ?? (change ? change.content : this.base.contents.get(path));
  }

  /** An ignored file stays so while it is open. A buffer that was never saved counts as listed. */
  isListed(path: string): boolean {
    if (isOutside(path)) return false;
    const change = this.changes.get(path);
    if (change ? change.listed && change.content : this.base.listed.has(path)) return true;
    return this.buffers.has(path) && !this.saved(path);
  }

  listed(): string[] {
    return [...new Set([...this.base.listed, ...this.touched()])].filter((path) => this.isListed(path)).sort();
  }

  under(folder: string): string[] {
    const paths = new Set([...this.base.under(folder), ...this.touched().filter((path) => isUnder(path, folder))]);
    const isKnown = (path: string): boolean => this.base.contents.has(path) || this.buffers.has(path);
    return [...paths].filter((path) => !isKnown(path) || this.peek(path)).sort();
  }

  /** The paths at which this state may differ from the source as first seen. */
  touched(): string[] {
    return [...this.changes.keys(), ...this.buffers.keys()];
  }

  isOpen(path: string): boolean {
    return this.buffers.has(path);
  }

  openPaths(): string[] {
    return [...this.buffers.keys()];
  }

  setBuffer(path: string, text: string | undefined): void {
    if (text === undefined) {
      this.buffers.delete(path);
      return;
    }
    // Keeping the object keeps every result that was made from it.
    const fresh = textContent(text);
    this.buffers.set(path, [this.buffers.get(path), this.saved(path)].find((old) => sameText(old, fresh)) ?? fresh);
  }

  setSaved(path: string, content: FileContent | undefined, listed: boolean): void {
    // Other states must not see a file that was made after they were.
    if (!this.base.contents.has(path)) this.base.contents.set(path, undefined);
    this.changes.set(path, { content, listed });
  }

  saved(path: string): FileContent | undefined {
    const change = this.changes.get(path);
    return change ? change.content : this.base.find(path);
  }
}

export function sameText(left: FileContent | undefined, right: FileContent | undefined): boolean {
  if (left === right) return true;
  if (!left || !right || Math.max(left.size, right.size) > MAX_COMPARED_BYTES) return false;
  try {
    return left.text() === right.text();
  } catch {
    return false;
  }
}
