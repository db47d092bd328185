import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { readSnapshot } from '../../src/model/snapshot-reader';
import { loadSnapshot, serialize, updateSnapshot } from '../../src/warehouse/store';
import { fuzzSnapshots } from '../fuzz/snapshot-cases';
import { temporaryFolder, writeFiles } from '../support/temporary';
import { generatedFindings, merged } from '../support/warehouse/generated';

const save = (project: string, schema = 'MART', stop = new AbortController().signal) =>
  updateSnapshot(project, 'snowflake:dev', stop, (previous) =>
    merged(previous, generatedFindings(1, undefined, schema)),
  );
const GOOD = serialize(merged(undefined, generatedFindings(1)));

test('git ignores the folder by itself', async () => {
  const project = temporaryFolder();
  execFileSync('git', ['init', '-q'], { cwd: project });
  await save(project);
  expect(execFileSync('git', ['status', '--porcelain'], { cwd: project, encoding: 'utf8' })).toBe('');
});

test('writers at the same time lose nothing, and leave nothing behind', async () => {
  const project = temporaryFolder();
  const [first] = await Promise.all(Array.from({ length: 12 }, (_, index) => save(project, `S${index}`)));
  expect((await loadSnapshot(project, 'snowflake:dev'))?.edges).toHaveLength(120);
  expect(readdirSync(dirname(first?.path ?? ''))).toHaveLength(1);
});

test("a dead process's lock is broken, and a live one's is waited for", async () => {
  const project = temporaryFolder();
  const { path } = await save(project);
  const lockAs = (pid: number) => writeFiles(`${path}.lock`, { [`${pid}_x_${encodeURIComponent(hostname())}`]: '' });
  lockAs(spawnSync(process.execPath, ['-e', '']).pid);
  expect((await save(project, 'B')).snapshot.edges).toHaveLength(20);
  lockAs(process.pid);
  await expect(save(project, 'C', AbortSignal.timeout(200))).rejects.toMatchObject({ kind: 'cancelled' });
});

test.each([
  ['could not be read', GOOD.slice(0, 200)],
  ['was written by a newer Headwater', '{"version": 2}'],
])('a file that %s is set aside whole', async (cause, text) => {
  const project = temporaryFolder();
  const { path } = await save(project);
  writeFileSync(path, text);
  const { setAside = '' } = await save(project);
  expect(setAside).toContain(cause);
  expect(readFileSync(join(dirname(path), /aside as (.*)\.$/.exec(setAside)?.[1] ?? ''), 'utf8')).toBe(text);
});

test('a failed merge leaves the file as it was', async () => {
  const project = temporaryFolder();
  const { path } = await save(project);
  await expect(
    updateSnapshot(project, 'snowflake:dev', new AbortController().signal, () => JSON.parse('{') as never),
  ).rejects.toThrow();
  expect([readFileSync(path, 'utf8'), readdirSync(dirname(path)).length]).toEqual([GOOD, 1]);
});

test.skipIf(process.platform === 'win32')('nothing is written through a link out of the project', async () => {
  const [project, elsewhere] = [temporaryFolder(), temporaryFolder()];
  symlinkSync(elsewhere, join(project, '.headwater'));
  await expect(save(project)).rejects.toThrow('is a link');
  expect(readdirSync(elsewhere)).toEqual([]);
});

test('an edge keeps when it was first seen, and changes only when its SQL does', () => {
  const [first, second, third] = ['01', '02', '03'].map((month) => `2030-${month}-01T00:00:00.000Z`);
  const again = merged(merged(undefined, generatedFindings(1, first)), generatedFindings(1, second));
  expect(again.edges[0]).toMatchObject({ firstSeen: first, lastSeen: second, lastChanged: first });
  const rewritten = generatedFindings(1, third);
  for (const edge of rewritten.edges.values())
    edge.evidence = edge.evidence.map((item) => ({ ...item, query: 'another' }));
  expect(merged(again, rewritten).edges[0]).toMatchObject({ firstSeen: first, lastSeen: third, lastChanged: third });
});

test.each([
  ['', 'it is empty'],
  ['[]', 'snapshot should be an object'],
  [
    GOOD.replace('"kind":"write"', '"kind":"teleport"'),
    'snapshot.edges[0].kind should be one of dependency, write, read',
  ],
  [GOOD.replace('"owner":"LOADER"', '"url":"command:run"'), 'snapshot.objects[0].facts.url should be a web link'],
  [GOOD.replace('"id":"relation:', '"id":"other:'), 'snapshot.edges[0] names an object that is not listed'],
])('the reader names the fault (%#)', (text, fault) => {
  expect(readSnapshot(text)).toEqual({ kind: 'corrupt', message: expect.stringContaining(fault) as string });
});

test('the reader takes a byte-order mark and CRLF', () => {
  expect(readSnapshot(`\ufeff${GOOD.replaceAll('\n', '\r\n')}`)).toEqual(readSnapshot(GOOD));
});

test('damaged snapshots are refused or safe to use', () => {
  const { accepted, refused } = fuzzSnapshots(1, (count) => count < 1500);
  expect(Math.min(accepted, refused)).toBeGreaterThan(100);
});

test('processes that write at the same time lose nothing', { timeout: 60_000 }, async () => {
  const project = temporaryFolder();
  const outfile = join(temporaryFolder(), 'store.cjs');
  await build({ entryPoints: ['src/warehouse/store.ts'], bundle: true, platform: 'node', outfile });
  await save(project);
  const script = `const [store, project] = process.argv.slice(1);
    for (let turn = 0; turn < 5; turn++)
      require(store).updateSnapshot(project, 'snowflake:dev', new AbortController().signal, (previous) =>
        ({ ...previous, edges: [...previous.edges, previous.edges[0]] }));`;
  await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, ['-e', script, outfile, project])));
  expect((await loadSnapshot(project, 'snowflake:dev'))?.edges).toHaveLength(25);
});
