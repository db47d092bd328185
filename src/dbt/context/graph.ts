import { hostFunction, HostObject, toText, type Dict, type Value } from '../../jinja';
import { oncePer } from '../../support/collections';
import { dataQuery, type DbtHost } from '../host';
import { nodeIdentity } from '../nodes/identity';
import { nodesNamed, nodesOfKind } from '../nodes/table';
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

/** dbt's `graph`. Each section is made when first read, and a search by name needs none. */
export class GraphObject extends HostObject {
  readonly typeName = 'graph';
  private readonly sections = new Map<string, Dict>();

  constructor(private readonly context: NodeContext) {
    super();
  }

  get(name: string): Value | undefined {
    if (name === 'get')
      return hostFunction(
        name,
        ['key', 'default'],
        ([key = '', fallback = null]) => this.section(toText(key)) ?? fallback,
      );
    return this.section(name);
  }

  override search(section: string, attribute: string, name: string): Value[] | undefined {
    const kinds = KINDS.get(section);
    // One that has been read may have been changed.
    if (!kinds || attribute !== 'name' || this.sections.has(section)) return undefined;
    const { host, root } = this.context;
    const named = nodesNamed(host, root, name).filter(({ id }) => nodeIdentity(host, root, id).enabled);
    return kinds
      .flatMap((kind) => named.filter((entry) => entry.kind === kind))
      .map((entry) => new NodeObject(host, root, entry));
  }

  private section(name: string): Dict | undefined {
    if (KINDS.has(name) && !this.sections.has(name)) this.sections.set(name, borrowSection(this.context, name));
    return this.sections.get(name);
  }
}

/** A render has a section to itself, and may change it. */
function borrowSection(context: NodeContext, name: string): Dict {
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
