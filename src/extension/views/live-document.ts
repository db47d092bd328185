import { EventEmitter, window, workspace, type Disposable, type Uri } from 'vscode';
import type { Server } from '../server';

/** Read-only documents under a scheme of their own, written afresh whenever they are on show and the project changes. */
export function registerLiveDocuments(
  server: Server,
  scheme: string,
  textOf: (uri: Uri) => Promise<string>,
): Disposable[] {
  const changed = new EventEmitter<Uri>();
  const refresh = (): void => {
    for (const { document } of window.visibleTextEditors)
      if (document.uri.scheme === scheme) changed.fire(document.uri);
  };
  return [
    changed,
    workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent: textOf,
    }),
    server.onDidChange(refresh),
    window.onDidChangeVisibleTextEditors(refresh),
  ];
}
