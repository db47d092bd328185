import type { Span } from '../../text/span';
import type { Query } from './query';

export interface Identifier {
  /** As written, without quotes or escapes. */
  readonly text: string;
  /** Folded by the dialect; see `foldName`. */
  readonly key: string;
  readonly quoted: boolean;
  /** Includes the quotes. */
  readonly span: Span;
  /** Holds a placeholder or a hole (`${env}_orders`, `IDENTIFIER($t)`), so the real name is known only at run time. */
  readonly dynamic?: boolean;
}

export interface TypeName {
  /** Lower case, with single spaces: `numeric(10, 2)`. */
  readonly text: string;
  readonly span: Span;
}

/** Brackets leave no node of their own. */
export type Expression =
  | ColumnExpression
  | StarExpression
  | Operation
  | Call
  | CaseExpression
  | Access
  | SubqueryExpression
  | ({ readonly span: Span } & (
      | { readonly kind: 'literal'; readonly type: 'string' | 'number' | 'boolean' | 'null'; readonly value: string }
      /** A word that is not a column: a date part, `current_date`, `DEFAULT`, a type passed as an argument. Lower case. */
      | { readonly kind: 'keyword'; readonly text: string }
      /** A bind value or variable, as written: `?`, `:x`, `$1`, `@x`, `${x}`, `{{ x }}`. */
      | { readonly kind: 'parameter'; readonly text: string }
      /** A column by number, from 1: Snowflake's `t.$1`, DuckDB's `#1`. */
      | { readonly kind: 'position'; readonly qualifier: readonly Identifier[]; readonly index: number }
      /** Every spelling of a cast, typed literals (`date '2020-01-01'`) included. `safe` is TRY_CAST and SAFE_CAST. */
      | { readonly kind: 'cast'; readonly operand: Expression; readonly type: TypeName; readonly safe: boolean }
      | { readonly kind: 'lambda'; readonly parameters: readonly Identifier[]; readonly body: Expression }
      /** Stands for `Fragment.holes[index]`. */
      | { readonly kind: 'hole'; readonly index: number }
      | { readonly kind: 'missing' }
    ));

/** A dotted name. Which parts are table, column and field is decided when it is resolved. */
export interface ColumnExpression {
  readonly kind: 'column';
  readonly name: readonly Identifier[];
  readonly span: Span;
}

/** `*`, `t.*`, `(expression).*` or DuckDB's `COLUMNS(…)`. One that the text only implies has an empty span. */
export interface StarExpression {
  readonly kind: 'star';
  readonly qualifier: readonly Identifier[];
  /** The struct whose fields are expanded, when it is not a plain name. */
  readonly of?: Expression;
  /** EXCLUDE and EXCEPT. */
  readonly exclude?: readonly ColumnExpression[];
  readonly replace?: readonly { readonly expression: Expression; readonly name: Identifier }[];
  readonly rename?: readonly { readonly from: Identifier; readonly to: Identifier }[];
  readonly pattern?: { readonly syntax: 'like' | 'ilike' | 'regex'; readonly text: string };
  /** Written as `COLUMNS(…)`: the enclosing select item repeats for each column. */
  readonly repeats?: boolean;
  readonly span: Span;
}

/**
 * Any operator or constructor. `operator` is lower case and has one spelling per meaning: `and`, `or`, `not`, `=`, `<>`,
 * `+`, `||`, `is null`, `not between`, `in`, `like`, `= any`, `interval`, `at time zone`, `row`, `array`, `prior`…
 * Chains of one left-associative operator are one flat node.
 */
export interface Operation {
  readonly kind: 'operation';
  readonly operator: string;
  readonly operands: readonly Expression[];
  readonly span: Span;
}

export interface Argument {
  /** From `name => value`, `STRUCT(value AS name)` or `{'name': value}`. */
  readonly name?: Identifier;
  readonly value: Expression;
}

/** A function call. Special forms (`EXTRACT(x FROM y)`, `SUBSTRING(x FROM 1)`, struct literals) are calls too. */
export interface Call {
  readonly kind: 'call';
  readonly name: readonly Identifier[];
  readonly arguments: readonly Argument[];
  readonly distinct?: boolean;
  /** ORDER BY inside the brackets, or WITHIN GROUP. */
  readonly orderBy?: readonly OrderItem[];
  readonly filter?: Expression;
  readonly over?: WindowSpecification;
  /** Other words that change the result, in lower case: `ignore nulls`, `leading`, `limit 3`. */
  readonly modifiers?: string;
  readonly span: Span;
}

export interface CaseExpression {
  readonly kind: 'case';
  readonly operand?: Expression;
  readonly branches: readonly { readonly when: Expression; readonly then: Expression }[];
  readonly otherwise?: Expression;
  readonly span: Span;
}

/** A field, JSON path or subscript: `(a).b`, `v:x.y[0]`, `j -> 'k'`, `j ->> 'k'`, `a[i]`. */
export interface Access {
  readonly kind: 'access';
  readonly base: Expression;
  /** A string is a field's name; an expression is a subscript. */
  readonly steps: readonly (string | Expression)[];
  /** The last step yields text (`->>`). */
  readonly asText?: boolean;
  readonly span: Span;
}

export interface SubqueryExpression {
  readonly kind: 'subquery';
  /** `list` is the right side of IN, ANY or ALL; `array` is `ARRAY(SELECT …)`; `table` is a `TABLE t` argument. */
  readonly form: 'scalar' | 'exists' | 'list' | 'array' | 'table';
  readonly query: Query;
  readonly span: Span;
}

export interface OrderItem {
  readonly expression: Expression;
  readonly descending: boolean;
  readonly nulls?: 'first' | 'last';
}

export interface WindowSpecification {
  /** The named window that this one is, or extends. */
  readonly base?: Identifier;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly OrderItem[];
  /** Lower case, with single spaces. */
  readonly frame?: string;
  readonly span: Span;
}
