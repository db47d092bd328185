import { isList, toText, type Call, type Keywords, type Value } from '../../jinja';
import { builtRelation, columnsIn, liveQuery } from '../context/adapter';
import type { NodeContext } from '../context/node-context';
import { partText, Relation } from '../context/relation';
import { defaultName } from '../nodes/naming';

interface RuntimeMacro {
  readonly parameters: readonly string[];
  readonly run: (context: NodeContext, args: readonly (Value | undefined)[], call: Call, keywords: Keywords) => Value;
}

function naming(part: 'database' | 'schema' | 'alias'): RuntimeMacro {
  return {
    parameters: [`custom_${part}_name`, 'node'],
    run: (context, [custom]) => {
      if (part === 'alias') context.askedAboutNode = true;
      return defaultName(context.host, context.root, part, partText(custom), context.entry) ?? null;
    },
  };
}

function query(name: string): RuntimeMacro {
  return { parameters: [], run: ({ mode }) => (mode === 'parse' ? null : liveQuery(`${name}()`)) };
}

const loadRelation: RuntimeMacro = {
  parameters: ['relation'],
  run: (context, [relation = null]) => builtRelation(context, relation),
};

/** The built-in macros that ask something of dbt rather than write SQL. */
export const RUNTIME_MACROS: Readonly<Record<string, RuntimeMacro>> = {
  is_incremental: { parameters: [], run: (context) => context.isIncremental() },
  should_full_refresh: { parameters: [], run: (context) => context.isFullRefresh() },
  should_store_failures: { parameters: [], run: () => false },
  load_relation: loadRelation,
  load_cached_relation: loadRelation,
  get_columns_in_relation: {
    parameters: ['relation'],
    run: (context, [relation = null]) => columnsIn(context, relation),
  },
  run_query: query('run_query'),
  get_columns_in_query: query('get_columns_in_query'),
  get_column_schema_from_query: query('get_column_schema_from_query'),
  get_intervals_between: query('get_intervals_between'),
  statement: {
    parameters: [],
    run: (_context, _args, call, keywords) => {
      // The query is not run, but what it refers to is upstream all the same.
      const body = keywords.get('caller');
      if (body !== undefined) call.invoke(body, []);
      return '';
    },
  },
  generate_database_name: naming('database'),
  generate_schema_name: naming('schema'),
  generate_alias_name: naming('alias'),
  generate_schema_name_for_env: {
    parameters: ['custom_schema_name', 'node'],
    run: ({ target }, [custom]) => (target.name === 'prod' ? partText(custom)?.trim() : undefined) ?? target.schema,
  },
  get_where_subquery: { parameters: ['relation'], run: (_context, [relation = null]) => relation },
  get_quoted_csv: {
    parameters: ['column_names'],
    run: ({ adapter: { quote } }, [names = []]) =>
      isList(names) ? names.map((name) => `${quote}${toText(name)}${quote}`).join(', ') : names,
  },
  make_temp_relation: {
    parameters: ['base_relation', 'suffix'],
    run: (_context, [base = null, suffix = '__dbt_tmp']) => {
      if (!(base instanceof Relation)) return base;
      const { parts } = base.state;
      return new Relation({
        ...base.state,
        node: undefined,
        parts: { ...parts, identifier: `${parts.identifier ?? ''}${toText(suffix)}` },
      });
    },
  },
  set_sql_header: { parameters: [], run: () => '' },
};

/** The rest of dbt's macros build and inspect tables. A call of one is a hole, rather than an unknown name. */
export const OTHER_MACROS: ReadonlySet<string> = new Set(
  `after_commit alter_column_comment alter_column_type alter_relation_add_remove_columns alter_relation_comment
  apply_grants before_begin check_for_schema_changes check_schema_exists collect_freshness convert_datetime
  create_indexes create_schema create_table_as create_view_as dates_in_range default_last_day diff_columns
  drop_relation drop_relation_if_exists drop_schema get_catalog get_create_table_as_sql get_create_view_as_sql
  get_delete_insert_merge_sql get_empty_schema_sql get_empty_subquery_sql get_insert_overwrite_merge_sql
  get_limit_subquery_sql get_merge_sql get_or_create_relation get_powers_of_two get_seed_column_quoted_csv
  in_transaction information_schema_name list_relations_without_caching list_schemas make_backup_relation
  make_intermediate_relation noop_statement partition_range persist_docs py_current_timestring rename_relation
  run_hooks snapshot_hash_arguments snapshot_string_as_time sql_convert_columns_in_relation test_accepted_values
  test_not_null test_relationships test_unique truncate_relation`.split(/\s+/),
);
