import { createConnection, ProposedFeatures } from 'vscode-languageserver/node';
import { startServer } from './start';

/** Serves on standard input and output until the client says `exit` or hangs up. */
export function startStdioServer(): void {
  startServer(createConnection(ProposedFeatures.all, process.stdin, process.stdout));
}
