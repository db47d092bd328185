import { describe, expect, test } from 'vitest';
import { macroCallsInMacros, macroCallsOf } from '../../src/dbt';
import { project } from './project';

const SOURCE = '--- models/sources.yml\nsources: [{name: raw, tables: [{name: orders}]}]\n';

describe('references', () => {
  test('give their place, node and text', () => {
    const { render, textAt } = project(`${SOURCE}--- models/a.sql\nselect * from {{ source('raw', 'orders') }}`);
    const [reference] = render('a').references;
    expect(reference).toMatchObject({ node: { id: 'source.shop.raw.orders' }, text: 'db.raw.orders' });
    expect(textAt('models/a.sql', reference?.span)).toBe("source('raw', 'orders')");
  });

  test('to a missing or disabled model are one error each, and the rest renders', () => {
    const { problems, sql } = project(`
--- models/off.sql
{{ config(enabled=false) }}
--- models/a.sql
select 1 from {{ ref('gone') }}, {{ ref('off') }}`);
    expect(problems('a')).toEqual([
      expect.stringMatching(/^error missing-ref: The model "gone" was not found/),
      expect.stringMatching(/^error missing-ref: The model "off" is disabled/),
    ]);
    expect(sql('a')).toBe('select 1 from unresolved.gone, unresolved.off');
  });

  test('of a disabled model reach other disabled ones, and are never errors', () => {
    const { upstream, render } = project(`
--- models/off.sql
{{ config(enabled=false) }}
--- models/a.sql
{{ config(enabled=false) }} {{ ref('off') }} {{ ref('gone') }} {{ exceptions.raise_compiler_error('Set the var') }}`);
    expect(upstream('a')).toEqual(['model.shop.off', 'unavailable']);
    expect(render('a').problems.map(({ severity }) => severity)).toEqual(['info', 'info']);
  });

  test('are no error when a package that is not installed may hold the model', () => {
    const using = (name: string) =>
      project(`--- packages.yml\npackages: [{package: ${name}}]\n--- models/a.sql\n{{ ref('tickets') }}`);
    expect(using('fivetran/zendesk').upstream('a')).toEqual(['unavailable']);
    expect(using('dbt-labs/dbt_utils').upstream('a')).toEqual(['missing']);
  });

  test('cross to another project of the workspace', () => {
    const files = `
--- dependencies.yml
projects: [{name: finance}]
--- finance/dbt_project.yml
name: finance
--- finance/models/ledger.sql
--- models/a.sql
{{ ref('finance', 'ledger') }}`;
    const { render } = project(files, { projectRoots: () => ['', 'finance'] });
    expect(render('a').references).toMatchObject([{ node: { root: 'finance', id: 'model.finance.ledger' } }]);
    expect(project(files).problems('a')).toEqual([
      expect.stringMatching(/^info dynamic: The project "finance" is not in this workspace/),
    ]);
  });

  test('choose a version', () => {
    const { sql } = project(`
--- models/m.yml
models: [{name: m, latest_version: 1, versions: [{v: 1}, {v: 2}]}]
--- models/m_v1.sql
--- models/m_v2.sql
--- models/a.sql
{{ ref('m') }} {{ ref('m', v=2) }}`);
    expect(sql('a')).toBe('db.dev.m_v1 db.dev.m_v2');
  });

  test('go through an overridden ref, and through a var', () => {
    const { sql, render, textAt } = project(`${SOURCE}
--- dbt_project.yml
name: shop
profile: shop
vars: {orders: "{{ source('raw', 'orders') }}"}
--- macros/ref.sql
{% macro ref() %}{{ return(builtins.ref(*varargs, **kwargs).include(database=false)) }}{% endmacro %}
--- models/b.sql
--- models/a.sql
select 1 from {{ ref('b') }}, {{ var('orders') }}`);
    expect(sql('a')).toBe('select 1 from dev.b, db.raw.orders');
    expect(render('a').references.map(({ span }) => textAt('models/a.sql', span))).toEqual([
      "ref('b')",
      "var('orders')",
    ]);
  });

  test('of a Python model give its table lineage', () => {
    const { upstream, relation } = project(`${SOURCE}
--- models/b.sql
--- models/p.py
def model(dbt, session):
    dbt.config(materialized="table", alias="scored")  # dbt.ref("commented")
    return dbt.ref("b").join(dbt.source('raw', "orders"))`);
    expect(upstream('p')).toEqual(['model.shop.b', 'source.shop.raw.orders']);
    expect(relation('p')).toBe('db.dev.scored');
  });

  test('to ephemeral models become CTEs, each once and in order', () => {
    const { sql } = project(`
--- models/x.sql
{{ config(materialized='ephemeral') }} select 1
--- models/y.sql
{{ config(materialized='ephemeral') }} select * from {{ ref('x') }}
--- models/a.sql
with c as (select * from {{ ref('y') }}) select * from c, {{ ref('x') }}`);
    expect(sql('a')).toBe(
      'with __dbt__cte__x as ( select 1 ), __dbt__cte__y as ( select * from __dbt__cte__x ), c as (select * from __dbt__cte__y) select * from c, __dbt__cte__x',
    );
  });
});

