import type { Grammar } from '../../dialect/grammar';
import type { Problem } from '../../text/problem';
import { DOUBTFUL, FIRST_ON_LINE, TERMINATOR, type Token, type TokenKind } from './token';

/** The lexer's state: its place in the text, and what it has made so far. */
export class Scanner {
  readonly tokens: Token[] = [];
  readonly problems: Problem[] = [];
  position = 0;
  /** Given to the next token. */
  lineFlag = FIRST_ON_LINE;
  /** What MySQL's DELIMITER command chose in place of the semicolon. */
  delimiter = '';
  /** In a notebook cell whose `-- MAGIC` lines hold SQL. */
  inMagicSql = false;
  /** The index of the current statement's first token. */
  statementStart = 0;
  private readonly openBrackets: number[] = [];
  private readonly absent = new Set<string>();

  constructor(
    readonly text: string,
    readonly grammar: Grammar,
  ) {}

  get atStatementStart(): boolean {
    return this.statementStart === this.tokens.length;
  }

  /** The character at an offset, or 0 outside the text. */
  code(offset: number): number {
    return offset >= 0 && offset < this.text.length ? this.text.charCodeAt(offset) : 0;
  }

  /** Like `indexOf`, but remembers a failure, so that many unclosed openers do not each search the whole text. */
  find(closer: string, from: number): number {
    const found = this.absent.has(closer) ? -1 : this.text.indexOf(closer, from);
    if (found < 0) this.absent.add(closer);
    return found;
  }

  /** Makes a token of the text from the current position to `end`. */
  push(kind: TokenKind, end: number, text: string, value: string, flags: number): void {
    this.tokens.push({ kind, start: this.position, end, text, value, flags: flags | this.lineFlag, close: -1 });
    this.lineFlag = 0;
    this.position = end;
  }

  pushText(kind: TokenKind, end: number, flags = 0): void {
    this.push(kind, end, this.text.slice(this.position, end), '', flags);
  }

  pushTerminator(kind: 'symbol' | 'command' | 'end', end: number): void {
    this.push(kind, end, this.text.slice(this.position, end), kind === 'symbol' ? ';' : '', TERMINATOR);
    for (const token of this.tokens.slice(this.openBrackets[0] ?? this.tokens.length)) token.flags |= DOUBTFUL;
    this.openBrackets.length = 0;
    this.statementStart = this.tokens.length;
  }

  /** Notes that the next token opens a bracket. */
  openBracket(): void {
    this.openBrackets.push(this.tokens.length);
  }

  /** Notes that the next token closes the innermost bracket, if that is of its kind. */
  closeBracket(opener: string): void {
    const index = this.openBrackets.pop();
    const token = index === undefined ? undefined : this.tokens[index];
    if (index === undefined || token === undefined) return;
    if (token.value === opener) token.close = this.tokens.length;
    else this.openBrackets.push(index);
  }

  report(message: string, end: number): void {
    this.problems.push({ code: 'syntax', severity: 'error', message, span: { start: this.position, end } });
  }
}
