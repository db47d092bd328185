import { VERDICT_TITLES, WARNING_TITLE } from '../../features/impact/summary';
import { VERDICTS, type ImpactReport } from '../../protocol';
import { annotationsOf } from './annotation';

const WARNING_RULE = { id: 'sensitive', shortDescription: { text: WARNING_TITLE } };

/** A SARIF 2.1.0 log. What could not be checked goes in the run's notifications. */
export function checkSarif(report: ImpactReport, prefix: string): string {
  const results = annotationsOf(report, prefix).map(({ finding, level, file, line }) => {
    const change = report.changes[finding.change ?? -1];
    return {
      ruleId: finding.verdict,
      level,
      message: message(finding.message),
      locations: file === undefined ? [] : [location(file, line)],
      ...(change?.file && {
        relatedLocations: [{ id: 1, ...location(prefix + change.file, change.line), message: message(change.message) }],
      }),
      ...(finding.accepted !== undefined && { suppressions: [{ kind: 'external', justification: finding.accepted }] }),
    };
  });
  const warnings = report.warnings.map(({ file, line, message: text }) => ({
    ruleId: WARNING_RULE.id,
    level: 'warning',
    message: message(text),
    locations: file === null ? [] : [location(prefix + file, line ?? 1)],
  }));
  const rules = VERDICTS.map((id) => ({ id, shortDescription: { text: VERDICT_TITLES[id] } }));
  const notifications = report.unchecked.map((text) => ({ level: 'note', message: message(`Not checked: ${text}`) }));
  const run = {
    tool: { driver: { name: 'Headwater', rules: [...rules, WARNING_RULE] } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    results: [...results, ...warnings],
  };
  return `${JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }, null, 2)}\n`;
}

/** In SARIF's plain text, square brackets make a link. */
function message(text: string): { text: string } {
  return { text: text.replace(/[[\]\\]/g, '\\$&') };
}

function location(file: string, startLine: number): object {
  const uri = file.split('/').map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine } } };
}
