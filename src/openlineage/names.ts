import type { DialectName } from '../dialect/dialect';
import type { RelationAddress } from '../model/asset';
import type { DatasetName } from '../protocol';

/** The `openlineage` section of headwater.yml. A namespace is only ever a name: nothing connects to it. */
export interface OpenLineageConfig {
  /** Of jobs, and of the assets that are not tables. */
  readonly namespace?: string;
  /** Of each dialect's tables. */
  readonly namespaces?: Readonly<Partial<Record<DialectName, string>>>;
  /** Other namespaces that imported events use for a dialect's tables. */
  readonly aliases?: Readonly<Record<string, DialectName>>;
  readonly import?: readonly string[];
}

export const DEFAULT_NAMESPACE = 'headwater';
/** Stands for a host or account that nothing names. */
export const UNKNOWN_HOST = 'unknown';

/** The first is the one that is written. */
const SCHEMES: Readonly<Record<DialectName, readonly string[]>> = {
  ansi: ['sql', 'oracle', 'teradata', 'db2', 'clickhouse'],
  snowflake: ['snowflake'],
  databricks: ['unitycatalog', 'databricks'],
  spark: ['spark'],
  hive: ['hive'],
  bigquery: ['bigquery'],
  postgres: ['postgres', 'postgresql'],
  redshift: ['redshift'],
  duckdb: ['duckdb'],
  tsql: ['mssql', 'sqlserver', 'fabric-warehouse'],
  trino: ['trino', 'presto', 'awsathena'],
  mysql: ['mysql', 'mariadb'],
};
const DIALECT_NAMES = Object.keys(SCHEMES) as DialectName[];
const STORAGE = /^(?:s3[an]?|gs|gcs|abfss?|wasbs?|azure|hdfs|dbfs|file|s?ftp)(?::|$)/i;

export function defaultNamespace(platform: DialectName): string {
  return platform === 'bigquery' ? platform : `${SCHEMES[platform][0]}://${UNKNOWN_HOST}`;
}

/** The dialect whose tables a namespace holds. Another host than the configured one holds other tables. */
export function platformOf(
  namespace: string,
  { namespaces = {}, aliases = {} }: OpenLineageConfig,
): DialectName | undefined {
  const sought = namespace.toLowerCase();
  const named =
    Object.entries(aliases).find(([alias]) => alias.toLowerCase() === sought)?.[1] ??
    DIALECT_NAMES.find((name) => namespaces[name]?.toLowerCase() === sought);
  if (named) return named;
  const scheme = sought.replace(/^jdbc:/, '').replace(/:.*/s, '');
  const platform = DIALECT_NAMES.find((name) => SCHEMES[name].includes(scheme));
  const own = platform && hostOf(namespaces[platform] ?? '');
  return !own || [own, '', UNKNOWN_HOST].includes(hostOf(sought)) ? platform : undefined;
}

function hostOf(namespace: string): string {
  return /:\/\/([^:/]*)/.exec(namespace)?.[1]?.toLowerCase() ?? '';
}

/** A part is quoted only where a dot in it would be misread. */
export function joinName({ database, schema, name }: RelationAddress): string {
  return [schema ? database : undefined, schema, name]
    .flatMap((part) => (part ? [/[."]/.test(part) ? `"${part.replaceAll('"', '""')}"` : part] : []))
    .join('.');
}

export function splitName(dotted: string): RelationAddress {
  const parts = (dotted.match(/"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|[^.]+/g) ?? []).flatMap((part) => {
    if (/^`.*`$/s.test(part)) return part.slice(1, -1).split('.');
    return /^(?:".*"|\[.*\])$/s.test(part) ? [part.slice(1, -1).replaceAll('""', '"')] : [part];
  });
  const [name = dotted, schema, ...rest] = parts.toReversed();
  return { database: rest.toReversed().join('.') || undefined, schema, name };
}

/** The URL or path of a dataset in file storage, as SQL would write it. */
export function locationOf({ namespace, name }: DatasetName): string | undefined {
  if (!STORAGE.test(namespace)) return undefined;
  if (/^file:?\/*$/i.test(namespace)) return name;
  const root = namespace.includes(':') ? namespace.replace(/^s3[an]:/i, 's3:').replace(/\/+$/, '') : `${namespace}:`;
  return name === '/' ? root : `${root}/${name.replace(/^\/+/, '')}`;
}

export function datasetAt(location: string): DatasetName {
  const [, root, key] = /^([a-z][a-z\d]+:\/\/[^/]+)\/?(.*)$/is.exec(location) ?? [];
  return root ? { namespace: root, name: key || '/' } : { namespace: 'file', name: location };
}

export function keyOf({ namespace, name }: DatasetName): string {
  return `${namespace}\0${name}`;
}
