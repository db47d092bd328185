import type { Problem } from '../../text/problem';
import type { Span } from '../../text/span';
import type { Expression, Identifier, TypeName } from './expression';
import type { Ordering, Query, SelectItem, WithClause } from './query';
import type { Assignment, Location, Relation, TableRelation } from './relation';

export interface Script {
  readonly statements: readonly Statement[];
  /** `syntax` and `unsupported` problems, in order of position. */
  readonly problems: readonly Problem[];
}

export type QualifiedName = readonly Identifier[];

export type Statement =
  | Insert
  | Update
  | Delete
  | Merge
  | Create
  | Alter
  | Copy
  | Routine
  | Block
  | ({ readonly span: Span } & (
      | { readonly kind: 'query'; readonly query: Query }
      | { readonly kind: 'truncate'; readonly tables: readonly QualifiedName[] }
      | {
          readonly kind: 'drop';
          readonly object: ObjectKind;
          readonly names: readonly QualifiedName[];
          readonly ifExists: boolean;
          readonly cascade: boolean;
        }
      /** Also `SET search_path`. `level` is absent in a bare `USE name`. */
      | { readonly kind: 'use'; readonly level?: 'database' | 'schema'; readonly name: QualifiedName }
      /** CALL and EXEC of a named procedure. */
      | { readonly kind: 'call'; readonly name: QualifiedName; readonly arguments: readonly Expression[] }
      /** SET, LET, DECLARE or `:=` of a variable or cursor. The name has no sigil. */
      | { readonly kind: 'variable'; readonly name: Identifier; readonly value?: Expression }
      /** EXECUTE IMMEDIATE of text built at run time. A plain string is parsed, as a block. */
      | { readonly kind: 'dynamic'; readonly text: Expression }
      /** COMMENT ON a table or column. */
      | { readonly kind: 'comment'; readonly table: QualifiedName; readonly column?: Identifier; readonly text: string }
      /** Cannot carry lineage: GRANT, SHOW, CREATE INDEX, OPTIMIZE, a client command. `mentions` are tables that it names. */
      | { readonly kind: 'other'; readonly mentions: readonly QualifiedName[] }
      | { readonly kind: 'hole'; readonly index: number }
      | { readonly kind: 'missing' }
    ));

export type ObjectKind =
  | 'table'
  | 'view'
  | 'materialized_view'
  | 'dynamic_table'
  | 'streaming_table'
  | 'external_table'
  | 'stream'
  | 'stage'
  | 'schema'
  | 'database';

interface DataChange {
  readonly with?: WithClause;
  /** RETURNING, OUTPUT or THEN RETURN. */
  readonly returning?: {
    readonly items: readonly SelectItem[];
    readonly into?: { readonly name: QualifiedName; readonly columns?: readonly Identifier[] };
  };
  readonly span: Span;
}

/** Hive's `FROM s INSERT … SELECT …` is a block of inserts whose selects share one `from`. */
export interface Insert extends DataChange {
  readonly kind: 'insert';
  readonly targets: readonly InsertTarget[];
  /** Absent for DEFAULT VALUES. MySQL's `INSERT … SET` is a column list and one row. */
  readonly source?: Query;
  readonly overwrite: boolean;
  readonly byName: boolean;
  /** INSERT FIRST: a row goes only to the first target whose condition holds. */
  readonly first: boolean;
  /** ON CONFLICT DO UPDATE or ON DUPLICATE KEY UPDATE. `rowAlias` is MySQL's name for `excluded`. */
  readonly upsert?: {
    readonly keys: readonly Expression[];
    readonly assignments: readonly Assignment[];
    readonly where?: Expression;
    readonly rowAlias?: Identifier;
  };
}

export interface InsertTarget {
  readonly into: TableRelation | { readonly kind: 'location'; readonly location: Location };
  readonly columns?: readonly Identifier[];
  /** A column with a value is static; one without takes a value from the end of the select list. */
  readonly partition?: readonly { readonly column: Identifier; readonly value?: Expression }[];
  /** In INSERT ALL and FIRST: this target's VALUES and WHEN, over the source's columns. */
  readonly values?: readonly Expression[];
  readonly when?: Expression;
  readonly span: Span;
}

export interface Update extends DataChange, Ordering {
  readonly kind: 'update';
  /** A table, an alias that `from` defines (T-SQL), or a join (MySQL). */
  readonly target: Relation;
  readonly assignments: readonly Assignment[];
  readonly from?: Relation;
  readonly where?: Expression;
}

export interface Delete extends DataChange, Ordering {
  readonly kind: 'delete';
  /** Tables, or aliases that `from` defines. */
  readonly targets: readonly TableRelation[];
  /** USING, or a second FROM. */
  readonly from?: Relation;
  readonly where?: Expression;
}

/** Databricks' APPLY CHANGES INTO and AUTO CDC are merges on their KEYS, given as `using`. */
export interface Merge extends DataChange {
  readonly kind: 'merge';
  readonly target: TableRelation;
  readonly source: Relation;
  readonly on?: Expression;
  readonly using?: readonly Identifier[];
  readonly clauses: readonly MergeClause[];
}

