import { expect, test } from 'vitest';
import { codeKind, findMentions, mentionKey } from '../../src/embedded';
import { toSource, toVerbatimSource } from '../../src/text/fragment';
import { textOf } from '../../src/text/span';
import { brief, hostOf } from './host';

function sqlIn(code: string, others: Record<string, string> = {}, values: Record<string, string> = {}) {
  return hostOf({ 'a.tsx': code, ...others }, values)
    .queries('a.tsx')
    .map(({ fragment }) => brief(fragment.sql));
}

test.each([
  ["db.query('select name from users')", ['select name from users']],
  ["client.query({ text: 'select name from users', values: [] })", ['select name from users']],
  ['conn.execute({ sqlText: "select a " + "from t" })', ['select a from t']],
  ['const list = () => `SELECT name FROM users`', ['SELECT name FROM users']],
  ["const a = /* sql */ 'select name from users'", ['select name from users']],
  ["const a = ['select a, b', 'from t'].join('\\n')", ['select a, b from t']],
  ["const s = 'select name from users'; function f() { return db.query(s) }", ['select name from users']],
  [
    'sql<Row[]>`select a from t where b = ${b} and c in ${cs} limit ${5}`',
    ['select a from t where b = :p1 and c in (:p2) limit :p3'],
  ],
  [
    "rawQuery('select a from t where b = {{b::uuid}} and c > {c:UInt32}')",
    ['select a from t where b = :p1 and c > :p2'],
  ],
  ["let c = 'a'; if (x) c = `t.${c}`; q.query(`select ${c} from t`)", ['select t.a from t', 'select a from t']],
  ['sql`insert into t (a, b) values (${a}, ${b})`', ['insert into t (a, b) values (:p1, :p2)']],
  [
    "const T = 't'; sql`select a from ${sql(T)} where true ${x ? sql`and b = ${x}` : sql``} ${rest}`",
    ['select a from t where true and b = :p1 ?'],
  ],
  [
    "db.query(`select ${cols} from t where a = '${a}' and b > ${b} and c = $${n} order by ${o}`)",
    ["select ? from t where a = '…' and b > :p2 and c = $1 order by ?"],
  ],
  [
    "const c = { db: 'prod' } as const; enum T { A = 'a' } const { db } = c; q.query(`select x from ${db}.${T.A}`)",
    ['select x from prod.a'],
  ],
  ["const db = process.env.DB ?? 'prod'; q.query(`select x from ${db}.t`)", ['select x from prod.t']],
  ["const t = 'outer'; function f(t) { return q.query(`select x from ${t}`) }", ['select x from ?']],
  ["class R { t = 'users'; all() { return this.db.query(`select a from ${this.t}`) } }", ['select a from users']],
  ["const f = (db) => `select a_b from ${db}.t`; f('x'); f('y')", ['select a_b from x.t', 'select a_b from y.t']],
  ["function f({ db = 'x' }) { return `select a_b from ${db}.t` }", ['select a_b from x.t']],
  ["q.query(`select a from ${old ? 'v1' : 'v2'}`)", ['select a from v1', 'select a from v2']],
  [
    "function f() { let s = 'select a_b from t'; if (x) s += ' order by b'; else s += ' order by c'; return q.query(s) }",
    ['select a_b from t order by b', 'select a_b from t order by c'],
  ],
  [
    "function f() { const w = ['true']; if (x) w.push('b = $1'); q.query(`select a from t where ${w.join(' and ')}`) }",
    ['select a from t where true and b = $1'],
  ],
  ["function f() { const x = y.\n  if (1) {}\n  return db.query('select a from t') }", ['select a from t']],
  ["function f() { return db.query('select a from t')", ['select a from t']],
  ['const a = () => `select x_y from t ${a()}${a()}`', [expect.stringContaining('select x_y from t')]],
])('finds the SQL in %s', (code, expected) => {
  expect(sqlIn(code)).toEqual(expected);
});

