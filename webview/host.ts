import type { View } from '../src/protocol/views';
import type { HostMessage, PanelMessage } from '../src/protocol/views-messages';

/** What the page runs in: the editor, or a browser that has opened an exported file. */
export interface Host {
  readonly isEditor: boolean;
  readonly workerScript: Promise<string>;
  post(message: PanelMessage): void;
  listen(receive: (message: HostMessage) => void): void;
  loadState(): unknown;
  saveState(state: unknown): void;
}

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export function connect(): Host {
  const exported = document.getElementById('exported')?.textContent;
  return exported ? exportedFile(JSON.parse(exported) as { view: View; worker: string }) : editor();
}

function editor(): Host {
  const api = acquireVsCodeApi();
  return {
    isEditor: true,
    workerScript: fetch(document.currentScript?.dataset.worker ?? '').then((response) => response.text()),
    post: (message) => api.postMessage(message),
    listen: (receive) => addEventListener('message', (event: MessageEvent<HostMessage>) => receive(event.data)),
    loadState: () => api.getState(),
    saveState: (state) => api.setState(state),
  };
}

function exportedFile({ view, worker }: { view: View; worker: string }): Host {
  return {
    isEditor: false,
    workerScript: Promise.resolve(worker),
    post(message) {
      if (message.type === 'copy') void navigator.clipboard.writeText(message.text);
      if (message.type === 'openUrl') open(message.url, '_blank', 'noopener,noreferrer');
      if (message.type === 'save') download(message);
    },
    listen: (receive) => receive({ type: 'view', view, request: { kind: view.kind } }),
    loadState: () => undefined,
    saveState: () => undefined,
  };
}

function download({ fileName, content, encoding }: Extract<PanelMessage, { type: 'save' }>): void {
  const bytes = encoding === 'base64' ? Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0)) : content;
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = fileName;
  link.click();
}
