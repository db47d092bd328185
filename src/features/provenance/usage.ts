import type { Graph } from '../../graph';
import type { AssetId } from '../../model/asset';
import { addressKey, countAssets, inPipeline, type ColumnAddress } from '../assets';
import { count, sentenceList } from '../words';

/** "Used by 7 columns in 4 models": everything downstream of some columns, at any distance. */
export function usageSentence(graph: Graph, starts: readonly ColumnAddress[]): string | undefined {
  const columns = new Map(starts.map((start) => [addressKey(start), start]));
  const own = columns.size;
  const fed = new Set<AssetId>();
  const filtered = new Set<AssetId>();
  const tests = new Set<AssetId>();
  for (const [key, address] of columns) {
    const isStart = starts.some((start) => addressKey(start) === key);
    for (const { asset, column, role } of graph.columnDownstream(address.asset, address.column)) {
      if (!inPipeline(graph, asset)) {
        if (isStart && graph.kindOf(asset) === 'test' && role !== 'use') tests.add(asset);
      } else if (column === null) {
        if (role !== 'use') filtered.add(asset);
      } else if (!columns.has(addressKey({ asset, column }))) {
        columns.set(addressKey({ asset, column }), { asset, column });
        fed.add(asset);
      }
    }
  }
  const uses = [
    fed.size > 0 && `${count(columns.size - own, 'column')} in ${countAssets(graph, fed)}`,
    filtered.size > 0 && `the filters, joins or grouping of ${countAssets(graph, filtered)}`,
    tests.size > 0 && count(tests.size, 'test'),
  ].filter((use) => use !== false);
  return uses.length > 0 ? `Used by ${sentenceList(uses)}` : undefined;
}
