import { DocumentHighlightKind, type ServerCapabilities } from 'vscode-languageserver/node';
import type { Server } from '../server';

export function serveNavigation(server: Server): ServerCapabilities {
  const { connection } = server;
  connection.onDefinition(({ textDocument: { uri }, position }, token) =>
    server.answer(uri, token, (service) => service.definition({ uri, position })),
  );
  connection.onReferences(async ({ textDocument: { uri }, position, context }, token) => {
    // A list that lacks the files not yet indexed would pass for the whole.
    await server.ready;
    await server.indexer.settled();
    return server.answer(uri, token, (service) => service.references({ uri, position, ...context }));
  });
  connection.onDocumentHighlight(({ textDocument: { uri }, position }, token) =>
    server.answer(uri, token, (service) =>
      service.highlights({ uri, position }).map(({ range, declares }) => ({
        range,
        kind: declares ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
      })),
    ),
  );
  return { definitionProvider: true, referencesProvider: true, documentHighlightProvider: true };
}
