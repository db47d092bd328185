import { NONE } from '../../support/collections';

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
  /**
   * It is cheap, a change above it seldom alters it, and much hangs on it. So it is brought up to date before its readers
   * are told of the change, which they then mostly need not be.
   */
  readonly barrier?: boolean;
  /** It is kept even with no readers, and the engine's owner is told when it may be out of date. */
  readonly watched?: boolean;
}

/** `stale`: something that it read may have changed. `dirty`: it must be computed. */
type CellState = 'fresh' | 'stale' | 'dirty';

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
  reads: Edge<Context>[] | undefined;
}

export class Cell<Context> {
  value: unknown = undefined;
  /** Its value is what its query threw. */
  failed = false;
  state: CellState = 'dirty';
  /** What it read, in order. */
  edges: readonly Edge<Context>[] = NONE;
  firstReader: Edge<Context> | undefined = undefined;
  visit: Visit<Context> | undefined = undefined;
  /** Shared by the cells of one cycle. */
  cycle: object | undefined = undefined;
  /** The list that last recorded a read of it, by which repeated reads are skipped. */
  lastReadIn = 0;
  lastPartRead: string | undefined = undefined;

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
    this.edges = edges.length > 0 ? edges.slice() : NONE;
  }
}

/** The cells of one query. */
export class Shelf<Context, Value = unknown> {
  private readonly cells = new Map<string, Cell<Context>>();
  /** Most reads are of the same key as the one before. */
  private last: Cell<Context> | undefined = undefined;

  constructor(readonly query: Query<Context, Value>) {}

  find(key: string): Cell<Context> | undefined {
    return this.cells.get(key);
  }

  findOrAdd(key: string): Cell<Context> {
    const { last } = this;
    if (last !== undefined && last.key === key) return last;
    let cell = this.cells.get(key);
    if (!cell) this.cells.set(key, (cell = new Cell(this.query, key)));
    return (this.last = cell);
  }

  remove(cell: Cell<Context>): void {
    if (this.cells.get(cell.key) === cell) this.cells.delete(cell.key);
    if (this.last === cell) this.last = undefined;
  }
}
