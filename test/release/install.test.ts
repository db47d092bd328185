// Each way of installing runs the main job, outside the checkout. These need the npm registry.
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/script';
import { SQL_FOLDER } from '../e2e/projects';
import { temporaryFolder } from '../support/temporary';

const CONSUMER = {
  ...SQL_FOLDER,
  'package.json': '{ "private": true }',
  'use.mts': `import { analyzeSql } from 'headwater';
    const column: string | undefined = analyzeSql('select net as n from t').outputs[0]?.columns[0]?.sources[0]?.column;
    console.log(column);
    // @ts-expect-error The types are real, so a number is refused.
    void (() => analyzeSql(1));`,
};

const repository = temporaryFolder();
const shell = (command: string, cwd: string, env: NodeJS.ProcessEnv = {}) =>
  execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 26, env: { ...process.env, ...env } });

// A repository of the working tree, so that what is tested need not be committed yet.
beforeAll(() => {
  const files = shell('git ls-files -z --cached --others --exclude-standard', ROOT).split('\0');
  for (const file of files.filter((path) => path && existsSync(join(ROOT, path))))
    cpSync(join(ROOT, file), join(repository, file));
  shell(
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -q -m test',
    repository,
  );
});

function expectToWork(source: string): void {
  const folder = temporaryFolder(CONSUMER);
  shell(`npm install --no-audit --no-fund "${source}"`, folder);
  expect(shell('npx --no-install headwater lineage revenue.sql', folder)).toContain('raw.charges.amount_cents');
  expect(shell('npx --no-install headwater export revenue.sql --format html', folder)).toContain('paid');
  expect(shell(`node -p "typeof require('headwater').analyzeSql"`, folder)).toBe('function\n');

  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [compiler, '--strict', '--module', 'node16', 'use.mts'], {
    cwd: folder,
    stdio: 'inherit',
  });
  expect(shell('node use.mjs', folder)).toBe('net\n');
}

test('npm start on a fresh clone installs, packs and prints the example', () => {
  const output = shell('npm start', repository, { CI: 'true' });
  expect(output).toMatch(/←.*--install-extension/s);
  for (const file of ['headwater.vsix', 'out/example-lineage.html'])
    expect(existsSync(join(repository, file)), file).toBe(true);
});

test('the npm pack tarball', () => {
  const destination = temporaryFolder();
  shell(`node scripts/ensure-dependencies.mjs && npm pack --pack-destination "${destination}"`, repository);
  expectToWork(join(destination, readdirSync(destination)[0]!));
});

test('npm install from a git URL', () => {
  expectToWork(`git+${pathToFileURL(repository).href}`);
});
