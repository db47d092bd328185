import type { Fragment } from '../text/fragment';
import type { Problem } from '../text/problem';
import type { Span } from '../text/span';
import type { Statement } from './syntax/tree';
import type { Value } from './value';

/** Parsed text. It holds no state, so one may serve any number of renders. */
export interface Template {
  readonly text: string;
  readonly body: readonly Statement[];
  /** Syntax errors. Those inside a block are in the block's own template. */
  readonly problems: readonly Problem[];
  /** The outermost macros, tests, materializations, snapshots and docs, in order. */
  readonly blocks: readonly Block[];
}

export type BlockKind = 'macro' | 'test' | 'materialization' | 'snapshot' | 'docs';

/** `{% macro name(…) %}…{% endmacro %}` and its kin. The body is parsed when first asked for. */
export interface Block {
  readonly kind: BlockKind;
  /** As written. */
  readonly name: string;
  /** As dbt registers it: `test_unique`, `materialization_table_default`; else the name. */
  readonly macroName: string;
  readonly span: Span;
  readonly nameSpan: Span;
  readonly bodySpan: Span;
  /** The body, with offsets into the whole file. Pass it to `render` for a snapshot. */
  template(): Template;
  parameters(): readonly string[];
}

/** Finds a name that the template did not define. `undefined` falls through to Jinja's own (`range`, `dict`, `return`…). */
export type Globals = (name: string) => Value | undefined;

export interface RenderOptions {
  readonly globals: Globals;
  /** Explains a name that nothing defines, when it is called or a member of it is read. By default it is an error, as in dbt. */
  readonly onMissing?: (name: string, use: 'call' | 'member') => Value | undefined;
  /** The most statements, loop turns and calls to run. */
  readonly maxSteps?: number;
}

export interface Rendered {
  readonly fragment: Fragment;
  /** Syntax errors (`jinja-syntax`), faults while running (`jinja`) and exceeded limits (`jinja-limit`). Holes are not repeated here. */
  readonly problems: readonly Problem[];
  /** When there is any, dbt may produce other SQL than the fragment. */
  readonly undecided: readonly Undecided[];
  /** False when there is a hole, a problem or an undecided branch. */
  readonly complete: boolean;
  /** Text of the template that this render passed over, such as the other side of an `if`. */
  readonly skipped: readonly Span[];
}

/** An `if` or `for` over an Unknown. The most informative branch was rendered, or the loop's body once. */
export interface Undecided {
  /** The tag, or the outermost call when the tag is in a macro. */
  readonly span: Span;
  readonly reason: string;
  readonly remedy?: string;
}

export interface Evaluated {
  readonly value: Value;
  readonly problems: readonly Problem[];
}

/** A call as written, whether or not a render reaches it. */
export interface CallSite {
  /** `ref`, `dbt_utils.star`, `adapter.dispatch`. */
  readonly callee: string;
  readonly span: Span;
  readonly calleeSpan: Span;
  readonly args: readonly CallArgument[];
}

export interface CallArgument {
  readonly keyword?: string;
  readonly span: Span;
  /** Present when the argument is a plain literal. */
  readonly literal?: string | number | boolean | null;
}
