import { commands, StatusBarAlignment, window, type StatusBarItem, type Uri } from 'vscode';
import type { FileStatus } from '../../protocol';
import { messageOf } from '../../support/unknown';
import type { RegisterView } from '../app';
import { coalesced } from '../coalesce';
import { isServed } from '../documents';

/** Just left of the editor's own items for the cursor, encoding and language. */
const PRIORITY = 101;

/** The dialect, the dbt target, and what could not be analysed, for the file being edited. */
export const statusBar: RegisterView = ({ server, editors, log }) => {
  const gaps = createItem('gaps', 'Headwater Gaps', 'headwater.showGaps', PRIORITY + 0.2);
  const dialect = createItem('dialect', 'Headwater SQL Dialect', 'headwater.pickDialect', PRIORITY + 0.1);
  const target = createItem('target', 'Headwater dbt Target', 'headwater.pickTarget', PRIORITY);

  const refresh = coalesced(
    async () => {
      const document = editors.current?.document;
      const uri = document && isServed(document) ? document.uri : undefined;
      const status =
        uri && server.isStarted ? await server.request('headwater/fileStatus', { uri: uri.toString() }) : null;
      display(dialect, status && describeDialect(status));
      display(gaps, status && describeGaps(status));
      display(target, status && describeTarget(status));
      if (uri) await enableMenus(uri, status);
    },
    (error) => log.warn(`The status bar could not be updated: ${messageOf(error)}`),
  );
  return [gaps, dialect, target, window.onDidChangeActiveTextEditor(refresh), server.onDidChange(refresh)];
};

interface Label {
  readonly text: string;
  readonly tooltip: string;
}

function describeDialect({ dialect }: FileStatus): Label {
  return {
    text: `$(database) ${dialect.label}`,
    tooltip: `Headwater reads this file as ${dialect.label}, chosen by ${dialect.reason}. Click to change.`,
  };
}

function describeGaps({ gaps }: FileStatus): Label | undefined {
  const [first] = gaps;
  return (
    first && {
      text: `$(question) ${gaps.length} not analysed`,
      tooltip: `Line ${first.range.start.line + 1}: ${first.message}\nClick to list the places where lineage may be missing.`,
    }
  );
}

function describeTarget({ dbt }: FileStatus): Label | undefined {
  return dbt && { text: `$(target) ${dbt.target}`, tooltip: `The dbt target of ${dbt.project}. Click to change.` };
}

/** Menus can tell a .sql file by its name, but only the server knows dbt models and code that holds SQL. */
async function enableMenus(uri: Uri, status: FileStatus | null): Promise<void> {
  const paths = [uri.fsPath, uri.path];
  await commands.executeCommand('setContext', 'headwater.sqlPaths', status ? paths : []);
  await commands.executeCommand('setContext', 'headwater.dbtPaths', status?.dbt ? paths : []);
}

function createItem(id: string, name: string, command: string, priority: number): StatusBarItem {
  const item = window.createStatusBarItem(id, StatusBarAlignment.Right, priority);
  item.name = name;
  item.command = command;
  return item;
}

function display(item: StatusBarItem, label: Label | null | undefined): void {
  if (!label) return item.hide();
  item.text = label.text;
  item.tooltip = label.tooltip;
  item.show();
}