export interface MergeClause {
  readonly when: 'matched' | 'not-matched' | 'not-matched-by-source';
  readonly condition?: Expression;
  readonly action:
    | { readonly kind: 'update'; readonly assignments: readonly Assignment[] }
    | { readonly kind: 'insert'; readonly columns?: readonly Identifier[]; readonly values: readonly Expression[] }
    /** `UPDATE SET *`, `INSERT *`, `INSERT ROW` and `ALL BY NAME`. */
    | { readonly kind: 'all'; readonly except?: readonly Identifier[] }
    | { readonly kind: 'delete' | 'nothing' };
  readonly span: Span;
}

export interface Tag {
  readonly name: string;
  /** Absent when the statement unsets the tag. */
  readonly value?: string;
}

export interface ColumnDefinition {
  readonly name: Identifier;
  readonly type?: TypeName;
  /** The expression of a generated, computed or external-table column. */
  readonly generated?: Expression;
  /** Where its DEFAULT value is written. */
  readonly defaultSpan?: Span;
  readonly comment?: string;
  readonly tags?: readonly Tag[];
  readonly span: Span;
}

/** Also `CACHE TABLE … AS`, and T-SQL's `DECLARE @t TABLE`, both temporary. */
export interface Create {
  readonly kind: 'create';
  readonly object: ObjectKind;
  readonly name: QualifiedName;
  /** TEMP, VOLATILE, `#name` or `@name`; never TRANSIENT. */
  readonly temporary: boolean;
  readonly replace: boolean;
  readonly ifNotExists: boolean;
  /** Hive's typed partition columns come last. */
  readonly columns?: readonly ColumnDefinition[];
  readonly primaryKey?: readonly Identifier[];
  readonly query?: Query;
  /** `clone` takes the rows too (CLONE, COPY, a stream's ON TABLE); `like` only the columns (LIKE, INHERITS, PARTITION OF). */
  readonly from?: readonly { readonly how: 'clone' | 'like'; readonly name: QualifiedName }[];
  /** An external table's LOCATION or a stage's URL. */
  readonly location?: Location;
  /** Other tables that it names, as in a foreign key. */
  readonly mentions?: readonly QualifiedName[];
  readonly comment?: string;
  readonly tags?: readonly Tag[];
  readonly span: Span;
}

/** Also RENAME TABLE, `sp_rename` and SET TAG ON. */
export interface Alter {
  readonly kind: 'alter';
  readonly object: ObjectKind;
  readonly name: QualifiedName;
  /** Actions that touch neither columns, names, rows nor tags are left out. */
  readonly actions: readonly AlterAction[];
  readonly mentions?: readonly QualifiedName[];
  readonly span: Span;
}

export type AlterAction = { readonly span: Span } & (
  | { readonly kind: 'add-column'; readonly column: ColumnDefinition; readonly after?: Identifier | 'first' }
  | { readonly kind: 'drop-column'; readonly column: Identifier; readonly ifExists: boolean }
  | { readonly kind: 'rename-column'; readonly column: Identifier; readonly to: Identifier }
  | { readonly kind: 'retype-column'; readonly column: Identifier; readonly type: TypeName }
  | { readonly kind: 'replace-columns'; readonly columns: readonly ColumnDefinition[] }
  | { readonly kind: 'primary-key'; readonly columns: readonly Identifier[] }
  | { readonly kind: 'rename' | 'swap'; readonly to: QualifiedName }
  /** Rows move in from another table (EXCHANGE PARTITION, APPEND FROM, ATTACH PARTITION) or out to one (SWITCH TO). */
  | { readonly kind: 'rows-from' | 'rows-to'; readonly table: QualifiedName }
  | { readonly kind: 'tags'; readonly column?: Identifier; readonly tags: readonly Tag[] }
);

export type CopyEnd =
  | { readonly kind: 'table'; readonly name: QualifiedName; readonly columns?: readonly Identifier[] }
  | { readonly kind: 'location'; readonly location: Location }
  | { readonly kind: 'query'; readonly query: Query }
  /** STDIN, STDOUT or a program. */
  | { readonly kind: 'client' };

/** COPY, PUT, GET, UNLOAD, LOAD DATA, BULK INSERT, EXPORT DATA and SELECT INTO OUTFILE. */
export interface Copy {
  readonly kind: 'copy';
  readonly from: CopyEnd;
  readonly to: CopyEnd;
  readonly span: Span;
}

export interface Routine {
  readonly kind: 'routine';
  readonly object: 'procedure' | 'function' | 'task' | 'trigger' | 'pipe';
  readonly name: QualifiedName;
  readonly parameters: readonly Identifier[];
  /** The table that a trigger watches. */
  readonly on?: QualifiedName;
  /** Empty for a body in another language. A body that is one expression is a `query` selecting it. */
  readonly body: readonly Statement[];
  /** Set when the body is not SQL, in lower case. */
  readonly language?: string;
  readonly span: Span;
}

/** BEGIN…END, IF, CASE, loops, handlers, DO and RETURN: every branch, in order of position. */
export interface Block {
  readonly kind: 'block';
  /** Loop variables and records, which are not columns. */
  readonly variables: readonly Identifier[];
  /** Conditions, loop queries and returned values. They may read tables. */
  readonly expressions: readonly Expression[];
  readonly body: readonly Statement[];
  /** The body may not run (IF, CASE, a loop, a handler). */
  readonly conditional: boolean;
  readonly span: Span;
}
