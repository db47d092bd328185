import { isRelationKind } from '../../model/snapshot';
import type { ConnectOptions, Connector, SourceReport } from '../connector';
import { isRecoverable } from '../errors';
import { probe } from '../probe';
import { asName, asText, defined } from '../values';
import { Catalog } from './catalog';
import { readDependencies } from './dependencies';
import { History } from './history';
import { NativeLineage } from './lineage';
import { quoteName, quoteText } from './names';
import { snowflakeProfile } from './profiles';
import { SnowflakeSession } from './session';
import { driverOptions } from './sign-in';
import { sourcesFor, type Sources } from './sources';
import { readTags } from './tags';

// Context functions alone need no warehouse.
const SESSION = `select current_user() as user_name, current_role() as role_name, current_database() as database_name,
       current_schema() as schema_name, current_warehouse() as warehouse_name`;

export async function connectSnowflake(name: string | undefined, options: ConnectOptions): Promise<Connector> {
  const profile = snowflakeProfile(name, options.user);
  const session = await SnowflakeSession.open(await driverOptions(profile, options), options);
  const [row = {}] = await session.query(SESSION).catch(async (error: unknown) => {
    await session.close();
    throw error;
  });
  const [role = 'PUBLIC', database, schema, warehouse] = [
    row.role_name,
    row.database_name,
    row.schema_name,
    row.warehouse_name,
  ].map(asText);
  const sources = sourcesFor(role, database);
  return {
    connection: defined({ id: `snowflake:${profile.name}`, platform: 'snowflake', database, schema }),
    identity: `${asText(row.user_name)} as ${role} on ${profile.settings.account}, with ${warehouse ? `warehouse ${warehouse}` : 'no warehouse'}`,
    test: () => testSources(session, sources, warehouse !== undefined),
    candidates: (table) => {
      const parts = asName(table.database ?? database, table.schema ?? schema ?? 'PUBLIC', table.name);
      return parts ? [parts] : [];
    },
    reader: (findings, historyDays) => {
      const context = { session, findings, sources, historyDays };
      const [catalog, lineage, history] = [new Catalog(context), new NativeLineage(context), new History(context)];
      return {
        describe: (objects) => catalog.describe(objects.filter(({ kind }) => isRelationKind(kind))),
        search: (names) => catalog.search(database, names),
        explore: async (anchors) => {
          const named = anchors.map(({ object }) => object).filter((object) => object.name.length === 3);
          await lineage.read(anchors);
          // GET_LINEAGE leaves out tables that a view only joins or filters by, so these are read even when it works.
          await findings.read(sources.dependencies, named, () => readDependencies(context, named));
          await findings.read(sources.views, named, () => catalog.linkViewsNaming(named));
          await findings.read(sources.history, named, () => history.read(named));
        },
        finish: async (objects) => {
          const described = objects.filter(({ presence, columns }) => presence === 'present' && columns);
          await findings.read(sources.tags, described, () => readTags(context, described));
        },
      };
    },
    close: () => session.close(),
  };
}

async function testSources(
  session: SnowflakeSession,
  sources: Sources,
  hasWarehouse: boolean,
): Promise<SourceReport[]> {
  const sample = await sampleTable(session);
  const onSample = (attempt: (table: string[]) => Promise<unknown>) => (): Promise<unknown> =>
    sample ? attempt(sample) : Promise.resolve('This role sees no table to try it on.');
  const usage = 'snowflake.account_usage';
  const reports = [
    await probe(
      sources.catalog,
      onSample((table) => session.query(`show columns in table ${quoteName(table)}`)),
    ),
    await probe(
      sources.views,
      onSample((table) => session.query(`show views in schema ${quoteName(table.slice(0, 2))} limit 1`)),
    ),
    await probe(
      sources.lineage,
      onSample((table) =>
        session.compile(
          `select * from table(snowflake.core.get_lineage(${quoteText(quoteName(table))}, 'TABLE', 'UPSTREAM', 1))`,
        ),
      ),
    ),
    await probe(sources.dependencies, () => session.compile(`select 1 from ${usage}.object_dependencies`)),
    await probe(sources.history, () =>
      session.compile(`select 1 from ${usage}.access_history, ${usage}.query_history`),
    ),
    await probe(
      sources.tags,
      onSample((table) =>
        session.compile(
          `select * from table(${quoteName(table.slice(0, 1))}.information_schema.tag_references_all_columns(${quoteText(quoteName(table))}, 'table'))`,
        ),
      ),
    ),
  ];
  const reason = 'The session has no warehouse. Name one in the connection, and grant the role USAGE on it.';
  return reports.map((report) =>
    report.compute && report.state === 'readable' && !hasWarehouse
      ? { ...report, state: 'unavailable', reason }
      : report,
  );
}

async function sampleTable(session: SnowflakeSession): Promise<string[] | undefined> {
  const rows = await session.query('show terse tables limit 100').catch((error: unknown) => {
    if (isRecoverable(error)) return [];
    throw error;
  });
  // Shared databases, such as these, have no lineage.
  const row = rows.find(({ database_name: database }) => !/^SNOWFLAKE(_SAMPLE_DATA)?$/.test(asText(database) ?? ''));
  return row && asName(row.database_name, row.schema_name, row.name);
}
