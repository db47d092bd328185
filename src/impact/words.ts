import type { AssetId } from '../model/asset';
import { sentenceList, shortList } from '../support/words';
import type { Step } from './drift';
import type { Run } from './run';

const SHOWN = 4;

export function listWords(items: readonly string[]): string {
  return items.length > SHOWN + 1 ? shortList(items, SHOWN) : sentenceList(items);
}

export function stepWords(run: Run, { asset, column }: Pick<Step, 'asset' | 'column'>): string {
  return column === null || column === '*' ? run.nameOf(asset) : `${run.nameOf(asset)}.${column}`;
}

/** The end of a finding's sentence, which says how the change reaches it. */
export function reasonWords(run: Run, asset: AssetId, cause: Step | undefined): string {
  if (!cause) return '';
  if (cause.asset !== asset || cause.previous) return `, through ${stepWords(run, cause)}`;
  const file = cause.change?.file;
  if (file !== undefined && run.isEdited(file)) return `, because of the edit in ${file}`;
  // Jinja can ask for a relation's columns, and then its SQL changes with no macro, var or setting touched.
  const reshaped = run.graph.upstream(asset).find((id) => id !== asset && run.drifts.get(id)?.shape);
  return reshaped === undefined
    ? ', because a macro, var, setting or other model changed its SQL'
    : `, because its Jinja gives other SQL after the change to the columns of ${run.nameOf(reshaped)}`;
}
