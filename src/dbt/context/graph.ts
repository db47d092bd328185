import type { Dict, Value } from '../../jinja';
import { oncePer } from '../../support/collections';
import { dataQuery, type DbtHost } from '../host';
import { nodeIdentity } from '../nodes/identity';
import { nodesOfKind } from '../nodes/table';
import type { NodeEntry } from '../types';
import type { NodeContext } from './node-context';
import { NodeObject } from './node-object';

const KINDS = new Map([
  ['nodes', ['model', 'seed', 'snapshot', 'analysis']],
  ['sources', ['source']],
  ['exposures', ['exposure']],
  ['metrics', ['metric']],
  ['semantic_models', ['semantic_model']],
  ['saved_queries', ['saved_query']],
]);

interface Section {
  readonly entries: readonly NodeEntry[];
  readonly nodes: readonly NodeObject[];
  readonly dict: Dict;
}

/** Those that no render is using. In some projects every model searches the graph, which is too large to make for each. */
const spareSections = oncePer((_host: DbtHost) => new Map<string, Section>());

/** `graph.nodes` and its kin. A render has one to itself, and may change it. */
export function graphSection(context: NodeContext, name: string): Value | undefined {
  if (!KINDS.has(name)) return undefined;
  const { host, root } = context;
  const entries = graphEntries(host, root, name);
  const spares = spareSections(host);
  const spare = spares.get(name);
  const section = spare?.entries === entries ? spare : newSection(host, root, entries);
  spares.delete(name);
  context.whenFinished.push(() => reset(section) && spares.set(name, section));
  return section.dict;
}

const graphEntries = dataQuery('graphEntries', (host, root, section) =>
  (KINDS.get(section) ?? [])
    .flatMap((kind) => nodesOfKind(host, root, kind))
    .filter(({ id }) => nodeIdentity(host, root, id).enabled),
);

function newSection(host: DbtHost, root: string, entries: readonly NodeEntry[]): Section {
  const nodes = entries.map((entry) => new NodeObject(host, root, entry));
  return { entries, nodes, dict: new Map(nodes.map((node) => [node.entry.id, node])) };
}

/** Makes a section as good as new, unless a template has changed the dict itself. */
function reset({ nodes, dict }: Section): boolean {
  let intact = 0;
  dict.forEach((value, key) => {
    const node = nodes[intact];
    if (node !== value || node.entry.id !== key) return;
    node.forgetFields();
    intact++;
  });
  return intact === nodes.length && intact === dict.size;
}
