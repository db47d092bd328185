import { basename } from 'node:path';
import { Uri, window, workspace, type QuickPickItem, type WorkspaceFolder } from 'vscode';
import { countOf, eventLines, publishSummary, publishText } from '../../export/openlineage-text';
import { isWarehouseConnection, SETTINGS_SECTION } from '../../protocol';
import type { App, Command } from '../app';
import { asPlainText, showInformation } from '../messages';
import { replaceFile } from '../replace-file';
import { saveWithDialog } from '../save';
import { showWarehouseReport } from '../views/warehouse-report';
import { runJob } from '../warehouse/jobs';

export const exportOpenLineage: Command = {
  id: 'headwater.exportOpenLineage',
  async run(app) {
    const { events, notes } = await app.server.request('headwater/openLineage', { uri: nearUri(app) });
    if (events.length === 0) return showInformation('This project has no lineage to export.');
    await saveWithDialog('openlineage.jsonl', Buffer.from(eventLines(events)));
    if (notes.length > 0) showInformation(notes.join(' '));
  },
};

export const importOpenLineage: Command = {
  id: 'headwater.importOpenLineage',
  async run(app, argument) {
    const folder = currentFolder(app);
    if (!folder) throw new Error('Open a folder first: events are imported into a project.');
    const chosen =
      argument instanceof Uri
        ? [argument]
        : await window.showOpenDialog({
            title: 'Import OpenLineage Events',
            defaultUri: folder.uri,
            canSelectMany: true,
            filters: { 'OpenLineage events': ['json', 'jsonl', 'ndjson'] },
          });
    for (const file of chosen ?? []) await importFile(app, file, folder);
  },
};

export const publishLineage: Command = {
  id: 'headwater.publishLineage',
  async run(app) {
    const uri = nearUri(app);
    const connection = await pickDestination(app);
    if (connection === undefined) return;
    const lineage = await app.server.request('headwater/openLineage', { uri, connection });
    const preview = await runJob(app, 'publish', { connection, lineage, dryRun: true });
    await showWarehouseReport(publishText(preview));
    if (countOf(preview, 'planned') === 0) return showInformation('There is nothing to send.');
    // Not modal, so that the preview can be read first.
    const question = asPlainText(`Publish to ${preview.destination}? ${publishSummary(preview)}`);
    if ((await window.showWarningMessage(question, 'Publish', 'Cancel')) !== 'Publish') return;
    const report = await runJob(app, 'publish', { connection, lineage, dryRun: false }, 'Publishing lineage');
    await showWarehouseReport(publishText(report));
    const outcome = `Lineage: ${publishSummary(report)}`;
    if (countOf(report, 'failed', 'unsent') > 0) void window.showWarningMessage(outcome);
    else showInformation(outcome);
  },
};

/** A file from elsewhere is copied in, so that the command line and other people get the same graph. */
async function importFile({ server }: App, file: Uri, folder: WorkspaceFolder): Promise<void> {
  const copy = workspace.getWorkspaceFolder(file)
    ? undefined
    : Uri.joinPath(folder.uri, 'openlineage', basename(file.path));
  if (copy) await workspace.fs.copy(file, copy, { overwrite: false });
  const name = workspace.asRelativePath(copy ?? file);
  try {
    const config = await server.request('headwater/importOpenLineage', { uri: (copy ?? file).toString() });
    if (config) await replaceFile(config);
    showInformation(config || copy ? `Imported ${name}. headwater.yml lists it.` : `${name} is already imported.`);
  } catch (error) {
    if (copy) await workspace.fs.delete(copy);
    throw error;
  }
}

/** Each choice comes from the user's own settings, variables and files. The setting has machine scope. */
async function pickDestination(app: App): Promise<string | undefined> {
  const { profiles } = await runJob(app, 'profiles', {});
  const configured = workspace.getConfiguration(SETTINGS_SECTION).get<string>('openlineage.url');
  const choices: (QuickPickItem & { connection?: string })[] = [
    ...(configured ? [{ label: configured, description: 'From settings', connection: configured }] : []),
    ...(process.env.OPENLINEAGE_URL
      ? [{ label: 'OPENLINEAGE_URL', description: 'From the environment', connection: 'openlineage' }]
      : []),
    ...profiles
      .filter(({ id }) => isWarehouseConnection(id))
      .map(({ id, detail }) => ({ label: id, description: detail, connection: id })),
    { label: 'Another OpenLineage endpoint…' },
  ];
  const choice = await window.showQuickPick(choices, {
    title: 'Publish Lineage',
    placeHolder: 'Where to? A preview comes first.',
  });
  if (!choice || choice.connection) return choice?.connection;
  return window.showInputBox({
    title: 'The URL of the OpenLineage endpoint',
    placeHolder: 'http://localhost:5000',
    validateInput: (text) => (/^https?:\/\/\S+$/i.test(text.trim()) ? undefined : 'Give an http:// or https:// URL.'),
  });
}

function currentFolder({ editors }: App): WorkspaceFolder | undefined {
  const uri = editors.current?.document.uri;
  return (uri && workspace.getWorkspaceFolder(uri)) ?? workspace.workspaceFolders?.[0];
}

/** A path in the folder that is meant. */
function nearUri(app: App): string | undefined {
  const folder = currentFolder(app);
  return folder && Uri.joinPath(folder.uri, 'headwater.yml').toString();
}
