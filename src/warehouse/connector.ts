import type { Platform, SnapshotConnection } from '../model/snapshot';
import type { Findings, FoundObject } from './findings';
import type { RetryPolicy } from './retry';

/** One signed-in warehouse. It only reads, and the walk in `crawl.ts` decides what it is asked. */
export interface Connector {
  readonly connection: SnapshotConnection;
  /** Who is signed in, for people to read. */
  readonly identity: string;
  /** Tries each source without waking paid compute. */
  test(): Promise<SourceReport[]>;
  /** The names that a table of the project may have here, likeliest first. */
  candidates(table: TableRequest): string[][];
  /** Starts one fetch. */
  reader(findings: Findings, options: ReadOptions): Reader;
  close(): Promise<void>;
}

export interface Reader {
  /** Reads what each object is now: kind, columns, definition and facts. Sets `presence` where it can tell. */
  describe(objects: readonly FoundObject[]): Promise<void>;
  /** Reads the edges and queries that touch each anchor, on both sides. */
  explore(anchors: readonly Anchor[]): Promise<void>;
  /** Reads what is cheapest to ask for once, after the walk. */
  finish?(objects: readonly FoundObject[]): Promise<void>;
}

export type Direction = 'upstream' | 'downstream';

export interface Anchor {
  readonly object: FoundObject;
  /** How many more hops the walk wants each way, for sources that can give several at once. */
  readonly hops: Readonly<Record<Direction, number>>;
  /** It was asked for by name, rather than reached. */
  readonly requested: boolean;
}

export interface ReadOptions {
  /** Whether sources that wake paid compute may be read. */
  readonly compute: boolean;
  readonly historyDays: number;
}

/** Each part is spelt as the warehouse stores it. */
export interface TableRequest {
  readonly database?: string;
  readonly schema?: string;
  readonly name: string;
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

/** A connection found in the user's own files or environment. It holds no secret. */
export interface Profile {
  /** What `sync --connection` takes. */
  readonly id: string;
  readonly platform: Platform;
  /** The account or host, and how it signs in. */
  readonly detail: string;
  /** The file or variable that it came from. */
  readonly origin: string;
  readonly isDefault: boolean;
}

/** Where the user's own files and variables are. Nothing of a repository is ever part of it. */
export interface UserEnvironment {
  readonly variables: Readonly<Record<string, string | undefined>>;
  readonly home: string;
}

export interface SecretStore {
  get(key: string): Promise<string | undefined>;
  /** No value deletes the key. */
  set(key: string, value: string | undefined): Promise<void>;
}

export interface ConnectOptions {
  readonly user: UserEnvironment;
  /** Stops the work, here and on the server. */
  readonly signal: AbortSignal;
  /** Supplies the password, token or passphrase that a profile leaves out. */
  readonly askSecret?: (what: string) => Promise<string | undefined>;
  /** Keeps the tokens of browser sign-ins. Without it the driver uses the vendor's own cache. */
  readonly secrets?: SecretStore;
  /** Without it the driver opens the system's browser. */
  readonly openBrowser?: (url: string) => void;
  readonly retry?: RetryPolicy;
  /** How long one statement may take, waiting for compute included. */
  readonly statementTimeoutMs?: number;
  /** The bundle of `snowflake/driver-process.ts`, where it does not lie beside this one. */
  readonly snowflakeDriver?: string;
}

export const STATEMENT_TIMEOUT_MS = 10 * 60_000;

/** Marks our statements in the warehouse's own history. */
export const QUERY_TAG = 'headwater';
