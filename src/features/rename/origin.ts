import type { Column } from '../../lineage/types';
import { columnKey } from '../../model/asset';
import { toVerbatimSource } from '../../text/fragment';
import { isVirtual } from '../../workspace';
import { writtenColumns, type ColumnAddress, type PlacedColumn } from '../assets';
import type { Context } from '../context';
import type { Unit } from '../document';
import { macrosIn } from '../sql/text';

/** The columns whose name this one takes without writing one of its own. */
export function nameGivers(unit: Unit, column: Column): Column[] {
  const { scope, sources, key } = column;
  if (scope.kind === 'target' && scope.node?.kind !== 'create' && scope.node?.kind !== 'query') return [];
  if (isAlignedCast(unit, column)) return sources.map((edge) => edge.column);
  if (hasOwnName(column)) return [];
  const same = sources.filter((edge) => edge.role === 'identity' && edge.column.key === key).map((edge) => edge.column);
  const byPosition = scope.node?.kind === 'set' && !scope.node.byName && !same.every((each) => isAligned(unit, each));
  return byPosition ? same.slice(0, 1) : same;
}

/** A macro that writes a union, as `union_relations` does, lines its branches' columns up by their names. */
function isAligned(unit: Unit, { scope, span }: Column): boolean {
  const isGenerated = toVerbatimSource(unit.fragment, span) === undefined && macrosIn(unit, span).length > 0;
  return scope.placement === 'branch' && isGenerated;
}

/** `cast(email as text) as email` in such a union has whatever name its source has. */
function isAlignedCast(unit: Unit, column: Column): boolean {
  const [only, another] = column.sources;
  return column.expression?.kind === 'cast' && only?.column.key === column.key && !another && isAligned(unit, column);
}

/** An alias, an entry of a column list, or a definition in DDL. */
function hasOwnName({ nameSpan, expression, sources, scope }: Column): boolean {
  if (!nameSpan) return false;
  if (scope.kind === 'target') return sources[0]?.column.nameSpan !== nameSpan;
  return expression?.kind !== 'column' || expression.name.at(-1)?.span !== nameSpan;
}

/** Where a rename starts: `alias` adds one to a select item, because what it reads cannot be renamed. */
export interface Origin extends PlacedColumn {
  readonly how: 'name' | 'alias';
}

/** Goes upstream for as long as the name is only copied, to each place where it can be changed. */
export class OriginSearch {
  private readonly found = new Map<string, Origin[]>();

  constructor(private readonly context: Context) {}

  ofColumn(unit: Unit, column: Column): Origin[] {
    const id = columnId(unit, column);
    const known = this.found.get(id);
    if (known) return known;
    this.found.set(id, []);
    const origins = [...new Set(this.search(unit, column))];
    this.found.set(id, origins);
    return origins;
  }

  /** A source, a seed or a table that a migration made exists already, so editing these files would not rename it. */
  ofAddress(address: ColumnAddress): Origin[] {
    const graph = this.context.graph();
    const asset = graph.asset(address.asset);
    const file = asset?.place?.file;
    if (
      !asset ||
      file === undefined ||
      asset.kind === 'source' ||
      isVirtual(file) ||
      this.context.workspace.isMigration(file)
    )
      return [];
    const written = writtenColumns(this.context, file, address).filter(
      ({ unit, column }) => unit.variant !== 'hook' && isDefinition(column),
    );
    return written.flatMap(({ unit, column }) => {
      const named = column.wildcard
        ? column.scope.discovered.find(({ name }) => columnKey(name ?? '') === columnKey(address.column))
        : column;
      return named ? this.ofColumn(unit, named) : [];
    });
  }

  private search(unit: Unit, column: Column): Origin[] {
    const { scope, nameSpan, name } = column;
    const asset = scope.kind === 'table' ? scope.table?.asset : undefined;
    if (asset !== undefined && name !== null) return this.ofAddress({ asset, column: name });
    const isEditable = nameSpan !== undefined && toVerbatimSource(unit.fragment, nameSpan) !== undefined;
    if (hasOwnName(column) && !isAlignedCast(unit, column)) return isEditable ? [{ unit, column, how: 'name' }] : [];
    const upstream = nameGivers(unit, column).flatMap((giver) => this.ofColumn(unit, giver));
    return upstream.length === 0 && isEditable && scope.kind === 'select' ? [{ unit, column, how: 'alias' }] : upstream;
  }
}

export function isDefinition({ scope }: Column): boolean {
  return scope.statement.outputs.some(
    (output) => output.scope === scope && (output.operation === 'create' || output.operation === 'select'),
  );
}

/** The same for a column however often its file is analysed again. */
export function columnId({ document, lineage }: Unit, { id }: Column): string {
  return `${document.path}\0${document.units.findIndex((unit) => unit.lineage === lineage)}\0${id}`;
}
