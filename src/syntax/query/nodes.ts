import type { Span } from '../../text/span';
import { impliedStar } from '../expression/nodes';
import type { Expression, Relation, Select, SelectItem } from '../tree';

/** A node that is still being read. */
export type Draft<T> = { -readonly [Key in keyof T]: T[Key] };

/** Every select starts from here, so that all share one shape. */
export function draftSelect(items: readonly SelectItem[], from: Relation | undefined, span: Span): Draft<Select> {
  return {
    kind: 'select',
    distinct: false,
    distinctOn: undefined,
    items,
    into: undefined,
    intoVariables: undefined,
    from,
    where: undefined,
    hierarchy: undefined,
    groupBy: undefined,
    having: undefined,
    qualify: undefined,
    windows: undefined,
    distributeBy: undefined,
    clauseHoles: undefined,
    orderBy: undefined,
    limit: undefined,
    span,
  };
}

export function itemOf(expression: Expression): SelectItem {
  return { expression, alias: undefined, aliases: undefined, span: expression.span };
}

export function starItem(offset: number): SelectItem {
  return itemOf(impliedStar({ start: offset, end: offset }));
}

export function selectAllFrom(from: Relation, span: Span): Draft<Select> {
  return draftSelect([starItem(span.start)], from, span);
}
