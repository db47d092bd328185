import type { DbtHost, NodeAddress } from '../dbt';
import type { DialectName } from '../dialect/dialect';
import type { Graph } from '../graph';
import type { AssetId, RelationAddress } from '../model/asset';
import type { Contribution } from '../model/flow';
import type { Snapshot } from '../model/snapshot';
import { configReading } from './config/queries';
import type { Config } from './config/types';
import { createDbtHost } from './dbt/host';
import { dbtRoots, nodeOfAsset } from './dbt/projects';
import type { Declarations } from './declared/types';
import { Files, sameText } from './files';
import { eventPaths } from './imports';
import { Indexer } from './indexer';
import { Engine } from './memo/engine';
import { deepEqual } from './memo/equal';
import { migrationPosition } from './names/migrations';
import { definitionsNamed, NameIndex } from './names/name-index';
import { productionAddress } from './names/resolve';
import type { Supposition } from './names/supposition';
import { contributionInput, outsideQuery } from './outside';
import { ancestorsOf } from './paths';
import { allProblems, problemsOfFile, settingsProblems } from './problems';
import {
  contentInput,
  folderInput,
  isListedInput,
  listingInput,
  pickedDialectsInput,
  settingInput,
  type State,
} from './state';
import { summaryQuery } from './summary';
import { dialectOf, Trees } from './trees';
import type {
  DialectChoice,
  FileAnalysis,
  FileContent,
  FileProblem,
  FileSource,
  FileSummary,
  IndexProgress,
  WorkspaceProblem,
  WorkspaceSettings,
} from './types';
import type { Analysed } from './units/unit';
import { textOf } from './units/scripts';
import { snapshotsOf } from './warehouse/snapshots';

export interface WorkspaceOptions {
  /** A scheduler calls `step`, and until it is done a file is analysed against what has been indexed so far. */
  readonly background?: boolean;
  /** No file or setting will change, and no fork will be made, which saves noting what each result depends on. */
  readonly fixed?: boolean;
  /** Nothing but lineage will be asked of it, so dbt nodes go without descriptions, tags and what only impact reads. */
  readonly lineageOnly?: boolean;
  /** Sees most closed files' trees as they are analysed, before they are dropped. Forks share it. */
  readonly onAnalysis?: (analysis: FileAnalysis) => void;
}

interface ForkOptions extends Pick<WorkspaceOptions, 'fixed'> {
  /** Keep the unsaved buffers, as if they had been saved. */
  readonly buffers?: boolean;
  readonly suppose?: Supposition;
}

class WorkspaceState implements State {
  readonly engine: Engine<State>;
  readonly dbt = createDbtHost(this, 'dbt');
  readonly productionDbt = createDbtHost(this, 'productionDbt');
  readonly names = new NameIndex();
  readonly contributions = new Map<string, Contribution>();
  readonly indexer = new Indexer(this, () => this.trees.report());
  readonly pickedDialects = new Map<string, DialectName>();
  readonly trees: Trees;
  readonly lineageOnly: boolean;
  readonly stats = { analysed: 0 };

  constructor(
    readonly files: Files,
    public settings: WorkspaceSettings,
    { onAnalysis, fixed, lineageOnly = false }: WorkspaceOptions,
    lender?: WorkspaceState,
    readonly supposition: Supposition | undefined = undefined,
  ) {
    this.trees = new Trees(this, onAnalysis);
    this.lineageOnly = lineageOnly;
    this.engine = new Engine<State>(this, (query, key) => this.indexer.markStale(query, key), lender?.engine, fixed);
  }

  analysed(path: string, unit: string, analysed: Analysed): void {
    this.stats.analysed++;
    this.trees.offer(path, unit, analysed);
  }
}

/** One state of a folder of SQL: its files, its unsaved buffers, and all that is worked out from them on demand. */
export class Workspace {
  /** Counts the changes to its files and settings. */
  revision = 0;
  private readonly state: WorkspaceState;
  private readonly background: boolean;
  /** Pairs of summaries that have been compared with another state's. */
  private readonly compared = new WeakMap<FileSummary, { other: WeakRef<FileSummary>; same: boolean }>();

  constructor(source: FileSource | WorkspaceState, settings: WorkspaceSettings = {}, options: WorkspaceOptions = {}) {
    this.state = source instanceof WorkspaceState ? source : new WorkspaceState(Files.of(source), settings, options);
    this.background = options.background ?? false;
  }

  get settings(): WorkspaceSettings {
    return this.state.settings;
  }

