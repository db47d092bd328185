import { Graph } from '../graph';
import type { Contribution } from '../model/flow';
import { Declarer } from './declared/declarer';
import { IMPORTED } from './imports';
import { lower } from './names/match';
import { createdInput, definitionsInput, type Definition } from './names/name-index';
import { outlineQuery } from './names/outline';
import { outsideQuery } from './outside';
import { isVirtual } from './paths';
import type { Query, State } from './state';
import { fileListQuery, isYaml, summaryQuery } from './summary';
import type { FileSummary, IndexProgress } from './types';
import { snapshotQuery } from './warehouse/contribution';
import { snapshotPaths } from './warehouse/snapshots';

const NEVER = (): boolean => false;

/**
 * Keeps the name index and the graph in step with the files. The engine says which results may have changed, and only
 * those are looked at again. Outlines come before summaries, since a summary needs to know who defines each name.
 */
export class Indexer {
  /** Each file's summary when it was last indexed. */
  readonly summaries = new Map<string, FileSummary>();
  readonly declarer = new Declarer();
  private readonly merged = new Graph();
  /** What the graph has yet to take in. A state whose graph nobody asks for never pays for one. */
  private readonly unmerged = new Map<string, Contribution | undefined>();
  private list: readonly string[] = [];
  private members: ReadonlySet<string> = new Set();
  private listIsStale = true;
  private snapshots: readonly string[] = [];
  private readonly pending = new Map<Query<unknown>, Set<string>>();
  private readonly outlines = this.queue(outlineQuery);
  private readonly files = this.queue(summaryQuery);
  private readonly warehouses = this.queue(snapshotQuery);
  private readonly imports = this.queue(outsideQuery).add(IMPORTED);

  constructor(
    private readonly state: State,
    private readonly afterFile: () => void,
  ) {}

  markStale(query: Query<unknown>, key: string): void {
    if (query === fileListQuery) this.listIsStale = true;
    else if (query === snapshotQuery || query === outsideQuery || this.members.has(key))
      this.pending.get(query)?.add(key);
  }

  graph(): Graph {
    for (const [id, contribution] of this.unmerged) this.merged.set(id, contribution);
    this.unmerged.clear();
    this.declarer.update(this.state, this.merged);
    return this.merged;
  }

  paths(): readonly string[] {
    this.state.engine.settle();
    if (this.listIsStale) this.relist();
    return this.list;
  }

  has(path: string): boolean {
    this.paths();
    return this.members.has(path);
  }

  progress(): IndexProgress {
    const total = this.paths().length;
    return { done: total - this.files.size, total };
  }

  /** Works until told to yield, and says whether work remains. */
  step(shouldYield: () => boolean = NEVER): boolean {
    const open = this.state.files.openPaths().filter((path) => this.has(path));
    this.outline(open);
    const finished =
      open.every((path) => !this.files.has(path) || this.publish(path, shouldYield)) &&
      drain(this.outlines, shouldYield, (path) => this.outline([path])) &&
      drain(this.files, shouldYield, (path) => this.publish(path, shouldYield)) &&
      drain(this.warehouses, shouldYield, (path) => this.merge(snapshotQuery, path, `snapshot:${path}`)) &&
      drain(this.imports, shouldYield, (id) => this.merge(outsideQuery, id, `outside:${id}`));
    return !finished;
  }

  /** Brings the outlines of some files, or of all, into the name index. */
  outline(paths?: readonly string[]): boolean {
    this.paths();
    for (const path of paths ?? this.outlines) {
      if (this.outlines.delete(path)) this.define(path, this.state.engine.get(outlineQuery, path));
    }
    return true;
  }

  /** Puts some files, and all that lies upstream of them, into the graph. */
  publishUpstream(paths: readonly string[]): void {
    const reached = new Set(paths);
    for (const path of reached) {
      if (this.files.size === 0) return;
      if (this.files.has(path)) this.publish(path, NEVER);
      const summary = this.members.has(path) ? this.summaries.get(path) : this.state.engine.get(summaryQuery, path);
      for (const upstream of summary?.upstreamFiles ?? []) reached.add(upstream);
    }
  }

  private queue(query: Query<unknown>): Set<string> {
    const keys = new Set<string>();
    this.pending.set(query, keys);
    return keys;
  }

  private relist(): void {
    const list = this.state.engine.get(fileListQuery);
    this.listIsStale = false;
    this.relistSnapshots();
    if (list === this.list) return;
    const before = this.members;
    this.list = list;
    this.members = new Set(list);
    // Tests and documentation are many, and nothing waits for them.
    const added = list.filter((path) => !before.has(path));
    for (const path of [...added.filter((each) => !isYaml(each)), ...added.filter(isYaml)]) {
      if (!isVirtual(path)) this.outlines.add(path);
      this.files.add(path);
    }
    for (const path of before) if (!this.members.has(path)) this.remove(path);
  }

  private relistSnapshots(): void {
    const snapshots = snapshotPaths(this.state);
    for (const path of snapshots) if (!this.snapshots.includes(path)) this.warehouses.add(path);
    this.snapshots = snapshots;
  }

  private remove(path: string): void {
    this.outlines.delete(path);
    this.files.delete(path);
    this.define(path, []);
    this.setSummary(path, undefined);
    this.state.engine.forget(outlineQuery, path);
    this.state.engine.forget(summaryQuery, path);
  }

  private define(path: string, definitions: readonly Definition[]): void {
    const { names, engine } = this.state;
    for (const { address, space, action, node } of names.update(path, definitions)) {
      engine.invalidate(definitionsInput, lower(address.name));
      if (action === 'create' && !node) engine.invalidate(createdInput, space);
    }
  }

  private publish(path: string, shouldYield: () => boolean): boolean {
    const { engine } = this.state;
    if (!engine.advance(summaryQuery, path, shouldYield)) return false;
    this.files.delete(path);
    this.setSummary(path, engine.get(summaryQuery, path));
    this.afterFile();
    return true;
  }

  private setSummary(path: string, summary: FileSummary | undefined): void {
    if (summary === this.summaries.get(path)) return;
    if (summary) this.summaries.set(path, summary);
    else this.summaries.delete(path);
    this.unmerged.set(`file:${path}`, summary);
  }

  private merge(query: Query<Contribution | undefined>, key: string, id: string): boolean {
    this.pending.get(query)?.delete(key);
    this.unmerged.set(id, this.state.engine.get(query, key));
    return true;
  }
}

/** `work` takes its key off the queue, unless it was paused. Says whether the queue is empty. */
function drain(keys: ReadonlySet<string>, shouldYield: () => boolean, work: (key: string) => boolean): boolean {
  for (const key of keys) {
    if (!work(key) || (keys.size > 0 && shouldYield())) return false;
  }
  return true;
}
