import type { Binding, Input, JoinLineage, Scope } from '../../lineage/types';
import type { Join, JoinType } from '../../protocol';
import type * as tree from '../../syntax/tree';
import type { Unit } from '../document';
import { conjuncts, termText } from './conditions';

type KeyPair = JoinLineage['keys'][number];

const JOIN_TYPES: Readonly<Record<tree.JoinType, JoinType>> = {
  inner: 'inner',
  left: 'left',
  right: 'right',
  full: 'full',
  cross: 'cross',
  comma: 'cross',
  semi: 'semi',
  anti: 'anti',
  'right-semi': 'semi',
  'right-anti': 'anti',
  asof: 'left',
  positional: 'full',
};

/** How each of a scope's inputs joins the others, in order. */
export function joinsOf(unit: Unit, scope: Scope): Map<Input, Join> {
  const joins = new Map<Input, Join>();
  for (const [input, keys] of keysOf(scope)) {
    if (!input.join) continue;
    const { node } = input.join;
    const conditions = [...conjuncts(node.match), ...conjuncts(node.on)].map((term) => termText(unit, term));
    const pairs = keys.map(({ left, right }) => `${bindingText(left)} = ${bindingText(right)}`);
    const type = joinType(input, node, keys.length > 0);
    joins.set(input, { type, keys: conditions.length > 0 ? conditions : [...new Set(pairs)] });
  }
  return joins;
}

/** In a comma list, WHERE may tie a table only to a later one. That is no cross join, so it is given those keys. */
function keysOf({ inputs }: Scope): Map<Input, KeyPair[]> {
  const keys = new Map<Input, KeyPair[]>(
    inputs.flatMap((input) => (input.join ? [[input, [...input.join.keys]]] : [])),
  );
  for (const [input, own] of keys) {
    if (own.length > 0 || input.join?.node.type !== 'comma') continue;
    const names = ({ left, right }: KeyPair): boolean => left.input === input || right.input === input;
    for (const [later, pairs] of keys) {
      if (later === input || later.join?.node.type !== 'comma') continue;
      own.push(...pairs.filter(names));
      const rest = pairs.filter((pair) => !names(pair));
      if (rest.length > 0) pairs.splice(0, pairs.length, ...rest);
    }
  }
  return keys;
}

function joinType(input: Input, node: tree.Join, hasKeys: boolean): JoinType {
  const type = JOIN_TYPES[node.type];
  const lateral = node.lateral || (input.node?.kind === 'derived' && input.node.lateral);
  if (type === 'cross' && (lateral || input.scope.kind === 'function')) return 'lateral';
  return type === 'cross' && hasKeys ? 'inner' : type;
}

function bindingText({ column, input }: Binding): string {
  const qualifier = input?.alias?.text ?? input?.scope.table?.name.name.text ?? input?.scope.name;
  return `${qualifier ? `${qualifier}.` : ''}${column.name ?? '?'}`;
}
