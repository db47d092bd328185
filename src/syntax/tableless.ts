import { HOLE_OPEN } from '../text/fragment';
import { bytesOf } from './tokens/plain-run';

// Text that this accepts has no comment, quoted name or escape, so its brackets can be counted without a lexer.
const NOT_PLAIN = new RegExp(`--|/[*/]|[;#"\`[$\\\\${HOLE_OPEN}]`);
const BEFORE_TABLE = /\b(?:from|join|table|into|pivot|unpivot|summarize|describe)\b/gi;
/** One bare name, with no alias or second table after it. */
const LONE_NAME = /from\s+(\w+)(?=\s*(?:\)|$)|\s+(?:where|union|group|order|limit)\s)/iy;
const FIRST_CTE = /\s*with\s+(\w+)\s+as\s*\(/iy;
const NEXT_CTE = /\s*,\s*(\w+)\s+as\s*\(/iy;
const SELECT = /\s*select\s/iy;
const QUOTE = 39;
const OPENER = 40;
const CLOSER = 41;

/**
 * Whether a text is surely one query that selects from nothing but its own CTEs, told without parsing it. It says no to
 * anything that is not plainly so.
 */
export function readsNoTable(sql: string): boolean {
  const reads: { name: string; at: number }[] = [];
  for (const { index: at } of sql.matchAll(BEFORE_TABLE)) {
    const name = matchAt(LONE_NAME, sql, at)?.[1];
    if (name === undefined) return false;
    reads.push({ name, at });
  }
  const ends = NOT_PLAIN.test(sql) ? undefined : cteEnds(sql);
  // Inside its own body, a CTE's name still means a table.
  return ends !== undefined && reads.every(({ name, at }) => (ends.get(name) ?? Infinity) < at);
}

/** Where each CTE of a query ends, or nothing when the text is no query. */
function cteEnds(sql: string): Map<string, number> | undefined {
  const ends = new Map<string, number>();
  const bytes = bytesOf(sql).bytes.subarray(0, sql.length);
  let at = 0;
  for (let head = matchAt(FIRST_CTE, sql, at); head; head = matchAt(NEXT_CTE, sql, at)) {
    at = afterCloser(bytes, at + head[0].length);
    ends.set(head[1] ?? '', at);
  }
  return matchAt(SELECT, sql, at) ? ends : undefined;
}

function afterCloser(bytes: Uint8Array, start: number): number {
  let depth = 1;
  let quoted = false;
  let at = start;
  while (depth > 0 && at < bytes.length) {
    const code = bytes[at++];
    if (code === QUOTE) quoted = !quoted;
    else if (code === OPENER && !quoted) depth++;
    else if (code === CLOSER && !quoted) depth--;
  }
  return at;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
