import type { Asset, AssetColumn, Graph } from '../graph';
import type { Column, Scope } from '../lineage/types';
import { columnKey, isCheckKind, type AssetId } from '../model/asset';
import type { Direction } from '../protocol';
import { groupBy } from '../support/collections';
import { count, kindWords } from '../support/words';
import type { Context } from './context';
import { assetOfOutput, documentAt, fileName, outputsFor, type Unit } from './document';

export interface ColumnAddress {
  readonly asset: AssetId;
  readonly column: string;
}

export function addressKey({ asset, column }: ColumnAddress): string {
  return `${asset}\0${columnKey(column)}`;
}

export function assetName(graph: Graph, id: AssetId): string {
  return graph.asset(id)?.name ?? id;
}

const columnsByKey = new WeakMap<Asset, ReadonlyMap<string | null, readonly AssetColumn[]>>();

export function columnOf(asset: Asset | undefined, name: string): AssetColumn | undefined {
  if (!asset) return undefined;
  let index = columnsByKey.get(asset);
  if (!index)
    columnsByKey.set(asset, (index = groupBy(asset.columns, (column) => column.name && columnKey(column.name))));
  return index.get(columnKey(name))?.[0];
}

/** Tests and YAML entries read an asset, but are not part of its pipeline. */
export function inPipeline(graph: Graph, id: AssetId): boolean {
  return !isCheckKind(graph.kindOf(id) ?? '');
}

export function neighbours(graph: Graph, id: AssetId, direction: Direction): AssetId[] {
  return graph[direction](id).filter((other) => other !== id && inPipeline(graph, other));
}

/** What a file is about: its pipeline assets or, in a test's file, that test. */
export function assetsOfFile(graph: Graph, path: string): AssetId[] {
  const all = graph.inFile(path);
  const piped = all.filter((id) => inPipeline(graph, id));
  return piped.length > 0 ? piped : all.filter((id) => graph.kindOf(id) === 'test');
}

/** The same or, for a file that defines nothing, such as an untitled buffer, the assets that it reads. */
export function assetsAround(context: Context, path: string): AssetId[] {
  const graph = context.graph();
  const defined = assetsOfFile(graph, path);
  if (defined.length > 0) return defined;
  const read = (context.workspace.summary(path)?.flows ?? []).flatMap(({ upstream }) =>
    upstream.map(({ asset }) => asset),
  );
  return [...new Set(read)].filter((id) => graph.has(id));
}

/** "4 models", or "4 assets" when their kinds differ. */
export function countAssets(graph: Graph, ids: Iterable<AssetId>): string {
  const kinds = [...ids].map((id) => graph.kindOf(id) ?? 'asset');
  const [first = 'asset'] = kinds;
  return count(kinds.length, kinds.every((kind) => kind === first) ? kindWords(first) : 'asset');
}

/** What people call a scope: a dbt node's name rather than its relation's, and a result by what it fills. */
export function scopeName(context: Context, unit: Unit, scope: Scope): string | undefined {
  if (scope.table) {
    const { asset, displayName } = scope.table;
    return asset !== undefined && context.workspace.dbtNode(asset) ? assetName(context.graph(), asset) : displayName;
  }
  if (scope.name !== undefined) return scope.name;
  if (scope.owner) return scopeName(context, unit, scope.owner);
  const output = scope.statement.outputs.find(
    (candidate) => candidate.scope === scope || candidate.scope.inputs.some((input) => input.scope === scope),
  );
  if (output?.table) return scopeName(context, unit, output.scope);
  const asset = output && assetOfOutput(unit, output);
  if (asset === undefined || unit.document.analysis.kind === 'sql') return undefined;
  return context.graph().asset(asset)?.name ?? fileName(unit.document.path);
}

/** The asset's column that this one is, when it is a table's or an output's. */
export function addressOf(unit: Unit, { scope, name }: Column): ColumnAddress | undefined {
  const output = scope.statement.outputs.find((candidate) => candidate.scope === scope);
  const asset = output ? assetOfOutput(unit, output) : scope.table?.asset;
  return asset === undefined || name === null ? undefined : { asset, column: name };
}

export interface PlacedColumn {
  readonly unit: Unit;
  readonly column: Column;
}

/** Where one file writes an asset's column. A column that passes through unknown ones is found as their wildcard. */
export function writtenColumns(context: Context, path: string, address: ColumnAddress): PlacedColumn[] {
  const document = documentAt(context, path);
  const key = columnKey(address.column);
  return (document ? outputsFor(document, address.asset) : []).flatMap(({ unit, output: { scope } }) => {
    const column =
      scope.columns.find(({ name }) => name !== null && columnKey(name) === key) ??
      scope.columns.find(({ wildcard }) => wildcard);
    return column ? [{ unit, column }] : [];
  });
}

/** The files whose SQL feeds an asset. */
export function writerFiles(graph: Graph, id: AssetId): string[] {
  return [...new Set(graph.writers(id).flatMap(({ evidence }) => (evidence.place ? [evidence.place.file] : [])))];
}

/** Names assets for a list. Namesakes with no file to tell them apart go by their ids, which hold the platform. */
export function distinctNames(graph: Graph): (asset: Asset) => string {
  const byName = groupBy([...graph.ids()], (id) => assetName(graph, id));
  return ({ id, name, place }) => (!place && (byName.get(name)?.length ?? 0) > 1 ? id : name);
}
