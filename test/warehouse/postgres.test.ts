import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testConnection } from '../../src/warehouse';
import { createDatabase, REAL_POSTGRES, startPglite, type TestPostgres } from '../support/warehouse/postgres';
import { fetchTables, userWith, type Fetch } from './check';

const SHOP = [
  'create schema mart',
  'create table customers (id int primary key, email text, country text)',
  'create table orders (id int, customer_id int, amount numeric(10, 2))',
  'create table unrelated (id int)',
  'create view unrelated_view as select * from unrelated',
  "comment on table customers is 'People who buy'",
  "comment on column customers.email is 'Where receipts go'",
  "insert into customers values (1, 'a@example.com', 'NZ'), (2, 'b@example.com', 'FR')",
  'analyze customers',
  "create view mart.contacts as select email from customers where country = 'NZ'",
  'create materialized view mart.spend as select c.email, sum(amount) as total from customers c join orders o on o.customer_id = c.id group by 1',
  'create view mart.top as select * from mart.spend where total > 100',
  'create function email_of(who int) returns text language sql begin atomic select email from customers where id = who; end',
  "create function country_of(who int) returns text language sql as 'select country from customers where id = who'",
];

const SERVERS = [
  { name: 'PGlite', start: startPglite, isThere: true },
  {
    name: 'the server in HEADWATER_TEST_POSTGRES',
    start: () => createDatabase(REAL_POSTGRES ?? ''),
    isThere: !!REAL_POSTGRES,
  },
];

