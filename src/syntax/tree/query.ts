import type { Span } from '../../text/span';
import type { Expression, Identifier, OrderItem, WindowSpecification } from './expression';
import type { Relation } from './relation';
import type { Statement } from './statement';

/** Brackets leave no node. `TABLE t` and a bare `FROM t` are selects with an implied star. */
export type Query =
  | Select
  | SetOperation
  | WithQuery
  | Values
  | ({ readonly span: Span } &
      /** Each step is written as the query that it equals, reading a `previous` relation. */
      (
        | { readonly kind: 'pipe'; readonly input: Query; readonly steps: readonly Query[] }
        /** A data-modifying CTE's body; its columns are those of RETURNING. */
        | { readonly kind: 'write'; readonly statement: Statement }
        | { readonly kind: 'hole'; readonly index: number }
        | { readonly kind: 'missing' }
      ));

/** ORDER BY and the limit. When brackets already hold their own, the outer ones sit on a select with an implied star. */
export interface Ordering {
  readonly orderBy?: readonly OrderItem[];
  /** LIMIT, OFFSET, FETCH and TOP. `modifiers` holds words such as `percent` and `with ties`. */
  readonly limit?: {
    readonly count?: Expression;
    readonly offset?: Expression;
    readonly modifiers?: string;
    readonly span: Span;
  };
}

export interface SelectItem {
  readonly expression: Expression;
  readonly alias?: Identifier;
  /** Spark's `explode(m) AS (key, value)` and `TRANSFORM(…) AS a, b`. */
  readonly aliases?: readonly Identifier[];
  readonly span: Span;
}

export interface GroupBy {
  readonly all: boolean;
  /** ROLLUP, CUBE and GROUPING SETS are operations named `rollup`, `cube` and `grouping sets`, over `row` operations. */
  readonly items: readonly Expression[];
  readonly span: Span;
}

export interface Select extends Ordering {
  readonly kind: 'select';
  readonly distinct: boolean;
  readonly distinctOn?: readonly Expression[];
  readonly items: readonly SelectItem[];
  /** SELECT INTO a table. INTO variables or a cursor set `intoVariables` instead. */
  readonly into?: { readonly name: readonly Identifier[]; readonly temporary: boolean };
  readonly intoVariables?: readonly Identifier[];
  readonly from?: Relation;
  readonly where?: Expression;
  /** The conditions of START WITH and CONNECT BY. */
  readonly hierarchy?: { readonly startWith?: Expression; readonly connectBy: Expression };
  readonly groupBy?: GroupBy;
  readonly having?: Expression;
  readonly qualify?: Expression;
  readonly windows?: readonly { readonly name: Identifier; readonly specification: WindowSpecification }[];
  /** SORT BY, CLUSTER BY and DISTRIBUTE BY. */
  readonly distributeBy?: readonly Expression[];
  /** Indexes of holes that stand where a clause could, so may hide a join, filter or grouping. */
  readonly clauseHoles?: readonly number[];
  readonly span: Span;
}

/** A chain of one operator is flat; a change of operator nests, by precedence. */
export interface SetOperation extends Ordering {
  readonly kind: 'set';
  readonly operator: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  readonly byName: boolean;
  readonly branches: readonly Query[];
  readonly span: Span;
}

export interface Values extends Ordering {
  readonly kind: 'values';
  readonly rows: readonly (readonly Expression[])[];
  readonly span: Span;
}

export interface Cte {
  readonly name: Identifier;
  readonly columns?: readonly Identifier[];
  readonly query: Query;
  /** Columns that SEARCH and CYCLE add. */
  readonly addedColumns?: readonly Identifier[];
  /** From the name to the closing bracket. */
  readonly span: Span;
}

export interface WithClause {
  readonly recursive: boolean;
  readonly ctes: readonly Cte[];
  readonly span: Span;
}

export interface WithQuery {
  readonly kind: 'with';
  readonly with: WithClause;
  readonly body: Query;
  readonly span: Span;
}
