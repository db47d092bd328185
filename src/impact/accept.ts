import type { Change, Finding } from '../protocol/impact';
import type { AcceptedBreak } from '../workspace/config/types';

/** The reason given in headwater.yml for letting a change break this consumer. */
export function acceptedReason(
  accepted: readonly AcceptedBreak[],
  change: Change | undefined,
  finding: Finding,
): string | undefined {
  if (!change || (finding.verdict !== 'breaks' && finding.verdict !== 'blocked')) return undefined;
  const same = (written: string, ...names: (string | null)[]): boolean =>
    names.some((name) => name?.toLowerCase() === written.toLowerCase());
  // A consumer that only waits on an accepted break is accepted with it.
  const reached = [finding.file, ...finding.path.slice(1).flatMap(({ asset, name }) => [asset, name])];
  return accepted.find(
    ({ asset, column, consumers }) =>
      same(asset, change.asset, change.name) &&
      (column === undefined ? change.column === null : same(column, change.column)) &&
      (consumers?.some((consumer) =>
        same(consumer, ...(finding.verdict === 'blocked' ? reached : [finding.file, finding.asset, finding.name])),
      ) ??
        true),
  )?.reason;
}