describe('what only the warehouse or a missing package knows', () => {
  test('is a hole with a remedy, and the refs in its arguments still count', () => {
    const { problems, upstream, render } = project(`
--- packages.yml
packages: [{package: dbt-labs/dbt_utils}]
--- models/b.sql
--- models/a.sql
select id, {{ dbt_utils.star(ref('b')) }}`);
    expect(problems('a')).toEqual(['info dynamic: The package dbt_utils is not installed. Run "dbt deps".']);
    expect(upstream('a')).toEqual(['model.shop.b']);
    expect(render('a').complete).toBe(false);
  });

  test('keeps a source that its arguments name', () => {
    const { upstream } = project(`${SOURCE}
--- packages.yml
packages: [{package: acme/kit}]
--- models/a.sql
{{ kit.union(source_name='raw', table='orders', mode='all') }}`);
    expect(upstream('a')).toEqual(['source.shop.raw.orders']);
  });

  test('keeps the refs of both sides of a branch on a query', () => {
    const { upstream, problems } = project(`
--- models/b.sql
--- models/c.sql
--- models/a.sql
select * from {% if run_query('select 1').rows %}{{ ref('b') }}{% else %}{{ ref('c') }}{% endif %}`);
    expect(upstream('a').sort()).toEqual(['model.shop.b', 'model.shop.c']);
    expect(problems('a')).toEqual([expect.stringContaining('run_query() needs a live query')]);
  });

  test('is not hidden by a query that the model skips under dbt compile', () => {
    const { render } = project(`
--- models/a.sql
{% if flags.WHICH in ('run', 'build') %}{% set names = run_query('select name from t').columns[0].values() %}{% endif %}
select id {% for name in names %}, {{ name }}{% endfor %}`);
    expect(render('a').complete).toBe(false);
  });

  test('does not excuse a macro that nothing defines', () => {
    expect(
      project('--- packages.yml\npackages: [{package: acme/kit}]\n--- models/a.sql\n{{ typo() }}').problems('a'),
    ).toEqual([expect.stringMatching(/^error jinja: .*typo/)]);
  });
});

describe('get_columns_in_relation', () => {
  const listing = (body: string, open?: string) =>
    project(
      `${SOURCE}--- models/a.sql\n{% for c in adapter.get_columns_in_relation(source('raw', 'orders')) %}${body} {% endfor %}`,
      {
        columnsOf: (_root, _relation, node) =>
          node && {
            open,
            columns: [
              { name: 'id', key: 'ID', type: 'int' },
              { name: 'note', key: 'NOTE' },
            ],
          },
      },
    );

  test('gives the names as the warehouse stores them', () => {
    const { sql, render } = listing('{{ c.quoted }}::{{ c.data_type }}');
    expect(sql('a')).toBe('"ID"::int "NOTE"::unknown_type');
    expect(render('a').complete).toBe(true);
  });

  test('never passes off a partial list as the whole', () => {
    const { sql, render } = listing('{{ c.name }}', 'partial');
    expect(sql('a')).toBe('/* The full column list of orders is not known. */');
    expect(render('a').complete).toBe(false);
  });

  test('says when a choice rests on a type that is not known', () => {
    expect(listing('{{ c.name if c.is_string() }}').problems('a')).toEqual([
      expect.stringContaining('depends on the type of orders.note'),
    ]);
  });
});

describe('incremental models', () => {
  test('have a variant for each branch, and compile to the full one', () => {
    const { variants, sql, upstream } = project(`
--- models/marks.sql
--- models/a.sql
{{ config(materialized='incremental') }}
select id {% if is_incremental() %} where id > (select max(id) from {{ this }}, {{ ref('marks') }}) {% endif %}`);
    expect(variants('a')).toEqual([
      'full: select id',
      'incremental: select id where id > (select max(id) from db.dev.a, db.dev.marks)',
    ]);
    expect(sql('a')).toBe('select id');
    expect(upstream('a')).toContain('model.shop.marks');
  });

  test('may refuse a full refresh', () => {
    const { problems, sql } = project(`
--- models/a.sql
{{ config(materialized='incremental') }}
{% if flags.FULL_REFRESH %}{{ exceptions.raise_compiler_error('Never') }}{% endif %} select 1`);
    expect([sql('a'), problems('a')]).toEqual(['select 1', []]);
  });
});

