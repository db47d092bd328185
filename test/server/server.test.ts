import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import type { CodeLens, DocumentSymbol, Location, SymbolInformation } from 'vscode-languageserver/node';
import type { DoctorReport, FileStatus, IndexStatus, View } from '../../src/protocol';
import { fileUri, startClient, type ClientOptions, type LspClient } from '../support/lsp-client';
import { temporaryFolder, writeFiles } from '../support/temporary';

const SHOP = {
  'dbt_project.yml': 'name: shop\nprofile: shop\n',
  'models/payments.sql': 'select cents / 100 as amount from raw.charges',
  'models/revenue.sql': "select sum(amount) as total from {{ ref('payments') }}",
};
const WATCHING = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };

let client: LspClient;
afterEach(async () => expect(await client.stop()).toBe(0));

async function openShop(options: ClientOptions = {}) {
  const folder = temporaryFolder(SHOP);
  client = await startClient({ folders: [folder], ...options });
  const uri = fileUri(folder, 'models/revenue.sql');
  client.open(uri, SHOP['models/revenue.sql']);
  return { folder, uri, amount: () => client.hover(uri, 0, 13) };
}

const changedOnDisk = (...uris: string[]) =>
  client.notify('workspace/didChangeWatchedFiles', { changes: uris.map((uri) => ({ uri, type: 2 })) });

test('a plain client gets hover, definition, symbols and label-only lenses', async () => {
  const { folder, uri, amount } = await openShop();
  expect(await amount()).toContain('raw.charges.cents');
  expect(await amount()).not.toContain('command:');
  const at = { textDocument: { uri }, position: { line: 0, character: 13 } };
  const [definition] = await client.request<Location[]>('textDocument/definition', at);
  expect(definition).toMatchObject({
    uri: fileUri(folder, 'models/payments.sql'),
    range: { start: { character: 22 } },
  });
  expect(
    await client.request('textDocument/references', { ...at, context: { includeDeclaration: true } }),
  ).toHaveLength(2);
  const symbols = await client.request<SymbolInformation[]>('textDocument/documentSymbol', at);
  expect(symbols.map(({ name, containerName }) => [name, containerName])).toEqual([
    ['revenue', undefined],
    ['total', 'revenue'],
  ]);
  expect(await client.request('workspace/symbol', { query: 'paym' })).toMatchObject([{ name: 'payments' }]);
  const lenses = await client.request<CodeLens[]>('textDocument/codeLens', at);
  expect(lenses.map(({ command }) => command)).toEqual([{ title: '2 upstream · 0 downstream', command: '' }]);
});

test('our own client gets command links, nested symbols and the views', async () => {
  const capabilities = { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } };
  const { uri, amount } = await openShop({ capabilities, initializationOptions: { commands: true } });
  expect(await amount()).toContain('(command:headwater.showLineage?');
  const [symbol] = await client.request<DocumentSymbol[]>('textDocument/documentSymbol', { textDocument: { uri } });
  expect(symbol?.children).toMatchObject([{ name: 'total' }]);
  const view = await client.request<View>('headwater/view', { kind: 'query', uri });
  expect(view.cards.map(({ name }) => name).sort()).toEqual(['payments', 'revenue']);
});

test('an unsaved edit upstream shows at once, and goes when the buffer closes', async () => {
  const { folder, amount } = await openShop();
  const upstream = fileUri(folder, 'models/payments.sql');
  client.open(upstream, SHOP['models/payments.sql']);
  client.edit(upstream, { line: 0, character: 7 }, { line: 0, character: 12 }, 'pence');
  expect(await amount()).toContain('raw.charges.pence');
  client.close(upstream);
  expect(await amount()).toContain('raw.charges.cents');
});

test('a missing ref is one error, in closed files too, until the model comes back', async () => {
  const { folder, uri } = await openShop({ capabilities: WATCHING });
  client.close(uri);
  await expect.poll(() => client.received('client/registerCapability')).toHaveLength(1);
  rmSync(join(folder, 'models/payments.sql'));
  changedOnDisk(fileUri(folder, 'models/payments.sql'));
  await expect.poll(() => client.diagnostics.get(uri)).toMatchObject([{ severity: 1, code: 'missing-ref' }]);
  writeFiles(folder, SHOP);
  changedOnDisk(fileUri(folder, 'models/payments.sql'));
  await expect.poll(() => client.diagnostics.get(uri)).toEqual([]);
});

