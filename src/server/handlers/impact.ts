import type { ServerCapabilities } from 'vscode-languageserver/node';
import { messageOf } from '../../support/unknown';
import { Baselines } from '../baselines';
import type { Folder } from '../folders';
import type { Server } from '../server';

const SLICE_MS = 2;

/** Checks each folder's impact whenever its index has caught up. It must come before the handlers that show the result. */
export function serveImpact(server: Server): ServerCapabilities {
  const { folders, documents, indexer } = server;
  const baselines = new Baselines();
  let typingIn: string | undefined;
  let preparing = false;

  /** A new baseline is indexed in slices, like the workspace, so that no hover waits for it. */
  const prepare = (step: (shouldYield: () => boolean) => boolean): void => {
    const deadline = performance.now() + SLICE_MS;
    preparing = false;
    if (!step(() => performance.now() >= deadline)) return server.changed();
    preparing = true;
    setImmediate(() => server.attempt('Reading the baseline', () => prepare(step)));
  };
  const check = (folder: Folder): void => {
    const { impact, pathOf } = folder.service.context;
    const old = impact.baseline;
    try {
      impact.baseline = folder.settings.impact.enabled ? baselines.of(folder) : undefined;
      impact.refusal = impact.baseline ? undefined : whyUnavailable(folder);
    } catch (error) {
      impact.baseline = undefined;
      impact.refusal = messageOf(error);
    }
    const fresh = impact.baseline === old ? undefined : impact.baseline?.workspace;
    if (fresh) prepare((shouldYield) => fresh.step(shouldYield));
    else impact.refresh(typingIn === undefined ? undefined : pathOf(typingIn));
  };

  documents.onDidChangeContent(({ document }) => void (typingIn = document.uri));
  documents.onDidClose(({ document }) => void (typingIn = typingIn === document.uri ? undefined : typingIn));
  server.on('git', () => {
    baselines.forgetCommits();
    server.changed();
  });
  server.on('settled', () => {
    for (const folder of folders.all()) if (!preparing) server.attempt('Checking impact', () => check(folder));
  });

  server.onRequest('headwater/impact', ({ uri }) => folders.of(uri).service.impactView());
  server.onRequest('headwater/impactText', ({ uri }) => folders.of(uri).service.impactText());
  server.onRequest('headwater/whatIfSubject', (params) => folders.of(params.uri).service.whatIfSubject(params));
  server.onRequest('headwater/acceptBreak', (params) => folders.of(params.uri).service.acceptBreak(params));
  server.onRequest('headwater/whatIf', async (params) => {
    await indexer.settled();
    const view = folders.of(params.uri).service.suppose(params);
    server.notify('headwater/changed', {});
    return view;
  });
  return {};
}

function whyUnavailable({ settings }: Folder): string {
  return settings.impact.enabled
    ? 'Open a folder to see what your edits affect.'
    : 'Impact checks are off. Turn on headwater.impact.enabled.';
}
