// Runs inside a real extension host, in code-server or desktop VS Code, on the workspace that the test beside it makes.
import assert from 'node:assert/strict';
import {
  commands,
  env,
  extensions,
  languages,
  Position,
  Uri,
  window,
  workspace,
  type DocumentSymbol,
  type Hover,
  type Location,
  type MarkdownString,
  type TextDocument,
} from 'vscode';
import { until } from '../../support/until';

const extension = extensions.getExtension('headwater.headwater')!;
const fileUri = (path: string) => Uri.joinPath(workspace.workspaceFolders![0]!.uri, path);
const open = async (path: string) => (await window.showTextDocument(fileUri(path))).document;
const positionOf = (document: TextDocument, text: string) => document.positionAt(document.getText().indexOf(text) + 1);
const loadedFiles = () =>
  Object.keys(require.cache).filter((path) => path.toLowerCase().startsWith(extension.extensionPath.toLowerCase()));

async function hoverText(document: TextDocument, text: string): Promise<string> {
  const hovers = await commands.executeCommand<Hover[]>(
    'vscode.executeHoverProvider',
    document.uri,
    positionOf(document, text),
  );
  return hovers
    .flatMap((hover) => hover.contents.map((part) => (part as MarkdownString).value))
    .join('\n')
    .replaceAll('\\', '');
}

function hoverShows(document: TextDocument, text: string, expected: string): Promise<boolean> {
  return until(`"${expected}" in the hover on "${text}"`, async () =>
    (await hoverText(document, text)).includes(expected),
  );
}

const CHECKS: Record<string, () => Promise<unknown>> = {
  async 'every command in the manifest is registered'() {
    await extension.activate();
    const registered = await commands.getCommands();
    const declared: { command: string }[] = extension.packageJSON.contributes.commands;
    assert.deepEqual(
      declared.filter(({ command }) => !registered.includes(command)),
      [],
    );
  },

  async 'hover gives the source of a column'() {
    await hoverShows(await open('revenue.sql'), 'total', 'amount_cents');
  },

  async 'the extension host holds no engine, driver or panel code'() {
    const names = loadedFiles().map((path) => path.split(/[\\/]/).at(-1));
    assert.deepEqual(names.filter((name) => name !== 'suite.js').sort(), [
      'extension.js',
      'vscode-languageclient-node.js',
    ]);
  },

  async 'definition and outline work'() {
    const document = await open('revenue.sql');
    const [found] = await commands.executeCommand<Location[]>(
      'vscode.executeDefinitionProvider',
      document.uri,
      positionOf(document, 'paid as p'),
    );
    assert.equal(found?.range.start.line, 0);
    const symbols = await commands.executeCommand<DocumentSymbol[]>(
      'vscode.executeDocumentSymbolProvider',
      document.uri,
    );
    assert.ok(symbols.flatMap((symbol) => [symbol, ...symbol.children]).some(({ name }) => name === 'paid'));
  },

  async 'an untitled buffer is served'() {
    const document = await workspace.openTextDocument({
      language: 'sql',
      content: 'select net * 2 as doubled from ledger',
    });
    await hoverShows(document, 'doubled', 'ledger');
  },

  async 'a .sql file is served under any language id'() {
    await hoverShows(
      await languages.setTextDocumentLanguage(await open('signups.sql'), 'plaintext'),
      'joined',
      'accounts',
    );
  },

  async 'the hover has a switch'() {
    const document = await open('revenue.sql');
    await workspace.getConfiguration('headwater').update('hover.enabled', false);
    await until('the hover to go', async () => (await hoverText(document, 'total')) === '');
    await workspace.getConfiguration('headwater').update('hover.enabled', undefined);
    await hoverShows(document, 'total', 'amount_cents');
  },

  async 'the query up to a CTE goes to the clipboard'() {
    const argument = { uri: (await open('revenue.sql')).uri.toString(), position: new Position(1, 6) };
    await commands.executeCommand('headwater.copyQueryUpToCte', argument);
    const copied = await env.clipboard.readText();
    assert.ok(copied.includes('raw.charges') && !copied.includes('raw.customers'), copied);
  },

  async 'a file made on disk joins the graph'() {
    const reader = await open('reads_view.sql');
    let attempt = 0;
    // Written until it is seen, since the editor's watcher starts a little after the extension.
    await until('the new view to be seen', async () => {
      const text = `create view wide as select width_mm as width from parts -- ${Math.floor(attempt / 20)}`;
      if (attempt++ % 20 === 0) await workspace.fs.writeFile(fileUri('wide.sql'), Buffer.from(text));
      return (await hoverText(reader, 'width')).includes('width_mm');
    });
  },

  async 'rendered SQL follows unsaved edits'() {
    const editor = await window.showTextDocument(fileUri('dbt/models/payments.sql'));
    await hoverShows(editor.document, 'amount\n', 'amount_cents');
    await commands.executeCommand('headwater.showRenderedSql');
    const rendered = await until('the rendered SQL', () =>
      workspace.textDocuments.find(({ uri }) => uri.scheme === 'headwater-rendered'),
    );
    assert.match(rendered.getText(), /amount_cents \/ 100/);
    await editor.edit((edit) => edit.insert(new Position(0, 7), '{{ 6 * 7 }} as answer, '));
    await until('the edit to be rendered', () => rendered.getText().includes('42 as answer'));
  },

  async 'the panel opens beside the file'() {
    await commands.executeCommand('headwater.showLineage', fileUri('revenue.sql'));
    await until('the tab of the panel', () =>
      window.tabGroups.all.slice(1).some((group) => group.tabs.some(({ label }) => label.startsWith('Lineage'))),
    );
  },

  async 'the server can be restarted'() {
    await commands.executeCommand('headwater.restartServer');
    await hoverShows(await open('revenue.sql'), 'total', 'amount_cents');
  },
};

/** The entry that VS Code calls. */
export async function run(): Promise<void> {
  const failures: string[] = [];
  for (const [title, check] of Object.entries(CHECKS)) {
    try {
      await check();
      console.log(`passed: ${title}`);
    } catch (error) {
      failures.push(title);
      console.log(`FAILED: ${title}\n${error instanceof Error ? error.stack : error}`);
    }
  }
  if (failures.length > 0) throw new Error(`${failures.length} checks failed in the extension host`);
}
