/**
 * What one warehouse connection knew, as stored in `.headwater/warehouse/<connection>.json`.
 * Every time is an ISO 8601 string in UTC, so times compare as text.
 */
export interface Snapshot {
  readonly version: typeof SNAPSHOT_VERSION;
  readonly connection: SnapshotConnection;
  /** When the latest fetch, whole or partial, ended. */
  readonly fetchedAt: string;
  /** When the whole project was last fetched. Without it, only the `explored` objects have known neighbours. */
  readonly syncedAt?: string;
  /** How far back history was read. */
  readonly historyDays: number;
  readonly objects: readonly SnapshotObject[];
  readonly edges: readonly SnapshotEdge[];
  readonly queries: readonly SnapshotQuery[];
  readonly notices: readonly SnapshotNotice[];
}

export const SNAPSHOT_VERSION = 1;

/** Each is also the name of the dialect that its definitions and queries are written in. */
export const PLATFORMS = ['snowflake', 'databricks', 'postgres'] as const;
export type Platform = (typeof PLATFORMS)[number];

export interface SnapshotConnection {
  /** `snowflake:NAME`, `databricks:PROFILE` or `postgres://HOST:PORT/DATABASE`. Never holds a secret. */
  readonly id: string;
  readonly platform: Platform;
  /** The session's defaults, which complete the names that a project leaves unqualified. */
  readonly database?: string;
  readonly schema?: string;
}

/** Kinds that SQL names as `[database, schema, name]` and can select from. */
const RELATION_KINDS = [
  'table',
  'view',
  'materialized-view',
  'dynamic-table',
  'streaming-table',
  'external-table',
  'feature-view',
  'semantic-view',
  'stream',
] as const;

export const OBJECT_KINDS = [
  ...RELATION_KINDS,
  // Named `[database, schema, name]`.
  'stage',
  'volume',
  'function',
  'procedure',
  'task',
  'dataset',
  'ml-model',
  // Named `[database]` and `[database, schema]`. Listed only to carry tags; never a node of the graph.
  'database',
  'schema',
  // Named by one part: a URL, a title or an id.
  'path',
  'notebook',
  'job',
  'pipeline',
  'dashboard',
  'query',
  'external',
] as const;
export type ObjectKind = (typeof OBJECT_KINDS)[number];

/** A `masked` object is one that the role may not see: its name means nothing, and it is never joined to another. */
export const OBJECT_STATUSES = ['active', 'dropped', 'masked'] as const;
export type ObjectStatus = (typeof OBJECT_STATUSES)[number];

export interface SnapshotObject {
  /** Opaque, unique in its snapshot and stable across fetches. Edges and queries refer to it. */
  readonly id: string;
  readonly kind: ObjectKind;
  /** The parts exactly as the warehouse stores them: fold each as a quoted name. */
  readonly name: readonly string[];
  readonly status: ObjectStatus;
  /** The warehouse's own word where `kind` is coarser, such as `CORTEX_AGENT` or `TABLEAU`. */
  readonly nativeKind?: string;
  /** The OpenLineage namespace of an external object. */
  readonly namespace?: string;
  /** The version of a dataset or ML model, or the argument types of a routine. */
  readonly version?: string;
  /** All of its columns, in order. Absent when they could not be read; edges may still name some. */
  readonly columns?: readonly SnapshotColumn[];
  /** For a relation, a bare query or a whole CREATE statement. For a routine, a CREATE statement or its body. */
  readonly definition?: SqlText;
  readonly facts?: ObjectFacts;
  readonly tags?: readonly SnapshotTag[];
  /** Names that it had before a rename or swap. */
  readonly formerNames?: readonly (readonly string[])[];
  /** Its direct neighbours were asked for. Otherwise it lies on the rim, and more may lie beyond it. */
  readonly explored?: boolean;
  readonly firstSeen: string;
  /** When a fetch last found it. */
  readonly lastSeen: string;
  readonly droppedAt?: string;
}

export interface SnapshotColumn {
  readonly name: string;
  readonly type?: string;
  readonly comment?: string;
  readonly tags?: readonly SnapshotTag[];
  /** Masking policies or column masks. */
  readonly policies?: readonly string[];
}

/** SQL, with the session defaults that its unqualified names were resolved against. */
export interface SqlText {
  readonly sql: string;
  readonly database?: string;
  readonly schema?: string;
  /** The warehouse cut the text short, so parsing it cannot give its whole lineage. */
  readonly truncated?: boolean;
}

