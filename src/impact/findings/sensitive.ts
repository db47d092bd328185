import { columnKey, isCheckKind, type AssetId } from '../../model/asset';
import type { TagWarning } from '../../protocol/tags';
import { groupBy } from '../../support/collections';
import { pathOf, rootWords } from '../../tags/describe';
import { concealment } from '../../tags/handling';
import { tagLabel } from '../../tags/sensitivity';
import { sensitivePatterns, Tagger, taggerOf, type Carried } from '../../tags/tagger';
import type { Run } from '../run';

/** The assets that the edits bring a sensitive column to. The search ends where nothing new arrives. */
export function findSensitiveReach(run: Run): TagWarning[] {
  if (run.differing.size === 0) return [];
  const now = taggerOf(run.working, run.graph);
  if (now.isIdle) return [];
  const { file, contribution } = run.working.declarations();
  const declared = run.isEdited(file) ? contribution.flows.map(({ target }) => target) : [];
  const assets = new Set([...run.touched.keys(), ...declared]);
  const warnings: TagWarning[] = [];
  let before: Tagger | undefined;
  for (const asset of assets) {
    const arrivals = isCheckKind(run.kindOf(asset)) ? [] : sensitiveArrivals(now, asset);
    if (arrivals.length === 0) continue;
    before ??= baselineTagger(run, now);
    const former = sensitiveArrivals(before, run.drifts.get(asset)?.formerly ?? asset);
    const known = new Set(former.map(signature));
    if (arrivals.every((arrival) => known.has(signature(arrival)))) continue;
    for (const reader of run.graph.downstream(asset)) assets.add(reader);
    for (const group of groupBy(arrivals, ({ identity }) => identity).values()) {
      warnings.push(...warningFor(run, before, group, former));
    }
  }
  return warnings.sort((a, b) => a.path.length - b.path.length);
}

/** The most readable first. */
function sensitiveArrivals(tagger: Tagger, asset: AssetId): Carried[] {
  return tagger
    .arrivalsAt(asset)
    .filter(({ setting }) => setting.sensitive)
    .sort((a, b) => concealment(a.handling) - concealment(b.handling));
}

function signature({ identity, column, handling }: Carried): string {
  return `${identity}\0${column}\0${handling}`;
}

/** The old lineage under the new tags, since tagging a column takes its values nowhere. */
function baselineTagger({ baseline, working }: Run, now: Tagger): Tagger {
  const graph = baseline.graph();
  const { settings } = taggerOf(baseline, graph, sensitivePatterns(working));
  return new Tagger(baseline, graph, now.settings, (asset, column) => {
    const current = now.settings.on(asset, column);
    const removed = settings.on(asset, column).filter(({ key }) => !current.some((each) => each.key === key));
    return [...current, ...removed];
  });
}

function warningFor(run: Run, before: Tagger, [arrival]: readonly Carried[], former: readonly Carried[]): TagWarning[] {
  if (!arrival) return [];
  const { identity, setting, root, asset, column, handling } = arrival;
  const rootIsNew = !before.graph
    .asset(root.asset)
    ?.columns.some(({ name }) => columnKey(name ?? '') === columnKey(root.column));
  // A tagged column that was only renamed still feeds the same columns.
  const old = former.find(
    (each) => each.identity === identity || (rootIsNew && each.setting.key === setting.key && each.column === column),
  );
  const isHidden = (carried: Carried): boolean => concealment(carried.handling) >= concealment('hashed');
  if (old && (!isHidden(old) || isHidden(arrival))) return [];
  const tag = tagLabel(setting);
  const target = column === null ? run.nameOf(asset) : `${run.nameOf(asset)}.${column}`;
  const how = old ? `${handling} and no longer ${old.handling}` : handling;
  const message = `${rootWords(run.graph, arrival)} (${tag}) now reaches ${target}, ${how}.`;
  return [{ tag, message, ...pathOf(run.graph, arrival) }];
}
