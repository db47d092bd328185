import type { AssetId } from '../model/asset';
import type { Change } from '../protocol/impact';
import { combine } from './meaning/hash';
import { leafHash, type Leaf } from './meaning/terms';

/** One link in the chain from a change to something that it affects. */
export interface Step {
  readonly asset: AssetId;
  readonly column: string | null;
  readonly previous: Step | undefined;
  /** The edit at the start of the chain. */
  readonly change: Change | undefined;
}

export function firstStep(change: Change): Step {
  return { asset: change.asset, column: change.column, previous: undefined, change };
}

export function nextStep(previous: Step | undefined, asset: AssetId, column: string | null): Step {
  return { asset, column, previous, change: previous?.change };
}

interface Removal {
  readonly name: string;
  readonly renamedTo: string | undefined;
  /** False when the asset's other, unknown columns may still include one of this name. */
  readonly proven: boolean;
  readonly step: Step;
}

/** How an asset differs from its baseline, as its readers see it. Columns go by `columnKey`. */
export interface Drift {
  readonly asset: AssetId;
  /** The baseline's id for it, when it was renamed. */
  formerly: AssetId | undefined;
  gone: Step | undefined;
  rows: Step | undefined;
  /** Its list of columns is not the same. */
  shape: Step | undefined;
  /** The columns that it is known to have now. Any other name is read through `*`. */
  readonly known: Set<string>;
  readonly changed: Map<string, Step>;
  /** Columns that hold what the baseline had under another key. */
  readonly moved: Map<string, string>;
  readonly added: Map<string, Step>;
  readonly removed: Map<string, Removal>;
  readonly retyped: Map<string, { readonly from: string | undefined; readonly to: string; readonly step: Step }>;
  /** It could not be checked, so neither can its readers. */
  unknown: Step | undefined;
}

export function newDrift(asset: AssetId): Drift {
  return {
    asset,
    formerly: undefined,
    gone: undefined,
    rows: undefined,
    shape: undefined,
    known: new Set(),
    changed: new Map(),
    moved: new Map(),
    added: new Map(),
    removed: new Map(),
    retyped: new Map(),
    unknown: undefined,
  };
}

/** Some step that reaches the asset, the gravest first. Undefined when nothing about it differs. */
export function anyStep(drift: Drift | undefined): Step | undefined {
  if (!drift) return undefined;
  const [removal] = drift.removed.values();
  const [changed] = drift.changed.values();
  const [retyped] = drift.retyped.values();
  return drift.gone ?? removal?.step ?? drift.rows ?? changed ?? retyped?.step ?? drift.shape ?? drift.unknown;
}

/** Grows as a drift does, which tells when a cycle has settled. */
export function sizeOf(drift: Drift | undefined): number {
  if (!drift) return 0;
  const flags = [drift.gone, drift.rows, drift.shape, drift.unknown].filter(Boolean).length;
  return flags + drift.changed.size + drift.removed.size + drift.retyped.size;
}

/** Why a leaf differs from the baseline's, if it does. */
export function stepOfLeaf(drift: Drift | undefined, { column }: Leaf): Step | undefined {
  if (!drift) return undefined;
  if (column === null) return drift.rows;
  return drift.changed.get(column) ?? (drift.known.has(column) ? undefined : drift.changed.get('*'));
}

/** A leaf's hash once renames are seen through: that of what the baseline had in its place. */
export function hashAfterRenames(drift: Drift | undefined, { asset, column }: Leaf): number | undefined {
  const former = column === null ? undefined : drift?.moved.get(column);
  if (former === undefined && drift?.formerly === undefined) return undefined;
  return leafHash({ asset: drift?.formerly ?? asset, column: former ?? column });
}

export function hashAfterChanges(drift: Drift | undefined, leaf: Leaf): number | undefined {
  const isMoved = leaf.column !== null && drift?.moved.has(leaf.column) === true;
  return !isMoved && stepOfLeaf(drift, leaf) ? combine(leafHash(leaf), 1) : hashAfterRenames(drift, leaf);
}
