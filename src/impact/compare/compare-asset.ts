import { columnKey, type AssetId } from '../../model/asset';
import type { Change } from '../../protocol/impact';
import { firstStep, hashAfterChanges, hashAfterRenames, newDrift, stepOfLeaf, type Drift, type Step } from '../drift';
import type { Effect } from '../meaning/meaning';
import type { Run } from '../run';
import { describeChanges, findEffect, newChange, placeNow } from './changes';
import { diffColumns } from './column-diff';
import type { Comparison } from './comparison';
import { fillDrift } from './fill-drift';
import { foldWriters, profileOf, type Profile, type Writer } from './profile';

export function baselineProfile(run: Run, asset: AssetId): Profile {
  return profileOf(run.baseline, asset, run.filesOf(asset), () => undefined);
}

/** A table's writers may read it too, so its renamed columns must be known before those writers are weighed. */
export function presumedRenames(run: Run, asset: AssetId): Drift | undefined {
  if (run.graph.writers(asset).length < 2) return undefined;
  const { renamed } = diffColumns(
    baselineProfile(run, asset),
    profileOf(run.working, asset, run.filesOf(asset), () => undefined),
  );
  const drift = newDrift(asset);
  for (const { from, to } of renamed) drift.moved.set(to.key, from.key);
  return renamed.length > 0 ? drift : undefined;
}

/** `vanished` holds the assets that the edit removed, any of which this one may be under a new name. */
export function compareAsset(run: Run, asset: AssetId, vanished: Map<AssetId, Profile>): Comparison {
  const files = run.filesOf(asset);
  const isRewritten = files.some((file) => run.isRewritten(file));
  const refused = isRewritten ? files.find((file) => isRefused(run, file)) : undefined;
  if (refused !== undefined && run.kindOf(asset) !== 'seed') return unreadable(run, asset, refused);
  const keepsReading = run.keepsReading(asset);
  const after = profileOf(run.working, asset, files, (file, leaf) => {
    const upstream = run.drifts.get(leaf.asset);
    const origin = stepOfLeaf(upstream, leaf)?.change?.file;
    const ranEarlier = origin !== undefined && !keepsReading && run.working.runsBefore(file, origin);
    return ranEarlier ? undefined : hashAfterChanges(upstream, leaf);
  });
  const edited = isRewritten
    ? profileOf(run.working, asset, files, (_, leaf) => hashAfterRenames(run.drifts.get(leaf.asset), leaf))
    : after;
  const drift = newDrift(asset);
  let before = baselineProfile(run, asset);
  let changes: Change[] = [];
  if ((before.exists && !after.exists) || (after.dropped && !before.dropped) || isNewlyDropped(run, before, after)) {
    const change = removal(run, asset, before, after);
    drift.gone = firstStep(change);
    return { asset, before, edited, after, changes: [change], drift };
  }
  if (after.exists && !before.exists) {
    const former = [...vanished].find(([, profile]) => holdsTheSame(profile, edited));
    if (former) [drift.formerly, before] = former;
    else changes = [newChange(run, asset, 'asset-added', after.place, `${run.nameOf(asset)} was added.`)];
  }
  if (isRewritten && changes.length === 0 && !files.some((file) => onlyLostRef(run, file)))
    changes = [
      ...describeChanges(run, asset, rewrittenPart(run, before), rewrittenPart(run, edited)),
      ...takenFromUnknown(run, asset, before, after),
    ];
  const comparison = { asset, before, edited, after, changes, drift };
  if (changes[0]?.kind === 'asset-added') describeNewAsset(comparison, firstStep(changes[0]));
  // With the same SQL and nothing changed upstream, a difference comes only from documentation of a source.
  else if (isRewritten || [asset, ...run.graph.upstream(asset)].some((id) => run.drifts.has(id)))
    fillDrift(run, comparison);
  else return { ...comparison, before: after, edited: after };
  return comparison;
}

/** A `ref` to a node that is gone renders as other SQL, which is a break of the file and no change to it. */
function onlyLostRef(run: Run, file: string): boolean {
  if (run.isEdited(file) || !run.working.summary(file)?.faults.some(({ code }) => code === 'missing-ref')) return false;
  const flows = run.baseline.summary(file)?.flows ?? [];
  return flows.some(({ upstream }) => upstream.some(({ asset }) => run.drifts.get(asset)?.gone));
}

