import { Uri, ViewColumn, window, workspace } from 'vscode';
import type { Command } from '../app';

/** The walkthrough's first step, for someone who has no SQL at hand. */
export const openSample: Command = {
  id: 'headwater.openSample',
  async run({ context, panel }) {
    const bytes = await workspace.fs.readFile(Uri.joinPath(context.extensionUri, 'media', 'walkthrough', 'sample.sql'));
    const document = await workspace.openTextDocument({ language: 'sql', content: new TextDecoder().decode(bytes) });
    await window.showTextDocument(document, ViewColumn.One);
    panel.show({ kind: 'query', uri: document.uri.toString() });
  },
};
