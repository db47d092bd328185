import type { DoctorItem, DoctorReport, DoctorSection } from '../protocol';

export interface DoctorTextOptions {
  /** Items past this many in a section are only counted. */
  readonly mostItems?: number;
  readonly heading?: (text: string, severity: DoctorSection['severity']) => string;
}

const MARKS = { error: '✖', warning: '▲', info: '●' };

/** The doctor's report for people, in the terminal and in the editor. */
export function doctorText(report: DoctorReport, options: DoctorTextOptions = {}): string {
  const sections = report.sections.map((section) => sectionLines(section, options));
  const blocks = [summaryLines(report), ...(sections.length > 0 ? sections : [['No problems found.']])];
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function summaryLines({ files, dialects, assets, dbtProjects, completeness }: DoctorReport): string[] {
  const { complete, total } = completeness;
  const share = Math.floor((100 * complete) / total);
  const rows = [
    ['Files', files > 0 ? `${files} (${tally(dialects)})` : 'none with SQL'],
    ...dbtProjects.map(({ name, folder, target }) => ['dbt project', `${name} in ${folder || '.'}, target ${target}`]),
    ['Assets', tally(assets) || 'none'],
    ...(total > 0 ? [['Lineage', `complete for ${complete} of ${total} assets defined here (${share}%)`]] : []),
  ];
  return rows.map(([label = '', value]) => `${label.padEnd(13)}${value}`);
}

function tally(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => `${name} ${count}`)
    .join(', ');
}

function sectionLines({ title, severity, remedy, items }: DoctorSection, options: DoctorTextOptions): string[] {
  const shown = items.slice(0, options.mostItems);
  const heading = `${MARKS[severity]} ${title} (${items.length})`;
  return [
    options.heading?.(heading, severity) ?? heading,
    ...shown.flatMap(itemLines),
    ...(shown.length < items.length ? [`  and ${items.length - shown.length} more (--all lists them)`] : []),
    ...(remedy ? [`  → ${remedy}`] : []),
  ];
}

function itemLines({ file, line = 1, message, remedy }: DoctorItem): string[] {
  return [`  ${file ? `${file}:${line}  ` : ''}${message}`, ...(remedy ? [`    → ${remedy}`] : [])];
}
