// Paths in reports are relative to the project, with `/`. Lines start at 1.

import type { Direction } from './views-messages';

export interface Hop {
  /** Null when the name could belong to several assets, which `candidates` lists. */
  readonly asset: string | null;
  readonly column: string;
  readonly role: string;
  readonly path?: string;
  readonly candidates?: readonly string[];
}

export interface AssetReport {
  readonly id: string;
  readonly name: string;
  readonly kind: string;
  readonly file: string | null;
  /** False when its column list or any source is uncertain. */
  readonly complete: boolean;
  readonly upstream: readonly string[];
  readonly columns: readonly { readonly name: string | null; readonly sources: readonly Hop[] }[];
  readonly rowSources: readonly Hop[];
}

export interface ReportedProblem {
  readonly file: string;
  readonly line: number;
  readonly severity: string;
  readonly code: string;
  readonly message: string;
}

export interface LineageReport {
  readonly version: 1;
  readonly assets: readonly AssetReport[];
  readonly problems: readonly ReportedProblem[];
}

export interface TraceParams {
  /** `ASSET` or `ASSET.COLUMN`; an asset is given by id, name or file. */
  readonly subject: string;
  /** Both ways when absent. */
  readonly direction?: Direction;
  readonly depth?: number;
}

export interface TraceHop {
  readonly asset: string;
  readonly name: string;
  readonly column: string | null;
  readonly distance: number;
  readonly role: string;
  /** From the subject to this hop, both included. */
  readonly path: readonly string[];
  readonly direction: Direction;
}

export interface TraceReport {
  readonly version: 1;
  readonly subject: { readonly asset: string; readonly name: string; readonly column: string | null };
  readonly hops: readonly TraceHop[];
}

export interface DoctorItem {
  readonly message: string;
  readonly remedy?: string;
  readonly file?: string;
  readonly line?: number;
}

export interface DoctorSection {
  readonly id: string;
  readonly title: string;
  readonly severity: 'error' | 'warning' | 'info';
  /** What mends every item, when one thing does. */
  readonly remedy?: string;
  readonly items: readonly DoctorItem[];
}

export interface DoctorReport {
  readonly version: 1;
  readonly files: number;
  /** How many files are read in each dialect. */
  readonly dialects: Readonly<Record<string, number>>;
  /** How many assets there are of each kind. */
  readonly assets: Readonly<Record<string, number>>;
  readonly dbtProjects: readonly { readonly name: string; readonly folder: string; readonly target: string }[];
  /** Of the assets that code defines, how many have a certain column list and certain sources. */
  readonly completeness: { readonly complete: number; readonly total: number };
  /** Only those with items, the most serious first. */
  readonly sections: readonly DoctorSection[];
}
