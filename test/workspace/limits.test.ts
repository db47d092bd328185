import { describe, expect, test } from 'vitest';
import { checkImpact } from '../../src/impact';
import { textContent, type FileContent } from '../../src/workspace';
import { findingLines } from '../impact/check';
import { fixture } from '../support/fixture';
import { columnsOf } from './support';

const MEGABYTE = 1024 * 1024;
const sized = (text: string, size: number): FileContent => ({ ...textContent(text), size });
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const ALIAS_BOMB = `a0: &a0 [x, x]\n${lines(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`;
const DOUBLING = `with c0 as (select 1 a) ${lines(40, (n) => `, c${n + 1} as (select x.*, y.* from c${n} x, c${n} y)`)}`;

test.each([
  ['big.sql', 8, 'select 1'],
  ['.headwater/warehouse/big.json', 400, '{}'],
])('%s is read up to %i MB', (path, limit, text) => {
  const { workspace } = fixture('select 1');
  workspace.setFile(path, sized(text, limit * MEGABYTE));
  expect(workspace.text(path)).toBe(text);
  workspace.setFile(path, sized(text, limit * MEGABYTE + 1));
  expect(workspace.text(path)).toBeUndefined();
});

test.each(
  [
    ['models/m.sql', `select ${'('.repeat(5000)}1${')'.repeat(5000)}`, 'more than 500 levels'],
    ['models/m.sql', `select 1 ${'{% if 1 %}'.repeat(5000)}${'{% endif %}'.repeat(5000)}`, 'more than 100 deep'],
    ['models/m.sql', `${DOUBLING} select 1 from c40`, 'over 20000 columns'],
    ['models/m.yml', `models: ${'['.repeat(5000)}${']'.repeat(5000)}`, '100'],
    ['models/m.yml', ALIAS_BOMB, 'five million values'],
    ['headwater.yml', `exclude: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'nests too deeply'],
    ['a.ts', `sql\`select a from t\`; ${'('.repeat(20_000)}1${')'.repeat(20_000)}`, 'nests too deeply'],
    ['headwater.yml', 'version:\u00A01\ndialect: postgres', 'no-break space'],
  ].map(([file, text, cause]) => ({ file, text, cause })),
)('$file gets one problem ($cause), and the rest works', ({ file, text, cause }) => {
  const { workspace } = fixture(
    `--- dbt_project.yml\nname: shop\n--- models/ok.sql\nselect a from t\n--- ${file}\n${text}`,
  );
  expect(workspace.problems()).toMatchObject([{ file, message: expect.stringContaining(cause) }]);
  expect(columnsOf(workspace, 'ok')).toEqual(['a <- t.a']);
});

test('a chain of views has no limit', () => {
  const { workspace } = fixture(
    `create table v0 (a int);\n${lines(2000, (n) => `create view v${n + 1} as select * from v${n};`)}`,
  );
  expect(columnsOf(workspace, 'v2000')).toEqual(['a <- v1999.a']);
});

test('a fault in a JSON schema file is given by its line', () => {
  const { workspace } = fixture('--- s.json\n{\n"t": ["a"],\n}', { schemaFile: 's.json' });
  expect(workspace.problems()).toMatchObject([{ message: expect.stringContaining('on line 3') }]);
});

describe('an impact check', () => {
  const SEED = 'id,amount\n1,5\n2,7\n';
  function check(path: string, before: FileContent, after: FileContent) {
    const { workspace } = fixture(`--- seeds/raw.csv\n${SEED}\n--- models/m.sql\nselect amount from {{ ref('raw') }}`);
    workspace.setFile(path, before);
    const baseline = workspace.fork(new Map());
    workspace.setFile(path, after);
    return checkImpact(baseline, workspace, 'main');
  }

  test('takes a changed seed that is too large to compare to have other rows', () => {
    const large = sized(SEED, 20 * MEGABYTE);
    expect(findingLines(check('seeds/raw.csv', large, sized(SEED, 21 * MEGABYTE)))).toEqual(['rows models/m.sql:1']);
    expect(findingLines(check('seeds/raw.csv', large, large))).toEqual([]);
  });

  test.each([
    '\uFEFFid,amount\r\n1,5\r\n2,7',
    'id,amount\r1,5\r2,7\r',
    'id,amount\r\n1,5\n2,7\n\n',
    '"id","amount"\n"1","5"\n"2","7"\n',
    'id , amount\n1,5\n2,7\n',
    'id,amount,,\n1,5,,\n2,7,,\n',
    'sep=;\nid;amount\n1;5\n2;7\n',
  ])('reads the cells of the seed %j', (text) => {
    const from = (after: string) => findingLines(check('seeds/raw.csv', textContent(SEED), textContent(after)));
    expect(from(text)).toEqual([]);
    expect(from(text.replace('7', '8'))).toEqual(['values models/m.sql:1 amount']);
  });

  test.each([
    ['dump.sql', sized('', 200 * MEGABYTE)],
    ['models/bomb.yml', textContent(ALIAS_BOMB)],
    [
      'models/loop.sql',
      textContent('select 1 -- {% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}'),
    ],
  ])('says that it could not read %s', (path, content) => {
    expect(check(path, content, content).unchecked.join()).toContain(path);
  });

  test('claims no break when a file grows past the limit', () => {
    const { workspace } = fixture('--- a.sql\ncreate table t (a int)\n--- b.sql\ncreate view v as select a from t');
    const baseline = workspace.fork(new Map());
    workspace.setFile('a.sql', sized('create table t (a int)', 9 * MEGABYTE));
    expect(findingLines(checkImpact(baseline, workspace, 'main'))).toEqual(['unknown b.sql:1']);
  });
});

test('a file adds a million links to the graph at most, and the others are not affected', () => {
  const list = (item: (index: number) => string) => lines(1100, item).replaceAll('\n', ', ');
  const sql = `with x as (select coalesce(${list((n) => `a${n}`)}) as n from raw) select ${list((n) => `n as c${n}`)} from x`;
  const { workspace } = fixture(`--- wide.sql\n${sql}\n--- small.sql\nselect a from raw`);
  expect(workspace.problems()).toMatchObject([
    { file: 'wide.sql', code: 'limit', message: expect.stringContaining('Split it') },
  ]);
  expect(workspace.summary('wide.sql')?.flows[0]?.columns.at(-1)).toMatchObject({ sources: [], incomplete: true });
  expect(workspace.summary('small.sql')?.flows[0]?.incomplete).toEqual([]);
});
