import { columnKey, type AssetFacts, type AssetId } from '../model/asset';
import type { AssetUse, Contribution, Flow } from '../model/flow';
import { distinct, flatten } from '../support/collections';
import { downstreamLinks, upstreamLinks, type LinkIndex } from './links';
import { byEvidence, mergeAsset } from './merge';
import { FactsByName } from './name-index';
import type { Asset, ColumnLink } from './types';

/** What is worked out for one asset on demand, and dropped when anything about it changes. */
interface Derived {
  asset?: Asset;
  writers?: readonly Flow[];
  readers?: readonly Flow[];
  upstream?: readonly AssetId[];
  downstream?: readonly AssetId[];
  upstreamLinks?: LinkIndex;
  downstreamLinks?: LinkIndex;
}

interface Node {
  readonly facts: Set<AssetFacts>;
  readonly writers: Set<Flow>;
  readonly readers: Set<Flow>;
  derived: Derived | undefined;
}

const EMPTY: Contribution = { assets: [], flows: [] };

/**
 * Every contribution, merged, with an index in both directions. Replacing a contribution costs what the two versions
 * hold, whatever the size of the graph. No answer depends on the order in which contributions came.
 */
export class Graph {
  /** Changes whenever any answer may have. */
  version = 0;
  /** Changes only when an asset or an edge between assets comes or goes. */
  structure = 0;
  /** Every cycle passes through one of these. Absent until cycles are first looked for; see `findCycles`. */
  cycleSuspects: Set<AssetId> | undefined;
  private readonly contributions = new Map<string, Contribution>();
  private readonly nodes = new Map<AssetId, Node>();
  /** Built at first use, and kept up from then on. */
  private byName: FactsByName | undefined;

  set(id: string, contribution: Contribution | undefined): void {
    const old = this.contributions.get(id);
    if (old === contribution) return;
    if (contribution) this.contributions.set(id, contribution);
    else this.contributions.delete(id);
    this.apply(old ?? EMPTY, 'delete');
    this.apply(contribution ?? EMPTY, 'add');
    this.version++;
    if (sameStructure(old ?? EMPTY, contribution ?? EMPTY)) return;
    this.structure++;
    if (this.cycleSuspects) for (const { target } of contribution?.flows ?? []) this.cycleSuspects.add(target);
  }

  /** In no particular order. */
  ids(): IterableIterator<AssetId> {
    return this.nodes.keys();
  }

  has(id: AssetId): boolean {
    return this.nodes.has(id);
  }

  asset(id: AssetId): Asset | undefined {
    const node = this.nodes.get(id);
    if (!node) return undefined;
    const derived = (node.derived ??= {});
    return (derived.asset ??= mergeAsset(id, [...node.facts], this.writers(id), () => this.readers(id)));
  }

  /** An asset's kind, without the cost of merging its columns. */
  kindOf(id: AssetId): string | undefined {
    const facts = this.nodes.get(id)?.facts;
    if (facts?.size === 1) for (const { kind } of facts) return kind;
    return this.asset(id)?.kind;
  }

  /** How often warehouses saw an asset read. */
  queriesOf(id: AssetId): number {
    let queries = 0;
    for (const { usage } of this.nodes.get(id)?.facts ?? []) queries = Math.max(queries, usage?.queries ?? 0);
    return queries;
  }

  /** The assets with this id or, failing that, with this name or file or, failing that, whose name ends so. Sorted. */
  find(text: string): AssetId[] {
    if (this.nodes.has(text)) return [text];
    const inFile = this.inFile(text);
    if (inFile.length > 0) return inFile;
    const sought = text.toLowerCase();
    const having = (test: (facts: AssetFacts) => boolean): AssetId[] =>
      [...this.nodes].flatMap(([id, { facts }]) => ([...facts].some(test) ? [id] : [])).sort();
    const exact = having(({ name }) => name.toLowerCase() === sought);
    if (exact.length > 0) return exact;
    return having(({ name, relation }) => {
      const names = [
        name,
        relation ? [relation.database, relation.schema, relation.name].filter(Boolean).join('.') : '',
      ];
      return names.some((each) => `.${each.toLowerCase()}`.endsWith(`.${sought}`));
    });
  }

  /** What is said of the assets whose name or relation has the same last part as this name, without a search. */
  namesakes(name: string): AssetFacts[] {
    if (!this.byName) {
      this.byName = new FactsByName();
      for (const { assets } of this.contributions.values())
        for (const facts of assets) this.byName.change(facts, 'add');
    }
    return this.byName.endingLike(name);
  }

  /** The assets that a file defines or writes, in its order. */
  inFile(path: string): AssetId[] {
    const { assets, flows } = this.contributions.get(`file:${path}`) ?? EMPTY;
    return [
      ...new Set([
        ...assets.filter(({ defines }) => defines).map(({ id }) => id),
        ...flows.map(({ target }) => target),
      ]),
    ];
  }

