import {
  nodeEntry,
  nodeIdentity,
  nodeSpan,
  renderNode,
  type AddedColumn,
  type NodeAddress,
  type NodeEntry,
  type NodeReference,
  type Rendering,
  type Variant,
} from '../../dbt';
import { checkResultNames } from '../../lineage/create';
import { schemaOf } from '../../lineage/columns';
import type { ScriptLineage } from '../../lineage/types';
import { columnKey, type AssetFacts, type AssetId } from '../../model/asset';
import type { FlowColumn } from '../../model/flow';
import { isClosed, tableKey, type Schema } from '../../model/schema';
import { flatten, lastBy, NONE } from '../../support/collections';
import { readsNoTable } from '../../syntax/tableless';
import { HOLE_OPEN } from '../../text/fragment';
import type { Problem } from '../../text/problem';
import { textOf, type Span } from '../../text/span';
import { builderOfSource, nodeSchema, tableNameOf } from '../dbt/columns';
import { nodeFacts } from '../dbt/facts';
import { nodeAsset } from '../dbt/projects';
import { fileDialect } from '../dialects';
import { intern } from '../../support/intern';
import { copySchema, listedSchema } from '../names/convert';
import type { Reader } from '../names/resolve';
import { supposed } from '../names/supposition';
import { readText, type State } from '../state';
import type { AnalysedFragment, FileFault, FileProblem, StatementSummary } from '../types';
import { BROKEN } from './broken';
import { DeferredFragment } from './deferred';
import { mentionFacts } from './facts';
import { fingerprintOf } from './fingerprint';
import { flowOf, flowWith, IN_CODE, linkProblems, summarizeFlows, type FlowContext } from './flows';
import { Locator } from './locator';
import { Reads } from './reads';
import { parsed } from './scripts';
import { Tables, type BoundTable } from './tables';
import { EMPTY_RESULT, type Analysed, type Export, type UnitResult } from './unit';

/** Nodes whose query builds something. The others only read. */
const BUILT: readonly NodeEntry['kind'][] = ['model', 'snapshot'];
const HOLDS_DATA: readonly NodeEntry['kind'][] = [...BUILT, 'source', 'seed', 'semantic_model'];
const UNLISTED: Schema = { columns: [], open: 'nothing lists its columns' };

interface NodeWork {
  readonly state: State;
  readonly entry: NodeEntry;
  readonly asset: AssetId;
  readonly span: Span;
  readonly locator: Locator;
  readonly reader: Reader;
  readonly rendering: Rendering;
  /** Its result becomes a table or view. */
  readonly isStored: boolean;
  readonly flows: StatementSummary[];
  readonly faults: FileFault[];
  readonly problems: FileProblem[];
  readonly mentions: AssetFacts[];
  /** Its own columns, once its main query has been traced. */
  schema?: Schema;
  /** For a source, the node that builds its table. */
  builder?: NodeAddress;
}

export function nodeFile(state: State, { root, id }: NodeAddress): string {
  return nodeEntry(state.dbt, root, id)?.file ?? '';
}

export function analyseNode(state: State, address: NodeAddress, forTrees: boolean): Analysed {
  const { root, id } = address;
  const entry = nodeEntry(state.dbt, root, id);
  if (!entry) return { result: EMPTY_RESULT, fragments: [] };
  const asset = nodeAsset(state, address);
  const span = nodeSpan(state.dbt, root, id);
  const locator = new Locator(entry.file, entry.language === 'csv' ? '' : (readText(state, entry.file) ?? ''));
  const reader: Reader = { path: entry.file, dialect: fileDialect(state, entry.file), realm: '', kind: 'dbt' };
  const { enabled, relation } = nodeIdentity(state.dbt, root, id);
  if (!enabled && !forTrees) {
    const facts = nodeFacts(state, address, entry, locator.place(span), reader.dialect, undefined);
    return { result: { ...EMPTY_RESULT, assets: [facts] }, fragments: NONE };
  }

  const rendering = renderNode(state.dbt, root, id);
  const problems = rendering.problems.map((problem) => locator.problem(problem));
  const work: NodeWork = {
    state,
    entry,
    asset,
    span,
    locator,
    reader,
    rendering,
    isStored: BUILT.includes(entry.kind) && relation !== undefined,
    flows: [],
    faults: [],
    problems,
    mentions: [],
  };
  const tables = new Tables(state, reader, true, referencedTables(work));
  const variants = state.lineageOnly
    ? rendering.variants.filter((each) => !isPlainTest(work, each))
    : rendering.variants;
  const fragments = variants.map((variant) =>
    variant.kind === 'uses' && readsNoTable(variant.fragment.sql) && !tables.hasRoutine()
      ? deferVariant(work, variant)
      : analyseVariant(work, tables, variant),
  );
  if (entry.kind === 'source' || entry.kind === 'seed' || entry.language === 'python')
    work.schema = nodeSchema(state, address, reader);
  if (entry.kind === 'source') addBuilder(work, address);
  addReferences(work);
  return { result: resultOf(work, address, tables), fragments, node: { address, rendering } };
}

