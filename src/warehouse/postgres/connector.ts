import type { ConnectOptions, Connector, Source } from '../connector';
import { probe } from '../probe';
import { asText, asTexts, defined } from '../values';
import { describeRelations, describeRoutines, readDependencies, searchRelations } from './catalog';
import { postgresSettings } from './profiles';
import { PostgresSession } from './session';
import { readStatements, testStatements } from './statements';

const SESSION = 'select current_database() as database, current_user as role, current_schemas(false)::text[] as path';

export async function connectPostgres(name: string | undefined, options: ConnectOptions): Promise<Connector> {
  const settings = postgresSettings(name, options.user);
  const session = await PostgresSession.open(settings, options);
  const [row] = await session.query(SESSION, [], 'own').catch(async (error: unknown) => {
    await session.close();
    throw error;
  });
  const database = asText(row?.database) ?? settings.dbname;
  const role = asText(row?.role) ?? settings.user;
  const searchPath = asTexts(row?.path);
  const { catalog, dependencies, statements } = sourcesFor(role);
  const id = `postgres://${settings.host}:${settings.port}/${database}`;
  return {
    connection: defined({ id, platform: 'postgres', database, schema: searchPath[0] }),
    identity: `${role} on ${settings.host}:${settings.port}/${database}`,
    test: async () => [
      await probe(catalog, () => session.query('select from pg_class, pg_attribute, pg_proc limit 0')),
      await probe(dependencies, () => session.query('select from pg_depend, pg_rewrite limit 0')),
      await probe(statements, () => testStatements(session)),
    ],
    candidates: (table) =>
      (table.database ?? database) === database
        ? (table.schema ? [table.schema] : searchPath).map((schema) => [database, schema, table.name])
        : [],
    reader: (findings) => {
      const context = { session, findings, database, searchPath };
      return {
        describe: async (objects) => {
          await findings.read(catalog, objects, async () => {
            await describeRelations(context, objects);
            await describeRoutines(context, objects);
            return true;
          });
        },
        search: (names) => searchRelations(context, names),
        explore: async (anchors) => {
          const objects = anchors.map(({ object }) => object);
          await findings.read(dependencies, objects, () => readDependencies(context, dependencies, objects));
          await findings.read(statements, objects, () => readStatements(context, statements, objects));
        },
      };
    },
    close: () => session.close(),
  };
}

function sourcesFor(role: string): Record<'catalog' | 'dependencies' | 'statements', Source> {
  const grantee = `"${role.replaceAll('"', '""')}"`;
  return {
    catalog: {
      name: 'pg_catalog',
      gives: 'columns, comments, views and functions',
      compute: false,
      grant: `GRANT SELECT ON pg_catalog.pg_class, pg_catalog.pg_attribute, pg_catalog.pg_proc TO ${grantee};`,
    },
    dependencies: {
      name: 'pg_depend',
      gives: 'the views and functions that use a table',
      compute: false,
      grant: `GRANT SELECT ON pg_catalog.pg_depend, pg_catalog.pg_rewrite TO ${grantee};`,
    },
    statements: {
      name: 'pg_stat_statements',
      gives: 'the queries that people and jobs run',
      compute: false,
      grant: `GRANT pg_read_all_stats TO ${grantee};`,
    },
  };
}
