/**
 * `dynamic` is a word with a hole or placeholder in it, such as `${env}_orders`. `command` is a line for the client
 * (`GO`, `\set`, a notebook's cell break), which also ends a statement. `end` closes the parser's own list.
 */
export type TokenKind =
  'word' | 'quoted' | 'string' | 'number' | 'symbol' | 'parameter' | 'dynamic' | 'hole' | 'command' | 'end';

export interface Token {
  readonly kind: TokenKind;
  start: number;
  end: number;
  /** As written. A string or quoted name is without its quotes and escapes. */
  readonly text: string;
  /** A word in lower case, or a symbol. Empty for other kinds, so that `"select"` never equals a keyword. */
  readonly value: string;
  /** A word as the dialect folds it. Empty for other kinds. */
  readonly key: string;
  /** A sum of the flags below. */
  flags: number;
  /** For an opening bracket, the index of the token that closes it; otherwise -1. */
  close: number;
}

/** The low bits hold an infix operator's precedence. */
export const PRECEDENCE_MASK = 0xf;
/** Not a name unless quoted. */
export const RESERVED = 1 << 4;
/** May name a column, but may also begin a clause, so is an alias only after a look ahead. */
export const CONTEXTUAL = 1 << 5;
/** Begins a statement, where statements need no semicolon. */
export const STATEMENT_WORD = 1 << 6;
/** May begin an expression that has a syntax of its own. */
export const SPECIAL_FORM = 1 << 7;
/** May continue a value as a field, subscript or cast. */
export const POSTFIX = 1 << 8;
export const FIRST_ON_LINE = 1 << 9;
/** A hole or template placeholder, which may stand for any text at all. */
export const OPAQUE = 1 << 10;
/** An opening bracket in a statement that leaves one unclosed, so its partner may be another's. */
export const DOUBTFUL = 1 << 11;
/** A semicolon, a client command or the end of the text. */
export const TERMINATOR = 1 << 12;

/** A string or quoted name with no closing quote, which took the rest of its line. */
export const UNCLOSED = 1 << 13;

export const PRECEDENCE = {
  or: 1,
  and: 2,
  not: 3,
  comparison: 4,
  other: 5,
  sum: 6,
  product: 7,
  power: 8,
  suffix: 9,
} as const;

/** A word with none of these means nothing to the grammar. */
export const MEANINGFUL = PRECEDENCE_MASK | RESERVED | CONTEXTUAL | STATEMENT_WORD | SPECIAL_FORM;
