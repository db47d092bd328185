import { DidChangeConfigurationNotification, type ServerCapabilities } from 'vscode-languageserver/node';
import { findDialect } from '../../dialect/dialects';
import { DEFAULT_SETTINGS, SETTINGS_SECTION, type ClientNotifications, type Settings } from '../../protocol';
import { isRecord } from '../../support/unknown';
import type { Server } from '../server';
import { replayDocuments } from './documents';

/** Keeps the folders in step with the window's folders, its settings and its trust. */
export function syncSettings(server: Server): ServerCapabilities {
  const { connection, client, options } = server;
  const workspace = client.capabilities.workspace;
  let folders = initialFolders(server);
  let pushed = options.settings;
  let trusted = options.trusted !== false;

  const read = async (scopeUri?: string): Promise<Settings> => {
    const pulled: unknown = workspace?.configuration
      ? await connection.workspace.getConfiguration({ scopeUri, section: SETTINGS_SECTION }).catch(() => undefined)
      : undefined;
    return overlay(overlay(DEFAULT_SETTINGS, pushed), pulled);
  };
  const load = async (): Promise<void> => {
    const [general, ...own] = await Promise.all([read(), ...folders.map((uri) => read(uri))]);
    const wanted = new Map(folders.map((uri, index) => [uri, own[index] ?? general]));
    for (const name of new Set([general, ...own].map(({ dialect }) => dialect))) {
      if (name && name !== 'auto' && !findDialect(name))
        server.warn(`"${name}" is not a dialect, so headwater.dialect is ignored.`);
    }
    server.folders.update(wanted, general, trusted);
    replayDocuments(server);
    server.indexer.start();
    server.emit('changed');
  };
  const reload = (): void => {
    server.ready = server.ready.then(load).catch((error: unknown) => server.logFailure('Reading the settings', error));
  };

  server.on('initialized', reload);
  server.on('initialized', async () => {
    if (workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const kept = folders.filter((uri) => !removed.some((folder) => folder.uri === uri));
        folders = [...new Set([...kept, ...added.map(({ uri }) => uri)])];
        reload();
      });
    }
    if (workspace?.didChangeConfiguration?.dynamicRegistration) {
      await connection.client.register(DidChangeConfigurationNotification.type, { section: SETTINGS_SECTION });
    }
  });
  connection.onDidChangeConfiguration(({ settings }: { settings: unknown }) => {
    if (isRecord(settings) && SETTINGS_SECTION in settings) pushed = settings[SETTINGS_SECTION];
    reload();
  });
  connection.onNotification('headwater/trustChanged', (params: ClientNotifications['headwater/trustChanged']) => {
    trusted = params.trusted;
    reload();
  });
  return { workspace: { workspaceFolders: { supported: true, changeNotifications: true } } };
}

function initialFolders({ client }: Server): string[] {
  if (client.workspaceFolders?.length) return client.workspaceFolders.map(({ uri }) => uri);
  // Older clients give only this.
  const { rootUri } = client as { readonly rootUri?: string | null };
  return rootUri ? [rootUri] : [];
}

/** `base`, with each value that `given` has of the same type. An empty object in `base` takes any keys. */
function overlay<Shape>(base: Shape, given: unknown, shape: unknown = DEFAULT_SETTINGS): Shape {
  if (Array.isArray(base))
    return Array.isArray(given) ? (given.filter((item) => typeof item === 'string') as Shape) : base;
  if (!isRecord(base) || !isRecord(shape)) return typeof given === typeof base ? (given as Shape) : base;
  if (!isRecord(given)) return base;
  if (Object.keys(shape).length === 0) return given as Shape;
  return Object.fromEntries(
    Object.entries(base).map(([key, value]) => [key, overlay(value, given[key], shape[key])]),
  ) as Shape;
}
