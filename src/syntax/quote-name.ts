import type { Dialect } from '../dialect/dialect';
import { foldName } from '../dialect/fold';
import { CONTEXTUAL, RESERVED, STATEMENT_WORD } from './tokens/token';
import { knownSpelling, wordSet } from './tokens/vocabulary';

const PLAIN_NAME = /^[A-Za-z_][A-Za-z\d_]*$/;
/** Words that our parser takes as names, but that some engine refuses or reads as a value. */
const REFUSED_ELSEWHERE =
  wordSet(`all any array asc both by cast check collate column constraint cube current current_date
  current_time current_timestamp current_user default desc exists false foreign grouping index interval key leading
  localtime localtimestamp of only over primary range references regexp rlike rollup row rows session_user some table to
  trailing trigger true unique user`);
const RARELY_REFUSED = wordSet('version timestamp changes before sort cluster output watermark');

/** A name as SQL, in quotes only if it needs them. `text` is the name as it would be written bare. */
export function quoteName(dialect: Dialect, text: string): string {
  return needsQuotes(text) ? inQuotes(dialect, text) : text;
}

/** The same for a name as the database stores it, whose case must survive folding. */
export function quoteStoredName(dialect: Dialect, text: string): string {
  const keepsCase = foldName(dialect, text, false) === foldName(dialect, text, true);
  return keepsCase ? quoteName(dialect, text) : inQuotes(dialect, text);
}

function needsQuotes(text: string): boolean {
  const word = text.toLowerCase();
  if (!PLAIN_NAME.test(text) || REFUSED_ELSEWHERE.has(word)) return true;
  return (
    !RARELY_REFUSED.has(word) && ((knownSpelling(word)?.flags ?? 0) & (RESERVED | CONTEXTUAL | STATEMENT_WORD)) !== 0
  );
}

function inQuotes({ identifiers: { quote }, grammar }: Dialect, text: string): string {
  if (quote === '[') return `[${text.replaceAll(']', ']]')}]`;
  const escaped = grammar.pathNames ? text.replace(/[\\`]/g, '\\$&') : text.replaceAll(quote, quote + quote);
  return quote + escaped + quote;
}
