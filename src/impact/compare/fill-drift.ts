import { columnKey } from '../../model/asset';
import type { Change, ChangeKind } from '../../protocol/impact';
import { groupBy } from '../../support/collections';
import { firstStep, nextStep, type Drift, type Step } from '../drift';
import type { Effect } from '../meaning/meaning';
import type { Term } from '../meaning/terms';
import type { Run } from '../run';
import { causeIn, fallbackCause, upstreamStep } from './causes';
import { columnIn, displayName, findEffect } from './changes';
import { diffColumns, isReshaped, type ColumnDiff } from './column-diff';
import type { Comparison } from './comparison';
import type { Profile } from './profile';

const ROW_CHANGES = /^(filter|join|grouping|distinct|limit|rows)-changed$/;

/** Records how an asset now differs, each difference with the step that explains it. */
export function fillDrift(run: Run, comparison: Comparison): void {
  const { before, after, changes, drift } = comparison;
  const diff = diffColumns(before, after);
  const steps = stepsFor(run, comparison);
  for (const { key } of after.columns) drift.known.add(key);
  if (before.rows !== after.rows) drift.rows = steps.own(ROW_CHANGES) ?? steps.weighed(null, ({ rows }) => rows);
  addChanged(comparison, diff, steps);
  addGained(comparison, diff, steps);
  addLost(comparison, diff, steps);
  for (const change of changes) addUnlistedRemoval(drift, change);
  addCopies(comparison);
  if (isReshaped(diff) || before.closed !== after.closed || drift.removed.size > 0) {
    const [removed] = drift.removed.values();
    const [added] = drift.added.values();
    drift.shape =
      removed?.step ?? added ?? steps.own(/reordered|renamed/) ?? steps.inherited(null, ({ shape }) => shape);
  }
}

/** The ways to explain a difference. */
interface Steps {
  /** By an edit of the asset itself. */
  own(kinds: RegExp, key?: string): Step | undefined;
  /** By the upstream leaf that moved a term. */
  weighed(column: string | null, termOf: (effect: Effect) => Term | undefined): Step;
  /** By a like difference upstream. */
  inherited(column: string | null, pick: (upstream: Drift) => Step | undefined): Step;
}

function stepsFor(run: Run, comparison: Comparison): Steps {
  const { asset, after, changes } = comparison;
  const byColumn = groupBy(changes, ({ column }) => columnKey(column ?? ''));
  const from = (cause: Step | undefined, column: string | null): Step =>
    nextStep(cause ?? fallbackCause(run, comparison), asset, column);
  return {
    own(kinds, key) {
      const change = (key === undefined ? changes : byColumn.get(key))?.find(({ kind }) => kinds.test(kind));
      return change && firstStep(change);
    },
    weighed: (column, termOf) => from(causeIn(run, after.writers, termOf), column),
    inherited: (column, pick) => from(upstreamStep(run, asset, pick), column),
  };
}

function addChanged({ after, drift }: Comparison, { changed, retyped }: ColumnDiff, steps: Steps): void {
  for (const key of changed) {
    const step =
      steps.own(/^column-(changed|retyped)/, key) ??
      steps.weighed(displayName(after, key), (effect) => columnIn(effect, key)?.value);
    drift.changed.set(key, step);
  }
  for (const { from, to } of retyped) {
    const step =
      steps.own(/retyped/, to.key) ?? steps.inherited(to.name, (upstream) => [...upstream.retyped.values()][0]?.step);
    drift.retyped.set(to.key, { from: from.type, to: to.type, step });
    drift.changed.set(to.key, drift.changed.get(to.key) ?? step);
  }
}

function addGained({ drift }: Comparison, { added, renamed }: ColumnDiff, steps: Steps): void {
  for (const { key, name } of [...added, ...renamed.map(({ to }) => to)]) {
    const step =
      steps.own(/added/, key) ?? steps.own(/renamed/) ?? steps.inherited(name, (upstream) => upstream.added.get(key));
    drift.added.set(key, step);
    drift.changed.set(key, step);
  }
}

function addLost({ before, after, drift }: Comparison, { removed, renamed }: ColumnDiff, steps: Steps): void {
  for (const { from, to } of [...removed.map((column) => ({ from: column, to: undefined })), ...renamed]) {
    const { key, name } = from;
    const step =
      steps.own(/removed|renamed/, key) ?? steps.inherited(name, (upstream) => upstream.removed.get(key)?.step);
    drift.removed.set(key, { name, renamedTo: to?.name, proven: after.closed || isTaken(after, key), step });
    drift.changed.set(key, step);
    if (to && before.values.get(key) === after.values.get(to.key)) drift.moved.set(to.key, key);
  }
}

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
