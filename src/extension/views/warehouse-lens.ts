import { CodeLens, languages, Range, workspace, type TextDocument } from 'vscode';
import { SETTINGS_SECTION } from '../../protocol';
import type { App, RegisterView } from '../app';
import { fetchFromWarehouse } from '../commands/fetch-from-warehouse';
import { connectionsChanged, connectionsOf } from '../warehouse/connections';

const SQL_FILES = { scheme: 'file', pattern: '**/*.[sS][qQ][lL]' };
const HOUR_MS = 3_600_000;

/** Only the editor knows whether a warehouse is connected, so this lens is its own. */
export const warehouseLens: RegisterView = (app) => [
  app.server.onDidChange(() => connectionsChanged.fire()),
  languages.registerCodeLensProvider(SQL_FILES, {
    onDidChangeCodeLenses: connectionsChanged.event,
    provideCodeLenses: (document) => lensesOf(app, document),
  }),
];

async function lensesOf(app: App, document: TextDocument): Promise<CodeLens[]> {
  const isOn = workspace.getConfiguration(SETTINGS_SECTION, document).get('codeLens.enabled') !== false;
  if (!isOn || !workspace.isTrusted || connectionsOf(app).length === 0) return [];
  const uri = document.uri.toString();
  const status = await app.server.request('headwater/warehouseStatus', { uri });
  if (!status) return [];
  const title = `Fetch from Warehouse${status.readAt ? ` (read ${ageOf(status.readAt)})` : ''}`;
  return [new CodeLens(new Range(0, 0, 0, 0), { title, command: fetchFromWarehouse.id, arguments: [{ uri }] })];
}

function ageOf(time: string): string {
  const hours = Math.floor((Date.now() - Date.parse(time)) / HOUR_MS);
  const format = new Intl.RelativeTimeFormat('en');
  if (hours < 1) return 'within the hour';
  return hours < 48 ? format.format(-hours, 'hour') : format.format(-Math.floor(hours / 24), 'day');
}
