import { columnKey, type AssetFacts, type AssetId, type ColumnFacts } from '../../model/asset';
import type { Flow, Hop } from '../../model/flow';
import type { Role } from '../../model/role';
import type { Span } from '../../text/span';
import type { AssetEntry, ColumnMapping, LinkEntry } from '../config/types';
import type { DeclarationReader } from './reader';
import type { DeclaredLink } from './types';

interface Mapping extends Required<ColumnMapping> {
  readonly fromSpan: Span;
  readonly toSpan: Span;
}

const ROLES: Readonly<Record<Mapping['how'], Role>> = {
  copied: 'identity',
  transformed: 'transformation',
  hashed: 'transformation',
  aggregated: 'aggregation',
  filter: 'filter',
};

/** The assets and flows of the `assets` section. Entries of one name add up. */
export function readAssets(
  reader: DeclarationReader,
  entries: readonly AssetEntry[],
): { assets: AssetFacts[]; flows: Flow[]; links: DeclaredLink[] } {
  for (const { name, kind } of entries) {
    if (kind && !reader.declared.has(name.toLowerCase())) reader.declared.set(name.toLowerCase(), `declared:${name}`);
  }
  const owners = entries.flatMap((entry) => {
    const span = reader.spanOf(entry, entry.name);
    const id = reader.asset(entry.name, span, 'Correct the name, or give the entry a `kind` to declare it.');
    return id === undefined ? [] : [{ entry, id, span }];
  });
  const flows: Flow[] = [];
  const links: DeclaredLink[] = [];
  for (const { entry, id: owner } of owners) {
    for (const side of ['upstream', 'downstream'] as const) {
      const items = entry[side] ?? [];
      for (const item of items) {
        const link: LinkEntry = typeof item === 'string' ? { asset: item } : item;
        const span = reader.spanOf(typeof item === 'string' ? items : item, link.asset);
        const asset = reader.asset(link.asset, span);
        links.push({ owner, written: link.asset, asset, line: reader.line(span) });
        if (asset === undefined) continue;
        const [source, target] = side === 'upstream' ? [asset, owner] : [owner, asset];
        flows.push(flowOf(reader, source, target, mappingsOf(reader, link), span));
      }
    }
  }
  const columns = mappedColumns(reader, flows);
  return { assets: owners.map(({ entry, id, span }) => factsOf(reader, entry, id, span, columns)), flows, links };
}

function mappingsOf(reader: DeclarationReader, { columns = [] }: LinkEntry): Mapping[] {
  return columns.map((item) => {
    const mapping: ColumnMapping = typeof item === 'string' ? { from: item } : item;
    const { from, to = from, how = 'copied' } = mapping;
    const holder = typeof item === 'string' ? columns : item;
    return { from, to, how, fromSpan: reader.spanOf(holder, from), toSpan: reader.spanOf(holder, to) };
  });
}

function flowOf(reader: DeclarationReader, asset: AssetId, target: AssetId, mappings: Mapping[], span: Span): Flow {
  const hopOf = ({ from, how }: Mapping): Hop => ({
    asset,
    column: from,
    role: ROLES[how],
    ...(how === 'hashed' && { hashed: true }),
  });
  const values = mappings.filter(({ how }) => how !== 'filter');
  for (const { from, fromSpan } of mappings) reader.checkColumn(asset, from, fromSpan);
  for (const { to, toSpan } of values) reader.checkColumn(target, to, toSpan);
  return {
    target,
    operation: 'dependency',
    columns: values.map((each) => ({ name: each.to, sources: [hopOf(each)], line: reader.line(each.toSpan) })),
    rowSources: mappings.filter(({ how }) => how === 'filter').map(hopOf),
    uses: mappings.map(({ from, fromSpan }) => ({ asset, column: from, line: reader.line(fromSpan) })),
    upstream: [{ asset, line: reader.line(span) }],
    incomplete: [],
    evidence: reader.evidence(span),
  };
}

/** A declared asset has the columns that mappings name, at either end. */
function mappedColumns({ file }: DeclarationReader, flows: readonly Flow[]): Map<AssetId, Map<string, ColumnFacts>> {
  const byAsset = new Map<AssetId, Map<string, ColumnFacts>>();
  const add = (asset: AssetId, name: string, line = 1): void => {
    const columns = byAsset.get(asset) ?? new Map<string, ColumnFacts>();
    if (!columns.has(columnKey(name)))
      byAsset.set(asset, columns.set(columnKey(name), { name, place: { file, line } }));
  };
  for (const { target, columns } of flows) for (const { name, line } of columns) add(target, name ?? '', line);
  for (const { uses } of flows) for (const { asset, column, line } of uses) add(asset, column, line);
  return byAsset;
}

function factsOf(
  reader: DeclarationReader,
  { name, kind, description, owner, link, properties }: AssetEntry,
  id: AssetId,
  span: Span,
  columns: ReadonlyMap<AssetId, ReadonlyMap<string, ColumnFacts>>,
): AssetFacts {
  const said = { description, owners: owner === undefined ? undefined : [owner], url: link, meta: properties };
  if (!kind) return { ...remarkOn(reader, id, span), ...said };
  const own = [...(columns.get(id)?.values() ?? [])];
  return { id, name, kind, evidence: reader.evidence(span), defines: true, columns: own, ...said };
}

/** Facts that add to an asset which something else defines. */
export function remarkOn(reader: DeclarationReader, id: AssetId, span: Span): AssetFacts {
  const known = id.startsWith('declared:') ? undefined : reader.graph.asset(id);
  const { name = id, kind = 'external', relation } = known ?? {};
  return { id, name, kind, relation, evidence: reader.evidence(span), defines: false };
}
