import { isOpen } from '../../features/impact/summary';
import type { Finding, ImpactReport } from '../../protocol';

interface Annotation {
  readonly finding: Finding;
  readonly level: 'error' | 'warning' | 'note';
  /** From the top of the repository, which is how code hosts name files. */
  readonly file: string | undefined;
  readonly line: number;
}

/** Each finding at a line. A consumer that only the warehouse knows goes on the line of the change. */
export function annotationsOf({ findings, changes }: ImpactReport, prefix: string): Annotation[] {
  return findings.map((finding) => {
    const { file, line } = finding.file === null ? (changes[finding.change ?? -1] ?? {}) : finding;
    return { finding, level: levelOf(finding), file: file ? prefix + file : undefined, line: line ?? 1 };
  });
}

function levelOf(finding: Finding): Annotation['level'] {
  if (!isOpen(finding)) return 'note';
  if (finding.verdict === 'breaks') return 'error';
  return finding.verdict === 'blocked' || finding.verdict === 'unknown' ? 'warning' : 'note';
}
