import { composeRoles, isRowRole, type Role } from '../model/role';
import type { Column, Edge, Scope, Source, Table } from './types';

/** The real table columns behind a column, with CTEs, subqueries and temporary tables resolved away. */
export function columnSources(column: Column): Source[] {
  const lone = loneSource(column);
  if (lone) return [lone];
  const walk = new Walk();
  walk.visitColumn(column, 'identity', undefined);
  return walk.run();
}

/** Most columns come down one line of plain hops, which needs no walk. */
function loneSource(start: Column): Source | undefined {
  let column = start;
  let role: Role = 'identity';
  for (let hops = 0; hops < MAX_PLAIN_HOPS; hops++) {
    if (isRealTable(column.scope)) return { table: column.scope.table, column, role, path: undefined };
    const edge: Edge | undefined = column.sources.length === 1 ? column.sources[0] : undefined;
    if (!edge || edge.path !== undefined || column.ambiguous || column.subqueries) return undefined;
    role = composeRoles(role, edge.role);
    column = edge.column;
  }
  return undefined;
}

/** The real table columns that decide which rows a scope has, at any depth. */
export function rowSources(scope: Scope): Source[] {
  const walk = new Walk();
  walk.visitRows(scope, 'identity');
  return walk.run();
}

/** Whether walks end at this scope: a real table, or a temporary one that the script did not fill. */
export function isRealTable({ kind, table, inputs }: Scope): boolean {
  return kind === 'table' && (table?.temporary !== true || inputs.length === 0);
}

const ROLES: readonly Role[] = [
  'identity',
  'transformation',
  'filter',
  'join',
  'group',
  'sort',
  'aggregation',
  'conditional',
  'window',
];

function bitOf(role: Role): number {
  let bit = 0;
  while (ROLES[bit] !== role) bit++;
  return 1 << bit;
}

/** A recursive CTE may go round for ever. */
const MAX_PLAIN_HOPS = 100;
const MAX_PATHS = 5000;
/** A recursive CTE could lengthen a path for ever. */
const MAX_PATH_LENGTH = 200;

type Step =
  | { readonly column: Column; readonly scope: undefined; readonly role: Role; readonly path: string | undefined }
  | { readonly column: undefined; readonly scope: Scope; readonly role: Role; readonly path: undefined };

let walks = 0;

/** Visits each column once per role, however many paths lead to it. */
class Walk {
  private readonly steps: Step[] = [];
  private readonly id = ++walks;
  private paths: Set<string> | undefined = undefined;
  private readonly sources: Source[] = [];
  private crossedStatements = false;

  visitColumn(column: Column, role: Role, path: string | undefined): void {
    if (path === undefined ? this.isNew(column, role) : this.isNewPath(`${column.id} ${role} ${path}`)) {
      this.steps.push({ column, scope: undefined, role, path });
    }
  }

  visitRows(scope: Scope, role: Role): void {
    if (this.isNew(scope, role)) this.steps.push({ column: undefined, scope, role, path: undefined });
  }

  run(): Source[] {
    for (const { column, scope, role, path } of this.steps) {
      if (column) this.expandColumn(column, role, path);
      else this.expandRows(scope, role);
    }
    return this.crossedStatements ? withoutRepeats(this.sources) : this.sources;
  }

  private expandColumn(column: Column, role: Role, path: string | undefined): void {
    const { scope } = column;
    if (isRealTable(scope)) {
      this.sources.push({ table: scope.table, column, role, path });
      return;
    }
    if (scope.kind === 'table') this.crossedStatements = true;
    if (column.ambiguous) {
      const candidates = candidateTables(column);
      if (candidates.length !== 1 || column.sources.some((edge) => edge.column.incomplete)) {
        this.sources.push({ table: undefined, column, role, path, candidates });
        this.crossedStatements = true;
        return;
      }
    }
    for (const edge of column.sources) this.follow(edge, role, pathThrough(column, edge, path));
    if (!column.subqueries) return;
    for (const input of column.subqueries) this.visitRows(input.scope, isRowRole(role) ? role : 'identity');
  }

  private follow(edge: Edge, role: Role, path: string | undefined): void {
    // Stacked diamonds could double the paths at each level.
    const isKept = (this.paths?.size ?? 0) < MAX_PATHS;
    this.visitColumn(edge.column, composeRoles(role, edge.role), isKept ? path : undefined);
  }

  private expandRows(scope: Scope, role: Role): void {
    if (isRealTable(scope)) return;
    if (scope.kind === 'table') this.crossedStatements = true;
    for (const edge of scope.rowSources) this.follow(edge, role, edge.path);
    for (const input of scope.inputs) {
      // Subqueries in a column matter to rows only when that column does.
      if (input.use === 'value') continue;
      const isSubtracted = scope.node?.kind === 'set' && scope.node.operator === 'except' && input !== scope.inputs[0];
      this.visitRows(
        input.scope,
        input.use === 'filter' || isSubtracted ? composeRoles(role, clauseRole(scope, input.scope)) : role,
      );
    }
  }

  private isNew(node: Column | Scope, role: Role): boolean {
    const seen = node.walk === this.id ? node.walkedRoles : 0;
    const roles = seen | bitOf(role);
    node.walk = this.id;
    node.walkedRoles = roles;
    return roles !== seen;
  }

  private isNewPath(key: string): boolean {
    this.paths ??= new Set();
    return this.paths.size < this.paths.add(key).size;
  }
}

/** A field read later is a field of the source too, if the column between only copied, picked or unnested it. */
function pathThrough({ expression, scope }: Column, edge: Edge, later: string | undefined): string | undefined {
  if (edge.role === 'identity') return later;
  const onlyPicks = scope.kind === 'function' || expression?.kind === 'column' || expression?.kind === 'access';
  if (later === undefined || !onlyPicks || later.length > MAX_PATH_LENGTH) return edge.path;
  return edge.path === undefined ? later : `${edge.path}${later.startsWith('[') ? '' : '.'}${later}`;
}

/** A subquery in ON chooses rows as part of the join; anywhere else, as a filter. */
function clauseRole({ inputs }: Scope, subquery: Scope): Role {
  const inJoin = inputs.some(({ join }) => {
    const on = join?.node.on?.span;
    return on !== undefined && on.start <= subquery.span.start && subquery.span.end <= on.end;
  });
  return inJoin ? 'join' : 'filter';
}

/** The real tables that an ambiguous name could come from. */
function candidateTables(ambiguous: Column): Table[] {
  const tables = new Set<Table>();
  const reached = new Set([ambiguous]);
  for (const { scope, sources } of reached) {
    if (scope.table && isRealTable(scope)) tables.add(scope.table);
    else for (const { column } of sources) reached.add(column);
  }
  return [...tables];
}

/** Each statement has its own node for a table's column, and each use its own for an unresolved name. */
function withoutRepeats(sources: readonly Source[]): Source[] {
  const names = (tables: readonly (Table | undefined)[]): string =>
    tables.map((table) => table?.displayName).join('\0');
  const byKey = new Map<string, Source>();
  for (const source of sources) {
    const key = `${names(source.candidates ?? [source.table])}\0${source.column.key}\0${source.role}\0${source.path}`;
    if (!byKey.has(key)) byKey.set(key, source);
  }
  return [...byKey.values()];
}
