import { listNodes, nodeIdentity } from '../../dbt';
import type { Dialect } from '../../dialect/dialect';
import type { AssetId, RelationAddress } from '../../model/asset';
import type { TableName } from '../../model/schema';
import { configSection } from '../config/queries';
import { productionTarget } from '../dbt/host';
import { intern } from '../../support/intern';
import { nearness } from '../paths';
import { dataQuery, type State } from '../state';
import type { CycleWork } from '../units/file-unit';
import { findInWarehouse } from '../warehouse/relations';
import { addressOf } from './convert';
import { applyRules, BY_NAME, lower, matchNames, NO_MATCH, relationId, type Home, type Space } from './match';
import { definitionsNamed, type Definition, type NodeDefinition, type Position } from './name-index';

/** Who is using a name. */
export interface Reader {
  readonly path: string;
  readonly dialect: Dialect;
  readonly realm: string;
  /** A dbt model names another through `ref`, and a warehouse knows its own names, so only `code` gets guesses. */
  readonly kind: 'code' | 'dbt' | 'warehouse';
  readonly position?: Position;
  /** Completes the names that definitions leave unqualified. */
  readonly home?: Home;
  /** What has been done to read the other files of its cycle, if it is in one. */
  readonly cycle?: CycleWork;
}

export interface Resolution {
  readonly asset: AssetId;
  /** As it was read. */
  readonly name: TableName;
  readonly node?: NodeDefinition;
  /** The file that creates it. */
  readonly file?: string;
  /** Matched by the table's name alone, though the reader named a schema. */
  readonly guessed?: boolean;
}

type Seeker = Pick<Reader, 'path' | 'realm' | 'kind' | 'home'>;

/** Schemas of data as it arrives, which a dbt model is not. */
const RAW_SCHEMA = /(?:^|_)(?:raw|src|source|sources|landing|bronze|ingest|import|legacy)(?:_|$)/;

const DEVELOPMENT_SCHEMA = /(?:^|_)(?:dbt|dev|development|sandbox|scratch|ci|pr|test)(?:_|\d|$)/;

/** The asset that a name means: what code creates, else what a warehouse holds, else what code only writes or reads. */
export function resolveTable(state: State, reader: Reader, name: TableName, space: Space = 'table'): Resolution {
  const address = addressOf(name);
  const own = relationId(reader.dialect, name, space);
  const all = definitionsNamed(state, address.name).filter((definition) => definition.space === space);
  const created = findCreator(state, reader, address, own, all);
  if (created && created.score > BY_NAME) return resolutionOf(state, name, created.definition, all);
  const stored = findInWarehouse(state, reader, address, space);
  if (stored) return { ...resolveStored(state, stored), name };
  if (created) return { ...resolutionOf(state, name, created.definition, all), guessed: true };
  const id = fullestWriter(reader, address, all)?.id ?? own;
  const elsewhere = all.some((definition) => definition.action === 'create' && !sharesRealm(definition, reader));
  return { asset: elsewhere ? intern(`${id}@${reader.realm}`) : id, name };
}

/** A warehouse's object, as `resolveStored` needs it. */
export interface StoredName {
  readonly id: AssetId;
  readonly address: RelationAddress;
  readonly space: Space;
  readonly realm: string;
  readonly home: Home;
  /** No other object that could be a model has this name. */
  readonly alone: boolean;
}

/** The asset that a warehouse's object is: the code's, where code defines it. */
export function resolveStored(state: State, stored: StoredName): Omit<Resolution, 'name'> {
  const { id, address, space, realm, home } = stored;
  const all = definitionsNamed(state, address.name).filter((definition) => definition.space === space);
  const found = findCreator(
    state,
    { path: '', realm, home, kind: stored.alone ? 'code' : 'warehouse' },
    address,
    id,
    all,
  );
  // With a profile, a model's names are known, and a table elsewhere is another table.
  if (!found || (found.score === BY_NAME && !found.definition.node?.standIn)) return { asset: id };
  return identityOf(state, found.definition, all);
}

/** The asset that a definition creates or changes. */
export function assetOf(state: State, definition: Definition, all: readonly Definition[]): AssetId | undefined {
  if (definition.action === 'create') return identityOf(state, definition, all).asset;
  const seeker: Seeker = { path: definition.file, realm: definition.realm, kind: 'code' };
  const found = findCreator(state, seeker, definition.address, definition.id, all);
  return found && identityOf(state, found.definition, all).asset;
}

/** A definition's name in production, where a dbt target or a rule says that it differs. */
export function productionAddress(
  state: State,
  address: RelationAddress,
  node?: NodeDefinition,
): RelationAddress | undefined {
  const mapped = applyRules(configSection(state, 'production')?.names ?? [], address);
  if (mapped || !node || productionTarget(state, node.root) === undefined) return mapped;
  const { relation } = nodeIdentity(state.productionDbt, node.root, node.id);
  return (
    relation && { database: relation.database?.text, schema: relation.schema?.text, name: relation.identifier.text }
  );
}

export function sharesRealm(left: { realm: string }, right: { realm: string }): boolean {
  return left.realm === right.realm || left.realm === '' || right.realm === '';
}

