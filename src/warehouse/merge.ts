import {
  SNAPSHOT_VERSION,
  type ObjectStatus,
  type Snapshot,
  type SnapshotColumn,
  type SnapshotConnection,
  type SnapshotEdge,
  type SnapshotEvidence,
  type SnapshotNotice,
  type SnapshotObject,
  type SnapshotQuery,
} from '../model/snapshot';
import { distinct } from '../support/collections';
import { edgeKey, noticeKey, VIEW_ENTRY, type Findings, type FoundEdge, type FoundObject } from './findings';
import { redactSql } from '../text/redact';
import { defined, earliest, latest } from './values';

export interface Fetch {
  readonly connection: SnapshotConnection;
  readonly findings: Findings;
  readonly endedAt: string;
  readonly historyDays: number;
  readonly wholeProject: boolean;
}

/** Lays a fetch over the last snapshot. Something is removed only where its own source was read in full and lacks it. */
export function mergeSnapshot(previous: Snapshot | undefined, fetch: Fetch): Snapshot {
  const { connection, findings, endedAt, historyDays, wholeProject } = fetch;
  const objects = new Map(previous?.objects.map((object) => [object.id, object]));
  const redefined = new Set<string>();
  for (const found of findings.objects.values()) {
    const old = objects.get(found.id);
    const merged = mergeObject(old, found, findings.startedAt);
    if (old?.definition && old.definition.sql !== merged.definition?.sql) redefined.add(found.id);
    objects.set(found.id, merged);
  }
  const edges = mergeEdges(previous?.edges ?? [], findings, objects, redefined);
  const queries = mergeQueries(previous?.queries ?? [], findings);
  const kept = withoutOrphans([...objects.values()], edges);
  return defined({
    version: SNAPSHOT_VERSION,
    connection,
    fetchedAt: endedAt,
    syncedAt: wholeProject ? endedAt : previous?.syncedAt,
    historyDays,
    objects: kept,
    edges,
    queries,
    notices: mergeNotices(wholeProject ? undefined : previous, findings),
  });
}

function mergeObject(old: SnapshotObject | undefined, found: FoundObject, now: string): SnapshotObject {
  const status = statusOf(old, found);
  const isDescribed = found.presence === 'present';
  const facts = { ...old?.facts, ...(isDescribed && { comment: undefined }), ...found.facts };
  const definition = found.definition && defined({ ...found.definition, sql: redactSql(found.definition.sql) });
  const formerNames = [...(old?.formerNames ?? []), ...(found.formerNames ?? [])].map((name) => JSON.stringify(name));
  return defined({
    id: found.id,
    kind: isDescribed ? found.kind : (old?.kind ?? found.kind),
    name: isDescribed ? found.name : (old?.name ?? found.name),
    status,
    nativeKind: found.nativeKind ?? old?.nativeKind,
    namespace: found.namespace ?? old?.namespace,
    version: found.version ?? old?.version,
    columns: mergeColumns(old?.columns, found),
    definition: definition ?? (isDescribed && found.kind !== old?.kind ? undefined : old?.definition),
    facts: defined({ ...facts, policies: unlessEmpty(facts.policies) }),
    tags: unlessEmpty(found.tags ?? old?.tags),
    formerNames: unlessEmpty(distinct(formerNames).map((name) => JSON.parse(name) as string[])),
    explored: found.explored ?? old?.explored,
    firstSeen: old?.firstSeen ?? now,
    lastSeen: status === 'dropped' ? (old?.lastSeen ?? now) : now,
    droppedAt: status === 'dropped' ? (found.droppedAt ?? old?.droppedAt ?? now) : undefined,
  });
}

function statusOf(old: SnapshotObject | undefined, { presence }: FoundObject): ObjectStatus {
  if (presence === 'present') return 'active';
  if (presence === 'dropped' || presence === 'masked') return presence;
  return presence === 'unlisted' && old?.columns ? 'dropped' : (old?.status ?? 'active');
}

function mergeColumns(old: readonly SnapshotColumn[] | undefined, found: FoundObject): SnapshotColumn[] | undefined {
  const before = new Map(old?.map((column) => [column.name, column]));
  return (found.columns ?? old)?.map(({ name, type, comment }) => {
    const tags = found.columnTags ? found.columnTags.get(name) : before.get(name)?.tags;
    const policies = found.columnPolicies ? found.columnPolicies.get(name) : before.get(name)?.policies;
    return defined({ name, type, comment, tags: unlessEmpty(tags), policies: unlessEmpty(policies) });
  });
}

