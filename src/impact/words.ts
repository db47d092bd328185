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
  return file !== undefined && run.isEdited(file)
    ? `, because of the edit in ${file}`
    : ', because a macro, var or setting changed its SQL';
}
