import type { Asset } from '../../graph';
import type { Flow } from '../../model/flow';
import type { AssetReport, LineageReport, ReportedProblem } from '../../protocol';
import { groupBy } from '../../support/collections';
import type { FileSummary } from '../../workspace';
import type { Context } from '../context';
import { UserError } from '../user-error';

/** The lineage of some files, or of the whole project. */
export function lineageReport(context: Context, { uris }: { readonly uris?: readonly string[] } = {}): LineageReport {
  const { workspace } = context;
  const graph = workspace.graph();
  const report = (id: string): AssetReport[] => {
    const kind = graph.kindOf(id);
    const asset = kind === 'documentation' || kind === 'contract' ? undefined : graph.asset(id);
    return asset ? [assetReport(asset, graph.upstream(id))] : [];
  };
  if (!uris?.length)
    return {
      version: 1,
      assets: [...graph.ids()].sort().flatMap(report),
      problems: workspace.problems().map(reported),
    };
  const paths = [...new Set(uris.map((uri) => context.pathOf(uri)))];
  const indexed = new Set(workspace.files());
  const ids = new Set(paths.flatMap((path) => graph.inFile(path)));
  return {
    version: 1,
    assets: [
      ...[...ids].flatMap(report),
      ...paths.filter((path) => !indexed.has(path)).flatMap((path) => assetsAlone(context, path)),
    ],
    problems: paths.flatMap((file) => workspace.problemsIn(file).map((problem) => reported({ ...problem, file }))),
  };
}

function assetReport(
  { id, name, kind, place, incomplete, columns, rowSources }: Asset,
  upstream: readonly string[],
): AssetReport {
  return {
    id,
    name,
    kind,
    file: place?.file ?? null,
    complete: incomplete.length === 0,
    upstream,
    columns: columns.map((column) => ({ name: column.name, sources: column.sources })),
    rowSources,
  };
}

/** A file that is ignored, or lies outside the project, is not in the graph. */
function assetsAlone({ workspace }: Context, path: string): AssetReport[] {
  if (workspace.text(path) === undefined)
    throw new UserError(`Cannot read ${path}. Check the path and its permissions.`);
  const summary = workspace.summary(path);
  return summary
    ? [...groupBy(summary.flows, ({ target }) => target)].map(([id, flows]) => flowsReport(summary, id, flows))
    : [];
}

function flowsReport({ assets, path }: FileSummary, id: string, flows: readonly Flow[]): AssetReport {
  const facts = assets.find((asset) => asset.id === id);
  const columns = groupBy(
    flows.flatMap((flow) => flow.columns),
    (column) => column.name?.toLowerCase() ?? column,
  );
  return {
    id,
    name: facts?.name ?? id,
    kind: facts?.kind ?? 'table',
    file: path,
    complete: flows.every(({ incomplete }) => incomplete.length === 0),
    upstream: [...new Set(flows.flatMap(({ upstream }) => upstream.map(({ asset }) => asset)))],
    columns: [...columns.values()].map((same) => ({
      name: same[0]?.name ?? null,
      sources: same.flatMap(({ sources }) => sources),
    })),
    rowSources: flows.flatMap(({ rowSources }) => rowSources),
  };
}

function reported({ file, line, severity, code, message }: ReportedProblem): ReportedProblem {
  return { file, line, severity, code, message };
}
