import { toSource } from '../../text/fragment';
import { textOf, type Span } from '../../text/span';
import type { Unit } from '../document';

const STRING = /(\b(?:ref|source|var|env_var)\s*\([^()]*\))|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
/** A literal in the SQL is matched only to pass over it. */
const LITERAL_OR_NAME = /'[^']*'|(?:([\p{L}\p{N}_$]+)\.)?([\p{L}\p{N}_$]+)(?![\p{L}\p{N}_$]|\s*[.(])/gu;

/** Where a name that a macro wrote was given to it, as in `{{ datediff('a.admitted', 'a.left', 'day') }}`. */
export function spansInArguments({ fragment, document }: Unit, name: Span): Span[] {
  const call = toSource(fragment, name);
  const word = textOf(fragment.sql, name).toLowerCase();
  const before = fragment.sql.slice(Math.max(0, name.start - 200), name.start);
  const qualifier = /([\p{L}\p{N}_$]+)\.$/u.exec(before)?.[1]?.toLowerCase();
  const strings = [...textOf(document.text, call).matchAll(STRING)].filter(([, lookup]) => lookup === undefined);
  const found = strings.flatMap(({ 0: quoted, index: at }) =>
    [...quoted.slice(1, -1).matchAll(LITERAL_OR_NAME)].flatMap(({ 0: written, 1: table, 2: column, index }) => {
      const end = call.start + at + 1 + index + written.length;
      const span = { start: end - word.length, end };
      return column?.toLowerCase() === word ? [{ table: table?.toLowerCase(), span }] : [];
    }),
  );
  const alike = found.filter(({ table }) => table === qualifier);
  // The macro may have added the table's name itself.
  const meant = alike.length > 0 ? alike : found.filter(({ table }) => table === undefined);
  return meant.map(({ span }) => span);
}
