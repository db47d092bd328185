import { columnKey, type AssetId } from '../model/asset';
import { composeRoles, isRowRole } from '../model/role';
import type { Graph } from './graph';
import { linksOf } from './links';
import type { ColumnLink, ColumnWalkOptions, Step, WalkOptions } from './types';

/** Every asset up or down from one, nearest first, each once. */
export function walkAssets(graph: Graph, id: AssetId, { direction, depth = Infinity, through }: WalkOptions): Step[] {
  const steps: Step[] = [startAt(id, null)];
  const seen = new Set([id]);
  for (const step of steps) {
    if (step.distance >= depth) break;
    for (const asset of graph[direction](step.asset)) {
      if (seen.has(asset)) continue;
      seen.add(asset);
      if (through?.(asset) ?? true)
        steps.push({ asset, column: null, distance: step.distance + 1, role: 'identity', previous: step });
    }
  }
  return steps.slice(1);
}

/**
 * Every column up or down from one, nearest first. A column appears once for its values and once for its rows, if it
 * has a part in both. Downstream, an asset whose rows it chooses has no column, and so do all the assets that read it.
 */
export function walkColumns(graph: Graph, id: AssetId, column: string, options: ColumnWalkOptions): Step[] {
  const { direction, depth = Infinity, through, rows = true } = options;
  const steps: Step[] = [startAt(id, column)];
  const seen = new Set(steps.map(keyOf));
  const rowsTaken = new Set<AssetId>();
  for (const previous of steps) {
    if (previous.distance >= depth) break;
    const links =
      direction === 'upstream'
        ? linksAbove(graph, previous, rows ? rowsTaken : undefined)
        : linksBelow(graph, previous);
    for (const link of links) {
      const [nearer, farther] = direction === 'upstream' ? [previous.role, link.role] : [link.role, previous.role];
      const role = nearer === 'use' || farther === 'use' ? 'use' : composeRoles(nearer, farther);
      const step = { asset: link.asset, column: link.column, distance: previous.distance + 1, role, previous } as const;
      const key = keyOf(step);
      if (seen.has(key) || (!rows && !feedsValue(step)) || through?.(step.asset) === false) continue;
      seen.add(key);
      if (step.asset !== id || columnKey(step.column ?? '') !== columnKey(column)) steps.push(step);
    }
  }
  return steps.slice(1);
}

/** From the start of a walk to a step, both included. */
export function pathOf(step: Step): Step[] {
  const path: Step[] = [];
  for (let at: Step | undefined = step; at; at = at.previous) path.push(at);
  return path.reverse();
}

type Link = Pick<ColumnLink, 'asset' | 'column' | 'role'>;

function linksAbove(graph: Graph, { asset, column }: Step, rowsTaken: Set<AssetId> | undefined): readonly Link[] {
  const values = column === null ? [] : graph.columnUpstream(asset, column);
  if (!rowsTaken || rowsTaken.has(asset)) return values;
  rowsTaken.add(asset);
  return [...values, ...graph.writers(asset).flatMap((flow) => flow.rowSources.flatMap((hop) => linksOf(hop, flow)))];
}

function linksBelow(graph: Graph, { asset, column, role }: Step): readonly Link[] {
  if (column !== null) return graph.columnDownstream(asset, column);
  if (role === 'use' || !isRowRole(role)) return [];
  return graph.downstream(asset).map((reader) => ({ asset: reader, column: null, role: 'identity' }));
}

function feedsValue({ role }: Step): boolean {
  return role !== 'use' && !isRowRole(role);
}

function keyOf(step: Step): string {
  return `${step.asset}\0${columnKey(step.column ?? '\0')}\0${step.role === 'use' ? 'use' : feedsValue(step)}`;
}

function startAt(asset: AssetId, column: string | null): Step {
  return { asset, column, distance: 0, role: 'identity', previous: undefined };
}
