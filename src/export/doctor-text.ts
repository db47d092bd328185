import type { DoctorItem, DoctorReport, DoctorSection } from '../protocol';

interface DoctorTextOptions {
  /** Lines are broken between words to fit. */
  readonly width: number;
  /** Items past this many in a section are only counted. */
  readonly mostItems?: number;
  readonly heading?: (text: string, severity: DoctorSection['severity']) => string;
}

/** The first character of a section's heading. */
export const SEVERITY_MARKS = { error: '✖', warning: '▲', info: '●' } as const;

const LABEL_WIDTH = 13;

/** The doctor's report for people, in the terminal and in the editor. */
export function doctorText(report: DoctorReport, options: DoctorTextOptions): string {
  const sections = report.sections.map((section) => sectionLines(section, options));
  const blocks = [summaryLines(report, options.width), ...(sections.length > 0 ? sections : [['No problems found.']])];
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function summaryLines({ files, dialects, assets, dbtProjects, completeness }: DoctorReport, width: number): string[] {
  const { complete, total } = completeness;
  const share = Math.floor((100 * complete) / total);
  const rows = [
    ['Files', files > 0 ? `${files} (${tally(dialects)})` : 'none with SQL'],
    ...dbtProjects.map(({ name, folder, target }) => ['dbt project', `${name} in ${folder || '.'}, target ${target}`]),
    ['Assets', tally(assets) || 'none'],
    ...(total > 0 ? [['Lineage', `complete for ${complete} of ${total} assets defined here (${share}%)`]] : []),
  ];
  return rows.flatMap(([label = '', value = '']) => wrap(label.padEnd(LABEL_WIDTH), value, LABEL_WIDTH, width));
}

function tally(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => `${name} ${count}`)
    .join(', ');
}

function sectionLines({ title, severity, remedy, items }: DoctorSection, options: DoctorTextOptions): string[] {
  const shown = items.slice(0, options.mostItems);
  const heading = `${SEVERITY_MARKS[severity]} ${title} (${items.length})`;
  return [
    options.heading?.(heading, severity) ?? heading,
    ...(remedy ? wrap('  → ', remedy, 4, options.width) : []),
    ...shown.flatMap((item) => itemLines(item, options.width)),
    ...(shown.length < items.length ? [`  and ${items.length - shown.length} more (--all lists them)`] : []),
  ];
}

function itemLines({ file, line = 1, message, remedy }: DoctorItem, width: number): string[] {
  const lead = file ? `  ${file}:${line}  ` : '  ';
  return [...wrap(lead, message, 6, width), ...(remedy ? wrap('    → ', remedy, 6, width) : [])];
}

function wrap(lead: string, text: string, indent: number, width: number): string[] {
  const lines: string[] = [];
  let line = lead;
  for (const word of text.split(/\s+/)) {
    if (line.length + word.length > width && line.trim()) {
      lines.push(line.trimEnd());
      line = ' '.repeat(indent);
    }
    line += `${word} `;
  }
  return [...lines, line.trimEnd()];
}
