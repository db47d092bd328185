import { COMMANDS, type AcceptParams, type Change, type FileParams, type Range } from '../../protocol';
import type { Context } from '../context';
import type { TextEdit } from '../rename/edits';
import { updateConsumers } from '../rename/rename';
import { findingsOf } from './diagnostics';
import { restoreColumn } from './restore';

interface Fix {
  readonly title: string;
  readonly preferred?: boolean;
  /** Worked out only when the fix is chosen. */
  readonly edits?: () => readonly TextEdit[];
  readonly command?: { readonly id: string; readonly argument: AcceptParams };
}

/** Quick fixes for the breaking changes on these lines, or behind the broken uses on them. */
export function fixes(context: Context, { uri, range }: FileParams & { readonly range: Range }): Fix[] {
  const { report, stale } = context.impact;
  if (!report || stale) return [];
  const path = context.pathOf(uri);
  const isHere = ({ file, line }: { file: string | null; line: number | null }): boolean =>
    file === path && line !== null && range.start.line < line && line <= range.end.line + 1;
  return report.changes.flatMap((change, index) => {
    const breaks = findingsOf(report, index).filter(({ verdict }) => verdict === 'breaks');
    if (breaks.length === 0 || !(isHere(change) || breaks.some(isHere))) return [];
    const consumers = [...new Set(breaks.map(({ name }) => name))];
    const argument = { uri, asset: change.name, column: change.column ?? undefined, consumers };
    const accept = { title: 'Accept this break, with a reason…', command: { id: COMMANDS.acceptBreak, argument } };
    return [...repairs(context, change), ...(context.commands ? [accept] : [])];
  });
}

function repairs(context: Context, change: Change): Fix[] {
  const { kind, asset, column, to, name } = change;
  if (column === null || (kind !== 'column-removed' && kind !== 'column-renamed')) return [];
  const restored = restoreColumn(context, change);
  const title = kind === 'column-renamed' ? `Keep ${column} as an alias in ${name}` : `Restore ${column} in ${name}`;
  return [
    ...(to === undefined
      ? []
      : [
          {
            title: `Update the consumers to use ${to}`,
            preferred: true,
            edits: () => updateConsumers(context, { asset, column }, to),
          },
        ]),
    ...(restored.length > 0 ? [{ title, preferred: to === undefined, edits: () => restored }] : []),
  ];
}
