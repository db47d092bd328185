import { nodeDetails } from '../../dbt';
import { columnKey } from '../../model/asset';
import type { Comparison } from '../compare/comparison';
import type { Draft, Run } from '../run';

/** The settings that name a node's own columns, by its materialization. */
const COLUMN_SETTINGS: Readonly<Record<string, readonly string[]>> = {
  snapshot: ['unique_key', 'updated_at', 'check_cols'],
  incremental: ['unique_key', 'event_time', 'merge_update_columns'],
};

/** A snapshot or incremental model fails when it loses a column that its config names. */
export function findLostConfigColumns(run: Run, { asset, drift, after }: Comparison): Draft[] {
  const facts = drift.removed.size > 0 ? run.graph.asset(asset) : undefined;
  const settings = COLUMN_SETTINGS[facts?.kind === 'snapshot' ? 'snapshot' : (facts?.materialized ?? '')];
  const address = settings && run.working.dbtNode(asset);
  if (!address) return [];
  const { config } = nodeDetails(run.working.dbt, address.root, address.id);
  return settings.flatMap((setting) => {
    const names = [config[setting]].flat().filter((value) => typeof value === 'string');
    return names.flatMap((name): Draft[] => {
      const removal = drift.removed.get(columnKey(name));
      const message = `${run.nameOf(asset)} no longer has ${name}, which is its ${setting}.`;
      const { file, line } = after.place ?? {};
      return removal?.proven
        ? [
            {
              verdict: 'breaks',
              asset,
              column: name,
              file,
              line,
              message,
              cause: removal.step.previous ?? removal.step,
            },
          ]
        : [];
    });
  });
}
