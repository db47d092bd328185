import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  LSPErrorCodes,
  ResponseError,
  TextDocuments,
  type CancellationToken,
  type Connection,
  type InitializeParams,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { UserError, type Service } from '../features';
import type { InitializationOptions, Requests, ServerNotifications, Settings } from '../protocol';
import { messageOf } from '../support/unknown';
import { Folders } from './folders';
import { Indexer } from './indexer';

export type Handler = (server: Server) => ServerCapabilities;

/**
 * `changed`: text, files or settings changed just now. `progress`: a slice of indexing ended.
 * `paused`: typing has paused, whether or not indexing has ended. `settled`: nothing is left to index.
 * `git`: HEAD or a branch moved.
 */
type ServerEvent = 'initialized' | 'changed' | 'progress' | 'paused' | 'settled' | 'git';

/** The state that handlers share, and the guard that keeps one's failure from the rest. */
export class Server {
  readonly options: InitializationOptions;
  readonly documents = new TextDocuments(TextDocument);
  readonly folders: Folders;
  readonly indexer: Indexer;
  /** Requests wait for this: the settings have been read and the folders opened. */
  ready: Promise<void> = Promise.resolve();
  private readonly listeners = new Map<ServerEvent, (() => unknown)[]>();

  constructor(
    readonly connection: Connection,
    readonly client: InitializeParams,
  ) {
    const options: unknown = client.initializationOptions;
    this.options = typeof options === 'object' && options !== null ? options : {};
    this.folders = new Folders(this.options.commands === true, (message) => this.warn(message));
    this.indexer = new Indexer(this);
  }

  on(event: ServerEvent, listener: () => unknown): void {
    this.listeners.set(event, [...(this.listeners.get(event) ?? []), listener]);
  }

  emit(event: ServerEvent): void {
    for (const listener of this.listeners.get(event) ?? []) this.attempt(event, listener);
  }

  /** Call after any change to a workspace. */
  changed(): void {
    this.indexer.restart();
    this.emit('changed');
  }

  /** Runs work that nobody waits for, and logs its failure. */
  attempt(what: string, work: () => unknown): void {
    try {
      const result = work();
      if (result instanceof Promise) result.catch((error: unknown) => this.logFailure(what, error));
    } catch (error) {
      this.logFailure(what, error);
    }
  }

  /** Answers a standard request about a file. A failure is logged and answered with null, so the user sees no pop-up. */
  async answer<Result>(
    uri: string,
    token: CancellationToken,
    run: (service: Service, settings: Settings) => Result,
  ): Promise<Result | null> {
    await this.ready;
    if (token.isCancellationRequested) throw cancelled();
    try {
      const { service, settings } = this.folders.of(uri);
      return run(service, settings);
    } catch (error) {
      this.logFailure(`A request about ${uri}`, error);
      return null;
    }
  }

  /** Serves one of the protocol's own requests. A failure reaches the client with its message. */
  onRequest<Method extends keyof Requests>(
    method: Method,
    run: (
      params: Requests[Method]['params'],
      token: CancellationToken,
    ) => Requests[Method]['result'] | Promise<Requests[Method]['result']>,
  ): void {
    this.connection.onRequest(
      method,
      async (params: Requests[Method]['params'], token: CancellationToken): Promise<unknown> => {
        await this.ready;
        if (token.isCancellationRequested) throw cancelled();
        try {
          return await run(params, token);
        } catch (error) {
          if (!(error instanceof UserError)) this.logFailure(method, error);
          throw new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
        }
      },
    );
  }

  notify<Method extends keyof ServerNotifications>(method: Method, params: ServerNotifications[Method]): void {
    this.attempt(method, () => this.connection.sendNotification(method, params));
  }

  warn(message: string): void {
    this.attempt('A warning', () =>
      this.connection.sendNotification('window/showMessage', { type: 2, message: `Headwater: ${message}` }),
    );
  }

  logFailure(what: string, error: unknown): void {
    this.connection.console.error(
      `${what} failed: ${error instanceof Error ? (error.stack ?? error.message) : String(error)}`,
    );
  }
}

function cancelled(): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.');
}
