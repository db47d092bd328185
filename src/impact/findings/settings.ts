import type { Json, JsonObject } from '../../dbt';
import { asList, asObject, asText } from '../../dbt/json';
import { hooksOf } from '../../dbt/nodes/config';
import { columnKey } from '../../model/asset';
import type { Change, ChangeKind } from '../../protocol/impact';
import { newChange } from '../compare/changes';
import { isSafeRetype } from '../compare/column-types';
import type { Comparison } from '../compare/comparison';
import { firstStep } from '../drift';
import { configOf } from '../reconfigured';
import type { Draft, Run } from '../run';
import { listWords } from '../words';

/** The settings that decide which rows a run keeps, by materialization. */
const ROW_SETTINGS: Readonly<Record<string, readonly string[]>> = {
  snapshot: [
    'unique_key',
    'strategy',
    'check_cols',
    'updated_at',
    'hard_deletes',
    'invalidate_hard_deletes',
    'dbt_valid_to_current',
  ],
  incremental: [
    'materialized',
    'unique_key',
    'incremental_strategy',
    'incremental_predicates',
    'merge_update_columns',
    'merge_exclude_columns',
    'batch_size',
    'lookback',
    'begin',
  ],
};

/** Hooks that write rows are analysed with their model, and grants and indexes change nothing for a reader. */
const RESHAPING_HOOK = /\balter\s+(table|view)\b[^;]*\b(rename|swap|drop(?!\s+constraint))\b|\bdrop\s+(table|view)\b/i;

/** What a dbt node's new config does, where its SQL does not show it. The changes join the comparison's. */
export function findSettingEffects(run: Run, comparison: Comparison): Draft[] {
  const { asset, before, after } = comparison;
  if (!run.touched.has(asset) || !before.exists || !after.exists) return [];
  const [old, now] = [configOf(run.baseline, asset), configOf(run.working, asset)];
  if (!old || !now) return [];
  retypeSeed(run, comparison, asObject(old.column_types), asObject(now.column_types));
  return [...keptRows(run, comparison, old, now), ...unreadSettings(run, comparison, old, now)];
}

function note(run: Run, { asset, after, changes }: Comparison, kind: ChangeKind, message: string): Change {
  const change = newChange(run, asset, kind, after.place, message);
  changes.push(change);
  return change;
}

function draftOf(verdict: Draft['verdict'], change: Change, message: string): Draft {
  const { asset, file, line } = change;
  return { verdict, asset, column: null, file, line, message, cause: firstStep(change) };
}

/** `id` and `[id]` are one setting, and no list among these has an order. */
function spelling(value: Json | undefined): string {
  return JSON.stringify(
    asList(value)
      .map((each) => JSON.stringify(each))
      .sort(),
  );
}

function keptRows(run: Run, comparison: Comparison, old: JsonObject, now: JsonObject): Draft[] {
  const { asset, drift } = comparison;
  const isSnapshot = run.kindOf(asset) === 'snapshot';
  const settings = ROW_SETTINGS[isSnapshot ? 'snapshot' : (asText(now.materialized) ?? '')] ?? [];
  const changed = settings.filter((setting) => spelling(old[setting]) !== spelling(now[setting]));
  if (changed.length === 0) return [];
  const name = run.nameOf(asset);
  const change = note(run, comparison, 'rows-changed', `The config of ${name} changed in ${listWords(changed)}.`);
  // A snapshot is never rebuilt, so its readers get what its next runs record.
  if (isSnapshot) drift.rows ??= firstStep(change);
  const words = isSnapshot ? 'may record other history' : 'may keep other rows on its incremental runs';
  return [draftOf('rows', change, `${name} ${words}, because its config changed in ${listWords(changed)}.`)];
}

function unreadSettings(run: Run, comparison: Comparison, old: JsonObject, now: JsonObject): Draft[] {
  const reshaping = (config: JsonObject): string[] => hooksOf(config).filter((hook) => RESHAPING_HOOK.test(hook));
  const edited = [
    ...(spelling(old.sql_header) === spelling(now.sql_header) ? [] : ['sql_header']),
    ...(spelling(reshaping(old)) === spelling(reshaping(now)) ? [] : ['a hook that alters or drops a table']),
  ];
  if (edited.length === 0) return [];
  const message = `The config of ${run.nameOf(comparison.asset)} changed in ${listWords(edited)}, whose effect is not known.`;
  const change = note(run, comparison, 'unreadable', message);
  comparison.drift.unknown ??= firstStep(change);
  return [draftOf('unknown', change, message)];
}

function retypeSeed(run: Run, { asset, after, changes, drift }: Comparison, old: JsonObject, now: JsonObject): void {
  if (run.kindOf(asset) !== 'seed') return;
  for (const { name, place } of after.columns) {
    const key = columnKey(name);
    const [from, given] = [asText(old[name]), asText(now[name])];
    if (from === given || drift.retyped.has(key) || drift.added.has(key)) continue;
    const to = given ?? 'typed by its data';
    if (isSafeRetype(from, to)) continue;
    const message = `${name} is now ${to}${from ? `, and was ${from}` : ''}.`;
    const change = newChange(run, asset, 'column-retyped', place, message, name, to);
    changes.push(change);
    drift.retyped.set(key, { from, to, step: firstStep(change) });
    drift.changed.set(key, firstStep(change));
  }
}
