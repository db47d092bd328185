import { describe, expect, test } from 'vitest';
import {
  knownColumns,
  listNodes,
  nodeDetails,
  nodeIdentity,
  parseVars,
  projectInfo,
  projectProblems,
  rootProjects,
} from '../../src/dbt';
import { project } from './project';

describe('the target', () => {
  const profile = `
--- profiles.yml
shop:
  target: dev
  outputs:
    dev: {type: postgres, dbname: shop, schema: "{{ env_var('DBT_SCHEMA') }}", password: "{{ env_var('PGPASS') }}", user: sam}
    prod: {type: bigquery, project: acme, dataset: live}
--- models/a.sql
select '{{ target.user }}', '{{ target.password }}'`;

  test('gives its type, database and schema, and nothing else is read', () => {
    const asked: string[] = [];
    const { host, sql } = project(profile, { env: (name) => void asked.push(name) });
    expect(projectInfo(host, '')).toMatchObject({
      dialect: 'postgres',
      targets: ['dev', 'prod'],
      target: { name: 'dev', database: 'shop', schema: 'dbt_schema', origin: 'profile' },
    });
    expect(sql('a')).not.toMatch(/sam|PGPASS/);
    expect(asked).not.toContain('PGPASS');
  });

  test('can be chosen, and a wrong choice names the others', () => {
    expect(project(profile, { settings: () => ({ target: 'prod' }) }).relation('a')).toBe('acme.live.a');
    const { host } = project(profile, { settings: () => ({ target: 'qa' }) });
    expect(projectProblems(host, '').map(({ message }) => message)).toEqual([
      expect.stringContaining('Choose one of: dev, prod'),
    ]);
  });

  test.each([
    ['', 'ansi', 'guess'],
    ['--- requirements.txt\ndbt-databricks==1.9', 'databricks', 'guess'],
    ['--- dbt_project.yml\nname: shop\nmodels:\n  +transient: false', 'snowflake', 'guess'],
    ['--- target/manifest.json\n{"metadata": {"adapter_type": "redshift"}, "nodes": {', 'redshift', 'manifest'],
  ])('without a profile, %j means %s', (files, dialect, origin) => {
    expect(projectInfo(project(`--- profiles.yml\n${files}`).host, '')).toMatchObject({ dialect, target: { origin } });
  });
});

describe('vars', () => {
  test('come from the command line, then the root project, then the package', () => {
    const { sql } = project(
      `
--- dbt_project.yml
name: shop
vars: {a: root, b: root, c: root, kit: {b: scoped}}
--- dbt_packages/kit/dbt_project.yml
name: kit
vars: {a: kit, b: kit, c: kit, d: kit}
--- dbt_packages/kit/models/m.sql
{{ var('a') }} {{ var('b') }} {{ var('c') }} {{ var('d') }} {{ var('constructor', 'default') }}`,
      { settings: () => ({ vars: parseVars('{a: supplied}') }) },
    );
    expect(sql('m')).toBe('supplied scoped root kit default');
  });

  test('that are unset are holes, and one that names itself is one error', () => {
    const { problems } = project(`
--- dbt_project.yml
name: shop
vars: {again: "{{ var('again') }}"}
--- models/unset.sql
select {{ var('x') }}
--- models/endless.sql
select {{ var('again') }}`);
    expect(problems('unset')).toEqual([expect.stringMatching(/^info dynamic: The var "x" is not set.*--vars/)]);
    expect(problems('endless')).toEqual([expect.stringMatching(/^error jinja: .*refers to itself/)]);
  });

  test('must be a mapping', () => {
    expect(() => parseVars('[1]')).toThrow('mapping');
  });

  test.each(['DBT_ENV_SECRET_X', 'SNOWFLAKE_PASSWORD', 'api_token', 'AWS_ACCESS_KEY_ID', 'DATABASE_URL'])(
    'env_var never reads %s',
    (name) => {
      const { sql } = project(`--- models/a.sql\n{{ env_var('${name}') }} {{ env_var('REGION') }}`, {
        env: (asked) => `<${asked}>`,
      });
      expect(sql('a')).toMatch(/^\/\* .* looks like a secret.* \*\/ <REGION>$/);
    },
  );
});

