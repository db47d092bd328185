import { whatIf, type Supposition } from '../../impact';
import type { CursorParams, ImpactView, WhatIfParams } from '../../protocol';
import { addressOf, assetsOfFile } from '../assets';
import type { Context } from '../context';
import { columnFamily } from '../navigation/occurrences';
import { subjectAt } from '../subject';
import { UserError } from '../user-error';
import { impactView } from './view';

type Target = Pick<Supposition, 'asset' | 'column'>;

/** The name of the column or table that a "what if" at the cursor would be about. */
export function whatIfSubject(context: Context, params: CursorParams): string | null {
  const target = targetAt(context, params);
  const name = target && (context.graph().asset(target.asset)?.name ?? target.asset);
  return name === undefined ? null : `${name}${target?.column === undefined ? '' : `.${target.column}`}`;
}

export function suppose(context: Context, { uri, position, action }: WhatIfParams): ImpactView {
  const target = uri !== undefined && position ? targetAt(context, { uri, position }) : undefined;
  if (action && !target)
    throw new UserError('Put the cursor on a column or table that other files can read, then try again.');
  context.impact.supposed = action && target && whatIf(context.workspace, { ...target, action });
  return impactView(context);
}

function targetAt(context: Context, params: CursorParams): Target | undefined {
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