  /** Every contribution. One that has not changed is the same object. */
  parts(): Iterable<Contribution> {
    return this.contributions.values();
  }

  /** The flows into an asset, code first. */
  writers(id: AssetId): readonly Flow[] {
    return this.derive(id, 'writers', (node) => current(node.writers)) ?? [];
  }

  /** The flows that read an asset or use its columns, code first. */
  readers(id: AssetId): readonly Flow[] {
    return this.derive(id, 'readers', (node) => current(node.readers)) ?? [];
  }

  /** All the evidence for one edge, outranked flows included. */
  flowsBetween(upstream: AssetId, downstream: AssetId): Flow[] {
    const writers = [...(this.nodes.get(downstream)?.writers ?? [])];
    return writers.filter((flow) => flow.upstream.some(({ asset }) => asset === upstream)).sort(byEvidence);
  }

  upstream(id: AssetId): readonly AssetId[] {
    const compute = (): AssetId[] =>
      flatten(this.writers(id).map(({ upstream }) => upstream)).map(({ asset }) => asset);
    return this.derive(id, 'upstream', () => others(id, compute())) ?? [];
  }

  downstream(id: AssetId): readonly AssetId[] {
    const compute = ({ readers }: Node): AssetId[] =>
      [...readers].flatMap(({ target, outranked }) => (outranked ? [] : [target]));
    return this.derive(id, 'downstream', (node) => others(id, compute(node)).sort()) ?? [];
  }

  /** The value sources of a column. One that is not listed comes through the asset's `*`, if it has one. */
  columnUpstream(id: AssetId, column: string): readonly ColumnLink[] {
    const links = this.derive(id, 'upstreamLinks', () => upstreamLinks(this.writers(id)));
    return links?.get(columnKey(column)) ?? throughStar(links, column);
  }

  /** Every use of a column. One that is known only by being named also passes through each `*` over its asset. */
  columnDownstream(id: AssetId, column: string): readonly ColumnLink[] {
    const links = this.derive(id, 'downstreamLinks', () => downstreamLinks(id, this.readers(id)));
    const named = links?.get(columnKey(column)) ?? [];
    if (column === '*' || !links?.has('*')) return named;
    const expanded = new Set(
      named.filter((link) => link.column?.toLowerCase() === columnKey(column)).map(({ flow }) => flow),
    );
    return [...named, ...throughStar(links, column).filter(({ flow, role }) => role !== 'use' && !expanded.has(flow))];
  }

  private derive<Key extends keyof Derived>(
    id: AssetId,
    key: Key,
    compute: (node: Node) => Derived[Key],
  ): Derived[Key] {
    const node = this.nodes.get(id);
    if (!node) return undefined;
    const derived = (node.derived ??= {});
    return (derived[key] ??= compute(node));
  }

  private apply({ assets, flows }: Contribution, change: 'add' | 'delete'): void {
    const touch = (id: AssetId, edit: (node: Node) => void): void => {
      let node = this.nodes.get(id);
      if (!node)
        this.nodes.set(id, (node = { facts: new Set(), writers: new Set(), readers: new Set(), derived: undefined }));
      edit(node);
      node.derived = undefined;
      if (node.facts.size + node.writers.size + node.readers.size === 0) this.nodes.delete(id);
    };
    for (const facts of assets) {
      touch(facts.id, (node) => node.facts[change](facts));
      this.byName?.change(facts, change);
    }
    for (const flow of flows) {
      touch(flow.target, (node) => node.writers[change](flow));
      let last: AssetId | undefined;
      const read = ({ asset }: AssetUse): void => {
        if (asset !== last) touch((last = asset), (node) => node.readers[change](flow));
      };
      flow.upstream.forEach(read);
      flow.uses.forEach(read);
    }
  }
}

function current(flows: ReadonlySet<Flow>): Flow[] {
  const kept = [...flows].filter(({ outranked }) => !outranked);
  return kept.length > 1 ? kept.sort(byEvidence) : kept;
}

function others(id: AssetId, ids: readonly AssetId[]): AssetId[] {
  return distinct(ids).filter((each) => each !== id);
}

function throughStar(links: LinkIndex | undefined, column: string): ColumnLink[] {
  return (links?.get('*') ?? []).map((link) => (link.column === '*' ? { ...link, column } : link));
}

function sameStructure(left: Contribution, right: Contribution): boolean {
  const pairwise = <Item>(
    these: readonly Item[],
    those: readonly Item[],
    same: (a: Item, b: Item) => boolean,
  ): boolean => these.length === those.length && these.every((item, at) => same(item, those[at] as Item));
  return (
    pairwise(
      left.assets,
      right.assets,
      (a, b) => a.id === b.id && a.kind === b.kind && a.usage?.queries === b.usage?.queries,
    ) &&
    pairwise(
      left.flows,
      right.flows,
      (a, b) =>
        a.target === b.target &&
        a.outranked === b.outranked &&
        pairwise(a.upstream, b.upstream, (x, y) => x.asset === y.asset),
    )
  );
}
