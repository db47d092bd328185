import { EventEmitter, window, type TextEditor } from 'vscode';
import type { TreeItem } from '../../protocol';
import { messageOf } from '../../support/unknown';
import type { RegisterView } from '../app';
import { isServed } from '../documents';
import { getTreeItem, type Row } from './tree-item';

/** The side-bar tree that walks upstream and downstream from the file being edited. */
export const lineageTree: RegisterView = ({ server, editors, log }) => {
  const changed = new EventEmitter<void>();
  const first = editors.current?.document;
  let uri = first && isServed(first) ? first.uri.toString() : undefined;

  const getChildren = async (parent?: Row<TreeItem>): Promise<Row<TreeItem>[]> => {
    const params = parent ? parent.item.children : uri && { uri };
    const parentId = parent?.id ?? uri;
    if (!params || !server.isStarted) return [];
    try {
      const items = await server.request('headwater/tree', params);
      return items.map((item, index) => ({ id: `${parentId}/${index}:${item.label.replace(/ \(\d+\)$/, '')}`, item }));
    } catch (error) {
      log.warn(`The lineage tree could not be updated: ${messageOf(error)}`);
      return [];
    }
  };
  const follow = ({ document }: TextEditor): void => {
    if (document.uri.toString() === uri || !isServed(document)) return;
    uri = document.uri.toString();
    changed.fire();
  };

  const treeDataProvider = { onDidChangeTreeData: changed.event, getChildren, getTreeItem };
  return [
    changed,
    window.createTreeView<Row<TreeItem>>('headwater.lineage', { treeDataProvider, showCollapseAll: true }),
    editors.onDidMove(follow),
    server.onDidChange(() => changed.fire()),
  ];
};
