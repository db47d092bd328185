import { describe, expect, test } from 'vitest';
import { fixture } from '../support/fixture';
import { assetOf, columnsOf, faultsOf, upstreamOf } from './support';

describe('files teach one another', () => {
  test('a star is expanded from DDL in another file, through a view in a third', () => {
    const { workspace } = fixture(`
--- reports/daily.sql
select * from paid
--- schema.sql
create table orders (id int, total int, status text);
--- views/paid.sql
create view paid as select id, total * 2 as doubled from orders where status = 'paid';`);
    expect(columnsOf(workspace, 'reports/daily.sql')).toEqual(['id <- paid.id', 'doubled <- paid.doubled']);
    expect(assetOf(workspace, 'reports/daily.sql')).toMatchObject({
      kind: 'query',
      name: 'reports/daily.sql',
      incomplete: [],
    });
    expect(assetOf(workspace, 'paid')).toMatchObject({
      kind: 'view',
      rowSources: [{ asset: 'orders', column: 'status', role: 'filter' }],
    });
  });

  test('a table keeps all its writers', () => {
    const { workspace } = fixture(`
--- ddl.sql
create table totals (id int, amount int);
--- jobs/a.sql
insert into totals select id, price from web;
--- jobs/b.sql
insert into totals (amount) select cost from store;`);
    expect(columnsOf(workspace, 'totals')).toEqual(['id <- web.id', 'amount <- web.price + store.cost']);
    expect(assetOf(workspace, 'totals').place).toEqual({ file: 'ddl.sql', line: 1 });
  });

  test('temporary tables are bridged, and what fills them counts as used', () => {
    const { workspace } = fixture(`
create temp table t as select a, b from src;
create table out as select a from t;`);
    expect(columnsOf(workspace, 'out')).toEqual(['a <- src.a']);
    expect([...workspace.graph().ids()].sort()).toEqual(['out', 'src']);
    expect(workspace.graph().columnDownstream('src', 'b')).toMatchObject([{ asset: 'out', column: null, role: 'use' }]);
  });

  test('a use says whether it is by name, even through a star, and on which line', () => {
    const { workspace } = fixture(`
--- t.sql
create table t (a int, b int, c int);
--- q.sql
with everything as (select * from t),
unused as (select c from t)
select a from everything`);
    expect(workspace.summary('q.sql')?.flows[0]?.uses).toEqual([
      { asset: 't', column: 'a', line: 3 },
      { asset: 't', column: 'b', line: 1, starOnly: true },
      { asset: 't', column: 'c', line: 2 },
    ]);
  });

  test('a procedure reads what its body reads, and its callers read it', () => {
    const { workspace } = fixture(
      `
--- load.sql
create procedure load_totals() language sql as $$ insert into totals select id from orders $$;
--- nightly.sql
call load_totals();`,
      { dialect: 'postgres' },
    );
    expect(upstreamOf(workspace, 'totals')).toEqual(['orders']);
    expect(upstreamOf(workspace, 'load_totals')).toEqual(['orders']);
    expect(upstreamOf(workspace, 'nightly.sql')).toEqual(['routine:load_totals']);
  });

  test('a query reads the functions of the workspace that it calls', () => {
    const { workspace } = fixture('select rate(a), lower(b) from t', { dialect: 'postgres' });
    expect(upstreamOf(workspace, 'query.sql')).toEqual(['t']);
    workspace.setBuffer(
      'f.sql',
      'create function rate(x int) returns int language sql as $$ select max(r) from rates $$',
    );
    expect(upstreamOf(workspace, 'query.sql')).toEqual(['routine:rate', 't']);
  });

  test('the clone of a schema takes the tables that other files create', () => {
    const { workspace } = fixture(
      '--- a.sql\ncreate table db.s.t (a int)\n--- b.sql\ncreate schema db.copy clone db.s',
      { dialect: 'snowflake' },
    );
    expect(columnsOf(workspace, 'db.copy.t')).toEqual(['a <- db.s.t.a']);
  });

  test('stages and paths are assets', () => {
    const { workspace } = fixture(`copy into raw.orders from @landing/orders;`, { dialect: 'snowflake' });
    expect(upstreamOf(workspace, 'raw.orders')).toEqual(['stage:landing']);
  });

  test('comments reach the asset from any file', () => {
    const { workspace } = fixture(`
--- a.sql
create table t (a int);
--- b.sql
comment on table t is 'Things'; comment on column t.a is 'First';`);
    expect(assetOf(workspace, 't')).toMatchObject({
      description: 'Things',
      columns: [{ name: 'a', type: 'int', description: 'First' }],
    });
  });

  test('only a closed schema proves a fault', () => {
    const { workspace } = fixture(`
--- closed.sql
create table closed (a int);
create view open as select 1 as a, * from unknown;
--- half.sql
create view half as select a, from where closed;
--- q.sql
select b from open;
select b from half;
select b from closed;`);
    expect(faultsOf(workspace)).toEqual(['q.sql:3 missing-column b']);
    expect(workspace.summary('q.sql')?.faults[0]).toMatchObject({ target: 'file:q.sql', assets: ['closed'] });
    expect(assetOf(workspace, 'open').incomplete).not.toEqual([]);
  });

  test('unnamed columns, stars and repeated names keep their places', () => {
    const { workspace } = fixture('select a + 1, *, b, c as b from t');
    expect(columnsOf(workspace, 'query.sql')).toEqual(['null <- t.a', '* <- t.*', 'b <- t.b', 'b <- t.c']);
  });
});

