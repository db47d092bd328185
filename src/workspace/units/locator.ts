import { toSource, type Fragment } from '../../text/fragment';
import { LineIndex } from '../../text/line-index';
import type { Problem } from '../../text/problem';
import type { Span } from '../../text/span';
import { intern } from '../../support/intern';
import type { FileProblem } from '../types';

let last: { text: string; lines: LineIndex } | undefined;

/** Turns offsets into a file's text, or into a fragment of it, into lines. */
export class Locator {
  constructor(
    readonly file: string,
    private readonly text: string,
    private readonly fragment?: Fragment,
  ) {}

  within(fragment: Fragment): Locator {
    return new Locator(this.file, this.text, fragment);
  }

  span(span: Span): Span {
    return this.fragment ? toSource(this.fragment, span) : span;
  }

  line(span: Span): number {
    const { start } = this.span(span);
    if (start === 0) return 1;
    // The many nodes of one YAML file come one after another.
    if (last?.text !== this.text) last = { text: this.text, lines: new LineIndex(this.text) };
    return last.lines.lineAt(start) + 1;
  }

  place(span: Span): { file: string; line: number } {
    return { file: this.file, line: this.line(span) };
  }

  problem({ code, severity, message, span }: Problem): FileProblem {
    return { code, severity, message: intern(message), span: this.span(span), line: this.line(span) };
  }
}
