import type * as Babel from '@babel/types';
import { type Context, inNewScope, spanOf, unknownTerm, usesOf } from './context';
import {
  addTo,
  lowerAssignment,
  lowerClass,
  lowerDeclaration,
  lowerFunction,
  lowerObject,
  lowerVariables,
} from './declarations';
import { inCase, inSequence, when } from './method-branches';
import { hintOfCallee, isSqlTag, noteCall, noteString } from './sites';
import { lastName, type Term } from './terms';

const NOT_CODE = new Set([
  'loc',
  'extra',
  'typeAnnotation',
  'typeParameters',
  'typeArguments',
  'returnType',
  'closingElement',
]);

/** Turns a node into a term, and notes the declarations, strings, calls and names within it. */
export function lower(node: Babel.Node, outer: Context): Term {
  const context = outer.splits ? { ...outer, splits: false } : outer;
  const { start, end } = spanOf(node);
  switch (node.type) {
    case 'StringLiteral':
    case 'TemplateLiteral':
    case 'BinaryExpression':
      return noteString(lowerText(node, context), context);
    case 'NumericLiteral':
      return { kind: 'text', start, end, contents: { start, end }, raw: true };
    case 'TaggedTemplateExpression':
      return lowerTagged(node, context);
    case 'Identifier':
    case 'JSXIdentifier':
      usesOf(context).names.add(node.name);
      return { kind: 'name', start, end, name: node.name, scope: context.scope };
    case 'ThisExpression':
      return { kind: 'name', start, end, name: 'this', scope: context.scope };
    case 'MemberExpression':
    case 'OptionalMemberExpression':
    case 'JSXMemberExpression':
      return lowerMember(node, context);
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression':
      return lowerCall(node, context);
    case 'ConditionalExpression':
      return lowerConditional(node, context);
    case 'LogicalExpression': {
      const options = [lower(node.left, context), lower(node.right, context)];
      return { kind: 'fallback', start, end, options: node.operator === '&&' ? options.slice(1) : options };
    }
    case 'ArrayExpression':
      return { kind: 'array', start, end, items: node.elements.flatMap((item) => (item ? lower(item, context) : [])) };
    case 'ObjectExpression':
    case 'TSEnumDeclaration':
      return lowerObject(node, outer);
    case 'ClassExpression':
      return lowerClass(node, outer);
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
    case 'ObjectMethod':
    case 'ClassMethod':
    case 'ClassPrivateMethod':
      return lowerFunction(node, context);
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return lowerDeclaration(node, context);
    case 'AwaitExpression':
      return lower(node.argument, context);
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
      return lower(node.expression, outer);
    default:
      lowerStatement(node, context);
      return unknownTerm(node);
  }
}

function lowerStatement(node: Babel.Node, context: Context): void {
  switch (node.type) {
    case 'VariableDeclaration':
      lowerVariables(node, context);
      break;
    case 'AssignmentExpression':
      lowerAssignment(node, context);
      break;
    case 'ReturnStatement':
      if (node.argument) {
        const value = lower(node.argument, context);
        context.within?.returns.push(value);
      }
      break;
    case 'IfStatement':
      lowerIf(node, { ...context, branching: spanOf(node) });
      break;
    case 'SwitchStatement':
      lowerSwitch(node, inNewScope({ ...context, branching: spanOf(node) }));
      break;
    case 'BlockStatement':
      inSequence(node.body, inNewScope(context), lower);
      break;
    case 'ForStatement':
    case 'ForOfStatement':
    case 'ForInStatement':
      lowerChildren(node, inNewScope(context));
      break;
    case 'JSXAttribute':
      if (node.value)
        lower(node.value, {
          ...context,
          hint: /sql|query/i.test(node.name.type === 'JSXIdentifier' ? node.name.name : '') ? undefined : 'prose',
        });
      break;
    case 'JSXElement':
    case 'ThrowStatement':
      lowerChildren(node, { ...context, hint: 'prose' });
      break;
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
      break;
    default:
      lowerChildren(node, context);
  }
}

function lowerIf({ test, consequent, alternate }: Babel.IfStatement, context: Context): void {
  lower(test, context);
  lower(consequent, { ...when(test, true, context), branch: spanOf(consequent) });
  if (alternate?.type === 'IfStatement') lowerIf(alternate, when(test, false, context));
  else if (alternate) lower(alternate, { ...when(test, false, context), branch: spanOf(alternate) });
}

function lowerConditional(node: Babel.ConditionalExpression, context: Context): Term {
  const { test, consequent, alternate } = node;
  lower(test, context);
  const options = [lower(consequent, when(test, true, context)), lower(alternate, when(test, false, context))];
  return { kind: 'choice', ...spanOf(node), options };
}

