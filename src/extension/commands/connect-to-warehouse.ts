import { window, type QuickPickItem } from 'vscode';
import { connectionText } from '../../export/warehouse-text';
import type { ConnectionReport } from '../../protocol';
import type { App, Command } from '../app';
import { asPlainText, showInformation } from '../messages';
import { showWarehouseReport } from '../views/warehouse-report';
import { chooseConnections, chosenConnections, connectionsOf, splitPassword } from '../warehouse/connections';
import { runJob } from '../warehouse/jobs';
import { ConnectionSecrets, TYPED_AHEAD } from '../warehouse/secrets';

export const connectToWarehouse: Command = {
  id: 'headwater.connectToWarehouse',
  run: async (app) => void (await connect(app)),
};

export const disconnectWarehouse: Command = {
  id: 'headwater.disconnectWarehouse',
  async run(app) {
    const connections = connectionsOf(app);
    if (connections.length === 0) return showInformation('No warehouse is connected.');
    const connection = await window.showQuickPick(connections, { title: 'Disconnect, and Forget Its Secrets' });
    if (connection === undefined) return;
    await new ConnectionSecrets(app.context.secrets, connection).forget();
    await chooseConnections(
      app,
      chosenConnections(app).filter((other) => other !== connection),
    );
    const stays = connectionsOf(app).includes(connection)
      ? ' It is still in the headwater.warehouse.connections setting.'
      : '';
    showInformation(`Forgot ${connection}.${stays} What was fetched stays in .headwater/.`);
  },
};

/** Offers the user's profiles, tests the chosen one and keeps it for this workspace. */
export async function connect(app: App): Promise<string | undefined> {
  const connection = await pickConnection(app);
  if (connection === undefined) return undefined;
  const report = await runJob(app, 'test', { connection }, `Testing ${connection}`);
  await chooseConnections(app, [...chosenConnections(app), connection]);
  void announce(report);
  return connection;
}

async function pickConnection(app: App): Promise<string | undefined> {
  const { profiles, problems } = await runJob(app, 'profiles', {});
  for (const problem of problems) void window.showWarningMessage(asPlainText(problem));
  const connected = connectionsOf(app);
  const byUrl = { label: 'PostgreSQL URL…', detail: 'postgres://USER@HOST:PORT/DATABASE' };
  const items: QuickPickItem[] = [
    ...profiles
      .toSorted((a, b) => Number(b.isDefault) - Number(a.isDefault))
      .map(({ id, detail, origin }) => ({
        label: id,
        description: connected.includes(id) ? `${detail} (connected)` : detail,
        detail: `From ${origin}`,
      })),
    ...connected
      .filter((id) => !profiles.some((profile) => profile.id === id))
      .map((label) => ({ label, description: '(connected)' })),
    byUrl,
  ];
  const placeHolder = "From Snowflake's connections.toml, ~/.databrickscfg and PostgreSQL's service file and variables";
  const choice = await window.showQuickPick(items, {
    title: 'Connect to Warehouse',
    placeHolder,
    ignoreFocusOut: true,
  });
  return choice === byUrl ? askForUrl(app) : choice?.label;
}

async function askForUrl({ context }: App): Promise<string | undefined> {
  const url = await window.showInputBox({
    title: 'PostgreSQL URL',
    prompt: "A password in it goes to the editor's secret storage. Without one, you are asked if the server wants it.",
    placeHolder: 'postgres://reader@localhost:5432/shop?sslmode=require',
    ignoreFocusOut: true,
    validateInput: (text) => (/^\s*postgres(ql)?:\/\//.test(text) ? undefined : 'It should start with postgres://'),
  });
  if (url === undefined) return undefined;
  const { connection, password } = splitPassword(url.trim());
  if (password) await new ConnectionSecrets(context.secrets, connection).set({ [TYPED_AHEAD]: password });
  return connection;
}

async function announce(report: ConnectionReport): Promise<void> {
  const { sources, identity } = report;
  const readable = sources.filter(({ state }) => state === 'readable').length;
  const message = `Connected as ${identity}. This role can read ${readable} of ${sources.length} sources.`;
  const choice = await window.showInformationMessage(
    asPlainText(message),
    readable < sources.length ? 'Show Grants' : 'Show Sources',
  );
  if (choice) await showWarehouseReport(connectionText(report));
}
