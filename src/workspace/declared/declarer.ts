import type { Graph } from '../../graph';
import { configPath, configReading } from '../config/queries';
import type { ConfigReading } from '../config/types';
import { deepEqual } from '../memo/equal';
import type { State } from '../state';
import { readAssets } from './assets';
import { DeclarationReader } from './reader';
import { readTags } from './tags';
import type { Declarations } from './types';

const NONE: Declarations = { file: '', contribution: { assets: [], flows: [] }, links: [], problems: [] };

/**
 * Keeps headwater.yml's declarations in the graph. They may name anything that the graph holds, so they are read again
 * when it or the file changes, at a cost that follows their number and not the project's size.
 */
export class Declarer {
  current = NONE;
  private read: { readonly reading: ConfigReading; readonly version: number } | undefined;

  update(state: State, graph: Graph): void {
    const reading = configReading(state);
    if (this.read?.reading === reading && this.read.version === graph.version) return;
    const next = readDeclarations(state, graph, reading);
    if (!deepEqual(next.contribution, this.current.contribution)) graph.set('declared', next.contribution);
    this.current = next;
    this.read = { reading, version: graph.version };
  }
}

function readDeclarations(state: State, graph: Graph, { config, spans }: ConfigReading): Declarations {
  if (!config.assets && !config.tags?.apply) return NONE;
  const reader = new DeclarationReader(state, graph, configPath(state), spans);
  const { assets, flows, links } = readAssets(reader, config.assets ?? []);
  const tagged = readTags(reader, config.tags?.apply ?? []);
  const contribution = { assets: [...assets, ...tagged.assets], flows, containers: tagged.containers };
  return { file: reader.file, contribution, links, problems: reader.problems };
}
