import type { Span } from '../../text/span';

/** A change to a file's own text. */
export interface TextEdit {
  readonly path: string;
  readonly span: Span;
  readonly text: string;
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  const fromLast = edits.toSorted((a, b) => b.span.start - a.span.start);
  return fromLast.reduce(
    (edited, { span, text: replacement }) => edited.slice(0, span.start) + replacement + edited.slice(span.end),
    text,
  );
}
