import { randomUUID } from 'node:crypto';
import { Disposable, Uri, workspace, type TextEditor, type WebviewPanel } from 'vscode';
import { panelPage } from '../../export/page';
import type { ExportFormat, HostMessage, IndexStatus, PanelMessage, View, ViewRequest } from '../../protocol';
import { messageOf } from '../../support/unknown';
import { coalesced } from '../coalesce';
import { fromPosition, isSameUri, toRange } from '../convert';
import { isServed, isSqlDocument } from '../documents';
import { showError } from '../messages';
import { runPanelAction } from './actions';
import type { PanelServices } from './lineage-panel';

const TYPING_PAUSE_MS = 120;

/** One open panel: holds what it asked to see, and keeps that in step with the editor and the server. */
export class PanelSession {
  private request: ViewRequest | undefined;
  private view: View | undefined;
  /** The last view sent, as JSON, so that the page is not disturbed by one that is the same. */
  private sent: string | undefined;
  /** The page cannot select what is under the cursor until it has the picture. */
  private owesCursor = false;
  private cursor: Extract<HostMessage, { type: 'cursor' }> | undefined;
  private isPinned = false;
  private isReady = false;
  private typingTimer: NodeJS.Timeout | undefined;
  private readonly refresh = coalesced(
    () => this.sendView(),
    (error) => this.reportFailure(error),
  );

  constructor(
    private readonly panel: WebviewPanel,
    private readonly services: PanelServices,
  ) {
    const { server, editors, log } = services;
    const listeners = Disposable.from(
      panel.webview.onDidReceiveMessage((message: PanelMessage) =>
        this.receive(message).catch((error: unknown) => showError(log, error)),
      ),
      panel.onDidChangeViewState(this.refresh),
      server.onDidChange(this.refresh),
      server.on('headwater/indexStatus', (status) => this.post({ type: 'busy', message: indexingMessage(status) })),
      editors.onDidMove((editor) => this.follow(editor).catch((error: unknown) => log.warn(messageOf(error)))),
      workspace.onDidChangeTextDocument(({ document }) => this.afterEdit(document.uri)),
    );
    panel.onDidDispose(() => {
      this.isReady = false;
      listeners.dispose();
      clearTimeout(this.typingTimer);
      editors.clearHighlight();
    });
    this.loadPage();
  }

  show(request: ViewRequest): void {
    this.panel.reveal(undefined, true);
    this.owesCursor = request.position !== undefined;
    this.ask(request);
  }

  export(format: ExportFormat): void {
    this.panel.reveal(undefined, true);
    this.post({ type: 'export', format });
  }

  post(message: HostMessage): void {
    if (message.type === 'cursor') this.cursor = message;
    if (this.isReady) void this.panel.webview.postMessage(message);
  }

