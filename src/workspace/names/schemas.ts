import type { NodeAddress } from '../../dbt';
import { DIALECTS } from '../../dialect/dialects';
import type { AssetId } from '../../model/asset';
import type { Schema, TableName } from '../../model/schema';
import { nodeSchema } from '../dbt/columns';
import { IN_CYCLE } from '../memo/engine';
import type { State } from '../state';
import { exportsInCycle } from '../units/file-unit';
import { unitNode } from '../units/keys';
import { unitQuery, type Export } from '../units/unit';
import { findInWarehouse, warehouseColumns } from '../warehouse/relations';
import { addressOf, listedSchema, refold } from './convert';
import { historyOf } from './history';
import { definitionsNamed } from './name-index';
import { productionAddress, type Reader, type Resolution } from './resolve';
import { suppliedSchema } from './schema-file';

export interface KnownSchema {
  readonly schema?: Schema;
  readonly kind?: string;
  /** The migration that dropped it. */
  readonly droppedBy?: string;
  /** It comes from the schema file or a warehouse. */
  readonly outside?: boolean;
}

const CYCLIC: Schema = { columns: [], open: 'it is part of a cycle' };

/** A table's columns as a reader finds them. A closed list from code outranks any other. */
export function schemaOf(state: State, { asset, name, node }: Resolution, reader: Reader): KnownSchema {
  if (node && !node.source) return { schema: nodeSchema(state, node, reader) };
  const defined = definedSchema(state, asset, name, reader);
  if (defined.droppedBy || (defined.schema && !defined.schema.open)) return defined;
  if (node) return { schema: nodeSchema(state, node, reader) };
  // A view whose columns we could not all work out is still the code's, and an old copy must not stand in for it.
  if (defined.schema && defined.kind?.endsWith('view')) return defined;
  const schema = outsideSchema(state, name, reader);
  return schema && !defined.schema
    ? { schema, outside: true }
    : schema
      ? { ...defined, schema: widen(defined.schema, schema) }
      : defined;
}

/** What the workspace's DDL, queries and migrations make of a table. */
export function definedSchema(state: State, asset: AssetId, name: TableName, reader: Reader): KnownSchema {
  const { creators, steps } = historyOf(state, asset, addressOf(name), reader);
  for (const { file, position } of steps.toReversed()) {
    const known = exportedSchema(state, file, asset, reader);
    if (known.droppedBy ? position : known.schema) return known;
  }
  const created = creators.map((file) => exportedSchema(state, file, asset, reader)).filter(({ schema }) => schema);
  return created.reduce<KnownSchema>(
    (all, next) => ({ kind: next.kind, schema: combine(all.schema, next.schema) }),
    {},
  );
}

export function outsideSchema(state: State, name: TableName, reader: Reader, node?: NodeAddress): Schema | undefined {
  const address = addressOf(name);
  const supplied = suppliedSchema(state, address, reader.dialect);
  if (supplied && reader.kind !== 'warehouse') return supplied;
  const source = node && definitionsNamed(state, address.name).find((each) => each.node?.id === node.id);
  const sought = source ? (productionAddress(state, source.address, source.node) ?? source.address) : address;
  const stored = findInWarehouse(state, reader, sought, 'table');
  const columns = stored && warehouseColumns(state, stored);
  return columns ? listedSchema(reader.dialect, columns) : supplied;
}

/** A table as one unit leaves it. Nothing else about that unit is a dependency. */
export function exportedSchema(state: State, unit: string, asset: AssetId, reader: Reader): KnownSchema {
  const part = state.engine.part(unitQuery, unit, asset) as Export | undefined | typeof IN_CYCLE;
  const found = part !== IN_CYCLE ? part : unitNode(unit) ? undefined : exportsInCycle(state, unit, asset, reader);
  if (!found) return part === IN_CYCLE ? { schema: CYCLIC } : {};
  if (found.dropped) return { droppedBy: unit };
  return { kind: found.kind, schema: found.schema && refold(found.schema, DIALECTS[found.dialect], reader.dialect) };
}

function combine(first: Schema | undefined, second: Schema | undefined): Schema | undefined {
  if (!first || !second) return second;
  const keysOf = ({ columns }: Schema): string => columns.map(({ key }) => key).join('\0');
  if (keysOf(first) === keysOf(second)) return first.open ? first : second;
  return { ...widen(first, second), open: 'several files create it with different columns' };
}

/** The first schema, still open, with the columns that only the second has. */
export function widen(first: Schema | undefined, second: Schema): Schema {
  const known = new Set(first?.columns.map(({ key }) => key.toLowerCase()));
  const added = second.columns.filter(({ key }) => !known.has(key.toLowerCase()));
  return { ...first, columns: [...(first?.columns ?? []), ...added] };
}
