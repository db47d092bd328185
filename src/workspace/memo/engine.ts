import { NONE } from '../../support/collections';
import { Shelf, type Cell, type Edge, type Query, type Visit } from './cell';
import { deepEqual } from './equal';

/** What a cell gets from another in its own cycle, whichever of them was asked for first. */
export const IN_CYCLE = Symbol('in cycle');

/** How many chained queries may share the call stack. */
const MAX_NESTING = 16;
const CHANGED = Symbol('changed');
const UNWIND = new Error('The call stack is being unwound, and this query will run again.');

/** What a query threw, kept as its result so that its reads are remembered. */
class Failure {
  constructor(readonly error: unknown) {}
}

/**
 * Remembers queries and what they read. A change marks its readers stale; a stale cell runs again only when it is asked
 * for and one of its reads now gives another value. The same check lets it take over a result from another engine.
 */
export class Engine<Context> {
  private readonly shelves = new Map<Query<Context, unknown>, Shelf<Context>>();
  /** The cells being evaluated, innermost last. It outlives the call stack. */
  private readonly active: Cell<Context>[] = [];
  /** Tarjan's stack: the active cells, and finished ones whose cycle is not yet closed. */
  private readonly open: Cell<Context>[] = [];
  private readonly orphans: Cell<Context>[] = [];
  /** Stale barriers, each with the value that its readers saw. */
  private readonly held: { readonly cell: Cell<Context>; readonly value: unknown }[] = [];
  private settling = false;
  private running = false;
  /** The running query will be started again, so whatever it gives now is discarded. */
  unwinding = false;
  private nesting = 0;
  private readList = 0;
  private readLists = 0;
  private shouldPause: (() => boolean) | undefined;
  private replayedCycle: object | undefined;

  constructor(
    private readonly context: Context,
    private readonly onStale: (query: Query<Context, unknown>, key: string) => void,
    private readonly lender?: Engine<Context>,
    /** Its inputs will not change and nothing will borrow from it, so it need not note what is read. */
    private readonly fixed = false,
  ) {
    if (lender?.fixed) throw new Error('A fixed state cannot be forked.');
  }

  get<Value>(query: Query<Context, Value>, key = ''): Value {
    return this.read(this.shelfOf(query), key);
  }

  /** The same, for a caller that keeps the query's shelf. */
  read<Value>(shelf: Shelf<Context, Value>, key: string): Value {
    if (this.held.length > 0) this.settle();
    const cell = shelf.findOrAdd(key);
    if (cell.state !== 'fresh' || this.unwinding) {
      this.pull(cell);
      if (cell.visit && !cell.visit.finished) throw new Error(`The query for "${key}" depends on itself.`);
    }
    if (!this.fixed) this.record(cell, undefined, cell.value);
    if (cell.failed) throw (cell.value as Failure).error;
    return cell.value as Value;
  }

  shelfOf<Value>(query: Query<Context, Value>): Shelf<Context, Value> {
    let shelf = this.shelves.get(query);
    if (!shelf) this.shelves.set(query, (shelf = new Shelf<Context>(query)));
    return shelf as Shelf<Context, Value>;
  }

  /** One piece of a result; see `Query.part`. */
  part<Value>(query: Query<Context, Value>, key: string, name: string): unknown {
    return this.readPart(this.shelfOf(query), key, name);
  }

  readPart(shelf: Shelf<Context>, key: string, name: string): unknown {
    if (this.held.length > 0) this.settle();
    const cell = shelf.findOrAdd(key);
    this.pull(cell);
    const inCycle = this.running ? cell.visit !== undefined : cell.cycle && cell.cycle === this.replayedCycle;
    const seen = inCycle ? IN_CYCLE : pieceOf(cell, name);
    this.record(cell, name, seen);
    return unwrap(seen);
  }

  /** Works towards a result until told to pause. The next call goes on from there, unless something came between. */
  advance(query: Query<Context, unknown>, key: string, shouldPause: () => boolean): boolean {
    this.settle();
    const cell = this.cellOf(query, key);
    if (cell.state === 'fresh') return true;
    if (this.active[0] !== cell) this.restartFrom(cell);
    this.drive(shouldPause);
    return this.active.length === 0;
  }

  /** Runs `work` outside the engine, seeing what the query saw. */
  replay<Result>(query: Query<Context, unknown>, key: string, work: () => Result): Result {
    this.get(query, key);
    this.replayedCycle = this.cellOf(query, key).cycle;
    try {
      return work();
    } finally {
      this.replayedCycle = undefined;
    }
  }

