import { homedir } from 'node:os';
import { extname } from 'node:path';
import { Uri, window, workspace } from 'vscode';
import { showInformation } from './messages';

/** Asks where to save, suggesting `fileName` in the workspace folder, and writes the file. */
export async function saveWithDialog(fileName: string, content: Uint8Array): Promise<void> {
  const folder = workspace.workspaceFolders?.[0]?.uri ?? Uri.file(homedir());
  const extension = extname(fileName).slice(1);
  const destination = await window.showSaveDialog({
    defaultUri: Uri.joinPath(folder, fileName.replace(/[\\/:*?"<>|]/g, '_')),
    filters: extension ? { [extension.toUpperCase()]: [extension] } : undefined,
    saveLabel: 'Export',
  });
  if (!destination) return;
  await workspace.fs.writeFile(destination, content);
  showInformation(`Saved ${workspace.asRelativePath(destination)}`);
}
