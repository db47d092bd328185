import { columnSources, rowSources } from '../../lineage/collapse';
import type { Column, Fault, Output, Scope, ScriptLineage, Source, StatementLineage, Table } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import type { Evidence } from '../../model/evidence';
import type { FlowColumn, Hop } from '../../model/flow';
import { NONE } from '../../support/collections';
import { replaceHoles, type Fragment } from '../../text/fragment';
import { spanContains, type Span } from '../../text/span';
import { intern } from '../../support/intern';
import { MAX_LINKS, TOO_MANY_LINKS } from '../limits';
import type { FileFault, FileProblem, StatementSummary } from '../types';
import { BROKEN, isBroken } from './broken';
import { functionsCalled } from './functions';
import type { Locator } from './locator';
import { collectReads, isContainer, Reads } from './reads';
import type { Tables } from './tables';

export const IN_CODE: Evidence = { origin: 'code' };

export interface FlowContext {
  readonly fragment: Fragment;
  readonly lineage: ScriptLineage;
  /** For offsets into the fragment. */
  readonly locator: Locator;
  readonly tables: Tables;
  /** What the fragment's bare queries feed. */
  readonly consumer: AssetId;
  readonly evidence: Evidence;
  /** Leaves out which columns are used, and the line of each. */
  readonly hopsOnly?: boolean;
}

export interface FragmentFlows {
  readonly flows: StatementSummary[];
  readonly faults: FileFault[];
}

interface Tally extends FragmentFlows {
  links: number;
}

/** A statement that writes only temporary tables. It lives on in the statements that read them. */
interface Staged {
  readonly statement: StatementLineage;
  readonly reads: Reads;
  readonly earlier: readonly Staged[];
  feeds?: AssetId;
}

/** Each statement as flows between assets, with temporary tables bridged. */
export function summarizeFlows(context: FlowContext): FragmentFlows {
  const { lineage, locator } = context;
  const result: Tally = { flows: [], faults: [], links: 0 };
  const staged: Staged[] = [];
  const stagedIn = new Map<Table, Staged[]>();
  for (const [statement, { reads, temporaries }] of collectReads(lineage, locator, !context.hopsOnly)) {
    addDoubts(context, statement, reads);
    for (const use of functionsCalled(context, statement)) reads.addAsset(use);
    const earlier = temporaries.size > 0 ? [...temporaries].flatMap((table) => stagedIn.get(table) ?? []) : NONE;
    const own: Staged = { statement, reads, earlier };
    for (const { table, replaces } of statement.outputs) {
      if (table?.temporary) stagedIn.set(table, [...(replaces ? [] : (stagedIn.get(table) ?? [])), own]);
    }
    const outputs = statement.outputs.filter(({ table }) => !table?.temporary && !isContainer(table));
    if (outputs.length > 0) addOutputs(context, own, outputs, result);
    staged.push(own);
  }
  for (const each of staged.toReversed()) {
    const { statement, reads } = each;
    if (each.feeds !== undefined || (reads.assets.size === 0 && each.earlier.length === 0)) continue;
    const owner = ownerOf(context, statement);
    result.flows.push(flowOf(context, statement.span, owner, 'select', claim(each, owner)));
  }
  for (const { statement, feeds } of staged)
    result.faults.push(...faultsOf(context, statement, feeds ?? ownerOf(context, statement)));
  result.flows.push(...callsOf(context));
  return result;
}

function addOutputs(context: FlowContext, own: Staged, outputs: readonly Output[], result: Tally): void {
  const { statement } = own;
  const owner = ownerOf(context, statement);
  const reads = claim(own, outputs[0]?.table?.asset ?? owner);
  for (const { operation, table, scope } of outputs) {
    const columns = scope.columns.map((column) => flowColumn(context, column, result));
    const isCut = result.links > MAX_LINKS;
    const rows = isCut ? [] : rowSources(scope).map(hopOf);
    result.links += rows.length;
    const flow = flowOf(context, statement.span, table?.asset ?? owner, operation, reads);
    const doubts = flow.incomplete.concat(doubtsAbout(columns, rows), isCut ? [TOO_MANY_LINKS] : NONE);
    result.flows.push(flowWith(flow, operation, columns, rows, doubts.length > 0 ? [...new Set(doubts)] : NONE));
  }
  // A routine fails with any statement of its body.
  if (statement.routine && outputs.some(({ table }) => table)) {
    result.flows.push(flowOf(context, statement.span, owner, 'routine', reads));
  }
}

/** All that a statement reads, itself or through temporary tables. */
function claim(own: Staged, target: AssetId): Reads {
  own.feeds ??= target;
  if (own.earlier.length === 0) return own.reads;
  const reads = new Reads();
  const reached = new Set([own]);
  for (const each of reached) {
    each.feeds ??= target;
    reads.add(each.reads);
    for (const earlier of each.earlier) reached.add(earlier);
  }
  return reads;
}

export function flowOf(
  { locator, evidence }: Pick<FlowContext, 'locator' | 'evidence'>,
  span: Span,
  target: AssetId,
  operation: string,
  reads: Reads,
): StatementSummary {
  const place = locator.place(span);
  return {
    target,
    operation,
    columns: NONE,
    rowSources: NONE,
    uses: reads.uses(),
    upstream: [...reads.assets.values()].filter(({ asset }) => asset !== target).slice(),
    incomplete: reads.doubts.size > 0 ? [...reads.doubts] : NONE,
    evidence: evidence === IN_CODE ? { place, origin: 'code' } : { place, ...evidence },
    span: locator.span(span),
  };
}

