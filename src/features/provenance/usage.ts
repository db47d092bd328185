import type { Graph } from '../../graph';
import type { AssetId } from '../../model/asset';
import { count, sentenceList } from '../../support/words';
import { addressKey, countAssets, inPipeline } from '../assets';
import type { ColumnStory } from './column-story';

/** "Used by 7 columns in 4 models": everything downstream of a column, at any distance. */
export function usageSentence(graph: Graph, { addresses, feeds }: ColumnStory): string | undefined {
  const own = new Set(addresses.map(addressKey));
  const columns = new Map([...addresses, ...feeds].map((address) => [addressKey(address), address]));
  const filtered = new Set<AssetId>();
  const tests = new Set<AssetId>();
  for (const [key, address] of columns) {
    for (const { asset, column, role } of graph.columnDownstream(address.asset, address.column)) {
      if (!inPipeline(graph, asset)) {
        if (own.has(key) && graph.kindOf(asset) === 'test') tests.add(asset);
      } else if (column !== null) {
        columns.set(addressKey({ asset, column }), { asset, column });
      } else if (role !== 'use') {
        filtered.add(asset);
      }
    }
  }
  const fed = [...columns].flatMap(([key, { asset }]) => (own.has(key) ? [] : [asset]));
  const uses = [
    fed.length > 0 && `by ${count(fed.length, 'column')} in ${countAssets(graph, new Set(fed))}`,
    filtered.size > 0 && `to choose the rows of ${countAssets(graph, filtered)}`,
    tests.size > 0 && `by ${count(tests.size, 'test')}`,
  ].filter((use) => use !== false);
  return uses.length > 0 ? `Used ${sentenceList(uses)}` : undefined;
}
