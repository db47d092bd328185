import { headline, VERDICT_TITLES, WARNING_TITLE } from '../../features/impact/summary';
import type { ImpactReport } from '../../protocol';
import { annotationsOf } from './annotation';

/** Workflow commands, which GitHub Actions shows on the lines of a pull request. */
export function checkGithub(report: ImpactReport, prefix: string): string {
  const lines = annotationsOf(report, prefix).map(({ finding, level, file, line }) => {
    const title = `title=${escapeProperty(`Headwater: ${VERDICT_TITLES[finding.verdict]}`)}`;
    const place = file === undefined ? '' : `file=${escapeProperty(file)},line=${line},`;
    const reason = finding.accepted === undefined ? '' : ` Accepted: ${finding.accepted}`;
    return `::${level === 'note' ? 'notice' : level} ${place}${title}::${escapeData(finding.message + reason)}`;
  });
  for (const { file, line, message } of report.warnings) {
    const place = file === null ? '' : `file=${escapeProperty(prefix + file)},line=${line ?? 1},`;
    lines.push(`::warning ${place}title=${escapeProperty(`Headwater: ${WARNING_TITLE}`)}::${escapeData(message)}`);
  }
  const summary = [headline(report), 'Not checked:', ...report.unchecked].join('\n');
  return `${[...lines, `::notice title=Headwater::${escapeData(summary)}`].join('\n')}\n`;
}

function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return text.replace(/[%\r\n:,]/g, encodeURIComponent);
}
