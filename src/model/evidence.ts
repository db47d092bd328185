/** A line of a file. The path is relative to the workspace, with `/`; lines start at 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
}

export type Origin = 'code' | 'declared' | 'warehouse' | 'openlineage';

/** Why something is believed. Times are ISO 8601 strings in UTC. */
export interface Evidence {
  readonly origin: Origin;
  /** For SQL that a warehouse holds, the file is a virtual one. */
  readonly place?: Place;
  /** The connection, or the imported file. */
  readonly from?: string;
  /** The warehouse's name for where it was read, such as `ACCESS_HISTORY`. */
  readonly source?: string;
  readonly firstSeen?: string;
  readonly lastSeen?: string;
  readonly lastChanged?: string;
  readonly sql?: string;
  readonly queryId?: string;
  readonly user?: string;
  readonly durationMs?: number;
  readonly rows?: number;
  readonly runs?: number;
  /** The procedure, job or notebook that ran the statement. */
  readonly process?: string;
  /** Temporary tables that the data passed through. */
  readonly via?: readonly string[];
}
