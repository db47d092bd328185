import type { ConnectionReport, SourceReport, SyncReport } from '../protocol';
import { count } from '../support/words';

const MOST_LISTED = 10;

const STATES: Readonly<Record<SourceReport['state'], string>> = {
  readable: 'readable',
  denied: 'DENIED',
  unavailable: 'NOT AVAILABLE',
  untested: 'not tested',
};

/** Which sources a role can read, and the GRANT for each that it cannot. */
export function connectionText({ connection, identity, sources }: ConnectionReport): string {
  const lines = sources.flatMap(({ name, gives, compute, state, reason, grant }) => [
    `${name}: ${STATES[state]}`,
    `  Gives ${gives}.${compute ? ' Reading it wakes paid compute.' : ''}`,
    ...(reason ? [`  ${reason}`] : []),
    ...(state === 'denied' ? grant.split(/(?<=;) /).map((statement) => `    ${statement}`) : []),
  ]);
  return `${connection}\nSigned in as ${identity}.\n\n${lines.join('\n')}\n`;
}

export function syncHeadline({ connection, read }: SyncReport): string {
  const amounts = [count(read.objects, 'object'), count(read.edges, 'edge'), count(read.queries, 'query', 'queries')];
  return `Read ${amounts[0]}, ${amounts[1]} and ${amounts[2]} from ${connection}.`;
}

/** What is missing from a fetch, in a few words. Nothing when only the usual lag is. */
export function syncShortfall({ notices, notFound, setAside }: SyncReport): string | undefined {
  const sources = [...new Set(notices.filter(({ kind }) => kind !== 'lag').map(({ source }) => source))];
  const parts = [
    sources.length > 0 && `Not read in full: ${sources.join(', ')}.`,
    notFound.length > 0 && `${count(notFound.length, 'table')} not found.`,
    setAside,
  ];
  return parts.filter(Boolean).join(' ') || undefined;
}

export function syncText(report: SyncReport): string {
  const { file, notFound, notices, setAside } = report;
  const gaps = notices.filter(({ kind }) => kind !== 'lag');
  const sections = [
    [syncHeadline(report), `Saved in ${file}.`, ...(setAside ? [setAside] : [])],
    section(
      'Not built yet, hidden from this role, or named otherwise there (see `production` in headwater.yml):',
      notFound,
    ),
    ...[...new Set(gaps.map(({ source }) => source))].map((source) =>
      section(
        `${source} was not read in full:`,
        gaps
          .filter((gap) => gap.source === source)
          .map(({ message, remedy }) => (remedy ? `${message}\n    ${remedy}` : message)),
      ),
    ),
    notices.filter(({ kind }) => kind === 'lag').map(({ message }) => message),
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

function section(title: string, items: readonly string[]): string[] {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return items.length > 0 ? [title, ...[...items.slice(0, MOST_LISTED), ...more].map((item) => `  ${item}`)] : [];
}
