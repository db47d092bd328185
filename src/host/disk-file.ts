import { closeSync, openSync, readFileSync, readSync, statSync, type Stats } from 'node:fs';
import type { FileContent } from '../workspace';
import { decodeText } from './decode';

const UTF8 = { encoding: 'utf8' } as const;
const HEAD_BYTES = 64 * 1024;
/** The text of a manifest or a snapshot is needed once, and would double what it costs to hold. */
const MAX_KEPT_BYTES = 8 * 1024 * 1024;

/** A file that is read when first needed. It keeps what it read, so that a baseline still has it after a save. */
export class DiskFile implements FileContent {
  readonly size: number;
  private readonly modified: number;
  private keptText: string | undefined = undefined;
  private keptHead: string | undefined = undefined;

  private constructor(
    private readonly path: string,
    stats: Stats,
  ) {
    this.size = stats.size;
    this.modified = stats.mtimeMs;
  }

  static at(path: string): DiskFile | undefined {
    const stats = statOf(path);
    return stats?.isFile() ? new DiskFile(path, stats) : undefined;
  }

  text(): string {
    const text = this.keptText ?? readText(this.path);
    if (this.size <= MAX_KEPT_BYTES) this.keptText = text;
    return text;
  }

  head(): string {
    return (this.keptHead ??= this.size <= HEAD_BYTES ? this.text() : this.readHead());
  }

  /** Whether a later look at the file found the same. Times alone can miss a quick second save. */
  isUnchanged(now: DiskFile, trustTimes: boolean): boolean {
    if (now.size !== this.size) return false;
    const sameTime = now.modified === this.modified;
    if (this.keptText === undefined || (sameTime && trustTimes)) return sameTime && trustTimes;
    try {
      return now.text() === this.keptText;
    } catch {
      return false;
    }
  }

  private readHead(): string {
    const file = openSync(this.path, 'r');
    try {
      const bytes = Buffer.allocUnsafe(HEAD_BYTES);
      return decodeText(bytes.subarray(0, readSync(file, bytes)), true);
    } finally {
      closeSync(file);
    }
  }
}

/** Node reads UTF-8 in one quick call. A file that shows itself to be anything else is read again, as bytes. */
function readText(path: string): string {
  const text = readFileSync(path, UTF8);
  return text.startsWith('\uFEFF') || text.includes('\uFFFD') || text.includes('\0')
    ? decodeText(readFileSync(path))
    : text;
}

/** Follows links. A path that is missing, forbidden or a loop has none. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
