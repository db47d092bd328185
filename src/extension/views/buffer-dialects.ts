import { workspace } from 'vscode';
import type { RegisterView } from '../app';
import type { Server } from '../server';

/** Dialects picked for single buffers, kept here as well so that a restarted server can be told again. */
const dialectByUri = new Map<string, string>();

export function setBufferDialect(server: Server, uri: string, dialect: string | null): void {
  if (dialect === null) dialectByUri.delete(uri);
  else dialectByUri.set(uri, dialect);
  server.notify('headwater/setDialect', { uri, dialect });
}

export const bufferDialects: RegisterView = ({ server }) => [
  server.onDidStart(() => dialectByUri.forEach((dialect, uri) => setBufferDialect(server, uri, dialect))),
  workspace.onDidCloseTextDocument(({ uri }) => dialectByUri.delete(uri.toString())),
];
