/** The part of OpenLineage that Headwater writes. */
export interface RunEvent {
  readonly eventType: 'COMPLETE';
  readonly eventTime: string;
  readonly producer: string;
  readonly schemaURL: string;
  readonly run: { readonly runId: string };
  readonly job: DatasetName & { readonly facets?: Readonly<Record<string, Facet<object> | undefined>> };
  readonly inputs: readonly Dataset[];
  /** Always one, since consumers link every input to every output. */
  readonly outputs: readonly [Dataset];
}

export type Facet<Body> = Body & { readonly _producer: string; readonly _schemaURL: string };

export interface DatasetName {
  readonly namespace: string;
  readonly name: string;
}

export interface Dataset extends DatasetName {
  readonly facets: {
    readonly datasetType: Facet<{ readonly datasetType: string; readonly subType?: string }>;
    readonly schema?: Facet<{ readonly fields: readonly SchemaField[] }>;
    readonly documentation?: Facet<{ readonly description: string }>;
    readonly symlinks?: Facet<{ readonly identifiers: readonly (DatasetName & { readonly type: string })[] }>;
    readonly columnLineage?: Facet<ColumnLineage>;
  };
}

export interface SchemaField {
  readonly name: string;
  readonly type?: string;
  readonly description?: string;
}

export interface ColumnLineage {
  readonly fields: Readonly<Record<string, { readonly inputFields: readonly InputField[] }>>;
  /** The columns that decide which rows there are. */
  readonly dataset?: readonly InputField[];
}

export interface InputField extends DatasetName {
  readonly field: string;
  readonly transformations: readonly Transformation[];
}

export interface Transformation {
  readonly type: 'DIRECT' | 'INDIRECT';
  readonly subtype: string;
  readonly masking: boolean;
}

export interface OpenLineageParams {
  /** A file that tells which folder is meant. */
  readonly uri?: string;
  /** Where the events will be published. A warehouse is not told what it told us, nor of what it cannot name. */
  readonly connection?: string;
}

export interface OpenLineageExport {
  readonly events: readonly RunEvent[];
  /** The namespace of each dialect's tables. */
  readonly namespaces: Readonly<Record<string, string>>;
  /** What the reader should know, such as a namespace that is only a stand-in. */
  readonly notes: readonly string[];
}

export interface PublishRequest {
  /** An endpoint's URL, `openlineage` for the one in OPENLINEAGE_URL, `snowflake:NAME` or `databricks:PROFILE`. */
  readonly connection: string;
  readonly lineage: OpenLineageExport;
  readonly dryRun: boolean;
}

/** What `headwater publish --format json` prints. */
export interface PublishReport {
  readonly version: 1;
  readonly dryRun: boolean;
  /** The address that is sent to. Null in a dry run for which none is set. */
  readonly destination: string | null;
  readonly items: readonly PublishItem[];
  readonly notes: readonly string[];
}

export interface PublishItem {
  readonly title: string;
  /** `skipped` is left out by a rule of the destination, and `unsent` was not tried after an earlier failure. */
  readonly status: 'planned' | 'sent' | 'failed' | 'skipped' | 'unsent';
  readonly message?: string;
  /** In a dry run, the request's body. */
  readonly body?: unknown;
}

export function isWarehouseConnection(connection: string): boolean {
  return /^(?:snowflake|databricks)(?::|$)/i.test(connection);
}