/** Another writer of the table may now resolve differently, but that is an effect of the edit and no part of it. */
function rewrittenPart(run: Run, profile: Profile): Profile {
  const writers = profile.writers.filter(({ file }) => run.isRewritten(file));
  return writers.length === profile.writers.length || profile.definition?.kind === 'seed'
    ? profile
    : { ...profile, ...foldWriters(writers), writers };
}

/** The file is there, but too large or forbidden to read. */
function isRefused({ working }: Run, file: string): boolean {
  return working.version(file) !== undefined && working.text(file) === undefined;
}

/** What such a file held may well be in it still, so nothing is called removed. */
function unreadable(run: Run, asset: AssetId, file: string): Comparison {
  const before = baselineProfile(run, asset);
  const message = `${file} could not be read, so what became of ${run.nameOf(asset)} is not known.`;
  const change = newChange(run, asset, 'unreadable', { file, line: 1 }, message);
  const drift = newDrift(asset);
  drift.unknown = firstStep(change);
  return { asset, before, edited: before, after: before, changes: [change], drift };
}

/** A script that now ends by dropping the table, with no edited file that makes it again. */
function isNewlyDropped(run: Run, before: Profile, after: Profile): boolean {
  const endsWith = (operation: string, { effects }: Writer): boolean => effects.at(-1)?.operation === operation;
  const edited = after.writers.filter(({ file }) => run.isRewritten(file));
  const droppedBefore = new Set(before.writers.filter((writer) => endsWith('drop', writer)).map(({ file }) => file));
  const creates = edited.some(({ effects }) => effects.some(({ operation }) => operation === 'create'));
  return !creates && edited.some((writer) => endsWith('drop', writer) && !droppedBefore.has(writer.file));
}

function removal(run: Run, asset: AssetId, before: Profile, after: Profile): Change {
  const place =
    findEffect(after.writers, ({ operation }) => operation === 'drop') ??
    after.definition?.evidence.place ??
    placeNow(run, before.place);
  return newChange(
    run,
    asset,
    'asset-removed',
    place,
    `${run.nameOf(asset)} was ${after.definition?.status ?? 'removed'}.`,
  );
}

function holdsTheSame(old: Profile, current: Profile): boolean {
  const sameColumns =
    old.columns.length === current.columns.length &&
    old.columns.every(({ key }, at) => current.columns[at]?.key === key);
  return (
    sameColumns &&
    old.rows === current.rows &&
    diffColumns(old, current).changed.length === 0 &&
    old.columns.length + old.values.size > 0
  );
}

/** Whatever read this name before, a table that only the warehouse had, now gets what the new definition gives. */
function describeNewAsset({ after, drift }: Comparison, step: Step): void {
  if (after.values.size === 0) return;
  drift.rows = step;
  drift.changed.set('*', step);
}

/** An ALTER can take a column from a table whose other columns nobody has listed. */
function takenFromUnknown(run: Run, asset: AssetId, before: Profile, after: Profile): Change[] {
  const taken = ({ writers }: Profile): (Effect['takenColumns'][number] & { file: string; line: number })[] =>
    writers.flatMap(({ file, effects }) =>
      effects.flatMap(({ takenColumns, line }) => takenColumns.map((each) => ({ ...each, file, line }))),
    );
  const known = new Set([
    ...before.columns.map(({ key }) => key),
    ...after.columns.map(({ key }) => key),
    ...taken(before).map(({ column }) => columnKey(column)),
  ]);
  return taken(after)
    .filter(({ column }) => !before.closed && !known.has(columnKey(column)))
    .map(({ column, to, ...place }) =>
      to === undefined
        ? newChange(run, asset, 'column-removed', place, `${column} was removed from ${run.nameOf(asset)}.`, column)
        : newChange(
            run,
            asset,
            'column-renamed',
            place,
            `${column} was renamed to ${to} in ${run.nameOf(asset)}.`,
            column,
            to,
          ),
    );
}
