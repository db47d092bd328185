import { isRelationKind, type ObjectKind, type Snapshot, type SnapshotObject } from '../model/snapshot';
import type { FetchRequest } from '../protocol/warehouse';
import { distinct } from '../support/collections';
import type { Anchor, Connector, Direction, Reader } from './connector';
import { Findings, type FoundObject } from './findings';
import { lastPart, mentionFinder } from './mentions';
import { forgetOwnRuns } from './own-runs';
import { findRequested } from './requested';

interface Crawled {
  readonly findings: Findings;
  /** The requested tables that the warehouse does not have, or does not show to this role. */
  readonly notFound: readonly string[];
}

/** How many objects one fetch explores besides those requested. */
const MAX_REACHED = 5000;
/** The source of the notice about tables that were not found, which a report lists by themselves. */
export const NAMES = "the project's tables";
const WALK = 'the lineage walk';
const DIRECTIONS: readonly Direction[] = ['upstream', 'downstream'];
const CONSUMERS: ReadonlySet<ObjectKind> = new Set(['query', 'notebook', 'job', 'pipeline', 'dashboard', 'procedure']);

/** Walks up and down from the requested tables, one hop at a time. It never turns round, or it would reach everything. */
export async function crawl(
  connector: Connector,
  request: FetchRequest,
  previous: Snapshot | undefined,
  progress: (message: string) => void,
): Promise<Crawled> {
  const findings = new Findings(new Date().toISOString(), { compute: request.compute, progress });
  const reader = describingOnce(connector.reader(findings, request.historyDays));
  const { found, notFound } = await findRequested(connector, request.tables, findings, reader);
  const known = previous?.objects.filter(({ id }) => request.objects?.includes(id)) ?? [];
  const requested = distinct([...found, ...known.map((object) => recall(object, findings))]);
  await walk(requested, request.hops ?? Infinity, findings, reader);
  if (previous) await reader.describe(toRecheck(previous, findings, request).map((old) => recall(old, findings)));
  await reader.finish?.([...findings.objects.values()]);
  forgetOwnRuns(findings, request.dbtPackages ?? []);
  forgetGuesses(findings, previous);
  if (request.wholeProject && notFound.length > 0) noteNotFound(notFound, findings);
  return { findings, notFound };
}

/** Otherwise a project whose names all miss would pass for one that nothing in the warehouse uses. */
function noteNotFound(names: readonly string[], findings: Findings): void {
  const listed = names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '');
  findings.notice('skipped', NAMES, `The warehouse has no table that this role sees for ${listed}.`, {
    remedy: 'If they have other names there, map them under `production` in headwater.yml.',
  });
}

function describingOnce(reader: Reader): Reader {
  const described = new Set<FoundObject>();
  return {
    ...reader,
    describe: async (objects) => {
      const fresh = distinct(objects).filter((object) => !described.has(object) && object.presence !== 'masked');
      for (const object of fresh) described.add(object);
      if (fresh.length > 0) await reader.describe(fresh);
    },
  };
}

async function walk(requested: FoundObject[], hops: number, findings: Findings, reader: Reader): Promise<void> {
  const seen = { upstream: new Set(requested), downstream: new Set(requested) };
  const frontier = { upstream: requested, downstream: requested };
  let reached = -requested.length;
  await reader.describe(requested);
  for (let left = hops; left > 0 && frontier.upstream.length + frontier.downstream.length > 0; left--) {
    const anchors = anchorsOf(frontier, left, left === hops);
    reached += anchors.length;
    if (reached > MAX_REACHED) {
      const message = `The walk stopped short of ${anchors.length} objects, as it would have passed ${MAX_REACHED}.`;
      return findings.notice('truncated', WALK, message, { remedy: 'Expand a node to fetch what lies beyond it.' });
    }
    if (anchors.length > 0) await reader.explore(anchors);
    for (const { object } of anchors) object.explored = true;
    await reader.describe([...findings.objects.values()]);
    for (const direction of DIRECTIONS) {
      const next = distinct(frontier[direction].flatMap(({ id }) => findings.neighbours(id, direction)));
      frontier[direction] = next.filter((object) => !seen[direction].has(object) && canLeadOn(object));
      for (const object of next) seen[direction].add(object);
    }
  }
}

function anchorsOf(frontier: Record<Direction, FoundObject[]>, left: number, requested: boolean): Anchor[] {
  const [upstream, downstream] = [new Set(frontier.upstream), new Set(frontier.downstream)];
  return distinct([...upstream, ...downstream])
    .filter((object) => !object.explored)
    .map((object) => ({
      object,
      hops: { upstream: upstream.has(object) ? left : 1, downstream: downstream.has(object) ? left : 1 },
      requested,
    }));
}

function canLeadOn({ kind, presence }: FoundObject): boolean {
  return presence !== 'masked' && presence !== 'dropped' && !CONSUMERS.has(kind);
}

/** A dropped object leaves no trace in the warehouse, so the old neighbours of what was explored are asked for by name. */
function toRecheck(previous: Snapshot, findings: Findings, { wholeProject }: FetchRequest): SnapshotObject[] {
  const asked = [...findings.objects.values()].filter(({ explored, presence }) => explored || presence === 'dropped');
  const askedIds = new Set(asked.map(({ id }) => id));
  const neighbours = new Set<string>();
  for (const { source, target } of previous.edges) {
    if (askedIds.has(source)) neighbours.add(target);
    if (askedIds.has(target)) neighbours.add(source);
  }
  const mentioned = mentionFinder(asked, lastPart);
  return previous.objects.filter(
    ({ id, kind, status, definition }) =>
      status === 'active' &&
      (isRelationKind(kind) || definition !== undefined) &&
      (wholeProject || neighbours.has(id) || mentioned(definition?.sql ?? '').length > 0),
  );
}

function recall({ id, kind, name, namespace, version, nativeKind }: SnapshotObject, findings: Findings): FoundObject {
  const object = findings.objectWithId(id, kind, name);
  object.namespace ??= namespace;
  object.version ??= version;
  object.nativeKind ??= nativeKind;
  return object;
}

/** A name that was only tried, and that no edge uses, is not an object. */
function forgetGuesses(findings: Findings, previous: Snapshot | undefined): void {
  const known = new Set(previous?.objects.map(({ id }) => id));
  for (const { source, target } of findings.edges.values()) known.add(source).add(target);
  for (const { id, presence } of findings.objects.values()) {
    if (presence !== 'present' && !known.has(id)) findings.objects.delete(id);
  }
}
