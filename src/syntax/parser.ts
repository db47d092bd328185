import type { Dialect } from '../dialect/dialect';
import type { Grammar } from '../dialect/grammar';
import { replaceHoles } from '../text/fragment';
import type { Problem } from '../text/problem';
import type { Span } from '../text/span';
import { FIRST_ON_LINE, OPAQUE, TERMINATOR, UNCLOSED, type Token } from './tokens/token';
import type { Location } from './tree';

/** How deeply brackets, subqueries, blocks and changes of operator may nest. */
export const MAX_DEPTH = 500;

/** Thrown past `MAX_DEPTH`, and caught at the outermost statement. */
export class TooDeep extends Error {}

/** For how many tokens a hole or an unclosed quote may be to blame for a fault. */
const REACH = 200;

const NO_TOKEN: Token = { kind: 'end', start: 0, end: 0, text: '', value: '', key: '', flags: TERMINATOR, close: -1 };

/** A cursor over tokens. The grammar is in plain functions that take one, by convention as `p`. */
export class Parser {
  readonly grammar: Grammar;
  token: Token;
  previous: Token = NO_TOKEN;
  index = 0;
  depth = 0;
  /** How many CASE expressions are open. In one, `end` is never a column. */
  openCases = 0;
  /** In a routine or block, where INTO names variables and control statements are allowed. */
  inBody = false;
  /** Holes met between the joins or clauses of the current select. */
  clauseHoles: number[] | undefined = undefined;
  /** Where the query in hand went with INTO OUTFILE. */
  outfile: Location | undefined = undefined;
  private lastEnd = 0;
  private lastFailure = -2;
  private readonly last: Token;

  constructor(
    /** The text that the tokens were read from. */
    readonly source: string,
    readonly tokens: readonly Token[],
    readonly dialect: Dialect,
    readonly problems: Problem[],
  ) {
    this.grammar = dialect.grammar;
    this.last = tokens.at(-1) ?? NO_TOKEN;
    this.token = this.tokenAt(0);
  }

  /** A second cursor over the same tokens, whose problems are not kept. */
  fork(index: number): Parser {
    const other = new Parser(this.source, this.tokens, this.dialect, []);
    other.skipThrough(index - 1);
    return other;
  }

  /** A cursor over the tokens from here up to an index, which it takes for the end. */
  within(end: number): Parser {
    const { start } = this.tokenAt(Math.max(end, this.index));
    const shift = (token: Token): Token => ({ ...token, close: token.close < 0 ? -1 : token.close - this.index });
    const tokens = [
      ...this.tokens.slice(this.index, Math.max(end, this.index)).map(shift),
      { ...NO_TOKEN, start, end: start },
    ];
    return Object.assign(new Parser(this.source, tokens, this.dialect, this.problems), {
      depth: this.depth,
      inBody: true,
    });
  }

  tokenAt(index: number): Token {
    return index >= 0 && index < this.tokens.length ? (this.tokens[index] ?? this.last) : this.last;
  }

  peek(distance = 1): Token {
    const { tokens } = this;
    const index = this.index + distance;
    return index >= 0 && index < tokens.length ? (tokens[index] as Token) : this.last;
  }

  /** The token after the bracket that opens `distance` tokens ahead has closed. */
  afterGroup(distance = 0): Token {
    const { close } = this.peek(distance);
    return close < 0 ? this.last : this.tokenAt(close + 1);
  }

  at(value: string): boolean {
    return this.token.value === value;
  }

  atKind(kind: Token['kind']): boolean {
    return this.token.kind === kind;
  }

  atPair(first: string, second: string): boolean {
    return this.token.value === first && this.peek().value === second;
  }

  atTerminator(): boolean {
    return (this.token.flags & TERMINATOR) !== 0;
  }

  atLineStart(): boolean {
    return (this.token.flags & FIRST_ON_LINE) !== 0;
  }

