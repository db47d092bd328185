import { metricsOf } from '../graph';
import type { AssetId } from '../model/asset';
import { COMMANDS, type FileParams, type Position, type Range, type ShowLineageArgument } from '../protocol';
import { assetsOfFile } from './assets';
import type { Context } from './context';
import { assetOfOutput, documentOf, type Document } from './document';
import { statementsOf } from './statements';

interface Lens {
  readonly range: Range;
  readonly title: string;
  /** Absent when the client has no commands; the lens is then only a label. */
  readonly command?: { readonly id: string; readonly argument: unknown };
}

const MAX_STATEMENTS = 200;
/** Each count takes a walk of the graph. */
const MAX_COUNTED = 50;

interface Site {
  readonly position: Position;
  readonly hasQuery: boolean;
  readonly asset: AssetId | undefined;
}

/** "Show Lineage" above each statement, and the counts of what lies upstream and downstream of what it writes. */
export function lenses(context: Context, { uri }: FileParams): Lens[] {
  const document = documentOf(context, uri);
  if (!document || /\.ya?ml$/i.test(document.path)) return [];
  const counted = new Set<AssetId>();
  return sitesOf(context, document).flatMap(({ position, hasQuery, asset }) => {
    const range = { start: position, end: position };
    const lens = (title: string, id: string, argument: ShowLineageArgument | FileParams): Lens =>
      context.commands ? { range, title, command: { id, argument } } : { range, title };
    const counts =
      asset === undefined || counted.has(asset) || counted.size >= MAX_COUNTED ? undefined : countsOf(context, asset);
    if (asset !== undefined) counted.add(asset);
    const actions = hasQuery && context.commands;
    return [
      ...(actions ? [lens('Show Lineage', COMMANDS.showLineage, { uri, position })] : []),
      ...(counts ? [lens(counts, COMMANDS.showLineage, { uri, position, view: 'pipeline' })] : []),
      ...(actions && document.analysis.kind === 'dbt' ? [lens('Rendered SQL', COMMANDS.showRenderedSql, { uri })] : []),
    ];
  });
}

function sitesOf(context: Context, document: Document): Site[] {
  const statements = statementsOf(context, document).filter(({ unit }) => unit.variant === 'full');
  if (document.analysis.kind === 'dbt') {
    const [asset] = assetsOfFile(context.graph(), document.path);
    return [{ position: { line: 0, character: 0 }, hasQuery: statements.length > 0, asset }];
  }
  return statements.slice(0, MAX_STATEMENTS).flatMap(({ unit, statement, span }) => {
    const [output] = statement.outputs;
    const hasQuery = statement.scopes.some(({ kind }) => kind === 'table') || statement.scopes.length > 2;
    if (!hasQuery && output?.operation !== 'create') return [];
    return [
      { position: document.lines.positionAt(span.start), hasQuery, asset: output && assetOfOutput(unit, output) },
    ];
  });
}

function countsOf(context: Context, asset: AssetId): string | undefined {
  const graph = context.graph();
  if (!graph.asset(asset)) return undefined;
  const { upstream, downstream } = metricsOf(graph, asset);
  return `${upstream} upstream · ${downstream} downstream${context.indexing() ? ' so far' : ''}`;
}