/** The tables that `ref`, `source` and `this` put into the SQL are those nodes, whatever else has their names. */
function referencedTables(work: NodeWork): ConstructorParameters<typeof Tables>[3] {
  const { state, reader, rendering, asset: own } = work;
  const references = new Map<string, NodeReference>();
  for (const reference of rendering.references) {
    if (reference.relation) references.set(tableKey(tableNameOf(reader.dialect, reference.relation)), reference);
  }
  return (name): BoundTable | undefined => {
    const reference = references.get(tableKey(name));
    if (!reference) return undefined;
    const { node, kind, names } = reference;
    const asset = kind === 'this' ? own : node && nodeAsset(state, node);
    // The table that an earlier run built may have columns that the query no longer gives.
    if (asset === own)
      return {
        asset,
        file: reader.path,
        schema: { columns: work.schema?.columns ?? [], open: 'an earlier run built it' },
      };
    if (!node || asset === undefined) return { asset: intern(`missing:${names.join('.')}`) };
    return supposed(state, asset, { asset, file: nodeFile(state, node), schema: nodeSchema(state, node, reader) });
  };
}

function analyseVariant(work: NodeWork, tables: Tables, { kind, fragment }: Variant): AnalysedFragment {
  const { asset, reader, entry, rendering } = work;
  const source = parsed(fragment, reader.dialect);
  const lineage = tables.trace(source);
  if (kind === 'full' && work.isStored && !work.state.lineageOnly) checkResultNames(lineage, reader.dialect);
  const locator = work.locator.within(fragment);
  // Uses add to lineage only the columns that an open list lacks.
  const hopsOnly = work.state.lineageOnly && lineage.tables.every(({ schema }) => isClosed(schema));
  const context: FlowContext = { fragment, lineage, locator, tables, consumer: asset, evidence: IN_CODE, hopsOnly };
  const { flows, faults } = summarizeFlows(context);
  work.problems.push(...linkProblems(flows));
  const built = BUILT.includes(entry.kind);
  for (const flow of flows) {
    if (flow.target !== asset || flow.operation !== 'select') {
      if (flow.target === asset && flow.operation === 'alter') work.schema = opened(work.schema, 'a hook alters it');
      work.flows.push(flow);
    } else if (kind === 'full' || kind === 'incremental') {
      const operation = !built ? 'select' : kind === 'full' ? 'create' : 'merge';
      const columns = flow.columns.concat(addedColumns(rendering.addedColumns, flow));
      work.flows.push(flowWith(flow, operation, columns, flow.rowSources, flow.incomplete));
    } else {
      work.flows.push(flowWith(flow, flow.operation, NONE, NONE, NONE));
    }
  }
  if (kind === 'full') work.schema = resultSchema(work, lineage);
  // A test's arguments name columns, but its macro decides whether a missing one is an error.
  const doubtful = kind === 'uses' || isUndecided(rendering);
  work.faults.push(...faults.map((fault) => (doubtful ? { ...fault, guessed: true } : fault)));
  // The rendering already has a problem, with a remedy, for each hole.
  const isHole = ({ code, span }: Problem): boolean =>
    code === 'dynamic' && textOf(fragment.sql, span).includes(HOLE_OPEN);
  for (const problem of lineage.problems) if (!isHole(problem)) work.problems.push(locator.problem(problem));
  work.mentions.push(...mentionFacts(context));
  return { fragment, dialect: reader.dialect, script: source.script, lineage, asset, variant: kind };
}

/** Most tests only name columns of their model. Where all of those are known, the `ref` alone is their lineage. */
function isPlainTest({ state, reader, rendering }: NodeWork, { plainReadOf, fragment }: Variant): boolean {
  const node = plainReadOf && rendering.references.find(({ text }) => text === plainReadOf)?.node;
  if (!node || !isClosed(nodeSchema(state, node, reader))) return false;
  return parsed(fragment, reader.dialect).script.problems.length === 0;
}

/**
 * A test of a table's columns or types prints them into a query of constants, which is often longer than the model. It
 * has no lineage, so it is parsed only if impact asks what it means.
 */
function deferVariant(
  { asset, reader: { dialect }, locator, flows }: NodeWork,
  { kind, fragment }: Variant,
): AnalysedFragment {
  const whole = { start: 0, end: fragment.sql.length };
  flows.push(flowOf({ locator: locator.within(fragment), evidence: IN_CODE }, whole, asset, 'select', new Reads()));
  return new DeferredFragment(fragment, dialect, asset, kind);
}

function addedColumns(added: readonly AddedColumn[], { columns }: StatementSummary): FlowColumn[] {
  return added.map(({ name, from }) => {
    const keys = from.map(columnKey);
    const hops = columns
      .filter((column) => keys.includes(columnKey(column.name ?? '')))
      .flatMap(({ sources }) => sources);
    return { name, sources: hops.map((hop) => (hop.role === 'identity' ? { ...hop, role: 'transformation' } : hop)) };
  });
}

