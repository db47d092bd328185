/** One part of a name: as people wrote it, and as it is compared. */
export interface Name {
  readonly text: string;
  readonly key: string;
}

export interface SchemaColumn {
  readonly name: string;
  /** The folded name; see `foldName`. */
  readonly key: string;
  readonly type?: string;
  /** The name comes from a list that records no quoting (JSON, YAML, CSV), so any spelling matches it. */
  readonly anyCase?: boolean;
}

/** Ordered columns. Only a closed schema can prove that a column is missing. */
export interface Schema {
  readonly columns: readonly SchemaColumn[];
  /** Why there may be more columns than these. Absent when the list is complete. */
  readonly open?: string;
  /** Keys of the columns of a declared primary key. */
  readonly primaryKey?: readonly string[];
}

export function isClosed(schema: Schema | undefined): boolean {
  return schema !== undefined && schema.open === undefined;
}

/** A table, view, stage or path, named as fully as the SQL, its USE statements and the defaults allow. */
export interface TableName {
  readonly database?: Name;
  readonly schema?: Name;
  readonly name: Name;
}

/** The dotted, unquoted form shown to people. It is not an identity: a part may hold a dot. */
export function displayName({ database, schema, name }: TableName): string {
  return `${database ? `${database.text}.` : ''}${schema ? `${schema.text}.` : ''}${name.text}`;
}

/** A map key for a table. `implicitSchema` is the folded name of the dialect's default schema. */
export function tableKey({ database, schema, name }: TableName, implicitSchema = ''): string {
  const schemaKey = schema?.key ?? implicitSchema;
  return database || schemaKey !== '' ? `${database?.key ?? ''}\0${schemaKey}\0${name.key}` : name.key;
}
