import type { AssetFacts, AssetId, AssetTag } from './asset';
import type { Evidence } from './evidence';
import type { Role } from './role';

/** A column one asset upstream. */
export interface Hop {
  /** Null when the name could belong to several assets, which `candidates` lists, or to none. */
  readonly asset: AssetId | null;
  /** `*` stands for all the unknown columns of that asset. */
  readonly column: string;
  readonly role: Role;
  /** A struct field or JSON path within the column. */
  readonly path?: string;
  /** A declaration says that the value is hashed on the way. */
  readonly hashed?: boolean;
  readonly candidates?: readonly AssetId[];
}

export interface FlowColumn {
  /** Null when the SQL gives it no name; `*` for unknown columns that pass through. */
  readonly name: string | null;
  readonly sources: readonly Hop[];
  readonly line?: number;
  /** It may have more sources than these. */
  readonly incomplete?: boolean;
}

/** An upstream column that a statement names or expands from a star, whether or not it reaches the result. */
export interface ColumnUse {
  readonly asset: AssetId;
  readonly column: string;
  /** Of the first use. */
  readonly line?: number;
  /** Only a star brings it in, so the statement would still run without it. */
  readonly starOnly?: boolean;
}

export interface AssetUse {
  readonly asset: AssetId;
  readonly line?: number;
}

/** One way in which an asset is fed: a statement's write, a dbt node, a consumer's query, or a warehouse's edge. */
export interface Flow {
  readonly target: AssetId;
  /**
   * `create`, `insert`, `update`, `delete`, `merge`, `copy`, `truncate`, `alter` or `drop`; `select` for a consumer;
   * `call` for the caller of a routine; `routine` for what a routine's body reads; `dependency`, `write` or `read` from a warehouse.
   */
  readonly operation: string;
  readonly columns: readonly FlowColumn[];
  readonly rowSources: readonly Hop[];
  readonly uses: readonly ColumnUse[];
  /** Every asset that it reads, with or without columns. */
  readonly upstream: readonly AssetUse[];
  /** Why its columns or sources are uncertain. Empty when they are certain. */
  readonly incomplete: readonly string[];
  readonly evidence: Evidence;
  /** A later migration, or the code, has replaced what this describes. It stays as evidence, and no walk follows it. */
  readonly outranked?: boolean;
}

/** Tags on a database, on a schema or, with neither, on the whole account. */
export interface ContainerFacts {
  readonly database?: string;
  readonly schema?: string;
  readonly tags: readonly AssetTag[];
  readonly evidence: Evidence;
}

/** What one file, snapshot, import or declaration adds to the graph. */
export interface Contribution {
  readonly assets: readonly AssetFacts[];
  readonly flows: readonly Flow[];
  readonly containers?: readonly ContainerFacts[];
}
