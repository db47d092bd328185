import type { Dialect, DialectName } from './dialect';
import { GRAMMARS } from './grammar';
import { SEMANTICS } from './semantics';

type Traits = Pick<Dialect, 'identifiers' | 'defaultSchema' | 'bareUse'>;

function define(name: DialectName, label: string, traits: Traits): Dialect {
  return { name, label, ...traits, grammar: GRAMMARS[name], semantics: SEMANTICS[name] };
}

const caseless = (quote: Dialect['identifiers']['quote']): Dialect['identifiers'] => ({
  quote,
  bare: 'lower',
  quoted: 'lower',
});
const lakehouse: Traits = { identifiers: caseless('`'), defaultSchema: 'default', bareUse: 'schema' };

export const DIALECTS: Readonly<Record<DialectName, Dialect>> = {
  ansi: define('ansi', 'Generic SQL', { identifiers: caseless('"'), bareUse: 'database' }),
  snowflake: define('snowflake', 'Snowflake', {
    identifiers: { quote: '"', bare: 'upper', quoted: 'keep' },
    defaultSchema: 'public',
    bareUse: 'database',
  }),
  databricks: define('databricks', 'Databricks', lakehouse),
  spark: define('spark', 'Spark SQL', lakehouse),
  hive: define('hive', 'Hive', lakehouse),
  bigquery: define('bigquery', 'BigQuery', { identifiers: caseless('`'), bareUse: 'schema' }),
  postgres: define('postgres', 'PostgreSQL', {
    identifiers: { quote: '"', bare: 'lower', quoted: 'keep' },
    defaultSchema: 'public',
    bareUse: 'schema',
  }),
  redshift: define('redshift', 'Redshift', {
    identifiers: caseless('"'),
    defaultSchema: 'public',
    bareUse: 'database',
  }),
  duckdb: define('duckdb', 'DuckDB', { identifiers: caseless('"'), defaultSchema: 'main', bareUse: 'schema' }),
  tsql: define('tsql', 'T-SQL', { identifiers: caseless('['), defaultSchema: 'dbo', bareUse: 'database' }),
  trino: define('trino', 'Trino', { identifiers: caseless('"'), bareUse: 'schema' }),
  mysql: define('mysql', 'MySQL', { identifiers: caseless('`'), bareUse: 'schema' }),
};

/** The names that dbt adapters, sqlfluff and people use for the same dialects. */
const OTHER_NAMES: ReadonlyMap<string, DialectName> = new Map([
  ['generic', 'ansi'],
  ['postgresql', 'postgres'],
  ['greenplum', 'postgres'],
  ['sparksql', 'spark'],
  ['sqlserver', 'tsql'],
  ['mssql', 'tsql'],
  ['t-sql', 'tsql'],
  ['fabric', 'tsql'],
  ['synapse', 'tsql'],
  ['presto', 'trino'],
  ['athena', 'trino'],
  ['mariadb', 'mysql'],
]);

export function findDialect(name: string): Dialect | undefined {
  const lower = name.trim().toLowerCase();
  const known = OTHER_NAMES.get(lower) ?? lower;
  return Object.hasOwn(DIALECTS, known) ? DIALECTS[known as DialectName] : undefined;
}
