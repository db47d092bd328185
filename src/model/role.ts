/** How a column feeds a value. */
type ValueRole = 'identity' | 'transformation' | 'aggregation' | 'conditional' | 'window';

/** How a column decides which rows come out. */
type RowRole = 'filter' | 'join' | 'group' | 'sort';

export type Role = ValueRole | RowRole;

function strengthOf(role: Role): number {
  switch (role) {
    case 'identity':
      return 0;
    case 'transformation':
      return 1;
    case 'aggregation':
      return 2;
    case 'conditional':
    case 'window':
      return 3;
    default:
      return 4;
  }
}

export function isRowRole(role: Role): role is RowRole {
  return role === 'filter' || role === 'join' || role === 'group' || role === 'sort';
}

/** The role of two hops taken together. The less direct one wins; in a tie, the one nearer the output. */
export function composeRoles(downstream: Role, upstream: Role): Role {
  return strengthOf(upstream) > strengthOf(downstream) ? upstream : downstream;
}