  private loadPage(): void {
    const { webview } = this.panel;
    const folder = Uri.joinPath(this.services.context.extensionUri, 'dist', 'webview');
    const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(folder, name)).toString();
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = panelPage({
      cspSource: webview.cspSource,
      nonce: randomUUID().replaceAll('-', ''),
      scriptUri: address('main.js'),
      styleUri: address('panel.css'),
      workerUri: address('worker.js'),
    });
  }

  private async receive(message: PanelMessage): Promise<void> {
    switch (message.type) {
      case 'ready':
        this.isReady = true;
        this.pin(message.pinned ?? this.isPinned);
        return this.ask(this.request ?? message.request ?? this.requestForCurrentEditor());
      case 'request':
        return this.ask(this.keepingColumn(message.request));
      case 'pin':
        this.pin(message.pinned);
        return this.services.editors.current && this.follow(this.services.editors.current);
      case 'reveal':
        return this.services.editors.reveal(message.location, { focus: message.focus, avoid: this.panel.viewColumn });
      default:
        return runPanelAction(this.services, message);
    }
  }

  /** Turning from a query to its pipeline goes on with the column at the cursor, now across files. */
  private keepingColumn(request: ViewRequest): ViewRequest {
    const { cursor } = this;
    const isTurn = this.request?.kind === 'query' && request.kind === 'pipeline' && request.anchor === undefined;
    if (!isTurn || !cursor || !isSameUri(cursor.uri, request.uri)) return request;
    this.owesCursor = true;
    return { ...request, position: cursor.position, tracePosition: true };
  }

  private pin(pinned: boolean): void {
    this.isPinned = pinned;
    // A position would drift into another statement as the text above it is edited.
    if (pinned && this.request) this.request = { ...this.request, statement: this.view?.statement };
    this.post({ type: 'pinned', pinned });
  }

  private ask(request: ViewRequest): void {
    this.request = request;
    this.sent = undefined;
    this.refresh();
  }

  private requestForCurrentEditor(): ViewRequest {
    return { kind: 'query', uri: this.services.editors.current?.document.uri.toString() };
  }

  private async follow(editor: TextEditor): Promise<void> {
    const { request } = this;
    const uri = editor.document.uri.toString();
    const position = fromPosition(editor.selection.active);
    if (!request) return;
    if (isSameUri(uri, request.uri)) {
      const leftStatement = !this.isPinned && this.isInAnotherStatement(editor);
      if (!leftStatement) return this.post({ type: 'cursor', uri, position });
      this.owesCursor = true;
      return this.ask({ ...request, statement: undefined, position });
    }
    if (this.isPinned || !(await this.hasLineage(editor))) return this.post({ type: 'cursor', uri, position });
    this.owesCursor = true;
    this.ask({ kind: request.kind, impact: request.impact, whole: request.whole, uri, position });
  }

  private isInAnotherStatement({ selection }: TextEditor): boolean {
    if (this.view?.kind !== 'query') return false;
    const index = this.view.statements?.findIndex(({ location }) => toRange(location.range).contains(selection.active));
    return index !== undefined && index >= 0 && index !== this.view.statement;
  }

  private async hasLineage({ document }: TextEditor): Promise<boolean> {
    if (isSqlDocument(document)) return true;
    if (!isServed(document)) return false;
    const status = await this.services.server.request('headwater/fileStatus', { uri: document.uri.toString() });
    return status !== null && this.services.editors.current?.document === document;
  }

  /** A pipeline waits for the server's word that the index has settled; one file's picture need not. */
  private afterEdit(uri: Uri): void {
    if (!this.request || this.request.kind === 'pipeline' || !isSameUri(uri.toString(), this.request.uri)) return;
    clearTimeout(this.typingTimer);
    this.typingTimer = setTimeout(() => {
      const editor = this.services.editors.current;
      if (this.request && !this.isPinned && editor?.document.uri.toString() === uri.toString()) {
        this.request = { ...this.request, statement: undefined, position: fromPosition(editor.selection.active) };
      }
      this.refresh();
    }, TYPING_PAUSE_MS);
  }

  private async sendView(): Promise<void> {
    const { request } = this;
    if (!request || !this.isReady || !this.panel.visible) return;
    const view = await this.services.server.request('headwater/view', request);
    if (!this.isReady || request.uri !== this.request?.uri || request.kind !== this.request?.kind) return;
    this.view = view;
    const json = JSON.stringify([view, request]);
    if (json !== this.sent) this.post({ type: 'view', view, request });
    this.sent = json;
    if (this.owesCursor && request === this.request && request.uri && request.position) {
      this.owesCursor = false;
      // A cursor at the very start was put there by nobody, and selecting there would dim a picture just opened.
      const { uri, position } = request;
      if (position.line > 0 || position.character > 0) this.post({ type: 'cursor', uri, position });
    }
  }

  /** The page keeps its last picture, marked stale, until the server answers again. */
  private reportFailure(error: unknown): void {
    this.services.log.warn(`The panel could not be updated: ${messageOf(error)}`);
    const { request } = this;
    if (!request) return;
    const empty = { message: 'The lineage could not be worked out.', remedy: messageOf(error), tone: 'error' } as const;
    const view = this.view ?? { kind: request.kind, key: '', title: '', cards: [], edges: [], empty };
    this.sent = undefined;
    this.post({ type: 'view', view: { ...view, broken: messageOf(error) }, request });
  }
}

function indexingMessage({ indexing, done, total }: IndexStatus): string | undefined {
  return indexing ? `Indexing ${done} of ${total} files` : undefined;
}
