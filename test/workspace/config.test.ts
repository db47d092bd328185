import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import jsonSchema from '../../media/headwater.schema.json';
import { DIALECTS } from '../../src/dialect/dialects';
import { fixture } from '../support/fixture';
import { upstreamOf } from './support';

const problemsOf = (yaml: string) =>
  fixture(`--- headwater.yml\n${yaml}`)
    .workspace.problems()
    .map(({ line, message }) => `${line}: ${message}`);

describe('headwater.yml', () => {
  const VALID = `version: 1
dialect: snowflake
exclude: [scratch]
folders:
  legacy/: { dialect: tsql, defaultDatabase: erp, defaultSchema: sales }
production:
  names: [{ from: dev_*, to: prod.* }]`;

  test('a valid file has no problem, here or under the shipped JSON Schema', () => {
    expect(problemsOf(VALID)).toEqual([]);
    expect(new Ajv().validate(jsonSchema, parse(VALID))).toBe(true);
    expect(jsonSchema.definitions.dialect.enum.toSorted()).toEqual(Object.keys(DIALECTS).sort());
  });

  test.each([
    ['version: 1\ndialect: oracle', /^2: `dialect` must be one of ansi, snowflake/],
    ['default_schema: a', /^1: .*Did you mean `defaultSchema`\?/],
    ['folders:\n  a:\n    colour: red', /^3: `a` has no setting `colour`. It takes dialect/],
    ['exclude: scratch', /^1: `exclude` must be a list/],
    ['production:\n  names:\n    - from: a', /^3: .*needs `to`/],
    ['version: 2\nnovel: true', /^1: This file has format 2.*Update Headwater/],
    ['dialect: a\n  b: [', /not valid YAML/],
    ['- a', /must be a map/],
  ])('%j is one problem', (yaml, message) => {
    expect(problemsOf(yaml)).toEqual([expect.stringMatching(message)]);
  });

  test('what is right in a faulty file still applies', () => {
    const { workspace } = fixture('--- headwater.yml\ndialect: MySQL\nexclude: 3');
    expect(workspace.config()).toEqual({ dialect: 'mysql' });
  });

  test('folders have their own dialect and defaults, and excluded ones are left out', () => {
    const { workspace } = fixture(
      `--- headwater.yml\n${VALID}\n--- legacy/a/q.sql\nselect 1 from t\n--- scratch/q.sql\n--- target/q.sql\n--- UPPER.SQL\n`,
    );
    expect(workspace.files()).toEqual(['UPPER.SQL', 'legacy/a/q.sql']);
    expect(workspace.dialectOf('legacy/a/q.sql').dialect.name).toBe('tsql');
    expect(upstreamOf(workspace, 'legacy/a/q.sql')).toEqual(['erp.sales.t']);
    workspace.configure({ include: ['legacy/**'] });
    expect(workspace.files()).toEqual(['legacy/a/q.sql']);
  });
});

test('the dialect comes from the first source that names one, and says which', () => {
  const { workspace } = fixture(
    `
--- headwater.yml
dialect: trino
--- .sqlfluff
[sqlfluff]
dialect = redshift
--- profiles.yml
shop: { target: dev, outputs: { dev: { type: duckdb, schema: main } } }
--- dbt_project.yml
name: shop
profile: shop
--- q.sql
-- dialect: mysql
select 1`,
    { dialect: 'hive' },
  );
  const steps = [
    () => workspace.setDialect('q.sql', 'spark'),
    () => workspace.setDialect('q.sql', undefined),
    () => workspace.setBuffer('q.sql', 'select f.value from t, lateral flatten(input => t.items) f'),
    () => workspace.configure({}),
    () => workspace.setFile('headwater.yml', undefined),
    () => workspace.setFile('.sqlfluff', undefined),
    () => workspace.setFile('dbt_project.yml', undefined),
    () => workspace.setBuffer('q.sql', 'select 1'),
  ];
  const choices = steps.map((step) => {
    step();
    const { dialect, origin } = workspace.dialectOf('q.sql');
    return `${dialect.name} ${origin}`;
  });
  expect(choices).toEqual([
    'spark setting',
    'mysql comment',
    'hive setting',
    'trino config',
    'redshift sqlfluff',
    'duckdb dbt',
    'snowflake guess',
    'ansi default',
  ]);
});

test('a folder named for a dialect outranks a .sqlfluff above it', () => {
  const { workspace } = fixture('--- .sqlfluff\ndialect = bigquery\n--- concepts_postgres/a/q.sql\nselect 1');
  expect(workspace.dialectOf('concepts_postgres/a/q.sql')).toMatchObject({
    dialect: { name: 'postgres' },
    reason: 'the name of the folder concepts_postgres',
  });
});
