import { isRowRole, type Role } from '../../model/role';
import type { Direction, TraceHop, TraceReport } from '../../protocol';
import { style } from '../output';
import { treeText, withRole, type Branch } from './tree';

export function traceText({ subject, hops }: TraceReport, directions: readonly Direction[]): string {
  const children = directions.map((direction): Branch => {
    const thisWay = hops.filter((hop) => hop.direction === direction);
    return { label: style.dim(`${direction} (${thisWay.length || 'none'})`), children: nest(thisWay) };
  });
  return `${treeText({ label: style.bold(fullName(subject)), children })}\n`;
}

/** Each hop goes under the one whose path is its own without the last step. A role is named where it starts. */
function nest(hops: readonly TraceHop[]): Branch[] {
  const top = { role: 'identity', children: [] as Branch[] };
  const byPath = new Map<string, typeof top>();
  const keyOf = (path: readonly string[], isValue: boolean): string => `${isValue}\n${path.join('\n')}`;
  const valuesFirst = (a: TraceHop, b: TraceHop): number => Number(carriesValue(b)) - Number(carriesValue(a));
  for (const hop of hops.toSorted((a, b) => a.distance - b.distance || valuesFirst(a, b))) {
    const [above, isValue] = [hop.path.slice(0, -1), carriesValue(hop)];
    const parent = byPath.get(keyOf(above, isValue)) ?? byPath.get(keyOf(above, !isValue)) ?? top;
    const children: Branch[] = [];
    parent.children.push({ label: withRole(fullName(hop), hop.role === parent.role ? '' : hop.role), children });
    byPath.set(keyOf(hop.path, isValue), { role: hop.role, children });
  }
  return top.children;
}

/** Its role, which is that of the whole path to it, is not that of a filter, join, grouping or test. */
export function carriesValue({ role }: TraceHop): boolean {
  return role !== 'use' && !isRowRole(role as Role);
}

function fullName({ name, column }: { name: string; column: string | null }): string {
  return column === null ? name : `${name}.${column}`;
}
