import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { openProject, resolveBaseline } from '../../src/host';
import { temporaryFolder, writeFiles, type Files } from '../support/temporary';

function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

function commit(root: string, files: Files): string {
  writeFiles(root, files);
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'Change');
  return git(root, 'rev-parse', 'HEAD');
}

function repository(files: Files) {
  const root = temporaryFolder();
  git(root, 'init', '-b', 'main');
  return { root, first: commit(root, files) };
}

function differences(folder: string, base: string): string[] {
  const project = openProject(folder);
  return project.workspace.differences(project.baseline(base));
}

test('the baseline is where the branch left the default one, whatever either did since', () => {
  const { root, first } = repository({ 'a.sql': 'select 1' });
  commit(root, { 'a.sql': 'select 2' });
  git(root, 'checkout', '-b', 'topic', first);
  const head = commit(root, { 'b.sql': 'select 3' });
  expect(resolveBaseline(root)).toEqual({ commit: first, label: 'main' });
  expect(resolveBaseline(root, 'HEAD')).toEqual({ commit: head, label: 'HEAD' });
});

test('there is none outside a repository, and a wrong ref gets a remedy', () => {
  expect(resolveBaseline(temporaryFolder())).toBeUndefined();
  expect(() => resolveBaseline(temporaryFolder(), 'main')).toThrow(/not in a git repository/);
  const { root } = repository({ 'a.sql': '' });
  expect(() => resolveBaseline(root, 'mian')).toThrow(/named mian.*git fetch/);
  expect(() => resolveBaseline(root, '--all')).toThrow(/named --all/);
});

test('a shallow clone gets a remedy', () => {
  const { root } = repository({ 'a.sql': 'select 1' });
  git(root, 'checkout', '-b', 'topic');
  commit(root, { 'a.sql': 'select 2' });
  const clone = temporaryFolder();
  git(clone, 'clone', '--depth', '1', pathToFileURL(root).href, '.');
  expect(() => resolveBaseline(clone, 'origin/main')).toThrow(/fetch --unshallow/);
  git(clone, 'fetch', '--depth', '1', 'origin', 'main:refs/remotes/origin/main');
  expect(() => resolveBaseline(clone, 'origin/main')).toThrow(/lacks the commit.*fetch-depth: 0/);
});

test('edited, deleted and untracked files differ, in a project below the top, and the index is left alone', () => {
  const { root, first } = repository({
    'db/é dit.sql': 'select 1',
    'db/gone.sql': 'select 2',
    'db/same.sql': 'select 3',
    'other.sql': 'select 4',
  });
  writeFiles(root, { 'db/é dit.sql': 'select 5', 'db/new.sql': 'select 6', 'other.sql': 'select 7' });
  rmSync(join(root, 'db/gone.sql'));
  utimesSync(join(root, 'db/same.sql'), 1, 1);
  const index = readFileSync(join(root, '.git/index'));
  expect(differences(join(root, 'db'), first)).toEqual(['gone.sql', 'new.sql', 'é dit.sql']);
  expect(openProject(join(root, 'db')).baseline(first).text('é dit.sql')).toBe('select 1');
  expect(readFileSync(join(root, '.git/index'))).toEqual(index);
});

test('a checkout with CRLF is no change', () => {
  const { root, first } = repository({ 'a.sql': 'select 1\nfrom t\n' });
  writeFiles(root, { 'a.sql': 'select 1\r\nfrom t\r\n' });
  expect(differences(root, first)).toEqual([]);
});

test('a changed macro makes its untouched caller differ, and ignored packages serve both states', () => {
  const { root, first } = repository({
    '.gitignore': 'dbt_packages',
    'dbt_project.yml': 'name: shop',
    'dbt_packages/tools/dbt_project.yml': 'name: tools',
    'dbt_packages/tools/macros/m.sql': '{% macro one() %}1{% endmacro %}',
    'macros/limit.sql': '{% macro most() %}10{% endmacro %}',
    'models/a.sql': 'select x from t where x < {{ most() }}',
    'models/b.sql': 'select {{ tools.one() }} as x',
  });
  writeFiles(root, { 'macros/limit.sql': '{% macro most() %}20{% endmacro %}' });
  expect(differences(root, first)).toEqual(['macros/limit.sql', 'models/a.sql']);
});
