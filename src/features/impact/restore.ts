import type { Column, Scope } from '../../lineage/types';
import type { Change } from '../../protocol';
import { reach, uniqueBy } from '../../support/collections';
import { toSource } from '../../text/fragment';
import { textOf } from '../../text/span';
import { writtenColumns } from '../assets';
import type { Context } from '../context';
import { documentAt, outputsFor, type Unit } from '../document';
import type { TextEdit } from '../rename/edits';
import { namesakes } from '../sql/columns';

/** Puts a removed or renamed column back under its old name, in each select that it used to pass through. */
export function restoreColumn(context: Context, { asset, column, file }: Change): TextEdit[] {
  const baseline = context.impact.baseline?.workspace;
  const document = documentAt(context, file);
  if (!baseline || !document || column === null) return [];
  const edits = writtenColumns({ ...context, workspace: baseline }, file, { asset, column }).flatMap((old) => {
    const current = outputsFor(document, asset).find(({ unit }) => unit.variant === old.unit.variant);
    const items = [
      ...reach([old.column], (each) =>
        each.scope.kind === 'set' ? each.sources.map((edge) => edge.column) : namesakes(each),
      ),
    ].filter(isSelectItem);
    return items.flatMap((item) => {
      const scope = current && twinOf(item.scope, current.statement.scopes);
      const isLost = scope !== undefined && !scope.columns.some(({ key }) => key === item.key);
      return current && isLost ? reinsert(old.unit, item, current.unit, scope) : [];
    });
  });
  return uniqueBy(edits, ({ span }) => span.start);
}

function isSelectItem({ scope, expression, wildcard }: Column): boolean {
  return scope.kind === 'select' && !wildcard && expression !== undefined && expression.kind !== 'star';
}

/** The same select in the edited text: the one with the same name and role, and as many like it before it. */
function twinOf(old: Scope, scopes: readonly Scope[]): Scope | undefined {
  const isAlike = (scope: Scope): boolean =>
    scope.kind === old.kind &&
    scope.name === old.name &&
    scope.placement === old.placement &&
    scope.owner?.name === old.owner?.name;
  return scopes.filter(isAlike)[old.statement.scopes.filter(isAlike).indexOf(old)];
}

function reinsert(oldUnit: Unit, item: Column, unit: Unit, scope: Scope): TextEdit[] {
  const written = textOf(oldUnit.document.text, toSource(oldUnit.fragment, item.span));
  const earlier = item.scope.columns.slice(0, item.scope.columns.indexOf(item)).map(({ key }) => key);
  const previous = scope.columns.findLast(({ key }) => earlier.includes(key));
  const neighbour = previous ?? scope.columns[0];
  // An item that a loop made stands for its other turns too.
  const isRepeated = item.scope.columns.some(
    (other) =>
      other !== item && toSource(oldUnit.fragment, other.span).start === toSource(oldUnit.fragment, item.span).start,
  );
  if (!neighbour || isRepeated) return [];
  const { text, path } = unit.document;
  const { start, end } = toSource(unit.fragment, neighbour.span);
  const separator =
    /(\r?\n[ \t]*),[ \t]*$/.exec(text.slice(Math.max(0, start - 200), start))?.[0] ??
    `,${/\r?\n[ \t]*$/.exec(text.slice(Math.max(0, start - 200), start))?.[0] ?? ' '}`;
  return [
    previous
      ? { path, span: { start: end, end }, text: separator + written }
      : { path, span: { start, end: start }, text: written + separator },
  ];
}
