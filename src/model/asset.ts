import { lowerCase } from '../support/intern';
import type { Evidence, Place } from './evidence';

/**
 * A dbt node's unique id; a relation's dotted name, in lower case unless quoted; or a prefixed name such as
 * `file:reports/daily.sql`, `stage:raw.landing` or `routine:load_orders`. Treat it as opaque.
 */
export type AssetId = string;

/** Where a relation lives. The parts are unquoted, as people wrote them. */
export interface RelationAddress {
  readonly database?: string;
  readonly schema?: string;
  readonly name: string;
}

export interface AssetTag {
  readonly name: string;
  readonly value?: string;
  /** The level that it was set at, when that is not this one: `database`, `schema`, `table`. */
  readonly inheritedFrom?: string;
  /** The statement takes the tag away. */
  readonly unset?: boolean;
}

export interface ColumnFacts {
  readonly name: string;
  readonly type?: string;
  readonly description?: string;
  readonly tags?: readonly AssetTag[];
  readonly meta?: Readonly<Record<string, unknown>>;
  readonly place?: Place;
}

interface AssetUsage {
  readonly queries: number;
  readonly users?: number;
  readonly lastReadAt?: string;
}

/** What one file, snapshot or import says about an asset. Several may speak of the same one. */
export interface AssetFacts {
  readonly id: AssetId;
  /** The dbt name, else the dotted name, else the file's path. */
  readonly name: string;
  /**
   * A dbt node kind (`model`, `source`, `test`…), an object kind (`table`, `view`, `materialized_view`, `stage`…),
   * `path`, `query`, `procedure`, `function`, `task`, `documentation`, `contract`, `api`, `screen`, `dashboard`…
   */
  readonly kind: string;
  readonly evidence: Evidence;
  /** The speaker defines the asset, rather than only naming it. */
  readonly defines: boolean;
  /** Among definitions in code, the highest gives the columns: a later migration outranks an earlier one. */
  readonly order?: string;
  readonly relation?: RelationAddress;
  /** The dialect's name, where it is known. */
  readonly platform?: string;
  /** Its columns, in order. */
  readonly columns?: readonly ColumnFacts[];
  /** Why there may be more columns than those. */
  readonly open?: string;
  /** Descriptions and tags of columns, which say nothing of whether those columns exist. */
  readonly columnNotes?: readonly ColumnFacts[];
  readonly description?: string;
  readonly owners?: readonly string[];
  readonly tags?: readonly AssetTag[];
  readonly meta?: Readonly<Record<string, unknown>>;
  readonly url?: string;
  /** dbt's materialization. */
  readonly materialized?: string;
  readonly status?: 'disabled' | 'dropped' | 'masked';
  readonly usage?: AssetUsage;
  readonly rowCount?: number;
  readonly createdAt?: string;
  readonly lastWrittenAt?: string;
}

/** Columns are matched across files and platforms whatever their case; within a statement, `foldName` decides. */
export function columnKey(name: string): string {
  return lowerCase(name);
}

/** Kinds that only check or describe another asset. They are consumers, but not part of the pipeline that is counted. */
export function isCheckKind(kind: string): boolean {
  return kind === 'test' || kind === 'documentation' || kind === 'contract';
}

/** Kinds that have a name in SQL, but are not tables that a catalog lists. */
export const NOT_TABLES: ReadonlySet<string> = new Set(['stage', 'path', 'procedure', 'function', 'task']);
