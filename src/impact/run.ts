import type { Graph } from '../graph';
import type { AssetFacts, AssetId } from '../model/asset';
import type { Flow } from '../model/flow';
import type { Change, Finding } from '../protocol/impact';
import { groupBy } from '../support/collections';
import type { Workspace } from '../workspace';
import type { Drift, Step } from './drift';
import { lineMapper } from './line-map';
import { reconfiguredBy } from './reconfigured';

/** A finding before the report is put together. */
export interface Draft extends Pick<Finding, 'verdict' | 'asset' | 'column' | 'span' | 'message' | 'fullRefresh'> {
  readonly file: string | undefined;
  readonly line: number | undefined;
  /** The consumer's kind, where the graph does not hold it. */
  readonly kind?: string;
  /** What reaches the consumer. */
  readonly cause: Step | undefined;
}

const LASTING_KINDS: ReadonlySet<string> = new Set([
  'view',
  'materialized_view',
  'dynamic_table',
  'procedure',
  'function',
  'task',
  'trigger',
]);

/** One comparison of two states, and what it has found so far. */
export class Run {
  readonly graph: Graph;
  /** Files whose text or analysis is not the baseline's. */
  readonly differing: ReadonlySet<string>;
  /** For each asset that a differing file speaks of, in either state, those files. */
  readonly touched = new Map<AssetId, Set<string>>();
  readonly drifts = new Map<AssetId, Drift>();
  /** By asset, so that going round a cycle again replaces them. */
  readonly changes = new Map<AssetId, Change[]>();
  readonly drafts = new Map<AssetId, Draft[]>();
  private readonly edited = new Map<string, boolean>();
  private readonly lineMaps = new Map<string, (line: number) => number>();

  constructor(
    readonly baseline: Workspace,
    readonly working: Workspace,
  ) {
    this.graph = working.graph();
    this.differing = new Set(working.differences(baseline));
    for (const file of this.differing) {
      for (const summary of [baseline.summary(file), working.summary(file)]) {
        const defined = summary?.assets.filter(givesShape).map(({ id }) => id) ?? [];
        for (const id of [...defined, ...(summary?.flows.map(({ target }) => target) ?? [])]) {
          this.touched.set(id, (this.touched.get(id) ?? new Set<string>()).add(file));
        }
      }
    }
    for (const asset of [...this.differing].flatMap((file) => reconfiguredBy(baseline, working, file))) {
      const file = this.graph.asset(asset)?.place?.file;
      if (file !== undefined && !this.touched.has(asset)) this.touched.set(asset, new Set([file]));
    }
  }

  /** The user changed this file's own text. */
  isEdited(file: string): boolean {
    if (!this.differing.has(file)) return false;
    let edited = this.edited.get(file);
    if (edited === undefined)
      this.edited.set(file, (edited = textOrVersion(this.baseline, file) !== textOrVersion(this.working, file)));
    return edited;
  }

  /** Its SQL is not the baseline's, through an edit or through a macro or var. */
  isRewritten(file: string): boolean {
    if (!this.differing.has(file)) return false;
    return this.isEdited(file) || this.baseline.summary(file)?.fingerprint !== this.working.summary(file)?.fingerprint;
  }

  /** Where a line of the baseline's text is now, or where it was taken out. */
  lineNow(file: string, line: number): number {
    if (!this.isEdited(file)) return line;
    let map = this.lineMaps.get(file);
    if (!map)
      this.lineMaps.set(file, (map = lineMapper(this.baseline.text(file) ?? '', this.working.text(file) ?? '')));
    return map(line);
  }

  /** The files that define or write an asset, in either state. */
  filesOf(asset: AssetId): string[] {
    const evidence = [
      ...this.graph.writers(asset).filter((flow) => this.isLive(flow)),
      ...(this.graph.asset(asset)?.facts.filter(givesShape) ?? []),
    ];
    const files = new Set([
      ...evidence.flatMap((each) => each.evidence.place?.file ?? []),
      ...(this.touched.get(asset) ?? []),
    ]);
    // Code outranks the warehouse's copy of what it defines.
    const inCode = [...files].some((file) => !this.isVirtual(file) && this.defines(file, asset));
    return [...files].filter((file) => !inCode || !this.isVirtual(file) || !this.defines(file, asset));
  }

  /** False for a disabled node's flow, and for the warehouse's record of how it last built what code defines. */
  isLive({ target, evidence }: Flow): boolean {
    const asset = this.graph.asset(target);
    if (asset?.status === 'disabled') return false;
    if (evidence.origin === 'code' || evidence.origin === 'declared') return true;
    if (asset?.status === 'dropped') return false;
    const isBuiltByCode = this.graph
      .writers(target)
      .some((flow) => flow.evidence.origin === 'code' && flow.upstream.length > 0);
    return !isBuiltByCode && !this.drifts.get(target)?.gone;
  }

  /** What a migration makes may live on and read its tables again, where the migration itself ran only once. */
  keepsReading(asset: AssetId): boolean {
    return LASTING_KINDS.has(this.kindOf(asset));
  }

  isVirtual(file: string): boolean {
    return this.working.summary(file)?.kind === 'virtual';
  }

  nameOf(asset: AssetId): string {
    return this.graph.asset(asset)?.name ?? this.formerFacts(asset)?.name ?? asset.replace(/^file:/, '');
  }

  kindOf(asset: AssetId): string {
    return this.graph.kindOf(asset) ?? this.formerFacts(asset)?.kind ?? (asset.startsWith('file:') ? 'file' : 'table');
  }

  private defines(file: string, asset: AssetId): boolean {
    return [this.baseline, this.working].some((state) => factsIn(state, file, asset).some(({ defines }) => defines));
  }

  private formerFacts(asset: AssetId): AssetFacts | undefined {
    return [...(this.touched.get(asset) ?? [])].flatMap((file) => factsIn(this.baseline, file, asset))[0];
  }
}

function textOrVersion(state: Workspace, file: string): string | object | undefined {
  return state.text(file) ?? state.version(file);
}

/** It creates, alters or drops the asset, rather than only naming it. */
function givesShape({ defines, order }: AssetFacts): boolean {
  return defines || order !== undefined;
}

const definitions = new WeakMap<object, Map<AssetId, AssetFacts[]>>();

/** What a file says of an asset's shape. One schema file may define thousands, so they are indexed. */
export function factsIn(state: Workspace, file: string, asset: AssetId): readonly AssetFacts[] {
  const summary = state.summary(file);
  if (!summary) return [];
  let byAsset = definitions.get(summary);
  if (!byAsset) {
    definitions.set(summary, (byAsset = groupBy(summary.assets.filter(givesShape), ({ id }) => id)));
  }
  return byAsset.get(asset) ?? [];
}
