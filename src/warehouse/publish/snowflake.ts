import { joinName, splitName, UNKNOWN_HOST } from '../../openlineage';
import type { Dataset, DatasetName, OpenLineageExport, RunEvent } from '../../protocol';
import { batches } from '../collections';
import type { ConnectOptions } from '../connector';
import { WarehouseError } from '../errors';
import { accountUrl, snowflakeProfile, type SnowflakeProfile } from '../snowflake/profiles';
import { snowflakeClient } from '../snowflake/rest';
import { titleOf, type Plan, type Step } from './plan';

const PATH = '/api/v2/lineage/external-lineage';
/** Snowflake calls version 2 unsupported, and its samples cite this one. The events fit both. */
const SCHEMA_URL = 'https://openlineage.io/spec/1-0-0/OpenLineage.json#/definitions/RunEvent';
const MAX_NAME_LENGTH = 1000;
const MAX_EVENT_EDGES = 15_000;
const MAX_ACCOUNT_EDGES = 20_000;

/** A dataset's name as Snowflake takes it, or why it would refuse the whole event. */
type Naming = (dataset: DatasetName) => DatasetName | string;

interface Fitted {
  readonly title: string;
  readonly event?: RunEvent;
  readonly remarks: readonly string[];
}

/** The edges that have an end outside Snowflake. It records the others itself, and the account's allowance is small. */
export function snowflakePlan(name: string | undefined, lineage: OpenLineageExport, options: ConnectOptions): Plan {
  const profile = snowflakeProfile(name, options.user);
  const own = lineage.namespaces.snowflake;
  const naming = namingFor(profile, lineage);
  const fitted = lineage.events.flatMap((event) => {
    const [output] = event.outputs;
    const inputs = event.inputs.filter(
      ({ namespace, name }) => namespace !== output.namespace || (namespace !== own && name !== output.name),
    );
    return inputs.length > 0 ? [fit({ ...event, inputs }, naming)] : [];
  });
  const withColumns = fitted.reduce((sum, { event }) => sum + (event ? edgesOf(event) : 0), 0) <= MAX_ACCOUNT_EDGES;
  return {
    destination: accountUrl(profile.settings) + PATH,
    steps: stepsOf(fitted, withColumns),
    notes: [
      own
        ? 'Edges between Snowflake tables are not sent, since Snowflake records them itself.'
        : 'No table of this project is in the snowflake dialect, so all of them would be external nodes.',
      ...(withColumns
        ? []
        : ['Column lineage is left out, since it would pass the 20,000 edges that an account may hold.']),
    ],
    grant: "The user's default role needs: GRANT INGEST LINEAGE ON ACCOUNT TO ROLE <role>;",
    connect: () => snowflakeClient(name, options),
  };
}

function namingFor(profile: SnowflakeProfile, { namespaces }: OpenLineageExport): Naming {
  const home = (setting: string | undefined): string | undefined =>
    setting && (/^".*"$/.test(setting) ? setting.slice(1, -1) : setting.toUpperCase());
  return ({ namespace, name }) => {
    if (Math.max(namespace.length, name.length) > MAX_NAME_LENGTH)
      return `${name.slice(0, 60)}… has a name of over 1,000 characters.`;
    if (namespace !== namespaces.snowflake) return { namespace, name };
    const {
      database = home(profile.settings.database),
      schema = home(profile.settings.schema),
      ...table
    } = splitName(name);
    if (database && schema)
      return { namespace: accountNamespace(profile, namespace), name: joinName({ database, schema, ...table }) };
    return `${name} lacks a database or schema. Give the connection one, or set defaultDatabase and defaultSchema in headwater.yml.`;
  };
}

