import { connectionText, syncText } from '../../export/warehouse-text';
import { DEFAULT_HISTORY_DAYS, type FetchTargets } from '../../protocol';
import { UsageError, type Command, type Invocation } from '../command';
import { untilInterrupted, type Warehouse } from '../interrupt';
import { FORMAT_OPTION, printReport } from '../output';
import { fileUri, openIndexed, PROJECT_OPTIONS, type OpenedProject } from '../project';

export const sync: Command = {
  name: 'sync',
  operands: '[FILE...]',
  summary: "Read the warehouse's views, jobs and queries into .headwater/",
  examples: [
    'sync --connection snowflake:prod',
    'sync --connection databricks:DEFAULT --test',
    'sync --connection postgres://reader@localhost/shop',
  ],
  options: {
    connection: {
      value: 'C',
      short: 'c',
      help: 'snowflake:NAME, databricks:PROFILE, postgres:SERVICE or a postgres:// URL',
    },
    test: { help: 'Only sign in, and say which sources this role can read' },
    'no-compute': { help: 'Read only the sources that wake no paid compute' },
    days: { value: 'N', help: `Days of history to read (default: ${DEFAULT_HISTORY_DAYS})` },
    depth: { value: 'N', help: 'At most this many hops from the project (default: no limit)' },
    ...FORMAT_OPTION,
    ...PROJECT_OPTIONS,
  },
  async run(invocation) {
    const warehouse = await import('../../warehouse');
    const connection = invocation.text('connection') ?? impliedConnection(warehouse);
    if (invocation.flag('test')) {
      const report = await untilInterrupted(warehouse, (options) => warehouse.testConnection(connection, options));
      return printReport(invocation, { version: 1, ...report }, connectionText);
    }
    const opened = openIndexed(invocation);
    const request = {
      ...targetsOf(invocation, opened),
      compute: !invocation.flag('no-compute'),
      historyDays: invocation.count('days') ?? DEFAULT_HISTORY_DAYS,
      hops: invocation.count('depth'),
      wholeProject: invocation.operands.length === 0,
    };
    const report = await untilInterrupted(warehouse, (options) =>
      warehouse.syncWarehouse(opened.project.root, connection, request, options),
    );
    return printReport(invocation, report, syncText);
  },
};

function targetsOf(invocation: Invocation, { project, service }: OpenedProject): FetchTargets {
  const uris = invocation.operands.map((file) => fileUri(invocation, file));
  const targets = (uris.length > 0 ? uris : [undefined]).map((uri) => service.warehouseTargets({ uri }));
  const tables = targets.flatMap((each) => each.tables);
  if (tables.length > 0) return { tables, dbtPackages: targets[0]?.dbtPackages };
  throw new Error(
    `No SQL in ${invocation.operands.join(', ') || project.root} names a table, so there is nothing to ask about.`,
  );
}

/** Only the user's own variables and files choose a host, never the project's. Among several, the choice is theirs too. */
function impliedConnection({ currentUser, discoverProfiles }: Warehouse): string {
  if (process.env.HEADWATER_CONNECTION) return process.env.HEADWATER_CONNECTION;
  const { profiles, problems } = discoverProfiles(currentUser());
  const [only] = profiles;
  if (only && profiles.length === 1 && problems.length === 0) return only.id;
  const found = profiles.map(({ id, detail }) => `  ${id}  (${detail})`);
  const list =
    found.length > 0 ? ['These were found:', ...found] : ['No Snowflake, Databricks or PostgreSQL profile was found.'];
  throw new UsageError(
    ['Name a connection with --connection, or in HEADWATER_CONNECTION.', ...list, ...problems].join('\n'),
  );
}