test.each([
  "const a = 'Select a customer from the list'",
  "const a = 'select items from menu'",
  "const a = 'Select one, or more, from Settings.'",
  'const a = `Select ${n} files from ${folder}`',
  "const a = 'Delete from favourites'",
  "const a = 'update profile set to private'",
  "const a = 'SELECT A PLAN FROM BELOW'",
  "const a = 'Insert into document'",
  "throw new Error('select * from users failed')",
  "console.log('select * from users')",
  "const a = <input placeholder='select * from users' />",
  '// select * from users',
  'db.query(`select * from ${table} limit 0`)',
  "db.query('select table_name from information_schema.tables')",
  'const preview = (name) => `select * from ${name}`',
])('finds no SQL in %s', (code) => {
  expect(sqlIn(code)).toEqual([]);
});

test('values come through aliases, re-exports, namespaces and require', () => {
  const others = {
    'tsconfig.json': '{ "extends": "./base", /* note */ }',
    'base.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"], } } }',
    'src/index.ts': "export * from './names.js'",
    'src/names.ts': "export const DB = 'prod'; export const table = (n: string) => `${DB}.${n}`",
    'old.js': "module.exports = { COLUMN: 'c' }",
  };
  const code =
    "import * as n from '@/index'; const { COLUMN } = require('./old'); db.query(`select ${COLUMN} from ${n.table('t')}`)";
  expect(sqlIn(code, others)).toEqual(['select c from prod.t']);
});

test("a caller in another file supplies a function's arguments", () => {
  const code = 'export const ordersSql = (db: string) => `select order_id from ${db}.orders`';
  const caller = "import { ordersSql as q } from './a'; db.query(q('prod'))";
  expect(sqlIn(code, { 'b.ts': caller })).toEqual(['select order_id from prod.orders']);
  expect(sqlIn("import { s } from './b'; db.query(s)", { 'b.ts': "export const s = 'select a_b from t'" })).toEqual([]);
});

test('the configuration fills what the code leaves open, and a hole says so', () => {
  const code = 'const schema = process.env.SCHEMA; q.query(`select a from ${db}.${schema}.t`)';
  expect(sqlIn(code, {}, { db: 'd', SCHEMA: 's' })).toEqual(['select a from d.s.t']);
  expect(hostOf({ 'a.ts': code }).queries('a.ts')[0].fragment.holes[0].remedy).toContain(
    'db a value under "placeholders"',
  );
});

test('text maps exactly past escapes, and a constant maps to its use', () => {
  const code = "const DB = 'prod';\ndb.query('select\\n\\'\\u00e9😀\\', needle ' + `from ${DB}.t`)";
  const [{ fragment }] = hostOf({ 'a.ts': code }).queries('a.ts');
  const spanOf = (word: string) => ({
    start: fragment.sql.indexOf(word),
    end: fragment.sql.indexOf(word) + word.length,
  });
  expect(fragment.sql).toBe("select\n'é😀', needle from prod.t");
  expect(toVerbatimSource(fragment, spanOf('needle'))?.start).toBe(code.indexOf('needle'));
  expect(textOf(code, toSource(fragment, spanOf('prod.t')))).toBe('DB}.t');
});

test('a file with no sign of SQL is not parsed', () => {
  const host = hostOf({
    'a.ts': "const z = ['Select a table', f.select === 1]; export * from 'y' // a truncate marker here",
  });
  host.module = () => expect.unreachable();
  expect(host.queries('a.ts')).toEqual([]);
});

test('tests and built files are not application code', () => {
  const paths = ['a.test.ts', 'test/a.ts', 'a.d.ts', 'dist/a.js', 'app/tests/route.ts', 'jobs/a.ipynb'];
  expect(paths.map(codeKind)).toEqual([undefined, undefined, undefined, undefined, 'script', 'notebook']);
});

test.each([
  ["knex('order_items').select()", 1],
  ["supabase.from('shop.order_items')", 1],
  ['prisma.orderItem.findMany()', 1],
  ["const model = { tableName: 'order_items' }", 1],
  ["const part = ' join order_items i on i.id = o.id'", 1],
  ["db.query('select a from order_items')", 0],
  ["const part = ', EXTRACT(year FROM o.order_items) as y'", 0],
  ["import x from './order_items'; order_items.map(f); fetch('/api/order_items')", 0],
  ["// join order_items\nalert('Failed to update order_items.')", 0],
])('%s names the table in an unread way %d times', (code, count) => {
  const read = hostOf({ 'a.ts': code })
    .queries('a.ts')
    .map(({ fragment }) => fragment);
  expect(findMentions(code, read).filter(({ key }) => key === mentionKey('order_items'))).toHaveLength(count);
});
