import type { Context } from '../context';
import { UserError } from '../user-error';
import { impactMarkdown } from './report-markdown';
import { rebuildCommand } from './selector';

/** The report on show, for the clipboard. */
export function impactText({ impact }: Context): { markdown: string; rebuild?: string } {
  const report = impact.shown;
  if (!report) throw new UserError(impact.refusal ?? 'Your changes are still being checked. Try again in a moment.');
  return { markdown: impactMarkdown(report), rebuild: rebuildCommand(report) };
}
