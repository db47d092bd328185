import type { Graph } from '../graph';
import type { AssetId } from '../model/asset';
import type { Flow } from '../model/flow';
import { baselineProfile, compareAsset, presumedRenames } from './compare/compare-asset';
import type { Comparison } from './compare/comparison';
import type { Profile } from './compare/profile';
import { anyStep, sizeOf, type Drift } from './drift';
import { findBreaks } from './findings/breaks';
import { findLostConfigColumns } from './findings/config-keys';
import { findDifferences } from './findings/consumers';
import { findDoubts, unreadEdit } from './findings/doubts';
import { findIncrementalEffects } from './findings/incremental';
import { followOutsideFlow, passRemovalsThroughStars } from './findings/outside';
import { findSettingEffects } from './findings/settings';
import { findTemplateFaults } from './findings/template-faults';
import type { Draft, Run } from './run';

/** A difference goes round a cycle one asset at a time, and real ones are short. */
const MAX_ROUNDS = 20;

/** Compares each asset that the edits can reach, upstream first. `supposed` drifts are taken as given. */
export function propagate(run: Run, supposed: readonly Drift[]): void {
  for (const drift of supposed) run.drifts.set(drift.asset, drift);
  const given = new Set(run.drifts.keys());
  for (const asset of run.touched.keys()) {
    const presumed = given.has(asset) ? undefined : presumedRenames(run, asset);
    if (presumed) run.drifts.set(asset, presumed);
  }
  const vanished = vanishedAssets(run);
  const order = downstreamOrder(run.graph, [...run.touched.keys(), ...given], new Set(vanished.keys()));
  const stale = new Set([...run.touched.keys(), ...[...given].flatMap((asset) => run.graph.downstream(asset))]);
  for (let round = 0; round < MAX_ROUNDS && stale.size > 0; round++) {
    for (const asset of order) {
      if (!stale.delete(asset) || given.has(asset)) continue;
      const before = sizeOf(run.drifts.get(asset));
      const drift = checkAsset(run, asset, vanished);
      if (sizeOf(drift) !== before || (round === 0 && drift?.formerly))
        for (const reader of run.graph.downstream(asset)) stale.add(reader);
    }
  }
  noteRenames(run);
}

function checkAsset(run: Run, asset: AssetId, vanished: Map<AssetId, Profile>): Drift | undefined {
  const comparison = compareAsset(run, asset, vanished);
  const { drift, changes } = comparison;
  // A routine's statements are reported as the writers that they are, and need no second finding on the routine.
  const flows = run.graph.writers(asset).filter((flow) => run.isLive(flow) && flow.operation !== 'routine');
  const drafts = drift.gone
    ? findBreaks(
        run,
        comparison,
        flows.filter(({ operation }) => operation !== 'select'),
      )
    : findAll(run, comparison, flows);
  run.changes.set(asset, changes);
  run.drafts.set(asset, drafts);
  if (anyStep(drift) || drift.formerly) run.drifts.set(asset, drift);
  else run.drifts.delete(asset);
  return run.drifts.get(asset);
}

function findAll(run: Run, comparison: Comparison, flows: readonly Flow[]): Draft[] {
  const { asset, after, drift } = comparison;
  const withSql = new Set(after.writers.map(({ file }) => file));
  const hasSql = ({ evidence, operation }: Flow): boolean =>
    operation !== 'call' && withSql.has(evidence.place?.file ?? '');
  const unread = run
    .filesOf(asset)
    .filter((file) => !withSql.has(file))
    .flatMap((file) => unreadEdit(run, comparison, { file }));
  drift.unknown ??= unread[0]?.cause;
  // The warehouse's own record of an edge adds nothing where the SQL behind it is known.
  const outside = flows.filter(
    (flow) => !hasSql(flow) && (flow.evidence.origin !== 'warehouse' || !isExplained(flow, flows.filter(hasSql))),
  );
  return [
    ...unread,
    ...findBreaks(run, comparison, [...flows.filter(hasSql), ...outside]),
    ...run.filesOf(asset).flatMap((file) => findTemplateFaults(run, comparison, file)),
    ...findDifferences(run, comparison),
    ...flows.filter(hasSql).flatMap((flow) => passRemovalsThroughStars(run, comparison, flow)),
    ...outside.flatMap((flow) => followOutsideFlow(run, comparison, flow)),
    ...findDoubts(run, comparison, flows),
    ...findIncrementalEffects(run, comparison),
    ...findSettingEffects(run, comparison),
    ...findLostConfigColumns(run, comparison),
  ];
}

function isExplained({ upstream }: Flow, analysed: readonly Flow[]): boolean {
  return upstream.every(({ asset }) => analysed.some((flow) => flow.upstream.some((use) => use.asset === asset)));
}

function vanishedAssets(run: Run): Map<AssetId, Profile> {
  const isGone = (asset: AssetId): boolean => {
    const facts =
      run.graph.asset(asset)?.facts.filter(({ defines, evidence }) => defines && evidence.origin === 'code') ?? [];
    return facts.length === 0 || facts.some(({ status }) => status !== undefined);
  };
  const profiles = [...run.touched.keys()]
    .filter(isGone)
    .map((asset): [AssetId, Profile] => [asset, baselineProfile(run, asset)]);
  return new Map(profiles.filter(([, { exists }]) => exists));
}

/** The assets downstream of the starts, each after those that it reads. Those in `first` lead, as their readers may have lost the link. */
function downstreamOrder(graph: Graph, starts: readonly AssetId[], first: ReadonlySet<AssetId>): AssetId[] {
  const finished: AssetId[] = [];
  const entered = new Set<AssetId>();
  for (const start of starts) {
    if (entered.has(start)) continue;
    entered.add(start);
    const stack = [{ asset: start, readers: graph.downstream(start), next: 0 }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const reader = top.readers[top.next++];
      if (reader === undefined) {
        finished.push(top.asset);
        stack.pop();
      } else if (!entered.has(reader)) {
        entered.add(reader);
        stack.push({ asset: reader, readers: graph.downstream(reader), next: 0 });
      }
    }
  }
  return [...first, ...finished.reverse().filter((asset) => !first.has(asset))];
}

/** An asset that went and one that came with the same contents are one rename. */
function noteRenames(run: Run): void {
  for (const { asset, formerly } of run.drifts.values()) {
    const removal = formerly === undefined ? undefined : run.changes.get(formerly)?.[0];
    if (removal?.kind !== 'asset-removed') continue;
    const to = run.nameOf(asset);
    // Of two tables with one name, the one that is left gets a new id, which is no edit of it.
    if (to === removal.name) run.changes.delete(removal.asset);
    Object.assign(removal, {
      kind: 'asset-renamed',
      to,
      message: `${removal.name} was renamed to ${to}.`,
      ...run.graph.asset(asset)?.place,
    });
  }
}
