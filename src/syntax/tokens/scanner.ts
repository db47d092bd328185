import type { Dialect } from '../../dialect/dialect';
import type { Grammar } from '../../dialect/grammar';
import type { Problem } from '../../text/problem';
import { pairBrackets } from './brackets';
import { FIRST_ON_LINE, TERMINATOR, type Token, type TokenKind } from './token';

/** The lexer's state: its place in the text, and what it has made so far. */
export class Scanner {
  readonly grammar: Grammar;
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
  private readonly absentFrom = new Map<string, number>();

  constructor(
    readonly text: string,
    readonly dialect: Dialect,
  ) {
    this.grammar = dialect.grammar;
  }

  get atStatementStart(): boolean {
    return this.statementStart === this.tokens.length;
  }

  /** The character at an offset, or 0 outside the text. */
  code(offset: number): number {
    return offset >= 0 && offset < this.text.length ? this.text.charCodeAt(offset) : 0;
  }

  /** Like `indexOf`, but remembers a failure, so that many unclosed openers do not each search the whole text. */
  find(closer: string, from: number): number {
    if (from >= (this.absentFrom.get(closer) ?? Infinity)) return -1;
    const found = this.text.indexOf(closer, from);
    if (found < 0) this.absentFrom.set(closer, from);
    return found;
  }

  /** Makes a token of the text from the current position to `end`. */
  push(kind: TokenKind, end: number, text: string, value: string, flags: number, key = ''): void {
    this.tokens.push({ kind, start: this.position, end, text, value, key, flags: flags | this.lineFlag, close: -1 });
    this.lineFlag = 0;
    this.position = end;
  }

  pushText(kind: TokenKind, end: number, flags = 0): void {
    this.push(kind, end, this.text.slice(this.position, end), '', flags);
  }

  pushTerminator(kind: 'symbol' | 'command' | 'end', end: number): void {
    this.push(kind, end, this.text.slice(this.position, end), kind === 'symbol' ? ';' : '', TERMINATOR);
    for (const stray of pairBrackets(this.tokens, this.statementStart)) this.reportStray(stray);
    this.statementStart = this.tokens.length;
  }

  private reportStray({ start, end }: Token): void {
    const mayBeHidden = this.tokens.slice(this.statementStart).some(({ kind }) => kind === 'hole');
    const message = "This ')' closes nothing. Remove it, or add its '('.";
    this.problems.push({
      code: mayBeHidden ? 'unsupported' : 'syntax',
      severity: mayBeHidden ? 'warning' : 'error',
      message,
      span: { start, end },
    });
  }

  report(message: string, end: number): void {
    this.problems.push({ code: 'syntax', severity: 'error', message, span: { start: this.position, end } });
  }
}
