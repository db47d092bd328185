import { expect, test } from 'vitest';
import { codeKind } from '../../src/embedded';
import { walkColumns } from '../../src/graph';
import { fixture } from '../support/fixture';
import { entriesIn } from './entries';

const MANIFEST = '{ "dependencies": { "react": "19", "next": "15" } }';
const EMPTY = 'export default () => null';

/** `@name` is short for a query of the table `name`. */
function entries(files: Record<string, string>, path: string) {
  const expanded = Object.entries(files).map(([name, text]) => [
    name,
    text.replace(/@(\w+)/g, 'sql`select a from $1`'),
  ]);
  return entriesIn({ 'package.json': MANIFEST, ...Object.fromEntries(expanded) }, path);
}

/** As `GET a b; POST c`. */
function tablesByMethod(code: string): string {
  return entries({ 'pages/api/x.ts': code }, 'pages/api/x.ts')
    .map(({ name, sql }) => [name.split(' ')[0], ...sql.map((query) => query.split(' ').at(-1))].join(' '))
    .join('; ');
}

test.each([
  ['pages/index.js', {}, ['/']],
  ['pages/posts/[id].tsx', {}, ['/posts/[id]']],
  ['src/pages/docs/index/index.tsx', {}, ['/docs/index']],
  ['pages/pages/about.tsx', {}, ['/pages/about']],
  ['pages/app/page.tsx', {}, ['/app/page']],
  ['app/pages/page.tsx', {}, ['/pages']],
  ['pages/site/app/page.tsx', { 'pages/site/package.json': '{}' }, ['/']],
  ['pages/api/orders/index.ts', {}, ['ANY /api/orders']],
  ['pages/_app.tsx', {}, []],
  ['components/pages/home.tsx', {}, []],
  ['web/pages/home.tsx', { 'web/next.config.mjs': '' }, ['/home']],
  ['vite/src/pages/home.tsx', { 'vite/package.json': '{ "scripts": { "next": "x" }, "dependencies": {} }' }, []],
  ['src/pages/home/ui.tsx', { 'pages/index.tsx': EMPTY }, []],
  ['src/pages/home/ui.tsx', { 'app/page.tsx': EMPTY }, []],
])('%s beside %j is %j', (path, others, names) => {
  expect(entries({ [path]: EMPTY, ...others }, path).map(({ name }) => name)).toEqual(names);
});

test('a route may have the name of a folder of tests', () => {
  expect(['pages/api/tests/run.ts', 'tests/pages/api/run.ts'].map(codeKind)).toEqual(['script', undefined]);
});

test.each([
  ['@a', 'ANY a'],
  ["if (req.method === 'GET') @a; else if ('POST' == req.method) @b; else res.status(405)", 'GET a; POST b'],
  ["if (req.method === 'POST') { @a } else { @b }", 'POST a; ANY b'],
  ["if (req.method === 'POST') @a; return @b", 'POST a b; ANY b'],
  ["@auth; if (req.method !== 'POST') return res.status(405).end(); @a", 'POST a auth'],
  ["if (req.method === 'DELETE') return res.status(405).end(); @a", 'DELETE; ANY a'],
  ["if (req.method !== 'PUT' && req.method !== 'PATCH') throw new Error(); @a", 'PUT a; PATCH a'],
  ["if (!['GET', 'HEAD'].includes(req.method ?? '')) return; @a", 'GET a; HEAD a'],
  ["if (req.method === 'GET' && cached) return @a; @b", 'GET a b; ANY b'],
  ["if (req.method === 'GET' || forced) @a", 'GET a; ANY a'],
  ["if (req.method === 'GET') { try { return @a } catch { return } } @b", 'GET a; ANY b'],
  ["if (req.method === 'GET') { try { return @a } catch {} } @b", 'GET a b; ANY b'],
  ["const verb = req.method?.toLowerCase(); return verb === 'get' ? @a : @b", 'GET a; ANY b'],
  ["const add = () => @b; return req.method === 'GET' ? list() : add(); function list() { return @a }", 'GET a; ANY b'],
  ["if (req.method === 'POST') check(); if (!verbs[req.method]) return res.status(405); @a", 'POST a; ANY a'],
  [
    "const { method } = req; switch (method) { case 'PUT': @a; case Verb.POST: { @b; break } case 'GET': return @c; default: @d }",
    'GET c; POST b; PUT a b; ANY d',
  ],
  ["switch (req.method) { case LIST: @a; break; case 'PUT': @b; break; default: res.status(405) }", 'PUT b; ANY a'],
  ["const { method } = req.body; if (method === 'GET') @a; else if (req.query.method === 'PUT') @b", 'ANY a b'],
])('the handler { %s } serves %s', (body, expected) => {
  expect(tablesByMethod(`export default async function handler(req, res) { ${body} }`)).toBe(expected);
});

