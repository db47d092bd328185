import type { AssetId } from '../model/asset';
import type { Step } from './drift';
import type { Run } from './run';

const SHOWN = 4;

export function listWords(items: readonly string[]): string {
  if (items.length > SHOWN + 1) return `${items.slice(0, SHOWN).join(', ')} and ${items.length - SHOWN} more`;
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1) ?? ''}`;
}

export function stepWords(run: Run, { asset, column }: Pick<Step, 'asset' | 'column'>): string {
  return column === null || column === '*' ? run.nameOf(asset) : `${run.nameOf(asset)}.${column}`;
}

/** The end of a finding's sentence, which says how the change reaches it. */
export function reasonWords(run: Run, asset: AssetId, cause: Step | undefined): string {
  if (!cause) return '';
  return cause.asset === asset && !cause.previous
    ? ', because a macro, var or setting changed its SQL'
    : `, through ${stepWords(run, cause)}`;
}
