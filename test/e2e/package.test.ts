import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { contributes } from '../../package.json';
import { DIALECTS } from '../../src/dialect/dialects';
import { DEFAULT_SETTINGS } from '../../src/protocol';
import { builtFolder, packagedExtension, runCli } from '../support/build';
import { temporaryFolder } from '../support/temporary';
import { DBT_PROJECT, SQL_FOLDER } from './projects';

const settings = Object.assign({}, ...contributes.configuration.map((section) => section.properties));

test('the .vsix is under 5 MB', async () => {
  expect(statSync(await packagedExtension()).size).toBeLessThan(5_000_000);
});

test('the library loads with both import and require', async () => {
  const use = `console.log(analyzeSql('select a from t').outputs[0].columns[0].sources[0].table)`;
  const run = async (...args: string[]) =>
    execFileSync(process.execPath, args, { cwd: await builtFolder(), encoding: 'utf8' });
  expect(await run('-e', `const { analyzeSql } = require('./index.js'); ${use}`)).toBe('t\n');
  expect(await run('--input-type=module', '-e', `import { analyzeSql } from './index.js'; ${use}`)).toBe('t\n');
});

test('indexing SQL and dbt loads no driver, JavaScript parser or panel code', async () => {
  const probe = join(temporaryFolder(), 'probe.cjs');
  writeFileSync(probe, `process.on('exit', () => console.error(JSON.stringify(Object.keys(require.cache))))`);
  const project = temporaryFolder({ ...SQL_FOLDER, ...DBT_PROJECT, 'app.ts': 'export const answer = 42;' });
  const { code, stderr } = await runCli(['doctor'], project, { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` });
  const loaded = JSON.parse(stderr).map((path: string) => basename(path));
  expect(code).toBe(0);
  expect(loaded).toContain('cli.js');
  expect(loaded.filter((name: string) => /pg|snowflake|babel|formatter|main|worker/.test(name))).toEqual([]);
});

test.each([
  ['@babel/parser', 'BABEL_PARSER_SYNTAX_ERROR'],
  ['pg', 'SCRAM-SERVER-FIRST-MESSAGE'],
  ['snowflake-sdk', '/session/v1/login-request'],
])('%s is in no bundle that loads at start', async (name, marker) => {
  const folder = await builtFolder();
  const holds = (file: string) => readFileSync(join(folder, file), 'utf8').includes(marker);
  expect(['extension.js', 'server.js', 'headwater.js', 'index.js'].filter(holds)).toEqual([]);
  expect(
    readdirSync(join(folder, 'vendor')).some((file) => holds(join('vendor', file))),
    `${name} is shipped`,
  ).toBe(true);
});

test('the notices hold the licences of bundled packages, and of no build tool', async () => {
  const notices = readFileSync(join(await builtFolder(), 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['d3-zoom', 'sql-formatter', 'vscode-languageclient', '@vscode/codicons'])
    expect(notices).toContain(`\n${name} `);
  expect(notices).not.toContain('\nvitest ');
});

test("the manifest's settings are described, and have the server's defaults", () => {
  const flatten = (value: object, prefix: string): [string, unknown][] =>
    Object.entries(value).flatMap(([key, item]) =>
      `${prefix}.${key}` in settings || typeof item !== 'object'
        ? [[`${prefix}.${key}`, item]]
        : flatten(item, `${prefix}.${key}`),
    );
  for (const [key, value] of flatten(DEFAULT_SETTINGS, 'headwater')) expect(settings[key]?.default, key).toEqual(value);
  for (const key in settings) expect(settings[key].description ?? settings[key].markdownDescription, key).toBeTruthy();
  expect(settings['headwater.dialect'].enum).toEqual(['auto', ...Object.keys(DIALECTS)]);
});

test('a damaged or unwritable cache of compiled code does not stop the command', async () => {
  const cache = temporaryFolder({ 'help.v8': 'rubbish' });
  for (const folder of [cache, cache, join(cache, 'help.v8', 'not-a-folder')]) {
    expect(await runCli(['--help'], cache, { HEADWATER_CACHE_DIR: folder })).toMatchObject({ code: 0, stderr: '' });
  }
  expect(statSync(join(cache, 'help.v8')).size).toBeGreaterThan(1000);
});