describe('configs', () => {
  test('merge from the project, YAML and the model, and the root project rules its packages', () => {
    const { host, relation } = project(`
--- dbt_project.yml
name: shop
profile: shop
models:
  shop:
    +tags: all
    +meta: {team: data, tier: 3}
    marts: {+schema: marts, materialized: table, orders: {+alias: from_project}}
  kit: {+schema: ours}
--- models/marts/orders.yml
models:
  - name: orders
    config: {alias: from_yaml, tags: [money], meta: {tier: 1, owner: a@b.example}}
--- models/marts/orders.sql
{{ config(materialized='incremental', unique_key='id', on_schema_change='fail', tags='daily') }}
--- dbt_packages/kit/dbt_project.yml
name: kit
--- dbt_packages/kit/models/tool.sql
{{ config(schema='theirs') }}`);
    expect([relation('orders'), relation('tool')]).toEqual(['db.dev_marts.from_yaml', 'db.dev_ours.tool']);
    expect(nodeDetails(host, '', 'model.shop.orders')).toMatchObject({
      tags: ['all', 'money', 'daily'],
      meta: { team: 'data', tier: 1 },
      owners: [{ email: 'a@b.example' }],
      incremental: { onSchemaChange: 'fail', uniqueKey: ['id'] },
    });
  });

  test.each([
    "{{ config(alias='x', meta={'a': {'b': 1}}, post_hook='{{ this }}') }} select 1",
    "{# {{ config(alias='no') }} #} {{ config(alias='x') }}",
    "{% set name = 'x' %} select 1 {{ config(alias=name) }}",
    "{% if false %}{{ config(alias='no') }}{% else %}{{ config({'alias': 'x'}) }}{% endif %}",
    "{{ config(alias='no') }} {{ outer() }}",
    "{{ config(alias=this.name | replace('a', 'x')) }}",
    "{{ config(alias='x') }} select {{ broken",
  ])('are found in %s', (model) => {
    const macros =
      "{% macro outer() %}{{ inner() }}{% endmacro %}{% macro inner() %}{{ config(alias='x') }}{% endmacro %}";
    expect(project(`--- macros/m.sql\n${macros}\n--- models/a.sql\n${model}`).relation('a')).toBe('db.dev.x');
  });

  test('custom naming macros are run', () => {
    const { relation } = project(`
--- macros/names.sql
{% macro generate_schema_name(custom, node) %} {{ custom or node.fqn[1] }} {% endmacro %}
{% macro default__generate_database_name(custom, node) %}{{ node.resource_type }}s{% endmacro %}
--- models/finance/a.sql
select 1`);
    expect(relation('a')).toBe('models.finance.a');
  });
});

describe('files', () => {
  test('may lie outside the project, and be ignored by .dbtignore', () => {
    const { host } = project(`
--- dbt_project.yml
name: shop
model-paths: [./models/, ../common]
--- .dbtignore
draft_*
--- models/A.SQL
--- models/draft_b.sql
--- ../common/c.sql
`);
    expect(listNodes(host, '').map(({ id }) => id)).toEqual(['model.shop.A', 'model.shop.c']);
  });

  test('a local package is not a project of its own', () => {
    const { host } = project(
      '--- tests_app/dbt_project.yml\nname: app\n--- tests_app/packages.yml\npackages: [{local: ../}]',
    );
    expect(rootProjects(host, ['', 'tests_app'])).toEqual(['tests_app']);
    expect(projectInfo(host, 'tests_app')).toMatchObject({
      packages: [{ name: 'app' }, { name: 'shop' }],
      missingPackages: [],
    });
  });

  test('two nodes may share a name only while one is disabled', () => {
    const twins = (config: string) =>
      project(`--- models/a/m.sql\n${config}\n--- models/b/m.sql\n--- models/user.sql\n{{ ref('m') }}`);
    const { host, upstream } = twins('{{ config(enabled=false) }}');
    expect(nodeIdentity(host, '', upstream('user')[0] ?? '').enabled).toBe(true);
    expect(projectProblems(host, '')).toEqual([]);
    expect(projectProblems(twins('').host, '')).toMatchObject([{ file: 'models/b/m.sql', severity: 'error' }]);
  });
});

