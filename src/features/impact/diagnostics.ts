import type { Change, Finding, ImpactReport, TagWarning } from '../../protocol';
import { groupBy } from '../../support/collections';
import type { Context } from '../context';
import type { Diagnostic } from '../diagnostics';
import { Places } from './places';
import { changeWords, effectWords, isOpen } from './summary';

const MAX_RELATED = 50;
const STALE = ' (stale until the SQL is complete)';

/** On an edited line, what the edit does; on each affected use, what happens to it. Closed files get only the errors. */
export function impactDiagnostics(context: Context, path: string, isFileOpen: boolean): Diagnostic[] {
  const { report, stale } = context.impact;
  if (!report) return [];
  const places = new Places(context);
  const all = [
    ...report.changes.flatMap((change, index) => (change.file === path ? ofChange(places, report, change, index) : [])),
    ...report.findings.flatMap((finding) => (finding.file === path ? ofFinding(places, report, finding) : [])),
    ...report.warnings.flatMap((warning) => (warning.file === path ? ofWarning(places, warning) : [])),
  ];
  const shown = all.filter(({ severity }) => isFileOpen || severity === 'error');
  return stale ? shown.map((each) => ({ ...each, message: each.message + STALE })) : shown;
}

export function filesWithBreaks({ impact: { report }, workspace }: Context): string[] {
  const breaks = report?.findings.filter((finding) => finding.verdict === 'breaks' && isOpen(finding)) ?? [];
  const edited = breaks.flatMap(({ change }) => report?.changes[change ?? -1]?.file ?? []);
  // A deleted file has no line to mark.
  return [...new Set([...breaks.flatMap(({ file }) => file ?? []), ...edited])].filter(
    (file) => workspace.text(file) !== undefined,
  );
}

const findingsByChange = new WeakMap<ImpactReport, Map<number | null, Finding[]>>();

export function findingsOf(report: ImpactReport, index: number): Finding[] {
  let groups = findingsByChange.get(report);
  if (!groups) findingsByChange.set(report, (groups = groupBy(report.findings.filter(isOpen), ({ change }) => change)));
  return groups.get(index) ?? [];
}

function ofChange(places: Places, report: ImpactReport, change: Change, index: number): Diagnostic[] {
  // What an edit does to its own asset is said at that place.
  const findings = findingsOf(report, index).filter(({ asset, fullRefresh }) => asset !== change.asset && !fullRefresh);
  const location = places.locate(change.kind === 'column-removed' ? { ...change, column: null } : change);
  if (findings.length === 0 || !location) return [];
  const isBreaking = findings.some(({ verdict }) => verdict === 'breaks');
  const main = isBreaking ? findings.filter(({ verdict }) => verdict === 'breaks' || verdict === 'blocked') : findings;
  const related = findings.slice(0, MAX_RELATED).flatMap((finding) => ({
    location: places.locate(finding) ?? location,
    message: finding.file === null ? `${finding.name}, in the warehouse: ${finding.message}` : finding.message,
  }));
  const grain = change.message.includes(': ')
    ? ` It ${change.message.slice(change.message.indexOf(': ') + 2).replace(/^now/, 'is now')}`
    : '';
  const message = `${changeWords(change)} ${effectWords(main)}.${grain}`;
  return [{ range: location.range, severity: isBreaking ? 'error' : 'info', code: 'impact', message, related }];
}

function ofFinding(places: Places, report: ImpactReport, finding: Finding): Diagnostic[] {
  const location = places.locate(finding);
  if (!location) return [];
  const change = report.changes[finding.change ?? -1];
  const origin = change && places.locate(change);
  const related = change && origin ? [{ location: origin, message: change.message }] : undefined;
  const severity = !isOpen(finding) ? 'hint' : finding.verdict === 'breaks' ? 'error' : 'info';
  const message = isOpen(finding) ? finding.message : `${finding.message} Accepted: ${finding.accepted ?? ''}`;
  return [{ range: location.range, severity, code: finding.verdict, message, related }];
}

function ofWarning(places: Places, warning: TagWarning): Diagnostic[] {
  const location = places.locate(warning);
  return location ? [{ range: location.range, severity: 'warning', code: 'sensitive', message: warning.message }] : [];
}
