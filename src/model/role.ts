/** How a column feeds a value. */
export type ValueRole = 'identity' | 'transformation' | 'aggregation' | 'conditional' | 'window';

/** How a column decides which rows come out. */
export type RowRole = 'filter' | 'join' | 'group' | 'sort';

export type Role = ValueRole | RowRole;

const STRENGTH: Readonly<Record<Role, number>> = {
  identity: 0,
  transformation: 1,
  aggregation: 2,
  conditional: 3,
  window: 3,
  filter: 4,
  join: 4,
  group: 4,
  sort: 4,
};

export function isRowRole(role: Role): role is RowRole {
  return STRENGTH[role] === STRENGTH.filter;
}

/** The role of two hops taken together. The less direct one wins; in a tie, the one nearer the output. */
export function composeRoles(downstream: Role, upstream: Role): Role {
  return STRENGTH[upstream] > STRENGTH[downstream] ? upstream : downstream;
}
