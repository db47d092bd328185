import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { memorySource, textContent, Workspace, type FileAnalysis } from '../../src/workspace';
import { fixture } from '../support/fixture';
import { analysedAfter, columnsOf, faultsOf } from './support';

const VIEWS = `
--- schema.sql
create table orders (id int, total int);
create table users (id int);
--- paid.sql
create view paid as select id, total from orders where total > 0;
--- report.sql
select total from paid;
--- people.sql
select * from users;`;

describe('edits', () => {
  test('a WHERE clause analyses one file, and a table only its readers', () => {
    const { workspace, files } = fixture(VIEWS);
    const edit = (path: string, from: string, to: string) =>
      analysedAfter(workspace, () => workspace.setBuffer(path, files[path]?.replace(from, to) ?? ''));
    expect(edit('paid.sql', '> 0', '> 10\n\n')).toBe(1);
    expect(edit('schema.sql', 'users (id int', 'users (id int, name text')).toBe(2);
    expect(workspace.summary('people.sql')?.flows[0]?.columns.map(({ name }) => name)).toContain('name');
  });

  test('a macro analyses its own users, not those of its neighbours', () => {
    const { workspace, files } = fixture(`
--- dbt_project.yml
name: shop
--- macros/both.sql
{% macro first() %}one {% endmacro %}
{% macro second() %}two{% endmacro %}
--- models/a.sql
select 1 as {{ first() }}_x
--- models/b.sql
select 1 as {{ second() }}`);
    const edit = (from: string, to: string) =>
      analysedAfter(workspace, () =>
        workspace.setBuffer('macros/both.sql', files['macros/both.sql']?.replace(from, to) ?? ''),
      );
    expect(edit('one {%', 'one {%-')).toBe(1);
    expect(workspace.graph().asset('model.shop.a')?.columns).toMatchObject([{ name: 'one_x' }]);
  });

  test('an open file is analysed once for both its trees and its summary', () => {
    const { workspace } = fixture(VIEWS);
    let analysis: FileAnalysis | undefined;
    const edit = () => {
      workspace.setBuffer('report.sql', 'select id from paid');
      analysis = workspace.analysis('report.sql');
    };
    expect(analysedAfter(workspace, edit)).toBe(1);
    expect(workspace.analysis('report.sql')).toBe(analysis);
    expect(analysis?.summary).toBe(workspace.summary('report.sql'));
  });

  test('closing a buffer goes back to the disk', () => {
    const { workspace } = fixture(VIEWS);
    workspace.setBuffer('paid.sql', 'create view paid as select id from orders');
    expect(faultsOf(workspace)).toEqual(['report.sql:1 missing-column total']);
    workspace.closeBuffer('paid.sql');
    expect(faultsOf(workspace)).toEqual([]);
  });

  test.each(['untitled:Untitled-1', '/elsewhere/q.sql', 'target/compiled/q.sql'])(
    '%s reads the workspace but teaches it nothing',
    (path) => {
      const { workspace } = fixture(VIEWS);
      workspace.setBuffer(path, 'create table users as select * from paid');
      expect(workspace.analysis(path)?.summary.flows[0]?.columns.map(({ name }) => name)).toEqual(['id', 'total']);
      expect(workspace.files()).not.toContain(path);
      expect(columnsOf(workspace, 'people.sql')).toEqual(['id <- users.id']);
    },
  );

  test('a chain of 2,000 views answers from its far end', () => {
    const view = (at: number) => `create view v${at} as select * from v${at - 1}`;
    const files = Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`view_${at + 1}.sql`, view(at + 1)]));
    const workspace = new Workspace(memorySource({ ...files, 'base.sql': 'create table v0 (a int)' }));
    expect(workspace.summary('view_2000.sql')?.flows[0]?.columns).toMatchObject([{ name: 'a' }]);
    expect(workspace.stats.analysed).toBe(2001);
  });

  test('a file past the size limit is refused without being read', () => {
    const { workspace } = fixture(VIEWS);
    const unread = () => expect.unreachable('the dump was read');
    workspace.setFile('dump.sql', { size: 200 * 1024 * 1024, text: unread, head: unread });
    expect(workspace.problems()).toMatchObject([
      { file: 'dump.sql', code: 'too-large', message: expect.stringContaining('200 MB') },
    ]);
  });
});

