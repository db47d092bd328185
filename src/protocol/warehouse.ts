import type { PublishReport, PublishRequest } from './openlineage';

/** A connection found in the user's own files or environment. It holds no secret. */
export interface Profile {
  /** What `sync --connection` takes. */
  readonly id: string;
  readonly platform: 'snowflake' | 'databricks' | 'postgres';
  /** The account or host, and how it signs in. */
  readonly detail: string;
  /** The file or variable that it came from. */
  readonly origin: string;
  readonly isDefault: boolean;
}

/** One place in a warehouse that lineage is read from. */
export interface Source {
  readonly name: string;
  readonly gives: string;
  /** Reading it wakes paid compute. */
  readonly compute: boolean;
  /** What an administrator runs to let this role read it. */
  readonly grant: string;
  /** How far it trails the present. */
  readonly lag?: string;
}

export interface SourceReport extends Source {
  readonly state: 'readable' | 'denied' | 'unavailable' | 'untested';
  /** Why it is not readable. */
  readonly reason?: string;
}

export interface ConnectionReport {
  /** As a snapshot names it. */
  readonly connection: string;
  /** Who signed in, for people to read. */
  readonly identity: string;
  readonly sources: readonly SourceReport[];
}

/** Each part is unquoted, as people wrote it. */
export interface TableRequest {
  readonly database?: string;
  readonly schema?: string;
  readonly name: string;
}

/** What to ask a warehouse about. */
export interface FetchTargets {
  readonly tables: readonly TableRequest[];
  /** Ids of objects in a snapshot to go on from, such as a stage or an external system. */
  readonly objects?: readonly string[];
  /** The project's dbt packages, whose own runs in history are no consumers. */
  readonly dbtPackages?: readonly string[];
}

export interface FetchRequest extends FetchTargets {
  /** Whether sources that wake paid compute may be read. */
  readonly compute: boolean;
  readonly historyDays: number;
  /** How far to walk each way. Without it the walk runs to the ends of the lineage. */
  readonly hops?: number;
  /** These are all of the project's tables, so what the snapshot holds beyond them is read again too. */
  readonly wholeProject?: boolean;
}

export const DEFAULT_HISTORY_DAYS = 30;

/** What `headwater sync --format json` prints. */
export interface SyncReport {
  readonly version: 1;
  readonly connection: string;
  /** The snapshot, relative to the project. */
  readonly file: string;
  /** What this fetch read, as against all that the snapshot holds. */
  readonly read: { readonly objects: number; readonly edges: number; readonly queries: number };
  /** Dotted names that the warehouse does not have, or does not show to this role. */
  readonly notFound: readonly string[];
  readonly notices: readonly {
    readonly kind: string;
    readonly source: string;
    readonly message: string;
    readonly remedy?: string;
  }[];
  /** Says that an unreadable snapshot was moved out of the way, and where to. */
  readonly setAside?: string;
}

/** One asset, or one file's tables, or with neither the whole project that holds `near`. */
export interface TargetParams {
  readonly asset?: string;
  readonly uri?: string;
  /** A file that tells which folder is meant. */
  readonly near?: string;
}

export interface ProjectTargets extends FetchTargets {
  /** The absolute path of the folder. */
  readonly project: string;
  /** The asset's neighbours have been fetched before. */
  readonly isExplored: boolean;
}

/** When a warehouse last told of a file's tables. */
export interface WarehouseStatus {
  readonly readAt?: string;
}

/** Each runs in a process of its own, so that no secret passes through the language server or its trace. */
export interface WarehouseJobs {
  profiles: {
    readonly params: Record<string, never>;
    readonly result: { readonly profiles: readonly Profile[]; readonly problems: readonly string[] };
  };
  test: { readonly params: { readonly connection: string }; readonly result: ConnectionReport };
  publish: { readonly params: PublishRequest; readonly result: PublishReport };
  fetch: {
    readonly params: { readonly connection: string; readonly project: string; readonly request: FetchRequest };
    readonly result: SyncReport;
  };
}

export type ToWarehouseJob =
  | { readonly type: 'start'; readonly job: keyof WarehouseJobs; readonly params: unknown }
  | { readonly type: 'answer'; readonly id: number; readonly value?: string }
  | { readonly type: 'cancel' };

/** Each gets an `answer` with its id. */
export type JobQuestion =
  | { readonly type: 'ask-secret'; readonly what: string }
  | { readonly type: 'get-secret'; readonly key: string }
  | { readonly type: 'set-secret'; readonly key: string; readonly value?: string }
  | { readonly type: 'open-browser'; readonly url: string };

export type FromWarehouseJob =
  | { readonly type: 'progress'; readonly message: string }
  | { readonly type: 'question'; readonly id: number; readonly question: JobQuestion }
  | { readonly type: 'done'; readonly result: unknown }
  | { readonly type: 'failed'; readonly message: string; readonly kind?: string };