export function isPlainSchema(schema: string | undefined): boolean {
  return !RAW_SCHEMA.test(lower(schema));
}

function resolutionOf(state: State, name: TableName, definition: Definition, all: readonly Definition[]): Resolution {
  return { ...identityOf(state, definition, all), name };
}

/** One table has one id: a model outranks a source of the same name, and a source outranks the DDL that creates it. */
function identityOf(state: State, definition: Definition, all: readonly Definition[]): Omit<Resolution, 'name'> {
  const { node, file, realm, address } = definition;
  if (node) return { asset: definition.id, node, file };
  const seeker: Seeker = { path: file, realm, kind: 'dbt' };
  const nodes = all.filter((other) => other.node && (address.schema || matchNames(other.address, address) > NO_MATCH));
  const standing = findCreator(state, seeker, address, definition.id, nodes)?.definition;
  if (standing) return { asset: standing.id, node: standing.node, file: standing.file };
  const elsewhere = all.some((other) => other.action === 'create' && !sharesRealm(other, definition));
  return { asset: elsewhere ? intern(`${definition.id}@${realm}`) : definition.id, file };
}

interface Found {
  readonly definition: Definition;
  readonly score: number;
}

function findCreator(
  state: State,
  seeker: Seeker,
  address: RelationAddress,
  own: AssetId,
  all: readonly Definition[],
): Found | undefined {
  let found: Found[] = all
    .filter((definition) => definition.action === 'create' && sharesRealm(definition, seeker))
    .map((definition) => ({ definition, score: scoreOf(state, seeker, address, definition) }))
    .filter(({ score }) => score > NO_MATCH);
  if (found.length <= 1) return found[0];
  found = keepBest(found, ({ score }) => score);
  found = keepBest(found, ({ definition }) => Number(definition.realm === seeker.realm));
  found = keepBest(found, ({ definition: { node } }) => (node ? 2 - Number(node.source) : 0));
  found = keepBest(found, ({ definition }) => Number(definition.id === own));
  found = keepBest(found, ({ definition }) => nearness(definition.file, seeker.path));
  const [first] = found;
  // `orders` is not known to be `a.orders` rather than `b.orders`.
  const agree = found.every(
    ({ definition }) => first && matchNames(definition.address, first.definition.address) > NO_MATCH,
  );
  return agree ? first : undefined;
}

function scoreOf(state: State, seeker: Seeker, address: RelationAddress, definition: Definition): number {
  const { node } = definition;
  // `create view mart.orders as select * from orders` does not read itself.
  const isSelf = definition.file === seeker.path && !address.schema && definition.address.schema !== undefined;
  if (isSelf && matchNames(definition.address, address) === NO_MATCH) return NO_MATCH;
  if (node && !node.source && seeker.kind === 'dbt' && !address.schema) return NO_MATCH;
  const direct = matchNames(address, definition.address, seeker.home);
  if (direct > NO_MATCH) return direct;
  const production = productionAddress(state, definition.address, node);
  if (production) return matchNames(address, production, seeker.home);
  return node &&
    seeker.kind === 'code' &&
    mayBeBuiltIn(state, node, lower(definition.address.schema), lower(address.schema))
    ? BY_NAME
    : NO_MATCH;
}

/** Whether a model that is built in one schema here could be in another in production. */
function mayBeBuiltIn(state: State, node: NodeDefinition, here: string, there: string): boolean {
  if (node.source || !isPlainSchema(there)) return false;
  const custom = lower(node.customSchema);
  if (here === there || (custom !== '' && (there === custom || there.endsWith(`_${custom}`)))) return true;
  return (
    (node.standIn || (custom === '' && DEVELOPMENT_SCHEMA.test(here))) &&
    !sourceSchemas(state, node.root).includes(there)
  );
}

const sourceSchemas = dataQuery((state, root): readonly string[] => {
  const sources = listNodes(state.dbt, root).filter(({ kind }) => kind === 'source');
  const names = sources.flatMap(({ id, sourceName }) => [
    sourceName,
    nodeIdentity(state.dbt, root, id).relation?.schema?.text,
  ]);
  return [...new Set(names.map(lower))];
});

/** With no DDL, `s.t` and `db.s.t` are still one table, which goes by the fuller name unless that is in doubt. */
function fullestWriter(reader: Reader, address: RelationAddress, all: readonly Definition[]): Definition | undefined {
  const writers = all.filter(
    (definition) =>
      definition.action !== 'create' &&
      sharesRealm(definition, reader) &&
      Boolean(definition.address.schema) === Boolean(address.schema) &&
      matchNames(address, definition.address) > NO_MATCH,
  );
  const fullest = keepBest(writers, (writer) => Number(Boolean(writer.address.database)));
  return new Set(fullest.map(({ id }) => id)).size === 1 ? fullest[0] : undefined;
}

export function keepBest<Item>(items: readonly Item[], rank: (item: Item) => number): Item[] {
  const best = items.reduce((most, item) => Math.max(most, rank(item)), -Infinity);
  return items.filter((item) => rank(item) === best);
}
