import type { Dialect } from '../dialect/dialect';
import type { Role } from '../model/role';
import type { Name, Schema, SchemaColumn, TableName } from '../model/schema';
import type * as tree from '../syntax/tree';
import type { Problem } from '../text/problem';
import type { Span } from '../text/span';

// Every span here is an offset into the fragment's SQL.

export interface LineageOptions {
  readonly dialect: Dialect;
  readonly defaultDatabase?: Name;
  readonly defaultSchema?: Name;
  /** What is known of a table as the script starts. Called at most once per table, for targets too, never for a CTE. */
  readonly lookup?: (table: TableName, use: 'read' | 'write') => KnownTable | undefined;
  /** Leaves out what only an editor needs: the references of names in expressions, and the keys of joins. */
  readonly sourcesOnly?: boolean;
  /** The tables of a schema or database, for CLONE of one. */
  readonly listTables?: (container: readonly Name[]) => readonly TableName[];
}

export interface KnownTable {
  /** The caller's identity for the table, handed back on `Table.asset`. */
  readonly asset?: string;
  readonly kind?: string;
  readonly schema?: Schema;
}

/** The one-hop column graph of a script, and every place where a name in it is used. */
export interface ScriptLineage {
  /** Those that read or write, in order; the bodies of blocks and routines are flattened in. */
  readonly statements: readonly StatementLineage[];
  readonly tables: readonly Table[];
  readonly references: readonly Reference[];
  readonly routines: readonly RoutineDefinition[];
  readonly calls: readonly { readonly name: TableName; readonly span: Span; readonly routine?: RoutineDefinition }[];
  /** Comments and tags that DDL gives. */
  readonly notes: readonly Note[];
  /** The parser's problems, and `dynamic` and `unsupported` ones found here. */
  readonly problems: readonly Problem[];
}

/** A table, view, stage or path that the script names. There is one object for each. */
export interface Table {
  readonly name: TableName;
  readonly displayName: string;
  readonly asset?: string;
  /** A `tree.ObjectKind`, `path`, or what `lookup` said. */
  kind: string;
  temporary: boolean;
  /** Part of the name is a placeholder. */
  readonly dynamic: boolean;
  read: boolean;
  written: boolean;
  /** As the script leaves it. */
  schema: Schema | undefined;
  /** The script ends with it dropped or renamed away. */
  dropped: boolean;
}

export interface RoutineDefinition {
  readonly name: TableName;
  readonly node: tree.Routine;
}

export interface Note {
  /** A table; or, by `level`, the schema or database in `name.name`. */
  readonly name: TableName;
  readonly level: 'table' | 'schema' | 'database';
  readonly column?: Name;
  readonly comment?: string;
  readonly tags?: readonly tree.Tag[];
  readonly span: Span;
}

export interface StatementLineage {
  readonly node: tree.Statement;
  readonly span: Span;
  /** The routine whose body holds it. */
  readonly routine?: RoutineDefinition;
  /** Every scope of the statement, unused CTEs included. */
  readonly scopes: Scope[];
  readonly outputs: Output[];
  /** Reasons why the database would reject it. Each is proven from closed schemas. */
  readonly faults: Fault[];
}

export type WriteOperation =
  'create' | 'insert' | 'update' | 'delete' | 'merge' | 'copy' | 'truncate' | 'alter' | 'drop';

/** A bare query's result, or one write. */
export interface Output {
  readonly operation: 'select' | WriteOperation;
  readonly table?: Table;
  /** For a write, a `target` scope that holds the columns written; ALTER, DROP and TRUNCATE write none. */
  readonly scope: Scope;
  /** The rows that the table held before are gone: CREATE, INSERT OVERWRITE, TRUNCATE. */
  readonly replaces: boolean;
  /** The table's columns after this write. */
  readonly schema?: Schema;
}

export interface Fault {
  readonly code:
    'missing-column' | 'missing-table' | 'ambiguous-column' | 'column-count' | 'duplicate-column' | 'ungrouped-column';
  readonly message: string;
  readonly span: Span;
  /** The column or table concerned. */
  readonly name?: Name;
  /** The scopes in which a name was sought, or whose columns were counted. */
  readonly scopes: readonly Scope[];
}

export type ScopeKind =
  /** A real or temporary table as one statement reads it. All of a statement's reads of it share this scope. */
  | 'table'
  | 'select'
  | 'set'
  | 'values'
  | 'function'
  | 'pivot'
  | 'unpivot'
  | 'match'
  /** A written table, or the rows that an UPDATE, DELETE or MERGE picks for it. */
  | 'target'
  /** A hole or broken text where a relation should be. */
  | 'gap'
  /** Holds a statement's names that could not be tied to one column. It is in no `scopes` list. */
  | 'unresolved';

/** Where a scope stands in its owner. `result` is a statement's own query; `step` is a pipe step before the last. */
export type Placement = 'source' | 'cte' | 'derived' | 'subquery' | 'branch' | 'step' | 'result';

/** Which walk last came to a node, and in which roles. Marks cost less than a set of visited nodes. */
interface Walked {
  walk: number;
  walkedRoles: number;
}

