import type { ServerCapabilities } from 'vscode-languageserver/node';
import { filePathOf } from '../project-service';
import type { Server } from '../server';

/** Makes and takes in events. Sending them is the client's to do. */
export function serveOpenLineage(server: Server): ServerCapabilities {
  const { folders, indexer } = server;
  server.onRequest('headwater/openLineage', async (params) => {
    await indexer.settled();
    return folders.of(params.uri).service.openLineage(params);
  });
  server.onRequest('headwater/importOpenLineage', (params) => {
    const { project, service } = folders.of(params.uri);
    const file = filePathOf(params.uri);
    // The file may be newer than the watcher's last report.
    if (file !== undefined) project?.filesChanged([file]);
    return service.importOpenLineage(params);
  });
  return {};
}