function mergeEdges(
  old: readonly SnapshotEdge[],
  findings: Findings,
  objects: ReadonlyMap<string, SnapshotObject>,
  redefined: ReadonlySet<string>,
): SnapshotEdge[] {
  const fresh = new Map(findings.edges);
  const isDropped = (id: string): boolean => objects.get(id)?.status === 'dropped';
  const edges: SnapshotEdge[] = [];
  for (const edge of old) {
    const key = edgeKey(edge);
    const found = fresh.get(key);
    fresh.delete(key);
    const isHistoric = isDropped(edge.source) || isDropped(edge.target);
    const kept = edge.evidence.filter(({ source }) => {
      if (found?.evidence.some((item) => item.source === source)) return false;
      if (source === VIEW_ENTRY) return isHistoric || findings.objects.get(edge.target)?.presence !== 'present';
      const covered = findings.covered.get(source);
      return isHistoric || !(covered?.has(edge.source) || covered?.has(edge.target));
    });
    if (found) edges.push(refreshEdge(edge, found, kept, redefined.has(edge.target), findings.startedAt));
    else if (kept.length === edge.evidence.length) edges.push(edge);
    else if (kept.length > 0) edges.push({ ...edge, evidence: kept });
  }
  for (const found of fresh.values()) {
    edges.push({ ...found, lastSeen: lastSeenOf(found, findings.startedAt), lastChanged: found.firstSeen });
  }
  return edges;
}

function refreshEdge(
  old: SnapshotEdge,
  found: FoundEdge,
  kept: SnapshotEvidence[],
  isRedefined: boolean,
  now: string,
): SnapshotEdge {
  const changed = found.evidence.find((item) =>
    old.evidence.some(({ source, query }) => source === item.source && query && item.query && query !== item.query),
  );
  const changedAt = changed?.at ?? (changed || isRedefined ? now : undefined);
  return {
    ...found,
    evidence: [...kept, ...found.evidence],
    firstSeen: earliest(old.firstSeen, found.firstSeen),
    lastSeen: latest(old.lastSeen, lastSeenOf(found, now)),
    lastChanged: latest(old.lastChanged, changedAt),
  };
}

function lastSeenOf({ evidence, firstSeen }: FoundEdge, now: string): string {
  return evidence.reduce((last, { at }) => latest(last, at ?? now), firstSeen);
}

function mergeQueries(old: readonly SnapshotQuery[], findings: Findings): SnapshotQuery[] {
  const kept = old.filter(({ id, source, objects }) => {
    const covered = findings.covered.get(source);
    return !findings.queries.has(id) && !objects.some((object) => covered?.has(object));
  });
  return [...kept, ...findings.queries.values()];
}

/** Consumers and masked objects exist only through their edges. Whatever has a catalog entry stays. */
function withoutOrphans(objects: SnapshotObject[], edges: readonly SnapshotEdge[]): SnapshotObject[] {
  const linked = new Set<string>();
  for (const { source, target } of edges) linked.add(source).add(target);
  return objects.filter(({ id, name, kind, tags }) =>
    kind === 'database' || kind === 'schema' ? tags !== undefined : name.length > 1 || linked.has(id),
  );
}

/** An old notice stays until what it speaks of has been read again. */
function mergeNotices(previous: Snapshot | undefined, findings: Findings): SnapshotNotice[] {
  const fresh = findings.notices.filter(({ object }) => object === undefined || findings.objects.has(object));
  const freshKeys = new Set(fresh.map(noticeKey));
  const explored = previous?.objects.filter((object) => object.explored && object.status === 'active') ?? [];
  const kept = (previous?.notices ?? []).filter((notice) => {
    const covered = findings.covered.get(notice.source);
    const isMended = notice.object
      ? covered?.has(notice.object)
      : covered && explored.every(({ id }) => covered.has(id));
    return !isMended && !freshKeys.has(noticeKey(notice));
  });
  return [...kept, ...fresh];
}

function unlessEmpty<T>(items: readonly T[] | undefined): readonly T[] | undefined {
  return items?.length ? items : undefined;
}
