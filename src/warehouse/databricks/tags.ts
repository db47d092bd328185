import type { SnapshotTag } from '../../model/snapshot';
import { append, distinct } from '../../support/collections';
import { inParallel } from '../collections';
import { failedWith } from '../errors';
import type { FoundObject } from '../findings';
import { asText, defined } from '../values';
import { allPages, apiPath } from './objects';
import type { DatabricksContext } from './sources';

/** The API takes one request for each column. */
const MAX_COLUMN_REQUESTS = 1000;

const COLUMN_TAGS = `
select concat_ws('.', catalog_name, schema_name, table_name) as full_name, column_name, tag_name, tag_value
  from system.information_schema.column_tags
 where array_contains(from_json(:names, 'array<string>'), concat_ws('.', catalog_name, schema_name, table_name))`;

export function tagsPath(type: string, name: readonly string[]): string {
  return `${apiPath(`/api/2.1/unity-catalog/entity-tag-assignments/${type}`, name)}/tags`;
}

/** Reads the tags of tables, of their columns, and of the schemas and catalogs that they inherit from. */
export async function readTags(context: DatabricksContext, tables: readonly FoundObject[]): Promise<void> {
  const { findings, sources } = context;
  const columnCount = tables.reduce((sum, { columns = [] }) => sum + columns.length, 0);
  const isBulk = columnCount > MAX_COLUMN_REQUESTS && findings.canRead(sources.columnTags);
  const hasColumns =
    isBulk && (await findings.read(sources.columnTags, tables, () => queryColumnTags(context, tables)));
  await findings.read(sources.tags, tables, async () => {
    const parents = tables.flatMap(({ name }) => [
      findings.object('database', name.slice(0, 1)),
      findings.object('schema', name.slice(0, 2)),
    ]);
    await inParallel(distinct([...parents, ...tables]), async (object) => {
      object.tags = await tagsOf(
        context,
        ['catalogs', 'schemas', 'tables'][object.name.length - 1] ?? '',
        object.name,
        object,
      );
      object.presence = 'present';
    });
    const isWhole = hasColumns || (await requestColumnTags(context, tables));
    return isWhole && tables.filter(({ tags }) => tags);
  });
}

async function queryColumnTags({ query }: DatabricksContext, tables: readonly FoundObject[]): Promise<boolean> {
  const byName = new Map(tables.map((table) => [table.name.join('.'), table]));
  const { rows, isTruncated } = await query(COLUMN_TAGS, [...byName.keys()]);
  for (const table of tables) table.columnTags = new Map();
  for (const row of rows) {
    const table = byName.get(asText(row.full_name) ?? '');
    const column = table?.columns?.find(({ name }) => name.toLowerCase() === asText(row.column_name)?.toLowerCase());
    if (table?.columnTags && column) append(table.columnTags, column.name, tagOf(row.tag_name, row.tag_value));
  }
  return !isTruncated;
}

async function requestColumnTags(context: DatabricksContext, tables: readonly FoundObject[]): Promise<boolean> {
  const { findings, sources } = context;
  let requests = 0;
  for (const table of tables) {
    const { columns = [] } = table;
    if ((requests += columns.length) > MAX_COLUMN_REQUESTS) {
      const remedy = 'Fetch with compute allowed, which reads them all at once.';
      findings.notice('truncated', sources.tags.name, `The tags of only ${MAX_COLUMN_REQUESTS} columns were read.`, {
        remedy,
      });
      return false;
    }
    const tags = new Map<string, SnapshotTag[]>();
    await inParallel(columns, async ({ name }) => {
      const own = table.tags && (await tagsOf(context, 'columns', [...table.name, name], table));
      if (own) tags.set(name, own);
    });
    if (tags.size > 0) table.columnTags = tags;
  }
  return true;
}

async function tagsOf(
  context: DatabricksContext,
  type: string,
  name: readonly string[],
  owner: FoundObject,
): Promise<SnapshotTag[] | undefined> {
  try {
    return (await allPages(context.client, tagsPath(type, name), 'tag_assignments')).map((row) =>
      tagOf(row.tag_key, row.tag_value),
    );
  } catch (error) {
    if (!failedWith(error, 'denied', 'missing', 'failed')) throw error;
    context.findings.failure(context.sources.tags, error, owner);
    return undefined;
  }
}

function tagOf(name: unknown, value: unknown): SnapshotTag {
  return defined({ name: asText(name) ?? '', value: asText(value) });
}
