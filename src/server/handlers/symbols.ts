import {
  SymbolKind,
  type DocumentSymbol,
  type ServerCapabilities,
  type SymbolInformation,
} from 'vscode-languageserver/node';
import type { OutlineItem } from '../../features';
import type { Server } from '../server';

const KINDS: Readonly<Record<OutlineItem['kind'] | 'asset', SymbolKind>> = {
  routine: SymbolKind.Function,
  statement: SymbolKind.Class,
  asset: SymbolKind.Class,
  cte: SymbolKind.Struct,
  column: SymbolKind.Field,
};

export function serveSymbols(server: Server): ServerCapabilities {
  const nests = server.client.capabilities.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport;
  server.connection.onDocumentSymbol(({ textDocument: { uri } }, token) =>
    server.answer(uri, token, (service) => {
      const items = service.outline({ uri });
      return nests ? items.map(nested) : items.flatMap((item) => flattened(uri, item));
    }),
  );
  server.connection.onWorkspaceSymbol(async ({ query }, token) => {
    await server.ready;
    const found = await Promise.all(
      server.folders
        .all()
        .map(({ uri }) => server.answer(uri, token, (service) => service.workspaceSymbols({ query }))),
    );
    return found
      .flatMap((symbols) => symbols ?? [])
      .map(({ name, kind, container, location }) => ({ name, kind: KINDS[kind], containerName: container, location }));
  });
  return { documentSymbolProvider: { label: 'Headwater' }, workspaceSymbolProvider: true };
}

function nested({ kind, children, ...rest }: OutlineItem): DocumentSymbol {
  return { ...rest, kind: KINDS[kind], children: children.map(nested) };
}

function flattened(
  uri: string,
  { name, kind, range, children }: OutlineItem,
  containerName?: string,
): SymbolInformation[] {
  const own = { name, kind: KINDS[kind], location: { uri, range }, containerName };
  return [own, ...children.flatMap((child) => flattened(uri, child, name))];
}
