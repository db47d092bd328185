import type { Graph } from '../graph';
import type { Workspace } from '../workspace';
import type { ImpactSession } from './impact/session';

/** Between the URIs that clients speak and the workspace's paths. */
export interface FileUris {
  pathOf(uri: string): string;
  uriOf(path: string): string;
}

/** What every feature is given. */
export interface Context extends FileUris {
  readonly workspace: Workspace;
  readonly impact: ImpactSession;
  /** The client implements the protocol's commands, so links and lenses may run them. */
  readonly commands: boolean;
  /** In an editor, what is indexed so far, so that no request waits for the index. Elsewhere, all of it. */
  graph(): Graph;
  /** Whether `graph` may still lack files. */
  indexing(): boolean;
}
