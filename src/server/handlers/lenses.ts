import { CodeLensRefreshRequest, type ServerCapabilities } from 'vscode-languageserver/node';
import type { Server } from '../server';

export function serveLenses(server: Server): ServerCapabilities {
  server.connection.onCodeLens(({ textDocument: { uri } }, token) =>
    server.answer(uri, token, (service, settings) =>
      (settings.codeLens.enabled ? service.lenses({ uri }) : []).map(({ range, title, command }) => ({
        range,
        command: { title, command: command?.id ?? '', arguments: command && [command.argument] },
      })),
    ),
  );
  // An edit to one file changes the counts in others.
  if (server.client.capabilities.workspace?.codeLens?.refreshSupport) {
    server.on('settled', () => server.connection.sendRequest(CodeLensRefreshRequest.type));
  }
  return { codeLensProvider: { resolveProvider: false } };
}
