import type { Problem } from '../../text/problem';
import type { Span } from '../../text/span';
import { isSpace, SyntaxFault, Tokens } from './tokens';
import type { Statement } from './tree';

export interface Tag {
  readonly start: number;
  readonly closer: '}}' | '%}';
  readonly tokens: Tokens;
  /** The first word of a `{% %}` tag; empty for `{{ }}`. */
  readonly word: string;
}

const MAX_PROBLEMS = 100;
const OPENER = /\{[{%#]/g;
const END_RAW = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;
const DELIMITER = /\{\{|\{%|\}\}|%\}/g;
const LINE_END = /[\r\n]|\{[{%]/g;

/** Walks a range of a template from tag to tag, dealing with text, comments, raw blocks and whitespace control. */
export class Scanner {
  readonly problems: Problem[] = [];
  /** A tag that was read, but belongs to an enclosing statement. */
  pending: Tag | undefined = undefined;
  /** Set after a fault that makes every later tag look wrong too. */
  muted = false;

  constructor(
    readonly text: string,
    public position: number,
    readonly end: number,
  ) {}

  /** Adds the text before the next tag to `statements`, and returns that tag. */
  nextTag(statements: Statement[]): Tag | undefined {
    const { pending, text } = this;
    this.pending = undefined;
    if (pending) return pending;
    for (;;) {
      const start = this.nextOpener();
      this.addText(statements, start);
      if (start >= this.end) return undefined;
      if (text[start + 1] === '#') this.skipComment(start);
      else {
        const tag = this.openTag(start);
        if (tag.word !== 'raw') return tag;
        this.readRaw(tag, statements);
      }
    }
  }

  /** Parses the rest of a tag and moves past it. A broken tag is reported, and gives `undefined`. */
  read<Result>(tag: Tag, parse: (tokens: Tokens) => Result): Result | undefined {
    try {
      const result = parse(tag.tokens);
      if (tag.word !== '') tag.tokens.accept(':');
      tag.tokens.expectEnd();
      this.position = Math.min(tag.tokens.current.end, this.end);
      return result;
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      this.recover(tag, error);
      return undefined;
    }
  }

  report(message: string, { start, end }: Span): void {
    if (!this.muted && this.problems.length < MAX_PROBLEMS)
      this.problems.push({ code: 'jinja-syntax', severity: 'error', message, span: { start, end } });
  }

  find(pattern: RegExp, from: number): Span | undefined {
    pattern.lastIndex = from;
    const match = pattern.exec(this.text);
    return match && pattern.lastIndex <= this.end ? { start: match.index, end: pattern.lastIndex } : undefined;
  }

  private nextOpener(): number {
    OPENER.lastIndex = this.position;
    return OPENER.test(this.text) && OPENER.lastIndex <= this.end ? OPENER.lastIndex - 2 : this.end;
  }

  private openTag(start: number): Tag {
    const closer = this.text[start + 1] === '{' ? '}}' : '%}';
    const sign = this.text[start + 2];
    const tokens = new Tokens(this.text, sign === '-' || sign === '+' ? start + 3 : start + 2, closer);
    const word = closer === '%}' && tokens.current.kind === 'name' ? tokens.next().text : '';
    return { start, closer, tokens, word };
  }

  private addText(statements: Statement[], until: number): void {
    const { text } = this;
    let start = this.position;
    let end = until;
    if (start >= 3 && text[start - 3] === '-' && text[start - 1] === '}')
      while (start < end && isSpace(text.charCodeAt(start))) start++;
    if (end + 2 < text.length && text[end + 2] === '-' && text[end] === '{')
      while (end > start && isSpace(text.charCodeAt(end - 1))) end--;
    if (start < end) statements.push({ kind: 'text', start, end, text: text.slice(start, end) });
    this.position = until;
  }

  private skipComment(start: number): void {
    const close = this.text.indexOf('#}', start + 2);
    const closed = close >= 0 && close + 2 <= this.end;
    if (!closed) this.report('This comment is never closed. Add "#}".', { start, end: start + 2 });
    this.position = closed ? close + 2 : this.lineEnd(start + 2);
  }

  private readRaw(tag: Tag, statements: Statement[]): void {
    this.read(tag, () => true);
    const close = this.find(END_RAW, this.position);
    if (!close) this.report('This "raw" is never closed. Add {% endraw %}.', { start: tag.start, end: this.position });
    this.addText(statements, close?.start ?? this.end);
    this.position = close?.end ?? this.end;
  }

  private recover(tag: Tag, fault: SyntaxFault): void {
    const close = this.closeOfBroken(tag);
    this.position = close ?? this.lineEnd(tag.start + 2);
    const whole = { start: tag.start, end: this.position };
    if (close === undefined) this.report(`This tag is never closed. Add "${tag.closer}".`, whole);
    else if (fault.span.end > close) this.report('A quote or bracket in this tag is never closed.', whole);
    else this.report(fault.message, fault.span.start < fault.span.end ? fault.span : whole);
  }

  /** Goes by delimiters rather than tokens, since a missing quote makes strings of the SQL that follows. */
  private closeOfBroken({ start }: Tag): number | undefined {
    let depth = 0;
    for (let found = this.find(DELIMITER, start + 2); found; found = this.find(DELIMITER, found.end)) {
      if (this.text[found.start] !== '{') {
        if (depth-- === 0) return found.end;
      } else if (this.isQuoted(found.start, start)) depth++;
      else return undefined;
    }
    return undefined;
  }

  /** Whether a quote is open on this line, as around the `{{ this }}` of a hook. */
  private isQuoted(offset: number, tagStart: number): boolean {
    const before = this.text.slice(Math.max(tagStart, offset - 200), offset);
    const line = before.slice(before.lastIndexOf('\n') + 1);
    return line.split('"').length % 2 === 0;
  }

  private lineEnd(from: number): number {
    return this.find(LINE_END, from)?.start ?? this.end;
  }
}
