import type * as tree from './tree';

/** The expressions directly inside one, without its subqueries or a call's window, filter and ordering. */
export function operandsOf(expression: tree.Expression): readonly tree.Expression[] {
  switch (expression.kind) {
    case 'operation':
      return expression.operands;
    case 'call':
      return expression.arguments.map(({ value }) => value);
    case 'cast':
      return [expression.operand];
    case 'lambda':
      return [expression.body];
    case 'access':
      return [expression.base, ...expression.steps.filter((step) => typeof step !== 'string')];
    case 'case': {
      const { operand, branches, otherwise } = expression;
      return [operand, ...branches.flatMap(({ when, then }) => [when, then]), otherwise].filter((part) => !!part);
    }
    default:
      return [];
  }
}
