import type { Grammar } from './grammar';

export type DialectName =
  | 'ansi'
  | 'snowflake'
  | 'databricks'
  | 'spark'
  | 'hive'
  | 'bigquery'
  | 'postgres'
  | 'redshift'
  | 'duckdb'
  | 'tsql'
  | 'trino'
  | 'mysql';

type Folding = 'upper' | 'lower' | 'keep';

/** How a dialect resolves names, and what it rejects. */
export interface Semantics {
  /** Whether a select item may use an earlier item's alias, and who wins when a column has the same name. */
  readonly lateralAliases: 'none' | 'columns-win';
  /** Whether WHERE may use a select alias that no column shadows. */
  readonly aliasesInWhere: boolean;
  /** Whether HAVING, and expressions in GROUP BY and ORDER BY, may use a select alias. */
  readonly aliasesInHaving: boolean;
  /** Whether a name that two tables hold may mean the select item of that name, in the clauses that see aliases. */
  readonly outputsBreakTies: boolean;
  /** The name of the first column of VALUES; the others count on from it. */
  readonly firstValuesColumn: { readonly prefix: string; readonly number: number };
  /** Whether a CTE may name itself without the RECURSIVE keyword. */
  readonly implicitRecursion: boolean;
  /** Whether an INSERT with no column list may give fewer values than the table has columns. */
  readonly shortInserts: boolean;
  /** Whether such an INSERT passes over identity and computed columns, so that its count proves nothing. */
  readonly skipsIdentityColumns: boolean;
  /** Whether a grouped query may select a column that is neither grouped nor aggregated. */
  readonly looseGrouping: boolean;
  /** Whether SELECT DISTINCT may be ordered by a column that it does not select. */
  readonly looseDistinctOrder: boolean;
  /** Whether a table's alias may stand for its whole row, as in `to_json(t)`. */
  readonly wholeRowReferences: boolean;
  /** Whether `a.b` may be field `b` of column `a`. */
  readonly dottedFields: boolean;
  /** Whether FROM may name an array column of an earlier item, as in `from t, t.tags`. */
  readonly impliedUnnest: boolean;
  /** Whether `*` lists USING columns first, rather than in the left side's order. */
  readonly usingColumnsFirst: boolean;
  /** Whether `select f(x)` and `select x::t` give their column a name. */
  readonly namesExpressions: boolean;
  /** Whether a view or table made from a query may repeat a column name. */
  readonly duplicateColumns: boolean;
  /** Whether PIVOT's column for the value `'a'` is named with the quotes. */
  readonly quotesPivotedStrings: boolean;
  /** Whether a pivoted column's name takes the aggregate's alias even when there is only one aggregate. */
  readonly pivotAlwaysJoinsAlias: boolean;
  /** Whether that alias comes before the value. */
  readonly pivotAliasFirst: boolean;
  /** Whether UNPIVOT puts its value columns before its name column. */
  readonly unpivotValuesFirst: boolean;
  /** Whether a variable declared outside any block is read by its bare name, like a column. */
  readonly bareVariables: boolean;
  /** Columns that every table has without declaring them, in lower case. */
  readonly pseudoColumns: readonly string[];
}

/** A dialect is data. Code asks about a capability, never about the name. */
export interface Dialect {
  readonly name: DialectName;
  readonly label: string;
  readonly identifiers: { readonly quote: '"' | '`' | '['; readonly bare: Folding; readonly quoted: Folding };
  /** The schema that an unqualified name means when nothing sets one. */
  readonly defaultSchema?: string;
  /** What a bare `USE name` selects. */
  readonly bareUse: 'database' | 'schema';
  readonly grammar: Grammar;
  readonly semantics: Semantics;
}
