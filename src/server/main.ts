import { createConnection, ProposedFeatures } from 'vscode-languageserver/node';
import { startServer } from './start';

// The client names the transport on the command line: `--node-ipc` or `--stdio`.
startServer(createConnection(ProposedFeatures.all));
