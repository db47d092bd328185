import { whatIf } from '../../impact';
import type { CursorParams, ImpactView, WhatIfParams } from '../../protocol';
import type { Context } from '../context';
import { targetAt } from '../target';
import { UserError } from '../user-error';
import { impactView } from './view';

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
