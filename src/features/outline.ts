import type { Column, Scope } from '../lineage/types';
import type { FileParams, Range } from '../protocol';
import { groupBy } from '../support/collections';
import { count } from '../support/words';
import { toSource } from '../text/fragment';
import { spanContains, type Span } from '../text/span';
import type { Context } from './context';
import { documentOf, type Document, type Unit } from './document';
import { statementsOf, type FileStatement } from './statements';

export interface OutlineItem {
  readonly name: string;
  readonly detail: string | undefined;
  readonly kind: 'routine' | 'statement' | 'cte' | 'column';
  readonly range: Range;
  /** Its name, within `range`. */
  readonly selectionRange: Range;
  readonly children: readonly OutlineItem[];
}

/** Statements, under the routine that holds them; each with its CTEs and its result's columns. */
export function outline(context: Context, { uri }: FileParams): OutlineItem[] {
  const document = documentOf(context, uri);
  // Another extension outlines the file's own language.
  if (!document || document.analysis.kind === 'embedded' || /\.ya?ml$/i.test(document.path)) return [];
  const statements = statementsOf(context, document).filter(({ unit }) => unit.variant === 'full');
  return [...groupBy(statements, (entry) => entry.statement.routine ?? entry).values()].flatMap((group) => {
    const items = group.map(statementItem);
    const [first] = group;
    const routine = first?.statement.routine;
    if (!first || !routine) return items;
    const { node } = routine;
    const place = placeOf(first.unit, node.span, node.name.at(-1)?.span);
    return [
      { name: routine.name.name.text || node.object, detail: node.object, kind: 'routine', ...place, children: items },
    ];
  });
}

function statementItem({ unit, statement, label }: FileStatement): OutlineItem {
  const ctes = groupBy(
    statement.scopes.filter(({ cte }) => cte),
    enclosingCte,
  );
  const cteItem = (scope: Scope): OutlineItem => ({
    name: scope.name || 'CTE',
    detail: scope.columns.some(({ wildcard }) => wildcard) ? undefined : count(scope.columns.length, 'column'),
    kind: 'cte',
    ...placeOf(unit, scope.span, scope.nameSpan),
    children: (ctes.get(scope) ?? []).map(cteItem),
  });
  const [output] = statement.outputs;
  const columns = (output?.scope.columns ?? []).flatMap((column) => columnItem(unit, column, statement.span));
  return {
    name: label,
    detail: undefined,
    kind: 'statement',
    ...placeOf(unit, statement.span, output?.scope.nameSpan),
    children: [...(ctes.get(undefined) ?? []).map(cteItem), ...columns],
  };
}

function enclosingCte({ owner }: Scope): Scope | undefined {
  return !owner || owner.cte ? owner : enclosingCte(owner);
}

function columnItem(unit: Unit, { name, nameSpan, span, type }: Column, within: Span): OutlineItem[] {
  if (!name?.trim() || !nameSpan || !spanContains(within, span)) return [];
  return [{ name, detail: type, kind: 'column', ...placeOf(unit, span, nameSpan), children: [] }];
}

function placeOf(
  { document, fragment }: Unit,
  whole: Span,
  name: Span | undefined,
): Pick<OutlineItem, 'range' | 'selectionRange'> {
  const outer = toSource(fragment, whole);
  const inner = name && toSource(fragment, name);
  const selection = inner && spanContains(outer, inner) ? inner : { start: outer.start, end: outer.start };
  return { range: rangeIn(document, outer), selectionRange: rangeIn(document, selection) };
}

function rangeIn(document: Document, span: Span): Range {
  return document.locate(span).range;
}
