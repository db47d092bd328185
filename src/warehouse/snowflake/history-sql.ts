import { QUERY_TAG } from '../connector';

/**
 * Each statement takes two binds: a JSON array of object names, and the number of days to look back.
 * All filtering and grouping happens in Snowflake, so only summaries come back.
 */

export const MAX_STATEMENTS = 5000;

const BOUNDS = `
with wanted as (select n.value::string as name from table(flatten(input => parse_json(:1))) n),
history as (
  select * from snowflake.account_usage.access_history where query_start_time >= dateadd(day, -(:2), current_timestamp())
),
texts as (
  select query_id, query_text, query_tag, database_name, schema_name, total_elapsed_time, rows_produced,
         coalesce(query_parameterized_hash, query_id) || '/' || coalesce(database_name, '') || '/' || coalesce(schema_name, '') as statement
    from snowflake.account_usage.query_history where start_time >= dateadd(day, -(:2) - 1, current_timestamp())
),
reads as (
  select h.query_id, h.query_start_time, h.user_name, o.value:"objectName"::string as name, o.value:"objectId"::string as object_id
    from history h,
         lateral flatten(input => array_cat(coalesce(h.direct_objects_accessed, array_construct()),
                                            coalesce(h.base_objects_accessed, array_construct()))) o
   where o.value:"objectName"::string in (select name from wanted)
),
writes as (
  select h.query_id, h.query_start_time, o.value:"objectName"::string as name, o.value:"objectId"::string as object_id
    from history h, lateral flatten(input => h.objects_modified) o
   where o.value:"objectName"::string in (select name from wanted)
)`;

/**
 * One row for each distinct statement, with the details of its latest run. Past the limit, one statement for each set
 * of objects and columns goes first, so that a flood of near copies cannot crowd out a rare consumer.
 */
export const STATEMENTS = `${BOUNDS},
statements as (
  select t.statement, count(distinct h.query_id) as runs, count(distinct h.user_name) as user_count,
         array_slice(array_agg(distinct h.user_name), 0, 20) as users,
         min(h.query_start_time) as first_run, max(h.query_start_time) as last_run,
         max_by(h.query_id, h.query_start_time) as query_id
    from history h join texts t on t.query_id = h.query_id
   where h.query_id in (select query_id from reads union select query_id from writes)
     and coalesce(t.query_tag, '') <> '${QUERY_TAG}'
   group by t.statement
)
select s.statement, s.runs, s.user_count, s.users, s.first_run, s.last_run, s.query_id,
       h.user_name, h.direct_objects_accessed, h.base_objects_accessed, h.objects_modified, h.policies_referenced,
       t.query_text, t.database_name, t.schema_name, t.total_elapsed_time, t.rows_produced,
       left(parent.query_text, 500) as parent_text, left(root.query_text, 500) as root_text,
       row_number() over (partition by hash(h.direct_objects_accessed, h.objects_modified) order by s.runs desc) as copy_number
  from statements s
  join history h on h.query_id = s.query_id
  join texts t on t.query_id = s.query_id
  left join texts parent on parent.query_id = h.parent_query_id
  left join texts root on root.query_id = h.root_query_id
 order by copy_number, s.runs desc, s.statement
 limit ${MAX_STATEMENTS}`;

export const USAGE = `${BOUNDS}
select name, 'read' as access, count(distinct query_id) as queries, count(distinct user_name) as users, max(query_start_time) as last_time
  from reads group by name
union all
select name, 'write', count(distinct query_id), 0, max(query_start_time) from writes group by name`;

/** The latest DDL of each sort on each name, or that gave an object that name. */
export const DDL = `${BOUNDS},
ddl as (
  select h.query_start_time, t.query_text,
         h.object_modified_by_ddl:"objectName"::string as name,
         h.object_modified_by_ddl:"operationType"::string as operation,
         h.object_modified_by_ddl:"properties":"objectName":"value"::string as new_name,
         h.object_modified_by_ddl:"properties":"swapTargetName":"value"::string as swapped_with
    from history h join texts t on t.query_id = h.query_id
   where h.object_modified_by_ddl is not null
)
select name, operation, new_name, swapped_with, max(query_start_time) as last_time,
       left(max_by(query_text, query_start_time), 2000) as query_text
  from ddl
 where name in (select name from wanted) or new_name in (select name from wanted)
 group by name, operation, new_name, swapped_with`;

/** Which statement read what another wrote to a temporary table. Jobs reuse names, but each table has its own id. */
export const HANDOVERS = `${BOUNDS}
select distinct w.name, tw.statement as writer, tr.statement as reader
  from writes w
  join reads r on r.name = w.name and r.object_id = w.object_id and r.query_start_time >= w.query_start_time
  join texts tw on tw.query_id = w.query_id
  join texts tr on tr.query_id = r.query_id
 where r.query_id <> w.query_id
 limit ${MAX_STATEMENTS * 4}`;