  /** Whether nothing, not even a space, lies before the token `distance` ahead. */
  touches(distance = 0): boolean {
    return this.peek(distance - 1).end === this.peek(distance).start;
  }

  /** Moves on, and returns the token that was passed. */
  next(): Token {
    const { token } = this;
    if (token === this.last) return token;
    this.previous = token;
    this.lastEnd = token.end;
    this.token = this.tokens[++this.index] ?? this.last;
    return token;
  }

  /** Moves forward, to just after the token at an index. */
  skipThrough(index: number): void {
    if (index < this.index) return;
    this.index = Math.min(index, this.tokens.length - 2);
    this.token = this.tokenAt(this.index);
    this.next();
  }

  /** Passes one token, or a whole bracket. */
  skip(): void {
    if (this.token.close < 0) this.next();
    else this.skipThrough(this.token.close);
  }

  eat(value: string): boolean {
    if (this.token.value !== value) return false;
    this.next();
    return true;
  }

  /** Passes all of the words, or none. */
  eatAll(first: string, ...rest: string[]): boolean {
    if (this.token.value !== first) return false;
    for (let distance = 0; distance < rest.length; distance++) {
      if (this.peek(distance + 1).value !== rest[distance]) return false;
    }
    this.skipThrough(this.index + rest.length);
    return true;
  }

  eatAny(values: ReadonlySet<string>): string | undefined {
    return values.has(this.token.value) ? this.next().value : undefined;
  }

  expect(value: string): boolean {
    if (this.eat(value)) return true;
    if (this.token.flags & OPAQUE && this.peek().value === value) {
      this.next();
      return this.eat(value);
    }
    this.fail(/\w/.test(value) ? value.toUpperCase() : `'${value}'`);
    return false;
  }

  /** Reports what should have come next, unless a hole may supply it or it follows from the last fault. */
  fail(expected: string): void {
    const isKnockOn = this.index <= this.lastFailure + 1;
    this.lastFailure = this.index;
    if (isKnockOn || (this.token.flags | this.previous.flags) & OPAQUE) return;
    const { start, end } = this.token.kind === 'end' && this.index > 0 ? this.previous : this.token;
    const message = `Expected ${expected}, but found ${describe(this.token)}.`;
    const cause = this.earlierCause();
    if (cause === undefined) this.report('syntax', message, { start, end });
    if (cause?.kind !== 'hole') return;
    this.report('unsupported', `${message} Earlier text that is known only at run time may explain it.`, {
      start,
      end,
    });
  }

  /** A hole or an unclosed quote earlier in the statement. */
  private earlierCause(): Token | undefined {
    for (let index = this.index - 1; index >= 0 && index >= this.index - REACH; index--) {
      const token = this.tokenAt(index);
      if (token.flags & TERMINATOR) break;
      if (token.kind === 'hole' || token.flags & UNCLOSED) return token;
    }
    return undefined;
  }

  report(code: 'syntax' | 'unsupported' | 'dynamic', message: string, span: Span): void {
    this.problems.push({ code, severity: code === 'syntax' ? 'error' : 'warning', message, span });
  }

  /** From an offset to the end of what has been read. */
  span(start: number): Span {
    if (this.lastEnd < start) this.lastEnd = start;
    return { start, end: this.lastEnd };
  }

  /** An empty span before the current token, which every open node will include. */
  emptySpan(): Span {
    return this.span(this.token.start);
  }

  /** Goes one level deeper, and returns the depth to restore afterwards. */
  descend(): number {
    if (this.depth >= MAX_DEPTH) throw new TooDeep();
    return this.depth++;
  }
}

function describe(token: Token): string {
  if (token.kind === 'end') return 'the end of the text';
  if (token.kind === 'string') return 'a string';
  const text = replaceHoles(token.text);
  return text === '' ? 'the end of the statement' : `'${text.length > 40 ? `${text.slice(0, 40)}…` : text}'`;
}
