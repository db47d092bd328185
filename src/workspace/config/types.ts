import type { DialectName } from '../../dialect/dialect';
import type { OpenLineageConfig } from '../../openlineage';
import type { Problem } from '../../text/problem';
import type { Span } from '../../text/span';

export const CONFIG_VERSION = 1;
export const CONFIG_FILES = ['headwater.yml', 'headwater.yaml'] as const;

export interface FolderConfig {
  readonly dialect?: DialectName;
  readonly defaultDatabase?: string;
  readonly defaultSchema?: string;
  readonly migrations?: boolean;
}

export interface NameRule {
  readonly from: string;
  readonly to: string;
}

/** A break that is intended. */
export interface AcceptedBreak {
  readonly asset: string;
  readonly column?: string;
  /** Names or files. Without them, every consumer. */
  readonly consumers?: readonly string[];
  readonly reason: string;
}

/** `from` is a column of the upstream end, and `to` of the downstream end. */
export interface ColumnMapping {
  readonly from: string;
  readonly to?: string;
  readonly how?: 'copied' | 'transformed' | 'hashed' | 'aggregated' | 'filter';
}

export interface LinkEntry {
  readonly asset: string;
  readonly columns?: readonly (string | ColumnMapping)[];
}

/** Something that no parser sees. Without a `kind`, more about an asset that exists. */
export interface AssetEntry {
  readonly name: string;
  readonly kind?: string;
  readonly description?: string;
  readonly owner?: string;
  readonly link?: string;
  readonly properties?: Readonly<Record<string, unknown>>;
  readonly upstream?: readonly (string | LinkEntry)[];
  readonly downstream?: readonly (string | LinkEntry)[];
}

export interface TagEntry {
  readonly tag: string;
  readonly value?: string | boolean;
  readonly database?: string;
  readonly schema?: string;
  readonly asset?: string;
  readonly columns?: readonly string[];
}

/** The valid part of headwater.yml. To add a section, add it here and to media/headwater.schema.json. */
export interface Config extends Omit<FolderConfig, 'migrations'> {
  readonly version?: typeof CONFIG_VERSION;
  readonly schemaFile?: string;
  readonly accepted?: readonly AcceptedBreak[];
  readonly assets?: readonly AssetEntry[];
  readonly tags?: { readonly sensitive?: readonly string[]; readonly apply?: readonly TagEntry[] };
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly folders?: Readonly<Record<string, FolderConfig>>;
  /** Values for `${name}` in the SQL of application code. */
  readonly placeholders?: Readonly<Record<string, string>>;
  readonly openlineage?: OpenLineageConfig;
  readonly production?: { readonly target?: string; readonly names?: readonly NameRule[] };
}

export interface ConfigReading {
  readonly config: Config;
  readonly problems: readonly Problem[];
  /** Where each list, map and list item of `config` was written. */
  readonly spans: WeakMap<object, Span>;
}
