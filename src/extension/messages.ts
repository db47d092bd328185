import { CancellationError, window, type LogOutputChannel } from 'vscode';
import { messageOf } from '../support/unknown';

/** Notifications turn `[text](command:…)` into a link, and messages may quote names from the user's files. */
export function asPlainText(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

export function showInformation(message: string): void {
  void window.showInformationMessage(asPlainText(message));
}

export function showError(log: LogOutputChannel, error: unknown): void {
  if (error instanceof CancellationError) return;
  log.error(error instanceof Error ? error : String(error));
  void window.showErrorMessage(asPlainText(messageOf(error)), 'Show Log').then((choice) => choice && log.show());
}
