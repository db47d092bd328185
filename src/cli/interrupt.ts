import type { SyncOptions } from '../warehouse';

export type Warehouse = typeof import('../warehouse');

/** The first Ctrl+C stops the statements on the server too. A second ends the process at once. */
export async function untilInterrupted<T>(
  warehouse: Warehouse,
  work: (options: SyncOptions) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  process.once('SIGINT', abort).once('SIGTERM', abort);
  try {
    return await work({
      user: warehouse.currentUser(),
      signal: stop.signal,
      progress: (message) => process.stderr.write(`${message}\n`),
    });
  } finally {
    process.off('SIGINT', abort).off('SIGTERM', abort);
  }
}
