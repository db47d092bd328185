import type * as Babel from '@babel/types';
import { type Context, declare, inNewScope, spanOf, unknownTerm, usesOf } from './context';
import { keyOf, lower, lowerText } from './lower';
import { inLocalFunction } from './method-branches';
import { hintOfName } from './sites';
import { findBinding, lastName, type Term, type TermOf } from './terms';

export function lowerVariables({ declarations }: Babel.VariableDeclaration, context: Context): void {
  for (const { id, init } of declarations) {
    const name = id.type === 'Identifier' ? id.name : undefined;
    const outer = name && init?.type.endsWith('FunctionExpression') ? inLocalFunction(name, context) : context;
    const inner = { ...ownedBy(name ?? `[${spanOf(id).start}]`, outer), hint: hintOfName(name ?? '') };
    bindPattern(id, init ? lower(init, inner) : undefined, inner);
  }
}

export function lowerDeclaration(node: Babel.FunctionDeclaration | Babel.ClassDeclaration, context: Context): Term {
  const inner = node.id ? ownedBy(node.id.name, inLocalFunction(node.id.name, context)) : context;
  const value =
    node.type === 'ClassDeclaration' ? lowerClass(node, inner) : lowerFunction(node, { ...inner, splits: false });
  if (node.id) declare(context, node.id.name, spanOf(node.id), value);
  return value;
}

function ownedBy(name: string, context: Context): Context {
  return context.scope.parent ? context : { ...context, owner: name, splits: true };
}

function bindPattern(pattern: Babel.Node, value: Term | undefined, context: Context): void {
  const span = spanOf(pattern);
  if (pattern.type === 'Identifier') {
    declare(context, pattern.name, span, value);
    // Each name that a top-level pattern declares stands for the whole of its value.
    const isApart = value?.kind === 'member' && isApartFromWhole(value);
    if (!context.scope.parent && context.owner !== pattern.name && !isApart)
      usesOf({ ...context, owner: pattern.name }).names.add(context.owner);
  } else if (pattern.type === 'AssignmentPattern') {
    bindPattern(
      pattern.left,
      { kind: 'fallback', ...span, options: [value ?? unknownTerm(pattern), lower(pattern.right, context)] },
      context,
    );
  } else if (pattern.type === 'ObjectPattern') {
    for (const property of pattern.properties) {
      const name = property.type === 'ObjectProperty' ? keyOf(property.key, property.computed) : undefined;
      if (name !== undefined) usesOf(context).members.add(name);
      const member: Term =
        value && name !== undefined
          ? { kind: 'member', ...spanOf(property), subject: value, name }
          : unknownTerm(property);
      bindPattern(property.type === 'ObjectProperty' ? property.value : property, member, context);
    }
  } else if (pattern.type === 'ArrayPattern') {
    for (const element of pattern.elements) if (element) bindPattern(element, unknownTerm(element), context);
  } else if (pattern.type === 'RestElement') bindPattern(pattern.argument, unknownTerm(pattern), context);
  else if (pattern.type === 'TSParameterProperty') bindPattern(pattern.parameter, value, context);
}

/** One export of a module runs none of the others. Of what NextAuth() returns, only signing in runs the providers' queries. */
function isApartFromWhole({ subject, name }: TermOf<'member'>): boolean {
  if (subject.kind === 'call' && lastName(subject.callee) === 'NextAuth') return name === 'signOut' || name === 'auth';
  return subject.kind === 'import';
}

export function lowerFunction(node: Babel.Function, context: Context): Term {
  const term: Term = { kind: 'function', ...spanOf(node), returns: [], owner: context.owner };
  const { module, scope, owner, only } = context;
  const inner = inNewScope({ module, scope, owner, only, within: term });
  for (const [index, pattern] of node.params.entries())
    bindPattern(pattern, { kind: 'parameter', ...spanOf(pattern), of: term, index }, inner);
  const body = lower(node.body, inner);
  if (node.body.type !== 'BlockStatement') term.returns.push(body);
  return term;
}

export function lowerObject(node: Babel.ObjectExpression | Babel.TSEnumDeclaration, context: Context): Term {
  const members = new Map<string, Term>();
  const term: Term = { kind: 'object', ...spanOf(node), members, spreads: [] };
  if (node.type === 'TSEnumDeclaration') {
    for (const { id, initializer } of node.members)
      if (initializer) members.set(keyOf(id, false) ?? '', lowerText(initializer, context));
    declare(context, node.id.name, spanOf(node.id), term);
    return term;
  }
  for (const property of node.properties) {
    if (property.type === 'SpreadElement') {
      term.spreads.unshift(lower(property.argument, memberContext(undefined, context)));
      continue;
    }
    const name = keyOf(property.key, property.computed);
    const value = lower(property.type === 'ObjectProperty' ? property.value : property, memberContext(name, context));
    if (name !== undefined) members.set(name, value);
  }
  return term;
}

/** A class and its instances are one object. */
export function lowerClass(node: Babel.Class, context: Context): Term {
  const members = new Map<string, Term>();
  const term: Term = { kind: 'object', ...spanOf(node), members, spreads: [] };
  const inner = inNewScope(context);
  declare(inner, 'this', term, term);
  if (node.superClass) term.spreads.push(lower(node.superClass, { ...context, splits: false }));
  for (const member of node.body.body) {
    const name = 'key' in member ? keyOf(member.key, 'computed' in member && member.computed) : undefined;
    const code = 'value' in member ? member.value : member;
    if (!code) continue;
    const value = lower(code, memberContext(name === 'constructor' ? undefined : name, inner));
    if (name !== undefined) members.set(name, value);
  }
  return term;
}

function memberContext(name: string | undefined, context: Context): Context {
  const owner = context.splits && name !== undefined ? `${context.owner}.${name}` : context.owner;
  // `{ query: '…' }` is as often a search as it is SQL.
  const hint = name === 'query' ? undefined : hintOfName(name ?? '');
  return { ...context, owner, splits: false, hint: hint ?? (context.hint === 'prose' ? 'prose' : undefined) };
}

export function lowerAssignment({ left, right, operator }: Babel.AssignmentExpression, context: Context): void {
  const target = lower(left, context);
  if (operator === '+=') {
    addTo(target, lowerText(right, context), context);
    return;
  }
  const value = lower(right, { ...context, hint: hintOfName(lastName(target)) });
  if (target.kind !== 'name') return;
  const items = value.kind === 'joined' ? value.items.filter((item) => item.start < item.end) : [];
  const [first, ...rest] = items;
  // `sql = sql + '…'`
  if (first?.kind === 'name' && first.name === target.name) {
    for (const item of rest) addTo(target, item, context);
  } else findBinding(context.scope, target.name)?.values.push(value);
}

export function addTo(target: Term, term: Term, { module, owner, branching, branch }: Context): void {
  const binding = target.kind === 'name' ? findBinding(target.scope, target.name) : undefined;
  if (!binding) return;
  if (binding.additions.length === 0)
    module.queries.push({ term: target, owner, vouched: hintOfName(lastName(target)) === 'sql' });
  const last = binding.additions.at(-1);
  const option = last?.options.at(-1);
  if (!last || last.branching !== branching)
    binding.additions.push({ branching, options: [{ branch, terms: [term] }] });
  else if (option && option.branch === branch) option.terms.push(term);
  else last.options.push({ branch, terms: [term] });
}
