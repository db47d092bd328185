import type { Flow } from '../display';

export interface Box {
  readonly id: string;
  readonly width: number;
  readonly height: number;
  /** Room kept upstream of it, for the sources that are docked on it. */
  readonly lead?: number;
}

export interface Link {
  readonly from: string;
  readonly to: string;
  /** How far across the flow the line leaves its source and enters its target, from each box's own edge. */
  readonly exit: number;
  readonly entry: number;
}

export interface LayoutInput {
  readonly flow: Flow;
  /** The room across the flow. A layer that needs more is wrapped. */
  readonly room: number;
  readonly boxes: readonly Box[];
  readonly links: readonly Link[];
  /** A layout whose boxes should stay where they are. */
  readonly previous?: Layout;
}

/** The stretch along the flow that a layer takes. Lines run straight through it, and bend only between layers. */
export interface Band {
  readonly start: number;
  readonly end: number;
}

export interface Place {
  readonly x: number;
  readonly y: number;
  readonly layer: number;
  readonly band: Band;
  /** Shared by a reader and the sources that are stacked above it. */
  readonly dock?: { readonly reader: string; readonly trunk: number; readonly left: number; readonly right: number };
}

/** Where a line crosses a layer that lies between its ends. */
export interface Lane extends Band {
  readonly across: number;
}

export interface Layout {
  readonly places: ReadonlyMap<string, Place>;
  /** By `pairKey` of the box in the earlier layer and the box in the later one. */
  readonly lanes: ReadonlyMap<string, readonly Lane[]>;
  /** What a later layout needs in order to keep this one's shape. */
  readonly memory: {
    readonly topology: string;
    readonly hasDocks: boolean;
    readonly across: ReadonlyMap<string, number>;
  };
}

/** A box or a lane, within its layer. */
export interface Slot {
  readonly id: string;
  readonly box?: Box;
  /** Its size across the flow. */
  readonly size: number;
  readonly before: Tie[];
  readonly after: Tie[];
  order: number;
  across: number;
}

/** A line between slots of neighbouring layers, seen from one end. */
export interface Tie {
  readonly other: Slot;
  readonly port: number;
  readonly otherPort: number;
}
