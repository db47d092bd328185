import type { Span } from '../../text/span';
import { makeIdentifier } from '../names';
import type { Parser } from '../parser';
import type { Argument, Call, ColumnExpression, Expression, Identifier, Operation, StarExpression } from '../tree';

export function operation(p: Parser, operator: string, operands: readonly Expression[], start: number): Operation {
  return { kind: 'operation', operator, operands, span: p.span(start) };
}

/** A call that the text implies, as a struct literal does. */
export function impliedCall(p: Parser, name: string, values: readonly Argument[], start: number): Call {
  const identifier = makeIdentifier(p, name, false, { start, end: start });
  return { kind: 'call', name: [identifier], arguments: values, span: p.span(start) };
}

export function columnOf(name: readonly Identifier[]): ColumnExpression {
  return { kind: 'column', name, span: { start: name[0]?.span.start ?? 0, end: name.at(-1)?.span.end ?? 0 } };
}

export function impliedStar(span: Span): StarExpression {
  return { kind: 'star', qualifier: [], span };
}

export function takeKeyword(p: Parser): Expression {
  const { value, text, start } = p.next();
  return { kind: 'keyword', text: value || text.toLowerCase(), span: p.span(start) };
}

/** Reports what was expected, and stands in for it. Every kind of node has this variant. */
export function missing(p: Parser, expected: string): { readonly kind: 'missing'; readonly span: Span } {
  p.fail(expected);
  return { kind: 'missing', span: p.emptySpan() };
}
