import { EventEmitter, workspace } from 'vscode';
import { SETTINGS_SECTION } from '../../protocol';
import type { App } from '../app';

const STATE_KEY = 'warehouse.connections';

export const connectionsChanged = new EventEmitter<void>();

/** Those chosen for this workspace, and those of the user's settings. Both live outside the repository. */
export function connectionsOf(app: App): string[] {
  const configured = userSetting('connections');
  const everywhere = Array.isArray(configured) ? configured.filter((item) => typeof item === 'string') : [];
  // A password does not belong in settings. It is ignored there, and asked for.
  return [...new Set([...chosenConnections(app), ...everywhere.map((item) => splitPassword(item).connection)])];
}

export function chosenConnections({ context }: App): string[] {
  return context.workspaceState.get(STATE_KEY, []);
}

export async function chooseConnections({ context }: App, connections: readonly string[]): Promise<void> {
  await context.workspaceState.update(STATE_KEY, [...new Set(connections)]);
  connectionsChanged.fire();
}

/** These settings have machine scope, so the editor ignores a repository's values for them. */
export function userSetting(key: 'connections' | 'compute' | 'historyDays'): unknown {
  return workspace.getConfiguration(SETTINGS_SECTION).get(`warehouse.${key}`);
}

/** Takes the password out of a URL, so that the rest can be stored and shown. */
export function splitPassword(url: string): { connection: string; password?: string } {
  let password: string | undefined;
  const take = (kept: string, text: string): string => {
    password = text.replace(/(?:%[\da-f]{2})+/gi, (escaped) =>
      Buffer.from(escaped.replaceAll('%', ''), 'hex').toString(),
    );
    return kept;
  };
  const connection = url
    .replace(/^(\w+:\/\/[^:@/]*):(.*)@/, (_, user: string, text: string) => take(`${user}@`, text))
    .replace(/([?&])password=([^&]*)&?/, (_, mark: string, text: string) => take(mark, text))
    .replace(/[?&]$/, '');
  return { connection, password };
}
