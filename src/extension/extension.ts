import { commands, window, type ExtensionContext } from 'vscode';
import type { App, Command } from './app';
import { ALL_COMMANDS } from './commands';
import { startServerWhenNeeded } from './documents';
import { Editors } from './editors';
import { showError } from './messages';
import { LineagePanel } from './panel/lineage-panel';
import { Server } from './server';
import { ALL_VIEWS } from './views';

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel('Headwater', { log: true });
  const server = new Server(context.asAbsolutePath('dist/server.js'), log);
  const editors = new Editors();
  const panel = new LineagePanel({ context, log, server, editors });
  const app: App = { context, log, server, editors, panel };
  running = server;

  context.subscriptions.push(
    log,
    editors,
    panel,
    ...ALL_COMMANDS.map((command) =>
      commands.registerCommand(command.id, (argument: unknown) => runCommand(app, command, argument)),
    ),
    ...ALL_VIEWS.flatMap((register) => register(app)),
    startServerWhenNeeded(server),
  );
}

export async function deactivate(): Promise<void> {
  await running?.dispose();
}

async function runCommand(app: App, command: Command, argument: unknown): Promise<void> {
  try {
    await command.run(app, argument);
  } catch (error) {
    showError(app.log, error);
  }
}
