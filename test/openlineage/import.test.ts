import { describe, expect, test } from 'vitest';
import { openProject } from '../../src/host';
import { textContent } from '../../src/workspace';
import { temporaryFolder } from '../support/temporary';
import { edgesOf, IMPORTING, importing, serviceOf, workspaceOf } from './support';

const SNOWFLAKE = 'snowflake://acme-prod';
const DBT = {
  'dbt_project.yml': 'name: shop\nprofile: shop',
  'profiles.yml': 'shop: {target: prod, outputs: {prod: {type: snowflake, database: shop, schema: mart}}}',
  'models/sources.yml': 'sources: [{name: raw, tables: [{name: users}]}]',
  'models/customers.sql': "select id, email from {{ source('raw', 'users') }}",
};

const table = (name: string, facets = {}, namespace = SNOWFLAKE) => ({ namespace, name, facets });
const event = (job: string, inputs: object[], outputs: object[], more = {}) => ({
  eventType: 'COMPLETE',
  eventTime: '2026-03-01T10:00:00Z',
  job: { namespace: 'etl', name: job },
  inputs,
  outputs,
  ...more,
});
const copy = (from: string, to: string, more = {}) => event('copy', [table(from)], [table(to)], more);
const tableEdges = (...given: Parameters<typeof edgesOf>) =>
  edgesOf(...given).filter((edge) => !/job:| \w+$(?<!-> \w+)/.test(edge));

test("an Airflow task's START and COMPLETE make one job, which feeds the project's source", () => {
  const postgres = 'postgres://db.internal:5432';
  const common = {
    producer: 'https://github.com/apache/airflow/tree/providers-openlineage/2.1.0',
    run: { runId: '0195-a' },
    job: { namespace: 'airflow', name: 'nightly.load_users', facets: { jobType: { integration: 'AIRFLOW' } } },
  };
  const fields = { EMAIL: { inputFields: [{ namespace: postgres, name: 'app.public.accounts', field: 'mail' }] } };
  const workspace = importing(
    [
      {
        ...common,
        eventType: 'START',
        eventTime: '2026-03-01T10:00:00.123456+00:00',
        inputs: [table('app.public.accounts', {}, postgres)],
        outputs: null,
      },
      {
        ...common,
        eventType: 'COMPLETE',
        eventTime: '2026-03-01T10:05:00',
        outputs: [table('SHOP.RAW.USERS', { columnLineage: { fields } })],
      },
      {
        eventType: 'COMPLETE',
        run: { runId: 'dag' },
        job: { namespace: 'airflow', name: 'nightly' },
        inputs: [],
        outputs: [],
      },
    ],
    DBT,
  );
  expect(workspace.problems()).toEqual([]);
  expect(edgesOf(workspace)).toEqual([
    'app.public.accounts -> job:airflow/nightly.load_users',
    'app.public.accounts -> source.shop.raw.users',
    'app.public.accounts.mail -> source.shop.raw.users.email transformation',
    'source.shop.raw.users -> model.shop.customers',
    'source.shop.raw.users.email -> model.shop.customers.email identity',
    'source.shop.raw.users.id -> model.shop.customers.id identity',
  ]);
  expect(workspace.graph().writers('source.shop.raw.users')[0]?.evidence).toMatchObject({
    origin: 'openlineage',
    process: 'nightly.load_users',
    lastSeen: '2026-03-01T10:05:00.000Z',
    place: { file: 'events/all.jsonl', line: 2 },
  });
});

test("Spark's files are the tables that their symlinks name, and its repeated filters are row sources", () => {
  const files = (name: string, linked: string, more = {}) =>
    table(
      `/warehouse/${name}`,
      { symlinks: { identifiers: [{ namespace: 'hive://metastore:9083', name: linked, type: 'TABLE' }] }, ...more },
      's3a://lake',
    );
  const input = (field: string, type: string, subtype: string) => ({
    namespace: 's3a://lake',
    name: '/warehouse/events',
    field,
    transformations: [{ type, subtype }],
  });
  const filter = input('day', 'INDIRECT', 'FILTER');
  const fields = { n: { inputFields: [input('id', 'DIRECT', 'AGGREGATION'), filter] }, m: { inputFields: [filter] } };
  const workspace = importing(
    [
      event(
        'app.insert',
        [files('events', 'bronze.events'), table('dims/x.csv', {}, 's3a://lake')],
        [files('daily', 'gold.daily', { columnLineage: { fields } })],
      ),
    ],
    { 'ddl.sql': '-- dialect: databricks\ncreate table main.bronze.events (id int, day date)' },
  );
  expect(edgesOf(workspace).filter((edge) => !edge.includes('job:'))).toEqual([
    'main.bronze.events -> gold.daily',
    'main.bronze.events.day -> gold.daily.(rows) filter',
    'main.bronze.events.id -> gold.daily.n aggregation',
    'path:s3://lake/dims/x.csv -> gold.daily',
  ]);
});

