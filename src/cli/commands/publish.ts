import { createInterface } from 'node:readline/promises';
import { countOf, publishSummary, publishText } from '../../export/openlineage-text';
import type { PublishReport } from '../../protocol';
import { EXIT, type Command, type Invocation } from '../command';
import { untilInterrupted } from '../interrupt';
import { FORMAT_OPTION, printable, printReport } from '../output';
import { openIndexed, PROJECT_OPTIONS, READ_ONCE } from '../project';

export const publish: Command = {
  name: 'publish',
  summary: "Send the project's lineage to an OpenLineage endpoint, Snowflake or Unity Catalog",
  examples: ['publish --dry-run', 'publish --to http://localhost:5000', 'publish --to snowflake:prod --yes'],
  options: {
    to: { value: 'TARGET', help: 'A URL, snowflake:NAME or databricks:PROFILE (default: OPENLINEAGE_URL)' },
    'dry-run': { help: 'Show what would be sent, and send nothing' },
    yes: { short: 'y', help: 'In a terminal, do not ask before sending' },
    ...FORMAT_OPTION,
    ...PROJECT_OPTIONS,
  },
  async run(invocation) {
    const warehouse = await import('../../warehouse');
    const connection = invocation.text('to') ?? 'openlineage';
    const lineage = openIndexed(invocation, READ_ONCE).service.openLineage({ connection });
    const attempt = (dryRun: boolean): Promise<PublishReport> =>
      untilInterrupted(warehouse, (options) =>
        warehouse.publishLineage({ connection, lineage, dryRun }, { ...options, progress: undefined }),
      );
    const preview = await attempt(true);
    if (invocation.flag('dry-run')) return printReport(invocation, preview, publishText);
    if (preview.destination !== null && !(await isConfirmed(invocation, preview))) {
      process.stderr.write('Nothing was sent.\n');
      return EXIT.done;
    }
    const report = await attempt(false);
    printReport(invocation, report, publishText);
    return countOf(report, 'failed', 'unsent') > 0 ? EXIT.found : EXIT.done;
  },
};

/** A script has nobody to ask, and running the command is its consent. */
async function isConfirmed(invocation: Invocation, preview: PublishReport): Promise<boolean> {
  if (invocation.flag('yes') || !process.stdin.isTTY || !process.stderr.isTTY || countOf(preview, 'planned') === 0) {
    process.stderr.write(`${preview.destination}: ${publishSummary(preview)}\n`);
    return true;
  }
  process.stderr.write(printable(publishText(preview)));
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(?:es)?$/i.test((await terminal.question('Send it? [y/N] ')).trim());
  } finally {
    terminal.close();
  }
}
