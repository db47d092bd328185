import { describeSnapshotGaps } from '../model/snapshot-gaps';
import type { FileSummary } from '../workspace/types';
import { hasUnreadText } from './findings/mentions';
import type { Run } from './run';
import { listWords } from './words';

/** What this check could not see, so that "no impact" is never said bare. */
export function describeUnchecked(run: Run, summaries: readonly FileSummary[]): string[] {
  const unread = summaries.filter(hasUnreadText).map(({ path }) => path);
  const snapshots = run.working.snapshots();
  const count = unread.length === 1 ? '1 file has' : `${unread.length} files have`;
  return [
    ...(unread.length > 0
      ? [`${count} parts that could not be analysed: ${listWords(unread)}. \`headwater doctor\` says why.`]
      : []),
    ...(snapshots.length > 0
      ? snapshots.flatMap(describeSnapshotGaps)
      : ['Consumers outside these files, such as warehouse views and dashboards. `headwater sync` adds them.']),
    ...(summaries.some(({ kind }) => kind === 'dbt')
      ? [
          'dbt code that this target and these vars do not run: other Jinja branches, macros for other adapters, unit tests, and disabled models.',
        ]
      : []),
    ...(hasEditedDbtSettings(run)
      ? [
          "dbt settings that alter no node's SQL or rows: quoting, on-run-start and on-run-end, access, doc blocks, package versions, and how a metric aggregates or filters.",
        ]
      : []),
    'Errors that depend on data or on types, such as a failed cast, or on keys and constraints.',
  ];
}

function hasEditedDbtSettings(run: Run): boolean {
  const holdsSettings = (file: string): boolean => /(?<!headwater)\.(?:ya?ml|md)$/i.test(file);
  return (
    run.working.dbtRoots().length > 0 && [...run.differing].some((file) => holdsSettings(file) && run.isEdited(file))
  );
}
