import { nodeEntry, nodesInFile, projectInfo, rootProjects, type NodeAddress, type NodeEntry } from '../../dbt';
import type { AssetId } from '../../model/asset';
import { intern } from '../../support/intern';
import { folderOf } from '../../support/paths';
import { isGenerated } from '../config/queries';
import { baseName, isOutside, isUnder, joinPath } from '../paths';
import { barrierQuery, dataQuery, listingInput, type State } from '../state';

const PROJECT_FILE = 'dbt_project.yml';

export const dbtRoots = barrierQuery((state): readonly string[] => {
  const files = state.engine.get(listingInput).filter((path) => baseName(path) === PROJECT_FILE && !isGenerated(path));
  return files.length > 0 ? rootProjects(state.dbt, files.map(folderOf).map(intern)) : [];
});

const foldersOf = dataQuery((state, root): readonly string[] => projectInfo(state.dbt, root).folders);

/** The project that a file belongs to. A package that two projects share belongs to the first. */
export function dbtRootOf(state: State, path: string): string | undefined {
  return dbtRoots(state).length > 0 ? rootOf(state, path) : undefined;
}

const rootOf = dataQuery((state, path): string | undefined => {
  if (isOutside(path)) return undefined;
  return dbtRoots(state).find(
    (root) => foldersOf(state, root).some((folder) => isUnder(path, folder)) || path === joinPath(root, PROJECT_FILE),
  );
});

export function nodesOf(state: State, root: string, path: string): readonly NodeEntry[] {
  return nodesInFile(state.dbt, root, path);
}

/** A node's unique id. Where an earlier project has another node with that id, the project's folder is added. */
export function nodeAsset(state: State, { root, id }: NodeAddress): AssetId {
  const roots = dbtRoots(state);
  if (roots[0] === root) return id;
  const first = roots.find((each) => each === root || nodeEntry(state.dbt, each, id));
  if (first === undefined || first === root) return id;
  return nodeEntry(state.dbt, first, id)?.file === nodeEntry(state.dbt, root, id)?.file ? id : `${id}@${root}`;
}

/** The node that an asset is, if it is one. */
export function nodeOfAsset(state: State, asset: AssetId): NodeAddress | undefined {
  for (const root of dbtRoots(state)) {
    const id = asset.endsWith(`@${root}`) ? asset.slice(0, -root.length - 1) : asset;
    if (nodeEntry(state.dbt, root, id) && nodeAsset(state, { root, id }) === asset) return { root, id };
  }
  return undefined;
}