describe('indexing in slices', () => {
  test('the open file answers first, and is mended as the rest comes in', () => {
    const workspace = new Workspace(memorySource(fixture(VIEWS).files), {}, { background: true });
    workspace.setBuffer('people.sql', 'select * from users');
    expect(workspace.graphSoFar().asset('file:people.sql')?.columns).toMatchObject([{ name: '*' }]);
    expect(workspace.progress()).toEqual({ done: 1, total: 4 });
    let steps = 0;
    while (workspace.step(() => true)) steps++;
    expect(steps).toBeGreaterThan(3);
    expect(workspace.progress()).toEqual({ done: 4, total: 4 });
    expect(workspace.graphSoFar().asset('file:people.sql')?.columns).toMatchObject([{ name: 'id' }]);
  });

  test('a listener sees each file once, with the summary that is kept', () => {
    const seen: FileAnalysis[] = [];
    const workspace = new Workspace(
      memorySource(fixture(VIEWS).files),
      {},
      { onAnalysis: (analysis) => seen.push(analysis) },
    );
    workspace.graph();
    expect(seen.map(({ path }) => path).sort()).toEqual(workspace.files());
    for (const { path, summary } of seen) expect(summary).toBe(workspace.summary(path));
  });
});

describe('a second state', () => {
  test('shares every result that is the same, and lists the rest', () => {
    const { workspace } = fixture(VIEWS);
    workspace.setBuffer('paid.sql', 'create view paid as select id from orders');
    workspace.graph();
    const saved = workspace.fork(new Map());
    expect(workspace.differences(saved)).toEqual(['paid.sql', 'report.sql']);
    expect(saved.stats.analysed).toBe(2);
    expect(saved.summary('people.sql')).toBe(workspace.summary('people.sql'));
    workspace.closeBuffer('paid.sql');
    expect(workspace.differences(saved)).toEqual([]);
  });

  test('is not reached by later changes on disk', () => {
    const { workspace } = fixture(VIEWS);
    const before = workspace.fork(new Map());
    workspace.setFile('schema.sql', undefined);
    workspace.setFile('new.sql', textContent('select 1'));
    expect(before.files()).toEqual(['paid.sql', 'people.sql', 'report.sql', 'schema.sql']);
    expect(workspace.differences(before)).toEqual(expect.arrayContaining(['new.sql', 'schema.sql', 'people.sql']));
  });

  test('can suppose a change that no file has made', () => {
    const { workspace } = fixture(VIEWS);
    workspace.graph();
    const without = workspace.fork(new Map(), {
      suppose: { asset: 'orders', edit: (schema) => ({ columns: schema.columns.slice(0, 1) }) },
    });
    expect(new Set(faultsOf(without))).toEqual(new Set(['paid.sql:1 missing-column total']));
    expect(without.summary('people.sql')).toBe(workspace.summary('people.sql'));
    expect(faultsOf(workspace.fork(new Map(), { suppose: { asset: 'paid', edit: () => 'dropped' } }))).toEqual([
      'report.sql:1 missing-table paid',
    ]);
  });
});