  /** `analysed` counts the files and dbt nodes that were analysed, as opposed to remembered or borrowed. */
  get stats(): { readonly analysed: number } {
    return this.state.stats;
  }

  /** For calling the functions of src/dbt, whose results are then remembered here. */
  get dbt(): DbtHost {
    this.outline();
    return this.state.dbt;
  }

  configure(settings: WorkspaceSettings): void {
    const before: Record<string, unknown> = { ...this.state.settings };
    const after: Record<string, unknown> = { ...settings };
    this.state.settings = settings;
    this.revision++;
    for (const name of Object.keys({ ...before, ...after })) {
      if (!deepEqual(before[name], after[name])) this.state.engine.invalidate(settingInput, name);
    }
  }

  setBuffer(path: string, text: string): void {
    this.change(path, () => this.state.files.setBuffer(path, text));
  }

  closeBuffer(path: string): void {
    this.change(path, () => this.state.files.setBuffer(path, undefined));
    this.setDialect(path, undefined);
    this.state.trees.release(path);
    if (!this.state.indexer.has(path)) this.state.engine.forget(summaryQuery, path);
  }

  /** The user's choice for one open file, which outranks everything else. */
  setDialect(path: string, dialect: DialectName | undefined): void {
    const { pickedDialects, engine } = this.state;
    if (pickedDialects.get(path) === dialect) return;
    if (dialect) pickedDialects.set(path, dialect);
    else pickedDialects.delete(path);
    this.revision++;
    engine.invalidate(pickedDialectsInput);
  }

  /** Says that a file on disk was made, changed or deleted. An ignored file is not `listed`. */
  setFile(path: string, content: FileContent | undefined, listed = true): void {
    this.change(path, () => this.state.files.setSaved(path, content, listed));
  }

  /** Adds, replaces or removes lineage from outside the code. Its assets that have a `relation` join the code's. */
  contribute(id: string, contribution: Contribution | undefined): void {
    if (contribution) this.state.contributions.set(id, contribution);
    else this.state.contributions.delete(id);
    this.revision++;
    this.state.engine.invalidate(contributionInput, id);
    this.state.indexer.markStale(outsideQuery, id);
  }

  openFiles(): string[] {
    return this.state.files.openPaths();
  }

  /** The files that have lineage, sorted. */
  files(): readonly string[] {
    return this.state.indexer.paths();
  }

  text(path: string): string | undefined {
    return textOf(this.state, path);
  }

  /** An object that two states share for as long as neither changes the file. Asking reads nothing. */
  version(path: string): object | undefined {
    return this.state.files.content(path);
  }

  analysis(path: string): FileAnalysis | undefined {
    this.outline(path);
    const analysis = this.state.trees.analysis(path);
    this.state.trees.report();
    return analysis;
  }

  summary(path: string): FileSummary | undefined {
    this.outline(path);
    const summary = this.state.engine.get(summaryQuery, path);
    this.state.trees.report();
    return summary;
  }

  /** Those of all files, in order of path, after finishing whatever indexing remains. */
  summaries(): FileSummary[] {
    this.index();
    const { summaries } = this.state.indexer;
    return this.files()
      .map((path) => summaries.get(path))
      .filter((summary) => summary !== undefined);
  }

  isMigration(path: string): boolean {
    return migrationPosition(this.state, path) !== undefined;
  }

  /** Whether two files are migrations of one sequence, in this order. */
  runsBefore(earlier: string, later: string): boolean {
    const second = migrationPosition(this.state, later);
    const first = second && migrationPosition(this.state, earlier);
    return first !== undefined && first.sequence === second?.sequence && first.order < second.order;
  }

  dialectOf(path: string): DialectChoice {
    return dialectOf(this.state, path);
  }

  /** Indexes until told to yield, open files first, and says whether work remains. */
  step(shouldYield?: () => boolean): boolean {
    this.outline();
    const remains = this.state.indexer.step(shouldYield);
    this.state.indexer.graph();
    return remains;
  }

  progress(): IndexProgress {
    return this.state.indexer.progress();
  }

  /** The whole graph, after finishing whatever indexing remains. */
  graph(): Graph {
    this.index();
    return this.state.indexer.graph();
  }

  /** The graph as far as it is indexed, which takes in the open files and all that is upstream of them. */
  graphSoFar(): Graph {
    this.outline();
    this.state.indexer.publishUpstream(this.openFiles());
    return this.state.indexer.graph();
  }

  problems(): WorkspaceProblem[] {
    this.graph();
    return allProblems(this.state, this.state.indexer);
  }

