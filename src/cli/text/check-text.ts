import { rebuildCommand } from '../../features/impact/selector';
import {
  byVerdict,
  headline,
  isOpen,
  pathWords,
  placeWords,
  VERDICT_TITLES,
  WARNING_TITLE,
} from '../../features/impact/summary';
import type { Finding, ImpactReport, TagWarning, Verdict } from '../../protocol';
import { shownCount, withCommas } from '../../support/words';
import { style } from '../output';

const MOST_SHOWN = 20;

export function checkText(report: ImpactReport): string {
  const rebuild = rebuildCommand(report);
  const accepted = report.findings.filter((finding) => !isOpen(finding));
  const sections = [
    section(
      style.bold('Changes'),
      report.changes.map((change) => `${style.dim(placeWords(change))}  ${change.message}`),
    ),
    ...byVerdict(report.findings).map(({ verdict, findings }) =>
      section(
        colourOf(verdict)(style.bold(`${VERDICT_TITLES[verdict]} (${findings.length})`)),
        verdictLines(verdict, findings),
      ),
    ),
    section(
      style.warning(style.bold(`${WARNING_TITLE} (${report.warnings.length})`)),
      report.warnings.flatMap(findingLines),
    ),
    section(
      style.bold('Accepted'),
      accepted.flatMap((finding) => [...findingLines(finding), style.dim(`  Reason: ${finding.accepted ?? ''}`)]),
    ),
    section(style.bold('Rebuild'), rebuild ? [rebuild] : []),
    section(style.bold('Not checked'), report.unchecked),
    `${headline(report)}\n`,
  ];
  return sections.filter(Boolean).join('\n');
}

function section(title: string, lines: readonly string[]): string {
  return lines.length > 0 ? `${title}\n${lines.map((line) => `  ${line}\n`).join('')}` : '';
}

/** A change near the top of a pipeline alters hundreds of models, which must not scroll what breaks out of sight. */
function verdictLines(verdict: Verdict, findings: readonly Finding[]): string[] {
  const shown =
    verdict === 'breaks' || verdict === 'unknown' ? findings.length : shownCount(findings.length, MOST_SHOWN);
  if (shown === findings.length) return findings.flatMap(findingLines);
  const nearest = new Set(findings.toSorted((a, b) => a.path.length - b.path.length).slice(0, shown));
  const rest = `and ${withCommas(findings.length - shown)} more. --format json lists them all.`;
  return [...findings.filter((finding) => nearest.has(finding)).flatMap(findingLines), style.dim(rest)];
}

function findingLines(finding: Finding | TagWarning): string[] {
  const path = finding.path.length > 2 ? [style.dim(`  ${pathWords(finding)}`)] : [];
  return [`${style.dim(placeWords(finding))}  ${finding.message}`, ...path];
}

function colourOf(verdict: Verdict): (text: string) => string {
  if (verdict === 'breaks') return style.error;
  return verdict === 'blocked' || verdict === 'unknown' ? style.warning : style.info;
}
