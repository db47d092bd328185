import { DidChangeWatchedFilesNotification, type ServerCapabilities } from 'vscode-languageserver/node';
import { WATCHED_GLOB } from '../../host';
import { filePathOf } from '../project-service';
import type { Server } from '../server';

/** A branch switch comes as many events, which are taken together. */
const BATCH_MS = 30;
/** How often the disk is read again for a client that watches no files. */
const RESCAN_MS = 2000;

/** Tells the projects of files that were created, changed or deleted on disk. */
export function syncFiles(server: Server): ServerCapabilities {
  const { connection, documents } = server;
  const watches = server.client.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  const pending = new Set<string>();
  let lastScan = performance.now();

  const flush = (): void => {
    const uris = [...pending];
    pending.clear();
    if (uris.some((uri) => /\/\.git\/(HEAD|packed-refs|refs\/.*)$/.test(uri))) server.emit('git');
    for (const folder of server.folders.all()) {
      const files = uris.flatMap((uri) =>
        server.folders.holding(uri).includes(folder) ? (filePathOf(uri) ?? []) : [],
      );
      const { revision } = folder.workspace;
      if (files.length > 0) folder.project?.filesChanged(files);
      // Most events are for files that mean nothing here.
      if (folder.workspace.revision !== revision) server.changed();
    }
  };
  const note = (uris: readonly string[]): void => {
    if (pending.size === 0) setTimeout(() => server.attempt('Reading changed files', flush), BATCH_MS);
    for (const uri of uris) pending.add(uri);
  };
  const rescan = (): void => {
    if (watches || performance.now() - lastScan < RESCAN_MS) return;
    for (const { project } of server.folders.all()) project?.rescan();
    lastScan = performance.now();
    server.changed();
  };

  connection.onDidChangeWatchedFiles(({ changes }) => note(changes.map(({ uri }) => uri)));
  documents.onDidOpen(() => server.attempt('Reading the folder', rescan));
  documents.onDidSave(({ document }) => {
    // At once, or closing the buffer would bring back the text from before the save.
    pending.add(document.uri);
    server.attempt('Reading a saved file', flush);
    server.attempt('Reading the folder', rescan);
  });
  server.on('initialized', async () => {
    if (!watches) return;
    const watchers = [{ globPattern: WATCHED_GLOB }];
    await connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
  });
  return {};
}
