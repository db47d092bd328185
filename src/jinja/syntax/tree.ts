import type { Span } from '../../text/span';
import type { Block } from '../types';
import type { WholeFloat } from '../value';

export type Literal = string | number | boolean | null | WholeFloat;

/** A node is its own span. */
export type Expression = Span &
  (
    | { readonly kind: 'literal'; readonly value: Literal }
    | { readonly kind: 'name'; readonly name: string }
    | { readonly kind: 'list' | 'tuple'; readonly items: readonly Expression[] }
    | { readonly kind: 'dict'; readonly entries: readonly (readonly [Expression, Expression])[] }
    | { readonly kind: 'attribute'; readonly subject: Expression; readonly name: string }
    | { readonly kind: 'item'; readonly subject: Expression; readonly key: Expression }
    | { readonly kind: 'slice'; readonly subject: Expression; readonly bounds: readonly (Expression | undefined)[] }
    | { readonly kind: 'call'; readonly callee: Expression; readonly args: readonly Argument[] }
    | {
        readonly kind: 'filter' | 'test';
        readonly subject: Expression;
        readonly name: string;
        readonly args: readonly Argument[];
      }
    | { readonly kind: 'not' | 'negate' | 'plus'; readonly subject: Expression }
    | { readonly kind: 'and' | 'or'; readonly left: Expression; readonly right: Expression }
    | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
    | { readonly kind: 'compare'; readonly first: Expression; readonly rest: readonly Comparison[] }
    | {
        readonly kind: 'conditional';
        readonly condition: Expression;
        readonly whenTrue: Expression;
        readonly whenFalse?: Expression;
      }
    /** The text of the block that a filter applies to. */
    | { readonly kind: 'captured' }
    | { readonly kind: 'broken' }
  );

export type ExpressionOf<Kind extends Expression['kind']> = Expression & { readonly kind: Kind };

export interface Comparison {
  readonly operator: string;
  readonly right: Expression;
}

export interface Argument {
  /** A keyword, `*` or `**`. */
  readonly keyword: string | undefined;
  readonly value: Expression;
}

export interface Parameter {
  readonly name: string;
  readonly fallback: Expression | undefined;
}

/** What a macro and a call block have in common. */
export interface Routine {
  readonly parameters: readonly Parameter[];
  body(): RoutineBody;
}

export interface RoutineBody {
  readonly statements: readonly Statement[];
  readonly takesVarargs: boolean;
  readonly takesKwargs: boolean;
}

export interface Body extends Span {
  readonly statements: readonly Statement[];
}

export interface Branch {
  readonly tag: Span;
  /** Absent on `else`. */
  readonly condition: Expression | undefined;
  readonly body: Body;
}

/** The span of a statement with a body is that of its opening tag. */
export type Statement = Span &
  (
    | { readonly kind: 'text'; readonly text: string }
    | { readonly kind: 'output' | 'do'; readonly value: Expression }
    | { readonly kind: 'if'; readonly branches: readonly Branch[] }
    | {
        readonly kind: 'for';
        readonly target: Expression;
        readonly items: Expression;
        readonly condition: Expression | undefined;
        readonly recursive: boolean;
        readonly body: Body;
        readonly otherwise: Body | undefined;
      }
    | { readonly kind: 'set'; readonly target: Expression; readonly value: Expression }
    /** A set block or, with no target, a filter block. */
    | {
        readonly kind: 'capture';
        readonly target: Expression | undefined;
        readonly filter: Expression | undefined;
        readonly body: Body;
      }
    | { readonly kind: 'with'; readonly bindings: readonly (readonly [Expression, Expression])[]; readonly body: Body }
    | { readonly kind: 'call'; readonly call: Expression; readonly caller: Routine }
    | { readonly kind: 'block'; readonly block: ParsedBlock }
    | { readonly kind: 'break' | 'continue' }
  );

export type StatementOf<Kind extends Statement['kind']> = Statement & { readonly kind: Kind };

export interface ParsedBlock extends Block {
  readonly routine: Routine;
}
