import { listNodes, nodeDetails, yamlMentions, type JsonObject } from '../dbt';
import type { AssetId } from '../model/asset';
import type { Workspace } from '../workspace';

const known = new WeakMap<Workspace, Map<string, { text: string; assets: AssetId[] }>>();

/** A dbt node's config from every level. Undefined for any other asset. */
export function configOf(state: Workspace, asset: AssetId): JsonObject | undefined {
  const address = state.dbtNode(asset);
  return address && nodeDetails(state.dbt, address.root, address.id).config;
}

/** The nodes that a YAML file's edit gave another config. Their SQL may be the same, so nothing else finds them. */
export function reconfiguredBy(baseline: Workspace, working: Workspace, file: string): readonly AssetId[] {
  if (!/\.ya?ml$/i.test(file)) return [];
  const text = working.text(file);
  if (text === baseline.text(file)) return [];
  // dbt_project.yml speaks of every node, so they are gone through once for each of its texts.
  const byFile = known.get(baseline) ?? new Map<string, { text: string; assets: AssetId[] }>();
  known.set(baseline, byFile);
  const last = byFile.get(file);
  if (last?.text === (text ?? '')) return last.assets;
  const assets = [...new Set([baseline, working].flatMap((state) => nodesDescribed(state, file)))].filter((asset) => {
    const [before, now] = [configOf(baseline, asset), configOf(working, asset)];
    return before && now && JSON.stringify(before) !== JSON.stringify(now);
  });
  byFile.set(file, { text: text ?? '', assets });
  return assets;
}

function nodesDescribed(state: Workspace, file: string): AssetId[] {
  return state.dbtRoots().flatMap((root) => {
    const ids = /(^|\/)dbt_project\.yml$/.test(file)
      ? listNodes(state.dbt, root).map(({ id }) => id)
      : yamlMentions(state.dbt, root, file).map(({ node }) => node);
    return [...new Set(ids)]
      .filter((id) => /^(model|seed|snapshot)\./.test(id))
      .map((id) => (state.dbtNode(`${id}@${root}`) ? `${id}@${root}` : id));
  });
}
