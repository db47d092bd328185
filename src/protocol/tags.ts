import type { PathStep } from './impact';

/** What happened to a value on its way, from what leaves it most readable to what leaves it least. */
export const HANDLINGS = ['copied', 'transformed', 'hashed', 'aggregated'] as const;

export type Handling = (typeof HANDLINGS)[number];

export interface TagStep extends PathStep {
  /** What the hop into this step did. Absent on the first. */
  readonly handling?: Handling;
}

/** A place that a tag is on, or gets to. The file is null when only a warehouse knows it. */
export interface TagPlace extends PathStep {
  readonly kind: string;
  readonly file: string | null;
  readonly line: number | null;
}

export interface TagOrigin extends TagPlace {
  /** "set on its schema in SQL" */
  readonly set: string;
}

export interface TagPath extends TagPlace {
  /** Of the whole path. */
  readonly handling: Handling;
  /** From the tagged column. A very long one keeps its first step and its last few. */
  readonly path: readonly TagStep[];
}

/** An asset that is steered by the column, and holds none of its values. */
export interface TagFilter extends TagPlace {
  readonly role: string;
  readonly path: readonly TagStep[];
}

/** An asset that reads the tag's values, where it is not known whether it takes them. */
export interface TagGap extends TagPlace {
  readonly reason: string;
}

export interface TagSpread {
  /** `name` or `name=value`. */
  readonly tag: string;
  readonly sensitive: boolean;
  readonly origins: readonly TagOrigin[];
  readonly paths: readonly TagPath[];
  readonly filters: readonly TagFilter[];
  readonly gaps: readonly TagGap[];
}

export interface TagsReport {
  readonly version: 1;
  readonly tags: readonly TagSpread[];
}

/** Without a `uri`, the first folder. */
export interface TagsParams {
  readonly uri?: string;
  /** `name` or `name=value`. Without it, every tag that travels. */
  readonly tag?: string;
}

export interface TagName {
  readonly tag: string;
  readonly sensitive: boolean;
}

/** An edit brings a sensitive column to an asset that did not hold it, or held it only hashed or aggregated. */
export interface TagWarning extends TagPath {
  readonly tag: string;
  readonly message: string;
}

export const DECLARED_KINDS = ['dashboard', 'report', 'file', 'api', 'pipeline', 'ml-model', 'external'] as const;

/** One end that a link may have. */
export interface LinkEnd {
  /** What headwater.yml calls it. */
  readonly name: string;
  readonly kind: string;
  /** The file that the command was run in defines it. */
  readonly here: boolean;
}

export interface AddLinkParams {
  readonly uri?: string;
  /** An end that has a kind is new. */
  readonly upstream: { readonly name: string; readonly kind?: string };
  readonly downstream: { readonly name: string; readonly kind?: string };
  readonly columns: readonly string[];
}
