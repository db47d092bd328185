import { createHash } from 'node:crypto';
import { joinName, locationOf, splitName } from '../../openlineage';
import type { Dataset, DatasetName, OpenLineageExport, RunEvent } from '../../protocol';
import type { ConnectOptions } from '../connector';
import { EXTERNAL_LINEAGE } from '../databricks/external-lineage';
import { databricksProfile, type DatabricksProfile } from '../databricks/profiles';
import { databricksClient } from '../databricks/sign-in';
import { failedWith, WarehouseError } from '../errors';
import type { RestClient } from '../rest-client';
import { asRow, type Row } from '../values';
import type { Plan, Step } from './plan';

const EXTERNAL_METADATA = '/api/2.0/lineage-tracking/external-metadata';
/** Marks what Headwater registered, which is all that it ever changes. */
const MARK = { managed_by: 'headwater' };
/** By the scheme of a namespace. The list of system types is closed. */
const SYSTEM_TYPES = new Map(
  Object.entries({
    snowflake: 'SNOWFLAKE',
    postgres: 'POSTGRESQL',
    mysql: 'MYSQL',
    redshift: 'AMAZON_REDSHIFT',
    bigquery: 'GOOGLE_BIGQUERY',
    mssql: 'MICROSOFT_SQL_SERVER',
    kafka: 'KAFKA',
  }),
);

type End = { table: { name: string } } | { path: { url: string } } | { external_metadata: { name: string } };

/** Registers each outside asset as external metadata, then links it. Unity Catalog records its own tables' lineage. */
export function unityCatalogPlan(name: string | undefined, lineage: OpenLineageExport, options: ConnectOptions): Plan {
  const profile = databricksProfile(name, options.user);
  const own = new Set([lineage.namespaces.databricks, lineage.namespaces.spark, lineage.namespaces.hive]);
  const registrations = new Map<string, Step>();
  const registered = new Set<string>();
  const links: Step[] = [];
  for (const event of lineage.events) {
    const [output] = event.outputs;
    for (const input of event.inputs) {
      if ((own.has(input.namespace) && own.has(output.namespace)) || isSame(input, output)) continue;
      const title = `${output.name} ← ${input.name}`;
      const [source, target] = [input, output].map((end) =>
        own.has(end.namespace) ? tableEnd(end, profile) : outsideEnd(end),
      );
      if (!source || !target) {
        const message = `${(source ? output : input).name} has no three-part name in Unity Catalog. Give the profile a catalog and schema, or set defaultDatabase and defaultSchema in headwater.yml.`;
        links.push({ title, message });
        continue;
      }
      const needed = (
        [
          [source, input],
          [target, output],
        ] as const
      ).flatMap(([end, dataset]) => {
        if (!('external_metadata' in end)) return [];
        const { name } = end.external_metadata;
        registrations.set(name, registration(name, dataset, registered));
        return [name];
      });
      const body = { source, target, columns: columnsOf(event, input), properties: MARK };
      links.push({
        title,
        body,
        send: (client) =>
          link(
            client,
            body,
            needed.find((each) => !registered.has(each)),
          ),
      });
    }
  }
  return {
    destination: `Unity Catalog at ${profile.host}`,
    steps: [...registrations.values(), ...links],
    notes: [
      'Edges between Databricks tables are not sent, since Unity Catalog records them itself.',
      'Registering needs CREATE EXTERNAL METADATA on the metastore, and every user of the account can browse what is registered.',
    ],
    connect: () => databricksClient(name, options),
  };
}

function isSame(left: DatasetName, right: DatasetName): boolean {
  return left.namespace === right.namespace && left.name === right.name;
}

function tableEnd({ name }: Dataset, { settings }: DatabricksProfile): End | undefined {
  const { database = settings.catalog, schema = settings.schema, ...table } = splitName(name);
  return database && schema && database !== 'hive_metastore'
    ? { table: { name: joinName({ database, schema, ...table }) } }
    : undefined;
}

/** A securable's name may hold no space, dot or slash. The hash keeps apart the names that this makes alike. */
function outsideEnd(dataset: Dataset): End {
  const url = locationOf(dataset);
  if (url && /^(?:s3|abfss|gs):\/\//.test(url)) return { path: { url } };
  const hash = createHash('sha256').update(`${dataset.namespace}\0${dataset.name}`).digest('hex').slice(0, 8);
  const words = `${dataset.facets.datasetType.datasetType} ${dataset.name}`.toLowerCase().replace(/[^a-z\d]+/g, '_');
  return { external_metadata: { name: `${words.slice(0, 200).replace(/_$/, '')}_${hash}` } };
}

function registration(name: string, dataset: Dataset, registered: Set<string>): Step {
  const { datasetType, schema, documentation } = dataset.facets;
  const body = {
    name,
    system_type: SYSTEM_TYPES.get(dataset.namespace.replace(/:.*/s, '')) ?? 'OTHER',
    entity_type: datasetType.datasetType,
    description: documentation?.description ?? dataset.name,
    columns: schema?.fields.map((field) => field.name) ?? [],
    properties: { ...MARK, namespace: dataset.namespace, name: dataset.name },
  };
  const send = async (client: RestClient): Promise<void> => {
    const path = `${EXTERNAL_METADATA}/${name}`;
    const existing = await client.send('GET', path).catch((error: unknown) => {
      if (!failedWith(error, 'missing')) throw error;
    });
    if (existing && asRow(existing.properties).managed_by !== MARK.managed_by)
      throw new WarehouseError('failed', `${name} exists, and Headwater did not register it, so it was left as it is.`);
    const query = { update_mask: 'system_type,entity_type,description,columns,properties' };
    await (existing ? client.send('PATCH', path, { query, body }) : client.send('POST', EXTERNAL_METADATA, { body }));
    registered.add(name);
  };
  return { title: `Register ${dataset.name} as ${name}`, body, send };
}

async function link(client: RestClient, body: Row, unregistered: string | undefined): Promise<void> {
  if (unregistered) throw new WarehouseError('failed', `Not tried, since ${unregistered} could not be registered.`);
  try {
    await client.send('POST', EXTERNAL_LINEAGE, { body });
  } catch (error) {
    if (!failedWith(error, 'failed') || !/answered 409|already.exists/i.test(error.message)) throw error;
    await client.send('PATCH', EXTERNAL_LINEAGE, { query: { update_mask: 'columns' }, body });
  }
}

function columnsOf({ outputs: [output] }: RunEvent, input: DatasetName): { source: string; target: string }[] {
  return Object.entries(output.facets.columnLineage?.fields ?? {}).flatMap(([target, { inputFields }]) =>
    inputFields
      .filter((each) => isSame(each, input) && each.field !== '*')
      .map(({ field }) => ({ source: field, target })),
  );
}
