import type { Node } from '@babel/types';
import type { Span } from '../../text/span';
import type { CodeModule, Scope, Term, TermOf, Uses } from './terms';

/** Where a node stands. */
export interface Context {
  readonly module: CodeModule;
  readonly scope: Scope;
  readonly owner: string;
  /** The node is the whole value of a top-level declaration, so each of its members is an owner. */
  readonly splits?: boolean;
  readonly within?: TermOf<'function'>;
  /** The innermost `if` or `switch`, and the side of it. */
  readonly branching?: Span;
  readonly branch?: Span;
  /** Only these HTTP methods get here, within the owner `whole`. */
  readonly only?: { readonly whole: string; readonly methods: readonly string[] };
  /** What the surroundings say of a string here. */
  readonly hint?: 'sql' | 'prose';
}

export function spanOf(node: Node): Span {
  return { start: node.start ?? 0, end: node.end ?? 0 };
}

export function unknownTerm(node: Node): Term {
  return { kind: 'unknown', start: node.start ?? 0, end: node.end ?? 0 };
}

export function declare({ scope }: Context, name: string, span: Span, value: Term | undefined): void {
  scope.bindings.set(name, { span, values: value ? [value] : [], additions: [] });
}

export function inNewScope(context: Context): Context {
  return { ...context, scope: { parent: context.scope, bindings: new Map() } };
}

export function usesOf({ module, owner }: Context): Uses {
  let uses = module.uses.get(owner);
  if (!uses) module.uses.set(owner, (uses = { names: new Set(), members: new Set(), modules: new Set() }));
  return uses;
}
