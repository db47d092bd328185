import type { Span } from './span';

/** SQL taken from a file, with the way back to it. Plain files, Jinja templates and application code all yield one. */
export interface Fragment {
  readonly sql: string;
  /** In order of `generated`, without overlap. A loop maps one source range to many. */
  readonly mappings: readonly Mapping[];
  /** Indexed by the number inside a hole's marker. */
  readonly holes: readonly Hole[];
}

export interface Mapping {
  readonly generated: Span;
  readonly source: Span;
  /** The two ranges hold the same text. Only such text may be edited by a fix. */
  readonly verbatim: boolean;
  /** The macro whose call, at `source`, made this text. */
  readonly macro?: string;
}

/** Text that could not be worked out. It stands in the SQL as `holeMarker(index)`. */
export interface Hole {
  readonly source: Span;
  readonly reason: string;
  readonly remedy?: string;
}

// Private-use characters, so that a marker survives string operations in a template and never clashes with SQL.
export const HOLE_OPEN = '\uE000';
export const HOLE_CLOSE = '\uE001';
const HOLE_PATTERN = /\uE000(\d+)\uE001/g;

export function holeMarker(index: number): string {
  return `${HOLE_OPEN}${index}${HOLE_CLOSE}`;
}

/** Makes text that may hold markers fit to show to people. */
export function replaceHoles(text: string, describe: (index: number) => string = () => '…'): string {
  return text.includes(HOLE_OPEN) ? text.replace(HOLE_PATTERN, (_, index: string) => describe(Number(index))) : text;
}

export function plainFragment(sql: string): Fragment {
  const whole = { start: 0, end: sql.length };
  return { sql, mappings: [{ generated: whole, source: whole, verbatim: true }], holes: [] };
}

/** The mapping that holds a generated offset, or the nearest one before it. */
export function mappingAt({ mappings }: Fragment, offset: number): Mapping | undefined {
  let low = 0;
  let high = mappings.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((mappings[middle]?.generated.start ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return mappings[low];
}

/** Where generated text was written. Text made by an expression or a macro maps to that whole call. */
export function toSource(fragment: Fragment, span: Span): Span {
  const first = mappingAt(fragment, span.start);
  const last = mappingAt(fragment, Math.max(span.start, span.end - 1));
  if (!first || !last) return { start: 0, end: 0 };
  const start = first.verbatim ? shift(first, span.start) : first.source.start;
  const end = last.verbatim ? shift(last, span.end) : last.source.end;
  // A range that crosses the end of a loop's body ends before it starts.
  return start <= end ? { start, end } : { start: last.source.start, end: first.source.end };
}

/** The source of a range that was copied in one piece, which a fix may therefore edit. */
export function toVerbatimSource(fragment: Fragment, span: Span): Span | undefined {
  const mapping = mappingAt(fragment, span.start);
  if (!mapping?.verbatim || span.start < mapping.generated.start || span.end > mapping.generated.end) return undefined;
  return { start: shift(mapping, span.start), end: shift(mapping, span.end) };
}

/** Every generated range that a source offset became: a point in verbatim text, else a call's whole output. */
export function toGenerated({ mappings }: Fragment, offset: number): Span[] {
  return mappings
    .filter(({ source }) => source.start <= offset && offset <= source.end)
    .map(({ generated, source, verbatim }) => {
      const point = generated.start + offset - source.start;
      return verbatim ? { start: point, end: point } : generated;
    });
}

function shift({ generated, source }: Mapping, offset: number): number {
  return Math.max(source.start, Math.min(source.end, source.start + offset - generated.start));
}
