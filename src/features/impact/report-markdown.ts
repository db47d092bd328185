import type { Finding, ImpactReport, TagWarning } from '../../protocol';
import { shownCount } from '../../support/words';
import { bullets, code, paragraphs, plain } from '../markdown';
import { rebuildCommand } from './selector';
import { byVerdict, headline, isOpen, pathWords, placeWords, VERDICT_TITLES, WARNING_TITLE } from './summary';

/** Keeps a report within the size of a pull-request comment. */
const MAX_ITEMS = 40;

export function impactMarkdown(report: ImpactReport): string {
  const rebuild = rebuildCommand(report);
  const accepted = report.findings.filter((finding) => !isOpen(finding));
  const parts = [
    '## Impact',
    plain(headline(report)),
    section(
      'Changes',
      report.changes.map((change) => `${code(placeWords(change))} ${plain(change.message)}`),
    ),
    ...byVerdict(report.findings).map(({ verdict, findings }) =>
      section(`${VERDICT_TITLES[verdict]} (${findings.length})`, findings.map(item)),
    ),
    section(`${WARNING_TITLE} (${report.warnings.length})`, report.warnings.map(item)),
    section(
      'Accepted',
      accepted.map((finding) => `${item(finding)} Reason: ${plain(finding.accepted ?? '')}`),
    ),
    rebuild && `### Rebuild\n\n${code(rebuild)}`,
    section('Not checked', report.unchecked.map(withCode)),
  ];
  return `${paragraphs(parts)}\n`;
}

function section(title: string, items: readonly string[]): string | undefined {
  const shown = shownCount(items.length, MAX_ITEMS);
  const rest = shown < items.length ? [`and ${items.length - shown} more`] : [];
  return items.length > 0 ? `### ${title}\n\n${bullets([...items.slice(0, shown), ...rest])}` : undefined;
}

function item(finding: Finding | TagWarning): string {
  const path = finding.path.length > 2 ? ` ${code(pathWords(finding))}` : '';
  return `${code(placeWords(finding))} ${plain(finding.message)}${path}`;
}

/** Our own sentences name commands in backticks. */
function withCode(sentence: string): string {
  return sentence
    .split(/`(headwater \w+)`/)
    .map((part, position) => (position % 2 === 1 ? code(part) : plain(part)))
    .filter(Boolean)
    .join(' ');
}
