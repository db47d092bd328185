import type { ServerCapabilities } from 'vscode-languageserver/node';
import type { Service } from '../../features';
import type { Server } from '../server';

/** Tags and declared links, which both need the whole graph. */
export function serveTags(server: Server): ServerCapabilities {
  const indexed = async (uri: string | undefined): Promise<Service> => {
    await server.indexer.settled();
    return server.folders.of(uri).service;
  };
  server.onRequest('headwater/tagNames', async ({ uri }) => (await indexed(uri)).tagNames());
  server.onRequest('headwater/tags', async (params) => (await indexed(params.uri)).tags(params));
  server.onRequest('headwater/linkEnds', async (params) => (await indexed(params.uri)).linkEnds(params));
  server.onRequest('headwater/linkColumns', async (params) => (await indexed(params.uri)).linkColumns(params));
  server.onRequest('headwater/addLink', (params) => server.folders.of(params.uri).service.addLink(params));
  return {};
}