test.each([
  [
    `const list = () => @a; const count = (table) => db.query(\`select a from \${table}\`); const unused = () => @z;
     const handler = ({ method }: NextApiRequest, res) => method === 'GET' ? [list(), count('b')] : count('c');
     export default withAuth(handler)`,
    'GET a b; ANY c',
  ],
  ["module.exports = (req, res) => { if (req.method === 'PUT') @a }", 'PUT a'],
  ['const verbs = { GET: () => @a, POST: () => @b }; export default (req) => verbs[req.method]()', 'ANY a b'],
  ['const router = createRouter(); router.get(() => @a); export default router.handler()', 'ANY a'],
  ['export const helper = () => @a', ''],
])('the route %s serves %s', (code, expected) => {
  expect(tablesByMethod(code)).toBe(expected);
});

test('a screen takes in its data functions, _app and _document, and the routes of both routers', () => {
  const files = {
    'pages/orders.tsx': `import { Chart } from '../chart';
      export default function Orders() { fetch('/api/orders'); fetch('/api/orders', { method: 'PUT' }); return <Chart /> }
      Orders.getLayout = () => @layout;
      export { load as getServerSideProps } from '../data';`,
    'pages/[id].tsx': `export const getStaticProps = () => @props; export const getStaticPaths = () => @paths; ${EMPTY}`,
    'chart.tsx': `export class Chart extends Component {
      componentDidMount() { axios.post('/api/orders/' + id); fetch('/api/new') } }`,
    'data.ts': 'export const load = () => @loaded; export const other = () => @other',
    'pages/_app.tsx': 'export default function App() {}\nApp.getInitialProps = () => @menu',
    'pages/_document.tsx': 'export default class extends Document { static getInitialProps() { return @theme } }',
    'pages/api/orders/index.ts': "export default (req) => req.method === 'GET' ? @a : null",
    'pages/api/orders/[id].ts': EMPTY,
    'app/api/new/route.ts': 'export function GET() {}',
  };
  const from = (...tables: string[]) => tables.map((table) => `select a from ${table}`);
  expect(entries(files, 'pages/orders.tsx')).toEqual([
    {
      name: '/orders',
      sql: from('layout', 'loaded', 'menu', 'theme'),
      requests: ['GET /api/orders', 'ANY /api/orders/[id]', 'GET /api/new'],
      incomplete: [],
    },
  ]);
  expect(entries(files, 'pages/[id].tsx')[0].sql).toEqual(from('menu', 'paths', 'props', 'theme'));
});

test('columns flow through each method of one handler, and follow the project becoming a Next.js one', () => {
  const { workspace } = fixture(`
--- schema.sql
create table customers (id int, name text, email text);
--- package.json
{}
--- pages/api/customers.ts
export default async function handler(req, res) {
  if (req.method === 'GET') return res.json(await sql\`select email from customers\`);
  if (req.method === 'PUT' || req.method === 'PATCH') await sql\`update customers set name = \${req.body.name}\`;
}
--- pages/people.tsx
export const getServerSideProps = () => sql\`select name from customers\`;
export default () => useSWR('/api/customers');`);
  const reached = (column: string, direction: 'upstream' | 'downstream') =>
    walkColumns(workspace.graph(), 'customers', column, { direction })
      .map(({ asset }) => asset)
      .filter((asset) => /^(?:api|screen):/.test(asset))
      .sort();
  expect(reached('email', 'downstream')).toEqual([]);
  workspace.setBuffer('package.json', MANIFEST);
  expect(reached('email', 'downstream')).toEqual(['api:GET /api/customers', 'screen:/people']);
  expect(reached('name', 'downstream')).toEqual(['screen:/people']);
  expect(reached('name', 'upstream')).toEqual(['api:PATCH /api/customers', 'api:PUT /api/customers']);
  workspace.setBuffer('schema.sql', 'create table customers (id int, name text);');
  expect(workspace.summary('pages/api/customers.ts')?.faults).toMatchObject([
    { line: 2, target: 'api:GET /api/customers' },
  ]);
});