export interface ObjectFacts {
  readonly owner?: string;
  readonly comment?: string;
  readonly rowCount?: number;
  readonly createdAt?: string;
  readonly lastWrittenAt?: string;
  /** A web link to the object in the vendor's own pages. */
  readonly url?: string;
  /** Row access policies or row filters. */
  readonly policies?: readonly string[];
  /** Reads within `historyDays`. */
  readonly usage?: Usage;
}

export interface Usage {
  readonly queries: number;
  readonly users?: number;
  readonly lastReadAt?: string;
}

export interface SnapshotTag {
  readonly name: string;
  readonly value?: string;
  /** Where it came from when it was not set here: `database`, `schema`, `table`, `account` or `lineage`. */
  readonly inheritedFrom?: string;
}

/**
 * `dependency`: the target's definition names the source (a view). `write`: data was moved into the target.
 * `read`: the target is a consumer (query, dashboard, notebook, routine) that read the source.
 */
export const EDGE_KINDS = ['dependency', 'write', 'read'] as const;
export type SnapshotEdgeKind = (typeof EDGE_KINDS)[number];

/**
 * One hop, from upstream to downstream. With both columns it is value lineage of unknown role. With only
 * `sourceColumn`, the target uses that column in a way that the warehouse does not tell. With neither it is table level.
 */
export interface SnapshotEdge {
  readonly source: string;
  readonly sourceColumn?: string;
  readonly target: string;
  readonly targetColumn?: string;
  readonly kind: SnapshotEdgeKind;
  /** At most one for each source. */
  readonly evidence: readonly SnapshotEvidence[];
  /** The earliest event or fetch that showed it. */
  readonly firstSeen: string;
  /** The latest event that showed it or, for a source with no times, the latest fetch. */
  readonly lastSeen: string;
  /** When it appeared, or the SQL behind it last changed. */
  readonly lastChanged: string;
}

/** Why the warehouse believes an edge. The details are those of the latest run. */
export interface SnapshotEvidence {
  /** The warehouse's name for where this was read, such as `ACCESS_HISTORY` or `pg_depend`. */
  readonly source: string;
  /** The `id` of the entry in `queries` that holds the SQL. */
  readonly query?: string;
  /** The warehouse's id of the run. */
  readonly queryId?: string;
  readonly at?: string;
  readonly user?: string;
  readonly durationMs?: number;
  readonly rows?: number;
  /** Distinct events in the history window. */
  readonly runs?: number;
  /** The procedure, job, notebook or pipeline that ran the statement. */
  readonly process?: string;
  /** Temporary tables that the data passed through, upstream first. The other details are of the first statement. */
  readonly via?: readonly string[];
  /** The source is a base table behind a view that the statement named: a shortcut past that view. */
  readonly indirect?: boolean;
}

/** One distinct statement from history. Run its SQL through the engine for the lineage that native sources leave out. */
export interface SnapshotQuery extends SqlText {
  /** Also the id of an object of kind `query` when the statement only reads, and the warehouse told what it read. */
  readonly id: string;
  /** The warehouse's name for where this was read. */
  readonly source: string;
  readonly runs: number;
  /** At most 20 of the `userCount` users. */
  readonly users: readonly string[];
  readonly userCount: number;
  /** Absent where the warehouse keeps no times, as with `pg_stat_statements`. */
  readonly firstRunAt?: string;
  readonly lastRunAt?: string;
  /** Of the latest run, or the mean where only totals are kept. */
  readonly queryId?: string;
  readonly durationMs?: number;
  readonly rows?: number;
  /** Ids of the objects that it was fetched for: it reads, writes or names them. */
  readonly objects: readonly string[];
  /** Names of the temporary tables that it touches. Their lineage is already bridged in `edges`: draw none of them. */
  readonly temporary?: readonly (readonly string[])[];
}

/** `lag` is routine: the source trails the present. The others mean that part of the picture is missing. */
export const NOTICE_KINDS = ['denied', 'unavailable', 'failed', 'truncated', 'skipped', 'lag'] as const;
export type NoticeKind = (typeof NOTICE_KINDS)[number];

/** What could not be read. "No impact" must be shown together with these. */
export interface SnapshotNotice {
  readonly kind: NoticeKind;
  readonly source: string;
  readonly message: string;
  /** A GRANT or another step that mends it. */
  readonly remedy?: string;
  /** The id of the object that it concerns. Absent when it concerns the whole source. */
  readonly object?: string;
  readonly at: string;
}

/** The folder, relative to the project, whose `*.json` files are snapshots. */
export const SNAPSHOT_FOLDER = '.headwater/warehouse';

const RELATIONS: ReadonlySet<ObjectKind> = new Set(RELATION_KINDS);

export function isRelationKind(kind: ObjectKind): boolean {
  return RELATIONS.has(kind);
}