for (const { name, start, isThere } of SERVERS) {
  describe.skipIf(!isThere)(`PostgreSQL on ${name}`, () => {
    let server: TestPostgres;
    const fetch = (tables: Parameters<typeof fetchTables>[2], more?: Fetch) =>
      fetchTables(server.url, userWith(), tables, more);
    beforeAll(async () => {
      server = await start();
      await server.run(...SHOP);
    });
    afterAll(() => server.stop());

    test('reads columns, comments and facts', async () => {
      const { object, snapshot, gaps } = await fetch(['customers']);
      expect(snapshot.connection).toMatchObject({ platform: 'postgres', database: server.database, schema: 'public' });
      expect(object('customers')).toMatchObject({
        kind: 'table',
        name: [server.database, 'public', 'customers'],
        columns: [
          { name: 'id', type: 'integer' },
          { name: 'email', comment: 'Where receipts go' },
          { name: 'country' },
        ],
        facts: { comment: 'People who buy', rowCount: 2, owner: expect.any(String) as string },
        explored: true,
      });
      expect(gaps).toEqual([]);
    });

    test('follows views, materialized views and functions, with the columns that they use', async () => {
      const { edges, object } = await fetch(['customers']);
      expect(edges).toEqual(
        expect.arrayContaining([
          'customers.country -> contacts',
          'customers.id -> spend',
          'spend.total -> top',
          'customers.email -> email_of',
        ]),
      );
      expect(object('spend')?.kind).toBe('materialized-view');
      expect(object('contacts')?.definition?.sql).toContain('FROM public.customers');
      expect(object('country_of')).toMatchObject({
        kind: 'function',
        version: 'integer',
        definition: { schema: 'public' },
      });
      expect(object('unrelated_view')).toBeUndefined();
    });

    test('finds a table however the project spells it, and in another schema when it names none', async () => {
      await server.run('create table "MixedCase" (a int)');
      const { notFound, snapshot } = await fetch(
        ['PUBLIC.Customers', 'MixedCase', 'top', 'other_database.public.orders'],
        { hops: 1 },
      );
      expect(snapshot.objects.flatMap(({ explored, name }) => (explored ? name[2] : []))).toEqual([
        'customers',
        'MixedCase',
        'top',
      ]);
      expect(notFound).toEqual(['other_database.public.orders']);
    });

    test('one hop stops at the rim, and the next fetch goes on from there', async () => {
      const first = await fetch(['customers'], { hops: 1 });
      expect(first.object('top')).toBeUndefined();
      expect(first.object('spend')?.explored).toBeUndefined();
      const second = await fetch(['mart.spend'], { hops: 1, project: first.project });
      expect(second.edges).toEqual(expect.arrayContaining([...first.edges, 'spend -> top', 'orders.amount -> spend']));
    });

    test('groups queries, and leaves out its own and those of other tables', async () => {
      await server.run(
        'select amount from orders where id = 1',
        'select amount from orders where id = 2',
        'select id as orders from unrelated',
      );
      await fetch(['orders']);
      const { snapshot, object } = await fetch(['orders'], { hops: 1 });
      expect(snapshot.queries).toMatchObject([
        { sql: 'select amount from orders where id = $1', runs: 2, userCount: 1, schema: 'public' },
      ]);
      expect(object('orders')?.facts?.usage).toEqual({ queries: 2, users: 1 });
    });

    test('joins the statements of a temporary chain into one script, and walks on past the write', async () => {
      await server.run(
        'create table leads (email text)',
        'create table mailing (address text)',
        'create view mailing_list as select address from mailing',
        'create temp table step_1 as select email from leads',
        'create temp table step_2 (address text)',
        'insert into step_2 select lower(email) from step_1',
        'insert into mailing select address from step_2',
      );
      const { snapshot, object } = await fetch(['leads']);
      expect(snapshot.queries.map(({ sql }) => sql.split('\n;\n'))).toEqual([
        [
          'create temp table step_2 (address text)',
          'create temp table step_1 as select email from leads',
          'insert into step_2 select lower(email) from step_1',
          'insert into mailing select address from step_2',
        ],
      ]);
      expect(object('step_1')).toBeUndefined();
      expect(object('mailing_list')?.status).toBe('active');
    });

    test("dbt's builds under a temporary name are no consumers of a dbt project", async () => {
      await server.run(
        'create table stg (a int)',
        'create table fct__dbt_tmp as select a from stg',
        'alter table fct__dbt_tmp rename to fct',
      );
      expect((await fetch(['stg'], { dbtPackages: ['shop'] })).snapshot.queries).toEqual([]);
      expect((await fetch(['stg'])).snapshot.queries).toHaveLength(1);
    });

    test('a dropped view stays, marked, and a redefined one loses its old edge', async () => {
      await server.run(
        'create table t (a int, b int)',
        'create view gone as select a from t',
        'create view kept as select a from t',
      );
      const before = await fetch(['t']);
      await server.run('drop view gone', 'create or replace view kept as select b as a from t');
      const after = await fetch(['t'], { project: before.project });
      expect(after.object('gone')).toMatchObject({
        status: 'dropped',
        columns: [{ name: 'a' }],
        lastSeen: before.object('gone')?.lastSeen,
      });
      expect(after.edges).toEqual(['t -> gone', 't -> kept', 't.a -> gone', 't.b -> kept']);
      expect(after.edge('t -> kept')?.firstSeen).toBe(before.edge('t -> kept')?.firstSeen);
      expect(after.edge('t -> kept')?.lastChanged).toBe(after.edge('t -> kept')?.lastSeen);
    });

    test('names with quotes, dots and SQL in them are only names', async () => {
      const odd = `Odd."name'; drop table orders; --`;
      const quoted = `"${odd.replaceAll('"', '""')}"`;
      await server.run(
        `create table ${quoted} ("a.b" int)`,
        `create view on_odd as select "a.b" from ${quoted}`,
        `select "a.b" from ${quoted}`,
      );
      const { edges, snapshot, notFound } = await fetch([{ name: odd }, 'orders', 'never_made'], { hops: 1 });
      expect(edges).toContain(`${odd}.a.b -> on_odd`);
      expect(snapshot.queries.map(({ sql }) => sql)).toContain(`select "a.b" from ${quoted}`);
      expect(notFound).toEqual(['never_made']);
      expect(snapshot.objects.map((object) => object.name.at(-1))).not.toContain('never_made');
    });

    test('without pg_stat_statements it says how to get it, and keeps the queries that it had', async () => {
      await server.run('select country from customers');
      const before = await fetch(['customers']);
      await server.run('drop extension pg_stat_statements');
      const after = await fetch(['customers'], { project: before.project });
      expect(after.gaps).toEqual(['unavailable pg_stat_statements']);
      expect(after.notices[0]?.message).toContain('CREATE EXTENSION pg_stat_statements');
      expect(after.snapshot.queries).toEqual(before.snapshot.queries);
      expect(after.snapshot.queries).not.toEqual([]);
      const { sources } = await testConnection(server.url, userWith());
      expect(sources.map(({ state }) => state)).toEqual(['readable', 'readable', 'unavailable']);
    });
  });
}
