import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { ServerCapabilities } from 'vscode-languageserver/node';
import { findDialect } from '../../dialect/dialects';
import type { ClientNotifications } from '../../protocol';
import type { Server } from '../server';

/** Lays open buffers over the files on disk. */
export function syncDocuments(server: Server): ServerCapabilities {
  const { connection, documents } = server;
  documents.onDidChangeContent(({ document }) => {
    server.attempt('An edit', () => setBuffer(server, document));
    server.changed();
  });
  documents.onDidClose(({ document: { uri } }) => {
    for (const { workspace, service } of server.folders.holding(uri))
      workspace.closeBuffer(service.context.pathOf(uri));
    server.changed();
  });
  connection.onNotification('headwater/setDialect', ({ uri, dialect }: ClientNotifications['headwater/setDialect']) =>
    server.attempt('Setting a dialect', async () => {
      await server.ready;
      const { workspace, service } = server.folders.of(uri);
      workspace.setDialect(service.context.pathOf(uri), dialect === null ? undefined : findDialect(dialect)?.name);
      server.changed();
    }),
  );
  documents.listen(connection);
  return {};
}

/** After the folders change, gives each open buffer to the folders that it now belongs to. */
export function replayDocuments(server: Server): void {
  const documents = server.documents.all();
  for (const folder of server.folders.all()) {
    const own = documents.filter(({ uri }) => server.folders.holding(uri).includes(folder));
    const paths = new Set(own.map(({ uri }) => folder.service.context.pathOf(uri)));
    for (const path of folder.workspace.openFiles()) if (!paths.has(path)) folder.workspace.closeBuffer(path);
  }
  for (const document of documents) setBuffer(server, document);
}

function setBuffer(server: Server, document: TextDocument): void {
  const { uri, languageId } = document;
  // A buffer with no file has no extension to say what it holds.
  if (!/^file:/i.test(uri) && !/sql|^(plain)?text$|^$/i.test(languageId)) return;
  for (const { workspace, service } of server.folders.holding(uri))
    workspace.setBuffer(service.context.pathOf(uri), document.getText());
}
