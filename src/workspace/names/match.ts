import type { Dialect } from '../../dialect/dialect';
import { foldName } from '../../dialect/fold';
import type { AssetId, RelationAddress } from '../../model/asset';
import type { Name, TableName } from '../../model/schema';
import type { NameRule } from '../config/types';
import { intern } from '../../support/intern';

/** Tables, stages and routines may share a name. */
export type Space = 'table' | 'stage' | 'routine';

/** The database and schema that a session starts in. */
export type Home = Omit<RelationAddress, 'name'>;

export const NO_MATCH = 0;
/** A dbt model of that name, whose schema in production is not known. */
export const BY_NAME = 1;
const BY_TABLE = 2;
const BY_SCHEMA = 3;
const EXACT = 4;

/** Naming one of these is the same as naming no schema. */
const IMPLICIT_SCHEMAS = new Set(['', 'public', 'dbo', 'main', 'default']);

/**
 * How well a name as read fits one as defined, from `NO_MATCH` up. A reader may leave out the database and the schema,
 * and a definition the database. But `raw.orders` is not a table defined as `orders`: it is usually that table's source.
 */
export function matchNames(read: RelationAddress, defined: RelationAddress, home: Home = {}): number {
  const readDatabase = lower(read.database);
  const definedDatabase = lower(defined.database ?? home.database);
  if (readDatabase && definedDatabase && readDatabase !== definedDatabase) return NO_MATCH;
  const readSchema = lower(read.schema);
  const definedSchema = lower(defined.schema ?? home.schema);
  if (readSchema === definedSchema || isImplicitPair(readSchema, definedSchema)) {
    return readDatabase === definedDatabase ? EXACT : BY_SCHEMA;
  }
  return readSchema === '' ? BY_TABLE : NO_MATCH;
}

function isImplicitPair(left: string, right: string): boolean {
  return (left === '' || right === '') && IMPLICIT_SCHEMAS.has(left + right);
}

export function lower(text: string | undefined): string {
  return text?.toLowerCase() ?? '';
}

/** The id of a relation that is no dbt node. It is the same in every dialect, unless quoting keeps a name's case. */
export function relationId(dialect: Dialect, { database, schema, name }: TableName, space: Space): AssetId {
  const part = ({ key }: Name): string => {
    const plain = key === foldName(dialect, key, false);
    return plain && !/[.:"@]/.test(key)
      ? key.toLowerCase()
      : `"${(plain ? key.toLowerCase() : key).replaceAll('"', '""')}"`;
  };
  const schemaPart = schema ? part(schema) : '';
  const parts = database
    ? [part(database), schemaPart || (dialect.defaultSchema ?? '')]
    : IMPLICIT_SCHEMAS.has(schemaPart)
      ? []
      : [schemaPart];
  return intern(`${space === 'table' ? '' : `${space}:`}${[...parts, part(name)].join('.')}`);
}

/** A name as the first matching rule of headwater.yml rewrites it. */
export function applyRules(rules: readonly NameRule[], address: RelationAddress): RelationAddress | undefined {
  for (const { from, to } of rules) {
    const subject = from.includes('.') ? `${address.database ?? ''}.${address.schema ?? ''}` : (address.schema ?? '');
    const pattern = from.split('*').map((text) => text.replace(/[^\w]/g, '\\$&'));
    const captured = new RegExp(`^${pattern.join('([^.]*)')}$`, 'i').exec(subject)?.slice(1);
    if (!captured) continue;
    const [schema, database] = to
      .replaceAll('*', () => captured.shift() ?? '')
      .split('.')
      .reverse();
    return { database: database || address.database, schema: schema || undefined, name: address.name };
  }
  return undefined;
}
