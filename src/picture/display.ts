/** The way in which data flows across the picture. */
export type Flow = 'right' | 'down';

/** The reader's choices of what to show. It is plain JSON, so that it survives a reload. */
export interface Display {
  /** Whether cards list their columns, unless `expanded` says otherwise. */
  readonly columns: boolean;
  readonly expanded: Readonly<Record<string, boolean>>;
  /** Cards whose long lists of columns are shown whole. */
  readonly unabridged: readonly string[];
  /** Whether subqueries are folded, unless `folded` says otherwise. `auto` folds only the depths of a crowded card. */
  readonly folds: 'auto' | 'all' | 'none';
  readonly folded: Readonly<Record<string, boolean>>;
  readonly foldImports: boolean;
  /** A column's path takes in the filters and joins that chose its rows. */
  readonly rowSources: boolean;
  /** While a column is chosen, only the cards that carry its value are drawn. */
  readonly pathOnly: boolean;
  readonly temporaryTables: boolean;
  readonly hiddenKinds: readonly string[];
  readonly viewsOnly: boolean;
  readonly groupBy: 'auto' | 'folder' | 'schema' | 'none';
  readonly openGroups: readonly string[];
}

export const defaultDisplay: Display = {
  columns: false,
  expanded: {},
  unabridged: [],
  folds: 'auto',
  folded: {},
  foldImports: true,
  rowSources: true,
  pathOnly: false,
  temporaryTables: true,
  hiddenKinds: [],
  viewsOnly: false,
  groupBy: 'auto',
  openGroups: [],
};

export interface Selection {
  readonly type: 'card' | 'column' | 'edge';
  readonly id: string;
}

/** Reads a choice by id. Ids come from people's SQL, so one may be `constructor`. */
export function choiceFor(choices: Readonly<Record<string, boolean>>, id: string): boolean | undefined {
  return Object.hasOwn(choices, id) ? choices[id] : undefined;
}
