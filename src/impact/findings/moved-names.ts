import { columnKey, type AssetId } from '../../model/asset';
import type { AssetUse, Flow } from '../../model/flow';
import { BUILT_KINDS, relocation } from '../compare/relocation';
import { firstStep } from '../drift';
import type { Draft, Run } from '../run';
import { draftAt, formerFlows, formerUpstream } from './flow-drafts';

/**
 * Beside a table with unknown columns, a name never fails to resolve. But one that the changed table used to hold cannot
 * be in the other too, or it would have been ambiguous; and one that the changed table now holds was in the other.
 */
export function resolvesElsewhere(run: Run, flow: Flow): Draft[] {
  const file = flow.evidence.place?.file;
  if (file === undefined || !run.differing.has(file) || run.isRewritten(file)) return [];
  const named = (flows: readonly Flow[]): Flow['uses'] =>
    flows.flatMap(({ uses }) => uses.filter(({ starOnly }) => !starOnly));
  const [before, now] = [named(formerFlows(run, file, flow.target)), named([flow])];
  const has = (uses: Flow['uses'], asset: AssetId, key: string): boolean =>
    uses.some((use) => use.asset === asset && columnKey(use.column) === key);
  const isUnlisted = (asset: AssetId, key: string): boolean =>
    run.graph.asset(asset)?.facts.every(({ columns }) => !columns?.some(({ name }) => columnKey(name) === key)) ?? true;
  const lost = before.flatMap(({ asset, column }) => {
    const key = columnKey(column);
    const removal = run.drifts.get(asset)?.removed.get(key);
    const heir = now.find(
      (use) => columnKey(use.column) === key && !has(before, use.asset, key) && isUnlisted(use.asset, key),
    );
    if (!removal?.proven || !heir) return [];
    return [
      {
        ...draftAt(flow, 'breaks', removal.step, column, `There is no column ${column} in ${run.nameOf(asset)}.`),
        line: heir.line,
      },
    ];
  });
  const captured = now.flatMap(({ asset, column }) => {
    const key = columnKey(column);
    const step = run.drifts.get(asset)?.added.get(key);
    const holder = before.find(
      (use) => columnKey(use.column) === key && use.asset !== asset && isUnlisted(use.asset, key),
    );
    if (!step || !holder || has(before, asset, key)) return [];
    const message = `${column} is now in ${run.nameOf(asset)} as well as ${run.nameOf(holder.asset)}`;
    return isJoinedToUnknown(run, file, key)
      ? [draftAt(flow, 'breaks', step, column, `${message}, so it is ambiguous. Qualify it.`)]
      : [];
  });
  return [...lost, ...captured];
}

/** SQL that spells out the table of a dbt node which is gone or is built elsewhere. The name now leads to no node. */
export function readsOldName(run: Run, flow: Flow): Draft[] {
  const file = flow.evidence.place?.file;
  if (file === undefined || !run.differing.has(file)) return [];
  const before = formerUpstream(run, file, flow.target);
  const isStray = ({ asset }: AssetUse): boolean =>
    !before.includes(asset) &&
    !run.graph.asset(asset)?.facts.some(({ defines, evidence }) => defines && evidence.origin === 'code');
  const strays = flow.upstream.filter(isStray);
  if (strays.length === 0) return [];
  const left = [...new Set(before)].filter(
    (asset) => BUILT_KINDS.has(run.kindOf(asset)) && !flow.upstream.some((use) => use.asset === asset),
  );
  return left.flatMap((node): Draft[] => {
    const former = run.baseline.graph().asset(node)?.relation;
    const isSame = (a: string | undefined, b: string | undefined): boolean => a?.toLowerCase() === b?.toLowerCase();
    const namesake = strays.find(({ asset }) => {
      const named = run.graph.asset(asset)?.relation;
      // An edit may have pointed the reader at another schema's table on purpose.
      return (
        named && isSame(named.name, former?.name) && (!run.isRewritten(file) || isSame(named.schema, former?.schema))
      );
    });
    // Production may build it under yet another name, and unedited SQL can have strayed for no other reason.
    const stray = namesake ?? (run.isRewritten(file) ? undefined : strays[0]);
    const moved = relocation(run, node);
    const cause = run.drifts.get(node)?.gone ?? (moved && firstStep(moved));
    if (!stray || (!cause && run.isRewritten(file))) return [];
    const message = `${run.nameOf(node)} is no longer built as ${run.nameOf(stray.asset)}.`;
    return [{ verdict: 'breaks', asset: flow.target, column: null, file, line: stray.line, message, cause }];
  });
}

/** Whether the name is used, unqualified, in a query that also reads a table with unknown columns. */
function isJoinedToUnknown(run: Run, file: string, key: string): boolean {
  const references = run.working.analysis(file)?.fragments.flatMap(({ lineage }) => lineage.references) ?? [];
  return references.some((reference) => {
    if (reference.kind !== 'column' || !('kind' in reference.node) || reference.node.kind !== 'column') return false;
    const [name, field] = reference.node.name;
    if (field || columnKey(name?.text ?? '') !== key) return false;
    const own = reference.bindings[0]?.input;
    const { inputs } = reference.scope;
    return (
      own !== undefined &&
      inputs.includes(own) &&
      inputs.some(
        (input) => input !== own && input.use === 'from' && input.scope.columns.some(({ wildcard }) => wildcard),
      )
    );
  });
}
