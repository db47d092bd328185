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

/** Each hop goes under the one whose path is its own without the last step. */
function nest(hops: readonly TraceHop[]): Branch[] {
  const top: Branch[] = [];
  const childrenByPath = new Map<string, Branch[]>();
  for (const hop of hops.toSorted((a, b) => a.distance - b.distance)) {
    const children: Branch[] = [];
    const siblings = childrenByPath.get(hop.path.slice(0, -1).join('\n')) ?? top;
    siblings.push({ label: withRole(fullName(hop), hop.role), children });
    childrenByPath.set(hop.path.join('\n'), children);
  }
  return top;
}

function fullName({ name, column }: { name: string; column: string | null }): string {
  return column === null ? name : `${name}.${column}`;
}
