/** A half-open range of UTF-16 offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function spanContains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** The end counts too, because a cursor just after a word is on that word. */
export function spanTouches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

export function spanLength(span: Span): number {
  return span.end - span.start;
}

export function textOf(text: string, span: Span): string {
  return text.slice(span.start, span.end);
}
