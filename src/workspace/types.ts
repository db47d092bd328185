import type { NodeAddress, Rendering, Variant } from '../dbt';
import type { Dialect, DialectName } from '../dialect/dialect';
import type { Fault, ScriptLineage } from '../lineage/types';
import type { AssetId } from '../model/asset';
import type { Contribution, Flow } from '../model/flow';
import type { Script } from '../syntax/tree';
import type { Fragment } from '../text/fragment';
import type { Problem } from '../text/problem';
import type { Span } from '../text/span';

// A path is relative to the workspace's folder, with `/`. Any other path (absolute, `untitled:…`) is a file outside it,
// which can read the workspace's tables but teaches it nothing and is not in its graph.

/** One version of a file. A new version is a new object. */
export interface FileContent {
  /** In bytes, known without reading the file. */
  readonly size: number;
  /** Throws when the file cannot be read. */
  text(): string;
  /** The start of the text, enough for its first line. */
  head(): string;
}

/** Where files come from: a disk, or memory. */
export interface FileSource {
  /** The files to index, with ignored ones left out. */
  list(): Iterable<readonly [path: string, content: FileContent]>;
  /** A file that `list` may have left out: a dbt package's, a manifest, a snapshot, a schema file. */
  find(path: string): FileContent | undefined;
  /** Every file under a folder, ignored or not, as `folder/…`. */
  under(folder: string): readonly string[];
}

export interface WorkspaceSettings {
  /** From the setting or flag. */
  readonly dialect?: DialectName;
  /** The path of a JSON or DDL file that gives tables' columns. */
  readonly schemaFile?: string;
  readonly defaultDatabase?: string;
  readonly defaultSchema?: string;
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly vars?: Readonly<Record<string, unknown>>;
  readonly target?: string;
  /** What `env_var` may see. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** The text of the user's own profiles.yml. */
  readonly profiles?: string;
}

export interface DialectChoice {
  readonly dialect: Dialect;
  readonly origin: 'comment' | 'setting' | 'config' | 'sqlfluff' | 'dbt' | 'folder' | 'warehouse' | 'guess' | 'default';
  /** Completes "Chosen by …". */
  readonly reason: string;
}

/** `virtual` is SQL that a warehouse snapshot holds; `other` has no lineage of its own (macros, configuration). */
export type FileKind = 'sql' | 'dbt' | 'embedded' | 'virtual' | 'other';

/** A file with its trees. `Table.asset` is set on every table that is not temporary. */
export interface FileAnalysis {
  readonly path: string;
  readonly kind: FileKind;
  readonly text: string;
  readonly dialect: DialectChoice;
  /** The root of the dbt project that the file belongs to. */
  readonly dbtRoot?: string;
  readonly fragments: readonly AnalysedFragment[];
  /** The dbt nodes that the file defines. */
  readonly nodes: readonly AnalysedNode[];
  readonly summary: FileSummary;
}

export interface AnalysedFragment {
  readonly fragment: Fragment;
  readonly dialect: Dialect;
  readonly script: Script;
  readonly lineage: ScriptLineage;
  /** The asset that its bare queries feed: the dbt node, or the file as a consumer. */
  readonly asset: AssetId;
  readonly variant: Variant['kind'];
}

export interface AnalysedNode {
  readonly address: NodeAddress;
  readonly rendering: Rendering;
}

/** All that is kept of a closed file. Its spans are offsets into the file's text, and no other file depends on them. */
export interface FileSummary extends Contribution {
  readonly path: string;
  readonly kind: FileKind;
  readonly dialect: DialectName;
  readonly flows: readonly StatementSummary[];
  /** The files whose definitions it reads. */
  readonly upstreamFiles: readonly string[];
  /** Faults are not among them, except that a missing ref is both. */
  readonly problems: readonly FileProblem[];
  readonly faults: readonly FileFault[];
  /** A hash of the SQL that was analysed, which a macro or var can change while the file does not. */
  readonly fingerprint: number;
}

export interface StatementSummary extends Flow {
  readonly span: Span;
}

export interface FileProblem extends Problem {
  readonly line: number;
}

/** A proven reason why a statement would fail. */
export interface FileFault {
  readonly code: Fault['code'] | 'missing-ref';
  readonly message: string;
  readonly span: Span;
  readonly line: number;
  /** What the failing statement writes, or the consumer that it is. */
  readonly target: AssetId;
  /** The column, table or ref concerned. */
  readonly name?: string;
  /** The assets in which the name was sought, or whose columns were counted. */
  readonly assets: readonly AssetId[];
  /** It rests on a guess at a table, a branch or the order of scripts. Alone, it is no reason for an error. */
  readonly guessed?: boolean;
}

export interface WorkspaceProblem extends FileProblem {
  readonly file: string;
}

export interface IndexProgress {
  readonly done: number;
  readonly total: number;
}
