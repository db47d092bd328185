import { upperCase } from '../../support/intern';

export interface Adapter {
  readonly quote: string;
  /** Whether relation names are quoted unless the project says otherwise. */
  readonly quoting: boolean;
  /** The adapter whose macros it inherits. */
  readonly parent?: string;
  /** Its relations have only a schema and a name. */
  readonly twoParts?: boolean;
  /** What `api.Column.translate_type` changes, by upper-case name. */
  readonly types: Readonly<Record<string, string>>;
}

const STANDARD: Adapter = { quote: '"', quoting: true, types: { STRING: 'TEXT' } };
const TSQL: Adapter = {
  ...STANDARD,
  types: { STRING: 'VARCHAR(8000)', TIMESTAMP: 'DATETIME2(6)', FLOAT: 'FLOAT', INTEGER: 'INT', BOOLEAN: 'BIT' },
};

const ADAPTERS = new Map<string, Adapter>([
  ['snowflake', { ...STANDARD, quoting: false }],
  ['redshift', { ...STANDARD, parent: 'postgres' }],
  ['bigquery', { quote: '`', quoting: true, types: { TEXT: 'STRING', FLOAT: 'FLOAT64', INTEGER: 'INT64' } }],
  ['spark', { quote: '`', quoting: false, twoParts: true, types: {} }],
  ['databricks', { quote: '`', quoting: true, parent: 'spark', types: { LONG: 'BIGINT' } }],
  ['hive', { quote: '`', quoting: false, twoParts: true, types: {} }],
  ['mysql', { quote: '`', quoting: true, twoParts: true, types: STANDARD.types }],
  ['trino', { ...STANDARD, types: { STRING: 'VARCHAR', FLOAT: 'DOUBLE' } }],
  ['athena', { ...STANDARD, types: { STRING: 'VARCHAR', FLOAT: 'DOUBLE' } }],
  ['fabric', TSQL],
  ['sqlserver', { ...TSQL, parent: 'fabric' }],
  ['synapse', { ...TSQL, parent: 'fabric' }],
]);

export function adapterOf(type: string): Adapter {
  return ADAPTERS.get(type) ?? STANDARD;
}

export function translateType(adapter: Adapter, type: string): string {
  return adapter.types[upperCase(type)] ?? type;
}

/** The prefixes that `adapter.dispatch` tries, in order. */
export function dispatchPrefixes(type: string): string[] {
  const { parent } = adapterOf(type);
  return parent ? [type, parent, 'default'] : [type, 'default'];
}
