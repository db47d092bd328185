import type { Json, JsonObject } from '../../dbt';
import { asList, asObject, asTexts } from '../../dbt/json';
import { hooksOf } from '../../dbt/nodes/config';
import { columnKey } from '../../model/asset';
import { fallbackCause } from '../compare/causes';
import type { Comparison } from '../compare/comparison';
import { configOf } from '../reconfigured';
import type { Draft, Run } from '../run';

/** The settings that lay a table out by its columns. An adapter ignores those of the others. */
const LAYOUT_SETTINGS: Readonly<Record<string, readonly string[]>> = {
  snowflake: ['cluster_by'],
  bigquery: ['cluster_by', 'partition_by'],
  databricks: ['partition_by', 'clustered_by', 'liquid_clustered_by', 'zorder'],
  spark: ['partition_by', 'clustered_by'],
  redshift: ['sort', 'dist'],
  postgres: ['indexes'],
};
const STORED: ReadonlySet<unknown> = new Set(['table', 'incremental', 'snapshot']);
/** What such a setting may hold instead of a column: an expression, a keyword or a pseudo-column. */
const NO_COLUMN = /\W|^(all|even|auto|none|sysdate|localtimestamp|current_\w+|_\w+|dbt_\w+|\d*)$/i;

/** A node fails when its config names a column that it does not have. */
export function findLostConfigColumns(run: Run, comparison: Comparison): Draft[] {
  const { asset, drift, after } = comparison;
  const config = drift.removed.size > 0 || run.touched.has(asset) ? configOf(run.working, asset) : undefined;
  if (!config || !after.place) return [];
  const { file, line } = after.place;
  const dialect = run.working.summary(file)?.dialect ?? '';
  const named = (from: JsonObject): [setting: string, name: string][] =>
    columnSettings(from, run.kindOf(asset), dialect).flatMap((setting) =>
      namesIn(from[setting]).map((name): [string, string] => [setting, name]),
    );
  const former = new Set(named(configOf(run.baseline, asset) ?? {}).map(String));
  const breaks = named(config).flatMap(([setting, name]): Draft[] => {
    const key = columnKey(name);
    const removal = drift.removed.get(key);
    const draft = { verdict: 'breaks', asset, column: name, file, line } as const;
    if (removal?.proven) {
      const message = `${run.nameOf(asset)} no longer has ${name}, which its ${setting} config names.`;
      return [{ ...draft, message, cause: removal.step.previous ?? removal.step }];
    }
    const isAbsent = after.closed && !NO_COLUMN.test(name) && !after.columns.some((column) => column.key === key);
    if (!isAbsent || setting === 'event_time' || former.has(String([setting, name]))) return [];
    const message = `${run.nameOf(asset)} has no column ${name}, which its ${setting} config names.`;
    return [{ ...draft, message, cause: fallbackCause(run, comparison) }];
  });
  return [...breaks, ...hookMentions(run, comparison, config)];
}

function columnSettings(config: JsonObject, kind: string, dialect: string): string[] {
  const materialized = kind === 'snapshot' ? kind : config.materialized;
  const layout = STORED.has(materialized) ? (LAYOUT_SETTINGS[dialect] ?? []) : [];
  if (materialized === 'snapshot')
    return [...layout, 'unique_key', 'updated_at', ...(config.strategy === 'timestamp' ? [] : ['check_cols'])];
  if (materialized !== 'incremental') return [...layout];
  const isKeyless = config.incremental_strategy === 'append' || config.incremental_strategy === 'insert_overwrite';
  return [...layout, 'event_time', ...(isKeyless ? [] : ['unique_key', 'merge_update_columns'])];
}

/** BigQuery's partition is `{ field }`, and an index is `{ columns }`. */
function namesIn(value: Json | undefined): string[] {
  return asList(value).flatMap((item) =>
    typeof item === 'string' ? item : asTexts(asObject(item).field ?? asObject(item).columns),
  );
}

function hookMentions(run: Run, { asset, drift, after }: Comparison, config: JsonObject): Draft[] {
  const hooks = hooksOf(config).filter((hook) => /\bthis\b/.test(hook));
  const words = new Set(hooks.flatMap((hook) => hook.toLowerCase().split(/\W+/)));
  const { file, line } = after.place ?? {};
  return [...drift.removed].flatMap(([key, { name, step }]): Draft[] => {
    const message = `A hook of ${run.nameOf(asset)} names ${name}, which it no longer has. Check the hook by hand.`;
    return words.has(key) ? [{ verdict: 'unknown', asset, column: name, file, line, message, cause: step }] : [];
  });
}
