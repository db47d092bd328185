import fc from 'fast-check';
import { expect, test } from 'vitest';
import { briefKeys, conditionTerms, listItems, withoutQualifiers } from '../../src/picture/brief';
import { defaultDisplay } from '../../src/picture/display';
import { indexGraph } from '../../src/picture/graph';
import { layOut } from '../../src/picture/layout';
import type { Layout, LayoutInput } from '../../src/picture/layout/types';
import { simplify } from '../../src/picture/simplify';
import { clip, estimateWidth } from '../../src/picture/text';
import { traceColumn } from '../../src/picture/trace';
import type { Card, View } from '../../src/protocol';
import { Project } from '../panel/project';

test('a condition is split into terms, but not inside BETWEEN, CASE, brackets or strings', () => {
  const sql = `a between 1 and 2 AND (b or c) -- and this\n and case when d and e then 1 end = 1 or f = 'x and y' and g in ( select h from (i) )`;
  expect(conditionTerms(sql)).toEqual([
    'a between 1 and 2',
    'and (b or c)',
    'and case when d and e then 1 end = 1',
    "or f = 'x and y'",
    'and g in (subquery)',
  ]);
  expect(listItems('a , f(b, c), d')).toEqual(['a,', 'f(b, c),', 'd']);
});

test('qualifiers are dropped only where the meaning survives', () => {
  expect(withoutQualifiers("s.t.a > 1.5 and b.c = 'x.y'")).toBe("a > 1.5 and c = 'x.y'");
  expect(withoutQualifiers('a.x <> b.x')).toBe('a.x <> b.x');
  expect(briefKeys(['a.id = b.id', 'a.x = b.y', 'a.at < b.until', 'day'])).toEqual([
    'on id, day',
    'x = y',
    'at < until',
  ]);
});

test('clipping never splits a character', () => {
  expect(clip('😀'.repeat(500), 60, 'plain', estimateWidth)).toMatch(/^(😀)+…$/u);
});

test('a path through thirty stacked diamonds, or a recursive CTE, visits each column once', () => {
  const diamonds = Array.from(
    { length: 30 },
    (_, at) => `d${at + 1} as (select l.x + r.x as x from d${at} l, d${at} r)`,
  );
  const stepsOf = (sql: string) => {
    const view = new Project(sql).view();
    const graph = indexGraph(view.cards, view.edges);
    return traceColumn(graph, graph.columns.get(graph.cards.get(view.anchor!)!.columns[0]!.id)!, true).steps;
  };
  expect(
    stepsOf(`with d0 as (select x from t), ${diamonds.join(', ')} select x from d30`).map((step) => step.distance),
  ).toEqual(Array.from({ length: 32 }, (_, at) => at + 1));
  expect(
    stepsOf('with recursive r as (select n from t union all select n + 1 from r where n < 9) select n from r'),
  ).toHaveLength(4);
});

test('a large pipeline opens as a few folders that together hold every asset', () => {
  const cards = Array.from({ length: 3000 }, (_, at): Card => ({
    id: `m${at}`,
    kind: 'model',
    name: `m${at}`,
    columns: [],
    folder: `models/area${at % 10}/part${at % 70}`,
  }));
  const edges = cards.slice(1).map((card, at) => ({ id: card.id, from: `m${at}`, to: card.id, use: 'flow' as const }));
  const view: View = { kind: 'pipeline', key: '', title: '', cards, edges };
  const { groups, cards: shown } = simplify(view, defaultDisplay);
  expect(shown.size).toBeLessThanOrEqual(24);
  expect([...groups.values()].flatMap((group) => group.members)).toHaveLength(3000);
  const opened = simplify(view, { ...defaultDisplay, openGroups: ['models/area9'] });
  expect([...opened.groups.values()].filter(({ path }) => path.startsWith('models/area9/'))).toHaveLength(7);
});

const inputs = fc
  .record({
    flow: fc.constantFrom('right' as const, 'down' as const),
    sizes: fc.array(fc.tuple(fc.integer({ min: 100, max: 400 }), fc.integer({ min: 30, max: 500 })), {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    }),
    pairs: fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 45, size: 'max' }),
  })
  .map(({ flow, sizes, pairs }): LayoutInput => ({
    flow,
    room: 800,
    boxes: sizes.map(([width, height], at) => ({ id: `b${at}`, width, height })),
    links: pairs
      .map(([from, to]) => ({ from: `b${from % sizes.length}`, to: `b${to % sizes.length}`, exit: 15, entry: 15 }))
      .filter(({ from, to }) => from !== to),
  }));

function clashes({ boxes, flow }: LayoutInput, { places, lanes }: Layout): string[] {
  const placed = boxes.map((box) => ({ ...box, ...places.get(box.id)! }));
  const lines = [...lanes.values()]
    .flat()
    .map(({ start, end, across }) =>
      flow === 'right'
        ? { id: 'lane', x: start, y: across, width: end - start, height: 0 }
        : { id: 'lane', x: across, y: start, width: 0, height: end - start },
    );
  return placed.flatMap((a, at) =>
    [...placed.slice(at + 1), ...lines]
      .filter((b) => !(a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y || b.y + b.height <= a.y))
      .map((b) => `${a.id} and ${b.id}`),
  );
}

test('in any graph, cycles included, boxes and lanes keep apart, also when held to an earlier layout', () => {
  fc.assert(
    fc.property(inputs, inputs, (first, other) => {
      const previous = layOut(first);
      const second = { ...other, flow: first.flow, previous };
      expect(clashes(first, previous)).toEqual([]);
      expect(clashes(second, layOut(second))).toEqual([]);
      expect(layOut({ ...first, previous }).places).toEqual(previous.places);
    }),
    { seed: 1, numRuns: 150 },
  );
});