test('a branch switch that changes, adds and moves files is picked up', async () => {
  const { folder, amount } = await openShop({ capabilities: WATCHING });
  expect(await amount()).toContain('raw.charges.cents');
  writeFiles(folder, {
    'staged/base.sql': 'select gross from raw.invoices',
    'models/payments.sql': "select gross as amount from {{ ref('base') }}",
  });
  renameSync(join(folder, 'staged'), join(folder, 'models/staging'));
  changedOnDisk(fileUri(folder, 'models/staging'), fileUri(folder, 'models/payments.sql'));
  await expect.poll(amount).toContain('raw.invoices.gross');
});

test('a saved file counts though the client watches nothing', async () => {
  const { folder, amount } = await openShop();
  const upstream = fileUri(folder, 'models/payments.sql');
  const saved = 'select net as amount from raw.charges';
  client.open(upstream, SHOP['models/payments.sql']);
  await amount();
  writeFiles(folder, { 'models/payments.sql': saved });
  client.replace(upstream, saved);
  client.notify('textDocument/didSave', { textDocument: { uri: upstream } });
  client.close(upstream);
  expect(await amount()).toContain('raw.charges.net');
});

test('untitled buffers and outside files work with no folder, and broken SQL is only a hint', async () => {
  client = await startClient();
  const outside = fileUri(temporaryFolder(), 'a b.sql');
  for (const uri of ['untitled:Untitled-1', outside]) {
    client.open(uri, 'with c as (select a + 1 as b from t)\nselect b from c where (');
    expect(await client.hover(uri, 1, 7)).toContain(`(${uri}#L1,19)`);
    await expect.poll(() => client.diagnostics.get(uri)?.[0]).toMatchObject({ severity: 4, code: 'syntax' });
    client.close(uri);
    await expect.poll(() => client.diagnostics.get(uri)).toEqual([]);
  }
});

test("an untitled buffer reads the workspace's tables", async () => {
  const folder = temporaryFolder({ 'v.sql': 'create view paid as select cents / 100 as amount from charges' });
  client = await startClient({ folders: [folder] });
  client.open('untitled:1', 'select amount from paid');
  await expect.poll(() => client.hover('untitled:1', 0, 8)).toContain('charges.cents');
});

test('each folder has its own tables and settings, and folders come and go', async () => {
  const [one, two, three] = ['x', 'y', 'z'].map((name) =>
    temporaryFolder({ 'v.sql': `create view v as select ${name} as a from t` }),
  ) as [string, string, string];
  client = await startClient({
    folders: [one, two],
    capabilities: { workspace: { configuration: true, workspaceFolders: true } },
    configuration: (scope) => ({ dialect: scope === fileUri(two) ? 'snowflake' : 'postgres' }),
  });
  const hoverIn = (folder: string) => client.hover(fileUri(folder, 'q.sql'), 0, 7);
  for (const folder of [one, two, three]) client.open(fileUri(folder, 'q.sql'), 'select a from v');
  await expect.poll(() => hoverIn(one)).toContain('`t.x`');
  await expect.poll(() => hoverIn(two)).toContain('`t.y`');
  const status = await client.request<FileStatus>('headwater/fileStatus', { uri: fileUri(two, 'q.sql') });
  expect(status.dialect.name).toBe('snowflake');
  expect((await client.request<DoctorReport>('headwater/doctor')).dialects).toEqual({ postgres: 2, snowflake: 2 });
  const event = { added: [{ uri: fileUri(three), name: 'three' }], removed: [{ uri: fileUri(one), name: 'one' }] };
  client.notify('workspace/didChangeWorkspaceFolders', { event });
  await expect.poll(() => hoverIn(three)).toContain('`t.z`');
});

