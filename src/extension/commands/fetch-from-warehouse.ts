import { CancellationError, ConfigurationTarget, window, workspace } from 'vscode';
import { syncHeadline, syncShortfall, syncText } from '../../export/warehouse-text';
import {
  DEFAULT_HISTORY_DAYS,
  SETTINGS_SECTION,
  type FetchRequest,
  type ProjectTargets,
  type SyncReport,
  type TargetParams,
} from '../../protocol';
import type { App, Command } from '../app';
import { asPlainText, showError, showInformation } from '../messages';
import { showWarehouseReport } from '../views/warehouse-report';
import { connectionsOf, userSetting } from '../warehouse/connections';
import { runJob } from '../warehouse/jobs';
import { connect } from './connect-to-warehouse';
import { subjectOf } from './subject';

/** From the panel. `automatic` means that a node was expanded, which is no request to spend anything. */
interface NodeArgument {
  readonly asset: string;
  readonly automatic?: boolean;
}

/** A file's consumers, and theirs: far enough to see an edit's reach, and near enough to be quick. */
const FILE_HOPS = 3;

export const fetchFromWarehouse: Command = {
  id: 'headwater.fetchFromWarehouse',
  async run(app, argument) {
    const near = subjectOf(app, argument)?.uri;
    if (!isNode(argument)) {
      return near
        ? fetchAsked(app, { uri: near }, { hops: FILE_HOPS })
        : showInformation('Open a SQL file to fetch its tables.');
    }
    const params = { asset: argument.asset, near };
    return argument.automatic ? fetchIfFree(app, params) : fetchAsked(app, params, { hops: 1 });
  },
};

export const syncWithWarehouse: Command = {
  id: 'headwater.syncWithWarehouse',
  run: (app, argument) => fetchAsked(app, { near: subjectOf(app, argument)?.uri }, { wholeProject: true }),
};

type Reach = Pick<FetchRequest, 'hops' | 'wholeProject'>;

async function fetchAsked(app: App, params: TargetParams, reach: Reach): Promise<void> {
  if (connectionsOf(app).length === 0 && (await connect(app)) === undefined) return;
  const targets = await app.server.request('headwater/warehouseTargets', params);
  if (!targets) return showInformation('Open a folder first: what is fetched is kept in its .headwater/.');
  if (isEmpty(targets)) return showInformation('No table is named here, so there is nothing to ask about.');
  for (const connection of connectionsOf(app)) {
    const compute = isFree(connection) || (await mayWakeCompute(connection));
    if (compute === undefined) return;
    const report = await fetchOne(app, connection, targets, { ...reach, compute });
    if (report) void announce(report);
  }
}

async function fetchIfFree(app: App, params: TargetParams): Promise<void> {
  const allowed = connectionsOf(app).filter((connection) => isFree(connection) || userSetting('compute') === 'always');
  if (!workspace.isTrusted || allowed.length === 0) return;
  const targets = await app.server.request('headwater/warehouseTargets', params);
  if (!targets || targets.isExplored || isEmpty(targets)) return;
  for (const connection of allowed) await fetchOne(app, connection, targets, { hops: 1, compute: true });
}

/** Shows its own failure, so that one connection does not hold up the others. */
async function fetchOne(
  app: App,
  connection: string,
  { project, tables, objects, dbtPackages }: ProjectTargets,
  reach: Reach & Pick<FetchRequest, 'compute'>,
): Promise<SyncReport | undefined> {
  const days = userSetting('historyDays');
  const historyDays = typeof days === 'number' && days >= 1 ? Math.floor(days) : DEFAULT_HISTORY_DAYS;
  const title = `Fetching from ${connection}`;
  app.panel.setBusy(title);
  try {
    const report = await runJob(
      app,
      'fetch',
      { connection, project, request: { tables, objects, dbtPackages, historyDays, ...reach } },
      title,
    );
    app.server.notify('headwater/snapshotWritten', { project, file: report.file });
    app.log.info(syncHeadline(report));
    return report;
  } catch (error) {
    if (error instanceof CancellationError) throw error;
    showError(app.log, error);
    return undefined;
  } finally {
    app.panel.setBusy();
  }
}

/** Nothing when the user backs out. */
async function mayWakeCompute(connection: string): Promise<boolean | undefined> {
  const setting = userSetting('compute');
  if (setting === 'always' || setting === 'never') return setting === 'always';
  const [once, never, always] = ['Allow This Time', 'Free Sources Only', 'Always Allow'];
  const detail =
    'Lineage and query history run on a warehouse, which is billed for at least a minute when it wakes. Columns and view definitions are free.';
  const choice = await window.showInformationMessage(
    `Use paid compute on ${connection}?`,
    { modal: true, detail },
    once,
    never,
    always,
  );
  if (choice === always)
    await workspace
      .getConfiguration(SETTINGS_SECTION)
      .update('warehouse.compute', 'always', ConfigurationTarget.Global);
  return choice === undefined ? undefined : choice !== never;
}

async function announce(report: SyncReport): Promise<void> {
  const shortfall = syncShortfall(report);
  const message = asPlainText(`${syncHeadline(report)} ${shortfall ?? ''}`);
  const choice = await (shortfall
    ? window.showWarningMessage(message, 'Details')
    : window.showInformationMessage(message));
  if (choice) await showWarehouseReport(syncText(report));
}

function isFree(connection: string): boolean {
  return /^postgres/i.test(connection);
}

function isEmpty({ tables, objects = [] }: ProjectTargets): boolean {
  return tables.length + objects.length === 0;
}

function isNode(argument: unknown): argument is NodeArgument {
  return typeof argument === 'object' && argument !== null && 'asset' in argument && typeof argument.asset === 'string';
}