/** A relation: something with columns and rows. */
export interface Scope extends Walked {
  /** Unique within the script. */
  readonly id: number;
  readonly kind: ScopeKind;
  placement: Placement;
  /** The table's or CTE's name, or a derived table's alias. */
  name: string | undefined;
  nameSpan: Span | undefined;
  /** For a CTE, from its name to its closing bracket. */
  span: Span;
  /** The scope in whose text this one stands. Tables and a statement's top-level CTEs and result have none. */
  owner: Scope | undefined;
  readonly statement: StatementLineage;
  readonly node: tree.Query | tree.Relation | tree.Statement | undefined;
  cte: tree.Cte | undefined;
  readonly table: Table | undefined;
  /** In order. A `wildcard` column stands for any number of unknown ones. */
  columns: Column[];
  /** Columns that are known only because a name was read through a wildcard. */
  readonly discovered: Column[];
  readonly inputs: Input[];
  /** Columns that this scope's own clauses use to choose rows. */
  readonly rowSources: Edge[];
  /** It yields one row per group: GROUP BY, or an aggregate without one. */
  grouped: boolean;
  /** What GROUP BY names, with ordinals, aliases and ALL resolved: a column of this scope, or an expression. */
  groupKeys: (Column | tree.Expression)[] | undefined;
  /** Text in it that could not be analysed. */
  readonly gaps: Gap[];
  /** Set while a table's columns are made one by one as they are named. Reading `columns` makes the rest. */
  unmade: UnmadeColumns | undefined;
  /** A cache for `findColumn`. */
  index: ColumnIndex | undefined;
}

export interface UnmadeColumns {
  readonly listed: readonly SchemaColumn[];
  readonly firstId: number;
  /** By position. */
  readonly made: (Column | undefined)[];
}

export interface ColumnIndex {
  /** The position of the first column with each key. */
  readonly positions: ReadonlyMap<string, number>;
  /** A bit for each key, by which most that are absent need no look-up. */
  readonly marks: number;
  readonly repeated: ReadonlySet<string> | undefined;
  readonly size: number;
}

export interface Gap {
  readonly span: Span;
  readonly reason: string;
  /** Index into `Fragment.holes`, which has a better reason and a remedy. */
  readonly hole?: number;
}

/** One use of a scope by another. */
export interface Input {
  readonly scope: Scope;
  /**
   * `from`: an item of FROM, or the query that feeds a write. `branch`: of a set operation. `filter` and `value`: a
   * subquery in a clause that chooses rows, or in a column's expression. `earlier`: for a table, a write to it earlier
   * in the script (or, in a long run of them, an earlier read, which stands for those before it). `self`: the target of UPDATE, DELETE or MERGE, as it was before.
   */
  readonly use: 'from' | 'branch' | 'filter' | 'value' | 'earlier' | 'self';
  readonly alias: tree.Identifier | undefined;
  /** The relation or subquery as written. */
  readonly span: Span;
  readonly node: tree.Relation | tree.SubqueryExpression | undefined;
  /** How it joins the inputs before it. */
  join: JoinLineage | undefined;
}

export interface JoinLineage {
  readonly node: tree.Join;
  /** Column pairs compared for equality by ON, USING or NATURAL; for a comma join, by WHERE. */
  readonly keys: { readonly left: Binding; readonly right: Binding }[];
}

/** A column as seen through one input, which tells the two sides of a self-join apart. */
export interface Binding {
  readonly column: Column;
  /** Absent when the name is a select alias of the same scope, or is unresolved. */
  readonly input: Input | undefined;
}

export interface Column extends Walked {
  /** Unique within the script. */
  readonly id: number;
  readonly scope: Scope;
  /** Null when the SQL gives it no name; `*` for a wildcard. */
  name: string | null;
  key: string | null;
  /** The select item, assignment or definition. For a table's column, the table's first mention. */
  readonly span: Span;
  /** The alias, or the name that gives the column its own. Absent when it comes from a star or a schema. */
  nameSpan: Span | undefined;
  /** A star for each column that a star expands to. */
  readonly expression: tree.Expression | undefined;
  /** Other values that it takes: later rows of VALUES, later clauses of MERGE. */
  alternatives: tree.Expression[] | undefined;
  /** One hop upstream. A table's column has them only when an earlier statement of the script wrote it. */
  readonly sources: Edge[];
  type: string | undefined;
  readonly wildcard: boolean;
  /** Its expression holds a gap, so it may have more sources. */
  incomplete: boolean;
  /** `sources` are the columns that it could be, not ones that all feed it. With no sources, it matches none. */
  ambiguous: boolean;
  /** Subqueries in its expression; what chooses their rows affects its value. */
  subqueries: Input[] | undefined;
  /** See `SchemaColumn.anyCase`. */
  anyCase: boolean;
  /** For a wildcard, the keys that it is known not to hold. */
  excludes: ReadonlySet<string> | undefined;
}

export interface Edge extends Binding {
  readonly role: Role;
  /** The use. */
  readonly span: Span;
  /** A struct field or JSON path within the column: `items[0].sku`. */
  readonly path: string | undefined;
}

/** A name in the text, and what it means. Definitions are not references: see `Column.nameSpan` and `Scope.nameSpan`. */
export type Reference = { readonly span: Span; readonly scope: Scope } & (
  | {
      readonly kind: 'column';
      /** `span` is the column's own part of a dotted name. A USING column has one binding per side. */
      readonly bindings: readonly Binding[];
      readonly node: tree.Expression | tree.Identifier;
      /** `modifier` is a name in EXCLUDE, REPLACE or RENAME; `written` is in a column list, SET or ALTER. */
      readonly usage: 'expression' | 'using' | 'modifier' | 'ordinal' | 'written';
      readonly path?: string;
    }
  | { readonly kind: 'star'; readonly bindings: readonly Binding[]; readonly node: tree.StarExpression }
  /** A table or CTE named in FROM or as a target. */
  | { readonly kind: 'relation'; readonly target: Scope; readonly input?: Input }
  /** The `o` of `o.amount`. */
  | { readonly kind: 'qualifier'; readonly input: Input }
);

/** A column of a real table, reached by collapsing the hops between. */
export interface Source {
  /** Absent when the name could belong to several tables, or to none. */
  readonly table: Table | undefined;
  readonly column: Column;
  readonly role: Role;
  readonly path?: string;
  readonly candidates?: readonly Table[];
}
