import type { DialectName } from '../dialect/dialect';
import type { Fragment } from '../text/fragment';
import type { Problem } from '../text/problem';
import type { Span } from '../text/span';
import type { NodeAddress } from './host';

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

export interface ProjectInfo {
  readonly name: string;
  readonly dialect: DialectName;
  readonly target: Target;
  /** The names of the profile's targets; empty without a profile. */
  readonly targets: readonly string[];
  /** The root project first, then its installed and local packages. */
  readonly packages: readonly { readonly name: string; readonly folder: string }[];
  /** Listed in packages.yml or dependencies.yml, and not installed. */
  readonly missingPackages: readonly string[];
  /** Every folder whose files belong to dbt (models, macros, tests, packages, target…), so are not plain SQL. */
  readonly folders: readonly string[];
}

export interface Target {
  readonly name: string;
  /** The adapter: `snowflake`, `postgres`… */
  readonly type: string;
  readonly database: string | undefined;
  readonly schema: string;
  /** Where the type came from. With anything but `profile`, the database and schema are stand-ins. */
  readonly origin: 'profile' | 'setting' | 'manifest' | 'guess';
}

export type NodeKind =
  | 'model'
  | 'source'
  | 'seed'
  | 'snapshot'
  | 'analysis'
  | 'test'
  | 'exposure'
  | 'semantic_model'
  | 'metric'
  | 'saved_query';

/** That a node exists, and where. It is known without rendering anything. */
export interface NodeEntry {
  /** dbt's unique id. */
  readonly id: string;
  readonly kind: NodeKind;
  /** As `ref` names it; for a source, the table's name. */
  readonly name: string;
  readonly package: string;
  /** The file that defines it, to which the spans of its rendering refer. */
  readonly file: string;
  /** The same file, from its package's folder. */
  readonly packagePath: string;
  /** `yaml` with the kind `test` is a generic test. */
  readonly language: 'sql' | 'python' | 'csv' | 'yaml';
  readonly sourceName?: string;
  readonly version?: string;
  /** Of a versioned model: whether a `ref` without a version means this one. */
  readonly latest?: boolean;
  /** Its package, folders and name, as dbt's configs and selectors use them. */
  readonly fqn: readonly string[];
}

export interface NamePart {
  readonly text: string;
  readonly quoted: boolean;
}

export interface RelationName {
  readonly database?: NamePart;
  readonly schema?: NamePart;
  readonly identifier: NamePart;
}

/** What other nodes need in order to refer to one. */
export interface NodeIdentity {
  readonly enabled: boolean;
  readonly materialized: string | undefined;
  /** Absent for what is never built: ephemeral models, analyses, tests, exposures and the semantic layer. */
  readonly relation: RelationName | undefined;
}

/** What people wrote about a node. It holds no spans; see `yamlMentions`. */
export interface NodeDetails {
  /** dbt_project.yml, property YAML and `config()`, merged. */
  readonly config: JsonObject;
  readonly description: string | undefined;
  readonly owners: readonly Owner[];
  readonly tags: readonly string[];
  readonly meta: JsonObject;
  /** As YAML lists them: a partial list unless `contract` is set. */
  readonly columns: readonly DeclaredColumn[];
  readonly contract: boolean;
  readonly incremental: Incremental | undefined;
  /** The YAML file that describes it. */
  readonly propertiesFile: string | undefined;
  readonly exposure?: { readonly type: string | undefined; readonly url: string | undefined };
  /** For a generic test: its name (`not_null`), and the column that it is attached to. */
  readonly test?: { readonly name: string; readonly column: string | undefined };
}

export interface Owner {
  readonly name: string | undefined;
  readonly email: string | undefined;
}

export interface DeclaredColumn {
  readonly name: string;
  readonly quoted: boolean;
  readonly type: string | undefined;
  readonly description: string | undefined;
  readonly tags: readonly string[];
  readonly meta: JsonObject;
}

export interface Incremental {
  /** `ignore` unless configured. */
  readonly onSchemaChange: string;
  readonly uniqueKey: readonly string[];
  readonly strategy: string | undefined;
  /** False when `full_refresh: false` forbids one. */
  readonly allowsFullRefresh: boolean;
}

/** A column that is known without any SQL. Its name records no quoting. */
export interface KnownColumn {
  readonly name: string;
  readonly type?: string;
}

export interface KnownColumns {
  readonly columns: readonly KnownColumn[];
  /** Why there may be more. Absent when the list is complete. */
  readonly open?: string;
}

/** A node as SQL. Every span is an offset into the node's file. */
export interface Rendering {
  /** The `full` one comes first. Empty for sources, seeds, Python models, exposures, metrics and saved queries. */
  readonly variants: readonly Variant[];
  /** Of all variants, without repeats. These give table lineage even where the SQL does not. */
  readonly references: readonly NodeReference[];
  /** The calls that it writes. `macroCallsOf` finds the macros among them. */
  readonly calls: () => readonly WrittenCall[];
  /** Columns that dbt adds after the query's own: a snapshot's `dbt_valid_from` and the like. */
  readonly addedColumns: readonly AddedColumn[];
  /** False when dbt may produce other SQL: there is a hole, a fault, or a branch that could not be decided. */
  readonly complete: boolean;
  readonly problems: readonly Problem[];
}

export interface WrittenCall {
  readonly callee: string;
  readonly span: Span;
}

export interface Variant {
  /**
   * `full`: the node's query, which gives its columns. `incremental`: the same when `is_incremental()` is true.
   * `uses`: a query that only shows which columns are read by a test, and whose
   * own columns mean nothing. `hook`: a pre- or post-hook's statements.
   */
  readonly kind: 'full' | 'incremental' | 'uses' | 'hook';
  /** The relation, as printed, when the query does nothing but name columns of it. */
  readonly plainReadOf?: string;
  readonly fragment: Fragment;
}

export interface NodeReference {
  /** `depends` is a metric's or saved query's use of another node by name. */
  readonly kind: 'ref' | 'source' | 'this' | 'depends';
  /** The call; for one inside a macro, the call of that macro. */
  readonly span: Span;
  /** As written: `['orders']`, `['shop', 'customers']`. */
  readonly names: readonly string[];
  readonly node: NodeAddress | undefined;
  /** Why there is no node. `missing` and `disabled` make dbt fail; `unavailable` is a package or project not at hand. */
  readonly failure?: 'missing' | 'disabled' | 'unavailable';
  /** With `disabled`: the node that it would be. A node that is itself disabled simply gets that one as `node`. */
  readonly disabledNode?: NodeAddress;
  /** The name that stands in the SQL, also on failure. For an ephemeral model it is `__dbt__cte__<name>` alone. */
  readonly relation: RelationName | undefined;
  readonly text: string;
  /** For a `depends`: the measures, dimensions or entities used, which are the semantic model's output columns. */
  readonly columns?: readonly string[];
}

export interface MacroCall {
  readonly span: Span;
  readonly name: string;
  /** Absent for dbt's built-in macros. */
  readonly definition: { readonly file: string; readonly span: Span } | undefined;
}

export interface AddedColumn {
  readonly name: string;
  readonly type: string;
  /** The query's columns that it is computed from. */
  readonly from: readonly string[];
}

/** The name of a node, or of one of its columns, in a YAML file. The span is the bare name, fit for renaming. */
export interface YamlMention {
  readonly span: Span;
  readonly node: string;
  readonly column?: string;
}

export interface FileProblem extends Problem {
  readonly file: string;
}
