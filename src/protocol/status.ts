import type { Location, Range } from './location';
import type { Direction } from './views-messages';

/** What the status bar says of a file. */
export interface FileStatus {
  readonly dialect: {
    readonly name: string;
    readonly label: string;
    /** Completes "Chosen by …": "the first-line comment", "a guess from the text". */
    readonly reason: string;
  };
  /** For the picker. */
  readonly dialects: readonly { readonly name: string; readonly label: string }[];
  /** Places that could not be analysed, in order. */
  readonly gaps: readonly { readonly range: Range; readonly message: string }[];
  /** Present for a file of a dbt project. `targets` is empty when no profile was found. */
  readonly dbt?: { readonly project: string; readonly target: string; readonly targets: readonly string[] };
}

export interface IndexStatus {
  readonly indexing: boolean;
  readonly done: number;
  readonly total: number;
}

/** An asset, or one of its columns, and the way to walk from it. Handed back unchanged to get an item's children. */
export interface TreeCursor {
  readonly asset: string;
  readonly column?: string;
  readonly direction?: Direction;
  /** Lists the asset's columns. */
  readonly columns?: boolean;
  /** The steps above this one, by which a cycle is noticed. */
  readonly trail?: readonly string[];
}

/** A row of the side-bar tree. Every string is plain text. */
export interface TreeItem {
  readonly label: string;
  readonly description?: string;
  readonly tooltip?: string;
  /** A codicon's name. */
  readonly icon: string;
  readonly location?: Location;
  /** Absent on a leaf. */
  readonly children?: TreeCursor;
  readonly expanded?: boolean;
}
