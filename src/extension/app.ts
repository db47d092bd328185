import type { Disposable, ExtensionContext, LogOutputChannel } from 'vscode';
import type { Editors } from './editors';
import type { LineagePanel } from './panel/lineage-panel';
import type { Server } from './server';

/** What every command and view is given. */
export interface App {
  readonly context: ExtensionContext;
  readonly log: LogOutputChannel;
  readonly server: Server;
  readonly editors: Editors;
  readonly panel: LineagePanel;
}

export interface Command {
  /** As in package.json. */
  readonly id: string;
  /** The argument is a Uri from a menu, an object from a lens or link, or nothing. An error that it throws is shown. */
  run(app: App, argument: unknown): Promise<void> | void;
}

/** Sets up something that stays on show, such as a tree or a status-bar item. */
export type RegisterView = (app: App) => Disposable[];
