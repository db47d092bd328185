import type { Dialect } from '../dialect/dialect';
import { scan } from './tokens/lexer';
import type { Token } from './tokens/token';

/** The tokens of a text, without comments, white space or a `)` that closes nothing. */
export function tokenize(sql: string, dialect: Dialect): readonly Readonly<Token>[] {
  return scan(sql, dialect).tokens.slice(0, -1);
}
