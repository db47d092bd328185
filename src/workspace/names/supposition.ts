import type { AssetId } from '../../model/asset';
import type { Schema } from '../../model/schema';
import type { Query, State } from '../state';
import type { KnownSchema } from './schemas';

/** A change to one asset that no file has made, for asking what it would do. */
export interface Supposition {
  readonly asset: AssetId;
  readonly edit: (schema: Schema) => Schema | 'dropped';
}

const suppositionInput: Query<Supposition | undefined> = {
  compute: ({ supposition }) => supposition,
  part: (supposition, asset) => (supposition?.asset === asset ? supposition.edit : undefined),
  input: true,
};

/** An asset as its readers see it. */
export function supposed<Known extends KnownSchema>(state: State, asset: AssetId, known: Known): Known {
  const edit = state.engine.part(suppositionInput, '', asset) as Supposition['edit'] | undefined;
  if (!edit) return known;
  const schema = edit(known.schema ?? { columns: [], open: 'nothing defines its columns' });
  return schema === 'dropped' ? { ...known, schema: undefined, droppedBy: 'this change' } : { ...known, schema };
}
