import type * as Babel from '@babel/types';
import type { Context } from './context';
import { findBinding, HTTP_METHODS, type Term } from './terms';

const REQUEST = /^_?req(?:uest)?$/i;
const CHANGES_CASE = /^to(?:Upper|Lower)Case$/;
const MAX_ALIASES = 8;

/** Whether a condition holds for a request with this method; `undefined` when the method does not settle it. */
export function holds(test: Babel.Node, method: string, context: Context): boolean | undefined {
  if (test.type === 'UnaryExpression' && test.operator === '!') return not(holds(test.argument, method, context));
  if (test.type === 'LogicalExpression' && test.operator !== '??') {
    const decisive = test.operator === '||';
    const sides = [holds(test.left, method, context), holds(test.right, method, context)];
    return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
  }
  if (test.type === 'BinaryExpression' && /^[=!]==?$/.test(test.operator)) {
    const equal =
      isOneOf(test.left, [test.right], method, context) ?? isOneOf(test.right, [test.left], method, context);
    return test.operator.startsWith('!') ? not(equal) : equal;
  }
  if (test.type !== 'CallExpression' || test.callee.type !== 'MemberExpression') return undefined;
  const [list, sought] = [test.callee.object, test.arguments[0]];
  return propertyOf(test.callee) === 'includes' && list.type === 'ArrayExpression' && sought
    ? isOneOf(sought, list.elements, method, context)
    : undefined;
}

/** Compares `subject`, if it is the request's method, with each option. Notes the methods that they name. */
export function isOneOf(
  subject: Babel.Node,
  options: readonly (Babel.Node | null)[],
  method: string,
  context: Context,
): boolean | undefined {
  if (!isMethod(subject, context)) return undefined;
  // `'POST'`, or `HttpMethod.POST`.
  const names = options.map((node) => (node?.type === 'StringLiteral' ? node.value : propertyOf(node)).toUpperCase());
  const known = names.filter((name) => HTTP_METHODS.includes(name));
  for (const name of known) context.module.methods?.add(name);
  return known.includes(method) || (known.length < names.length ? undefined : false);
}

/** Whether a request with this method is sure not to reach the next statement. */
export function leaves(node: Babel.Node | null | undefined, method: string, context: Context): boolean {
  switch (node?.type) {
    case 'ReturnStatement':
    case 'ThrowStatement':
    case 'BreakStatement':
      return true;
    case 'BlockStatement':
      return node.body.some((statement) => leaves(statement, method, context));
    case 'TryStatement':
      return leaves(node.block, method, context) && (!node.handler || leaves(node.handler.body, method, context));
    case 'IfStatement': {
      const taken = holds(node.test, method, context);
      return (
        (taken === false || leaves(node.consequent, method, context)) &&
        (taken === true || leaves(node.alternate, method, context))
      );
    }
    default:
      return false;
  }
}

function isMethod(node: Babel.Node, context: Context): boolean {
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSNonNullExpression':
      return isMethod(node.expression, context);
    case 'LogicalExpression':
      return node.operator !== '&&' && isMethod(node.left, context);
    case 'CallExpression':
    case 'OptionalCallExpression':
      return (
        'object' in node.callee && CHANGES_CASE.test(propertyOf(node.callee)) && isMethod(node.callee.object, context)
      );
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return propertyOf(node) === 'method' && node.object.type === 'Identifier' && REQUEST.test(node.object.name);
    case 'Identifier':
      return isAlias({ kind: 'name', start: 0, end: 0, name: node.name, scope: context.scope }, context, 0);
    default:
      return false;
  }
}

/** `const { method } = req` and the like. A `method` of anything else, such as the body, says nothing of the request. */
function isAlias(term: Term | undefined, context: Context, depth: number): boolean {
  if (depth > MAX_ALIASES) return false;
  switch (term?.kind) {
    case 'name': {
      const values = findBinding(term.scope, term.name)?.values;
      return values?.length === 1 && isAlias(values[0], context, depth + 1);
    }
    case 'fallback':
      return isAlias(term.options[0], context, depth + 1);
    case 'call':
      return (
        term.callee.kind === 'member' &&
        CHANGES_CASE.test(term.callee.name) &&
        isAlias(term.callee.subject, context, depth + 1)
      );
    case 'member':
      return term.name === 'method' && isRequest(term.subject, context);
    default:
      return false;
  }
}

/** A parameter with no name of its own, as in `({ method }, res) => …`, is known by the one after it. */
function isRequest(term: Term, { module }: Context): boolean {
  if (term.kind === 'name') return REQUEST.test(term.name);
  return term.kind === 'parameter' && /^\s*,\s*_?res(?:ponse)?\b/.test(module.text.slice(term.end, term.end + 40));
}

function propertyOf(node: Babel.Node | null): string {
  const isMember = node?.type === 'MemberExpression' || node?.type === 'OptionalMemberExpression';
  return isMember && !node.computed && node.property.type === 'Identifier' ? node.property.name : '';
}

function not(value: boolean | undefined): boolean | undefined {
  return value === undefined ? undefined : !value;
}
