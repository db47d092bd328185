import type { ServerCapabilities, WorkDoneProgressServerReporter } from 'vscode-languageserver/node';
import type { Server } from '../server';

const REPORT_MS = 250;

/** Shows indexing that lasts long enough to notice, and tells the client when to ask again for what it shows. */
export function reportProgress(server: Server): ServerCapabilities {
  let lastReport: number | undefined;
  let reporter: Promise<WorkDoneProgressServerReporter> | undefined;
  /** The client has been told that nothing is left. */
  let announced = false;

  const begin = async (): Promise<WorkDoneProgressServerReporter> => {
    const created = await server.connection.window.createWorkDoneProgress();
    created.begin('Headwater', 0, 'Indexing');
    return created;
  };
  server.on('progress', async () => {
    const now = performance.now();
    lastReport ??= now;
    const status = server.indexer.status();
    const isLast = reporter !== undefined && status.done === status.total;
    if (now - lastReport < REPORT_MS && !isLast) return;
    lastReport = now;
    server.notify('headwater/indexStatus', status);
    const percentage = Math.floor((100 * status.done) / Math.max(1, status.total));
    (await (reporter ??= begin())).report(percentage, `Indexing ${status.done} of ${status.total} files`);
  });
  server.on('paused', () => {
    // During a long index, the open file's own changes cannot wait for the end.
    if (reporter) server.notify('headwater/changed', {});
  });
  server.on('settled', async () => {
    const ended = reporter;
    lastReport = reporter = undefined;
    if (ended || !announced) {
      // An earlier listener may have started new work.
      const status = server.indexer.status();
      server.notify('headwater/indexStatus', status);
      announced = !status.indexing;
    }
    server.notify('headwater/changed', {});
    (await ended)?.done();
  });
  return {};
}