test('hover, lenses and diagnostics each have a switch, and a wrong setting is ignored', async () => {
  const { uri, amount } = await openShop();
  client.replace(uri, "select sum(amount) from {{ ref('nothing') }}");
  await expect.poll(() => client.diagnostics.get(uri)).toHaveLength(1);
  const off = { enabled: false };
  const headwater = { hover: off, codeLens: off, diagnostics: off, exclude: 7, dbt: null, dialect: 'oracle' };
  client.notify('workspace/didChangeConfiguration', { settings: { headwater } });
  expect(await amount()).toBeNull();
  expect(await client.request('textDocument/codeLens', { textDocument: { uri } })).toEqual([]);
  await expect.poll(() => client.diagnostics.get(uri)).toEqual([]);
  expect(client.received('window/showMessage')).toMatchObject([
    { message: expect.stringContaining('"oracle" is not a dialect') },
  ]);
  client.notify('workspace/didChangeConfiguration', { settings: { headwater: {} } });
  expect(await amount()).toContain('amount');
});

test('the environment is read only once the workspace is trusted', async () => {
  const { uri } = await openShop({ initializationOptions: { trusted: false }, env: { SHOP_REGION: 'emea' } });
  client.replace(uri, "select '{{ env_var('SHOP_REGION', 'unset') }}' as region");
  expect(await client.request('headwater/renderedSql', { uri })).not.toContain('emea');
  client.notify('headwater/trustChanged', { trusted: true });
  expect(await client.request('headwater/renderedSql', { uri })).toContain('emea');
});

test("the picker sets one buffer's dialect", async () => {
  client = await startClient();
  const uri = 'untitled:1';
  client.open(uri, 'select a from t');
  const dialect = async () => (await client.request<FileStatus>('headwater/fileStatus', { uri })).dialect.name;
  client.notify('headwater/setDialect', { uri, dialect: 'tsql' });
  expect(await dialect()).toBe('tsql');
  client.notify('headwater/setDialect', { uri, dialect: null });
  expect(await dialect()).toBe('ansi');
});

test('a request that fails is answered, logged, and stops nothing', async () => {
  const { uri, amount } = await openShop();
  expect(await client.request('textDocument/hover', { textDocument: { uri }, position: null })).toBeNull();
  expect(client.received('window/logMessage')).toMatchObject([{ type: 1 }]);
  await expect(client.request('headwater/trace', { subject: 'payments.amout' })).rejects.toThrow(
    'payments has no column "amout"',
  );
  expect(await amount()).toContain('raw.charges.cents');
});

test('the open file is served before a long index ends, which shows its progress', async () => {
  const columns = Array.from({ length: 150 }, (_, index) => `c${index} + 1 as c${index}`).join(', ');
  const models = Array.from({ length: 2000 }, (_, index) => [
    `models/m${index}.sql`,
    `select ${columns} from raw.t${index}`,
  ]);
  const folder = temporaryFolder({ ...SHOP, ...Object.fromEntries(models) });
  client = await startClient({ folders: [folder], capabilities: { window: { workDoneProgress: true } } });
  const uri = fileUri(folder, 'models/revenue.sql');
  client.open(uri, SHOP['models/revenue.sql']);
  expect(await client.hover(uri, 0, 13)).toContain('raw.charges.cents');
  const statuses = () => client.received<IndexStatus>('headwater/indexStatus');
  expect(statuses().every(({ indexing }) => indexing)).toBe(true);
  await expect.poll(() => statuses().at(-1)?.indexing, { timeout: 100_000 }).toBe(false);
  const kinds = () => client.received<{ value: { kind: string } }>('$/progress').map(({ value }) => value.kind);
  await expect.poll(() => [...new Set(kinds())]).toEqual(['begin', 'report', 'end']);
});

test('a small folder, whose baseline is ready at once, is not left marked as indexing', async () => {
  const folder = temporaryFolder(SHOP);
  client = await startClient({ folders: [folder] });
  const indexing = () => client.received<IndexStatus>('headwater/indexStatus').at(-1)?.indexing;
  await expect.poll(indexing, { timeout: 100_000 }).toBe(false);
});
