// One model of cards and edges serves every picture. It is plain JSON, and every string in it is drawn as text.

export type ViewKind = 'query' | 'script' | 'pipeline';

export interface View {
  readonly kind: ViewKind;
  /** Names what is pictured (file and statement, or anchor). Zoom, selection and folds are kept while it stays the same. */
  readonly key: string;
  readonly title: string;
  /** The document that a query or script view pictures. */
  readonly uri?: string;
  /** The name of the SQL dialect, for formatting expressions. */
  readonly dialect?: string;
  readonly cards: readonly Card[];
  readonly edges: readonly CardEdge[];
  /** The card that the picture is about: a query's result or a pipeline's anchor. */
  readonly anchor?: string;
  /** Every statement of the file, when it has several, and the index of the one that a query view pictures. */
  readonly statements?: readonly { readonly label: string; readonly location: ViewLocation }[];
  readonly statement?: number;
  /** Shown above the picture: cycles, a cut-off or lagging source, what could not be checked. */
  readonly notices?: readonly Notice[];
  /** About the whole view, such as lineage completeness. */
  readonly facts?: readonly Fact[];
  /** Why there are no cards, and what to do. */
  readonly empty?: Notice;
  /** Why the text cannot be trusted, such as a syntax error. The panel then keeps its last good picture, marked stale. */
  readonly broken?: string;
  /** Verdicts are filled in, and whatever has none is faded. */
  readonly impact?: boolean;
}

/** Kinds with an icon of their own. Any other string is drawn with a general icon, and named as given. */
export type CardKind =
  | 'table'
  | 'view'
  | 'temporary'
  | 'cte'
  | 'subquery'
  | 'branch'
  | 'set'
  | 'values'
  | 'function'
  | 'pivot'
  | 'result'
  | 'target'
  | 'gap'
  | 'statement'
  | 'model'
  | 'source'
  | 'seed'
  | 'snapshot'
  | 'analysis'
  | 'test'
  | 'exposure'
  | 'metric'
  | 'semantic_model'
  | 'query'
  | 'procedure'
  | 'api'
  | 'screen'
  | 'dashboard'
  | 'report'
  | 'notebook'
  | 'job'
  | 'pipeline'
  | 'ml_model'
  | 'file'
  | 'stage'
  | 'external'
  | (string & {});

export interface Card {
  /** Unique among the view's cards and columns, and stable across edits: built from names, never from offsets. */
  readonly id: string;
  readonly kind: CardKind;
  readonly name: string;
  /** A few quiet words beside the kind: a table's schema, `incremental`, `recursive`, `INSERT`, `UNION ALL`. */
  readonly detail?: string;
  /** The card in whose text this one stands: it is drawn nested in that owner, and folds into it. */
  readonly parent?: string;
  /** All of them, in order. The panel shortens long lists. */
  readonly columns: readonly CardColumn[];
  /** Columns that this card's own clauses use to choose rows. */
  readonly rowSources?: readonly ColumnSource[];
  readonly clauses?: readonly Clause[];
  readonly gaps?: readonly ViewGap[];
  /** An import CTE, `select * from x`, which can fold into its one source. */
  readonly imports?: boolean;
  /** All of its text. */
  readonly location?: ViewLocation;
  /** Its name where it is defined and wherever it is used. The first is what a click reveals, if there is any. */
  readonly mentions?: readonly ViewLocation[];
  /** Its SQL, for the details pane. */
  readonly sql?: string;
  /** The host can give a runnable query that ends at this card. */
  readonly copyable?: boolean;
  /** The asset that it stands for, on which a pipeline view can be anchored. */
  readonly asset?: string;
  /** The query that defines it, to step into. */
  readonly query?: { readonly uri: string; readonly statement?: number; readonly position?: ViewPosition };
  /** Direct neighbours that the view leaves out. */
  readonly more?: { readonly upstream: number; readonly downstream: number };
  /** A connected warehouse can be asked for its next hop. */
  readonly fetchable?: boolean;
  /** What the whole pipeline can be grouped by. */
  readonly folder?: string;
  readonly schema?: string;
  readonly metrics?: Metrics;
  readonly state?: 'masked' | 'dropped';
  readonly verdict?: ViewVerdict;
  readonly badges?: readonly Badge[];
  readonly facts?: readonly Fact[];
}

