import type { AssetFacts, AssetId } from '../model/asset';
import type { Evidence, Origin } from '../model/evidence';
import type { Flow } from '../model/flow';
import { compareText, distinct, firstGiven, flatten, NONE } from '../support/collections';
import { distinctHops, listingOf, mergeColumns, mergeTags, usedColumns } from './columns';
import type { Asset } from './types';

const RANK: Readonly<Record<Origin, number>> = { code: 0, declared: 1, warehouse: 2, openlineage: 3 };

/** Code first, then by place, so that no answer depends on the order of indexing. */
export function byEvidence(
  { evidence: left }: { evidence: Evidence },
  { evidence: right }: { evidence: Evidence },
): number {
  return (
    RANK[left.origin] - RANK[right.origin] ||
    Number(!left.place) - Number(!right.place) ||
    compareText(left.place?.file, right.place?.file) ||
    (left.place?.line ?? 0) - (right.place?.line ?? 0) ||
    compareText(left.from, right.from)
  );
}

/** Joins what all have said of an asset. Each field comes from the first that gives it. */
export function mergeAsset(
  id: AssetId,
  said: AssetFacts[],
  writers: readonly Flow[],
  readers: () => readonly Flow[],
): Asset {
  const facts = said.length > 1 ? said.sort(byAuthority) : said;
  const top = facts[0];
  const first = firstGiven(facts);
  const definition = facts.find(({ defines }) => defines);
  const naming = definition ?? top;
  const listing = listingOf(facts);
  const open = listing ? listing.open : definition ? definition.open : first.open;
  const places = facts
    .filter(({ defines }) => defines)
    .map(evidenceOf)
    .concat(writers.map(evidenceOf));
  const inCode = places.find(({ origin, place }) => place && origin !== 'warehouse');
  return {
    id,
    name: naming?.name ?? id,
    kind: naming?.kind ?? 'table',
    place: (inCode ?? places.find(({ place }) => place))?.place,
    defined: definition !== undefined,
    origins: distinct(facts.map(originOf).concat(writers.map(originOf))),
    relation: naming?.relation ?? first.relation,
    platform: first.platform,
    columns: mergeColumns(facts, listing, writers, open !== undefined || !definition ? usedColumns(id, readers()) : []),
    open,
    rowSources: distinctHops(flatten(writers.map((flow) => flow.rowSources))),
    incomplete: distinct(flatten([open === undefined ? NONE : [open], ...writers.map((flow) => flow.incomplete)])),
    description: first.description,
    owners: first.owners,
    tags: mergeTags(facts),
    meta: first.meta,
    url: first.url,
    materialized: first.materialized,
    status: (top?.order === undefined ? naming : top)?.status,
    usage: first.usage,
    rowCount: first.rowCount,
    createdAt: first.createdAt,
    lastWrittenAt: first.lastWrittenAt,
    facts,
  };
}

function evidenceOf({ evidence }: AssetFacts | Flow): Evidence {
  return evidence;
}

function originOf({ evidence }: AssetFacts | Flow): Origin {
  return evidence.origin;
}

/** Those that define or reshape an asset come before those that only name it, and the latest of them first. */
function byAuthority(left: AssetFacts, right: AssetFacts): number {
  const isPassing = ({ defines, order }: AssetFacts): number => Number(!defines && order === undefined);
  return (
    isPassing(left) - isPassing(right) ||
    RANK[left.evidence.origin] - RANK[right.evidence.origin] ||
    compareText(right.order, left.order) ||
    byEvidence(left, right) ||
    right.name.length - left.name.length ||
    compareText(left.name, right.name) ||
    compareText(left.kind, right.kind)
  );
}
