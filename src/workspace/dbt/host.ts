import { projectInfo, type DbtHost, type DbtQuery, type DbtSettings } from '../../dbt';
import { configSection } from '../config/queries';
import { configuredDialect } from '../dialects';
import type { Shelf } from '../memo/cell';
import { deepEqual } from '../memo/equal';
import { contentInput, dataQuery, folderInput, readText, setting, type Query, type State } from '../state';
import { relationColumns } from './columns';
import { dbtRoots } from './projects';

type Flavour = 'dbt' | 'productionDbt';

const PRODUCTION_TARGETS = ['prod', 'production'];

/** Each dbt query as one of ours for each project. They are shared by all states, which is how one state borrows from another. */
const QUERIES: Readonly<Record<Flavour, Map<object, Map<string, Query<unknown>>>>> = {
  dbt: new Map(),
  productionDbt: new Map(),
};

/** Lets src/dbt read through the engine, so that all it reads is a dependency. */
export function createDbtHost(state: State, flavour: Flavour): DbtHost {
  /** For each query, its shelf in the project that it was last asked of. */
  const recent: ({ root: string; shelf: Shelf<State> } | undefined)[] = [];
  const shelfOf = (query: DbtQuery<unknown>, root: string): Shelf<State> => {
    const last = recent[query.slot];
    if (last?.root === root) return last.shelf;
    return (recent[query.slot] = { root, shelf: state.engine.shelfOf(bridge(query, flavour, root)) }).shelf;
  };
  return {
    readText: (path) => readText(state, path),
    readHead: (path) => readHead(state, path),
    listFiles: (folder) => state.engine.get(folderInput, folder === '.' ? '' : folder),
    userProfiles: () => setting(state, 'profiles'),
    env: (name) => envValue(state, name),
    settings: (root) => (flavour === 'dbt' ? settingsOf(state, root) : productionSettings(state, root)),
    projectRoots: () => dbtRoots(state),
    columnsOf: (root, relation, node) => (flavour === 'dbt' ? relationColumns(state, root, relation, node) : undefined),
    ask: <Value>(query: DbtQuery<Value>, root: string, key: string) =>
      state.engine.read(shelfOf(query, root), key) as Value,
    pick: <Entry>(query: DbtQuery<ReadonlyMap<string, Entry>>, root: string, name: string) =>
      state.engine.readPart(shelfOf(query, root), '', name) as Entry | undefined,
  };
}

function bridge(query: DbtQuery<unknown>, flavour: Flavour, root: string): Query<unknown> {
  let byRoot = QUERIES[flavour].get(query);
  if (!byRoot) QUERIES[flavour].set(query, (byRoot = new Map<string, Query<unknown>>()));
  let bridged = byRoot.get(root);
  if (bridged) return bridged;
  bridged = {
    compute: (state, key) => query.compute(state[flavour], root, key),
    same: query.comparable ? deepEqual : (last, next) => query.same?.(last, next) ?? false,
    part: (table, name) => (table as ReadonlyMap<string, unknown>).get(name),
    barrier: query.barrier,
  };
  byRoot.set(root, bridged);
  return bridged;
}

function readHead(state: State, path: string): string | undefined {
  const content = state.engine.get(contentInput, path);
  try {
    return content?.head();
  } catch {
    return undefined;
  }
}

const envValue = dataQuery((state, name): string | undefined => {
  const env = setting(state, 'env') ?? {};
  return Object.hasOwn(env, name) ? env[name] : undefined;
});

const settingsOf = dataQuery((state, root): DbtSettings => {
  const configured = configuredDialect(state, root);
  return { vars: setting(state, 'vars'), target: setting(state, 'target'), adapter: configured?.name };
});

const productionSettings = dataQuery((state, root): DbtSettings => ({
  ...settingsOf(state, root),
  target: productionTarget(state, root),
}));

/** The target that builds a project in production, when the profile has one and it is not the current one. */
export const productionTarget = dataQuery((state, root): string | undefined => {
  const { target, targets } = projectInfo(state.dbt, root);
  const named = configSection(state, 'production')?.target;
  const found = (named ? [named] : PRODUCTION_TARGETS).find((name) => targets.includes(name));
  return found === target.name ? undefined : found;
});
