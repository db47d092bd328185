import type { AssetId } from '../model/asset';
import type { CursorParams } from '../protocol';
import { addressOf, assetsOfFile } from './assets';
import type { Context } from './context';
import { columnFamily } from './navigation/occurrences';
import { subjectAt } from './subject';

interface Target {
  readonly asset: AssetId;
  readonly column?: string;
}

/** The asset, or the asset's column, that the text at the cursor is about. */
export function targetAt(context: Context, params: CursorParams): Target | undefined {
  const meaning = subjectAt(context, params)?.meaning;
  if (meaning?.kind === 'asset') return meaning;
  if (meaning?.kind === 'relation' && meaning.scope.table?.asset !== undefined)
    return { asset: meaning.scope.table.asset };
  if (meaning?.kind !== 'column') {
    const [asset, another] = assetsOfFile(context.graph(), context.pathOf(params.uri));
    return asset === undefined || another !== undefined ? undefined : { asset };
  }
  const { unit, defines, reads } = meaning;
  const family = [...columnFamily(unit, defines ? [defines] : reads)];
  // A select item is about the column that this file gives; any other use, about the one that it reads.
  const given = defines ? family.filter(({ scope }) => scope.kind !== 'table') : [];
  return [...given, ...family.filter(({ scope }) => scope.kind === 'table')].flatMap(
    (column) => addressOf(unit, column) ?? [],
  )[0];
}