describe('names', () => {
  const upstream = (definition: string, read: string) =>
    upstreamOf(fixture(`--- a.sql\n${definition}\n--- q.sql\nselect 1 from ${read}`).workspace, 'q.sql');

  test.each([
    ['create table app.users (id int)', 'users', 'app.users'],
    ['create table app.users (id int)', 'db.app.users', 'app.users'],
    ['create table db.app.users (id int)', 'APP.Users', 'db.app.users'],
    ['create table users (id int)', 'public.users', 'users'],
    ['create table users (id int)', 'raw.users', 'raw.users'],
    ['create table a.app.users (id int)', 'b.app.users', 'b.app.users'],
    ['create table a.users (id int); create table b.users (id int)', 'users', 'users'],
    ['insert into db.app.users select 1', 'app.users', 'db.app.users'],
    ['create table ${env}.app.users (id int)', 'prod.app.users', 'app.users'],
  ])('after "%s", %s is %s', (definition, read, id) => {
    expect(upstream(definition, read)).toEqual([id]);
  });

  test('a view does not read itself by its bare name', () => {
    const { workspace } = fixture('create view mart.orders as select id from orders');
    expect(workspace.graph().upstream('mart.orders')).toEqual(['orders']);
  });

  test('a schema serves a file in a dialect that folds the other way', () => {
    const { workspace } = fixture(`
--- a.sql
-- dialect: snowflake
create table orders (id int);
--- q.sql
select id from orders`);
    expect(faultsOf(workspace)).toEqual([]);
    expect(upstreamOf(workspace, 'q.sql')).toEqual(['orders']);
  });

  test.each([{}, { dialect: 'postgres' as const }])('copies for other platforms stay apart with %o', (settings) => {
    const { workspace } = fixture(
      `
--- concepts_duckdb/score.sql
create table derived.score as select 1 as duck;
--- concepts_duckdb/use.sql
select duck from derived.score;
--- concepts_postgres/score.sql
create table derived.score as select 1 as elephant;
--- concepts_postgres/use.sql
select elephant from derived.score;
--- bigquery/use.sql
select anything from derived.score;`,
      settings,
    );
    expect(faultsOf(workspace)).toEqual([]);
    expect(upstreamOf(workspace, 'concepts_duckdb/use.sql')).toEqual(['derived.score@duckdb']);
    expect(upstreamOf(workspace, 'concepts_postgres/use.sql')).toEqual(['derived.score@postgres']);
    expect(upstreamOf(workspace, 'bigquery/use.sql')).toEqual(['derived.score@bigquery']);
  });

  test('of two tables with one name, a file gets the columns of the nearer, or of both', () => {
    const { workspace } = fixture(`
--- billing/schema.sql
create table users (id int, card text);
--- billing/q.sql
select card, nick from users;
--- chat/schema.sql
create table users (id int, nick text);
--- q.sql
select card, nick, other from users;`);
    expect(faultsOf(workspace)).toEqual(['billing/q.sql:1 missing-column nick']);
  });
});

