import type { Binding, Column, Reference, Scope } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import type * as tree from '../../syntax/tree';
import type { Fragment } from '../../text/fragment';
import type { Span } from '../../text/span';
import type { Term, TermBuilder } from './terms';

/** What is needed to write one fragment's lineage as terms. */
export interface Scribe {
  readonly terms: TermBuilder;
  readonly fragment: Fragment;
  /** The file's text. */
  readonly source: string;
  /** An incremental model's reads of itself, which a rebuild does not make. */
  readonly ownAsset: AssetId | undefined;
  readonly references: ReadonlyMap<tree.Expression | tree.Identifier, Reference>;
  readonly values: Map<Column, Term>;
  readonly rows: Map<Scope, Term>;
  /** The rows that a scope's aggregates and windows run over. */
  readonly inputRows: Map<Scope, Term>;
  /** The order that a scope gives its rows, which matters only to a limit. */
  readonly orders: Map<Scope, Term>;
  /** All that the script does to its variables, on which any use of one may depend. */
  variables: Term | undefined;
  lineOf(span: Span): number;
}

export function bindingsOf(scribe: Scribe, node: tree.Expression): readonly Binding[] | undefined {
  const reference = scribe.references.get(node);
  return reference && 'bindings' in reference ? reference.bindings : undefined;
}

/** Computes a term once. Text that makes it depend on itself, which no database accepts, sees a stand-in. */
export function once<Key>(
  scribe: Scribe,
  known: Map<Key, Term>,
  key: Key,
  standIn: () => string,
  compute: () => Term,
): Term {
  const term = known.get(key);
  if (term === IN_PROGRESS) return scribe.terms.node(`recursion ${standIn()}`);
  if (term !== undefined) return term;
  known.set(key, IN_PROGRESS);
  const computed = compute();
  known.set(key, computed);
  return computed;
}

const IN_PROGRESS = -1;
