import { expect, test } from 'vitest';
import { entriesIn } from './entries';

const handlers = 'export function GET() {}\nexport const POST = wrap(async () => {})';
const ROUTES = {
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
  'app/api/orders/route.ts': handlers,
  'app/api/orders/[id]/route.ts': handlers,
  'app/(v1)/api/orders/latest/route.ts': handlers,
  'app/api/files/[...path]/route.ts': handlers,
};

const entries = (files: Record<string, string>, path: string) => entriesIn({ ...ROUTES, ...files }, path);

const page = (body: string, head = '') => ({ 'app/page.tsx': `${head}\nexport default function Page() { ${body} }` });

test.each([
  ['fetch(`/api/orders?status=${s}`)', ['GET /api/orders']],
  ['fetch(`/api/orders${search}`)', ['GET /api/orders']],
  ["fetch('/api/orders/' + id, { method: 'post' })", ['POST /api/orders/[id]']],
  ["fetch('/api/orders/latest')", ['GET /api/orders/latest']],
  ['fetch(`${process.env.URL}/api/files/a/${b}`)', ['GET /api/files/[...path]']],
  ["const url = new URL('/api/orders', origin); fetch(url.toString())", ['GET /api/orders']],
  ["useSWR(ready ? '/api/orders' : null, load); axios.post('/api/orders')", ['GET /api/orders', 'POST /api/orders']],
  [
    "const send = (path, init) => fetch(`/api${path}`, init); send('/orders', { method: 'POST' })",
    ['POST /api/orders'],
  ],
  [
    "const send = (init) => fetch('/api/orders', { ...init, cache: 'no-store' }); send({ method: 'POST' })",
    ['POST /api/orders'],
  ],
  ["fetch('https://example.com/api/orders'); fetch('/api/orders', { method: 'DELETE' })", []],
])('%s reaches %j', (body, requests) => {
  expect(entries(page(body), 'app/page.tsx')[0]).toMatchObject({ requests, incomplete: [] });
});

test('each method has only the queries that it reaches', () => {
  const files = {
    'lib/orders.ts': `export class Orders {
      list() { return sql\`select a from orders\` }
      add() { return sql\`insert into orders (a) values (1)\` } }
      export const count = (table) => db.query(\`select count(*) from \${table}\`)`,
    'app/a/route.ts': `import { Orders, count } from '@/lib/orders'; const orders = new Orders();
      export const GET = () => [orders.list(), count('x')];
      function save() { orders.add(); count('y') }
      export { save as PUT }`,
  };
  expect(entries(files, 'app/a/route.ts')).toMatchObject([
    { name: 'GET /a', sql: ['select a from orders', 'select count(*) from x'] },
    { name: 'PUT /a', sql: ['insert into orders (a) values (1)', 'select count(*) from y'] },
  ]);
});

test('a screen takes in its layouts and the components that it uses, and no others', () => {
  const files = {
    ...page(
      'return <><ui.Table /><Lazy /></>',
      "import * as ui from '@/ui'; const Lazy = dynamic(() => import('../lazy'))",
    ),
    'app/layout.tsx': 'export default () => sql`select a from menu`',
    'ui/index.ts': "export { default as Table } from './table'; export const Other = () => fetch('/api/orders/1')",
    'ui/table.tsx': "import { Table } from '.'; export default () => fetch('/api/orders') && <Table />",
    'lazy.jsx': 'export default function Lazy() { return sql`select a from lazy` }',
  };
  expect(entries(files, 'app/page.tsx')).toEqual([
    { name: '/', sql: ['select a from lazy', 'select a from menu'], requests: ['GET /api/orders'], incomplete: [] },
  ]);
});

test('what cannot be followed is said', () => {
  expect(entries(page('fetch(url); gone()', "import { gone } from './gone'"), 'app/page.tsx')[0].incomplete).toEqual([
    'app/page.tsx imports "./gone", which was not found.',
    'app/page.tsx fetches a URL that is only known when the code runs.',
  ]);
});

test.each([
  ['web/src/app/(shop)/@modal/items/[id]/page.tsx', ['/items/[id]']],
  ['app/app/orders/page.tsx', ['/orders']],
  ['app/_parts/page.tsx', []],
  ['lib/page.tsx', []],
])('%s is the screen %j', (path, names) => {
  const files = { [path]: 'export default () => null', 'app/package.json': '{}' };
  expect(entries(files, path).map(({ name }) => name)).toEqual(names);
});