function resultSchema({ rendering, reader }: NodeWork, lineage: ScriptLineage): Schema {
  const result = flatten(lineage.statements.map(({ outputs }) => outputs)).findLast(
    ({ operation }) => operation === 'select',
  );
  if (!result) return { columns: [], open: 'its query could not be read' };
  const own = schemaOf(result.scope);
  const schema = {
    columns: own.columns.concat(listedSchema(reader.dialect, rendering.addedColumns).columns),
    open: own.open,
  };
  const broken =
    lineage.problems.some(({ code }) => code !== 'dynamic') || rendering.problems.some(({ code }) => code === 'jinja');
  if (broken) return opened(schema, BROKEN);
  return isUndecided(rendering) ? opened(schema, 'its template takes a branch that is known only at run time') : schema;
}

/** A branch was guessed, so dbt may produce other SQL. A hole alone leaves the rest of the query certain. */
function isUndecided({ problems, variants }: Rendering): boolean {
  const isHole = ({ start, end }: Span): boolean =>
    variants.some(({ fragment }) => fragment.holes.some(({ source }) => source.start === start && source.end === end));
  return problems.some(({ code, span }) => code === 'dynamic' && !isHole(span));
}

function opened(schema: Schema | undefined, reason: string): Schema {
  return { columns: schema?.columns ?? [], open: schema?.open ?? reason };
}

/** A source that is another node's table passes on that node's columns. */
function addBuilder(work: NodeWork, address: NodeAddress): void {
  const { state, asset, locator, span, schema, flows } = work;
  const { id: builder, node } = builderOfSource(state, address) ?? {};
  work.builder = node;
  if (builder === undefined) return;
  const reads = new Reads();
  reads.addAsset({ asset: builder, line: locator.line(span) });
  const names = [...(schema?.columns ?? []).map(({ name }) => name), ...(!schema || schema.open ? ['*'] : [])];
  for (const column of names) reads.addColumn({ asset: builder, column, starOnly: true });
  const columns = names.map((name): FlowColumn => ({
    name,
    sources: [{ asset: builder, column: name, role: 'identity' }],
  }));
  flows.push({ ...flowOf({ locator, evidence: IN_CODE }, span, asset, 'dependency', reads), columns });
}

/** A `ref` orders the build and must resolve, even where the SQL does not read it. */
function addReferences(work: NodeWork): void {
  const { state, asset, locator, rendering, entry, flows } = work;
  const known = new Set<AssetId>();
  for (const { target, upstream } of flows) if (target === asset) for (const use of upstream) known.add(use.asset);
  const reads = new Reads();
  for (const { kind, node, span, names, failure, columns } of rendering.references) {
    const line = locator.line(span);
    const upstream = node && kind !== 'this' ? nodeAsset(state, node) : undefined;
    if (upstream !== undefined && !known.has(upstream)) reads.addAsset({ asset: upstream, line });
    if (upstream !== undefined) for (const column of columns ?? []) reads.addColumn({ asset: upstream, column, line });
    if (failure !== 'missing' && failure !== 'disabled') continue;
    const name = names.join('.');
    const message = `${name} ${failure === 'missing' ? 'does not exist' : 'is disabled'}.`;
    work.faults.push({ code: 'missing-ref', message, span, line, target: asset, name, assets: [] });
  }
  if (entry.language === 'python') reads.doubts.add('it is a Python model, whose columns are not traced');
  else if (!rendering.complete && flows.every(({ incomplete }) => incomplete.length === 0)) {
    reads.doubts.add(
      intern(rendering.problems[0]?.message ?? 'part of its template depends on what is known only at run time'),
    );
  }
  if (reads.assets.size + reads.columns.size + reads.doubts.size === 0) return;
  flows.push(flowOf({ locator, evidence: IN_CODE }, work.span, asset, 'dependency', reads));
}

function resultOf(work: NodeWork, address: NodeAddress, tables: Tables): UnitResult {
  const { asset, entry, reader, rendering, state, locator } = work;
  const schema = HOLDS_DATA.includes(entry.kind) ? copySchema(work.schema ?? UNLISTED) : undefined;
  const facts = nodeFacts(state, address, entry, locator.place(work.span), reader.dialect, schema);
  const files = new Set(tables.files());
  for (const { node } of rendering.references) if (node) files.add(nodeFile(state, node));
  if (work.builder) files.add(nodeFile(state, work.builder));
  files.delete(entry.file);
  const exported: Export = { kind: 'table', schema, dropped: false, dialect: reader.dialect.name };
  return {
    assets: [facts].concat(lastBy(work.mentions, ({ id }) => id).map(named)),
    flows: work.flows.slice(),
    problems: lastBy(work.problems, ({ span, message }) => `${span.start} ${message}`),
    faults: lastBy(work.faults, ({ span, message }) => `${span.start} ${message}`),
    upstreamFiles: [...files],
    fingerprint: state.lineageOnly ? 0 : fingerprintOf(rendering.variants.map(({ fragment }) => fragment.sql)),
    exports: new Map<AssetId, Export>().set(asset, exported),
  };
}

/** A ref that does not resolve goes by the name that was asked for, not by the stand-in that the SQL holds. */
function named(facts: AssetFacts): AssetFacts {
  return facts.id.startsWith('missing:')
    ? { ...facts, name: facts.id.slice('missing:'.length), relation: undefined }
    : facts;
}
