import { codeKind, type EmbeddedQuery, type EntryPoint } from '../../embedded';
import type { AssetFacts, AssetId } from '../../model/asset';
import type { Evidence } from '../../model/evidence';
import type { FlowColumn } from '../../model/flow';
import type { State } from '../state';
import type { StatementSummary } from '../types';
import type { FragmentFlows } from '../units/flows';
import { entryPointsOf, queriesOf } from './code-host';

/** The asset that a query in application code belongs to. */
export type Consumer = Pick<AssetFacts, 'id' | 'name' | 'kind'>;

const ROW_WRITES: ReadonlySet<string> = new Set(['insert', 'update', 'delete', 'merge', 'copy', 'truncate']);

export function entryId({ kind, name, root }: Pick<EntryPoint, 'kind' | 'name' | 'root'>): AssetId {
  return root === '' ? `${kind}:${name}` : `${kind}:${name}@${root}`;
}

/**
 * One for each of a file's queries: the route or page when it alone runs the query, else the function that holds it, which
 * routes and pages then read. So a file's lineage does not depend on who imports it.
 */
export function consumersOf(state: State, path: string): Consumer[] {
  const queries = queriesOf(state, path);
  if (codeKind(path) === 'notebook') return queries.map(() => ({ id: `file:${path}`, name: path, kind: 'notebook' }));
  return queries.map((query, index) => {
    const [entry, another] = entryPointsOf(state, path).filter((each) =>
      each.queries.some((used) => used.path === path && used.index === index),
    );
    return entry && !another ? { id: entryId(entry), name: entry.name, kind: entry.kind } : functionOf(path, query);
  });
}

function functionOf(path: string, { owners, callers }: EmbeddedQuery): Consumer {
  const owner = owners[0]?.replace(/^exports:|^module\.exports(?:\.|$)|^default$|^\[.*/, '') ?? '';
  // Each caller's arguments may name other tables.
  const caller = callers?.[0] ? `<${callers[0].path}#${callers[0].owner}` : '';
  return owner === ''
    ? { id: `file:${path}`, name: path, kind: 'query' }
    : { id: `query:${path}#${owner}${caller}`, name: owner, kind: 'query' };
}

export function writesRows({ operation }: StatementSummary): boolean {
  return ROW_WRITES.has(operation);
}

/** In a script, the values that a statement writes come from the code, and it is the code that fails with the statement. */
export function asRunBy(consumer: Consumer, { flows, faults }: FragmentFlows): FragmentFlows {
  if (consumer.kind === 'notebook') return { flows, faults };
  const fromCode = (column: FlowColumn): FlowColumn =>
    column.name === null || column.name === '*' || column.sources.length > 0
      ? column
      : { ...column, sources: [{ asset: consumer.id, column: column.name, role: 'identity' }] };
  return {
    flows: flows.map((flow) =>
      writesRows(flow)
        ? {
            ...flow,
            columns: flow.columns.map(fromCode),
            upstream: [...flow.upstream, { asset: consumer.id, line: flow.evidence.place?.line }],
          }
        : flow,
    ),
    faults: faults.map((fault) => ({ ...fault, target: consumer.id })),
  };
}

/** The columns that some flows give to an asset or take from it, each name once. */
export function columnsOf(id: AssetId, flows: readonly StatementSummary[]): Pick<AssetFacts, 'columns' | 'open'> {
  const columns = flows.flatMap(({ target, columns: written, evidence: { place } }) =>
    written.flatMap(({ name, sources, line }) =>
      name !== null && (target === id || sources.some(({ asset }) => asset === id))
        ? [{ name, place: place && { file: place.file, line: line ?? place.line } }]
        : [],
    ),
  );
  const named = new Map(columns.toReversed().map((column) => [column.name, column]));
  const ordered = columns.filter((column) => column.name !== '*' && named.get(column.name) === column);
  return named.has('*')
    ? { columns: ordered, open: 'It selects columns that are not all known.' }
    : { columns: ordered };
}

export function consumerFacts(consumer: Consumer, flows: readonly StatementSummary[], evidence: Evidence): AssetFacts {
  return { ...consumer, evidence, defines: true, ...columnsOf(consumer.id, flows) };
}
