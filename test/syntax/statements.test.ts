import { describe, expect, test } from 'vitest';
import type { DialectName } from '../../src/dialect/dialect';
import { named, statementOf } from './support';

const column = (text: string) => ({ text });
const path = (text: string) => ({ location: { path: text } });

describe.each<[string, [DialectName, string, object][]]>([
  [
    'data changes',
    [
      [
        'hive',
        'insert overwrite table t partition (a = 1, b) select 1',
        { overwrite: true, targets: [{ partition: [{ value: {} }, { value: undefined }] }] },
      ],
      [
        'snowflake',
        'insert first when a then into x else into y (c) values (d) select 1',
        {
          first: true,
          targets: [{ when: { kind: 'column' } }, { when: { operator: 'not' }, columns: named('c'), values: [{}] }],
        },
      ],
      [
        'mysql',
        'insert t set a = 1 as n on duplicate key update a = n.a',
        { targets: [{ columns: named('a') }], source: { kind: 'values' }, upsert: { rowAlias: column('n') } },
      ],
      [
        'hive',
        'from s insert into a select x insert into b select y',
        { body: [{ source: { from: { name: named('s') } } }, { source: { from: { name: named('s') } } }] },
      ],
      [
        'tsql',
        'update x set a += 1 output inserted.a into l from t x',
        {
          assignments: [{ value: { operator: '+' } }],
          returning: { into: { name: named('l') } },
          from: { name: named('t') },
        },
      ],
      ['mysql', 'delete a, b from a join b using (k)', { targets: [{}, {}], from: { kind: 'joined' } }],
      [
        'databricks',
        'merge into t using s on a when matched then update set * except (x) when not matched by source then delete',
        { clauses: [{ action: { kind: 'all', except: named('x') } }, { when: 'not-matched-by-source' }] },
      ],
      [
        'databricks',
        'create flow f as auto cdc into t from stream(s) keys (k) sequence by n',
        { kind: 'merge', source: { name: named('s') }, using: named('k') },
      ],
      [
        'postgres',
        'with d as (delete from t returning a) insert into u table d',
        { with: { ctes: [{ query: { kind: 'write' } }] } },
      ],
      ['tsql', 'select a into #t from u', { query: { into: { temporary: true } } }],
    ],
  ],
  [
    'definitions',
    [
      [
        'snowflake',
        "create or replace transient table t (a int primary key comment 'x' with tag (p = 'y'), b int as (a + 1) references u (k))",
        {
          temporary: false,
          replace: true,
          primaryKey: named('a'),
          mentions: [named('u')],
          columns: [{ comment: 'x', tags: [{ name: 'p', value: 'y' }] }, { generated: { operator: '+' } }],
        },
      ],
      ['snowflake', "create dynamic table t target_lag = '1 hour' as select 1", { object: 'dynamic_table', query: {} }],
      ['snowflake', 'create schema a clone b', { object: 'schema', from: [{ how: 'clone', name: named('b') }] }],
      ['snowflake', 'create stream s on table t', { object: 'stream', from: [{ how: 'clone', name: named('t') }] }],
      [
        'hive',
        "create external table t (a int) partitioned by (d string) stored as orc location '/x'",
        { object: 'external_table', columns: [{ name: column('a') }, { name: column('d') }], ...path('/x') },
      ],
      [
        'postgres',
        'create temp table t (like u) inherits (v)',
        { temporary: true, from: [{ how: 'like' }, { how: 'like' }] },
      ],
      ['mysql', 'create table t (`key` int, key k (a))', { columns: [{ name: column('key') }] }],
      ['snowflake', 'create table t cluster by (a) (a int, b int)', { columns: [{}, {}] }],
      [
        'snowflake',
        'create table t using template (select 1)',
        expect.not.objectContaining({ query: expect.anything() }),
      ],
      ['spark', 'cache table t as select 1', { kind: 'create', temporary: true }],
      ['spark', 'alter view v as select 1', { kind: 'create', replace: true }],
      [
        'ansi',
        'drop materialized view if exists a, b cascade',
        { object: 'materialized_view', names: [{}, {}], ifExists: true, cascade: true },
      ],
    ],
  ],
  [
    'alterations',
    [
      [
        'mysql',
        'alter table t add c int after b, drop d, drop index i, change e f text',
        {
          actions: [
            { kind: 'add-column', after: column('b') },
            { kind: 'drop-column' },
            { kind: 'rename-column' },
            { kind: 'retype-column', column: column('f') },
          ],
        },
      ],
      [
        'tsql',
        'alter table t drop column a, b, constraint c, d',
        { actions: [{ column: column('a') }, { column: column('b') }] },
      ],
      ['databricks', 'alter table t drop column s.field', { actions: [] }],
      ['snowflake', 'alter table t swap with u', { actions: [{ kind: 'swap', to: named('u') }] }],
      [
        'snowflake',
        'alter table t modify column a unset tag p',
        { actions: [{ column: column('a'), tags: [{ name: 'p' }] }] },
      ],
      ['postgres', 'alter table a.t set schema b', { actions: [{ kind: 'rename', to: named('b', 't') }] }],
      [
        'tsql',
        "exec sp_rename 'dbo.t.a', 'b', 'COLUMN'",
        { name: named('dbo', 't'), actions: [{ kind: 'rename-column', to: column('b') }] },
      ],
    ],
  ],
  [
    'copies',
    [
      [
        'snowflake',
        'copy into t (a) from (select $1 from @s) on_error = continue',
        { to: { columns: named('a') }, from: { kind: 'query' } },
      ],
      ['snowflake', 'put file:///a.csv @s/in', { from: path('file:///a.csv'), to: path('in') }],
      ['postgres', "\\copy t to 'a.csv' csv", { from: { name: named('t') }, to: path('a.csv') }],
      [
        'redshift',
        "unload ('select a from t') to 's3://b'",
        { from: { query: { from: { name: named('t') } } }, to: path('s3://b') },
      ],
      [
        'bigquery',
        "load data into d.t from files (uris = ['gs://b'])",
        { from: path('gs://b'), to: { name: named('d', 't') } },
      ],
      [
        'mysql',
        "select a into outfile 'f' fields terminated by ',' from t",
        { from: { query: { from: {} } }, to: path('f') },
      ],
    ],
  ],
  [
    'the rest',
    [
      ['postgres', 'set search_path to "$user", s', { kind: 'use', level: 'schema', name: named('s') }],
      ['databricks', 'use catalog c', { level: 'database' }],
      ['snowflake', 'use role r', { kind: 'other' }],
      ['ansi', "comment on column t.a is 'x'", { table: named('t'), column: column('a'), text: 'x' }],
      ['ansi', 'create unique index i on s.t (a)', { kind: 'other', mentions: [named('s', 't')] }],
      ['databricks', 'optimize t zorder by (a)', { mentions: [named('t')] }],
      ['ansi', 'explain insert into t select 1', { kind: 'other' }],
    ],
  ],
])('%s', (_, rows) => {
  test.each(rows)('%s: %s', (dialect, sql, expected) => {
    expect(statementOf(sql, dialect)).toMatchObject(expected);
  });
});
