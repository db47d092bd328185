import { renameSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { decodeText, openProject } from '../../src/host';
import { outsidePath, relativePath } from '../../src/host/paths';
import { temporaryFolder, writeFiles } from '../support/temporary';
import { analysedAfter, columnsOf } from '../workspace/support';

describe('decoding', () => {
  const TEXT = "select 'café – €5' as naïve\r\n";
  const utf16 = Buffer.from(TEXT, 'utf16le');
  test.each([
    ['UTF-8', Buffer.from(TEXT)],
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
    ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
    ['UTF-16 with no mark', utf16],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(TEXT.replace('–', '\x96').replace('€', '\x80'), 'latin1')],
  ])('%s', (_, bytes) => expect(decodeText(bytes)).toBe(TEXT));

  test('the start of a file may end inside a character', () => {
    expect(decodeText(Buffer.from('é,é').subarray(0, 4), true)).toMatch(/^é,/);
  });
});

test('Windows paths have one spelling', () => {
  expect(relativePath('C:\\Work\\Shop', 'c:\\work\\shop\\models\\My Model.sql', win32)).toBe('models/My Model.sql');
  expect(relativePath('C:\\Work', 'D:\\q.sql', win32)).toBeUndefined();
  expect(outsidePath('D:\\a\\q.sql', win32)).toBe('d:/a/q.sql');
});

describe('listing', () => {
  test('honours ignore files at every level, and skips what tools made', () => {
    const root = temporaryFolder({
      '.git/info/exclude': 'mine.sql',
      '.gitignore': '*.tmp.sql\r\nsub/build/\r\n',
      'sub/a/.gitignore': '!keep.tmp.sql\n/local.sql',
      ...Object.fromEntries(
        [
          'A B.SQL',
          'x.tmp.sql',
          'mine.sql',
          'build/q.sql',
          'a/keep.tmp.sql',
          'a/local.sql',
          'a/b/local.sql',
          'target/q.sql',
          'node_modules/p/q.sql',
        ].map((path) => [`sub/${path}`, 'select 1']),
      ),
    });
    expect(openProject(join(root, 'sub')).workspace.files()).toEqual(['A B.SQL', 'a/b/local.sql', 'a/keep.tmp.sql']);
    expect(openProject(join(root, 'sub/build')).workspace.files()).toEqual(['q.sql']);
  });

  test('follows links once', () => {
    const root = temporaryFolder({ 'sql/q.sql': 'select 1' });
    symlinkSync(root, join(root, 'sql/loop'), 'junction');
    symlinkSync(join(root, 'sql'), join(root, 'alias'), 'junction');
    symlinkSync(temporaryFolder({ 'far.sql': 'select 1' }), join(root, 'shared'), 'junction');
    expect(openProject(root).workspace.files()).toEqual(['shared/far.sql', 'sql/q.sql']);
  });

  test('refuses a 200 MB dump alone', () => {
    const root = temporaryFolder({ 'dump.sql': '', 'q.sql': 'select a from t' });
    truncateSync(join(root, 'dump.sql'), 200 * 1024 * 1024);
    const { workspace } = openProject(root);
    expect(workspace.problems()).toMatchObject([{ file: 'dump.sql', code: 'too-large' }]);
    expect(columnsOf(workspace, 'q.sql')).toEqual(['a <- t.a']);
  });

  test('says what is wrong with a folder or a schema file', () => {
    const root = temporaryFolder();
    expect(() => openProject(join(root, 'nowhere'))).toThrow(/is not a folder/);
    expect(() => openProject(root, { schemaFile: 's.json' })).toThrow('The schema file s.json does not exist.');
  });

  test('takes a schema file from anywhere', () => {
    const schemaFile = join(temporaryFolder({ 's.json': Buffer.from('\uFEFF{"t": ["a"]}', 'utf16le') }), 's.json');
    const { workspace } = openProject(temporaryFolder({ 'q.sql': 'select * from t' }), { schemaFile });
    expect(columnsOf(workspace, 'q.sql')).toEqual(['a <- t.a']);
  });
});

describe('changes on disk', () => {
  const FILES = { 'ddl/t.sql': 'create table t (a int)', 'q.sql': 'select * from t' };

  test('a saved file, a moved folder, a new ignore rule and a deleted folder', () => {
    const root = temporaryFolder(FILES);
    const project = openProject(root);
    const changed = (...paths: string[]) => project.filesChanged(paths.map((path) => join(root, path)));
    const { workspace } = project;
    expect(columnsOf(workspace, 'q.sql')).toEqual(['a <- t.a']);
    writeFiles(root, { 'ddl/t.sql': 'create table t (b int)' });
    changed('ddl/t.sql');
    expect(columnsOf(workspace, 'q.sql')).toEqual(['b <- t.b']);
    renameSync(join(root, 'ddl'), join(root, 'tables'));
    changed('ddl', 'tables');
    expect(workspace.files()).toEqual(['q.sql', 'tables/t.sql']);
    writeFiles(root, { '.gitignore': 'q.sql' });
    changed('.gitignore');
    expect(workspace.files()).toEqual(['tables/t.sql']);
    rmSync(join(root, 'tables'), { recursive: true });
    changed('tables');
    expect(workspace.files()).toEqual([]);
  });

  test('a file that is written again unchanged costs nothing', () => {
    const root = temporaryFolder(FILES);
    const project = openProject(root);
    const rewrite = () => {
      writeFiles(root, FILES);
      project.rescan();
    };
    expect(analysedAfter(project.workspace, rewrite)).toBe(0);
  });

  test('a package that git ignores is picked up when it is installed', () => {
    const root = temporaryFolder({
      '.gitignore': 'dbt_packages',
      'dbt_project.yml': 'name: shop',
      'models/m.sql': 'select {{ tools.pick() }} as x from t',
    });
    const project = openProject(root);
    expect(columnsOf(project.workspace, 'm')).toEqual(['x']);
    writeFiles(root, {
      'dbt_packages/tools/dbt_project.yml': 'name: tools',
      'dbt_packages/tools/macros/m.sql': '{% macro pick() %}a{% endmacro %}',
    });
    project.filesChanged([join(root, 'dbt_packages')]);
    expect(columnsOf(project.workspace, 'm')).toEqual(['x <- t.a']);
  });
});

describe('trust', () => {
  afterEach(() => void vi.unstubAllEnvs());

  test.each([
    [true, 'x <- t.from_env', 'duckdb'],
    [false, 'x <- t.fallback', 'ansi'],
  ])('trusted: %s', (trusted, column, dialect) => {
    vi.stubEnv('PICKED', 'from_env');
    vi.stubEnv(
      'DBT_PROFILES_DIR',
      temporaryFolder({ 'profiles.yml': 'shop: {target: d, outputs: {d: {type: duckdb}}}' }),
    );
    const root = temporaryFolder({
      'dbt_project.yml': 'name: shop\nprofile: shop',
      'models/m.sql': "select {{ env_var('PICKED', 'fallback') }} as x from t",
    });
    const { workspace } = openProject(root, { trusted });
    expect(columnsOf(workspace, 'm')).toEqual([column]);
    expect(workspace.dialectOf('models/m.sql').dialect.name).toBe(dialect);
  });
});
