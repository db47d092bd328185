import { isRelationKind } from '../../model/snapshot';
import type { Anchor, ConnectOptions, Connector, Source, SourceReport } from '../connector';
import { failedWith, isRecoverable } from '../errors';
import { probe } from '../probe';
import type { RestClient } from '../rest-client';
import type { Settings } from '../user-files';
import { asName, asRow, asText, defined, type Row } from '../values';
import { describeEntities, describeTables, searchTables, TABLES } from './catalog';
import { EXTERNAL_LINEAGE, readExternalLineage } from './external-lineage';
import { apiPath, lineageName } from './objects';
import { databricksProfile } from './profiles';
import { RestLineage, TABLE_LINEAGE } from './rest-lineage';
import { databricksClient } from './sign-in';
import { sourcesFor, type DatabricksContext, type Sources } from './sources';
import { chooseWarehouse, runStatement } from './statements';
import { readSystemLineage } from './system-lineage';
import { readTags, tagsPath } from './tags';
import { forgetOutdatedViewEdges } from './view-edges';

export async function connectDatabricks(name: string | undefined, options: ConnectOptions): Promise<Connector> {
  const { settings, name: profile } = databricksProfile(name, options.user);
  const client = databricksClient(profile, options);
  // A token with narrow scopes may not ask who it is.
  const me = await client.send('GET', '/api/2.0/preview/scim/v2/Me').catch((error: unknown): Row => {
    if (failedWith(error, 'denied')) return {};
    throw error;
  });
  const principal = asText(me.userName) ?? '<principal>';
  const database = settings.catalog ?? (await defaultCatalog(client));
  const schema = settings.schema ?? 'default';
  const sources = sourcesFor(principal, database);
  return {
    connection: defined({ id: `databricks:${profile}`, platform: 'databricks', database, schema }),
    identity: `${principal} on ${new URL(client.origin).host}`,
    test: () => testSources(client, settings, sources),
    candidates: (table) => {
      const parts = asName(table.database ?? database, table.schema ?? schema, table.name);
      // Such a name cannot exist in Unity Catalog, and would be read as another one.
      return parts && !parts.some((part) => /[./ ]/.test(part)) ? [parts.map((part) => part.toLowerCase())] : [];
    },
    reader: (findings, historyDays) => {
      let warehouse: Promise<string> | undefined;
      const query: DatabricksContext['query'] = async (sql, names) => {
        const parameters = [
          { name: 'names', value: JSON.stringify(names), type: 'STRING' },
          ...(sql.includes(':days') ? [{ name: 'days', value: String(historyDays), type: 'INT' }] : []),
        ];
        return runStatement(
          client,
          { warehouse: await (warehouse ??= chooseWarehouse(client, settings)), sql, parameters },
          options,
        );
      };
      const context = { client, findings, sources, query };
      const fallback = new RestLineage(context);
      return {
        describe: (objects) =>
          describeTables(
            context,
            objects.filter(({ kind }) => isRelationKind(kind)),
          ),
        search: (names) => searchTables(client, database, names),
        explore: (anchors) => explore(context, fallback, anchors),
        finish: async (objects) => {
          forgetOutdatedViewEdges(findings);
          await describeEntities(context, objects);
          await readTags(
            context,
            objects.filter(({ presence, columns }) => presence === 'present' && columns),
          );
        },
      };
    },
    close: () => Promise.resolve(),
  };
}

async function explore(context: DatabricksContext, fallback: RestLineage, anchors: readonly Anchor[]): Promise<void> {
  const { findings, sources } = context;
  const objects = anchors.map(({ object }) => object);
  const { hasTables, hasColumns } = await readSystemLineage(context, objects.filter(lineageName));
  const tables = anchors.filter(({ object }) => isRelationKind(object.kind));
  if (!hasTables || !hasColumns) {
    await findings.read(
      sources.restLineage,
      tables.map(({ object }) => object),
      () => fallback.read(tables),
    );
  } else {
    // The system tables supersede whatever the fallback once gave.
    findings.cover(sources.restLineage, objects);
  }
  await findings.read(sources.external, objects, () => readExternalLineage(context, objects));
}

async function defaultCatalog(client: RestClient): Promise<string | undefined> {
  const setting = await client
    .send('GET', '/api/2.0/settings/types/default_namespace_ws/names/default')
    .catch(orNothing);
  return (
    asText(asRow(setting.namespace).value) ??
    asText(
      (await client.send('GET', '/api/2.1/unity-catalog/current-metastore-assignment').catch(orNothing))
        .default_catalog_name,
    )
  );
}

function orNothing(error: unknown): Row {
  if (isRecoverable(error)) return {};
  throw error;
}

/** Without `include_browse`, the catalog gives a table only to those who may select from it, so no SQL need run. */
async function testSources(client: RestClient, settings: Settings, sources: Sources): Promise<SourceReport[]> {
  const systemTable = (source: Source): Promise<SourceReport> =>
    probe(source, async () => {
      await client.send('GET', apiPath(TABLES, [source.name]));
      await chooseWarehouse(client, settings);
    });
  const sample = 'system.information_schema.tables';
  const external = { 'object_info.table.name': sample, lineage_direction: 'DOWNSTREAM' };
  return [
    await probe(sources.catalog, () =>
      client.send('GET', apiPath(TABLES, [sample]), { query: { include_browse: 'true' } }),
    ),
    await probe(sources.tags, () => client.send('GET', tagsPath('tables', [sample]))),
    await systemTable(sources.tableLineage),
    await systemTable(sources.columnLineage),
    await systemTable(sources.history),
    await probe(sources.restLineage, () => client.send('GET', TABLE_LINEAGE, { query: { table_name: sample } })),
    await probe(sources.external, () => client.send('GET', EXTERNAL_LINEAGE, { query: external })),
  ];
}
