import { Range, Uri, workspace, WorkspaceEdit } from 'vscode';
import type { FileText } from '../protocol';

/** Gives a file new text as one edit that can be undone, making it first if need be, and saves it. */
export async function replaceFile({ uri, text }: FileText): Promise<void> {
  const file = Uri.parse(uri);
  const creation = new WorkspaceEdit();
  creation.createFile(file, { ignoreIfExists: true });
  await workspace.applyEdit(creation);
  const document = await workspace.openTextDocument(file);
  const edit = new WorkspaceEdit();
  edit.replace(file, new Range(0, 0, document.lineCount, 0), text);
  if (!(await workspace.applyEdit(edit)) || !(await document.save())) {
    throw new Error(`${workspace.asRelativePath(file)} could not be written. Check that it is not read-only.`);
  }
}