  invalidate(query: Query<Context, unknown>, key = ''): void {
    const changed = this.shelves.get(query)?.find(key);
    if (!changed) return;
    if (this.fixed) throw new Error(`A fixed state cannot change, but "${key}" did.`);
    this.abandon();
    changed.state = 'dirty';
    if (query.watched) this.onStale(query, key);
    this.markReaders(changed, false);
  }

  /** Carries changes past the barriers that they stopped at. Every read does this first; so must a user of `onStale`. */
  settle(): void {
    if (this.held.length === 0 || this.running || this.settling) return;
    this.settling = true;
    try {
      // One that was worked out from a later one's old value is held again when that one turns out to have changed.
      for (const { cell, value } of this.held) {
        if (!cell.firstReader) continue;
        this.pull(cell);
        if (cell.value !== value) this.markReaders(cell, true);
      }
      this.held.length = 0;
    } finally {
      this.settling = false;
    }
  }

  /** Where the new value is known, a reader of a piece that is the same in it is left alone. */
  private markReaders(changed: Cell<Context>, isKnown: boolean): void {
    const pending = [changed];
    for (let cell = pending.pop(); cell; cell = pending.pop()) {
      for (let edge = cell.firstReader; edge; edge = edge.next) {
        const { reader } = edge;
        if (reader.state !== 'fresh' || (isKnown && cell === changed && hasSamePiece(edge))) continue;
        reader.state = 'stale';
        if (reader.query.watched) this.onStale(reader.query, reader.key);
        if (reader.query.barrier) this.held.push({ cell: reader, value: reader.value });
        else pending.push(reader);
      }
    }
  }

  /** Drops a watched result that nothing reads, and all that only it needed. */
  forget(query: Query<Context, unknown>, key: string): void {
    const cell = this.shelves.get(query)?.find(key);
    if (!cell || cell.firstReader) return;
    this.abandon();
    this.remove(cell);
    this.sweep();
  }

  private cellOf(query: Query<Context, unknown>, key: string): Cell<Context> {
    return this.shelfOf(query).findOrAdd(key);
  }

  private innermost(): Cell<Context> | undefined {
    const { active } = this;
    return active.length > 0 ? active[active.length - 1] : undefined;
  }

  /** Brings a cell up to date, or finds that it is in a cycle with the cell that asks. */
  private pull(cell: Cell<Context>): void {
    if (this.unwinding) throw UNWIND;
    if (cell.state === 'fresh') return;
    if (!this.running) {
      this.restartFrom(cell);
      this.drive(undefined);
      return;
    }
    const asker = this.innermost()?.visit;
    if (!cell.visit) {
      this.enter(cell);
      if (cell.query.chained && (this.nesting >= MAX_NESTING || this.shouldPause?.())) {
        this.unwinding = true;
        throw UNWIND;
      }
      this.evaluate(cell);
    }
    if (asker && cell.visit) {
      asker.low = Math.min(asker.low, cell.visit.low);
      asker.inCycle = true;
    }
  }

  private restartFrom(cell: Cell<Context>): void {
    this.abandon();
    this.enter(cell);
  }

  /** Evaluates the active cells from the innermost out. One that was unwound starts again, and finds its reads ready. */
  private drive(shouldPause: (() => boolean) | undefined): void {
    this.running = true;
    this.shouldPause = shouldPause;
    try {
      for (let cell = this.innermost(); cell; cell = this.innermost()) {
        this.nesting = 0;
        try {
          this.evaluate(cell);
        } catch (error) {
          if (!this.unwinding) throw error;
          this.unwinding = false;
        }
        if (this.active.length > 0 && shouldPause?.()) return;
      }
      this.sweep();
    } finally {
      this.running = false;
    }
  }

  private enter(cell: Cell<Context>): void {
    const index = this.open.length;
    cell.visit = { index, low: index, inCycle: false, finished: false, reads: undefined };
    this.open.push(cell);
    this.active.push(cell);
  }

  private evaluate(cell: Cell<Context>): void {
    const { visit, query } = cell;
    if (!visit) return;
    const outerList = this.readList;
    if (query.chained) this.nesting++;
    if (cell.state === 'dirty' || cell.cycle || !this.stillHolds(cell)) {
      const value = this.borrow(cell, visit) ?? this.compute(cell, visit);
      if (!isSame(query, cell.value, value.result)) cell.value = value.result;
      cell.failed = cell.value instanceof Failure;
      if (!this.fixed) cell.setEdges(visit.reads ?? NONE, this.orphans);
    }
    if (query.chained) this.nesting--;
    this.readList = outerList;
    this.leave(visit);
  }

