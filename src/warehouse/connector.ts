import type { SnapshotConnection } from '../model/snapshot';
import type { Profile, Source, SourceReport, TableRequest } from '../protocol/warehouse';
import type { Findings, FoundObject } from './findings';
import type { RetryPolicy } from './retry';

export type { Profile, Source, SourceReport, TableRequest };

/** One signed-in warehouse. It only reads, and the walk in `crawl.ts` decides what it is asked. */
export interface Connector {
  readonly connection: SnapshotConnection;
  /** Who is signed in, for people to read. */
  readonly identity: string;
  /** Tries each source without waking paid compute. */
  test(): Promise<SourceReport[]>;
  /** The full names that the session's defaults give a table, whose parts are spelt as the warehouse would store them. */
  candidates(table: TableRequest): string[][];
  /** Starts one fetch. */
  reader(findings: Findings, historyDays: number): Reader;
  close(): Promise<void>;
}

export interface Reader {
  /** Reads what each object is now: kind, columns, definition and facts. Sets `presence` where it can tell. */
  describe(objects: readonly FoundObject[]): Promise<void>;
  /** The full names of the tables in the session's database that have one of these last parts. */
  search(names: ReadonlySet<string>): Promise<string[][]>;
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
