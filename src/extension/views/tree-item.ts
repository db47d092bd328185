import { ThemeColor, ThemeIcon, TreeItemCollapsibleState, type TreeItem } from 'vscode';
import type * as protocol from '../../protocol';

const COLOURS = {
  error: 'problemsErrorIcon.foreground',
  warning: 'problemsWarningIcon.foreground',
  info: 'problemsInfoIcon.foreground',
};

type Item = Omit<protocol.ImpactRow, 'children'> & { readonly children?: unknown };

export interface Row<Shown extends Item> {
  /** The labels from the top down, so that a refresh keeps what is expanded. */
  readonly id: string;
  readonly item: Shown;
}

export function getTreeItem({ id, item }: Row<Item>): TreeItem {
  const openState = item.expanded ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
  return {
    id,
    label: item.label,
    description: item.description,
    tooltip: item.tooltip,
    iconPath:
      item.icon === undefined ? undefined : new ThemeIcon(item.icon, item.tone && new ThemeColor(COLOURS[item.tone])),
    collapsibleState: item.children ? openState : TreeItemCollapsibleState.None,
    command: item.location && { command: 'headwater.revealLocation', title: 'Open', arguments: [item.location] },
  };
}
