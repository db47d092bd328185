import { asCount, asRows, asText, asTexts, asTime, type Row } from '../values';

/** An object as ACCESS_HISTORY names it: by one dotted string, or by a storage location. */
export interface Accessed {
  readonly name: string;
  readonly domain: string;
}

export interface ColumnUse extends Accessed {
  readonly column?: string;
}

interface ColumnWrite {
  readonly target: ColumnUse;
  readonly direct: readonly ColumnUse[];
  readonly base: readonly ColumnUse[];
}

/** One distinct statement, as its latest run was recorded. */
export interface AccessRecord {
  readonly key: string;
  readonly row: Row;
  readonly firstRun?: string;
  readonly lastRun?: string;
  /** Each object that the SQL names, once by itself and once for each column that it uses. */
  readonly reads: readonly ColumnUse[];
  /** The same, with views resolved to their tables. */
  readonly baseReads: readonly ColumnUse[];
  readonly targets: readonly Accessed[];
  readonly columnWrites: readonly ColumnWrite[];
  /** The procedures that ran it, outermost first. */
  readonly process?: string;
  /** The record was too large, and Snowflake left some of it out. */
  readonly isTruncated: boolean;
}

export const LOCATION = 'LOCATION';

export function parseAccessRecord(row: Row): AccessRecord {
  const modified = asRows(row.objects_modified);
  const arrays = [row.direct_objects_accessed, row.base_objects_accessed, row.objects_modified];
  const callers = [row.root_text, row.parent_text].flatMap(
    (text) => /\bcall\s+([^\s(]+)/i.exec(asText(text) ?? '')?.[1] ?? [],
  );
  return {
    key: asText(row.statement) ?? '',
    row,
    firstRun: asTime(row.first_run),
    lastRun: asTime(row.last_run),
    reads: usesIn(row.direct_objects_accessed),
    baseReads: usesIn(row.base_objects_accessed),
    targets: modified.flatMap(accessedIn),
    columnWrites: modified.flatMap(columnWritesIn),
    process: [...new Set(callers)].join(' > ') || undefined,
    isTruncated: /"TRUNCATED"|[:[]-1[,}\]]/.test(JSON.stringify(arrays)),
  };
}

export function runDetails({ row }: AccessRecord): {
  queryId?: string;
  durationMs?: number;
  rows?: number;
  runs: number;
} {
  return {
    queryId: asText(row.query_id),
    durationMs: asCount(row.total_elapsed_time),
    rows: asCount(row.rows_produced),
    runs: asCount(row.runs) ?? 1,
  };
}

export function usersOf({ row }: AccessRecord): { users: string[]; userCount: number } {
  return { users: asTexts(row.users).sort(), userCount: asCount(row.user_count) ?? 0 };
}

function usesIn(objects: unknown): ColumnUse[] {
  return asRows(objects).flatMap((entry) =>
    accessedIn(entry).flatMap((object) => [
      object,
      ...asRows(entry.columns).flatMap(({ columnName }) =>
        kept(columnName) ? [{ ...object, column: kept(columnName) }] : [],
      ),
    ]),
  );
}

function columnWritesIn(entry: Row): ColumnWrite[] {
  const sourcesIn = (sources: unknown): ColumnUse[] =>
    asRows(sources).flatMap((source) => {
      const column = kept(source.columnName);
      return column ? accessedIn(source).map((object) => ({ ...object, column })) : [];
    });
  return accessedIn(entry).flatMap((object) =>
    asRows(entry.columns)
      .filter(({ columnName }) => kept(columnName))
      .map((column) => ({
        target: { ...object, column: kept(column.columnName) },
        direct: sourcesIn(column.directSources),
        base: sourcesIn(column.baseSources),
      })),
  );
}

function accessedIn(entry: Row): Accessed[] {
  const [name, location] = [kept(entry.objectName), kept(entry.location)];
  if (name) return [{ name, domain: kept(entry.objectDomain) ?? 'TABLE' }];
  return location ? [{ name: location, domain: LOCATION }] : [];
}

/** A value that was cut out reads `TRUNCATED` or -1, and must not become a node. */
function kept(value: unknown): string | undefined {
  const text = asText(value);
  return text === 'TRUNCATED' || text === '-1' ? undefined : text;
}
