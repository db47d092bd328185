import type * as tree from '../../syntax/tree';
import { textOf } from '../../text/span';
import type { AnalysedFragment } from '../../workspace/types';
import type { Scribe } from './scribe';

/** What DDL does that has no lineage, but that other statements depend on. Names are a last part, in lower case. */
export type DdlFact = { readonly name: string; readonly line: number } & (
  | { readonly kind: 'drop-schema' | 'drop-routine' | 'create-schema' }
  | { readonly kind: 'routine'; readonly parameters: number }
  /** A column of the table `name` that every INSERT must fill. */
  | { readonly kind: 'required'; readonly column: string }
);

const DROPS_ROUTINE = /^drop\s+(?:function|procedure|proc)\s+(?:if\s+exists\s+)?([^\s(;,]+)/i;
const FILLS_ITSELF = /\b(default|identity|auto_?increment|generated|\w*serial\d?|as|rowversion)\b/i;

export function ddlFacts(scribe: Scribe, { script, fragment }: AnalysedFragment): DdlFact[] {
  const last = (name: tree.QualifiedName): string => name.at(-1)?.text.toLowerCase() ?? '';
  const isRequired = ({ span }: tree.ColumnDefinition): boolean => {
    const text = textOf(fragment.sql, span);
    return /\bnot\s+null\b/i.test(text) && !FILLS_ITSELF.test(text);
  };
  const required = (table: tree.QualifiedName, columns: readonly tree.ColumnDefinition[]): DdlFact[] =>
    columns
      .filter(isRequired)
      .map(({ name, span }) => ({ kind: 'required', name: last(table), column: name.text, line: scribe.lineOf(span) }));
  return script.statements.flatMap((statement): DdlFact[] => {
    const line = (): number => scribe.lineOf(statement.span);
    switch (statement.kind) {
      case 'drop':
        return statement.object === 'schema'
          ? statement.names.map((name) => ({ kind: 'drop-schema', name: last(name), line: line() }))
          : [];
      case 'create':
        return statement.object === 'schema'
          ? [{ kind: 'create-schema', name: last(statement.name), line: line() }]
          : required(statement.name, statement.columns ?? []);
      case 'alter':
        return required(
          statement.name,
          statement.actions.flatMap((action) => (action.kind === 'add-column' ? action.column : [])),
        );
      case 'routine':
        return [{ kind: 'routine', name: last(statement.name), parameters: statement.parameters.length, line: line() }];
      case 'other': {
        const written = DROPS_ROUTINE.exec(textOf(fragment.sql, statement.span))?.[1];
        const name = written
          ?.toLowerCase()
          .match(/[\p{L}\p{N}_$]+/gu)
          ?.at(-1);
        return name === undefined ? [] : [{ kind: 'drop-routine', name, line: line() }];
      }
      default:
        return [];
    }
  });
}
