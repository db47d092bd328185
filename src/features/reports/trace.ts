import { pathOf, walkAssets, walkColumns, type Graph, type Step } from '../../graph';
import type { AssetId } from '../../model/asset';
import type { Direction, TraceHop, TraceParams, TraceReport } from '../../protocol';
import { shortList } from '../../support/words';
import { assetName, columnOf, inPipeline } from '../assets';
import type { Context } from '../context';
import { UserError } from '../user-error';

/** Every hop from an asset or a column, nearest first. */
export function traceReport(context: Context, { subject, direction, depth }: TraceParams): TraceReport {
  const graph = context.workspace.graph();
  const { asset, column } = findSubject(graph, subject);
  const directions: Direction[] = direction ? [direction] : ['upstream', 'downstream'];
  // Tests are consumers worth listing; a YAML entry only describes the column itself.
  const through = (id: AssetId): boolean => inPipeline(graph, id) || graph.kindOf(id) === 'test';
  const hops = directions.flatMap((way) => {
    const options = { direction: way, depth, through };
    const steps = column === null ? walkAssets(graph, asset, options) : walkColumns(graph, asset, column, options);
    return steps.map((step) => hopOf(graph, step, way));
  });
  return { version: 1, subject: { asset, name: assetName(graph, asset), column }, hops };
}

function hopOf(graph: Graph, step: Step, direction: Direction): TraceHop {
  const { asset, column, distance, role } = step;
  const path = pathOf(step).map((one) => assetName(graph, one.asset) + (one.column === null ? '' : `.${one.column}`));
  return { asset, name: assetName(graph, asset), column, distance, role, path, direction };
}

/** `ASSET` or `ASSET.COLUMN`. Either part may hold dots, so each split is tried, the longest asset first. */
function findSubject(graph: Graph, subject: string): { readonly asset: AssetId; readonly column: string | null } {
  for (let end = subject.length; end > 0; end = subject.lastIndexOf('.', end - 1)) {
    const name = subject.slice(0, end);
    const found = graph.find(name);
    const piped = found.filter((id) => inPipeline(graph, id));
    const [asset, ...others] = piped.length > 0 ? piped : found;
    if (asset === undefined) continue;
    if (others.length > 0)
      throw new UserError(`"${name}" could be ${shortList([asset, ...others], 8)}. Give one of those ids instead.`);
    return { asset, column: end === subject.length ? null : checkedColumn(graph, asset, subject.slice(end + 1)) };
  }
  const near = similar(
    [...graph.ids()].filter((id) => inPipeline(graph, id)).map((id) => assetName(graph, id)),
    subject,
  );
  const remedy = near.length > 0 ? `Did you mean ${shortList(near, 5)}?` : 'Run "headwater lineage" to list them.';
  throw new UserError(`No table, model or file is called "${subject}". ${remedy}`);
}

function checkedColumn(graph: Graph, id: AssetId, column: string): string {
  const asset = graph.asset(id);
  const known = columnOf(asset, column)?.name;
  if (known || !asset?.defined || asset.open !== undefined) return known ?? column;
  const names = asset.columns.flatMap(({ name }) => name ?? []);
  const near = similar(names, column);
  const remedy =
    near.length > 0 ? `Did you mean ${shortList(near, 5)}?` : `It has ${shortList(names, 20) || 'no columns'}.`;
  throw new UserError(`${asset.name} has no column "${column}". ${remedy}`);
}

function similar(names: readonly string[], wanted: string): string[] {
  const parts = wanted
    .toLowerCase()
    .split('.')
    .filter((part) => part.length > 2);
  return names.filter((name) =>
    parts.some((part) => name.toLowerCase().includes(part) || (name.length > 3 && part.includes(name.toLowerCase()))),
  );
}