test("a dbt run is the model itself, and yesterday's edges do not outlive the code", () => {
  const producer = 'https://github.com/OpenLineage/OpenLineage/tree/1.30.0/integration/dbt';
  const run = event(
    'shop.mart.shop.customers',
    [table('shop.raw.users'), table('shop.raw.old')],
    [table('shop.mart.customers')],
    { producer },
  );
  const graph = importing([run], DBT).graph();
  expect([...graph.ids()].filter((id) => id.startsWith('job:'))).toEqual([]);
  expect(graph.upstream('model.shop.customers')).toEqual(['source.shop.raw.users']);
  expect(
    graph.flowsBetween('source.shop.raw.users', 'model.shop.customers').map(({ evidence }) => evidence.origin),
  ).toEqual(['code', 'openlineage']);
});

test('the latest run that succeeded counts', () => {
  const at = (day: number, eventType = 'COMPLETE') => ({
    eventTime: `2026-03-0${day}T00:00:00Z`,
    eventType,
    run: { runId: `r${day}` },
  });
  const workspace = importing([
    copy('d.s.new', 'd.s.t', at(2)),
    copy('d.s.old', 'd.s.t', at(1)),
    copy('d.s.bad', 'd.s.t', at(3, 'FAIL')),
  ]);
  expect(tableEdges(workspace)).toEqual(['d.s.new -> d.s.t']);
});

test('a job that only writes is the source, and one that only reads is a consumer', () => {
  const workspace = importing([
    event('pull', [], [table('orders', {}, 'kafka://broker:9092')]),
    event('mail', [table('d.s.t')], []),
  ]);
  expect(edgesOf(workspace)).toEqual(['d.s.t -> job:etl/mail', 'job:etl/pull -> dataset:kafka://broker:9092/orders']);
  expect(workspace.graph().asset('job:etl/mail')?.incomplete).toContain(
    'its OpenLineage events have no column lineage',
  );
});

test('a job uses the columns that its events name, and one that names none is in doubt', () => {
  const fields = { mail: { inputFields: [{ namespace: SNOWFLAKE, name: 'shop.mart.customers', field: 'EMAIL' }] } };
  const customers = [table('shop.mart.customers')];
  const workspace = importing(
    [event('push', customers, [table('crm.s.t', { columnLineage: { fields } })]), event('mail', customers, [])],
    DBT,
  );
  const readers = workspace.graph().columnDownstream('model.shop.customers', 'email');
  expect(readers.map(({ asset }) => asset).sort()).toEqual(['crm.s.t', 'job:etl/push']);
  expect(workspace.graph().writers('job:etl/mail')[0]?.incomplete).toHaveLength(1);
});

test('a replica is not its source, another account is another table, and an alias joins', () => {
  const replica = event('sync', [table('shop.raw.users', {}, 'postgres://db:5432')], [table('SHOP.RAW.USERS')]);
  expect(tableEdges(importing([replica]))).toEqual(['shop.raw.users -> shop.raw.users@snowflake']);

  const reader = [event('read', [table('SHOP.MART.CUSTOMERS', {}, 'snowflake://xy12345.eu-west-1')], [])];
  const config = `${IMPORTING}  namespaces: {snowflake: "${SNOWFLAKE}"}\n`;
  const readersWith = (text: string) =>
    importing(reader, { ...DBT, 'headwater.yml': text })
      .graph()
      .downstream('model.shop.customers');
  expect(readersWith(config)).toEqual([]);
  expect(readersWith(`${config}  aliases: {"snowflake://xy12345.eu-west-1": snowflake}`)).toEqual(['job:etl/read']);
});

