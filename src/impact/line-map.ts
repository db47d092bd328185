import { diffArrays } from 'diff';

/** Past this many changed lines the file has been rewritten, and a line's old number is as good a guess as any. */
const MAX_EDITS = 1000;

/** Maps a line of `before` to the same line in `after`, or to the place where it was taken out. Lines start at 1. */
export function lineMapper(before: string, after: string): (line: number) => number {
  const [old, current] = [linesOf(before), linesOf(after)];
  const places: number[] = [];
  let line = 1;
  for (const { count, added, removed } of diffArrays(old, current, { maxEditLength: MAX_EDITS }) ?? []) {
    if (!added) for (let offset = 0; offset < count; offset++) places.push(removed ? line : line + offset);
    if (!removed) line += count;
  }
  return (former) => Math.max(1, Math.min(places[former - 1] ?? former, current.length));
}

function linesOf(text: string): string[] {
  // A comma comes or goes when the last item of a list does, which is no reason to lose track of its neighbour.
  return text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) =>
      line
        .replace(/^[\s,]+/, '')
        .replace(/,\s*$/, '')
        .trimEnd(),
    );
}