  problemsIn(path: string): FileProblem[] {
    this.outline(path);
    return problemsOfFile(this.state, this.state.indexer, path);
  }

  /** The problems of headwater.yml, the schema file and the snapshots, which need no indexing. */
  settingsProblems(): WorkspaceProblem[] {
    return settingsProblems(this.state);
  }

  config(): Config {
    return configReading(this.state).config;
  }

  /** The `assets` and `tags` of headwater.yml, as they resolve once all is indexed. */
  declarations(): Declarations {
    this.graph();
    return this.state.indexer.declarer.current;
  }

  dbtRoots(): readonly string[] {
    return dbtRoots(this.state);
  }

  dbtNode(asset: AssetId): NodeAddress | undefined {
    return nodeOfAsset(this.state, asset);
  }

  /** The files of OpenLineage events that headwater.yml imports. */
  eventFiles(): readonly string[] {
    return eventPaths(this.state);
  }

  snapshots(): readonly Snapshot[] {
    return snapshotsOf(this.state);
  }

  /** Where an asset lives in production. A part that is not known, as with no dbt profile, is left out. */
  productionName(asset: AssetId): RelationAddress | undefined {
    const relation = this.graph().asset(asset)?.relation;
    if (!relation) return undefined;
    const { address = relation, node } =
      definitionsNamed(this.state, relation.name).find(({ id }) => id === asset) ?? {};
    const unknownSchema = node?.standIn && !node.source;
    return productionAddress(this.state, address, node) ?? (unknownSchema ? { name: address.name } : address);
  }

  /**
   * A second state: the saved files as they are now, with some replaced. It takes over each of this state's results
   * whose inputs are the same, so index this one first. Later changes to either state do not reach the other.
   */
  fork(
    files: ReadonlyMap<string, FileContent | undefined>,
    { buffers = false, suppose, fixed }: ForkOptions = {},
  ): Workspace {
    const { state } = this;
    const fork = new Workspace(
      new WorkspaceState(
        state.files.copy(buffers),
        state.settings,
        { onAnalysis: state.trees.listener, fixed, lineageOnly: state.lineageOnly },
        state,
        suppose,
      ),
    );
    for (const [path, dialect] of state.pickedDialects) fork.setDialect(path, dialect);
    for (const [id, contribution] of this.state.contributions) fork.contribute(id, contribution);
    for (const [path, content] of files) {
      const own = fork.state.files;
      const current = own.saved(path);
      if (!sameText(current, content)) own.setSaved(path, content, !current || own.isListed(path));
    }
    return fork;
  }

  /** The files whose text or summary is not the same in a fork, or in the state that this was forked from. Sorted. */
  differences(other: Workspace): string[] {
    this.index();
    other.index();
    const [mine, theirs] = [this.state, other.state];
    const touched = [...mine.files.touched(), ...theirs.files.touched()];
    const paths = new Set(touched.filter((path) => !sameText(mine.files.content(path), theirs.files.content(path))));
    for (const [path, summary] of mine.indexer.summaries) {
      if (!this.isSame(summary, theirs.indexer.summaries.get(path))) paths.add(path);
    }
    for (const path of theirs.indexer.summaries.keys()) if (!mine.indexer.summaries.has(path)) paths.add(path);
    return [...paths].sort();
  }

  private isSame(summary: FileSummary, other: FileSummary | undefined): boolean {
    if (!other || summary === other) return summary === other;
    const known = this.compared.get(summary);
    if (known?.other.deref() === other) return known.same;
    const same = deepEqual(summary, other);
    this.compared.set(summary, { other: new WeakRef(other), same });
    return same;
  }

  private index(): void {
    this.state.indexer.outline();
    this.state.indexer.step();
  }

  private outline(path?: string): void {
    const first = path === undefined ? this.openFiles() : [path, ...this.openFiles()];
    this.state.indexer.outline(this.background ? first : undefined);
  }

  private change(path: string, apply: () => void): void {
    const { files, engine } = this.state;
    const before = { content: files.peek(path), listed: files.isListed(path) };
    apply();
    const content = files.content(path);
    if (content && content === before.content && files.isListed(path) === before.listed) return;
    this.revision++;
    if (content !== before.content) engine.invalidate(contentInput, path);
    if (!content || !before.content) for (const folder of ancestorsOf(path)) engine.invalidate(folderInput, folder);
    if (files.isListed(path) === before.listed) return;
    engine.invalidate(isListedInput, path);
    engine.invalidate(listingInput);
  }
}
