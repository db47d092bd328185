import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { findCodeServer } from '../../../scripts/programs';
import { launchChromium } from '../chromium';
import { temporaryFolder, writeFiles, type Files } from '../temporary';
import { until } from '../until';
import { QUIET_SETTINGS } from './settings';

export interface SessionOptions {
  /** A folder to open. The workbench gets a copy. */
  readonly folder?: string;
  /** Files to write into the workspace, over those of `folder`. */
  readonly files?: Files;
  /** Runs on the workspace before it is opened, to commit it to git for instance. */
  readonly prepare?: (workspace: string) => void | Promise<void>;
  readonly vsix?: string;
  readonly settings?: Readonly<Record<string, unknown>>;
  /** Reaches the extension host and the language server. */
  readonly env?: NodeJS.ProcessEnv;
  /** Leaves workspace trust on, so that the folder opens in Restricted Mode. */
  readonly restricted?: boolean;
  /** The conda prefix of another code-server than the default one. */
  readonly codeServerPrefix?: string;
  readonly viewport?: { readonly width: number; readonly height: number };
  readonly scale?: number;
}

/** A code-server and a browser page on a throwaway profile. */
export interface Session {
  readonly page: Page;
  readonly workspace: string;
  /** HOME of the server; the editor's profile and logs are in its `data` folder. */
  readonly home: string;
  /** Errors from the browser's console. */
  readonly errors: readonly string[];
  /** Requests that tried to leave the machine. */
  readonly outsideRequests: readonly string[];
  /** Loads the workbench. The payload's values are paths on the server. */
  open(payload?: Readonly<Record<string, string>>): Promise<void>;
  close(): Promise<void>;
}

export async function startSession(options: SessionOptions): Promise<Session> {
  const home = temporaryFolder({
    'data/User/settings.json': JSON.stringify({ ...QUIET_SETTINGS, ...options.settings }),
  });
  const workspace = await createWorkspace(options);
  const server = await startServer(home, options);
  let browser: Browser | undefined;
  const close = async (): Promise<void> => {
    await browser?.close();
    server.stop();
  };
  try {
    browser = await launchChromium();
    const context = await browser.newContext({
      viewport: options.viewport ?? { width: 1400, height: 850 },
      deviceScaleFactor: options.scale ?? 1,
      colorScheme: 'dark',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    context.setDefaultTimeout(90_000);
    const page = await context.newPage();
    const open = async (paths: Readonly<Record<string, string>> = {}): Promise<void> => {
      const payload = Object.entries(paths).map(([key, path]) => [
        key,
        `vscode-remote://${server.host}${encodeURI(path)}`,
      ]);
      await page.goto(
        `http://${server.host}/?${new URLSearchParams({ folder: workspace, payload: JSON.stringify(payload) })}`,
      );
    };
    return { page, workspace, home, ...watch(page, server.host), open, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function createWorkspace({ folder, files = {}, prepare }: SessionOptions): Promise<string> {
  const workspace = join(temporaryFolder(), folder ? basename(resolve(folder)) : 'project');
  if (folder) cpSync(folder, workspace, { recursive: true });
  else mkdirSync(workspace);
  writeFiles(workspace, files);
  await prepare?.(workspace);
  return workspace;
}

async function startServer(home: string, options: SessionOptions): Promise<{ host: string; stop(): void }> {
  const command = findCodeServer(options.codeServerPrefix);
  if (!command) throw new Error('No code-server was found. Put it on PATH, or name its prefix in CODE_SERVER_PREFIX.');
  const env = {
    PATH: `${dirname(command.program)}${delimiter}${process.env.PATH}`,
    HOME: home,
    EXTENSIONS_GALLERY: '{}',
    ...options.env,
  };
  const profile = ['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')];
  const args = [...command.args, ...profile, '--disable-telemetry', '--disable-update-check'];
  if (options.vsix) execFileSync(command.program, [...args, '--install-extension', resolve(options.vsix)], { env });

  const serve = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy'];
  const trust = options.restricted ? [] : ['--disable-workspace-trust'];
  const server = spawn(command.program, [...args, ...serve, ...trust], { env, detached: true });
  const interrupt = (): never => process.exit(130);
  const stop = (): void => {
    process.off('exit', stop).off('SIGINT', interrupt).off('SIGTERM', interrupt);
    if (server.pid && server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
  };
  process.once('exit', stop).once('SIGINT', interrupt).once('SIGTERM', interrupt);

  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (data) => (log += data));
  try {
    const host = await until('code-server to listen', () => {
      if (server.exitCode !== null) throw new Error(`code-server stopped:\n${log}`);
      return /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(log)?.[1];
    });
    return { host, stop };
  } catch (error) {
    stop();
    throw error;
  }
}

function watch(page: Page, host: string): Pick<Session, 'errors' | 'outsideRequests'> {
  const errors: string[] = [];
  const outsideRequests: string[] = [];
  page.on('console', (message) => {
    if (message.type() === 'error') errors.push(`${message.text()} @ ${message.location().url}`);
  });
  page.on('pageerror', (error) => errors.push(String(error)));
  page.context().on('request', (request) => {
    const url = new URL(request.url());
    // Webview resources have a vscode-resource host name, but a local service worker answers them.
    const isLocal = url.host === host || url.host.includes('.vscode-resource.');
    if (url.protocol.startsWith('http') && !isLocal) outsideRequests.push(url.href);
  });
  return { errors, outsideRequests };
}
