import type { Asset, AssetColumn } from '../../graph';
import type { Evidence } from '../../model/evidence';
import type { Card, CardKind, Fact } from '../../protocol';
import { count } from '../../support/words';
import type { Context } from '../context';
import { locatePlace } from '../document';

const CARD_KINDS: Readonly<Record<string, CardKind>> = {
  materialized_view: 'view',
  dynamic_table: 'table',
  streaming_table: 'table',
  external_table: 'table',
  path: 'file',
  saved_query: 'query',
};

export function cardKindOf(kind: string): CardKind {
  return Object.hasOwn(CARD_KINDS, kind) ? (CARD_KINDS[kind] ?? kind) : kind;
}

/** The file whose query makes an asset, for stepping into. */
export function queryOf(context: Context, asset: Asset): Card['query'] {
  const writers = context.graph().writers(asset.id);
  const flow = writers.find(({ evidence, upstream }) => evidence.origin === 'code' && upstream.length > 0);
  const location = locatePlace(context, (flow ?? writers[0])?.evidence.place);
  if (!location || !/\.(sql|[cm]?[jt]sx?|py|ipynb)$/i.test(location.uri)) return undefined;
  return { uri: location.uri, position: location.range.start };
}

export function assetFacts(context: Context, asset: Asset): Fact[] {
  const { relation, usage, place, url } = asset;
  const location = locatePlace(context, place);
  return [
    ...facts({
      Description: asset.description,
      Relation: relation && [relation.database, relation.schema, relation.name].filter(Boolean).join('.'),
      Owner: asset.owners?.join(', '),
      Rows: asset.rowCount?.toLocaleString('en-US'),
      Created: timeText(asset.createdAt),
      'Last written': timeText(asset.lastWrittenAt),
      Usage: usage && `${count(usage.queries, 'query')}${usage.users ? ` by ${count(usage.users, 'user')}` : ''}`,
      'Last read': timeText(usage?.lastReadAt),
      Status: asset.status,
      'Known from': asset.origins.some((origin) => origin !== 'code') ? asset.origins.join(', ') : undefined,
      ...metaFacts(asset.meta),
    }),
    ...(place && location ? [{ label: 'File', value: place.file, location }] : []),
    ...(url && /^https?:\/\//i.test(url) ? [{ label: 'Link', value: url, url }] : []),
  ];
}

export function columnFacts(column: AssetColumn | undefined): Fact[] {
  return column ? facts({ Description: column.description, ...metaFacts(column.meta) }) : [];
}

/** What a warehouse or an imported event says of an edge. */
export function evidenceFacts(evidence: Evidence): Fact[] {
  return facts({
    'Seen in': [evidence.from, evidence.source].filter(Boolean).join(', '),
    'First seen': timeText(evidence.firstSeen),
    'Last seen': timeText(evidence.lastSeen),
    'Last changed': timeText(evidence.lastChanged),
    User: evidence.user,
    Duration:
      evidence.durationMs === undefined ? undefined : `${Math.round(evidence.durationMs).toLocaleString('en-US')} ms`,
    Rows: evidence.rows?.toLocaleString('en-US'),
    Runs: evidence.runs?.toLocaleString('en-US'),
    'Query id': evidence.queryId,
    'Run by': evidence.process,
    Through: evidence.via?.join(' → '),
  });
}

function facts(values: Readonly<Record<string, string | undefined>>): Fact[] {
  return Object.entries(values).flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

/** The keys that a warehouse snapshot fills. Any other is the user's own. */
const META_LABELS: ReadonlyMap<string, string> = new Map([
  ['nativeKind', 'Type'],
  ['policies', 'Policies'],
]);

function metaFacts(meta: Readonly<Record<string, unknown>> = {}): Record<string, string> {
  const textOf = (value: unknown): string => {
    if (Array.isArray(value)) return value.map(textOf).join(', ');
    return typeof value === 'string' ? value : JSON.stringify(value);
  };
  return Object.fromEntries(
    Object.entries(meta).map(([key, value]) => [META_LABELS.get(key) ?? `meta.${key}`, textOf(value)]),
  );
}

function timeText(time: string | undefined): string | undefined {
  return time?.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d).*Z$/, '$1 $2 UTC');
}
