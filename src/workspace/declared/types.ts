import type { AssetId } from '../../model/asset';
import type { Contribution } from '../../model/flow';
import type { WorkspaceProblem } from '../types';

/** One upstream or downstream name of an entry, as it was resolved. */
export interface DeclaredLink {
  /** The entry's own asset. */
  readonly owner: AssetId;
  readonly written: string;
  /** Undefined when the name matches nothing. */
  readonly asset: AssetId | undefined;
  readonly line: number;
}

/** What the `assets` and `tags` sections of headwater.yml add to the graph. */
export interface Declarations {
  readonly file: string;
  readonly contribution: Contribution;
  readonly links: readonly DeclaredLink[];
  /** They hold only once every file is indexed. */
  readonly problems: readonly WorkspaceProblem[];
}
