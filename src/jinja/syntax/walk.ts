import type { Argument, Expression, Routine, Statement } from './tree';

type Node = { readonly statement: Statement } | { readonly expression: Expression };

/** Visits every statement and expression within `statements`, in no set order. Chains can be long, so it keeps its own stack. */
export function walk(
  statements: readonly Statement[],
  visitExpression: (expression: Expression) => void,
  visitStatement?: (statement: Statement) => void,
): void {
  const stack: Node[] = statements.map((statement) => ({ statement }));
  for (let node = stack.pop(); node; node = stack.pop()) {
    if ('statement' in node) {
      visitStatement?.(node.statement);
      for (const statement of statementsIn(node.statement)) stack.push({ statement });
    } else visitExpression(node.expression);
    const children = 'statement' in node ? expressionsIn(node.statement) : operandsOf(node.expression);
    for (const expression of children) if (expression) stack.push({ expression });
  }
}

function statementsIn(statement: Statement): readonly Statement[] {
  switch (statement.kind) {
    case 'if':
      return statement.branches.flatMap(({ body }) => body.statements);
    case 'for':
      return [...statement.body.statements, ...(statement.otherwise?.statements ?? [])];
    case 'capture':
    case 'with':
      return statement.body.statements;
    case 'call':
      return statement.caller.body().statements;
    case 'block':
      return statement.block.routine.body().statements;
    default:
      return [];
  }
}

function expressionsIn(statement: Statement): readonly (Expression | undefined)[] {
  switch (statement.kind) {
    case 'output':
    case 'do':
    case 'set':
      return [statement.value];
    case 'if':
      return statement.branches.map(({ condition }) => condition);
    case 'for':
      return [statement.items, statement.condition];
    case 'capture':
      return [statement.filter];
    case 'with':
      return statement.bindings.map(([, value]) => value);
    case 'call':
      return [statement.call, ...fallbacksOf(statement.caller)];
    case 'block':
      return fallbacksOf(statement.block.routine);
    default:
      return [];
  }
}

function operandsOf(expression: Expression): readonly (Expression | undefined)[] {
  switch (expression.kind) {
    case 'list':
    case 'tuple':
      return expression.items;
    case 'dict':
      return expression.entries.flat();
    case 'item':
      return [expression.subject, expression.key];
    case 'slice':
      return [expression.subject, ...expression.bounds];
    case 'call':
      return [expression.callee, ...valuesOf(expression.args)];
    case 'filter':
    case 'test':
      return [expression.subject, ...valuesOf(expression.args)];
    case 'compare':
      return [expression.first, ...expression.rest.map(({ right }) => right)];
    case 'conditional':
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    default:
      if ('left' in expression) return [expression.left, expression.right];
      return 'subject' in expression ? [expression.subject] : [];
  }
}

function valuesOf(args: readonly Argument[]): Expression[] {
  return args.map(({ value }) => value);
}

function fallbacksOf({ parameters }: Routine): (Expression | undefined)[] {
  return parameters.map(({ fallback }) => fallback);
}

/** `a.b.c` as written, or `undefined` for anything but a dotted name. */
export function dottedName(expression: Expression): string | undefined {
  let suffix = '';
  let part = expression;
  for (; part.kind === 'attribute'; part = part.subject) suffix = `.${part.name}${suffix}`;
  return part.kind === 'name' ? part.name + suffix : undefined;
}