/** Snowflake matches only ORG-ACCOUNT, which a connection that uses an account locator does not tell. */
function accountNamespace({ name, settings: { account = '' } }: SnowflakeProfile, configured: string): string {
  const identifier = /^(\w+-[\w-]+)(?:\.privatelink)?$/i.exec(account)?.[1]?.toUpperCase();
  // A host name spells the underscores of an account's name as hyphens.
  const isSame = configured.toUpperCase().replaceAll('_', '-') === `SNOWFLAKE://${identifier?.replaceAll('_', '-')}`;
  if (identifier && !isSame) return `snowflake://${identifier}`;
  if (configured.startsWith('snowflake://') && configured !== `snowflake://${UNKNOWN_HOST}`) return configured;
  throw new WarehouseError(
    'configuration',
    `Snowflake names its tables by organization and account, and the connection "${name}" gives only a locator. Set openlineage.namespaces.snowflake in headwater.yml to snowflake://ORG-ACCOUNT.`,
  );
}

/** Keeps only what Snowflake reads, so no SQL text or description leaves the machine. */
function fit(event: RunEvent, naming: Naming): Fitted {
  const title = titleOf(event);
  const [given] = event.outputs;
  const output = naming(given);
  if (typeof output === 'string') return { title, remarks: [output] };
  const remarks: string[] = [];
  const renamed = new Map<string, DatasetName>();
  const keyOf = ({ namespace, name }: DatasetName): string => `${namespace}\0${name}`;
  const inputs = event.inputs.flatMap((input): Dataset[] => {
    const name = naming(input);
    if (typeof name === 'string') remarks.push(name);
    else renamed.set(keyOf(input), name);
    return typeof name === 'string' ? [] : [{ ...name, facets: { datasetType: input.facets.datasetType } }];
  });
  if (inputs.length === 0) return { title, remarks };
  const { datasetType, columnLineage: lineage } = given.facets;
  const fields = Object.entries(lineage?.fields ?? {}).flatMap(([column, { inputFields: all }]) => {
    const inputFields = all.flatMap((field) => {
      const name = field.field === '*' ? undefined : renamed.get(keyOf(field));
      return name ? [{ ...field, ...name }] : [];
    });
    return inputFields.length > 0 ? [[column, { inputFields }] as const] : [];
  });
  const columnLineage =
    lineage && fields.length > 0 ? { ...lineage, fields: Object.fromEntries(fields), dataset: undefined } : undefined;
  const job = { namespace: event.job.namespace, name: event.job.name.slice(0, MAX_NAME_LENGTH) };
  const outputs = [{ ...output, facets: { datasetType, columnLineage } }] as const;
  return { title, remarks, event: { ...event, schemaURL: SCHEMA_URL, job, inputs, outputs } };
}

function stepsOf(fitted: readonly Fitted[], withColumns: boolean): Step[] {
  let edges = 0;
  return fitted.flatMap(({ title, event, remarks }): Step[] => {
    if (!event) return [{ title, message: remarks.join(' ') }];
    const isLarge = edgesOf(event) > MAX_EVENT_EDGES;
    const said = [...remarks, ...(isLarge ? ['Sent without columns, since an event may hold 15,000 edges.'] : [])];
    return (withColumns && !isLarge ? [event] : tableEvents(event)).map((body) => {
      if ((edges += edgesOf(body)) > MAX_ACCOUNT_EDGES)
        return { title, message: 'It would pass the 20,000 edges that an account may hold.' };
      return {
        title,
        message: said.join(' ') || undefined,
        body,
        send: (client) => client.send('POST', PATH, { body, ignoreReply: true }),
      };
    });
  });
}

function tableEvents(event: RunEvent): RunEvent[] {
  const [output] = event.outputs;
  const outputs = [{ ...output, facets: { datasetType: output.facets.datasetType } }] as const;
  return batches(event.inputs, MAX_EVENT_EDGES).map((inputs) => ({ ...event, inputs, outputs }));
}

function edgesOf({ inputs, outputs: [output] }: RunEvent): number {
  return Object.values(output.facets.columnLineage?.fields ?? {}).reduce(
    (sum, { inputFields }) => sum + inputFields.length,
    inputs.length,
  );
}
