import { join } from 'node:path';
import type { ServerCapabilities } from 'vscode-languageserver/node';
import type { ClientNotifications } from '../../protocol';
import type { Server } from '../server';

/** Tells the client what to fetch, and takes in the result. The server itself never reaches a warehouse. */
export function serveWarehouse(server: Server): ServerCapabilities {
  const { folders, indexer, connection } = server;
  server.onRequest('headwater/warehouseTargets', async (params) => {
    await indexer.settled();
    const { asset, uri, near } = params;
    const { project, service } =
      [folders.of(uri ?? near), ...folders.all()].find(
        ({ workspace }) => asset === undefined || workspace.graph().asset(asset),
      ) ?? folders.of(near);
    return project ? { project: project.root, ...service.warehouseTargets(params) } : null;
  });
  server.onRequest('headwater/warehouseStatus', (params) => folders.of(params.uri).service.warehouseStatus(params));
  connection.onNotification('headwater/snapshotWritten', (written: ClientNotifications['headwater/snapshotWritten']) =>
    server.attempt('Reading a snapshot', () => {
      const folder = folders.all().find(({ project }) => project?.root === written.project);
      folder?.project?.filesChanged([join(written.project, written.file)]);
      server.changed();
    }),
  );
  return {};
}
