import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type ClientCapabilities,
  type Diagnostic,
  type Hover,
  type Position,
} from 'vscode-languageserver/node';
import { builtFolder } from './build';

export interface ClientOptions {
  readonly folders?: readonly string[];
  /** None by default, like the plainest client. */
  readonly capabilities?: ClientCapabilities;
  readonly initializationOptions?: unknown;
  /** Answers `workspace/configuration`. */
  readonly configuration?: (scopeUri: string | undefined) => unknown;
  readonly env?: NodeJS.ProcessEnv;
  readonly nodeArguments?: readonly string[];
}

export type LspClient = Awaited<ReturnType<typeof startClient>>;

export const fileUri = (...parts: string[]) => pathToFileURL(join(...parts)).href;

/** Starts `headwater lsp` and speaks to it over standard input and output. */
export async function startClient({ folders = [], capabilities = {}, ...options }: ClientOptions = {}) {
  const cli = join(await builtFolder(), 'cli.js');
  const child = spawn(process.execPath, [...(options.nodeArguments ?? []), cli, 'lsp'], {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, ...options.env },
  });
  const exited = new Promise<number | null>((resolve) => child.on('exit', resolve));
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const diagnostics = new Map<string, Diagnostic[]>();
  const versions = new Map<string, number>();
  /** Every message from the server, in order. */
  const received: { method: string; params: unknown }[] = [];

  connection.onNotification((method, params) => {
    received.push({ method, params });
    if (method !== 'textDocument/publishDiagnostics') return;
    const published = params as { uri: string; diagnostics: Diagnostic[] };
    diagnostics.set(published.uri, published.diagnostics);
  });
  connection.onUnhandledProgress((params) => received.push({ method: '$/progress', params }));
  connection.onRequest((method, params) => {
    received.push({ method, params });
    if (method !== 'workspace/configuration') return null;
    return (params as { items: { scopeUri?: string }[] }).items.map(
      ({ scopeUri }) => options.configuration?.(scopeUri) ?? null,
    );
  });
  connection.listen();

  const request = <Result>(method: string, params: object = {}) => connection.sendRequest<Result>(method, params);
  const notify = (method: string, params: object) => void connection.sendNotification(method, params);
  const change = (uri: string, contentChanges: object[]) => {
    versions.set(uri, versions.get(uri)! + 1);
    notify('textDocument/didChange', { textDocument: { uri, version: versions.get(uri) }, contentChanges });
  };
  const initialized = await request<{ capabilities: Record<string, unknown> }>('initialize', {
    processId: process.pid,
    rootUri: folders[0] ? fileUri(folders[0]) : null,
    workspaceFolders:
      folders.length > 1 ? folders.map((folder) => ({ uri: fileUri(folder), name: folder })) : undefined,
    capabilities,
    initializationOptions: options.initializationOptions,
  });
  notify('initialized', {});

  return {
    capabilities: initialized.capabilities,
    pid: child.pid!,
    diagnostics,
    request,
    notify,
    received: <Params>(method: string) =>
      received.filter((one) => one.method === method).map(({ params }) => params as Params),
    open(uri: string, text: string, languageId = 'sql') {
      versions.set(uri, 1);
      notify('textDocument/didOpen', { textDocument: { uri, languageId, version: 1, text } });
    },
    edit: (uri: string, start: Position, end: Position, text: string) => change(uri, [{ range: { start, end }, text }]),
    replace: (uri: string, text: string) => change(uri, [{ text }]),
    close: (uri: string) => notify('textDocument/didClose', { textDocument: { uri } }),
    async hover(uri: string, line: number, character: number) {
      const hover = await request<Hover | null>('textDocument/hover', {
        textDocument: { uri },
        position: { line, character },
      });
      return hover && (hover.contents as { value: string }).value;
    },
    /** Resolves to the server's exit code. */
    async stop() {
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      const code = await exited;
      connection.dispose();
      return code;
    },
  };
}
