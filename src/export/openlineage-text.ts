import type { PublishItem, PublishReport, RunEvent } from '../protocol';

const LABELS: Readonly<Record<PublishItem['status'], string>> = {
  planned: 'to send',
  sent: 'sent',
  failed: 'failed',
  unsent: 'not sent',
  skipped: 'left out',
};

export function eventLines(events: readonly RunEvent[]): string {
  return events.map((event) => `${JSON.stringify(event)}\n`).join('');
}

/** A preview, or each item's result. */
export function publishText(report: PublishReport): string {
  const { dryRun, destination, items, notes } = report;
  const lines = items.map(
    ({ status, title, message }) =>
      `  ${LABELS[status].padEnd(8)}  ${title}${message ? `\n${' '.repeat(12)}${message}` : ''}`,
  );
  const heading = `${dryRun ? 'Preview of publishing' : 'Publishing'} to ${destination ?? 'an OpenLineage endpoint'}`;
  return [heading, ...lines, ...notes.map((note) => `Note: ${note}`), publishSummary(report), ''].join('\n');
}

export function publishSummary(report: PublishReport): string {
  const counts = Object.entries(LABELS).flatMap(([status, label]) => {
    const count = countOf(report, status as PublishItem['status']);
    return count > 0 ? [`${count} ${label}`] : [];
  });
  return counts.length > 0 ? `${counts.join(', ')}.` : 'There is nothing to send.';
}

export function countOf({ items }: PublishReport, ...statuses: PublishItem['status'][]): number {
  return items.filter(({ status }) => statuses.includes(status)).length;
}