describe('migrations', () => {
  test('each sees the schema before it, and other files see the last', () => {
    const { workspace } = fixture(`
--- db/V1__init.sql
create table users (id int, name text, fax text);
--- db/V2__copy.sql
insert into faxes select fax from users;
--- db/V10__tidy.sql
alter table users drop column fax;
alter table users rename column name to full_name;
--- db/V11__late.sql
select name from users;
--- report.sql
select * from users;
select fax from users;`);
    expect(columnsOf(workspace, 'users')).toEqual(['id', 'full_name']);
    expect(faultsOf(workspace)).toEqual(['db/V11__late.sql:1 missing-column name', 'report.sql:2 missing-column fax']);
  });

  test('a dropped or renamed table is missing afterwards, and its new name has its columns', () => {
    const { workspace } = fixture(`
--- migrations/001_init.sql
create table a (x int); create table b (y int);
--- migrations/002_change.sql
drop table a; alter table b rename to c;
--- q.sql
select x from a;
select y from b;
select y, z from c;`);
    expect(faultsOf(workspace)).toEqual([
      'q.sql:1 missing-table a',
      'q.sql:2 missing-table b',
      'q.sql:3 missing-column z',
    ]);
    expect(assetOf(workspace, 'a').status).toBe('dropped');
  });

  test('a view that is replaced later has only its last lineage', () => {
    const { workspace } = fixture(`
--- 1_first.sql
create view v as select a from old;
--- 2_second.sql
create or replace view v as select a from new;`);
    expect(columnsOf(workspace, 'v')).toEqual(['a <- new.a']);
    expect(upstreamOf(workspace, 'v')).toEqual(['new']);
  });

  test('a table that a later step drops still carries lineage', () => {
    const { workspace } = fixture(`
--- 01_stage.sql
create table stage as select a from raw;
--- 02_load.sql
create table final as select * from stage;
--- 03_tidy.sql
drop table stage;`);
    expect(columnsOf(workspace, 'final')).toEqual(['a <- stage.a']);
    expect(upstreamOf(workspace, 'stage')).toEqual(['raw']);
  });

  test('CREATE IF NOT EXISTS does not take back what came between', () => {
    const { workspace } = fixture(`
--- 1_a.sql
create table t (a int);
--- 2_b.sql
create table if not exists t (a int); alter table t add column b int;
--- 3_c.sql
create table if not exists t (a int);`);
    expect(columnsOf(workspace, 't')).toEqual(['a', 'b']);
    expect(assetOf(workspace, 't').open).toBeUndefined();
  });

  test('down files, down sections and teardown scripts take nothing away', () => {
    const { workspace } = fixture(`
--- m/001_a.down.sql
drop table a;
--- m/001_a.up.sql
create table a (x int);
--- m/002_b.sql
-- +goose Up
create table b (y int);
-- +goose Down
drop table b;
--- teardown.sql
drop table a; drop table b;
--- q.sql
select * from a, b`);
    expect(faultsOf(workspace)).toEqual([]);
    expect(columnsOf(workspace, 'q.sql')).toEqual(['x <- a.x', 'y <- b.y']);
  });

  test('migrations may be folders, and may alter what a schema file creates', () => {
    const { workspace } = fixture(`
--- schema.sql
create table t (a int);
--- prisma/20240102_c/migration.sql
alter table t rename column b to c;
--- prisma/20240101_b/migration.sql
alter table t add column b int;`);
    expect(columnsOf(workspace, 't')).toEqual(['a', 'c']);
    expect(faultsOf(workspace)).toEqual([]);
  });
});

describe('cycles', () => {
  test('files that read one another still get every column, whichever is asked for first', () => {
    const text = `
--- a.sql
create table base (id int, n int);
create view top as select * from middle;
--- b.sql
create view middle as select * from base;`;
    for (const first of ['a.sql', 'b.sql']) {
      const { workspace } = fixture(text);
      expect(
        workspace.analysis(first)?.fragments[0]?.lineage.tables.every(({ schema }) => schema && !schema.open),
      ).toBe(true);
      expect(columnsOf(workspace, 'top')).toEqual(['id <- middle.id', 'n <- middle.n']);
      expect(workspace.problems()).toEqual([]);
    }
  });

  test('a true cycle ends, and is reported once', () => {
    const { workspace } = fixture(`
--- a.sql
create view a as select * from b;
--- b.sql
create view b as select * from a;`);
    expect(workspace.problems()).toMatchObject([{ file: 'a.sql', line: 1, code: 'cycle', severity: 'warning' }]);
    expect(assetOf(workspace, 'a').incomplete).not.toEqual([]);
  });
});

describe('the schema file', () => {
  test.each([
    ['schema.json', '{"raw.orders": ["id", "total"]}'],
    ['schema.json', '{"raw": {"orders": {"id": "int", "total": "int"}}}'],
    ['schema.json', '{"ORDERS": [{"name": "id"}, {"name": "total"}]}'],
    ['target/dump.txt', 'create table raw.orders (id int, total int);'],
  ])('%s: %s', (schemaFile, text) => {
    const { workspace } = fixture(`--- ${schemaFile}\n${text}\n--- q.sql\nselect * from raw.orders`, { schemaFile });
    expect(columnsOf(workspace, 'q.sql')).toEqual(['id <- raw.orders.id', 'total <- raw.orders.total']);
  });

  test('code outranks it', () => {
    const text = `--- s.json\n{"t": ["a", "b"]}\n--- t.sql\ncreate table t (a int)\n--- q.sql\nselect b from t`;
    expect(faultsOf(fixture(text, { schemaFile: 's.json' }).workspace)).toEqual(['q.sql:1 missing-column b']);
  });

  test('one of the wrong shape is a problem that shows the right one', () => {
    const { workspace } = fixture('--- s.json\n{"t": 3}', { schemaFile: 's.json' });
    expect(workspace.problems()[0]?.message).toMatch(/"t" is not a list of columns.*\{"shop.orders"/);
  });
});
