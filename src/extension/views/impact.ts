import { commands, EventEmitter, StatusBarAlignment, ThemeColor, window, type StatusBarItem } from 'vscode';
import type { ImpactRow, ImpactView } from '../../protocol';
import { messageOf } from '../../support/unknown';
import type { RegisterView } from '../app';
import { coalesced } from '../coalesce';
import { getTreeItem, type Row } from './tree-item';

export const IMPACT_VIEW = 'headwater.impact';
/** Just right of the editor's own count of problems. */
const PRIORITY = 49;

/** What the edits affect: a tree grouped by verdict, and its summary in the status bar. */
export const impact: RegisterView = ({ server, editors, log }) => {
  const changed = new EventEmitter<void>();
  let shown: ImpactView | undefined;
  const getChildren = (parent?: Row<ImpactRow>): Row<ImpactRow>[] =>
    ((parent ? parent.item.children : shown?.rows) ?? []).map((row, index) => ({
      id: `${parent?.id ?? ''}/${parent ? index : ''}${row.label}`,
      item: row,
    }));
  const tree = window.createTreeView<Row<ImpactRow>>(IMPACT_VIEW, {
    treeDataProvider: { onDidChangeTreeData: changed.event, getChildren, getTreeItem },
  });
  const status = window.createStatusBarItem('impact', StatusBarAlignment.Left, PRIORITY);
  status.name = 'Headwater Impact';
  status.command = `${IMPACT_VIEW}.focus`;

  const refresh = coalesced(
    async () => {
      if (!server.isStarted && !tree.visible) return;
      const view = await server.request('headwater/impact', { uri: editors.current?.document.uri.toString() });
      if (JSON.stringify(view) === JSON.stringify(shown)) return;
      shown = view;
      const breaks = view.state === 'supposed' ? 0 : (view.counts.breaks ?? 0);
      tree.message = view.headline;
      tree.description = view.state === 'supposed' ? 'what if' : view.state === 'stale' ? 'stale' : undefined;
      tree.badge = breaks > 0 ? { value: breaks, tooltip: view.headline } : undefined;
      display(status, view);
      changed.fire();
      await commands.executeCommand('setContext', 'headwater.supposing', view.state === 'supposed');
    },
    (error) => log.warn(`The impact view could not be updated: ${messageOf(error)}`),
  );
  return [
    changed,
    tree,
    status,
    server.onDidChange(refresh),
    tree.onDidChangeVisibility(refresh),
    window.onDidChangeActiveTextEditor(refresh),
  ];
};

function display(status: StatusBarItem, { counts, changes, state, headline }: ImpactView): void {
  const { breaks = 0, blocked = 0, rows = 0, values = 0, shape = 0, unknown = 0 } = counts;
  if (changes + breaks + unknown === 0) return status.hide();
  const parts = [
    breaks > 0 && `${breaks} broken`,
    blocked > 0 && `${blocked} blocked`,
    rows + values + shape > 0 && `${rows + values + shape} affected`,
    unknown > 0 && `${unknown} unchecked`,
  ];
  const summary = parts.filter(Boolean).join(', ') || 'none in what was checked';
  status.text =
    state === 'supposed'
      ? `$(beaker) What if: ${summary}`
      : `$(pulse) Impact: ${summary}${state === 'stale' ? ' (stale)' : ''}`;
  status.tooltip = `${headline}\nClick for the details, and for what was not checked.`;
  status.backgroundColor =
    breaks > 0 && state === 'current' ? new ThemeColor('statusBarItem.errorBackground') : undefined;
  status.show();
}
