import { DIALECTS } from '../../dialect/dialects';
import type { AssetFacts, AssetId } from '../../model/asset';
import type { ContainerFacts } from '../../model/flow';
import { fileDialect, realmOf, realmOfDialect } from '../dialects';
import { asRunBy, consumersOf, type Consumer } from '../embedded/consumers';
import { addressOf } from '../names/convert';
import { isReplacedLater } from '../names/history';
import { migrationPosition } from '../names/migrations';
import type { Reader } from '../names/resolve';
import { isVirtual } from '../paths';
import { objectQuery, type State } from '../state';
import type { AnalysedFragment, FileFault, FileProblem, StatementSummary } from '../types';
import { adaptVirtual, virtualAsset, virtualFile } from '../warehouse/virtual-files';
import { definitionFacts, exportOf, mentionFacts, noteFacts, routineFacts, shapingOf } from './facts';
import { fingerprintOf } from './fingerprint';
import { IN_CODE, linkProblems, summarizeFlows, type FlowContext } from './flows';
import { Locator } from './locator';
import { fileKind, scriptsOf, textOf } from './scripts';
import { Tables } from './tables';
import type { Analysed, Export } from './unit';

/** How many files of a cycle a star is followed through. */
const MAX_CYCLE_DEPTH = 3;
/** How many times one analysis may read other files of its cycle, so that a large cycle costs in line with its size. */
const MAX_CYCLE_TRACES = 24;

export interface CycleWork {
  readonly depth: number;
  readonly traced: Map<string, ReadonlyMap<AssetId | undefined, Export>>;
}

interface Collected {
  readonly assets: AssetFacts[];
  readonly containers: ContainerFacts[];
  readonly flows: StatementSummary[];
  readonly problems: FileProblem[];
  readonly faults: FileFault[];
  readonly exports: Map<AssetId, Export>;
}

/** Analyses a file that is no dbt node. */
export function analyseFile(state: State, path: string): Analysed {
  const virtual = isVirtual(path) ? virtualFile(state, path) : undefined;
  const tables = new Tables(state, { ...readerOf(state, path), cycle: newCycle() }, true);
  const consumer = virtual ? virtualAsset(state, virtual) : `file:${path}`;
  const evidence = virtual?.evidence ?? IN_CODE;
  const locator = new Locator(path, textOf(state, path) ?? '');
  const collected: Collected = { assets: [], containers: [], flows: [], problems: [], faults: [], exports: new Map() };
  const inCode = fileKind(state, path) === 'embedded' ? consumersOf(state, path) : undefined;
  const fragments = scriptsOf(state, path).map((parsed, index): AnalysedFragment => {
    const asset = inCode?.[index]?.id ?? consumer;
    const { fragment, script, options } = parsed;
    const lineage = tables.trace(parsed);
    collect(
      state,
      { fragment, lineage, locator: locator.within(fragment), tables, consumer: asset, evidence },
      collected,
      inCode?.[index],
    );
    return { fragment, dialect: options.dialect, script, lineage, asset, variant: 'full' };
  });
  const place = collected.flows.find(({ target }) => target === consumer)?.evidence.place;
  if (place && !virtual && !inCode)
    collected.assets.push({ id: consumer, name: path, kind: 'query', evidence: { ...evidence, place }, defines: true });
  const fingerprint = fingerprintOf(fragments.map(({ fragment }) => fragment.sql));
  const result = { ...collected, upstreamFiles: tables.files(), fingerprint };
  return { result: virtual ? adaptVirtual(state, virtual, consumer, result, tables) : result, fragments };
}

function readerOf(state: State, path: string): Reader {
  const virtual = isVirtual(path) ? virtualFile(state, path) : undefined;
  if (virtual)
    return {
      path,
      dialect: DIALECTS[virtual.platform],
      realm: realmOfDialect(virtual.platform),
      kind: 'warehouse',
      home: virtual.home,
    };
  const position = migrationPosition(state, path);
  return { path, dialect: fileDialect(state, path), realm: realmOf(state, path), kind: 'code', position };
}

function collect(state: State, context: FlowContext, into: Collected, code?: Consumer): void {
  const { lineage, locator, tables } = context;
  const { flows, faults } = code ? asRunBy(code, summarizeFlows(context)) : summarizeFlows(context);
  const replaced = new Set<AssetId | undefined>();
  for (const { asset, name, written, kind } of lineage.tables) {
    // A table's old rows may live on in what was made from them, but a view holds none.
    if (
      kind === 'view' &&
      written &&
      asset !== undefined &&
      isReplacedLater(state, asset, addressOf(name), tables.reader)
    )
      replaced.add(asset);
  }
  for (const flow of flows) into.flows.push(replaced.has(flow.target) ? { ...flow, outranked: true } : flow);
  for (const [table, shaping] of shapingOf(lineage)) {
    if (table.asset === undefined) continue;
    const left = exportOf(context, table, shaping);
    const facts = definitionFacts(context, table.asset, table, shaping, left);
    into.exports.set(table.asset, left);
    if (facts) into.assets.push(facts);
  }
  const notes = noteFacts(context);
  for (const facts of [mentionFacts(context), routineFacts(context), notes.assets].flat()) into.assets.push(facts);
  for (const container of notes.containers) into.containers.push(container);
  for (const fault of faults) into.faults.push(fault);
  for (const problem of lineage.problems) into.problems.push(locator.problem(problem));
  into.problems.push(...linkProblems(flows));
}

/**
 * Files may read one another though no table is in a cycle, as when a view between two others has a file of its own.
 * So a table of a file in the reader's cycle is worked out afresh, in a way that does not depend on which came first.
 */
export function exportsInCycle(state: State, path: string, asset: AssetId, { cycle }: Reader): Export | undefined {
  const alone = exportsAlone(state, path).get(asset);
  if (alone?.dropped || (alone?.schema && !alone.schema.open)) return alone;
  const { depth, traced } = cycle ?? newCycle();
  const key = `${depth} ${path}`;
  if (!traced.has(key) && depth < MAX_CYCLE_DEPTH && traced.size < MAX_CYCLE_TRACES) {
    const reader = { ...readerOf(state, path), cycle: { depth: depth + 1, traced } };
    traced.set(key, exportsOf(state, path, new Tables(state, reader, true)));
  }
  return traced.get(key)?.get(asset) ?? (alone?.schema ? alone : undefined);
}

function newCycle(): CycleWork {
  return { depth: 0, traced: new Map() };
}

const exportsAlone = objectQuery((state, path) =>
  exportsOf(state, path, new Tables(state, readerOf(state, path), false)),
);

function exportsOf(state: State, path: string, tables: Tables): Map<AssetId | undefined, Export> {
  const entries = scriptsOf(state, path).flatMap((parsed) => {
    const lineage = tables.trace(parsed);
    return [...shapingOf(lineage)].map(
      ([table, shaping]) => [table.asset, exportOf({ lineage, tables }, table, shaping)] as const,
    );
  });
  return new Map(entries);
}