describe('known columns', () => {
  test.each([
    'id,full name\n1,a',
    '\uFEFFid,full name\r\n1,a',
    'id,full name\r1,a',
    '"id", "full name" \n',
    ' id ; full name ;\n1;a,b',
    'sep=;\nid;full name',
    'id\tfull name\n',
    'id,"""full name"""\n',
    '\nid|"full name"\n',
  ])('of the seed %j', (csv) => {
    const { host } = project(`--- seeds/s.csv\n${csv}`);
    expect(knownColumns(host, '', 'seed.shop.s')).toEqual({ columns: [{ name: 'id' }, { name: 'full name' }] });
  });

  test.each(['', 'Sales report\nid,name', 'Sales report,,\nid,name,total'])(
    'of the seed %j are open, with a problem',
    (csv) => {
      const { host } = project(`--- seeds/s.csv\n${csv}`);
      expect(knownColumns(host, '', 'seed.shop.s')?.open).toBeDefined();
      expect(projectProblems(host, '')).toMatchObject([{ file: 'seeds/s.csv' }]);
    },
  );

  const source = (catalog: string) =>
    project(
      `--- models/s.yml\nsources: [{name: raw, tables: [{name: t, columns: [{name: id}]}]}]\n--- target/catalog.json\n${catalog}`,
    ).host;
  const catalog = (table: string) =>
    JSON.stringify({
      sources: {
        'source.shop.raw.t': {
          metadata: { name: table },
          columns: { B: { index: 2, type: 'DATE' }, ID: { index: 1 } },
        },
      },
    });

  test('of a source are complete only with a catalog of the same table', () => {
    expect(knownColumns(source(catalog('T')), '', 'source.shop.raw.t')).toEqual({
      columns: [{ name: 'ID' }, { name: 'B', type: 'DATE' }],
    });
    expect(knownColumns(source(catalog('old')), '', 'source.shop.raw.t')).toEqual({
      columns: [{ name: 'id' }],
      open: expect.any(String),
    });
  });

  test('of a source take types and names from a manifest, where the files give none', () => {
    const columnsWith = (manifest: string) => {
      const yaml = 'sources: [{name: raw, tables: [{name: t, columns: [{name: id}, {name: at, data_type: date}]}]}]';
      const { host } = project(`--- models/s.yml\n${yaml}\n--- target/manifest.json\n${manifest}`);
      return knownColumns(host, '', 'source.shop.raw.t');
    };
    const columns = { id: { data_type: 'int', description: 'A "}" here' }, at: { data_type: 'text' }, mail: {} };
    const manifest = (identifier: string) =>
      JSON.stringify({ nodes: { m: { sources: [] } }, sources: { 'source.shop.raw.t': { identifier, columns } } });
    expect(columnsWith(manifest('t'))).toEqual({
      columns: [{ name: 'id', type: 'int' }, { name: 'at', type: 'date' }, { name: 'mail' }],
      open: expect.any(String),
    });
    for (const unusable of [manifest('old'), manifest('t').slice(0, -20)])
      expect(columnsWith(unusable)?.columns).toEqual([{ name: 'id' }, { name: 'at', type: 'date' }]);
  });

  test('survive a broken catalog', () => {
    const host = source('{"sources": ');
    expect(knownColumns(host, '', 'source.shop.raw.t')?.columns).toEqual([{ name: 'id' }]);
    expect(projectProblems(host, '')).toMatchObject([{ file: 'target/catalog.json', severity: 'warning' }]);
  });
});
