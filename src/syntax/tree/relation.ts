import type { Span } from '../../text/span';
import type { Call, ColumnExpression, Expression, Identifier, OrderItem } from './expression';
import type { Query, SelectItem } from './query';

export interface Alias {
  /** Absent in `f() AS (a, b)`. */
  readonly name?: Identifier;
  readonly columns?: readonly Identifier[];
  readonly span: Span;
}

/** An item of FROM. */
export type Relation =
  | TableRelation
  | LocationRelation
  | FunctionRelation
  | JoinedRelation
  | Pivot
  | Unpivot
  | MatchRecognize
  | ({ readonly span: Span; readonly alias?: Alias } & (
      | { readonly kind: 'derived'; readonly query: Query; readonly lateral: boolean }
      /** In a pipe step, the result of the step before. */
      | { readonly kind: 'previous' }
      | { readonly kind: 'hole'; readonly index: number }
      | { readonly kind: 'missing' }
    ));

export interface TableRelation {
  readonly kind: 'table';
  /** BigQuery's `` `a.b.c` `` and `IDENTIFIER('a.b')` are split into parts. The gap in `db..t` is a part with no text. */
  readonly name: readonly Identifier[];
  readonly alias?: Alias;
  /** Sampling, time travel or another clause that changes which rows are read; lower case, with single spaces. */
  readonly modifiers?: string;
  readonly span: Span;
}

/** A stage (`@db.s.stage/path`) or a file path (`'s3://…'`, ``parquet.`/path` ``, `read_csv('x.csv')`). */
export interface Location {
  readonly type: 'stage' | 'path';
  /** A stage's name, without the `@`; empty for a path. */
  readonly name: readonly Identifier[];
  /** The path, or the folder within the stage. */
  readonly path: string;
  readonly span: Span;
}

export interface LocationRelation {
  readonly kind: 'location';
  readonly location: Location;
  readonly alias?: Alias;
  readonly span: Span;
}

/** UNNEST, FLATTEN, `TABLE(f(…))`, LATERAL VIEW (as a lateral join) and any other table function. */
export interface FunctionRelation {
  readonly kind: 'function';
  readonly call: Call;
  readonly alias?: Alias;
  /** WITH ORDINALITY, or WITH OFFSET and its alias. */
  readonly ordinality?: { readonly defaultName: 'ordinality' | 'offset'; readonly name?: Identifier };
  /** Columns declared in the call, as by `JSON_TABLE(… COLUMNS (…))` and `OPENJSON(…) WITH (…)`. */
  readonly columns?: readonly Identifier[];
  readonly span: Span;
}

/** A comma is a join of type `comma`. */
export interface JoinedRelation {
  readonly kind: 'joined';
  readonly first: Relation;
  readonly joins: readonly Join[];
  readonly alias?: Alias;
  readonly span: Span;
}

export type JoinType =
  | 'inner'
  | 'left'
  | 'right'
  | 'full'
  | 'cross'
  | 'comma'
  | 'semi'
  | 'anti'
  | 'right-semi'
  | 'right-anti'
  | 'asof'
  | 'positional';

export interface Join {
  /** CROSS APPLY and LATERAL VIEW are lateral `cross` joins; their OUTER forms are lateral `left` joins. */
  readonly type: JoinType;
  readonly lateral: boolean;
  readonly natural: boolean;
  readonly relation: Relation;
  readonly on?: Expression;
  readonly using?: readonly Identifier[];
  /** ASOF's MATCH_CONDITION. */
  readonly match?: Expression;
  readonly span: Span;
}

export interface Pivot {
  readonly kind: 'pivot';
  readonly input: Relation;
  readonly aggregates: readonly SelectItem[];
  readonly on: readonly Expression[];
  /** Absent when the values are known only at run time (`IN (ANY)`, a subquery, DuckDB without IN). */
  readonly values?: readonly SelectItem[];
  readonly valuesQuery?: Query;
  /** DuckDB's explicit GROUP BY. Otherwise every column that is not pivoted or aggregated groups. */
  readonly groupBy?: readonly Expression[];
  readonly alias?: Alias;
  readonly span: Span;
}

export interface Unpivot {
  readonly kind: 'unpivot';
  readonly input: Relation;
  readonly valueColumns: readonly Identifier[];
  readonly nameColumn: Identifier;
  /** Each group holds one expression per value column, or a single star. */
  readonly groups: readonly { readonly columns: readonly Expression[]; readonly label?: string }[];
  readonly includeNulls: boolean;
  readonly alias?: Alias;
  readonly span: Span;
}

export interface MatchRecognize {
  readonly kind: 'match';
  readonly input: Relation;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly OrderItem[];
  readonly measures: readonly SelectItem[];
  readonly allRows: boolean;
  /** Every name in PATTERN, SUBSET and DEFINE. They qualify columns as table aliases do. */
  readonly variables: readonly Identifier[];
  readonly definitions: readonly Expression[];
  /** PATTERN and AFTER MATCH, in lower case with single spaces. */
  readonly pattern: string;
  readonly alias?: Alias;
  readonly span: Span;
}

export interface Assignment {
  /** Several for `SET (a, b) = (…)`. */
  readonly targets: readonly ColumnExpression[];
  /** `a += 1` is given as `a + 1`. */
  readonly value: Expression;
  readonly span: Span;
}