describe('files', () => {
  const events = [copy('d.s.a', 'd.s.b'), copy('d.s.b"}', 'd.s.c')].map((each, at) => ({
    ...each,
    job: { name: `j${at}` },
  }));
  const [first = '', second = ''] = events.map((each) => JSON.stringify(each));
  const reading = (text: string) => workspaceOf({ 'headwater.yml': IMPORTING, 'events/e.json': text });
  const jobs = (text: string) => [...reading(text).graph().ids()].filter((id) => id.startsWith('job:')).length;

  test.each(
    Object.entries({
      'an array': JSON.stringify(events),
      'an indented array': JSON.stringify(events, null, 2),
      'an array on many lines with no indent': JSON.stringify(events, null, 1).replace(/^ +/gm, ''),
      'indented events in a row': events.map((each) => JSON.stringify(each, null, '\t')).join('\n'),
      'lines with a byte-order mark, CRLF and blanks': `\ufeff${first}\r\n\r\n${second}`,
      'lines that end in CR': `${first}\r${second}\r`,
      "Marquez's listing": JSON.stringify({ events, totalCount: 2 }),
    }),
  )('%s', (_, text) => {
    expect(reading(text).problems()).toEqual([]);
    expect(jobs(text)).toBe(2);
  });

  test('a line cut short anywhere costs only itself', () => {
    for (let length = 1; length < first.length; length++)
      expect(jobs(`${first.slice(0, length)}\n${second}`), `${length}`).toBe(1);
  });

  test('each bad line is reported at its place', () => {
    const text = [first, 'INFO starting', '{"job": oops}', '{"hello": 1}', '7', second].join('\n');
    expect(
      reading(text)
        .problemsIn('events/e.json')
        .map(({ line, message }) => `${line} ${message.slice(0, 22)}`),
    ).toEqual([
      '2 This is not valid JSON',
      '3 This is not valid JSON',
      '4 This is not an OpenLin',
      '5 This is not an OpenLin',
    ]);
    expect(jobs(text)).toBe(2);
    expect(reading('x\n'.repeat(500)).problems().at(-1)?.message).toContain('480 more');
  });

  test('a pattern that matches nothing, or leaves the project, is a problem of headwater.yml', () => {
    const problems = workspaceOf({
      'headwater.yml': 'openlineage:\n  import: ["logs/*.json", ../other.json]',
    }).problems();
    expect(problems).toMatchObject([
      { file: 'headwater.yml', line: 2, message: expect.stringContaining('logs/*.json') },
      { file: 'headwater.yml', message: expect.stringContaining('outside') },
    ]);
  });

  test('globs reach files that git ignores', () => {
    const config = 'openlineage: {import: ["logs/**/*.ndjson"]}';
    const folder = temporaryFolder({
      'headwater.yml': config,
      '.gitignore': 'logs',
      'logs/day/1.ndjson': first,
      'logs/2.json': second,
    });
    expect(tableEdges(openProject(folder).workspace)).toEqual(['d.s.a -> d.s.b']);
  });

  test('the graph follows the files and headwater.yml as they change', () => {
    const workspace = workspaceOf({ 'headwater.yml': '# Ours\nopenlineage:\n', 'e.jsonl': first, 'no.json': '{}' });
    const service = serviceOf(workspace);
    expect(tableEdges(workspace)).toEqual([]);
    expect(() => service.importOpenLineage({ uri: 'no.json' })).toThrow('holds no OpenLineage event');
    const { text = '' } = service.importOpenLineage({ uri: 'e.jsonl' }) ?? {};
    expect(text).toContain('# Ours');
    workspace.setBuffer('headwater.yml', text);
    expect(tableEdges(workspace)).toEqual(['d.s.a -> d.s.b']);
    expect(service.importOpenLineage({ uri: 'e.jsonl' })).toBeNull();
    workspace.setFile('e.jsonl', textContent(first.replace('d.s.a', 'd.s.z')));
    expect(tableEdges(workspace)).toEqual(['d.s.z -> d.s.b']);
    workspace.setFile('e.jsonl', undefined);
    expect(tableEdges(workspace)).toEqual([]);
  });
});
