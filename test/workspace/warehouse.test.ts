import { expect, test } from 'vitest';
import { metricsOf } from '../../src/graph';
import type { Snapshot, SnapshotEdge, SnapshotObject, SnapshotQuery } from '../../src/model/snapshot';
import { textContent } from '../../src/workspace';
import { fixture } from '../support/fixture';
import { assetOf, columnsOf, faultsOf, upstreamOf } from './support';

const PATH = '.headwater/warehouse/pg.json';
const AT = '2030-01-31T12:00:00Z';
const seen = { firstSeen: AT, lastSeen: AT };

function table(id: string, columns: string[], more: Partial<SnapshotObject> = {}): SnapshotObject {
  return {
    id,
    kind: 'table',
    name: ['shop', ...id.split('.')],
    status: 'active',
    columns: columns.map((name) => ({ name })),
    ...seen,
    ...more,
  };
}

const view = (id: string, columns: string[], sql: string) => table(id, columns, { kind: 'view', definition: { sql } });
const query = (id: string, sql: string): SnapshotQuery => ({
  id,
  sql,
  source: 'history',
  runs: 7,
  users: [],
  userCount: 4,
  objects: [],
});
const edge = (source: string, target: string, more: Partial<SnapshotEdge>): SnapshotEdge => ({
  ...{ source, target, kind: 'write', evidence: [{ source: 'history' }], lastChanged: AT, ...seen },
  ...more,
});

function withSnapshot(text: string, parts: Partial<Snapshot>, settings = {}) {
  const connection = { id: 'postgres://db/shop', platform: 'postgres', database: 'shop', schema: 'public' } as const;
  const snapshot: Snapshot = {
    version: 1,
    connection,
    fetchedAt: AT,
    historyDays: 7,
    objects: [],
    edges: [],
    queries: [],
    notices: [],
    ...parts,
  };
  return fixture(`${text}\n--- ${PATH}\n${JSON.stringify(snapshot)}`, settings).workspace;
}

test('the warehouse gives the columns of what no code defines', () => {
  const workspace = withSnapshot('--- q.sql\nselect * from orders', {
    objects: [table('public.orders', ['id']), table('old.orders', ['x'])],
  });
  expect(columnsOf(workspace, 'q.sql')).toEqual(['id <- shop.public.orders.id']);
  workspace.setFile(PATH, undefined);
  expect(columnsOf(workspace, 'q.sql')).toEqual(['* <- orders.*']);
  expect(workspace.graph().has('shop.old.orders')).toBe(false);
});

test('its views and queries are consumers that break like files, since code outranks it', () => {
  const workspace = withSnapshot('--- users.sql\ncreate table users (id int, email text);', {
    objects: [
      table('public.users', ['id', 'email'], { facts: { owner: 'app' } }),
      view('bi.mails', ['email'], 'select email from users'),
    ],
    queries: [query('q1', 'select email from public.users')],
  });
  expect(assetOf(workspace, 'users')).toMatchObject({ origins: ['code', 'warehouse'], owners: ['app'] });
  expect(columnsOf(workspace, 'shop.bi.mails')).toEqual(['email <- users.email']);
  expect(assetOf(workspace, 'select email from public.users').usage).toMatchObject({ queries: 7, users: 4 });
  workspace.setBuffer('users.sql', 'create table users (id int);');
  expect(columnsOf(workspace, 'users')).toEqual(['id']);
  expect(faultsOf(workspace)).toEqual([
    'warehouse:pg/queries/q1.sql:1 missing-column email',
    'warehouse:pg/shop.bi.mails.sql:1 missing-column email',
  ]);
  expect(workspace.analysis('warehouse:pg/shop.bi.mails.sql')).toMatchObject({
    kind: 'virtual',
    text: 'select email from users',
  });
});

