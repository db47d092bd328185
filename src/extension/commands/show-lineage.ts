import { commands, languages, Uri, window } from 'vscode';
import { COMMANDS, type ShowLineageArgument, type ViewKind } from '../../protocol';
import type { App, Command } from '../app';
import { isSameUri } from '../convert';
import { subjectOf } from './subject';

export const showLineage: Command = {
  id: COMMANDS.showLineage,
  run: (app, argument) => show(app, argument, (argument as Partial<ShowLineageArgument> | undefined)?.view ?? 'query'),
};

export const showPipeline: Command = {
  id: 'headwater.showPipeline',
  run: (app, argument) => show(app, argument, 'pipeline'),
};

async function show(app: App, argument: unknown, kind: ViewKind): Promise<void> {
  const subject = subjectOf(app, argument);
  if (!subject) return app.panel.show({ kind: 'pipeline', whole: true });

  // The hover whose link was clicked would stay open, over the panel.
  void commands.executeCommand('editor.action.hideHover').then(undefined, () => {});

  const isOnShow = window.visibleTextEditors.some(({ document }) => isSameUri(document.uri.toString(), subject.uri));
  if (argument instanceof Uri && !isOnShow)
    await window.showTextDocument(argument, { viewColumn: app.editors.current?.viewColumn });

  // Asking for the lineage of a new, unnamed buffer says that it holds SQL.
  const document = app.editors.current?.document;
  if (document?.isUntitled && document.languageId === 'plaintext' && isSameUri(document.uri.toString(), subject.uri)) {
    await languages.setTextDocumentLanguage(document, 'sql');
  }
  app.panel.show({ kind, uri: subject.uri, position: subject.position, tracePosition: kind === 'pipeline' });
}
