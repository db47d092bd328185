import { MarkupKind, type ServerCapabilities } from 'vscode-languageserver/node';
import type { Server } from '../server';

export function serveHover(server: Server): ServerCapabilities {
  server.connection.onHover(({ textDocument: { uri }, position }, token) =>
    server.answer(uri, token, (service, settings) => {
      const hover = settings.hover.enabled ? service.hover({ uri, position }) : null;
      return hover && { contents: { kind: MarkupKind.Markdown, value: hover.markdown }, range: hover.range };
    }),
  );
  return { hoverProvider: true };
}