test('an old copy of a view that code defines is evidence, and nothing more', () => {
  const workspace = withSnapshot('--- v.sql\ncreate view v as select b as x from t;', {
    objects: [table('public.t', ['a', 'b']), view('public.v', ['x'], 'select a as x from t')],
    edges: [edge('public.t', 'public.v', { kind: 'dependency', sourceColumn: 'a', targetColumn: 'x' })],
  });
  expect(columnsOf(workspace, 'v')).toEqual(['x <- shop.public.t.b']);
  expect(
    workspace
      .graph()
      .flowsBetween('shop.public.t', 'v')
      .map(({ evidence }) => evidence.origin),
  ).toEqual(['code', 'warehouse']);
});

test('native edges carry on where code ends, and usage raises the score', () => {
  const score = (queries: number) => {
    const workspace = withSnapshot('--- t.sql\ncreate table t (a int);', {
      objects: [table('public.t', ['a']), table('ml.features', ['f'], { facts: { usage: { queries } } })],
      edges: [edge('public.t', 'ml.features', { sourceColumn: 'a', targetColumn: 'f' })],
    });
    expect(columnsOf(workspace, 'features')).toEqual(['f <- t.a']);
    return metricsOf(workspace.graph(), 't').impactScore;
  };
  expect(score(1000)).toBeGreaterThan(score(0));
});

const PROFILE = { profiles: 'shop: {target: dev, outputs: {dev: {type: postgres, dbname: shop, schema: dev_ann}}}' };
const MODEL = '--- dbt_project.yml\nname: shop\nprofile: shop\n--- models/mart.sql\nselect 1 as id';
const OBJECTS = { objects: [table('analytics.mart', ['id']), view('bi.top', ['id'], 'select id from analytics.mart')] };

test('a rule maps a development model to its production table', () => {
  expect(upstreamOf(withSnapshot(MODEL, OBJECTS, PROFILE), 'top')).toEqual(['shop.analytics.mart']);
  const mapped = withSnapshot(
    `${MODEL}\n--- headwater.yml\nproduction: {names: [{from: dev_*, to: analytics}]}`,
    OBJECTS,
    PROFILE,
  );
  expect(upstreamOf(mapped, 'top')).toEqual(['mart']);
  expect(mapped.productionName('model.shop.mart')).toEqual({ database: 'shop', schema: 'analytics', name: 'mart' });
});

test('with no profile, a model is the one table that has its name', () => {
  expect(upstreamOf(withSnapshot(MODEL, OBJECTS), 'top')).toEqual(['mart']);
});

test('a damaged snapshot is a problem, and the code still works', () => {
  const { workspace } = fixture('select a from t');
  workspace.setFile(PATH, textContent('{"version": 1, "obj'), false);
  expect(workspace.problems()).toMatchObject([{ file: PATH, code: 'snapshot' }]);
  expect(columnsOf(workspace, 'query.sql')).toEqual(['a <- t.a']);
});

test('an outside contribution joins the code by name, and follows it as it changes', () => {
  const { workspace } = fixture('select 1');
  const evidence = { origin: 'openlineage' } as const;
  workspace.contribute('events', {
    assets: [
      {
        id: 'in',
        name: 'db.app.users',
        kind: 'table',
        evidence,
        defines: false,
        relation: { database: 'db', schema: 'app', name: 'users' },
      },
      { id: 'board', name: 'board', kind: 'dashboard', evidence, defines: true },
    ],
    flows: [
      {
        target: 'board',
        operation: 'read',
        columns: [],
        rowSources: [],
        uses: [],
        upstream: [{ asset: 'in' }],
        incomplete: [],
        evidence,
      },
    ],
  });
  expect(upstreamOf(workspace, 'board')).toEqual(['db.app.users']);
  workspace.setBuffer('users.sql', 'create table app.users (id int)');
  expect(upstreamOf(workspace, 'board')).toEqual(['app.users']);
  workspace.contribute('events', undefined);
  expect(workspace.graph().has('board')).toBe(false);
});
