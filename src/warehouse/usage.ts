import { addFacts, type FoundObject } from './findings';
import { asCount, asText, asTime, type Row } from './values';

/** Takes rows of `name`, `access` (`read` or `write`), `queries`, `users` and `last_time`. No row means no use. */
export function recordUsage(objectsByName: ReadonlyMap<string, FoundObject>, rows: readonly Row[]): void {
  for (const object of objectsByName.values()) addFacts(object, { usage: { queries: 0, users: 0 } });
  for (const row of rows) {
    const object = objectsByName.get(asText(row.name) ?? '');
    const usage = { queries: asCount(row.queries) ?? 0, users: asCount(row.users), lastReadAt: asTime(row.last_time) };
    if (object) addFacts(object, row.access === 'read' ? { usage } : { lastWrittenAt: asTime(row.last_time) });
  }
}
