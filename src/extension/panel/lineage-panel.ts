import type { Disposable } from 'vscode';
import { Uri, ViewColumn, window, type WebviewPanel } from 'vscode';
import type { ExportFormat, ViewRequest } from '../../protocol';
import type { App } from '../app';
import { PanelSession } from './panel-session';

const VIEW_TYPE = 'headwater.lineage';

export type PanelServices = Omit<App, 'panel'>;

/** The window's one lineage panel, whether or not it is open. */
export class LineagePanel {
  private session: PanelSession | undefined;
  private readonly serializer: Disposable;

  constructor(private readonly services: PanelServices) {
    this.serializer = window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel) => {
        if (this.session) panel.dispose();
        else this.attach(panel);
      },
    });
  }

  /** Opens the panel beside the editor, which keeps the focus. */
  show(request: ViewRequest): void {
    const session = this.session ?? this.attach(createPanel());
    session.show(request);
  }

  get isOpen(): boolean {
    return this.session !== undefined;
  }

  export(format: ExportFormat): void {
    this.session?.export(format);
  }

  /** Shows work in progress in the panel. No message means that it has ended. */
  setBusy(message?: string): void {
    this.session?.post({ type: 'busy', message });
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private attach(panel: WebviewPanel): PanelSession {
    const icon = (name: string): Uri => Uri.joinPath(this.services.context.extensionUri, 'media', name);
    panel.iconPath = { light: icon('lineage-light.svg'), dark: icon('lineage-dark.svg') };
    panel.onDidDispose(() => (this.session = undefined));
    return (this.session = new PanelSession(panel, this.services));
  }
}

function createPanel(): WebviewPanel {
  const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
  return window.createWebviewPanel(VIEW_TYPE, 'Lineage', place, { retainContextWhenHidden: true });
}
