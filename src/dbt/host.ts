import type { Schema } from '../model/schema';
import type { RelationName } from './types';

/**
 * Everything that this layer reads. Paths use `/` and are only ever joined to a project's `root`, the folder of its
 * dbt_project.yml. A host that records these calls knows exactly what each result depends on.
 */
export interface DbtHost {
  readText(path: string): string | undefined;
  /** The start of a file, enough for its first line. Seeds are read only through this. */
  readHead(path: string): string | undefined;
  /** Every file under a folder, at any depth, sorted, as `folder/…`. Files that git ignores count: packages are such. */
  listFiles(folder: string): readonly string[];
  /** The user's own profiles.yml, for a project that has none beside it. */
  userProfiles(): string | undefined;
  /** Never asked for a name that looks like a secret. */
  env(name: string): string | undefined;
  settings(root: string): DbtSettings;
  /** The roots of all projects in the workspace, for cross-project refs. */
  projectRoots(): readonly string[];
  /** The columns of a relation that a template asks about. `node` is set when it is a node's. */
  columnsOf(root: string, relation: RelationName, node: NodeAddress | undefined): Schema | undefined;
  /** `query.compute(host, root, key)`, remembered. Queries never form a cycle, unless through `columnsOf`. */
  ask<Value>(query: DbtQuery<Value>, root: string, key: string): Value;
  /** One entry of a table that `ask` would give. The asker depends on no other. */
  pick<Entry>(query: DbtQuery<ReadonlyMap<string, Entry>>, root: string, name: string): Entry | undefined;
}

export interface DbtQuery<Value> {
  readonly name: string;
  /** Counts from zero, so that a host can keep what it knows of each query in a list. */
  readonly slot: number;
  readonly compute: (host: DbtHost, root: string, key: string) => Value;
  /** The result is plain JSON-like data, and one that deeply equals the last need not disturb its readers. */
  readonly comparable: boolean;
  /** It is cheap, and picks from something large that many edits change. A host may work it out early. */
  readonly barrier?: boolean;
  /** For a result that is no plain data: whether the last may stand for a new one. */
  same?(last: Value, next: Value): boolean;
}

export interface NodeAddress {
  readonly root: string;
  readonly id: string;
}

export interface DbtSettings {
  /** As given to `dbt --vars`. */
  readonly vars?: Readonly<Record<string, unknown>>;
  readonly target?: string;
  /** The adapter type or dialect name to use when no profile gives one. */
  readonly adapter?: string;
}

type Ask<Value> = (host: DbtHost, root: string, key?: string) => Value;

/** A remembered function whose result is plain data, so that an unchanged result stops a change from spreading. */
export function dataQuery<Value>(name: string, compute: DbtQuery<Value>['compute']): Ask<Value> {
  return asker(name, { compute, comparable: true });
}

/** A `dataQuery` that is a barrier; see `DbtQuery.barrier`. */
export function barrierQuery<Value>(name: string, compute: DbtQuery<Value>['compute']): Ask<Value> {
  return asker(name, { compute, comparable: true, barrier: true });
}

/** A remembered function whose result holds trees, maps or spans, and is compared only by `same`. */
export function objectQuery<Value>(
  name: string,
  compute: DbtQuery<Value>['compute'],
  same?: (last: Value, next: Value) => boolean,
): Ask<Value> {
  return asker(name, { compute, comparable: false, same });
}

/** The way to one entry of a large table of plain data. A change to other entries costs its readers nothing. */
export function entryQuery<Entry>(
  name: string,
  table: (host: DbtHost, root: string) => ReadonlyMap<string, Entry>,
): (host: DbtHost, root: string, key: string) => Entry | undefined {
  const query = newQuery(name, { compute: (host, root) => table(host, root), comparable: false, barrier: true });
  return (host, root, key) => host.pick(query, root, key);
}

/** Takes apart a key made of a name, a dot and any text. */
export function splitKey(key: string): [string, string] {
  const dot = key.indexOf('.');
  return [key.slice(0, dot), key.slice(dot + 1)];
}

type Traits<Value> = Omit<DbtQuery<Value>, 'name' | 'slot'>;

let slots = 0;

function newQuery<Value>(name: string, { compute, comparable, barrier, same }: Traits<Value>): DbtQuery<Value> {
  return { name: `dbt.${name}`, slot: slots++, compute, comparable, barrier, same };
}

function asker<Value>(name: string, traits: Traits<Value>): Ask<Value> {
  const query = newQuery(name, traits);
  return (host, root, key = '') => host.ask(query, root, key);
}
