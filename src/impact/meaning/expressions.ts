import { functionName, isAggregate } from '../../lineage/functions';
import type { Scope } from '../../lineage/types';
import type * as tree from '../../syntax/tree';
import { replaceHoles } from '../../text/fragment';
import { textOf } from '../../text/span';
import { inputRowsOf, rowsOf } from './rows';
import { bindingsOf, type Scribe } from './scribe';
import { OVER_ROWS, type Term } from './terms';
import { boundValue, valueOf } from './values';

const ANY_ORDER: ReadonlySet<string> = new Set([
  'and',
  'or',
  '=',
  '<>',
  '<=>',
  'is distinct from',
  'is not distinct from',
]);
const MIRRORED: ReadonlyMap<string, string> = new Map([
  ['>', '<'],
  ['>=', '<='],
]);

export function expressionTerm(scribe: Scribe, scope: Scope, expression: tree.Expression): Term {
  const { terms } = scribe;
  const of = (part: tree.Expression | undefined): Term => optionalTerm(scribe, scope, part);
  switch (expression.kind) {
    case 'column':
    case 'position':
    case 'star':
      return nameTerm(scribe, scope, expression);
    case 'operation':
      return operationTerm(scribe, scope, expression);
    case 'call':
      return callTerm(scribe, scope, expression);
    case 'cast':
      return terms.node(`cast ${expression.safe} ${expression.type.text.replaceAll(' ', '')}`, [
        of(expression.operand),
      ]);
    case 'case': {
      const { operand, branches, otherwise } = expression;
      return terms.node('case', [
        of(operand),
        ...branches.flatMap(({ when, then }) => [of(when), of(then)]),
        of(otherwise),
      ]);
    }
    case 'access': {
      const steps = expression.steps.map((step) => (typeof step === 'string' ? terms.node(`field ${step}`) : of(step)));
      return terms.node(`access ${expression.asText === true}`, [of(expression.base), ...steps]);
    }
    case 'subquery':
      return subqueryTerm(scribe, scope, expression);
    case 'lambda':
      return terms.node(`lambda ${expression.parameters.map(({ key }) => key).join()}`, [of(expression.body)]);
    case 'literal':
      return terms.node(`${expression.type} ${withHoleTexts(scribe, expression.value)}`);
    case 'keyword':
      return terms.node(`keyword ${expression.text}`);
    case 'parameter':
      return variableTerm(scribe, expression.text);
    case 'hole':
      return holeTerm(scribe, expression.index);
    case 'missing':
      return terms.node('missing');
  }
}

export function optionalTerm(scribe: Scribe, scope: Scope, expression: tree.Expression | undefined): Term {
  return expression ? expressionTerm(scribe, scope, expression) : scribe.terms.node('null null');
}

/** What a hole gives is not known, so it is the same for as long as it is written the same. */
export function holeTerm(scribe: Scribe, index: number): Term {
  return scribe.terms.node(`hole ${holeText(scribe, index)}`);
}

function holeText({ fragment, source }: Scribe, index: number): string {
  const hole = fragment.holes[index];
  return hole ? textOf(source, hole.source).replace(/\s+/g, '') : '';
}

function withHoleTexts(scribe: Scribe, text: string): string {
  return replaceHoles(text, (index) => holeText(scribe, index));
}

function nameTerm(
  scribe: Scribe,
  scope: Scope,
  node: Extract<tree.Expression, { kind: 'column' | 'position' | 'star' }>,
): Term {
  const { terms } = scribe;
  const bindings = bindingsOf(scribe, node);
  const last = node.kind === 'column' ? node.name.at(-1) : undefined;
  if (!bindings)
    return node.kind === 'column' ? variableTerm(scribe, node.name.map(({ key }) => key).join('.')) : terms.node('*');
  const values = bindings.map((binding) => boundValue(scribe, scope, binding));
  const reference = scribe.references.get(node);
  const isField = last !== undefined && reference?.span !== last.span;
  const [only] = values;
  if (only !== undefined && values.length === 1 && !isField && node.kind !== 'star') return only;
  if (node.kind === 'column' && !isField && bindings.every(({ column }) => column.key === last?.key))
    return terms.node('merged', values);
  // A whole row shows its columns' names, as in `to_json(t)`.
  const names =
    isField && reference?.kind === 'column' ? reference.path : bindings.map(({ column }) => column.key).join();
  const replaced =
    node.kind === 'star' ? (node.replace ?? []).map(({ expression }) => expressionTerm(scribe, scope, expression)) : [];
  return terms.node(`parts ${names}`, [...values, ...replaced]);
}

function variableTerm({ terms, variables }: Scribe, name: string): Term {
  return terms.node(`variable ${name}`, variables === undefined ? [] : [variables]);
}

