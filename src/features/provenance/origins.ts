import type { ColumnLink, Graph } from '../../graph';
import { columnSources } from '../../lineage/collapse';
import type { Column, Source } from '../../lineage/types';
import { columnKey, type AssetId } from '../../model/asset';
import type { Flow, FlowColumn } from '../../model/flow';
import { composeRoles, isRowRole, type Role } from '../../model/role';
import { sentence, sentenceList } from '../../support/words';
import { addressKey, assetName, type ColumnAddress } from '../assets';

/** A column on the way upstream, and how it feeds the one asked about. */
interface Reached extends ColumnAddress {
  readonly role: Role;
  readonly path?: string;
}

/** A column with nothing known upstream of it. */
export interface Origin {
  readonly asset: AssetId | undefined;
  readonly table: string;
  readonly column: string;
  readonly role: Role;
  readonly path?: string;
}

export interface Origins {
  readonly sources: Origin[];
  /** Every asset's column on the way, nearest first. */
  readonly reached: Reached[];
  /** Those of them that a file computes. */
  readonly computed: (Reached & { readonly file: string })[];
  readonly doubts: Set<string>;
}

export function originsOfColumns(graph: Graph, columns: readonly Column[]): Origins {
  const origins: Origins = { sources: [], reached: [], computed: [], doubts: new Set() };
  const starts: Reached[] = [];
  for (const source of scriptSources(graph, columns)) {
    const { table, role, path } = source;
    const column = source.column.name ?? '*';
    if (isRowRole(role)) continue;
    if (!table) origins.doubts.add(unplaced(column, source.candidates?.map(({ displayName }) => displayName) ?? []));
    else if (table.asset !== undefined && graph.asset(table.asset))
      starts.push({ asset: table.asset, column, role, path });
    else origins.sources.push({ asset: undefined, table: table.displayName, column, role, path });
  }
  return walk(graph, starts, origins);
}

export function originsOfAddress(graph: Graph, address: ColumnAddress): Origins {
  return walk(graph, [{ ...address, role: 'identity' }], { sources: [], reached: [], computed: [], doubts: new Set() });
}

/** A buffer outside the workspace is not in the graph, so the tables that it fills itself are followed here. */
function scriptSources(graph: Graph, columns: readonly Column[]): Source[] {
  const sources: Source[] = [];
  const pending = new Map<Column, Role>(columns.map((column) => [column, 'identity']));
  for (const [column, role] of pending) {
    for (const source of columnSources(column)) {
      const asset = source.table?.asset;
      const composed = composeRoles(role, source.role);
      const earlier = source.table && graph.writers(asset ?? '').length === 0 ? source.column.sources : [];
      if (earlier.length === 0) sources.push({ ...source, role: composed });
      for (const edge of earlier) pending.set(edge.column, composeRoles(composed, edge.role));
    }
  }
  return sources;
}

function unplaced(column: string, candidates: readonly string[]): string {
  return candidates.length > 0
    ? `“${column}” could belong to ${sentenceList(candidates, 'or')}.`
    : `No table here has a column “${column}”.`;
}

function walk(graph: Graph, starts: readonly Reached[], origins: Origins): Origins {
  const seen = new Set<string>();
  const visit = (step: Reached): void => {
    const key = `${addressKey(step)}\0${step.path ?? ''}`;
    if (!seen.has(key)) origins.reached.push(step);
    seen.add(key);
  };
  starts.forEach(visit);
  for (const step of origins.reached) {
    const links = graph.columnUpstream(step.asset, step.column).filter(feedsValue);
    // "Some column of a file" says less than the name of the column that it is loaded into.
    const onward = links.filter(
      (link) => addressKey(link) !== addressKey(step) && !(link.column === '*' && graph.kindOf(link.asset) === 'path'),
    );
    const flows = graph.writers(step.asset).filter((flow) => flow.upstream.length > 0);
    const made = noteFlows(graph, step, flows, origins);
    const isLoaded = links.some(({ asset }) => graph.kindOf(asset) === 'path');
    if (onward.length === 0 && (!made || isLoaded))
      origins.sources.push({ ...step, table: assetName(graph, step.asset) });
    for (const { asset, column, role, uncertain } of onward) {
      if (!uncertain) visit({ asset, column, role: composeRoles(step.role, role) });
    }
  }
  return origins;
}

function feedsValue(link: ColumnLink): link is ColumnLink & { column: string; role: Role } {
  return link.column !== null && link.role !== 'use' && !isRowRole(link.role);
}

/** Notes where a column is computed and what is in doubt there. True when some statement gives it a value. */
function noteFlows(graph: Graph, step: Reached, flows: readonly Flow[], origins: Origins): boolean {
  const key = columnKey(step.column);
  const name = `${assetName(graph, step.asset)}.${step.column}`;
  let made = false;
  for (const flow of flows) {
    const column = flow.columns.find((candidate) => candidate.name !== null && columnKey(candidate.name) === key);
    const reason = doubtIn(flow, column);
    if (reason) origins.doubts.add(`${name} may have more sources: ${sentence(reason)}`);
    if (!column) continue;
    made ||= !column.incomplete && flow.operation !== 'update' && flow.evidence.place !== undefined;
    for (const hop of column.sources) {
      if (hop.asset !== null || isRowRole(hop.role)) continue;
      const candidates = (hop.candidates ?? []).map((id) => assetName(graph, id));
      origins.doubts.add(`In ${assetName(graph, step.asset)}: ${unplaced(hop.column, candidates)}`);
    }
    const copies = column.sources.length > 0 && column.sources.every(({ role, path }) => role === 'identity' && !path);
    if (!copies && flow.evidence.place) origins.computed.push({ ...step, file: flow.evidence.place.file });
  }
  return made;
}

/** A name that could be in several tables has a doubt of its own, and a column that passes through a sound `*` has none. */
function doubtIn(flow: Flow, column: FlowColumn | undefined): string | undefined {
  const carrier = column ?? flow.columns.find(({ name }) => name === '*');
  if (carrier && (!carrier.incomplete || carrier.sources.some(({ asset }) => asset === null))) return undefined;
  return carrier || flow.operation === 'create' ? flow.incomplete[0] : undefined;
}
