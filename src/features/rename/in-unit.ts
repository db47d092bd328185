import type { Column, Reference } from '../../lineage/types';
import { reach } from '../../support/collections';
import { quoteName, quoteStoredName } from '../../syntax/quote-name';
import { toVerbatimSource } from '../../text/fragment';
import { textOf, type Span } from '../../text/span';
import { addressKey, addressOf, type ColumnAddress, type PlacedColumn } from '../assets';
import type { Unit } from '../document';
import { allColumns, allScopes, readersOf } from '../sql/columns';
import { spansInArguments } from './arguments';
import type { TextEdit } from './edits';
import { columnId, isDefinition, nameGivers, type Origin } from './origin';
import { splitUsingJoins } from './using';

export interface Renaming {
  readonly to: string;
  /** By `columnId`. */
  readonly origins: ReadonlyMap<string, Origin['how']>;
  /** By `addressKey`: the assets' columns that are renamed. */
  readonly addresses: ReadonlyMap<string, ColumnAddress>;
}

/** The edits that a rename makes in one piece of SQL, and the columns that it thereby renames for other files. */
export function renameInUnit(
  unit: Unit,
  { to, origins, addresses }: Renaming,
): { edits: TextEdit[]; exported: ColumnAddress[]; partners: PlacedColumn[] } {
  const { lineage, fragment, dialect, document } = unit;
  const columns = allScopes(lineage).flatMap(allColumns);
  const isRenamedOutside = (column: Column): boolean => {
    const address = column.scope.table && addressOf(unit, column);
    return address !== undefined && addresses.has(addressKey(address));
  };
  const starts = columns.filter((column) => origins.has(columnId(unit, column)) || isRenamedOutside(column));
  const renamed = reach(starts, (column) =>
    readersOf(lineage, column).filter((reader) => nameGivers(unit, reader).includes(column)),
  );
  const spelled = (span: Span): string =>
    (/^["`[]/.test(textOf(fragment.sql, span)) ? quoteStoredName : quoteName)(dialect, to);
  const edit = (span: Span, text: string): TextEdit[] => {
    const source = toVerbatimSource(fragment, span);
    return source ? [{ path: document.path, span: source, text }] : [];
  };
  const named = starts.flatMap((column) => {
    const { nameSpan } = column;
    const how = origins.get(columnId(unit, column));
    if (!nameSpan || !how) return [];
    const keyword = /\bSELECT\b/.test(fragment.sql) ? 'AS' : 'as';
    return edit(
      nameSpan,
      how === 'name' ? spelled(nameSpan) : `${textOf(fragment.sql, nameSpan)} ${keyword} ${quoteName(dialect, to)}`,
    );
  });
  const joins = splitUsingJoins(unit, renamed, quoteName(dialect, to));
  const isUse = (reference: Reference): boolean =>
    reference.kind === 'column' &&
    reference.usage !== 'ordinal' &&
    !joins.handled.has(reference) &&
    reference.bindings.every(({ column }) => renamed.has(column)) &&
    // A whole row, as in `to_json(t)`, is bound to its columns but names none.
    textOf(fragment.sql, reference.span)
      .toLowerCase()
      .includes(reference.bindings[0]?.column.name?.toLowerCase() ?? '');
  const editUse = ({ span }: Reference): TextEdit[] => {
    const text = spelled(span);
    // A name that needs quotes could end the string that it is put in.
    return toVerbatimSource(fragment, span) || text !== to
      ? edit(span, text)
      : spansInArguments(unit, span).map((argument) => ({ path: document.path, span: argument, text }));
  };
  const uses = lineage.references.filter(isUse).flatMap(editUse);
  return {
    edits: [...named, ...uses, ...joins.rewrites.flatMap(({ span, text }) => edit(span, text))],
    exported: [...renamed].filter(isDefinition).flatMap((column) => addressOf(unit, column) ?? []),
    // A union by name would split the column in two, unless its other branches are renamed as well.
    partners: [...renamed]
      .filter(({ scope }) => scope.kind === 'set')
      .flatMap((column) => nameGivers(unit, column))
      .flatMap((column) => (renamed.has(column) ? [] : [{ unit, column }])),
  };
}
