import { DIALECTS, findDialect } from '../dialect/dialects';
import type { AssetId } from '../model/asset';
import type { Contribution, Flow, Hop } from '../model/flow';
import { realmOfDialect } from './dialects';
import { IMPORTED, importedLineage } from './imports';
import { tableNameAt } from './names/convert';
import { resolveTable } from './names/resolve';
import type { Query } from './state';

export const contributionInput: Query<Contribution | undefined> = {
  compute: ({ contributions }, id) => contributions.get(id),
  input: true,
};

/** An outside contribution, with each relation under the id that the code or a warehouse gives it. */
export const outsideQuery: Query<Contribution | undefined> = {
  compute(state, id) {
    if (id === IMPORTED) return importedLineage(state);
    const given = state.engine.get(contributionInput, id);
    if (!given) return undefined;
    const ids = new Map<AssetId, AssetId>();
    for (const { id: own, relation, platform } of given.assets) {
      if (!relation) continue;
      const dialect = findDialect(platform ?? '') ?? DIALECTS.ansi;
      const reader = { path: '', dialect, realm: realmOfDialect(dialect.name), kind: 'code' } as const;
      ids.set(own, resolveTable(state, reader, tableNameAt(dialect, relation, false)).asset);
    }
    const rename = (asset: AssetId): AssetId => ids.get(asset) ?? asset;
    const assets = given.assets.map((facts) => ({ ...facts, id: rename(facts.id) }));
    return { ...given, assets, flows: given.flows.map((flow) => renameFlow(flow, rename)) };
  },
  watched: true,
};

function renameFlow(flow: Flow, rename: (asset: AssetId) => AssetId): Flow {
  const renameHop = (hop: Hop): Hop =>
    hop.asset === null ? { ...hop, candidates: hop.candidates?.map(rename) } : { ...hop, asset: rename(hop.asset) };
  return {
    ...flow,
    target: rename(flow.target),
    columns: flow.columns.map((column) => ({ ...column, sources: column.sources.map(renameHop) })),
    rowSources: flow.rowSources.map(renameHop),
    uses: flow.uses.map((use) => ({ ...use, asset: rename(use.asset) })),
    upstream: flow.upstream.map((use) => ({ ...use, asset: rename(use.asset) })),
  };
}
