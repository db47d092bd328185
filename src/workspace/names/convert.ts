import type { Dialect } from '../../dialect/dialect';
import { foldName } from '../../dialect/fold';
import type { ColumnFacts, RelationAddress } from '../../model/asset';
import type { Name, Schema, TableName } from '../../model/schema';
import { HOLE_OPEN } from '../../text/fragment';
import { intern, internOptional } from '../../support/intern';

interface ListedColumn {
  readonly name: string;
  readonly type?: string;
}

/** A schema from names that record no quoting. */
export function listedSchema(dialect: Dialect, columns: readonly ListedColumn[], open?: string): Schema {
  return {
    columns: columns.map(({ name, type }) => ({ name, key: foldName(dialect, name, false), type, anyCase: true })),
    open,
  };
}

/** A schema that was folded for one dialect, made fit for another. */
export function refold(schema: Schema, from: Dialect, to: Dialect): Schema {
  if (from.identifiers.bare === to.identifiers.bare && from.identifiers.quoted === to.identifiers.quoted) return schema;
  const primaryKey = schema.primaryKey?.map((key) => foldName(to, key, false));
  return { ...listedSchema(to, schema.columns, schema.open), primaryKey };
}

/** Fit to outlive its script. A name that holds a hole means nothing elsewhere, so it leaves the list open instead. */
export function copySchema({ columns, open, primaryKey }: Schema): Schema {
  const known = columns.filter(({ name }) => !name.includes(HOLE_OPEN));
  return {
    columns: known.map(({ name, key, type, anyCase }) => ({
      name: intern(name),
      key: intern(key),
      type: internOptional(type),
      anyCase,
    })),
    open:
      internOptional(open) ??
      (known.length < columns.length ? 'some of its names are known only at run time' : undefined),
    primaryKey: primaryKey?.map(intern),
  };
}

export function columnFactsOf(schema: Schema): ColumnFacts[] {
  return schema.columns.map(({ name, type }) => ({ name: intern(name), type: internOptional(type) }));
}

export function bareName(dialect: Dialect, text: string): Name {
  return { text, key: foldName(dialect, text, false) };
}

export function addressOf({ database, schema, name }: TableName): RelationAddress {
  return { database: internOptional(database?.text), schema: internOptional(schema?.text), name: intern(name.text) };
}

export function tableNameAt(dialect: Dialect, { database, schema, name }: RelationAddress, quoted: boolean): TableName {
  const fold = (text: string): Name => ({ text, key: foldName(dialect, text, quoted) });
  return {
    database: database ? fold(database) : undefined,
    schema: schema ? fold(schema) : undefined,
    name: fold(name),
  };
}

export function dottedName({ database, schema, name }: RelationAddress): string {
  return [database, schema, name].filter(Boolean).join('.');
}

const PLACEHOLDER = new RegExp(`[{&${HOLE_OPEN}]|^[:$%]`);

/** `${env}.raw.orders` is taken to be `raw.orders`, whatever the environment. */
export function withoutPlaceholders(name: TableName): TableName {
  if (name.schema && PLACEHOLDER.test(name.schema.text)) return { name: name.name };
  return name.database && PLACEHOLDER.test(name.database.text) ? { schema: name.schema, name: name.name } : name;
}
