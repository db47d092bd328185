import { inParallel } from '../collections';
import { failedWith, isRecoverable, messageOf } from '../errors';
import { addFacts, VIEW_ENTRY, type FoundObject } from '../findings';
import { asCount, asRow, asRows, asText, asTexts, asTime, defined, type Row } from '../values';
import type { RestClient } from '../rest-client';
import { allPages, apiPath, ENTITIES, kindOfTable, tableObject } from './objects';
import type { DatabricksContext } from './sources';

export const TABLES = '/api/2.1/unity-catalog/tables';

/** Titles are a nicety, and each costs a request. */
const MAX_TITLES = 300;

export async function describeTables(context: DatabricksContext, tables: readonly FoundObject[]): Promise<void> {
  const { client, findings, sources } = context;
  await findings.read(sources.catalog, tables, async () => {
    await inParallel(tables, async (table) => {
      try {
        recordTable(
          context,
          table,
          await client.send('GET', apiPath(TABLES, table.name), { query: { include_browse: 'true' } }),
        );
      } catch (error) {
        // A catalog of another workspace, or the Hive metastore, is missing here though its tables exist.
        const isElsewhere = table.name[0] === 'hive_metastore' || messageOf(error).includes('CATALOG_DOES_NOT_EXIST');
        if (failedWith(error, 'missing') && !isElsewhere) table.presence = 'dropped';
        else if (failedWith(error, 'missing', 'denied', 'failed')) findings.failure(sources.catalog, error, table);
        else throw error;
      }
    });
    return tables.filter(({ presence }) => presence !== undefined);
  });
}

export async function searchTables(
  client: RestClient,
  catalog: string | undefined,
  names: ReadonlySet<string>,
): Promise<string[][]> {
  const all = catalog
    ? await allPages(client, '/api/2.1/unity-catalog/table-summaries', 'tables', { catalog_name: catalog })
    : [];
  return all
    .map((table) => (asText(table.full_name) ?? '').split('.'))
    .filter(([, schema, name = '']) => names.has(name) && schema !== 'information_schema');
}

/** Asks for the titles of jobs, pipelines, dashboards and queries. One that is hidden keeps its id as its name. */
export async function describeEntities({ client }: DatabricksContext, objects: readonly FoundObject[]): Promise<void> {
  const titled = objects.filter(({ id, nativeKind = '' }) => id.startsWith('entity:') && ENTITIES[nativeKind]?.api);
  let isThrottled = false;
  await inParallel(titled.slice(0, MAX_TITLES), async (object) => {
    const [, type = '', id = ''] = object.id.split(':');
    try {
      const reply = isThrottled ? {} : await client.send('GET', `${ENTITIES[type]?.api}${encodeURIComponent(id)}`);
      const title = asText(reply.display_name) ?? asText(reply.name) ?? asText(asRow(reply.settings).name);
      if (title) Object.assign(object, { name: [title], presence: 'present' });
      addFacts(object, { owner: asText(reply.owner_user_name) ?? asText(reply.creator_user_name) });
    } catch (error) {
      if (!isRecoverable(error)) throw error;
      isThrottled ||= error.kind === 'throttled';
    }
  });
}

function recordTable({ client, findings, sources }: DatabricksContext, table: FoundObject, info: Row): void {
  table.presence = 'present';
  table.kind = kindOfTable(info.table_type);
  const columns = asRows(info.columns).sort((a, b) => (asCount(a.position) ?? 0) - (asCount(b.position) ?? 0));
  if (columns.length > 0) {
    table.columns = columns.map(({ name, type_text: type, comment }) =>
      defined({ name: asText(name) ?? '', type: asText(type), comment: asText(comment) }),
    );
    table.columnPolicies = new Map(
      columns.map(({ name, mask }) => [asText(name) ?? '', asTexts([asRow(mask).function_name])]),
    );
  }
  const sql = asText(info.view_definition);
  const properties = asRow(info.properties);
  // A metric view is defined in YAML.
  if (sql && table.kind !== 'semantic-view') {
    table.definition = {
      sql,
      database: asText(properties['view.catalogAndNamespace.part.0']) ?? table.name[0],
      schema: asText(properties['view.catalogAndNamespace.part.1']) ?? table.name[1],
    };
  }
  if (!sql && table.kind === 'view') {
    const message = `The definition of ${table.name.join('.')} is hidden from this principal.`;
    findings.notice('denied', sources.catalog.name, message, {
      remedy: 'Ask for SELECT on the view.',
      object: table.id,
    });
  }
  addFacts(table, {
    owner: asText(info.owner),
    comment: asText(info.comment),
    rowCount: asCount(properties['spark.sql.statistics.numRows']),
    createdAt: asTime(info.created_at),
    url: `${client.origin}/explore/data/${table.name.map(encodeURIComponent).join('/')}`,
    policies: asTexts([asRow(info.row_filter).function_name]),
  });
  for (const dependency of asRows(asRow(info.view_dependencies).dependencies)) {
    const name = asText(asRow(dependency.table).table_full_name);
    if (name)
      findings.edge(
        { source: tableObject(findings, name).id, target: table.id, kind: 'dependency' },
        { source: VIEW_ENTRY },
      );
  }
}
