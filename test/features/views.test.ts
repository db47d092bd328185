import { describe, expect, test } from 'vitest';
import type { View, ViewRequest } from '../../src/protocol';
import { open, uriOf } from './support';

function viewOf(text: string, request: Partial<ViewRequest> = {}) {
  const { service, at } = open(text);
  return service.view({
    kind: 'query',
    uri: at.uri,
    position: text.includes('$0') ? at.position : undefined,
    ...request,
  });
}

const card = (view: View, id: string) => view.cards.find((one) => one.id === id)!;
const ids = (view: View) => view.cards.map(({ id }) => id).sort();
const names = (view: View) => view.cards.map(({ name }) => name).sort();
const edges = (view: View) =>
  view.edges.map(({ from, to, use, join, label }) =>
    [`${from} > ${to}`, use, join?.type, ...(join?.keys ?? []), label].filter(Boolean).join(' | '),
  );

describe('query view', () => {
  test('nests subqueries and branches in their owners', () => {
    const view = viewOf(`with u as (select a from t union all select b from s)
      select a from (select a from u) d where not exists (select 1 from v where v.a = d.a)`);
    expect(
      view.cards
        .map(({ kind, name, parent, detail }) => [kind, name, parent, detail].filter(Boolean).join(' | '))
        .sort(),
    ).toEqual([
      'branch | from s | cte:u',
      'branch | from t | cte:u',
      'cte | u | UNION ALL',
      'result | Result',
      'subquery | d | result',
      'subquery | from v | result',
      'table | s',
      'table | t',
      'table | v',
    ]);
    expect(edges(view)).toContain('result/subquery > result | filter | NOT EXISTS');
    expect(view.anchor).toBe('result');
  });

  test('gives each join its type and keys, and takes the keys of a comma join out of WHERE', () => {
    const view = viewOf(
      'select 1 from a left join b on a.id = b.id and b.live join c using (k), d, e where d.id = a.id and (a.x = 1 or a.x = 2)',
    );
    expect(edges(view)).toEqual([
      'table:a > result | from',
      'table:b > result | from | left | a.id = b.id | b.live',
      expect.stringMatching(/^table:c > result \| from \| inner \| .*k = c\.k$/),
      'table:d > result | from | inner | a.id = d.id',
      'table:e > result | from | cross',
    ]);
    expect(card(view, 'result').clauses).toMatchObject([{ kind: 'where', text: '(a.x = 1 or a.x = 2)' }]);
  });

  test('does not call a table cross-joined when WHERE ties it to a later one', () => {
    expect(edges(viewOf('select 1 from a, b, c where c.a = a.id and c.b = b.id')).slice(1)).toEqual([
      'table:b > result | from | inner | b.id = c.b',
      'table:c > result | from | inner | a.id = c.a',
    ]);
  });

  test('sums up the clauses, with ordinals as names and no comments', () => {
    const view = viewOf(`select distinct a as k, rank() over (order by sum(b)) from t where (c + 1) * 2 > -- why
      1 group by 1 having count(*) > 1 order by k desc limit 5`);
    expect(card(view, 'result').clauses?.map(({ kind, text }) => `${kind} ${text}`.trim())).toEqual([
      'where (c + 1) * 2 > 1',
      'group k',
      'having count(*) > 1',
      'window order by sum(b)',
      'distinct',
      'order k desc',
      'limit 5',
    ]);
  });

  test('marks how each column is made', () => {
    const view = viewOf(
      'select t.a, t.a as b, t.a + 1 as c, sum(t.a) as d, count(*) as e, 1 as f, g from t, s group by 1',
    );
    const { columns } = card(view, 'result');
    expect(columns.map(({ derivation }) => derivation)).toEqual([
      'copied',
      'renamed',
      'computed',
      'aggregated',
      'aggregated',
      'constant',
      'uncertain',
    ]);
    expect(columns[6]?.sources?.map(({ column }) => column)).toEqual(['table:t.g', 'table:s.g']);
  });

  test('keeps its ids when text is added above and between', () => {
    const before = viewOf('with a as (select x from (select x from t) d) select x from a');
    const after = viewOf(
      'delete from z;\nwith n as (select 1), a as (select 2 as y,\n x from (select x from t) d) select x from a',
    );
    const all = (view: View) => view.cards.flatMap(({ id, columns }) => [id, ...columns.map((column) => column.id)]);
    expect(all(after)).toEqual(expect.arrayContaining(all(before)));
    expect(after.key).toBe(before.key);
  });

  test('pictures the statement at the cursor', () => {
    const view = viewOf('insert into a select $0x from t;\nselect y from s');
    expect(names(view)).toEqual(['SELECT', 'a', 't']);
    expect(view.statements?.map(({ label }) => label)).toEqual(['INSERT a', 'SELECT']);
  });

  test('maps a template back to its source, and draws a gap with its reason', () => {
    const { service, at, textAt } = open(`--- models/a.sql\nselect 1 as x
--- models/b.sql
with a as (select * from {{ ref('a') }})
select {% for n in [1, 2] %}x * {{ n }} as x{{ n }}, {% endfor %}{{ run_query('select 1').rows[0][0] }} as live from a`);
    const view = service.view({ kind: 'query', uri: at.uri });
    expect(card(view, 'table:a')).toMatchObject({
      kind: 'model',
      asset: 'model.shop.a',
      query: { uri: uriOf('models/a.sql') },
    });
    expect(textAt(card(view, 'table:a').location!)).toBe("{{ ref('a') }}");
    expect(card(view, 'cte:a')).toMatchObject({ imports: true, copyable: true });
    const { name, columns, gaps } = card(view, 'result');
    expect([name, columns[1]?.expression, textAt(columns[1]!.location!)]).toEqual([
      'b',
      'x * 2',
      'x * {{ n }} as x{{ n }}',
    ]);
    expect(gaps).toMatchObject([{ reason: expect.stringMatching(/query/) }]);
  });

  test("shows an incremental model's second reads when the cursor is in them", () => {
    const model = (
      cursor: string,
    ) => `--- models/a.sql\nselect 1 as x\n--- models/b.sql\n{{ config(materialized='incremental') }}
select x from {{ ref('a') }} {% if is_incremental() %}where ${cursor}x > (select max(x) from {{ this }}){% endif %}`;
    expect(ids(viewOf(model('')))).toEqual(['result', 'table:a']);
    expect(ids(viewOf(model('$0')))).toContain('table:b');
  });

  test('is marked broken only by a fault in its own statement', () => {
    expect(viewOf('select a from t where;\nselect $0b from s').broken).toBeUndefined();
    expect(viewOf('select $0a from t where;\nselect b from s').broken).toMatch(/^Line 1: /);
  });

  test('says why it is empty', () => {
    expect(viewOf(' ').empty?.message).toBe('This file is empty.');
    expect(viewOf('grant select on t to x').empty?.message).toBe('Nothing in this file reads or writes a table.');
  });
});

