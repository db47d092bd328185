import { columnKey, type AssetId } from '../model/asset';
import type { Schema } from '../model/schema';
import type { Change, ImpactReport } from '../protocol/impact';
import type { Workspace } from '../workspace';
import { newChange } from './compare/changes';
import { firstStep, newDrift, type Drift } from './drift';
import { propagate } from './propagate';
import { buildReport } from './report';
import { Run } from './run';

/** An edit that has not been made, of a column or else of the whole asset. */
export interface Supposition {
  readonly asset: AssetId;
  readonly column?: string;
  readonly action: 'drop' | 'rename' | 'change';
  /** The new name, for a rename. */
  readonly to?: string;
}

/** What an edit would do to the workspace as it now is. */
export function whatIf(workspace: Workspace, supposition: Supposition): ImpactReport {
  const { asset, column, action } = supposition;
  const reshapes = column !== undefined && action !== 'change';
  const suppose = reshapes
    ? { asset, edit: (schema: Schema) => editSchema(schema, columnKey(column), supposition) }
    : undefined;
  const run = new Run(
    workspace,
    suppose ? workspace.fork(new Map(), { buffers: true, suppose, fixed: true }) : workspace,
  );
  const change = supposedChange(run, supposition);
  propagate(run, [supposedDrift(run, supposition, change)]);
  return buildReport(run, 'the files as they are now', [change]);
}

function newName({ column, to }: Supposition): string {
  return to ?? `${column ?? 'table'}_renamed`;
}

function editSchema(schema: Schema, key: string, supposition: Supposition): Schema {
  const name = newName(supposition);
  const columns = schema.columns.flatMap((column) => {
    if (columnKey(column.name) !== key) return [column];
    return supposition.action === 'drop' ? [] : [{ ...column, name, key: name, anyCase: true }];
  });
  return { ...schema, columns };
}

function supposedChange(run: Run, supposition: Supposition): Change {
  const { asset, column, action } = supposition;
  const facts = run.graph.asset(asset);
  const place =
    facts?.columns.find(({ name }) => columnKey(name ?? '') === columnKey(column ?? '*'))?.place ?? facts?.place;
  const kinds = {
    drop: column === undefined ? 'asset-removed' : 'column-removed',
    rename: column === undefined ? 'asset-renamed' : 'column-renamed',
    change: column === undefined ? 'rows-changed' : 'column-changed',
  } as const;
  const subject = column === undefined ? run.nameOf(asset) : `${run.nameOf(asset)}.${column}`;
  const words = {
    drop: 'were dropped',
    rename: 'were renamed',
    change: column === undefined ? 'had other rows' : 'held other values',
  };
  return newChange(
    run,
    asset,
    kinds[action],
    place,
    `If ${subject} ${words[action]}.`,
    column,
    action === 'rename' ? supposition.to : undefined,
  );
}

function supposedDrift(run: Run, supposition: Supposition, change: Change): Drift {
  const { asset, column, action } = supposition;
  const drift = newDrift(asset);
  const step = firstStep(change);
  if (column === undefined) {
    drift[action === 'change' ? 'rows' : 'gone'] = step;
    return drift;
  }
  const key = columnKey(column);
  for (const { name } of run.graph.asset(asset)?.columns ?? []) drift.known.add(columnKey(name ?? ''));
  drift.changed.set(key, step);
  if (action === 'change') return drift;
  drift.shape = step;
  drift.removed.set(key, { name: column, renamedTo: supposition.to, proven: true, step });
  if (action === 'rename') drift.moved.set(columnKey(newName(supposition)), key);
  return drift;
}
