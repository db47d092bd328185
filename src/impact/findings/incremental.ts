import { nodeDetails, type Incremental } from '../../dbt';
import type { Comparison } from '../compare/comparison';
import { firstStep } from '../drift';
import type { Draft, Run } from '../run';
import { listWords } from '../words';

/** What a change means for the table that an incremental model has already built. */
export function findIncrementalEffects(run: Run, { asset, drift, changes, after, before }: Comparison): Draft[] {
  const address = run.graph.asset(asset)?.materialized === 'incremental' ? run.working.dbtNode(asset) : undefined;
  const incremental = address && nodeDetails(run.working.dbt, address.root, address.id).incremental;
  if (!incremental || !before.exists || !after.exists) return [];
  const [removed] = drift.removed.values();
  const [added] = drift.added.values();
  const [retyped] = drift.retyped.values();
  const rewritten = changes.find(({ kind }) => kind.endsWith('-changed'));
  const cause = removed?.step ?? retyped?.step ?? added ?? (rewritten && firstStep(rewritten));
  if (!cause) return [];
  const columns = {
    removed: [...drift.removed.values()].map(({ name }) => name),
    added: after.columns.filter(({ key }) => drift.added.has(key)).map(({ name }) => name),
    retyped: after.columns.filter(({ key }) => drift.retyped.has(key)).map(({ name }) => name),
  };
  const { verdict, words } = consequence(incremental, columns);
  const remedy = incremental.allowsFullRefresh
    ? 'Run it with --full-refresh.'
    : 'It has full_refresh: false, so lift that or alter the table by hand.';
  const { file, line } = cause.asset === asset && !cause.previous && cause.change ? cause.change : (after.place ?? {});
  const message = `${run.nameOf(asset)} is incremental, with on_schema_change: ${incremental.onSchemaChange}. ${words} ${remedy}`;
  // Rows that were built the old way are only worth a word where the user edited the model itself.
  return verdict === 'rows' && !run.isEdited(file ?? '')
    ? []
    : [{ verdict, asset, column: null, file, line, message, cause, fullRefresh: true }];
}

function consequence(
  { onSchemaChange }: Incremental,
  { removed, added, retyped }: Readonly<Record<'removed' | 'added' | 'retyped', readonly string[]>>,
): { verdict: Draft['verdict']; words: string } {
  const all = [...removed, ...added, ...retyped];
  if (all.length === 0) return { verdict: 'rows', words: 'Rows that are already built keep the old logic.' };
  if (onSchemaChange === 'fail')
    return { verdict: 'breaks', words: `Its next run fails on the change to ${listWords(all)}.` };
  const follows = onSchemaChange === 'append_new_columns' || onSchemaChange === 'sync_all_columns';
  if (!follows && removed.length > 0)
    return { verdict: 'breaks', words: `Its next run fails, because the table still has ${listWords(removed)}.` };
  const syncs = onSchemaChange === 'sync_all_columns';
  const sentences = [
    added.length > 0 &&
      (follows
        ? `Existing rows get no value for ${listWords(added)}.`
        : `The table does not gain ${listWords(added)}.`),
    removed.length > 0 &&
      (syncs
        ? `The table loses ${listWords(removed)}, with its history.`
        : `The table keeps ${listWords(removed)}, empty in new rows.`),
    retyped.length > 0 &&
      (syncs
        ? `Existing values of ${listWords(retyped)} are converted.`
        : `The table keeps the old type of ${listWords(retyped)}.`),
  ];
  return { verdict: 'shape', words: sentences.filter((sentence) => sentence !== false).join(' ') };
}
