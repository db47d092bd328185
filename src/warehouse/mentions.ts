import { append } from '../support/collections';

const WORD = /[\p{L}\p{N}_$]+/gu;

/**
 * Finds the items whose name occurs in a text as a whole word, in any case. It only picks the definitions that are
 * worth fetching: the engine decides what they really read.
 */
export function mentionFinder<T>(items: Iterable<T>, nameOf: (item: T) => string): (text: string) => T[] {
  const byWord = new Map<string, T[]>();
  for (const item of items) append(byWord, nameOf(item).toLowerCase().match(WORD)?.[0] ?? '', item);
  return (text) => {
    const lower = text.toLowerCase();
    const unescaped = lower.replaceAll('""', '"');
    return ['', ...new Set(lower.match(WORD))]
      .flatMap((word) => byWord.get(word) ?? [])
      .filter((item) => unescaped.includes(nameOf(item).toLowerCase()));
  };
}

export function lastPart({ name }: { readonly name: readonly string[] }): string {
  return name.at(-1) ?? '';
}
