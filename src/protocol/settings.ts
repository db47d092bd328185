interface Switch {
  readonly enabled: boolean;
}

/** The editor's `headwater` section. An empty string or list means "not set". */
export interface Settings {
  /** A dialect's name, or `auto`. */
  readonly dialect: string;
  /** A JSON or DDL file that gives tables' columns, relative to the workspace folder. */
  readonly schema: string;
  readonly defaultDatabase: string;
  readonly defaultSchema: string;
  /** Globs. */
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly dbt: {
    readonly target: string;
    readonly profilesDir: string;
    readonly vars: Readonly<Record<string, unknown>>;
    /** Values for `env_var`. */
    readonly env: Readonly<Record<string, string>>;
  };
  /** `base` is a git ref; by default, the default branch. */
  readonly impact: Switch & { readonly base: string };
  readonly hover: Switch;
  readonly codeLens: Switch;
  readonly diagnostics: Switch;
  readonly rename: Switch;
}

export const SETTINGS_SECTION = 'headwater';

export const DEFAULT_SETTINGS: Settings = {
  dialect: 'auto',
  schema: '',
  defaultDatabase: '',
  defaultSchema: '',
  include: [],
  exclude: [],
  dbt: { target: '', profilesDir: '', vars: {}, env: {} },
  impact: { enabled: true, base: '' },
  hover: { enabled: true },
  codeLens: { enabled: true },
  diagnostics: { enabled: true },
  rename: { enabled: true },
};

/** All optional: a plain LSP client sends none. */
export interface InitializationOptions {
  /** False in a workspace that the user has not trusted. True when absent. */
  readonly trusted?: boolean;
  /** The client implements `COMMANDS`, so lenses and hovers may use them. */
  readonly commands?: boolean;
  /** For clients that do not answer `workspace/configuration`. */
  readonly settings?: unknown;
}
