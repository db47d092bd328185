import type { ServerCapabilities } from 'vscode-languageserver/node';
import { mergeDoctorReports, UserError, type Service } from '../../features';
import type { TraceParams, TraceReport } from '../../protocol';
import type { Server } from '../server';

/** The requests that only Headwater's own client makes. */
export function serveRequests(server: Server): ServerCapabilities {
  const { folders, indexer } = server;
  const serviceFor = (uri: string | undefined): Service => folders.of(uri).service;
  /** An asset's id says nothing of its folder, so the one that the user is working in is tried first. */
  const serviceWith = (asset: string | undefined, uri: string | undefined): Service =>
    [folders.of(uri), ...folders.all()].find(
      ({ service }) => asset === undefined || service.context.graph().asset(asset),
    )?.service ?? serviceFor(uri);
  let treeFile: string | undefined;

  server.onRequest('headwater/view', (request) =>
    serviceWith(request.kind === 'pipeline' ? request.anchor : undefined, request.uri).view(request),
  );
  server.onRequest('headwater/tree', (params) => {
    if ('uri' in params) treeFile = params.uri;
    return serviceWith('asset' in params ? params.asset : undefined, treeFile).tree(params);
  });
  server.onRequest('headwater/fileStatus', (params) => serviceFor(params.uri).fileStatus(params));
  server.onRequest('headwater/renderedSql', (params) => serviceFor(params.uri).renderedSql(params));
  server.onRequest('headwater/queryUpToCte', (params) => serviceFor(params.uri).queryUpToCte(params));
  server.onRequest('headwater/doctor', async () => {
    await indexer.settled();
    return mergeDoctorReports(
      folders.all().map(({ uri, service }) => ({ folder: folderName(uri), report: service.doctor() })),
    );
  });
  server.onRequest('headwater/lineage', async ({ uris }) => {
    await indexer.settled();
    const reports = folders.all().flatMap((folder) => {
      const own = uris?.filter((uri) => folders.of(uri) === folder);
      return uris?.length && !own?.length ? [] : [folder.service.lineage({ uris: own })];
    });
    return {
      version: 1,
      assets: reports.flatMap(({ assets }) => assets),
      problems: reports.flatMap(({ problems }) => problems),
    };
  });
  server.onRequest('headwater/trace', async (params) => {
    await indexer.settled();
    return traceInAny(
      folders.all().map(({ service }) => service),
      params,
    );
  });
  return {};
}

function folderName(uri: string): string {
  return decodeURIComponent(uri.replace(/\/$/, '').split('/').at(-1) ?? '');
}

function traceInAny(services: readonly Service[], params: TraceParams): TraceReport {
  let refusal: UserError | undefined;
  for (const service of services) {
    try {
      return service.trace(params);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refusal ??= error;
    }
  }
  throw refusal ?? new UserError('No folder is open.');
}
