import type { Script } from '../../src/syntax/tree';
import { spanContains, type Span } from '../../src/text/span';

/** Describes each span that is backwards or outside its parent's. It reads every field, so does not rely on the walker. */
export function strayedSpans(script: Script, length: number): string[] {
  const faults: string[] = [];
  const pending: [unknown, Span, string][] = [[script, { start: 0, end: length }, 'script']];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [value, outer, path] = next;
    if (typeof value !== 'object' || value === null) continue;
    const span = 'span' in value ? (value.span as Span) : outer;
    if (span.start > span.end || !spanContains(outer, span)) faults.push(path);
    const owner = 'kind' in value ? String(value.kind) : path;
    for (const [key, child] of Object.entries(value)) {
      if (key !== 'span') pending.push([child, span, Array.isArray(value) ? path : `${owner}.${key}`]);
    }
  }
  return faults;
}
