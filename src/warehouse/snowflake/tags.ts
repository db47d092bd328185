import type { SnapshotTag } from '../../model/snapshot';
import { append } from '../../support/collections';
import type { FoundObject } from '../findings';
import { asText, defined } from '../values';
import { quoteName } from './names';
import type { SnowflakeContext } from './sources';
import { callTableFunction } from './table-functions';

/** Unlike the TAG_REFERENCES view, this function gives inherited tags, and needs only access to the table. */
export async function readTags(
  { session, findings, sources }: SnowflakeContext,
  objects: readonly FoundObject[],
): Promise<FoundObject[]> {
  const calls = objects.map((object) => ({
    object,
    sql: `${quoteName(object.name.slice(0, 1))}.information_schema.tag_references_all_columns(?, 'table')`,
    binds: [quoteName(object.name)],
  }));
  for (const [{ object }, rows] of await callTableFunction(session, calls)) {
    if (!Array.isArray(rows)) {
      findings.failure(sources.tags, rows, object);
      continue;
    }
    // A tag set above the column comes once for each column, and is kept once, on the table.
    const ofTable = new Map<string, SnapshotTag>();
    object.columnTags = new Map();
    for (const row of rows) {
      const level = asText(row.level)?.toLowerCase() ?? 'column';
      const above = level === 'column' || level === 'table' ? undefined : level;
      const inheritedFrom = row.apply_method === 'PROPAGATED' ? 'lineage' : above;
      const tag = defined({ name: asText(row.tag_name) ?? '', value: asText(row.tag_value), inheritedFrom });
      if (level === 'column') append(object.columnTags, asText(row.column_name) ?? '', tag);
      else ofTable.set(JSON.stringify(tag), tag);
    }
    object.tags = [...ofTable.values()];
  }
  return objects.filter(({ tags }) => tags);
}
