import { DIALECTS } from '../../dialect/dialects';
import type { RelationAddress } from '../../model/asset';
import { isRelationKind, type Snapshot, type SnapshotColumn, type SnapshotObject } from '../../model/snapshot';
import { configSection } from '../config/queries';
import { realmOfDialect } from '../dialects';
import { tableNameAt } from '../names/convert';
import { applyRules, lower, matchNames, NO_MATCH, relationId, type Space } from '../names/match';
import { isPlainSchema, keepBest, sharesRealm, type Reader, type StoredName } from '../names/resolve';
import { objectQuery, type Query, type State } from '../state';
import { snapshotPaths, snapshotsOf } from './snapshots';

interface Stored extends StoredName {
  readonly columns: readonly SnapshotColumn[] | undefined;
}

/** Every object that SQL can name, by its last part in lower case. */
const storedQuery: Query<ReadonlyMap<string, readonly Stored[]>> = {
  compute: (state) => storedByName(state),
  part: (byName, name) => byName.get(name),
};

const storedByName = objectQuery((state): ReadonlyMap<string, readonly Stored[]> => {
  const byName = new Map<string, Stored[]>();
  for (const snapshot of snapshotsOf(state)) {
    for (const object of snapshot.objects) {
      const stored = object.status === 'active' ? nameInSql(snapshot, object) : undefined;
      if (!stored) continue;
      const name = lower(stored.address.name);
      const namesakes = byName.get(name) ?? [];
      byName.set(name, namesakes);
      namesakes.push({ ...stored, columns: object.columns });
    }
  }
  for (const [name, namesakes] of byName) {
    const plain = namesakes.filter(({ address, space }) => space === 'table' && isPlainSchema(address.schema));
    if (plain.length === 1)
      byName.set(
        name,
        namesakes.map((stored) => ({ ...stored, alone: stored === plain[0] })),
      );
  }
  return byName;
});

/** A snapshot's object as SQL names it, if it can. */
export function storedName(state: State, snapshot: Snapshot, object: SnapshotObject): StoredName | undefined {
  const stored = nameInSql(snapshot, object);
  return (
    stored &&
    (storedByName(state)
      .get(lower(stored.address.name))
      ?.find(({ id }) => id === stored.id) ??
      stored)
  );
}

/** The one object that a name can mean, where a rule may first turn it into a production name. */
export function findInWarehouse(
  state: State,
  reader: Pick<Reader, 'realm' | 'kind'>,
  address: RelationAddress,
  space: Space,
): StoredName | undefined {
  if (snapshotPaths(state).length === 0) return undefined;
  const candidates = storedNamed(state, address.name).filter(
    (stored) => stored.space === space && sharesRealm(stored, reader),
  );
  if (candidates.length === 0) return undefined;
  const rules = reader.kind === 'warehouse' ? [] : (configSection(state, 'production')?.names ?? []);
  const sought = applyRules(rules, address) ?? address;
  const score = (stored: Stored): number => {
    const completed = {
      database: sought.database ?? stored.home.database,
      schema: sought.schema ?? stored.home.schema,
      name: sought.name,
    };
    return 8 * matchNames(completed, stored.address) + matchNames(sought, stored.address);
  };
  const matches = keepBest(
    candidates.filter((stored) => score(stored) > NO_MATCH),
    score,
  );
  const best = keepBest(matches, (stored) => Number(stored.address.name === sought.name));
  return new Set(best.map(({ id }) => id)).size === 1 ? best[0] : undefined;
}

export function warehouseColumns(state: State, { address, id }: StoredName): readonly SnapshotColumn[] | undefined {
  return storedNamed(state, address.name).find((stored) => stored.id === id && stored.columns)?.columns;
}

function storedNamed(state: State, name: string): readonly Stored[] {
  return (state.engine.part(storedQuery, '', lower(name)) as readonly Stored[] | undefined) ?? [];
}

function nameInSql({ connection }: Snapshot, { kind, name: parts, status }: SnapshotObject): StoredName | undefined {
  const isRoutine = kind === 'procedure' || kind === 'function' || kind === 'task';
  const space = isRelationKind(kind) ? 'table' : kind === 'stage' ? 'stage' : isRoutine ? 'routine' : undefined;
  const [name, schema, database] = parts.toReversed();
  if (!space || name === undefined || status === 'masked') return undefined;
  const dialect = DIALECTS[connection.platform];
  const address = { database, schema, name };
  const id = relationId(dialect, tableNameAt(dialect, address, true), space);
  const home = { database: connection.database, schema: connection.schema };
  return { id, address, space, realm: realmOfDialect(connection.platform), home, alone: false };
}
