/** All filtering and grouping happens in the SQL warehouse, so only summaries come back. */

export const MAX_ROWS = 100_000;
export const MAX_STATEMENTS = 5000;

/** A table by its name, a file in a volume by that volume, and any other file by its path. */
function nameOf(side: string): string {
  const volume = `regexp_extract(${side}_path, '^(?:dbfs:)?(/Volumes/[^/]+/[^/]+/[^/]+)', 1)`;
  return `coalesce(${side}_table_full_name, nullif(${volume}, ''), ${side}_path)`;
}

// `event_date` is the partition column.
const RECENT = 'event_date >= date_sub(current_date(), :days)';

/** A view's link to its tables may have been recorded only when it was made, which can be long before the window. */
const RECENT_OR_VIEW = `event_date >= date_sub(current_date(), 395) and (${RECENT} or target_type like '%VIEW')`;

function events(table: string, window = RECENT): string {
  return `
with named as (
  select *, ${nameOf('source')} as source_name, ${nameOf('target')} as target_name
    from system.access.${table}
   where ${window}
),
events as (
  select * from named
   where array_contains(from_json(:names, 'array<string>'), source_name)
      or array_contains(from_json(:names, 'array<string>'), target_name)
)`;
}

// A source that was reached by expanding a view would be a shortcut past it.
const DIRECT = 'coalesce(direct_access, true)';

/** One event can be many rows, so events are counted by their id. */
function edges(table: string, window: string, columns: readonly string[]): string {
  const keys = [
    'source_name',
    'source_type',
    'target_name',
    'target_type',
    ...columns,
    'entity_type',
    'entity_id',
    'workspace_id',
  ].join(', ');
  return `${events(table, window)}
select ${keys}, statement_id is not null as has_statement,
       count(distinct event_id) as runs, min(event_time) as first_time, max(event_time) as last_time,
       max_by(created_by, event_time) as user_name, max_by(statement_id, event_time) as last_statement
  from events where ${DIRECT}
 group by ${keys}, statement_id is not null
 order by runs desc limit ${MAX_ROWS}`;
}

export const TABLE_EDGES = edges('table_lineage', RECENT_OR_VIEW, []);
export const COLUMN_EDGES = edges('column_lineage', RECENT, ['source_column_name', 'target_column_name']);

export const USAGE = `${events('table_lineage')}
select source_name as name, 'read' as access, count(distinct event_id) as queries, count(distinct created_by) as users, max(event_time) as last_time
  from events where source_name is not null group by source_name
union all
select target_name, 'write', count(distinct event_id), 0, max(event_time)
  from events where target_name is not null group by target_name`;

/** Statements that differ only in their literals count as one. */
export const STATEMENTS = `${events('table_lineage')},
runs as (
  select h.statement_id, h.statement_text, h.executed_by, h.start_time, h.total_duration_ms, h.produced_rows,
         e.source_table_full_name, e.target_table_full_name,
         regexp_replace(h.statement_text, concat(chr(39), '[^', chr(39), ']*', chr(39), '|(?<![A-Za-z0-9_])[0-9]+'), '?') as shape
    from events e join system.query.history h on h.statement_id = e.statement_id
   where ${DIRECT} and h.start_time >= date_sub(current_date(), :days + 1)
     and h.execution_status = 'FINISHED' and h.statement_text <> ''
)
select md5(shape) as statement, left(max_by(statement_text, start_time), 100000) as statement_text,
       count(distinct statement_id) as runs, count(distinct executed_by) as user_count,
       to_json(slice(collect_set(executed_by), 1, 20)) as users, min(start_time) as first_time, max(start_time) as last_time,
       max_by(statement_id, start_time) as last_statement, max_by(total_duration_ms, start_time) as duration,
       max_by(produced_rows, start_time) as produced_rows,
       to_json(collect_set(source_table_full_name)) as sources, to_json(collect_set(target_table_full_name)) as targets
  from runs group by md5(shape)
 order by runs desc limit ${MAX_STATEMENTS}`;
