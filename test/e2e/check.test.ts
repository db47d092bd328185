import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { runCli } from '../support/build';
import { commitAll, git } from '../support/git';
import { temporaryFolder, writeFiles } from '../support/temporary';

/** A project in a subfolder of a repository, with an edit committed on a branch. */
function branchWith(view: string) {
  const repository = temporaryFolder({
    'sql/v.sql': 'create view v as\nselect id,\n  email\nfrom raw',
    'sql/a, b.sql': 'select email\nfrom v',
  });
  commitAll(repository);
  git(repository, 'switch', '-c', 'work');
  writeFiles(repository, { 'sql/v.sql': view });
  git(repository, 'commit', '-am', 'edit');
  return { repository, check: (...args: string[]) => runCli(['check', ...args], join(repository, 'sql')) };
}

const WITHOUT_EMAIL = 'create view v as\nselect id\nfrom raw';

test('a local commit hides nothing, and the check touches neither the files nor the index', async () => {
  const { repository, check } = branchWith(WITHOUT_EMAIL);
  const index = readFileSync(join(repository, '.git/index'));
  const { code, stdout } = await check();
  expect(code).toBe(1);
  expect(stdout).toMatch(/Breaks \(1\)\n {2}a, b\.sql:1 {2}There is no column email in v\.[^]*Not checked/);
  expect(readFileSync(join(repository, '.git/index')).equals(index)).toBe(true);
  expect(git(repository, 'status', '--porcelain')).toBe('');
  expect(await check('--base', 'HEAD')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Not checked[^]*No change/),
  });
});

test('each format carries the finding, with paths from the top of the repository where a code host reads them', async () => {
  const { check } = branchWith(WITHOUT_EMAIL);
  expect(JSON.parse((await check('--format', 'json')).stdout)).toMatchObject({
    version: 1,
    base: 'main',
    changes: [{ asset: 'v', column: 'email', kind: 'column-removed', file: 'v.sql', line: 3 }],
    findings: [{ verdict: 'breaks', column: 'email', file: 'a, b.sql', line: 1 }],
  });
  expect((await check('--format', 'markdown')).stdout).toContain('### Breaks (1)\n\n- `a, b.sql:1`');
  expect((await check('--format', 'github')).stdout).toContain('::error file=sql/a%2C b.sql,line=1,title=');
  expect(JSON.parse((await check('--format', 'sarif')).stdout).runs[0].results).toMatchObject([
    {
      ruleId: 'breaks',
      level: 'error',
      locations: [{ physicalLocation: { artifactLocation: { uri: 'sql/a%2C%20b.sql' }, region: { startLine: 1 } } }],
    },
  ]);
});

test('--fail-on sets the mildest verdict that fails', async () => {
  const { check } = branchWith('create view v as select id, lower(email) as email from raw');
  const statuses = [];
  for (const level of ['breaks', 'rows', 'values', 'unknown', 'never'])
    statuses.push((await check('--fail-on', level)).code);
  expect(statuses).toEqual([0, 0, 1, 1, 0]);
});

test('an unknown ref, a shallow clone and a folder with no history each name the remedy', async () => {
  const { repository, check } = branchWith(WITHOUT_EMAIL);
  expect(await check('--base', 'nowhere')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/nowhere[^]*git fetch/),
  });
  const clone = temporaryFolder();
  git(clone, 'clone', '--depth', '1', pathToFileURL(repository).href, '.');
  expect(await runCli(['check', '--base', 'main'], clone)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/fetch/),
  });
  expect(await runCli(['check'], temporaryFolder({ 'a.sql': 'select 1' }))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Commit the files first/),
  });
});
