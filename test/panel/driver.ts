import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Locator, Page } from 'playwright-core';
import { panelPage, type PanelBundle } from '../../src/export/page';
import type { HostMessage, PanelMessage, View, ViewLocation, ViewRequest } from '../../src/protocol';
import { LineIndex } from '../../src/text/line-index';
import { type Project, uriOf } from './project';

const ORIGIN = 'http://127.0.0.1';

export interface PanelOptions {
  readonly width?: number;
  readonly height?: number;
  readonly theme?: 'light' | 'dark';
  readonly request?: Partial<ViewRequest>;
  /** Adds to the engine's view what only a warehouse or a baseline would give. */
  readonly amend?: (view: View, request: ViewRequest) => View;
}

export function readBundle(dist: string): PanelBundle {
  const read = (name: string) => readFileSync(join(dist, 'webview', name), 'utf8');
  return { script: read('main.js'), style: read('panel.css'), worker: read('worker.js') };
}

/** The built panel in a browser, under its own security policy, with this class in the extension's place. */
export class PanelDriver {
  readonly messages: PanelMessage[] = [];
  /** Script errors, breaches of the security policy, and requests for anything but the bundle. */
  readonly faults: string[] = [];
  request: ViewRequest;
  private answering: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly page: Page,
    public project: Project,
    private readonly options: PanelOptions,
  ) {
    this.request = { kind: 'query', uri: uriOf(project.path), ...options.request };
  }

  static async open(browser: Browser, bundle: PanelBundle, project: Project, options: PanelOptions = {}) {
    const { width = 1400, height = 900, theme = 'light' } = options;
    const page = await browser.newPage({ viewport: { width, height }, colorScheme: theme });
    const driver = new PanelDriver(page, project, options);
    await driver.serve(bundle);
    await page.goto(`${ORIGIN}/`);
    await driver.settle();
    return driver;
  }

  card(name: string): Locator {
    return this.page.locator(`.card[data-name=${JSON.stringify(name)}]`);
  }

  column(card: string, name: string): Locator {
    return this.card(card).locator(`.column[data-name=${JSON.stringify(name)}]`);
  }

  action(name: string, within: Locator | Page = this.page): Locator {
    return within.locator(`[data-action="${name}"]`).first();
  }

  names(selector: string): Promise<(string | null)[]> {
    return this.page
      .locator(selector)
      .evaluateAll((nodes) => nodes.map((node) => node.getAttribute('data-name')).sort());
  }

  /** Clicks something, or the toolbar's buttons and menu items by name. */
  async click(...targets: (Locator | string)[]): Promise<void> {
    for (const target of targets) {
      await (typeof target === 'string' ? this.page.locator(`button[data-action="${target}"]`) : target).click();
      await this.settle();
    }
  }

  selectCard(name: string): Promise<void> {
    return this.click(this.card(name).locator('.name'));
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  async search(text: string): Promise<void> {
    await this.click('search');
    await this.page.keyboard.insertText(text);
    await this.press('Enter');
  }

  async type(from: string, to: string): Promise<void> {
    this.project.edit(from, to);
    await this.refresh();
    await this.settle();
  }

  async turnTo(project: Project): Promise<void> {
    this.project = project;
    this.request = { kind: this.request.kind, uri: uriOf(project.path) };
    await this.refresh();
    await this.settle();
  }

  /** Puts the editor's cursor where `|` stands in a piece of the open file. */
  async putCursor(marked: string): Promise<void> {
    const text = this.project.text();
    const position = new LineIndex(text).positionAt(text.indexOf(marked.replace('|', '')) + marked.indexOf('|'));
    await this.send({ type: 'cursor', uri: uriOf(this.project.path), position });
    await this.settle();
  }

  last<Type extends PanelMessage['type']>(type: Type) {
    return this.messages.findLast((message): message is Extract<PanelMessage, { type: Type }> => message.type === type);
  }

  /** The text that the editor was last asked to highlight. */
  revealed(): string {
    const { uri, range }: ViewLocation = this.last('reveal')!.location;
    const text = this.project.text(uri);
    const lines = new LineIndex(text);
    return text.slice(lines.offsetAt(range.start), lines.offsetAt(range.end));
  }

  /** Where each top-level card is on the screen. */
  positions(): Promise<Record<string, string>> {
    return this.page.locator('.card:not(.nested) > .body').evaluateAll((bodies) =>
      Object.fromEntries(
        bodies.map((body) => {
          const { x, y } = body.getBoundingClientRect();
          return [body.parentElement!.dataset.name, `${Math.round(x)},${Math.round(y)}`];
        }),
      ),
    );
  }

  async zoom(): Promise<number> {
    return parseInt((await this.action('zoom-reset').textContent())!);
  }

  layouts(where: 'worker' | 'page' = 'worker'): Promise<number> {
    return this.page.evaluate(`performance.getEntriesByName('layout in ${where}').length`);
  }

  send(message: HostMessage): Promise<void> {
    return this.page.evaluate((json) => {
      dispatchEvent(new MessageEvent('message', { data: JSON.parse(json) }));
    }, JSON.stringify(message));
  }

  /** Waits for every message to be answered, and for the answer to be drawn. */
  async settle(): Promise<void> {
    await this.page.evaluate('window.delivered');
    await this.answering;
    await this.page.waitForFunction(() => document.body.dataset.settled === 'true');
  }

  private refresh(): Promise<void> {
    const view = this.project.view(this.request);
    return this.send({ type: 'view', view: this.options.amend?.(view, this.request) ?? view, request: this.request });
  }

  private receive(message: PanelMessage): void {
    this.messages.push(message);
    if (message.type !== 'ready' && message.type !== 'request') return;
    this.request = message.request ?? this.request;
    this.answering = this.refresh();
  }

  private async serve({ script, style, worker }: PanelBundle): Promise<void> {
    const addresses = { scriptUri: '/main.js', styleUri: '/panel.css', workerUri: '/worker.js' };
    const files: Record<string, { contentType: string; body: string }> = {
      '/': { contentType: 'text/html', body: panelPage({ cspSource: ORIGIN, nonce: 'test', ...addresses }) },
      '/main.js': { contentType: 'text/javascript', body: script },
      '/worker.js': { contentType: 'text/javascript', body: worker },
      '/panel.css': { contentType: 'text/css', body: style },
    };
    await this.page.route(/^https?:/, (route) => {
      const file = files[route.request().url().replace(ORIGIN, '')];
      if (!file) this.faults.push(`Requested ${route.request().url()}`);
      return file ? route.fulfill(file) : route.abort();
    });
    this.page.on('pageerror', (error) => this.faults.push(String(error.stack)));
    this.page.on('console', (message) => message.type() === 'error' && this.faults.push(message.text()));
    await this.page.exposeFunction('toHost', (json: string) => this.receive(JSON.parse(json)));
    await this.page.addInitScript(`window.acquireVsCodeApi = () => ({
      postMessage: (message) => { window.delivered = toHost(JSON.stringify(message)); },
      getState: () => JSON.parse(sessionStorage.state ?? 'null') ?? undefined,
      setState: (state) => { sessionStorage.state = JSON.stringify(state); },
    })`);
  }
}
