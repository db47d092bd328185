import type { Column } from '../../lineage/types';
import type { Location } from '../../protocol';
import { groupBy, reach } from '../../support/collections';
import { addressKey, scopeName, writtenColumns, type ColumnAddress } from '../assets';
import type { Context } from '../context';
import { fileName, locate, type Unit } from '../document';
import { perFile } from '../remembered';
import { isComputed, valueEdges } from '../sql/columns';
import { dedented, macrosIn, oneLine } from '../sql/text';

/** Where something was written. */
export interface Written {
  readonly path: string;
  readonly file: string;
  readonly line: number;
  /** Absent for SQL that only a warehouse holds. */
  readonly location: Location | undefined;
}

/** A place where a value is computed, rather than passed on. */
export interface ComputingStep extends Written {
  /** `paid.amount` */
  readonly name: string;
  readonly formula: string;
  readonly formulaLine: string;
  readonly macros: readonly string[];
  /** Only copies lie between it and the column asked about. */
  readonly direct: boolean;
}

export function writtenAt({ document }: Unit, location: Location): Written {
  const virtual = document.analysis.kind === 'virtual';
  return {
    path: document.path,
    file: virtual ? 'warehouse' : fileName(document.path),
    line: location.range.start.line + 1,
    location: virtual ? undefined : location,
  };
}

/** The columns that feed these by value, within their script, nearest first. */
export function feeders(columns: readonly Column[]): Set<Column> {
  return reach(columns, (column) => valueEdges(column).map((edge) => edge.column));
}

/** The columns whose values these are, unchanged. */
export function originals(columns: readonly Column[]): Set<Column> {
  return reach(columns, (column) =>
    isComputed(column) ? [] : column.sources.filter(({ role }) => role === 'identity').map((edge) => edge.column),
  );
}

/** The first `limit` steps behind some columns, and how many there are. */
export function localSteps(
  context: Context,
  unit: Unit,
  columns: readonly Column[],
  limit: number,
): { readonly steps: ComputingStep[]; readonly total: number } {
  const copied = originals(columns);
  const computed = [...feeders(columns)].filter(isComputed);
  const steps = computed.slice(0, limit).map((column) => {
    const span = column.expression?.span ?? column.span;
    const name = [scopeName(context, unit, column.scope), column.name].filter(Boolean).join('.');
    return {
      ...writtenAt(unit, locate(unit, span)),
      name: column.name === null ? '' : name,
      formula: dedented(unit, span),
      formulaLine: oneLine(unit, span),
      macros: macrosIn(unit, span),
      direct: copied.has(column),
    };
  });
  return { steps, total: computed.length };
}

const STEPS_KEPT = 8;
const rememberSteps = perFile<ReturnType<typeof localSteps>>();

/** The steps by which one file makes an asset's column. */
export function stepsInFile(context: Context, path: string, address: ColumnAddress): ReturnType<typeof localSteps> {
  return rememberSteps(context, path, addressKey(address), () => {
    const written = writtenColumns(context, path, address).filter(({ unit }) => unit.variant !== 'incremental');
    const found = [...groupBy(written, ({ unit }) => unit)].map(([unit, own]) =>
      localSteps(
        context,
        unit,
        own.map(({ column }) => column),
        STEPS_KEPT,
      ),
    );
    return { steps: found.flatMap(({ steps }) => steps), total: found.reduce((sum, { total }) => sum + total, 0) };
  });
}