function operationTerm(scribe: Scribe, scope: Scope, { operator, operands }: tree.Operation): Term {
  const { terms } = scribe;
  const flat = operator === 'and' || operator === 'or' ? flatten(operator, operands) : operands;
  const children = flat.map((operand) => expressionTerm(scribe, scope, operand));
  if (operator === 'and' || operator === 'or' || (ANY_ORDER.has(operator) && children.length === 2))
    return terms.set(operator, children);
  if (operator === 'in' || operator === 'not in')
    return terms.node(operator, [...children.slice(0, 1), terms.set('list', children.slice(1))]);
  const mirrored = children.length === 2 ? MIRRORED.get(operator) : undefined;
  if (mirrored) return terms.node(mirrored, children.reverse());
  // Pairwise, so that `a + b + c` equals `(a + b) + c` however the parser grouped it.
  const isChain = children.length > 2 && /^[-+*/%|&^]+$/.test(operator);
  return isChain
    ? children.reduce((left, right) => terms.node(operator, [left, right]))
    : terms.node(operator, children);
}

export function flatten(operator: string, operands: readonly tree.Expression[]): tree.Expression[] {
  return operands.flatMap((each) =>
    each.kind === 'operation' && each.operator === operator ? flatten(operator, each.operands) : [each],
  );
}

function callTerm(scribe: Scribe, scope: Scope, call: tree.Call): Term {
  const { terms } = scribe;
  const name = call.name.map(({ text }) => withHoleTexts(scribe, text).toLowerCase()).join('.');
  const children = call.arguments.map(({ name: label, value }) => {
    const term = expressionTerm(scribe, scope, value);
    return label ? terms.node(`argument ${label.key}`, [term]) : term;
  });
  if (call.filter) children.push(terms.node('filter by', [expressionTerm(scribe, scope, call.filter)]));
  if (call.orderBy) children.push(orderTerm(scribe, scope, call.orderBy));
  if (call.over) children.push(windowTerm(scribe, scope, call.over));
  // These depend on which rows there are at this step, not only on those that come out in the end.
  if (call.over || isAggregate(call) || functionName(call) === 'grouping')
    children.push(terms.node(OVER_ROWS, [inputRowsOf(scribe, scope)]));
  // A method call's receiver, as in `name.upper()`, has no node of its own in the tree.
  for (const receiver of call.name.length > 1 ? call.name.slice(-2, -1) : []) {
    const reference = scribe.references.get(receiver);
    if (reference?.kind === 'column')
      children.push(...reference.bindings.map((binding) => boundValue(scribe, scope, binding)));
  }
  return terms.node(`call ${name} ${call.distinct === true} ${call.modifiers ?? ''}`, children);
}

function windowTerm(scribe: Scribe, scope: Scope, window: tree.WindowSpecification): Term {
  const named = scope.node?.kind === 'select' ? scope.node.windows : undefined;
  const chain = new Set([window]);
  for (const { base } of chain) {
    const extended = base && named?.find(({ name }) => name.key === base.key);
    if (extended) chain.add(extended.specification);
  }
  const parts = [...chain];
  const partition = parts.flatMap(({ partitionBy }) => partitionBy).map((key) => expressionTerm(scribe, scope, key));
  const order = orderTerm(
    scribe,
    scope,
    parts.flatMap(({ orderBy }) => orderBy),
  );
  const frame = parts.map((part) => part.frame ?? '').join('');
  return scribe.terms.node(`over ${frame}`, [scribe.terms.set('partition', partition), order]);
}

export function orderTerm(scribe: Scribe, scope: Scope, items: readonly tree.OrderItem[]): Term {
  const keys = items.map(({ expression, descending, nulls }) =>
    scribe.terms.node(`key ${descending} ${nulls ?? ''}`, [keyTerm(scribe, scope, expression)]),
  );
  return scribe.terms.node('order', keys);
}

/** A key of GROUP BY or ORDER BY, where a number or ALL stands for output columns. */
export function keyTerm(scribe: Scribe, scope: Scope, key: tree.Expression): Term {
  if (key.kind !== 'literal' && key.kind !== 'keyword') return expressionTerm(scribe, scope, key);
  const columns = scope.rowSources.filter(({ span }) => span === key.span).map(({ column }) => valueOf(scribe, column));
  const [only] = columns;
  if (only === undefined) return expressionTerm(scribe, scope, key);
  return columns.length === 1 ? only : scribe.terms.node('columns', columns);
}

function subqueryTerm(scribe: Scribe, scope: Scope, node: tree.SubqueryExpression): Term {
  const inner = scope.inputs.find((input) => input.node === node)?.scope;
  if (!inner) return scribe.terms.node('missing');
  const values = node.form === 'exists' ? [] : inner.columns.map((column) => valueOf(scribe, column));
  const rows = rowsOf(scribe, inner);
  const order = node.form === 'array' ? scribe.orders.get(inner) : undefined;
  return scribe.terms.node(`subquery ${node.form}`, [rows, ...values, ...(order === undefined ? [] : [order])]);
}
