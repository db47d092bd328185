import type { Dialect } from '../dialect/dialect';
import { foldName } from '../dialect/fold';
import { tableKey, type Name, type TableName } from '../model/schema';
import type * as tree from '../syntax/tree';
import type { LineageOptions } from './types';

/** The current database and schema, which complete the names in a script. */
export class Namespace {
  private database: Name | undefined;
  private schema: Name | undefined;
  private readonly dialect: Dialect;
  /** The variables that hold a plain string, by their name in lower case. */
  private readonly constants = new Map<string, string>();
  private readonly implicitSchema: string;

  constructor({ dialect, defaultDatabase, defaultSchema }: LineageOptions) {
    this.dialect = dialect;
    this.database = defaultDatabase;
    this.schema = defaultSchema;
    this.implicitSchema = foldName(dialect, dialect.defaultSchema ?? '', false);
  }

  use(parts: readonly Name[], level: 'database' | 'schema' = this.dialect.bareUse): void {
    const [first, second] = parts.map(bare);
    if (second) [this.database, this.schema] = [first, second];
    else if (level === 'schema') this.schema = first;
    else [this.database, this.schema] = [first, undefined];
  }

  /** With no text, the variable's value is no longer known. */
  assign(variable: Name, text: string | undefined): void {
    if (text === undefined) this.constants.delete(variable.text.toLowerCase());
    else this.constants.set(variable.text.toLowerCase(), text);
  }

  /** The name that `IDENTIFIER($variable)` stands for, when the script has set that variable to a plain name. */
  spelledOut(parts: tree.QualifiedName): tree.QualifiedName {
    const [only] = parts;
    const variable =
      only?.dynamic && parts.length === 1 ? /^identifier\(\s*[$:]?(\w+)\s*\)$/i.exec(only.text)?.[1] : undefined;
    const value = variable === undefined ? undefined : this.constants.get(variable.toLowerCase());
    if (!only || value === undefined || !/^[\w$]+(\.[\w$]+)*$/.test(value)) return parts;
    return value
      .split('.')
      .map((text) => ({ text, key: foldName(this.dialect, text, false), quoted: false, span: only.span }));
  }

  qualify(parts: readonly Name[]): TableName {
    const name = bare(parts.at(-1) ?? { text: '', key: '' });
    if (parts.length <= 1) return { database: this.database, schema: this.schema, name };
    const written = parts.at(-2);
    const schema = written?.text ? bare(written) : undefined;
    // Lenient SQL may come from a database with two levels, where `USE db` then `db.t` is just `t`.
    const isCurrent = parts.length === 2 && !this.schema && !this.implicitSchema && schema?.key === this.database?.key;
    if (isCurrent) return { database: this.database, schema: undefined, name };
    return { database: parts.length === 2 ? this.database : joined(parts.slice(0, -2)), schema, name };
  }

  /** The name of a schema or database, which has fewer levels above it than a table's. */
  qualifyContainer(parts: readonly Name[], level: 'database' | 'schema'): TableName {
    const name = bare(parts.at(-1) ?? { text: '', key: '' });
    if (level === 'database') return { name };
    return { database: parts.length > 1 ? joined(parts.slice(0, -1)) : this.database, name };
  }

  keyOf(name: TableName): string {
    return tableKey(name, this.implicitSchema);
  }
}

/** Without the span of an identifier, which would make equal names look different. */
function bare({ text, key }: Name): Name {
  return { text, key };
}

/** A linked server's name stays with the database's. */
function joined(parts: readonly Name[]): Name {
  return { text: parts.map(({ text }) => text).join('.'), key: parts.map(({ key }) => key).join('\0') };
}
