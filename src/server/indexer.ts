import type { IndexStatus } from '../protocol';
import type { Folder } from './folders';
import type { Server } from './server';

/** A request waits behind several slices, since reading, handling and answering it each take a turn of the event loop. */
const SLICE_MS = 2;
/** Work that the next keystroke would supersede is not started. */
const PAUSE_MS = 120;

/** Brings every folder's index up to date in short slices, between which requests are served. */
export class Indexer {
  private pause: NodeJS.Timeout | undefined;
  private slice: NodeJS.Immediate | undefined;
  private idle = true;
  /** The first index goes on through typing, or it might never end. */
  private urgent = false;
  private waiting: (() => void)[] = [];
  private readonly failed = new Set<Folder>();

  constructor(private readonly server: Server) {}

  /** Starts at once, as when a folder has been opened. */
  start(): void {
    this.urgent = true;
    this.restart();
  }

  restart(): void {
    this.stop();
    this.idle = false;
    this.failed.clear();
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.server.emit('paused');
      this.schedule();
    }, PAUSE_MS);
    if (this.urgent) this.schedule();
  }

  stop(): void {
    clearTimeout(this.pause);
    clearImmediate(this.slice);
    this.pause = this.slice = undefined;
  }

  status(): IndexStatus {
    const parts = this.server.folders.all().map(({ workspace }) => workspace.progress());
    const done = parts.reduce((sum, part) => sum + part.done, 0);
    const total = parts.reduce((sum, part) => sum + part.total, 0);
    return { indexing: !this.idle, done, total };
  }

  /** Resolves once nothing is left to index. */
  settled(): Promise<void> {
    return this.idle ? Promise.resolve() : new Promise((resolve) => this.waiting.push(resolve));
  }

  private schedule(): void {
    this.slice ??= setImmediate(() => {
      this.slice = undefined;
      this.runSlice();
    });
  }

  private runSlice(): void {
    const deadline = performance.now() + SLICE_MS;
    const hasOpenFiles = (folder: Folder): number => Number(folder.workspace.openFiles().length > 0);
    const folders = this.server.folders.all().sort((a, b) => hasOpenFiles(b) - hasOpenFiles(a));
    if (folders.some((folder) => this.step(folder, deadline))) {
      this.server.emit('progress');
      this.schedule();
      return;
    }
    if (this.urgent && this.pause) this.server.emit('progress');
    this.urgent = false;
    // The pause, when it ends, comes back here.
    if (this.pause) return;
    this.idle = true;
    this.server.emit('settled');
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  private step(folder: Folder, deadline: number): boolean {
    if (this.failed.has(folder)) return false;
    try {
      return folder.workspace.step(() => performance.now() >= deadline);
    } catch (error) {
      this.failed.add(folder);
      this.server.logFailure(`Indexing ${folder.uri}`, error);
      return false;
    }
  }
}
