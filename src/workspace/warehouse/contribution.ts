import type { AssetFacts, AssetId } from '../../model/asset';
import type { Evidence } from '../../model/evidence';
import type { ContainerFacts, Contribution, Flow, Hop } from '../../model/flow';
import type { Snapshot, SnapshotEdge, SnapshotEvidence, SnapshotObject } from '../../model/snapshot';
import { resolveStored, type Resolution } from '../names/resolve';
import type { Query } from '../state';
import { storedName } from './relations';
import { snapshotFile } from './snapshots';
import { opaqueId } from './virtual-files';

type Identity = Omit<Resolution, 'name'>;

const NONE: readonly never[] = [];

/** A snapshot's objects and native edges, under the ids that the code gives them. */
export const snapshotQuery: Query<Contribution | undefined> = {
  compute(state, path) {
    const { snapshot } = snapshotFile(state, path);
    if (!snapshot) return undefined;
    const identities = new Map<string, Identity>();
    const assets: AssetFacts[] = [];
    const containers: ContainerFacts[] = [];
    for (const object of snapshot.objects) {
      const { kind, name, tags, firstSeen, lastSeen } = object;
      const evidence: Evidence = { origin: 'warehouse', from: snapshot.connection.id, firstSeen, lastSeen };
      if (kind === 'database' || kind === 'schema') {
        if (tags) containers.push({ database: name[0], schema: name[1], tags, evidence });
        continue;
      }
      const stored = storedName(state, snapshot, object);
      const identity = stored ? resolveStored(state, stored) : { asset: unnamedId(snapshot, object) };
      identities.set(object.id, identity);
      assets.push({
        ...factsOf(object, identity.asset, evidence),
        relation: stored?.address,
        platform: snapshot.connection.platform,
      });
    }
    return { assets, containers, flows: flowsOf(snapshot, identities) };
  },
  watched: true,
};

function unnamedId(snapshot: Snapshot, { kind, name, id, status }: SnapshotObject): AssetId {
  return kind === 'path' && status !== 'masked' ? `path:${name.join('.')}` : opaqueId(snapshot, id);
}

function factsOf(object: SnapshotObject, id: AssetId, evidence: Evidence): AssetFacts {
  const { kind, name, columns, facts = {}, tags, status, nativeKind } = object;
  const { owner, comment, rowCount, createdAt, lastWrittenAt, url, usage, policies } = facts;
  return {
    id,
    name: name.join('.'),
    kind: kind === 'ml-model' ? kind : kind.replace('-', '_'),
    evidence,
    // A query's text has a better title than its id.
    defines: kind !== 'query',
    columns: columns?.map((column) => ({
      name: column.name,
      type: column.type,
      description: column.comment,
      tags: column.tags,
      meta: column.policies && { policies: column.policies },
    })),
    open: !columns && name.length > 1 ? 'the warehouse did not list its columns' : undefined,
    description: comment,
    owners: owner === undefined ? undefined : [owner],
    tags,
    meta: nativeKind || policies ? { nativeKind, policies } : undefined,
    url,
    status: status === 'active' ? undefined : status,
    usage,
    rowCount,
    createdAt,
    lastWrittenAt,
  };
}

/** One flow for each piece of evidence of each edge, since each has its own dates. */
function flowsOf({ edges, objects, queries, connection }: Snapshot, identities: ReadonlyMap<string, Identity>): Flow[] {
  const sqlOf = new Map(queries.map(({ id, sql }) => [id, sql]));
  const dropped = new Set(objects.filter(({ status }) => status === 'dropped').map(({ id }) => id));
  const explained = new Set(edges.filter(({ kind }) => kind === 'dependency').map(({ source }) => source));
  const flows: Flow[] = [];
  for (const edge of edges) {
    const source = identities.get(edge.source);
    const target = identities.get(edge.target);
    if (!source || !target) continue;
    const built = target.node ? !target.node.source : target.file !== undefined && edge.kind === 'dependency';
    const items: readonly Partial<SnapshotEvidence>[] = edge.evidence.length > 0 ? edge.evidence : [{}];
    for (const { source: where, query, queryId, user, durationMs, rows, runs, process, via, indirect } of items) {
      const { firstSeen, lastSeen, lastChanged } = edge;
      const details = { sql: sqlOf.get(query ?? ''), queryId, user, durationMs, rows, runs, process, via };
      const evidence: Evidence = {
        origin: 'warehouse',
        from: connection.id,
        source: where,
        firstSeen,
        lastSeen,
        lastChanged,
        ...details,
      };
      const outranked = built || dropped.has(edge.target) || (indirect === true && explained.has(edge.source));
      flows.push(edgeFlow(edge, source.asset, target.asset, evidence, outranked));
    }
  }
  return flows;
}

function edgeFlow(edge: SnapshotEdge, asset: AssetId, target: AssetId, evidence: Evidence, outranked: boolean): Flow {
  const { sourceColumn: column, targetColumn, kind } = edge;
  // Warehouses do not tell a copy from a computation, and the weaker claim is the safe one.
  const hop: Hop | undefined = column === undefined ? undefined : { asset, column, role: 'transformation' };
  return {
    target,
    operation: kind,
    columns: hop && targetColumn !== undefined ? [{ name: targetColumn, sources: [hop] }] : NONE,
    rowSources: NONE,
    uses: column === undefined ? NONE : [{ asset, column }],
    upstream: asset === target ? NONE : [{ asset }],
    incomplete: NONE,
    evidence,
    outranked,
  };
}
