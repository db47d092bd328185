import { TextDocumentSyncKind, type Connection, type ServerCapabilities } from 'vscode-languageserver/node';
import { publishDiagnostics } from './handlers/diagnostics';
import { serveEdits } from './handlers/edits';
import { serveHover } from './handlers/hover';
import { serveImpact } from './handlers/impact';
import { serveLenses } from './handlers/lenses';
import { serveNavigation } from './handlers/navigation';
import { reportProgress } from './handlers/progress';
import { serveOpenLineage } from './handlers/openlineage';
import { serveRequests } from './handlers/requests';
import { serveSymbols } from './handlers/symbols';
import { serveTags } from './handlers/tags';
import { serveWarehouse } from './handlers/warehouse';
import { Server, type Handler } from './server';
import { syncDocuments } from './sync/documents';
import { syncFiles } from './sync/files';
import { syncSettings } from './sync/settings';

/** Each registers its messages and names the capabilities that it adds. A new feature is a file and a line here. */
const HANDLERS: readonly Handler[] = [
  syncSettings,
  syncDocuments,
  syncFiles,
  serveImpact,
  reportProgress,
  publishDiagnostics,
  serveHover,
  serveNavigation,
  serveSymbols,
  serveLenses,
  serveEdits,
  serveRequests,
  serveTags,
  serveWarehouse,
  serveOpenLineage,
];

export function startServer(connection: Connection): void {
  connection.onInitialize((params) => {
    const server = new Server(connection, params);
    const capabilities: ServerCapabilities = {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    };
    for (const handler of HANDLERS) Object.assign(capabilities, handler(server));
    connection.onInitialized(() => server.emit('initialized'));
    connection.onShutdown(() => server.indexer.stop());
    return { capabilities, serverInfo: { name: 'Headwater' } };
  });
  connection.listen();
}
