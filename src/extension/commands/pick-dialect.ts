import { QuickPickItemKind, Uri, window, workspace, type QuickPickItem } from 'vscode';
import { SETTINGS_SECTION } from '../../protocol';
import type { App, Command } from '../app';
import { showInformation } from '../messages';
import { setBufferDialect } from '../views/buffer-dialects';
import { statusOf } from './subject';

const AUTOMATIC = 'auto';

export const pickDialect: Command = {
  id: 'headwater.pickDialect',
  async run(app, argument) {
    const file = await statusOf(app, argument);
    if (!file) return showInformation('Open a SQL file to choose its dialect.');
    const { dialect, dialects } = file.status;
    const items: (QuickPickItem & { name: string })[] = [
      { name: AUTOMATIC, label: 'Detect automatically' },
      { name: '', label: '', kind: QuickPickItemKind.Separator },
      ...dialects.map(({ name, label }) => ({ name, label, description: name === dialect.name ? 'current' : '' })),
    ];
    const placeHolder = `Now ${dialect.label}, chosen by ${dialect.reason}`;
    const choice = await window.showQuickPick(items, { title: 'SQL Dialect', placeHolder });
    if (choice) await apply(app, file.uri, choice.name);
  },
};

async function apply({ server }: App, uri: string, name: string): Promise<void> {
  const settings = workspace.getConfiguration(SETTINGS_SECTION);
  if (name === AUTOMATIC) {
    setBufferDialect(server, uri, null);
    if (settings.inspect('dialect')?.workspaceValue !== undefined) await settings.update('dialect', undefined);
    return;
  }
  const scopes = [
    { label: 'This file', description: 'until it is closed', isWorkspace: false },
    { label: 'The whole workspace', description: 'saved as the headwater.dialect setting', isWorkspace: true },
  ];
  const scope = workspace.getWorkspaceFolder(Uri.parse(uri))
    ? await window.showQuickPick(scopes, { title: 'SQL Dialect', placeHolder: 'Use it for' })
    : scopes[0];
  if (!scope) return;
  setBufferDialect(server, uri, scope.isWorkspace ? null : name);
  if (scope.isWorkspace) await settings.update('dialect', name);
}
