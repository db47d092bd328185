import { commands, env, Uri, workspace } from 'vscode';
import { exportHtml } from '../../export/page';
import { COMMANDS, type PanelMessage, type View } from '../../protocol';
import { saveWithDialog } from '../save';
import type { PanelServices } from './lineage-panel';

type Action = Exclude<PanelMessage, { type: 'ready' | 'request' | 'pin' | 'reveal' }>;

/** What the page asks for but cannot do from inside its sandbox. */
export async function runPanelAction({ context }: PanelServices, action: Action): Promise<void> {
  switch (action.type) {
    case 'copy':
      return env.clipboard.writeText(action.text);
    case 'copyQuery':
      return commands.executeCommand(COMMANDS.copyQueryUpToCte, { uri: action.uri, position: action.position });
    case 'fetch':
      return commands.executeCommand('headwater.fetchFromWarehouse', action);
    case 'openUrl':
      // Addresses come from project files, and other schemes can run commands.
      if (/^https?:\/\//i.test(action.url)) await env.openExternal(Uri.parse(action.url));
      return;
    case 'save':
      return saveWithDialog(action.fileName, Buffer.from(action.content, action.encoding));
    case 'saveHtml':
      return saveWithDialog(action.fileName, Buffer.from(await interactivePage(context.extensionUri, action.view)));
  }
}

async function interactivePage(extensionUri: Uri, view: View): Promise<string> {
  const read = async (name: string): Promise<string> =>
    new TextDecoder().decode(await workspace.fs.readFile(Uri.joinPath(extensionUri, 'dist', 'webview', name)));
  return exportHtml(view, {
    script: await read('main.js'),
    style: await read('panel.css'),
    worker: await read('worker.js'),
  });
}