test('hooks that change data are variants, and grants are not', () => {
  const { variants } = project(`
--- models/a.sql
{{ config(pre_hook='grant select on {{ this }} to bi', post_hook={'sql': 'delete from {{ this }} where is_test'}) }} select 1`);
  expect(variants('a')).toEqual(['full: select 1', 'hook: delete from db.dev.a where is_test']);
});

test('snapshots add their own columns, from a block or from YAML', () => {
  const { render, sql, relation } = project(`${SOURCE}
--- snapshots/s.sql
{% snapshot blocked %}{{ config(target_schema='history', unique_key="id || '-' || line", updated_at='at') }} select 1 {% endsnapshot %}
--- snapshots/s.yml
snapshots:
  - name: listed
    relation: source('raw', 'orders')
    config: {unique_key: id, check_cols: [status], hard_deletes: new_record, snapshot_meta_column_names: {dbt_valid_to: until}}`);
  expect([sql('blocked'), relation('blocked')]).toEqual(['select 1', 'db.history.blocked']);
  expect(render('blocked').addedColumns[0]).toMatchObject({ name: 'dbt_scd_id', from: ['id', 'line', 'at'] });
  expect(sql('listed')).toBe('select * from db.raw.orders');
  expect(render('listed').addedColumns.map(({ name }) => name)).toEqual([
    'dbt_scd_id',
    'dbt_updated_at',
    'dbt_valid_from',
    'until',
    'dbt_is_deleted',
  ]);
});

describe('macros', () => {
  test.each([
    ['postgres', "d + ((interval '1 day') * (2))"],
    ['redshift', 'dateadd(day, 2, d)'],
    ['bigquery', 'datetime_add(cast(d as datetime), interval 2 day)'],
    ['databricks', 'timestampadd(day, 2, d)'],
    ['exotic', 'dateadd(day, 2, d)'],
  ])('built in follow the adapter %s', (type, expected) => {
    const { sql } = project(
      `--- profiles.yml\nshop: {outputs: {dev: {type: ${type}}}}\n--- models/a.sql\n{{ dbt.dateadd('day', 2, 'd') }}`,
    );
    expect(sql('a')).toBe(expected);
  });

  test('dispatch to the root project before the package and dbt', () => {
    const { sql } = project(`
--- dbt_packages/kit/dbt_project.yml
name: kit
--- dbt_packages/kit/macros/m.sql
{% macro f() %}{{ adapter.dispatch('f', 'kit')() }}{% endmacro %}{% macro snowflake__f() %}package{% endmacro %}
--- macros/m.sql
{% macro default__f() %}root{% endmacro %}{% macro snowflake__type_string() %}varchar{% endmacro %}
--- models/a.sql
{{ kit.f() }} {{ dbt.hash('x') }} {{ dbt.type_string() }}`);
    expect(sql('a')).toBe('root md5(cast(x as TEXT)) varchar');
  });

  test('lead to their definition, from models and from other macros', () => {
    const { host, render, textAt } = project(`
--- macros/m.sql
{% macro cents(x) %}{{ x }} / 100{% endmacro %}
{% macro total() %}{{ cents('t') }}{% endmacro %}
--- models/a.sql
select {{ cents('x') }}, {{ dbt.type_int() }}`);
    const [own, builtIn] = macroCallsOf(host, { root: '', id: 'model.shop.a' }, render('a'));
    expect(textAt(own?.definition?.file ?? '', own?.definition?.span)).toBe('cents');
    expect(builtIn).toMatchObject({ name: 'dbt.type_int', definition: undefined });
    expect(macroCallsInMacros(host, '', 'macros/m.sql')).toMatchObject([{ name: 'cents' }]);
  });

  test('that never end are one problem at the call', () => {
    const { render, textAt } = project(
      '--- macros/m.sql\n{% macro f() %}{{ f() }}{% endmacro %}\n--- models/a.sql\nselect id, {{ f() }} from t',
    );
    const { problems, variants } = render('a');
    expect(problems.map(({ span }) => textAt('models/a.sql', span))).toEqual([expect.stringContaining('f()')]);
    expect(variants[0]?.fragment.sql).toContain('from t');
  });
});
