/** A function of one key, whose results an `Engine` remembers along with all that they read. */
export interface Query<Context, Value> {
  compute(context: Context, key: string): Value;
  /** Whether a new result may stand for the old one, so that its readers need not run again. Identity by default. */
  same?(left: Value, right: Value): boolean;
  /** A piece of the result, as plain data. A reader of one piece runs again only when that piece changes. */
  part?(value: Value, name: string): unknown;
  /** It reads state outside the engine, whose owner calls `invalidate`. */
  readonly input?: boolean;
  /** It can be a link in a chain of any length, so the engine may unwind the call stack before it. */
  readonly chained?: boolean;
  /** It is kept even with no readers, and the engine's owner is told when it may be out of date. */
  readonly watched?: boolean;
}

/** `stale`: something that it read may have changed. `dirty`: it must be computed. */
export type CellState = 'fresh' | 'stale' | 'dirty';

/** One read. It is also a link in the source's list of readers, so that it can be removed at no cost. */
export interface Edge<Context> {
  readonly source: Cell<Context>;
  readonly reader: Cell<Context>;
  readonly part: string | undefined;
  seen: unknown;
  previous: Edge<Context> | undefined;
  next: Edge<Context> | undefined;
}

/** A cell's place in Tarjan's search for cycles, which runs as cells are evaluated. */
export interface Visit<Context> {
  readonly index: number;
  low: number;
  inCycle: boolean;
  finished: boolean;
  reads: Edge<Context>[];
}

const NO_EDGES: readonly never[] = [];

export class Cell<Context> {
  value: unknown = undefined;
  state: CellState = 'dirty';
  /** What it read, in order. */
  edges: readonly Edge<Context>[] = NO_EDGES;
  firstReader: Edge<Context> | undefined = undefined;
  visit: Visit<Context> | undefined = undefined;
  /** Shared by the cells of one cycle. */
  cycle: object | undefined = undefined;
  /** The list that last recorded a read of it, by which repeated reads are skipped. */
  lastReadIn = 0;

  constructor(
    readonly query: Query<Context, unknown>,
    readonly key: string,
  ) {}

  /** Replaces its reads, and lists the cells that may have lost their last reader. */
  setEdges(edges: readonly Edge<Context>[], orphans: Cell<Context>[]): void {
    for (const edge of edges) {
      edge.next = edge.source.firstReader;
      if (edge.next) edge.next.previous = edge;
      edge.source.firstReader = edge;
    }
    for (const { source, previous, next } of this.edges) {
      if (previous) previous.next = next;
      else source.firstReader = next;
      if (next) next.previous = previous;
      if (!source.firstReader) orphans.push(source);
    }
    // A copy has no spare capacity.
    this.edges = edges.length > 0 ? edges.slice() : NO_EDGES;
  }
}
