import { expect, test } from 'vitest';
import { walkColumns } from '../../src/graph';
import { fixture } from '../support/fixture';

const APP = `
--- schema.sql
create table customers (id int, name text, email text);
--- headwater.yml
version: 1
placeholders: { table: customers }
--- lib/data.ts
export const listNames = () => db.query(\`select name from \${table}\`);
export const addCustomer = (email) => sql\`insert into customers (email) values (\${email})\`;
--- app/api/customers/route.ts
import { addCustomer } from '../../../lib/data';
export const GET = () => sql\`select
  email from customers\`;
export const POST = () => addCustomer(body.email);
--- app/people/page.tsx
import { listNames } from '../../lib/data';
export default () => [listNames(), fetch('/api/customers')];`;

test('reads are downstream of their tables, and writes upstream', () => {
  const graph = fixture(APP).workspace.graph();
  const reached = (column: string, direction: 'upstream' | 'downstream') =>
    walkColumns(graph, 'customers', column, { direction })
      .map(({ asset }) => asset)
      .filter((asset) => asset !== 'customers');
  expect(reached('email', 'downstream')).toEqual(['api:GET /api/customers', 'screen:/people']);
  expect(reached('name', 'downstream')).toEqual(['query:lib/data.ts#listNames', 'screen:/people']);
  expect(reached('email', 'upstream')).toContain('api:POST /api/customers');
  expect(graph.asset('api:GET /api/customers')).toMatchObject({ kind: 'api', columns: [{ name: 'email' }] });
});

test("a dropped column is a fault of the route, on the column's line", () => {
  const { workspace } = fixture(APP);
  expect(workspace.problems()).toEqual([]);
  workspace.setBuffer('schema.sql', 'create table customers (id int, name text);');
  expect(workspace.summary('app/api/customers/route.ts')?.faults).toMatchObject([
    { line: 3, target: 'api:GET /api/customers' },
  ]);
});

test("an edit to a function reaches the screen's links", () => {
  const { workspace } = fixture(APP);
  expect(workspace.graph().upstream('screen:/people')).toHaveLength(2);
  workspace.setBuffer('lib/data.ts', 'export const listNames = () => [];');
  expect(workspace.graph().upstream('screen:/people')).toEqual(['api:GET /api/customers']);
});

test('a notebook produces tables, through its temporary views', () => {
  const { workspace } = fixture(`
--- job.py
spark.sql("select email from raw.people").createOrReplaceTempView("staged")
spark.sql("create table mart.emails as select email from staged")
spark.table("raw.events").filter("ok").write.saveAsTable("mart.events")`);
  const graph = workspace.graph();
  expect(graph.upstream('mart.emails')).toEqual(['raw.people']);
  expect(graph.upstream('mart.events')).toEqual(['raw.events']);
  expect(graph.writers('mart.events')[0].incomplete.join()).toContain('DataFrame code is not read');
  expect(graph.asset('file:job.py')?.kind).toBe('notebook');
});