describe('any sequence of edits equals a cold run', () => {
  const pick = fc.constantFrom;
  const join = (...parts: (string | fc.Arbitrary<string>)[]) =>
    fc
      .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
      .map((texts) => texts.join(''));
  const column = pick('a', 'b', 'c');
  const table = pick('t', 'u', 'v', 'raw.w', 'reporting.m1');
  const model = pick('m1', 'm2', 'm3', 's');
  const items = pick('*', 'a', 'a, b', 'b as c, *', 'a +', 'a, count(*) as b', 'f(a) as a');
  const select = join('select ', items, ' from ', table, pick('', ' where b > 0', ' join u using (a)'));
  const statement = fc.oneof(
    select,
    join('create table ', table, pick(' (a int)', ' (a int, b text)')),
    join(pick('create view ', 'create temp table '), table, ' as ', select),
    join('insert into ', table, ' ', select),
    join('alter table ', table, pick(' add column ', ' drop column '), column),
    join('alter table ', table, ' rename to ', table),
    join('drop table ', table),
    join('create function f(x int) returns int language sql as $$ ', select, ' $$'),
  );
  const relation = fc.oneof(join("{{ ref('", model, "') }}"), table, pick("{{ source('raw', 'w') }}", '{{ this }}'));
  const loop = join(
    "{% for x in adapter.get_columns_in_relation(ref('",
    model,
    "')) %}{{ x.name }}, {% endfor %} 1 as n",
  );
  const config = pick(
    '',
    '',
    '{{ config(enabled=false) }}',
    "{{ config(alias='t') }}",
    "{{ config(materialized='ephemeral') }}",
  );
  const texts: Record<string, fc.Arbitrary<string>> = {
    'macros/pick.sql': join('{% macro pick() %}', column, pick('{% endmacro %}', '{% end')),
    'seeds/s.csv': pick('a,b\n1,2', 'a\n1'),
    'models/schema.yml': fc.oneof(
      join('sources: [{name: raw, tables: [{name: w, columns: [{name: ', column, '}]}]}]'),
      join('models: [{name: ', model, ', columns: [{name: ', column, ', tests: [unique]}]}]'),
      fc.constant('models: ['),
    ),
    'dbt_project.yml': join('name: shop\nvars: {picked: ', column, '}'),
    'headwater.yml': pick('dialect: snowflake', 'exclude: [sql]', 'folders: {sql: {defaultSchema: raw}}', 'dialect: ['),
  };
  for (const path of [
    'sql/x.sql',
    'sql/y.sql',
    'postgres/x.sql',
    'duckdb/x.sql',
    'm/1_a.sql',
    'm/2_b.sql',
    'm/3_c.sql',
  ]) {
    texts[path] = fc.array(statement, { minLength: 1, maxLength: 3 }).map((all) => all.join(';\n'));
  }
  for (const name of ['m1', 'm2', 'm3']) {
    const list = fc.oneof(items, loop, pick('{{ pick() }}', "{{ var('picked') }}"));
    texts[`models/${name}.sql`] = join(config, 'select ', list, ' from ', relation);
  }
  const kind = pick('type', 'type', 'save', 'save', 'close', 'delete', 'ask', 'step', 'index', 'fork');
  const action = fc.oneof(
    ...Object.entries(texts).map(([path, text]) => fc.record({ kind, path: fc.constant(path), text })),
  );

  function everything(workspace: Workspace) {
    const graph = workspace.graph();
    const ids = [...graph.ids()].sort();
    expect(workspace.problems().filter(({ message }) => message.startsWith('Headwater failed'))).toEqual([]);
    return {
      summaries: workspace.files().map((path) => workspace.summary(path)),
      assets: ids.map((id) => [
        graph.asset(id),
        graph.upstream(id),
        graph.downstream(id),
        graph.columnDownstream(id, 'a'),
      ]),
      problems: workspace.problems(),
    };
  }

  test('for summaries, the graph and problems', { timeout: 600_000 }, () => {
    fc.assert(
      fc.property(
        fc.record(texts),
        fc.array(action, { minLength: 4, maxLength: 16 }),
        fc.boolean(),
        (start, actions, background) => {
          const disk = new Map(Object.entries(start));
          const buffers = new Map<string, string>();
          let workspace = new Workspace(memorySource(start), {}, { background });
          for (const { kind, path, text } of actions) {
            if (kind === 'type') buffers.set(path, text);
            if (kind === 'type') workspace.setBuffer(path, text);
            if (kind === 'close' && buffers.delete(path)) workspace.closeBuffer(path);
            if (kind === 'save') disk.set(path, text);
            if (kind === 'save') workspace.setFile(path, textContent(text));
            if (kind === 'delete' && disk.delete(path)) workspace.setFile(path, undefined);
            if (kind === 'ask') workspace.analysis(path);
            if (kind === 'step') for (let turn = 0; turn < text.length; turn++) workspace.step(() => true);
            if (kind === 'index') workspace.graph();
            if (kind !== 'fork') continue;
            workspace = workspace.fork(new Map([[path, textContent(text)]]));
            disk.set(path, text);
            buffers.clear();
          }
          expect(everything(workspace)).toEqual(
            everything(new Workspace(memorySource(Object.fromEntries([...disk, ...buffers])))),
          );
        },
      ),
      { seed: Number(process.env.SEED ?? 4), numRuns: Number(process.env.RUNS ?? 60) },
    );
  });
});
