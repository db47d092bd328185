import { compiledSql } from '../dbt';
import type { Flow } from '../model/flow';
import { exportEvents, readEvents } from '../openlineage';
import {
  isWarehouseConnection,
  type FileParams,
  type FileText,
  type OpenLineageExport,
  type OpenLineageParams,
} from '../protocol';
import { handlingOf } from '../tags/handling';
import { CONFIG_FILES, isOutside, type Workspace } from '../workspace';
import { appendToConfig } from '../workspace/config/append';
import type { Context } from './context';
import { UserError } from './user-error';

/** The whole project as OpenLineage events. */
export function openLineage({ workspace }: Context, { connection = '' }: OpenLineageParams): OpenLineageExport {
  const lineage = exportEvents({
    graph: workspace.graph(),
    config: workspace.config().openlineage ?? {},
    forWarehouse: isWarehouseConnection(connection),
    addressOf: (asset) => workspace.productionName(asset),
    dialectOf: (file) => workspace.dialectOf(file).dialect.name,
    sqlOf: (flow) => sqlOf(workspace, flow),
    isHashed: (flow, output, { asset, column, role }) =>
      asset !== null && handlingOf(workspace, { asset, column, role, flow, uncertain: false }, output) === 'hashed',
  });
  const faults = workspace.settingsProblems().map(({ file, line, message }) => `${file}:${line}: ${message}`);
  return { ...lineage, notes: [...faults, ...lineage.notes] };
}

/** headwater.yml as it is with one more file of events, or null if it already takes that file in. */
export function importOpenLineage({ workspace, pathOf, uriOf }: Context, { uri }: FileParams): FileText | null {
  const path = pathOf(uri);
  if (isOutside(path) || path.startsWith('../'))
    throw new UserError('Events are imported only from inside the project. Copy the file in, then import it.');
  if (workspace.eventFiles().includes(path)) return null;
  const { events, problems } = readEvents(path, workspace.text(path) ?? '');
  if (events.length === 0) {
    const [first] = problems;
    throw new UserError(`${path} holds no OpenLineage event.${first ? ` Line ${first.line}: ${first.message}` : ''}`);
  }
  const config = CONFIG_FILES.find((file) => workspace.text(file) !== undefined) ?? CONFIG_FILES[0];
  return { uri: uriOf(config), text: appendToConfig(workspace.text(config), 'openlineage.import', path) };
}

function sqlOf(workspace: Workspace, flow: Flow): string | undefined {
  const { origin, place, sql } = flow.evidence;
  if (sql !== undefined || !place || origin === 'openlineage' || ['read', 'write', 'call'].includes(flow.operation))
    return sql;
  const summary = workspace.summary(place.file);
  if (summary?.kind === 'dbt') {
    const node = workspace.dbtNode(flow.target);
    return node && compiledSql(workspace.dbt, node.root, node.id);
  }
  const span = summary?.flows.find((each) => each === flow)?.span;
  return span && workspace.text(place.file)?.slice(span.start, span.end);
}
