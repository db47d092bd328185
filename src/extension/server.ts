import {
  commands,
  Disposable,
  EventEmitter,
  window,
  workspace,
  type CancellationToken,
  type LogOutputChannel,
} from 'vscode';
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  TransportKind,
  type CloseHandlerResult,
} from 'vscode-languageclient/node';
import {
  COMMANDS,
  SETTINGS_SECTION,
  type ClientNotifications,
  type InitializationOptions,
  type Requests,
  type ServerNotifications,
} from '../protocol';
import { messageOf } from '../support/unknown';
import { DOCUMENT_SELECTOR } from './documents';
import { NODE_FLAGS } from './node-flags';

const MOST_CRASHES = 5;
const CRASH_WINDOW_MS = 3 * 60_000;

/** The language server's process. It starts when first needed, and again after a crash. */
export class Server {
  private client: LanguageClient | undefined;
  private crashTimes: number[] = [];
  private readonly methods = new Set<string>();
  private readonly notifications = new EventEmitter<{ method: string; params: unknown }>();
  private readonly started = new EventEmitter<void>();
  private readonly changed = new EventEmitter<void>();
  private readonly trustListener = workspace.onDidGrantWorkspaceTrust(() => {
    if (this.isStarted) this.notify('headwater/trustChanged', { trusted: true });
  });

  /** A new process is ready. It knows the open documents and the settings, and nothing else that it was told. */
  readonly onDidStart = this.started.event;
  /** Whatever is on show may be out of date. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly module: string,
    private readonly log: LogOutputChannel,
  ) {
    this.on('headwater/changed', () => this.changed.fire());
  }

  get isStarted(): boolean {
    return this.client !== undefined;
  }

  start(): void {
    this.running().catch((error: unknown) => this.log.error(messageOf(error)));
  }

  async restart(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    this.crashTimes = [];
    // A server that hangs cannot answer the request to stop, and is then killed.
    await client?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
    await this.running();
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]['params'],
    token?: CancellationToken,
  ): Promise<Requests[Method]['result']> {
    const client = await this.running();
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  notify<Method extends keyof ClientNotifications>(method: Method, params: ClientNotifications[Method]): void {
    this.running()
      .then((client) => client.sendNotification(method, params))
      .catch((error: unknown) => this.log.warn(`${method}: ${messageOf(error)}`));
  }

  on<Method extends keyof ServerNotifications>(
    method: Method,
    listener: (params: ServerNotifications[Method]) => void,
  ): Disposable {
    if (!this.methods.has(method)) {
      this.methods.add(method);
      if (this.client) this.forward(this.client, method);
    }
    return this.notifications.event((message) => {
      if (message.method === method) listener(message.params as ServerNotifications[Method]);
    });
  }

  async dispose(): Promise<void> {
    Disposable.from(this.trustListener, this.notifications, this.started, this.changed).dispose();
    if (this.client?.isRunning()) await this.client.dispose();
  }

  private async running(): Promise<LanguageClient> {
    if (this.crashTimes.length >= MOST_CRASHES) {
      throw new Error('The language server has stopped. Run "Headwater: Restart Language Server".');
    }
    const client = (this.client ??= this.createClient());
    await client.start();
    return client;
  }

  private createClient(): LanguageClient {
    const run = { module: this.module, transport: TransportKind.ipc, options: { execArgv: NODE_FLAGS } };
    const debug = { ...run, options: { execArgv: [...NODE_FLAGS, '--inspect=6009'] } };
    const client = new (quietClientClass())(
      SETTINGS_SECTION,
      'Headwater',
      { run, debug },
      {
        documentSelector: DOCUMENT_SELECTOR,
        initializationOptions: (): InitializationOptions => ({ trusted: workspace.isTrusted, commands: true }),
        synchronize: { configurationSection: SETTINGS_SECTION },
        markdown: { isTrusted: { enabledCommands: Object.values(COMMANDS) } },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => this.afterCrash(),
        },
      },
    );
    for (const method of this.methods) this.forward(client, method);
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) return;
      this.started.fire();
      this.changed.fire();
    });
    return client;
  }

  private forward(client: LanguageClient, method: string): void {
    client.onNotification(method, (params: unknown) => this.notifications.fire({ method, params }));
  }

  private afterCrash(): CloseHandlerResult {
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_WINDOW_MS), now];
    if (this.crashTimes.length < MOST_CRASHES) return { action: CloseAction.Restart, handled: true };
    void this.offerRestart();
    return { action: CloseAction.DoNotRestart, handled: true };
  }

  private async offerRestart(): Promise<void> {
    const message = `Headwater's language server stopped ${MOST_CRASHES} times in a few minutes. The log says why.`;
    const choice = await window.showErrorMessage(message, 'Restart', 'Show Log');
    if (choice === 'Restart') await commands.executeCommand('headwater.restartServer');
    if (choice === 'Show Log') this.log.show();
  }
}

/**
 * The library announces each failed start in words of its own; here they go to the log, and `offerRestart` speaks.
 * A function, so that the library is not loaded before a server is wanted.
 */
function quietClientClass(): typeof LanguageClient {
  return class extends LanguageClient {
    override error(message: string, data?: unknown): void {
      super.error(message, data, false);
    }
  } as typeof LanguageClient;
}
