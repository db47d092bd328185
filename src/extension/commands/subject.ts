import { Uri } from 'vscode';
import type { FileStatus, Position } from '../../protocol';
import type { App } from '../app';
import { fromPosition, isSameUri } from '../convert';

export interface Subject {
  readonly uri: string;
  readonly position?: Position;
}

/** The file and place that a command is about: those of its argument, else the cursor's. */
export function subjectOf({ editors }: App, argument: unknown): Subject | undefined {
  if (typeof argument === 'object' && argument !== null && 'uri' in argument && typeof argument.uri === 'string') {
    return argument as Subject;
  }
  const editor = editors.current;
  const cursor = editor && { uri: editor.document.uri.toString(), position: fromPosition(editor.selection.active) };
  const isAnotherFile =
    argument instanceof Uri && argument.scheme !== 'webview-panel' && !isSameUri(argument.toString(), cursor?.uri);
  return isAnotherFile ? { uri: argument.toString() } : cursor;
}

/** What the server says of the command's file, when it is one that holds SQL. */
export async function statusOf(app: App, argument: unknown): Promise<{ uri: string; status: FileStatus } | undefined> {
  const uri = subjectOf(app, argument)?.uri;
  const status = uri && (await app.server.request('headwater/fileStatus', { uri }));
  return status ? { uri, status } : undefined;
}
