import { basename, dirname } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { packagedExtension } from '../build';
import { until } from '../until';
import { startSession, type Session, type SessionOptions } from './session';

interface Point {
  readonly x: number;
  readonly y: number;
}

/** For a step that is tried again when it fails. */
const ATTEMPT = { timeout: 5000 };

/** Opens a real VS Code workbench with the packaged extension installed. The workspace must hold a file. */
export async function launchWorkbench(options: SessionOptions): Promise<Workbench> {
  const session = await startSession({ ...options, vsix: options.vsix ?? (await packagedExtension()) });
  try {
    await session.open();
    await session.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    return new Workbench(session);
  } catch (error) {
    await session.close();
    throw error;
  }
}

/** What a user can do and see. Every method waits, and retries while the extension is still starting. */
export class Workbench {
  readonly page: Page;
  readonly workspace: string;

  constructor(readonly session: Session) {
    this.page = session.page;
    this.workspace = session.workspace;
  }

  /** The text editor in the first group, or in another. */
  editor(group = 0): Locator {
    return this.page
      .locator('.editor-group-container')
      .nth(group)
      .locator('.editor-instance .monaco-editor:visible')
      .first();
  }

  /** The lines on screen. */
  async editorText(group = 0): Promise<string> {
    const text = await this.editor(group).evaluate((editor) =>
      [...editor.querySelectorAll<HTMLElement>('.view-lines > .view-line')]
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent)
        .join('\n'),
    );
    return withPlainSpaces(text);
  }

  /** Runs a command from the palette by its full title, such as "Headwater: Show Lineage". */
  command(title: string): Promise<void> {
    return this.quickOpen(`>${title}`, title);
  }

  /** Opens a file, by its path in the workspace, in the first group. */
  async openFile(file: string): Promise<void> {
    const groups = await this.page.locator('.editor-group-container').count();
    if (groups > 1) await this.command('View: Focus First Editor Group');
    await this.quickOpen(file, basename(file));
    await this.page
      .locator(`.editor-instance .monaco-editor[data-uri$="${encodeURI(file)}"] .view-line`)
      .first()
      .waitFor();
  }

  /** Chooses a row of the quick pick that is open. */
  async pick(label: string): Promise<void> {
    await this.quickInput().fill(label);
    await this.quickRow(label).click();
  }

  /** Accepts the path that the save dialog suggests, and returns it. */
  async acceptSaveDialog(): Promise<string> {
    const path = await until(
      'the save dialog',
      async () => /^\/.*\.\w+$/.exec(await this.quickInput().inputValue())?.[0],
    );
    await this.closeDialog(async () => {
      if ((await this.quickInput().inputValue()) !== path) await this.quickInput().fill(path, ATTEMPT);
      await this.quickInput().press('Enter', ATTEMPT);
    });
    return path;
  }

  /** Chooses a file in the file dialog that is open. */
  async chooseFile(path: string): Promise<void> {
    await until('the file dialog', async () => (await this.quickInput().inputValue()).startsWith('/'));
    await this.closeDialog(async () => {
      // The dialog lists a folder only when the text changes to it.
      await this.quickInput().fill(`${this.workspace}/`, ATTEMPT);
      await this.quickRow('..').waitFor(ATTEMPT);
      await this.quickInput().fill(`${dirname(path)}/`, ATTEMPT);
      await this.quickRow(basename(path)).click(ATTEMPT);
    });
  }

  /** While a dialog lists a folder it ignores keys, and then writes over what was typed. So every step is repeated. */
  private async closeDialog(steps: () => Promise<void>): Promise<void> {
    await until('the dialog to close', async () => {
      if (!(await this.quickInput().isVisible())) return true;
      try {
        await steps();
        await this.quickInput().waitFor({ state: 'hidden', ...ATTEMPT });
        return true;
      } catch {
        return false;
      }
    });
  }

  /** Answers the input box that is open. */
  async answer(text: string): Promise<void> {
    await this.quickInput().fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** The screen position of the middle of the nth occurrence of `text` among the lines on screen. */
  locate(text: string, nth = 0): Promise<Point> {
    return until(`"${text}" on screen`, () => this.editor().evaluate(findText, { text, nth }));
  }

  async clickText(
    text: string,
    options: { nth?: number; button?: 'left' | 'right'; clickCount?: number } = {},
  ): Promise<void> {
    const { x, y } = await this.locate(text, options.nth);
    await this.page.mouse.click(x, y, { button: options.button, clickCount: options.clickCount });
  }

  /** Hovers with the mouse until a hover shows (one that holds `containing`, if given), and returns its text. */
  hover(text: string, { nth = 0, containing = '' } = {}): Promise<string> {
    const { mouse, keyboard } = this.page;
    const box = this.page.locator('.monaco-editor .monaco-hover:visible').first();
    return until(`a hover on "${text}" with "${containing}"`, async () => {
      const { x, y } = await this.locate(text, nth);
      await mouse.move(1, 1);
      await box.waitFor({ state: 'hidden', timeout: 1000 }).catch(() => keyboard.press('Escape'));
      await mouse.move(x - 1, y);
      await mouse.move(x, y);
      const shown = withPlainSpaces(await box.innerText({ timeout: 3000 }).catch(() => '')).trim();
      return !shown.includes('Loading...') && shown.includes(containing) && shown;
    });
  }

  /** The content of a visible webview, such as the lineage panel. */
  webview(nth = 0): FrameLocator {
    return this.page
      .locator('iframe.webview.ready:visible')
      .nth(nth)
      .contentFrame()
      .frameLocator('iframe#active-frame');
  }

  /** The labels of the rows of the Problems view, files included. */
  async problems(): Promise<string[]> {
    const view = this.page.locator('.markers-panel');
    if (!(await view.isVisible())) await this.command('Problems: Focus on Problems View');
    await view.locator('.monaco-list-row, .message-box-container').locator('visible=true').first().waitFor();
    return view
      .locator('.monaco-list-row')
      .evaluateAll((rows) => rows.map((row) => row.getAttribute('aria-label') ?? ''));
  }

  /** Opens Headwater's side bar, expands the view with this title, and returns its rows. */
  async tree(title: string): Promise<Locator> {
    const pane = this.page.locator('.pane', { has: this.page.locator(`.pane-header h3.title:text-is("${title}")`) });
    if (!(await pane.isVisible())) await this.command('View: Show Headwater');
    await pane.waitFor();
    const header = pane.locator('.pane-header');
    if ((await header.getAttribute('aria-expanded')) === 'false') await header.click();
    const rows = pane.locator('.monaco-list-row');
    await rows.first().waitFor();
    return rows;
  }

  statusItem(text: string | RegExp): Locator {
    return this.page.locator('.statusbar-item[id*="headwater"]', { hasText: text });
  }

  toast(text: string | RegExp): Locator {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  async theme(kind: 'dark' | 'light'): Promise<void> {
    await this.page.emulateMedia({ colorScheme: kind });
    await this.page.locator(`.monaco-workbench.${kind === 'dark' ? 'vs-dark' : 'vs'}`).waitFor();
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.page.locator('.part.statusbar').waitFor();
  }

  async screenshot(path: string): Promise<void> {
    await this.page.screenshot({ path, animations: 'disabled' });
  }

  close(): Promise<void> {
    return this.session.close();
  }

  private quickInput(): Locator {
    return this.page.locator('.quick-input-widget .quick-input-box input');
  }

  private quickRow(label: string): Locator {
    return this.page.locator('.quick-input-widget .monaco-list-row .label-name', { hasText: label }).first();
  }

  /** The list does not refresh by itself, so it is opened again until the row is there. */
  private async quickOpen(query: string, label: string): Promise<void> {
    await until(`"${label}" in the quick pick`, async () => {
      // Takes the keyboard away from any webview.
      await this.page.locator('.part.statusbar').focus();
      await this.page.keyboard.press('F1');
      try {
        await this.quickInput().fill(query, { timeout: 5000 });
        await this.quickRow(label).waitFor({ timeout: 5000 });
        const exact = this.page.locator('.quick-input-widget .label-name').filter({ hasText: exactly(label) });
        await ((await exact.count()) > 0 ? exact.first() : this.quickRow(label)).click({ timeout: 15_000 });
        return true;
      } catch {
        await this.page.keyboard.press('Escape');
        return false;
      }
    });
  }
}

function exactly(text: string): RegExp {
  return new RegExp(`^${text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')}$`);
}

/** The editor draws spaces as U+00A0. */
function withPlainSpaces(text: string): string {
  return text.replaceAll('\u00a0', ' ');
}

/** Runs in the page. */
function findText(editor: Element, { text, nth }: { text: string; nth: number }): Point | undefined {
  const lines = [...editor.querySelectorAll<HTMLElement>('.view-lines > .view-line')];
  for (const line of lines.sort((a, b) => a.offsetTop - b.offsetTop)) {
    const content = line.textContent.replaceAll('\u00a0', ' ');
    for (let at = content.indexOf(text); at >= 0; at = content.indexOf(text, at + 1)) {
      if (nth-- > 0) continue;
      let offset = at + (text.length >> 1);
      const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
      for (let node; (node = walker.nextNode() as Text | null); offset -= node.length) {
        if (offset >= node.length) continue;
        const range = new Range();
        range.setStart(node, offset);
        range.setEnd(node, offset + 1);
        const box = range.getBoundingClientRect();
        return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
      }
    }
  }
  return undefined;
}
