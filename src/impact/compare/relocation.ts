import type { AssetId, RelationAddress } from '../../model/asset';
import type { Change } from '../../protocol/impact';
import type { Workspace } from '../../workspace';
import { dottedName } from '../../workspace/names/convert';
import { factsIn, type Run } from '../run';
import { newChange } from './changes';

/** A source is only described by dbt, so its table stays where it is. */
export const BUILT_KINDS: ReadonlySet<string> = new Set(['model', 'seed', 'snapshot']);

/** The table that a dbt node builds in one state. */
function builtAs(run: Run, state: Workspace, asset: AssetId): RelationAddress | undefined {
  if (!BUILT_KINDS.has(run.kindOf(asset))) return undefined;
  return [...(run.touched.get(asset) ?? [])]
    .flatMap((file) => factsIn(state, file, asset))
    .find(({ relation, status, materialized }) => relation && !status && materialized !== 'ephemeral')?.relation;
}

/** A new alias, schema or database is nothing to a `ref`, but takes the table from all that spell its name out. */
export function relocation(run: Run, asset: AssetId): Change | undefined {
  const before = builtAs(run, run.baseline, asset);
  if (!before || run.drifts.get(asset)?.gone) return undefined;
  const now = builtAs(run, run.working, asset);
  const [from, to] = [dottedName(before), now && dottedName(now)];
  if (from.toLowerCase() === to?.toLowerCase()) return undefined;
  const fate = to === undefined ? `is no longer built as ${from}` : `is now built as ${to}, not ${from}`;
  return newChange(run, asset, 'asset-renamed', run.graph.asset(asset)?.place, `${run.nameOf(asset)} ${fate}.`);
}
