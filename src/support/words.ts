/** "1 model", "4 models". */
export function count(amount: number, singular: string, plural = pluralOf(singular)): string {
  return `${withCommas(amount)} ${amount === 1 ? singular : plural}`;
}

/** A whole number. `toLocaleString` takes longer to load than most commands take to start. */
export function withCommas(amount: number): string {
  return String(amount).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

function pluralOf(noun: string): string {
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return noun.endsWith('sis') ? `${noun.slice(0, -2)}es` : `${noun}s`;
}

/** "a", "a and b", "a, b and c". */
export function sentenceList(items: readonly string[], conjunction = 'and'): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1) ?? ''}` : items.join('');
}

/** The first few items, then "and 12 more". */
export function shortList(items: readonly string[], limit: number): string {
  const shown = shownCount(items.length, limit);
  return items.slice(0, shown).join(', ') + (shown < items.length ? ` and ${items.length - shown} more` : '');
}

/** How many items to show, given that "and 1 more" takes as much room as the item would. */
export function shownCount(total: number, limit: number): number {
  return total <= limit + 1 ? total : limit;
}

export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // Never end on half of a surrogate pair.
  return `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$|\s+$/, '')}…`;
}

/** A kind such as `materialized_view`, as words. */
export function kindWords(kind: string): string {
  return kind.replace(/[_-]/g, ' ');
}

/** With its full stop. */
export function sentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}