/** A copy with other fields. Spreading is several times slower, and gives each copy a shape of its own. */
export function flowWith(
  { target, uses, upstream, evidence, span }: StatementSummary,
  operation: string,
  columns: readonly FlowColumn[],
  rows: readonly Hop[],
  incomplete: readonly string[],
): StatementSummary {
  return { target, operation, columns, rowSources: rows, uses, upstream, incomplete, evidence, span };
}

function ownerOf({ tables, consumer }: FlowContext, { routine }: Pick<StatementLineage, 'routine'>): AssetId {
  return routine ? tables.routine(routine.name).asset : consumer;
}

function callsOf(context: FlowContext): StatementSummary[] {
  return context.lineage.calls.map(({ name, span, routine }) => {
    const reads = new Reads();
    reads.addAsset({ asset: context.tables.routine(name).asset, line: context.locator.line(span) });
    return flowOf(context, span, ownerOf(context, { routine }), 'call', reads);
  });
}

function shownName(name: string): string {
  return intern(replaceHoles(name));
}

function flowColumn({ locator, hopsOnly }: FlowContext, column: Column, tally: Tally): FlowColumn {
  const name = column.name === null ? null : shownName(column.name);
  const isCut = tally.links > MAX_LINKS;
  const sources = isCut ? [] : columnSources(column).map(hopOf);
  tally.links += sources.length;
  const line = hopsOnly ? undefined : locator.line(column.nameSpan ?? column.span);
  return column.incomplete || isCut ? { name, sources, line, incomplete: true } : { name, sources, line };
}

function hopOf({ table, column, role, path, candidates }: Source): Hop {
  const hop = { asset: table?.asset ?? null, column: shownName(column.name ?? ''), role };
  if (path === undefined && !candidates?.length) return hop;
  return { ...hop, path: path && intern(path), candidates: candidates?.flatMap(({ asset }) => asset ?? []) };
}

function addDoubts({ lineage, fragment }: FlowContext, statement: StatementLineage, { doubts }: Reads): void {
  if (isBroken(lineage, statement)) doubts.add(BROKEN);
  for (const { gaps, table } of statement.scopes) {
    if (gaps.length > 0)
      for (const { hole, reason } of gaps) doubts.add(intern(fragment.holes[hole ?? -1]?.reason ?? reason));
    if (table?.dynamic) doubts.add(intern(`the name ${replaceHoles(table.displayName)} is known only at run time`));
  }
}

function doubtsAbout(columns: readonly FlowColumn[], rows: readonly Hop[]): string[] {
  const doubts: string[] = [];
  const check = ({ asset, column, candidates }: Hop): void => {
    if (asset !== null) return;
    doubts.push(
      intern(candidates?.length ? `${column} could come from more than one table` : `${column} was not found`),
    );
  };
  for (const { name, sources } of columns) {
    sources.forEach(check);
    if (name !== '*') continue;
    const tables = sources.flatMap(({ asset, column }) => (column === '*' && asset ? [asset] : []));
    doubts.push(
      intern(
        tables.length > 0 ? `the columns of ${tables.join(', ')} are not all known` : 'its columns are not all known',
      ),
    );
  }
  rows.forEach(check);
  return doubts;
}

function faultsOf(context: FlowContext, statement: StatementLineage, target: AssetId): FileFault[] {
  const { lineage, locator, tables } = context;
  const faults = tables.anyDropped ? [...statement.faults, ...droppedReads(context, statement)] : statement.faults;
  if (faults.length === 0 || isBroken(lineage, statement)) return [];
  return faults.map(({ code, message, span, name, scopes }) => {
    const assets = assetsUnder(scopes);
    // An ALTER may already have been applied to the schema that it is checked against.
    const applied = statement.node.kind === 'alter' && (!tables.reader.position || tables.of(target)?.outside);
    const guessed = applied || assets.some((asset) => tables.of(asset)?.guessed) || undefined;
    const place = { span: locator.span(span), line: locator.line(span) };
    return {
      code,
      message: intern(replaceHoles(message)),
      ...place,
      target,
      name: name && intern(name.text),
      assets,
      guessed,
    };
  });
}

function droppedReads({ tables, lineage }: FlowContext, statement: StatementLineage): Fault[] {
  const createsFirst = (table: Table): boolean =>
    lineage.statements.some(
      (other) =>
        (other.span.start < statement.span.start || other.routine || spanContains(other.span, statement.span)) &&
        other.outputs.some(
          (output) => output.table === table && ['create', 'alter', 'drop'].includes(output.operation),
        ),
    );
  return statement.scopes.flatMap((scope): Fault[] => {
    const { table } = scope;
    const droppedBy = tables.of(table?.asset)?.droppedBy;
    if (!table || !droppedBy || createsFirst(table)) return [];
    const message = `${table.displayName} no longer exists: ${droppedBy} drops or renames it.`;
    return [
      { code: 'missing-table', message, span: scope.nameSpan ?? scope.span, name: table.name.name, scopes: [scope] },
    ];
  });
}

/** The real tables behind some scopes, through any CTE, subquery or temporary table. */
function assetsUnder(scopes: readonly Scope[]): AssetId[] {
  const assets = new Set<AssetId>();
  const reached = new Set(scopes);
  for (const { table, inputs, kind } of reached) {
    if (table?.asset !== undefined) assets.add(table.asset);
    if (table?.asset !== undefined && kind === 'table') continue;
    for (const { scope, use } of inputs) if (use !== 'filter' && use !== 'value') reached.add(scope);
  }
  return [...assets];
}

/** The problem of a script whose flows were cut short. */
export function linkProblems(flows: readonly StatementSummary[]): FileProblem[] {
  const cut = flows.find(({ incomplete }) => incomplete.includes(TOO_MANY_LINKS));
  const line = cut?.evidence.place?.line ?? 1;
  return cut ? [{ code: 'limit', severity: 'warning', message: TOO_MANY_LINKS, span: cut.span, line }] : [];
}
