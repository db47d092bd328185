import { columnKey, type AssetId } from '../model/asset';
import type { Change, ChangeKind } from '../protocol/impact';
import { describeChanges, displayName, findEffect, newChange, placeNow } from './changes';
import { diffColumns, isReshaped } from './column-diff';
import {
  anyStep,
  firstStep,
  hashAfterChanges,
  hashAfterRenames,
  newDrift,
  nextStep,
  stepOfLeaf,
  type Drift,
  type Step,
} from './drift';
import type { Effect } from './meaning/meaning';
import type { Term } from './meaning/terms';
import { profileOf, type Profile, type Writer } from './profile';
import type { Run } from './run';

/** An asset in the baseline; as edited, were nothing upstream changed; and as it now is. */
export interface Comparison {
  readonly asset: AssetId;
  readonly before: Profile;
  readonly edited: Profile;
  readonly after: Profile;
  readonly changes: Change[];
  readonly drift: Drift;
}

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
  const after = profileOf(run.working, asset, files, (file, leaf) => {
    const upstream = run.drifts.get(leaf.asset);
    const origin = stepOfLeaf(upstream, leaf)?.change?.file;
    const ranEarlier = origin !== undefined && run.working.runsBefore(file, origin) && !run.keepsReading(asset);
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
  if (isRewritten && changes.length === 0)
    changes = [...describeChanges(run, asset, before, edited), ...takenFromUnknown(run, asset, before, after)];
  const comparison = { asset, before, edited, after, changes, drift };
  if (changes[0]?.kind === 'asset-added') describeNewAsset(comparison, firstStep(changes[0]));
  // With the same SQL and nothing changed upstream, a difference comes only from documentation of a source.
  else if (isRewritten || [asset, ...run.graph.upstream(asset)].some((id) => run.drifts.has(id)))
    fillDrift(run, comparison);
  else return { ...comparison, before: after, edited: after };
  return comparison;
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

function fillDrift(run: Run, comparison: Comparison): void {
  const { asset, before, after, changes, drift } = comparison;
  const diff = diffColumns(before, after);
  const own = (kinds: RegExp, key?: string): Step | undefined => {
    const change = changes.find(
      ({ kind, column }) => kinds.test(kind) && (key === undefined || columnKey(column ?? '') === key),
    );
    return change && firstStep(change);
  };
  const from = (cause: Step | undefined, column: string | null): Step =>
    nextStep(cause ?? fallbackCause(run, comparison), asset, column);
  const valueCause = (key: string): Step =>
    own(/^column-(changed|retyped)/, key) ??
    from(
      causeIn(run, after.writers, (effect) => effect.columns.find((each) => each.key === key)?.value),
      displayName(after, key),
    );
  const inherited = (pick: (upstream: Drift) => Step | undefined): Step | undefined => upstreamStep(run, asset, pick);

  for (const { key } of after.columns) drift.known.add(key);
  if (before.rows !== after.rows)
    drift.rows =
      own(ROW_CHANGES) ??
      from(
        causeIn(run, after.writers, ({ rows }) => rows),
        null,
      );
  for (const key of diff.changed) drift.changed.set(key, valueCause(key));
  for (const { from: old, to } of diff.retyped) {
    const step =
      own(/retyped/, to.key) ??
      from(
        inherited((upstream) => [...upstream.retyped.values()][0]?.step),
        to.name,
      );
    drift.retyped.set(to.key, { from: old.type, to: to.type, step });
    drift.changed.set(to.key, drift.changed.get(to.key) ?? step);
  }
  for (const { key, name } of [...diff.added, ...diff.renamed.map(({ to }) => to)]) {
    const step =
      own(/added/, key) ??
      own(/renamed/) ??
      from(
        inherited((upstream) => upstream.added.get(key)),
        name,
      );
    drift.added.set(key, step);
    drift.changed.set(key, step);
  }
  for (const { from: old, to } of [
    ...diff.removed.map((column) => ({ from: column, to: undefined })),
    ...diff.renamed,
  ]) {
    const step =
      own(/removed|renamed/, old.key) ??
      from(
        inherited((upstream) => upstream.removed.get(old.key)?.step),
        old.name,
      );
    drift.removed.set(old.key, {
      name: old.name,
      renamedTo: to?.name,
      proven: after.closed || isTaken(after, old.key),
      step,
    });
    drift.changed.set(old.key, step);
    if (to && before.values.get(old.key) === after.values.get(to.key)) drift.moved.set(to.key, old.key);
  }
  for (const change of changes) addUnlistedRemoval(drift, change);
  addCopies(comparison);
  if (isReshaped(diff) || before.closed !== after.closed || drift.removed.size > 0) {
    const [removed] = drift.removed.values();
    const [added] = drift.added.values();
    drift.shape =
      removed?.step ??
      added ??
      own(/reordered|renamed/) ??
      from(
        inherited((upstream) => upstream.shape),
        null,
      );
  }
}

const ROW_CHANGES = /^(filter|join|grouping|distinct|limit|rows)-changed$/;

function isTaken({ writers }: Profile, key: string): boolean {
  return (
    findEffect(writers, ({ takenColumns }) => takenColumns.some(({ column }) => columnKey(column) === key)) !==
    undefined
  );
}

function addUnlistedRemoval(drift: Drift, change: Change): void {
  const removes: ChangeKind[] = ['column-removed', 'column-renamed'];
  const key = columnKey(change.column ?? '');
  if (!removes.includes(change.kind) || drift.removed.has(key) || drift.known.has(key)) return;
  drift.removed.set(key, { name: change.column ?? '', renamedTo: change.to, proven: true, step: firstStep(change) });
  if (change.to !== undefined) drift.moved.set(columnKey(change.to), key);
}

/** A reader that switches to a new or changed column holding what another held sees no difference. */
function addCopies({ before, after, drift }: Comparison): void {
  // Two declared columns may share a default, and nothing else.
  if (
    drift.changed.size === 0 ||
    before.writers.some(({ effects }) => effects.some(({ columns }) => columns[0]?.isDeclared))
  )
    return;
  const keyByValue = new Map([...before.values].map(([key, hash]) => [hash, key]));
  for (const key of drift.changed.keys()) {
    const former = keyByValue.get(after.values.get(key) ?? NaN);
    if (former !== undefined && former !== key && !drift.moved.has(key) && !drift.retyped.has(key))
      drift.moved.set(key, former);
  }
}

/** The upstream step that moved one of these terms. */
export function causeIn(
  run: Run,
  writers: readonly Writer[],
  termOf: (effect: Effect) => Term | undefined,
): Step | undefined {
  for (const { effects, weighing } of writers) {
    for (const effect of effects) {
      const term = termOf(effect);
      const leaf = term === undefined ? undefined : weighing.causeOf(term);
      const step = leaf && stepOfLeaf(run.drifts.get(leaf.asset), leaf);
      if (step) return step;
    }
  }
  return undefined;
}

export function upstreamStep(run: Run, asset: AssetId, pick: (upstream: Drift) => Step | undefined): Step | undefined {
  for (const id of run.graph.upstream(asset)) {
    const drift = id === asset ? undefined : run.drifts.get(id);
    const step = drift && pick(drift);
    if (step) return step;
  }
  return undefined;
}

/** When no one leaf is to blame, as when a name now resolves elsewhere: a reshaped upstream, or the asset's own edit. */
export function fallbackCause(run: Run, { asset, changes }: Pick<Comparison, 'asset' | 'changes'>): Step | undefined {
  const [change] = changes;
  return change
    ? firstStep(change)
    : (upstreamStep(run, asset, ({ shape }) => shape) ?? upstreamStep(run, asset, anyStep));
}