  private stillHolds(cell: Cell<Context>): boolean {
    for (const edge of cell.edges) {
      const current = this.reread(edge.source, edge);
      if (current === CHANGED) return false;
      // An equal copy of a piece would otherwise keep the old one alive.
      edge.seen = current;
    }
    return true;
  }

  /** Makes a past read again. Gives `CHANGED` unless it has the same result. */
  private reread(source: Cell<Context>, { part, seen }: Edge<Context>): unknown {
    this.pull(source);
    if (source.visit) return CHANGED;
    if (part === undefined) return isSame(source.query, seen, source.value) ? source.value : CHANGED;
    const piece = pieceOf(source, part);
    return deepEqual(seen, piece) ? piece : CHANGED;
  }

  private borrow(cell: Cell<Context>, visit: Visit<Context>): { result: unknown } | undefined {
    const theirs = this.lender?.shelves.get(cell.query)?.find(cell.key);
    if (!theirs || cell.query.input || theirs.state === 'dirty' || theirs.cycle || theirs.visit) return undefined;
    this.startReads(visit);
    for (const edge of theirs.edges) {
      const source = this.cellOf(edge.source.query, edge.source.key);
      const current = this.reread(source, edge);
      if (current === CHANGED) return undefined;
      this.record(source, edge.part, current);
    }
    return { result: theirs.value };
  }

  private compute(cell: Cell<Context>, visit: Visit<Context>): { result: unknown } {
    this.startReads(visit);
    let result: unknown;
    try {
      result = cell.query.compute(this.context, cell.key);
    } catch (error) {
      result = new Failure(error);
    }
    // Checked here, since a query may have caught the signal and gone on.
    if (this.unwinding) throw UNWIND;
    // The call stack overflowed inside the engine, which left cells half evaluated.
    if (this.innermost() !== cell) this.dropAbove(cell);
    return { result };
  }

  private dropAbove(cell: Cell<Context>): void {
    const [first] = this.active.splice(this.active.lastIndexOf(cell) + 1);
    if (first?.visit) reset(this.open.splice(first.visit.index));
  }

  private startReads(visit: Visit<Context>): void {
    visit.reads = undefined;
    this.readList = ++this.readLists;
  }

  private record(source: Cell<Context>, part: string | undefined, seen: unknown): void {
    const reader = this.running && !this.fixed ? this.innermost() : undefined;
    if (!reader?.visit) return;
    if (source.lastReadIn === this.readList && source.lastPartRead === part) return;
    source.lastReadIn = this.readList;
    source.lastPartRead = part;
    (reader.visit.reads ??= []).push({ source, reader, part, seen, previous: undefined, next: undefined });
  }

  private leave(visit: Visit<Context>): void {
    this.active.pop();
    visit.finished = true;
    if (visit.low < visit.index) return;
    const cycle = visit.inCycle || this.open.length > visit.index + 1 ? {} : undefined;
    while (this.open.length > visit.index) {
      const member = this.open.pop();
      if (!member) break;
      member.state = 'fresh';
      member.visit = undefined;
      member.cycle = cycle;
    }
  }

  /** Gives up work that was paused. */
  private abandon(): void {
    if (this.open.length === 0) return;
    this.active.length = 0;
    reset(this.open.splice(0));
  }

  private sweep(): void {
    for (let cell = this.orphans.pop(); cell; cell = this.orphans.pop()) {
      if (!cell.firstReader && !cell.query.watched) this.remove(cell);
    }
  }

  private remove(cell: Cell<Context>): void {
    this.shelves.get(cell.query)?.remove(cell);
    cell.setEdges([], this.orphans);
  }
}

function reset<Context>(cells: readonly Cell<Context>[]): void {
  for (const cell of cells) {
    if (cell.visit?.finished) cell.state = 'dirty';
    cell.visit = undefined;
  }
}

function isSame<Context>(query: Query<Context, unknown>, left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (left === undefined || right === undefined || left instanceof Failure || right instanceof Failure) return false;
  return query.same?.(left, right) ?? false;
}

function hasSamePiece<Context>({ source, part, seen }: Edge<Context>): boolean {
  return part !== undefined && deepEqual(seen, pieceOf(source, part));
}

function pieceOf<Context>({ query, value }: Cell<Context>, name: string): unknown {
  return value instanceof Failure ? value : query.part?.(value, name);
}

function unwrap(value: unknown): unknown {
  if (value instanceof Failure) throw value.error;
  return value;
}
