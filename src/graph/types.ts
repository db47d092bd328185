import type { AssetFacts, AssetId, ColumnFacts } from '../model/asset';
import type { Origin, Place } from '../model/evidence';
import type { Flow, Hop } from '../model/flow';
import type { Role } from '../model/role';

export type Direction = 'upstream' | 'downstream';

/** All that is known of an asset, merged. Code outranks the rest, field by field. */
export interface Asset extends Omit<AssetFacts, 'evidence' | 'defines' | 'order' | 'columns' | 'columnNotes'> {
  /** Where code or headwater.yml defines it, or first writes it. */
  readonly place: Place | undefined;
  /** Something defines it. Otherwise it is only named, like a raw table that no DDL describes. */
  readonly defined: boolean;
  readonly origins: readonly Origin[];
  /** With no known list, the columns that its writers and readers name. */
  readonly columns: readonly AssetColumn[];
  readonly rowSources: readonly Hop[];
  /** Why its column list or a source is uncertain. Empty when it is complete. */
  readonly incomplete: readonly string[];
  /** What each speaker said, code first. */
  readonly facts: readonly AssetFacts[];
}

export interface AssetColumn extends Omit<ColumnFacts, 'name'> {
  readonly name: string | null;
  /** From all of the asset's writers. */
  readonly sources: readonly Hop[];
}

/** One hop between columns, seen from either end. */
export interface ColumnLink {
  readonly asset: AssetId;
  /** Null downstream when the column chooses that asset's rows, or is used without reaching its result. */
  readonly column: string | null;
  /** `use`: named by the statement, but feeding neither a value nor the rows. */
  readonly role: Role | 'use';
  /** The name could belong to another asset instead. */
  readonly uncertain: boolean;
  readonly flow: Flow;
}

export interface WalkOptions {
  readonly direction: Direction;
  /** No limit by default. */
  readonly depth?: number;
  /** Leave out the assets for which this is false, and all that lies only beyond them. */
  readonly through?: (asset: AssetId) => boolean;
}

export interface ColumnWalkOptions extends WalkOptions {
  /** Whether to take in filters, joins, groupings and other uses that feed no value. True by default. */
  readonly rows?: boolean;
}

/** Something reached by a walk, by a shortest path. `pathOf` lists that path. */
export interface Step {
  readonly asset: AssetId;
  readonly column: string | null;
  readonly distance: number;
  /** Of the whole path. A walk of assets has `identity`. */
  readonly role: Role | 'use';
  /** Absent on the start, which is in no walk's result. */
  readonly previous: Step | undefined;
}

export interface Metrics {
  readonly upstream: number;
  readonly downstream: number;
  /** The longest chain of assets above it; a cycle counts once. */
  readonly depth: number;
  /** From 0 to 100. */
  readonly impactScore: number;
}

export interface Completeness {
  readonly complete: number;
  readonly total: number;
}