export interface Metrics {
  readonly upstream: number;
  readonly downstream: number;
  readonly depth: number;
  readonly score: number;
}

/** `source` is a column with nothing upstream of it; `constant` is computed from no column. */
export type Derivation = 'source' | 'copied' | 'renamed' | 'computed' | 'aggregated' | 'constant' | 'uncertain';

export interface CardColumn {
  /** Unique among the view's cards and columns, and stable across edits. */
  readonly id: string;
  readonly name: string;
  readonly derivation: Derivation;
  readonly type?: string;
  /** As written. Leave it out for a column that a star or a schema gives. */
  readonly expression?: string;
  /** One hop upstream. Those that name no column of the view are ignored. */
  readonly sources?: readonly ColumnSource[];
  readonly location?: ViewLocation;
  /** Where it is used: a cursor in one of these selects it. */
  readonly mentions?: readonly ViewLocation[];
  readonly verdict?: ViewVerdict;
  readonly badges?: readonly Badge[];
  readonly facts?: readonly Fact[];
}

export type ViewRole =
  'identity' | 'transformation' | 'aggregation' | 'conditional' | 'window' | 'filter' | 'join' | 'group' | 'sort';

export interface ColumnSource {
  /** A `CardColumn.id`. */
  readonly column: string;
  readonly role: ViewRole;
}

/** One use of a card by another. A card's edges come in the order of its FROM clause, and a self-join has two. */
export interface CardEdge {
  /** Unique in the view, and stable across edits. */
  readonly id: string;
  /** The upstream card. */
  readonly from: string;
  readonly to: string;
  /** `filter` only chooses rows, and is dashed. `value` is a subquery in a column. `flow` is for scripts and pipelines. */
  readonly use: 'from' | 'branch' | 'filter' | 'value' | 'flow';
  readonly alias?: string;
  readonly join?: Join;
  /** A word or two: `EXISTS`, `NOT IN`, `insert`. */
  readonly label?: string;
  /** It comes from the definition of a view. */
  readonly viewDependency?: boolean;
  readonly origin?: 'code' | 'warehouse' | 'both' | 'declared' | 'imported';
  readonly sql?: string;
  readonly location?: ViewLocation;
  readonly facts?: readonly Fact[];
}

export type JoinType = 'inner' | 'left' | 'right' | 'full' | 'cross' | 'semi' | 'anti' | 'lateral';

export interface Join {
  /** A comma join with keys in WHERE is `inner`. */
  readonly type: JoinType;
  /** One for each pair, such as `o.customer_id = c.id`; or the condition as written, when it has no pair. */
  readonly keys: readonly string[];
}

export interface Clause {
  readonly kind: 'where' | 'group' | 'having' | 'qualify' | 'distinct' | 'window' | 'order' | 'limit';
  /** Whole and without its keyword. Best without the join keys of a comma join, which the joins show. */
  readonly text: string;
  readonly location?: ViewLocation;
}

export interface ViewGap {
  readonly reason: string;
  readonly remedy?: string;
  readonly location?: ViewLocation;
}

/** `changed` is the edit itself; `rows` and `values` are what differs further down. */
export type ViewVerdict = 'changed' | 'breaks' | 'blocked' | 'rows' | 'values' | 'shape' | 'unknown';

export type Tone = 'info' | 'warning' | 'error';

/** A word on the card or column itself, such as a tag. */
export interface Badge {
  readonly text: string;
  readonly tooltip?: string;
  readonly tone?: Tone;
}

/** A line of the details pane: owner, comment, row count, last seen, query id. The value is ready to read. */
export interface Fact {
  readonly label: string;
  readonly value: string;
  /** An http or https address. */
  readonly url?: string;
  readonly location?: ViewLocation;
}

export interface Notice {
  readonly message: string;
  readonly tone?: Tone;
  readonly remedy?: string;
}

export interface ViewPosition {
  readonly line: number;
  readonly character: number;
}

/** The same shape as a location in the Language Server Protocol. */
export interface ViewLocation {
  readonly uri: string;
  readonly range: { readonly start: ViewPosition; readonly end: ViewPosition };
}
