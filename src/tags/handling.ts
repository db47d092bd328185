import type { ColumnLink } from '../graph';
import type { Column } from '../lineage/types';
import { columnKey, type AssetId } from '../model/asset';
import type { Flow } from '../model/flow';
import { isRowRole } from '../model/role';
import { HANDLINGS, type Handling } from '../protocol/tags';
import { forEachChild, type SyntaxNode } from '../syntax/walk';
import { spanContains, type Span } from '../text/span';
import type { Workspace } from '../workspace';

const HASH_FUNCTION =
  /^(?:md[45]\w*|sha\d*(?:_\w+)?|hash|hashbytes|hashtext\w*|xxhash\d*|murmur\w*|fnv_hash|farm_fingerprint|crc32|digest|hmac\w*|crypt)$/i;

const hashedByFlow = new WeakMap<Flow, Map<string, ReadonlySet<string>>>();

/** What one hop does to a value. Only a computed one needs its file's trees, to tell whether it is hashed. */
export function handlingOf(workspace: Workspace, link: ColumnLink, column: string | null): Handling {
  const { flow, role, asset } = link;
  if (role === 'identity') return 'copied';
  if (role === 'aggregation') return 'aggregated';
  const known = hashedByFlow.get(flow) ?? new Map<string, ReadonlySet<string>>();
  const key = columnKey(column ?? '');
  const hashed = known.get(key) ?? hashedSources(workspace, flow, key);
  hashedByFlow.set(flow, known.set(key, hashed));
  return hashed.has(cellKey(asset, link.column)) ? 'hashed' : 'transformed';
}

export function concealment(handling: Handling): number {
  return HANDLINGS.indexOf(handling);
}

export function cellKey(asset: AssetId | null, column: string | null): string {
  return `${asset}\0${columnKey(column ?? '')}`;
}

/** The sources that get into a column through a hash function, and in no other way. */
function hashedSources(workspace: Workspace, { columns, evidence, target }: Flow, key: string): Set<string> {
  const isIt = ({ name }: { name: string | null }): boolean => columnKey(name ?? '') === key;
  const stated = columns.filter(isIt).flatMap(({ sources }) => sources.filter(({ hashed }) => hashed));
  if (!evidence.place || ['declared', 'openlineage'].includes(evidence.origin) || stated.length > 0)
    return new Set(stated.map(({ asset, column }) => cellKey(asset, column)));
  const written = (workspace.analysis(evidence.place.file)?.fragments ?? []).flatMap(({ lineage, asset }) =>
    lineage.statements
      .flatMap(({ outputs }) => outputs)
      .filter(({ table }) => (table?.asset ?? asset) === target)
      .flatMap(({ scope }) => scope.columns.filter(isIt)),
  );
  const readable = tableColumnsBehind(written, hashCalls);
  return new Set([...tableColumnsBehind(written, () => [])].filter((source) => !readable.has(source)));
}

function tableColumnsBehind(columns: readonly Column[], barriers: (column: Column) => readonly Span[]): Set<string> {
  const reached = new Set(columns);
  const found = new Set<string>();
  for (const column of reached) {
    const closed = barriers(column);
    for (const { column: source, role, span } of column.sources) {
      if (isRowRole(role) || closed.some((call) => spanContains(call, span))) continue;
      reached.add(source);
      if (source.scope.table) found.add(cellKey(source.scope.table.asset ?? null, source.name));
    }
  }
  return found;
}

function hashCalls({ expression, alternatives = [] }: Column): Span[] {
  const calls: Span[] = [];
  const nodes: SyntaxNode[] = expression ? [expression, ...alternatives] : [];
  for (const node of nodes) {
    if (node.kind === 'call' && HASH_FUNCTION.test(node.name.at(-1)?.text ?? '')) calls.push(node.span);
    else forEachChild(node, (child) => nodes.push(child));
  }
  return calls;
}
