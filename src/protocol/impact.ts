import type { FileParams, Location, Position } from './location';
import type { TagWarning } from './tags';

/** From the gravest. */
export const VERDICTS = ['breaks', 'blocked', 'rows', 'values', 'shape', 'unknown'] as const;

export type Verdict = (typeof VERDICTS)[number];

export type ChangeKind =
  | 'column-removed'
  | 'column-renamed'
  | 'column-added'
  | 'columns-reordered'
  | 'column-retyped'
  | 'column-changed'
  | 'filter-changed'
  | 'join-changed'
  | 'grouping-changed'
  | 'distinct-changed'
  | 'limit-changed'
  /** Other rows for any other reason: another source table, a new branch, a seed's data. */
  | 'rows-changed'
  | 'asset-added'
  | 'asset-removed'
  | 'asset-renamed'
  /** Text that cannot be analysed was edited. */
  | 'unreadable';

/** One thing that an edit means. Paths are relative to the project, with `/`; lines start at 1. */
export interface Change {
  readonly asset: string;
  readonly name: string;
  /** For a rename, the old name. */
  readonly column: string | null;
  readonly kind: ChangeKind;
  /** The new name or type. */
  readonly to?: string;
  readonly file: string;
  /** In the working text. For something removed, where it was. */
  readonly line: number;
  readonly message: string;
}

export interface PathStep {
  readonly asset: string;
  readonly name: string;
  readonly column: string | null;
}

/** What a change does to one consumer. */
export interface Finding {
  readonly verdict: Verdict;
  readonly asset: string;
  readonly name: string;
  readonly assetKind: string;
  readonly column: string | null;
  /** Null for a consumer that only the warehouse knows. */
  readonly file: string | null;
  readonly line: number | null;
  /** Offsets of the broken use in `file`, where it is known that closely. */
  readonly span?: { readonly start: number; readonly end: number };
  readonly message: string;
  /** An index into the report's changes. */
  readonly change: number | null;
  /** From the change to this consumer. A very long one keeps its first step and its last few. */
  readonly path: readonly PathStep[];
  readonly owners?: readonly string[];
  /** It is about an incremental model's existing table, and a full refresh mends it. */
  readonly fullRefresh?: boolean;
  /** The reason given in headwater.yml for accepting this break. */
  readonly accepted?: string;
}

export interface ImpactReport {
  readonly version: 1;
  readonly base: string;
  readonly changes: readonly Change[];
  readonly findings: readonly Finding[];
  /** Sensitive columns that newly reach an asset. They are no verdict, and do not fail a check. */
  readonly warnings: readonly TagWarning[];
  /** What the check could not see. Show it wherever "no impact" is shown. */
  readonly unchecked: readonly string[];
  /** Edited files that have a syntax problem which the baseline lacks, and so may be half typed. */
  readonly halfTyped: readonly string[];
}

/** What the Impact view and the status bar show for one folder. */
export interface ImpactView {
  /** One sentence: the result, or why there is none. */
  readonly headline: string;
  /** Consumers by their verdict, accepted breaks aside. */
  readonly counts: Readonly<Partial<Record<Verdict, number>>>;
  readonly changes: number;
  /** `stale`: the text is half typed, so this is the last good result. `supposed`: the answer to a "what if". */
  readonly state: 'current' | 'stale' | 'supposed' | 'unavailable';
  readonly rows: readonly ImpactRow[];
}

export interface ImpactRow {
  readonly label: string;
  readonly description?: string;
  readonly tooltip?: string;
  /** A codicon's name. */
  readonly icon?: string;
  readonly tone?: 'error' | 'warning' | 'info';
  readonly location?: Location;
  readonly expanded?: boolean;
  readonly children?: readonly ImpactRow[];
}

/** Without a `uri`, the first folder. */
export interface ImpactParams {
  readonly uri?: string;
}

/** Without an action, goes back to the real changes. */
export interface WhatIfParams extends ImpactParams {
  readonly position?: Position;
  readonly action?: 'drop' | 'rename' | 'change';
}

export interface AcceptParams extends FileParams {
  readonly asset: string;
  readonly column?: string;
  readonly consumers: readonly string[];
  readonly reason?: string;
}

/** The whole new text of a file, which may not exist yet. */
export interface FileText extends FileParams {
  readonly text: string;
}
