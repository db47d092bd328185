import type { Role } from '../model/role';
import type { Facet, Transformation } from '../protocol';

/** Ends in the version of the conventions that events follow. */
export const PRODUCER = 'urn:headwater:openlineage:1';
export const RUN_EVENT_SCHEMA = 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent';
/** The type of the symlink that holds the id of an asset that is no table. */
export const ASSET_LINK = 'HEADWATER_ASSET';

const FACET_VERSIONS = {
  ColumnLineageDatasetFacet: '1-2-0',
  DatasetTypeDatasetFacet: '1-0-1',
  DocumentationDatasetFacet: '1-1-0',
  JobTypeJobFacet: '2-0-4',
  SchemaDatasetFacet: '1-2-0',
  SQLJobFacet: '1-1-0',
  SymlinksDatasetFacet: '1-0-1',
} as const;

export const TRANSFORMATIONS: Readonly<Record<Role, Omit<Transformation, 'masking'>>> = {
  identity: { type: 'DIRECT', subtype: 'IDENTITY' },
  transformation: { type: 'DIRECT', subtype: 'TRANSFORMATION' },
  aggregation: { type: 'DIRECT', subtype: 'AGGREGATION' },
  conditional: { type: 'INDIRECT', subtype: 'CONDITIONAL' },
  window: { type: 'INDIRECT', subtype: 'WINDOW' },
  filter: { type: 'INDIRECT', subtype: 'FILTER' },
  join: { type: 'INDIRECT', subtype: 'JOIN' },
  group: { type: 'INDIRECT', subtype: 'GROUP_BY' },
  sort: { type: 'INDIRECT', subtype: 'SORT' },
};

export function facet<Body extends object>(name: keyof typeof FACET_VERSIONS, body: Body): Facet<Body> {
  const _schemaURL = `https://openlineage.io/spec/facets/${FACET_VERSIONS[name]}/${name}.json#/$defs/${name}`;
  return { _producer: PRODUCER, _schemaURL, ...body };
}