function lowerSwitch(node: Babel.SwitchStatement, context: Context): void {
  lower(node.discriminant, context);
  for (const [index, option] of node.cases.entries()) {
    if (option.test) lower(option.test, context);
    inSequence(option.consequent, { ...inCase(node, index, context), branch: spanOf(option) }, lower);
  }
}

function lowerChildren(node: Babel.Node, context: Context): void {
  for (const [key, value] of Object.entries(node) as [string, unknown][]) {
    if (typeof value !== 'object' || NOT_CODE.has(key)) continue;
    for (const child of Array.isArray(value) ? (value as unknown[]) : [value]) if (isNode(child)) lower(child, context);
  }
}

function isNode(value: unknown): value is Babel.Node {
  return typeof value === 'object' && value !== null && 'type' in value;
}

/** A string, or a part of one. The parts of a concatenation are not strings in their own right. */
export function lowerText(node: Babel.Node, context: Context): Term {
  const { start, end } = spanOf(node);
  if (node.type === 'StringLiteral')
    return { kind: 'text', start, end, contents: { start: start + 1, end: end - 1 }, raw: false };
  if (node.type === 'TemplateLiteral')
    return { kind: 'joined', start, end, items: templateItems(node, context, false), tagged: false };
  if (node.type !== 'BinaryExpression') return lower(node, context);
  if (node.operator !== '+') {
    lowerChildren(node, { ...context, hint: 'prose' });
    return unknownTerm(node);
  }
  const items: Term[] = [];
  let left: Babel.Node = node;
  for (; left.type === 'BinaryExpression' && left.operator === '+'; left = left.left)
    items.push(lowerText(left.right, context));
  return { kind: 'joined', start, end, items: [lowerText(left, context), ...items.reverse()], tagged: false };
}

function templateItems({ quasis, expressions }: Babel.TemplateLiteral, context: Context, raw: boolean): Term[] {
  const inner = { ...context, hint: undefined };
  return quasis.flatMap((quasi, index): Term[] => {
    const contents = spanOf(quasi);
    const text: Term = { kind: 'text', ...contents, contents, raw };
    const expression = expressions[index];
    return expression ? [text, lower(expression, inner)] : [text];
  });
}

function lowerTagged(node: Babel.TaggedTemplateExpression, context: Context): Term {
  const tag = lower(node.tag, context);
  const raw = tag.kind === 'member' && lastName(tag.subject) === 'String';
  const plain = raw || /dedent|outdent|stripIndent|oneLine/.test(lastName(tag));
  const tagged = !plain && isSqlTag(tag);
  const term: Term = { kind: 'joined', ...spanOf(node), items: templateItems(node.quasi, context, raw), tagged };
  return noteString(term, tagged ? { ...context, hint: 'sql' } : context);
}

function lowerMember(
  node: Babel.MemberExpression | Babel.OptionalMemberExpression | Babel.JSXMemberExpression,
  context: Context,
): Term {
  const subject = lower(node.object, context);
  const name = keyOf(node.property, 'computed' in node && node.computed);
  usesOf(context).members.add(name ?? `${lastName(subject)}.*`);
  return name === undefined
    ? { kind: 'index', ...spanOf(node), subject, key: lower(node.property, context) }
    : { kind: 'member', ...spanOf(node), subject, name };
}

export function keyOf(key: Babel.Node, computed: boolean | undefined): string | undefined {
  if (key.type === 'StringLiteral') return key.value;
  if (key.type === 'PrivateName') return `#${key.id.name}`;
  return !computed && (key.type === 'Identifier' || key.type === 'JSXIdentifier') ? key.name : undefined;
}

function lowerCall(
  node: Babel.CallExpression | Babel.OptionalCallExpression | Babel.NewExpression,
  context: Context,
): Term {
  const span = spanOf(node);
  const [first] = node.arguments;
  const loads = node.callee.type === 'Import' || (node.callee.type === 'Identifier' && node.callee.name === 'require');
  if (loads && first?.type === 'StringLiteral') {
    usesOf(context).modules.add(first.value);
    return { kind: 'import', ...span, source: first.value, name: '*' };
  }
  const callee = lower(node.callee, context);
  const inner = { ...context, hint: hintOfCallee(callee) };
  const call: Term = { kind: 'call', ...span, callee, args: node.arguments.map((argument) => lower(argument, inner)) };
  if (callee.kind === 'member' && callee.name === 'push')
    for (const item of call.args) addTo(callee.subject, item, context);
  else noteCall(call, context);
  return call;
}