test('the script view tells one statement with two inputs from two statements', () => {
  const view = viewOf(
    `create temp table tmp as select a.x + 1 as y from a join b on a.id = b.id where a.id in (select id from c);
     insert into target (z) select y from tmp; insert into target (z) select x from a`,
    { kind: 'script' },
  );
  expect(edges(view).map((edge) => edge.replaceAll(/statement:|table:/g, ''))).toEqual([
    'a > create table tmp | flow',
    'b > create table tmp | flow',
    'c > create table tmp | filter',
    'create table tmp > tmp | flow | create',
    'tmp > insert target | flow',
    'insert target > target | flow | insert',
    'a > insert target~2 | flow',
    'insert target~2 > target | flow | insert',
  ]);
  expect(card(view, 'table:tmp').kind).toBe('temporary');
  expect(card(view, 'statement:create table tmp').columns).toMatchObject([
    { expression: 'a.x + 1', sources: [{ column: 'table:a.x', role: 'transformation' }] },
  ]);
  expect(card(view, 'table:target').columns[0]?.sources).toHaveLength(2);
});

describe('pipeline view', () => {
  const chain = (length: number) =>
    Array.from(
      { length },
      (_, step) => `--- m${step}.sql\ncreate view m${step} as select x + 1 as x from ${step ? `m${step - 1}` : 'raw'}`,
    ).join('\n');
  const pipeline = (request: Partial<ViewRequest>, text = chain(8)) =>
    viewOf(text, { kind: 'pipeline', uri: uriOf('m3.sql'), ...request });

  test('shows two hops each way, and counts what it leaves out', () => {
    const view = pipeline({});
    expect(ids(view)).toEqual(['m1', 'm2', 'm3', 'm4', 'm5']);
    expect(card(view, 'm1').more).toEqual({ upstream: 1, downstream: 0 });
    expect(card(view, 'm3').metrics).toMatchObject({ upstream: 4, downstream: 4, depth: 4 });
    expect(view.edges.find(({ to }) => to === 'm3')).toMatchObject({
      sql: expect.stringContaining('from m2'),
      viewDependency: true,
      origin: 'code',
    });
  });

  test('expands hop by hop, and is anchored anywhere', () => {
    expect(ids(pipeline({ depth: 1, expanded: [{ asset: 'm4', direction: 'downstream' }] }))).toEqual([
      'm2',
      'm3',
      'm4',
      'm5',
    ]);
    expect(pipeline({ anchor: 'm7', depth: 1 })).toMatchObject({ anchor: 'm7', cards: [{ id: 'm7' }, { id: 'm6' }] });
  });

  test("brings in a column's whole path, with each step's expression", () => {
    const view = pipeline({ trace: { asset: 'm3', column: 'x' } });
    expect(view.cards).toHaveLength(9);
    expect(card(view, 'm0').columns).toMatchObject([
      { expression: 'x + 1', derivation: 'computed', sources: [{ column: 'raw::x' }] },
    ]);
  });

  test('bounds a wide neighbourhood, and leaves out the columns of a large whole', () => {
    const readers = Array.from(
      { length: 250 },
      (_, index) => `--- r/r${index}.sql\ncreate view r${index} as select x from m3`,
    ).join('\n');
    const text = `${chain(4)}\n${readers}`;
    expect(card(pipeline({}, text), 'm3').more?.downstream).toBe(220);
    const whole = pipeline({ whole: true }, text);
    expect(whole.cards).toHaveLength(255);
    expect(card(whole, 'r0')).toMatchObject({ folder: 'r', columns: [] });
  });

  test('reports a cycle', () => {
    const view = pipeline(
      {},
      '--- m3.sql\ncreate view a as select x from b\n--- b.sql\ncreate view b as select x from a',
    );
    expect(view.notices).toMatchObject([{ message: 'These depend on each other in a cycle: a, b.' }]);
  });
});

test('a pipeline traces the column at the cursor, and marks it for the panel to select', () => {
  const { service, at } = open(`
--- a.sql
create view a as select x from raw
--- b.sql
create view b as select x from a
--- c.sql
create view c as select x + 1 as tot$0al from b`);
  const { cards } = service.view({ kind: 'pipeline', ...at, depth: 1, tracePosition: true });
  expect(cards.map(({ name }) => name).sort()).toEqual(['a', 'b', 'c', 'raw']);
  expect(cards.flatMap(({ columns }) => columns.filter(({ mentions }) => mentions))).toMatchObject([{ name: 'total' }]);
});
