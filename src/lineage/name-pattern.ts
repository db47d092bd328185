import type * as tree from '../syntax/tree';

/** Repetition inside repetition, which can take exponential time. */
const NESTED_REPETITION = /[*+}]\)*\)[*+{]/;

/** The test of `* ILIKE '…'` or `COLUMNS('…')`. A pattern that cannot be run safely keeps every column. */
export function nameMatcher({ syntax, text }: NonNullable<tree.StarExpression['pattern']>): (name: string) => boolean {
  if (syntax === 'like') return (name) => matchesLike(name, text);
  if (syntax === 'ilike') return (name) => matchesLike(name.toLowerCase(), text.toLowerCase());
  try {
    const expression = NESTED_REPETITION.test(text) ? undefined : new RegExp(text);
    return (name) => expression?.test(name) ?? true;
  } catch {
    return () => true;
  }
}

/** Goes back only to the last `%`, so its time is bounded by the product of the two lengths. */
function matchesLike(name: string, pattern: string): boolean {
  let [at, patternAt, lastPercent, resumeAt] = [0, 0, -1, 0];
  while (at < name.length) {
    const wanted = pattern[patternAt];
    if (wanted === '%') [lastPercent, resumeAt] = [patternAt++, at];
    else if (wanted === '_' || wanted === name[at]) [at, patternAt] = [at + 1, patternAt + 1];
    else if (lastPercent >= 0) [at, patternAt] = [++resumeAt, lastPercent + 1];
    else return false;
  }
  return /^%*$/.test(pattern.slice(patternAt));
}
