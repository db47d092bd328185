import { expect, test } from 'vitest';
import {
  completeness,
  findCycles,
  Graph,
  metricsOf,
  pathOf,
  walkAssets,
  walkColumns,
  type Step,
} from '../../src/graph';
import type { Contribution } from '../../src/model/flow';
import { fixture } from '../support/fixture';

const PIPELINE = `
create table orders (id int, cents int, status text, note text);
create view paid as select id, cents / 100 as amount from orders where status = 'paid';
create view totals as select sum(amount) as total from paid;
create view final as select total from totals;`;

const graphOf = (text: string) => fixture(text).workspace.graph();
const shown = (steps: Step[]) =>
  steps.map(({ asset, column, distance, role }) => `${distance} ${asset}.${column ?? ''} ${role}`);

function edges(...pairs: [string, string][]): Contribution {
  const empty = { operation: 'write', columns: [], rowSources: [], uses: [], incomplete: [] };
  return {
    assets: [],
    flows: pairs.map(([asset, target]) => ({
      ...empty,
      target,
      upstream: [{ asset }],
      evidence: { origin: 'warehouse' },
    })),
  };
}

test('a column is traced up with distance, composed role and path', () => {
  const steps = walkColumns(graphOf(PIPELINE), 'final', 'TOTAL', { direction: 'upstream' });
  expect(shown(steps)).toEqual([
    '1 totals.total identity',
    '2 paid.amount aggregation',
    '3 orders.cents aggregation',
    '3 orders.status filter',
  ]);
  expect(steps.flatMap((step) => (step.column === 'cents' ? pathOf(step) : [])).map(({ asset }) => asset)).toEqual([
    'final',
    'totals',
    'paid',
    'orders',
  ]);
});

test('a walk can stop at a depth, or keep to values', () => {
  const graph = graphOf(PIPELINE);
  expect(walkColumns(graph, 'final', 'total', { direction: 'upstream', depth: 1 })).toHaveLength(1);
  expect(walkColumns(graph, 'final', 'total', { direction: 'upstream', rows: false })).toHaveLength(3);
  expect(walkAssets(graph, 'orders', { direction: 'downstream', depth: 2 }).map(({ asset }) => asset)).toEqual([
    'paid',
    'totals',
  ]);
});

test('a filter reaches every asset below, and an unused column nothing', () => {
  const graph = graphOf(PIPELINE);
  expect(shown(walkColumns(graph, 'orders', 'status', { direction: 'downstream' }))).toEqual([
    '1 paid. filter',
    '2 totals. filter',
    '3 final. filter',
  ]);
  expect(walkColumns(graph, 'orders', 'note', { direction: 'downstream' })).toEqual([]);
});

test('a name passes through stars over unknown columns, both ways', () => {
  const graph = graphOf(`
--- a.sql
create view a as select * from raw;
--- b.sql
create view b as select * from a;
--- c.sql
create view c as select email from b;`);
  expect(shown(walkColumns(graph, 'c', 'email', { direction: 'upstream' })).at(-1)).toBe('3 raw.email identity');
  expect(shown(walkColumns(graph, 'raw', 'email', { direction: 'downstream' })).at(-1)).toBe('3 c.email identity');
});

test('an ambiguous name links to each candidate, as uncertain', () => {
  const graph = graphOf('create view v as select x from a, b');
  expect(graph.columnUpstream('v', 'x')).toMatchObject([
    { asset: 'a', uncertain: true },
    { asset: 'b', uncertain: true },
  ]);
  expect(graph.columnDownstream('b', 'x')).toMatchObject([{ asset: 'v', column: 'x', uncertain: true }]);
  expect(completeness(graph)).toEqual({ complete: 0, total: 1 });
});

test('metrics follow the documented formula', () => {
  const graph = graphOf(PIPELINE);
  const reach = 1 + 1 / 2 + 1 / 3;
  expect(metricsOf(graph, 'orders')).toEqual({
    upstream: 0,
    downstream: 3,
    depth: 0,
    impactScore: Math.round((100 * reach) / (reach + 10)),
  });
  expect(metricsOf(graph, 'final')).toEqual({ upstream: 3, downstream: 0, depth: 3, impactScore: 0 });
  expect(completeness(graph)).toEqual({ complete: 4, total: 4 });
});

test('cycles are listed, walked once and count once in depth', () => {
  const graph = new Graph();
  graph.set('all', edges(['a', 'b'], ['b', 'c'], ['c', 'b'], ['c', 'd'], ['d', 'd']));
  expect(findCycles(graph)).toEqual([['b', 'c']]);
  expect(metricsOf(graph, 'd')).toMatchObject({ upstream: 3, depth: 2 });
  graph.set('all', edges(['a', 'b']));
  expect(findCycles(graph)).toEqual([]);
  expect([...graph.ids()].sort()).toEqual(['a', 'b']);
});

test('two contributions to one edge are both kept, and either can go', () => {
  const graph = new Graph();
  graph.set('first', edges(['a', 'b']));
  graph.set('second', edges(['a', 'b']));
  expect(graph.flowsBetween('a', 'b')).toHaveLength(2);
  graph.set('first', undefined);
  expect(graph.downstream('a')).toEqual(['b']);
});

test('a chain of 15,000 and stacked diamonds are walked without recursion or blow-up', () => {
  const graph = new Graph();
  for (let at = 0; at < 7500; at++) {
    graph.set(
      `${at}`,
      edges(
        [`n${at}`, `left${at}`],
        [`n${at}`, `right${at}`],
        [`left${at}`, `n${at + 1}`],
        [`right${at}`, `n${at + 1}`],
      ),
    );
  }
  expect(metricsOf(graph, 'n7500')).toMatchObject({ upstream: 22_500, depth: 15_000 });
});

test('an edit leaves what is known of unrelated assets as it was', () => {
  const { workspace } = fixture(
    '--- a.sql\ncreate view a as select x from s\n--- b.sql\ncreate view b as select y from t',
  );
  const graph = workspace.graph();
  const [before, structure] = [graph.asset('b'), graph.structure];
  workspace.setBuffer('a.sql', 'create view a as select x from s where z');
  expect(workspace.graph().asset('b')).toBe(before);
  expect(graph.structure).toBe(structure);
  expect(graph.columnDownstream('s', 'z')).toMatchObject([{ asset: 'a', role: 'filter' }]);
});
