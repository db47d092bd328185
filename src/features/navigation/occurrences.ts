import type { MacroCall } from '../../dbt';
import type { Column, Input, Scope } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import type { Location } from '../../protocol';
import { groupBy, reach } from '../../support/collections';
import { spanLength, type Span } from '../../text/span';
import { addressKey, addressOf, type ColumnAddress } from '../assets';
import type { Context } from '../context';
import { locate, type Document, type Unit } from '../document';
import { allColumns, allScopes, namesakes, readersOf } from '../sql/columns';
import { macroMentions } from '../template-calls';

/** A place where a name is written. */
export interface Occurrence extends Location {
  /** The name is given here, rather than used. */
  readonly declares: boolean;
}

function occurrence(unit: Unit, span: Span, declares: boolean): Occurrence {
  return { ...locate(unit, span), declares };
}

/** A column under one name: back through plain copies and stars to where the name starts, and from there forward. */
export function columnFamily(unit: Unit, columns: readonly Column[]): Set<Column> {
  const roots = [...reach(columns, namesakes)];
  // Each statement sees a table through a scope of its own.
  const byTable = groupBy(roots, ({ scope }) => scope.table);
  const keys = new Map([...byTable].map(([table, own]) => [table, new Set(own.map(({ key }) => key))]));
  const twins = allScopes(unit.lineage).flatMap((scope) => {
    const wanted = scope.table && keys.get(scope.table);
    return wanted ? allColumns(scope).filter(({ key }) => wanted.has(key)) : [];
  });
  return descendants(unit, [...roots, ...twins]);
}

/** The same, from assets' columns that the unit reads or writes. */
export function addressFamily(unit: Unit, addresses: readonly ColumnAddress[]): Set<Column> {
  const keys = new Set(addresses.map(addressKey));
  const own = allScopes(unit.lineage)
    .flatMap(allColumns)
    .filter((column) => {
      const address = addressOf(unit, column);
      return address !== undefined && keys.has(addressKey(address));
    });
  return descendants(unit, own);
}

function descendants(unit: Unit, columns: readonly Column[]): Set<Column> {
  const copied = new Map<Column, ReadonlySet<Column>>();
  const copies = (reader: Column, column: Column): boolean => {
    if (!copied.has(reader)) copied.set(reader, new Set(namesakes(reader)));
    return copied.get(reader)?.has(column) === true;
  };
  return reach(columns, (column) => readersOf(unit.lineage, column).filter((reader) => copies(reader, column)));
}

export function columnOccurrences(unit: Unit, family: ReadonlySet<Column>): Occurrence[] {
  const uses = unit.lineage.references.flatMap((reference) =>
    reference.kind === 'column' && reference.bindings.some(({ column }) => family.has(column))
      ? [occurrence(unit, reference.span, false)]
      : [],
  );
  const names = [...family].flatMap(({ nameSpan, scope }) =>
    nameSpan && scope.kind !== 'table' ? [occurrence(unit, nameSpan, true)] : [],
  );
  return [...uses, ...names];
}

export function relationOccurrences(unit: Unit, scope: Scope): Occurrence[] {
  const uses = relationUses(unit, (other) => (scope.table ? other.table === scope.table : other === scope));
  return scope.nameSpan && !scope.table ? [occurrence(unit, scope.nameSpan, true), ...uses] : uses;
}

function relationUses(unit: Unit, matches: (scope: Scope) => boolean): Occurrence[] {
  return unit.lineage.references.flatMap((reference) => {
    if (reference.kind === 'relation' && matches(reference.target)) {
      const { target, span } = reference;
      return [occurrence(unit, span, target.kind === 'target' && target.statement.node.kind === 'create')];
    }
    const qualifies = reference.kind === 'qualifier' && !reference.input.alias && matches(reference.input.scope);
    return qualifies ? [occurrence(unit, reference.span, false)] : [];
  });
}

export function aliasOccurrences(unit: Unit, input: Input): Occurrence[] {
  const uses = unit.lineage.references.flatMap((reference) =>
    reference.kind === 'qualifier' && reference.input === input ? [occurrence(unit, reference.span, false)] : [],
  );
  return input.alias ? [occurrence(unit, input.alias.span, true), ...uses] : uses;
}

/** An asset's `ref` and `source` calls, and its name wherever SQL spells it out. */
export function assetOccurrences(document: Document, asset: AssetId): Occurrence[] {
  const calls = document.analysis.nodes
    .flatMap(({ rendering }) => rendering.references)
    .filter(({ node, span }) => node?.id === asset && spanLength(span) > 0)
    .map(({ span }) => ({ ...document.locate(span), declares: false }));
  const holdsCall = ({ range: { start, end } }: Occurrence): boolean =>
    calls.some(({ range }) => !isBefore(range.start, start) && !isBefore(end, range.end));
  const spelled = document.units.flatMap((unit) => relationUses(unit, ({ table }) => table?.asset === asset));
  return [...calls, ...spelled.filter((one) => !holdsCall(one))];
}

export function macroOccurrences(context: Context, document: Document, { name, definition }: MacroCall): Occurrence[] {
  const isSame = (other: MacroCall): boolean =>
    definition
      ? other.definition?.file === definition.file && other.definition.span.start === definition.span.start
      : other.name === name;
  return macroMentions(context, document)
    .filter(isSame)
    .map(({ span }) => ({
      ...document.locate(span),
      declares: document.path === definition?.file && span.start === definition.span.start,
    }));
}

function isBefore(a: Location['range']['start'], b: Location['range']['start']): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}
