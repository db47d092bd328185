import { isRelationKind, type ObjectKind } from '../../model/snapshot';
import { addFacts, type Findings, type FoundObject } from '../findings';
import { redactLocation } from '../../text/redact';
import type { RestClient } from '../rest-client';
import { asRows, asText, type Row } from '../values';
import type { DatabricksContext } from './sources';

const TABLE_KINDS: Readonly<Record<string, ObjectKind>> = {
  VIEW: 'view',
  PERSISTED_VIEW: 'view',
  MATERIALIZED_VIEW: 'materialized-view',
  METRIC_VIEW: 'semantic-view',
  STREAMING_TABLE: 'streaming-table',
  EXTERNAL: 'external-table',
  FOREIGN: 'external-table',
};

/** For each `entity_type`: its kind, its page, and where the API tells its title. */
export const ENTITIES: Readonly<Record<string, { kind: ObjectKind; label: string; page: string; api?: string }>> = {
  NOTEBOOK: { kind: 'notebook', label: 'Notebook', page: '/editor/notebooks/' },
  JOB: { kind: 'job', label: 'Job', page: '/jobs/', api: '/api/2.1/jobs/get?job_id=' },
  PIPELINE: { kind: 'pipeline', label: 'Pipeline', page: '/pipelines/', api: '/api/2.0/pipelines/' },
  DASHBOARD_V3: {
    kind: 'dashboard',
    label: 'Dashboard',
    page: '/sql/dashboardsv3/',
    api: '/api/2.0/lakeview/dashboards/',
  },
  DBSQL_DASHBOARD: { kind: 'dashboard', label: 'Dashboard', page: '/sql/dashboards/' },
  DBSQL_QUERY: { kind: 'query', label: 'Query', page: '/sql/editor/', api: '/api/2.0/sql/queries/' },
};

export function kindOfTable(type: unknown): ObjectKind {
  return TABLE_KINDS[asText(type) ?? ''] ?? 'table';
}

/** Unity Catalog keeps names in lower case, and no part can hold a dot. */
export function tableObject(findings: Findings, fullName: string, type?: unknown): FoundObject {
  return findings.object(kindOfTable(type), fullName.toLowerCase().split('.'));
}

/** Every file of a volume counts as that volume. */
export function pathObject(findings: Findings, path: string): FoundObject {
  const volume = /^(?:dbfs:)?\/Volumes\/([^/]+)\/([^/]+)\/([^/]+)/.exec(path);
  return volume ? findings.object('volume', volume.slice(1)) : findings.object('path', [redactLocation(path)]);
}

/** How the lineage tables name an object, if they can. */
export function lineageName({ kind, name }: FoundObject): string | undefined {
  if (kind === 'volume') return `/Volumes/${name.join('/')}`;
  return kind === 'path' || isRelationKind(kind) ? name.join('.') : undefined;
}

export function entityObject(
  { findings, client }: DatabricksContext,
  type: string,
  id: string,
  workspace?: string,
): FoundObject {
  const entity = ENTITIES[type];
  const object = findings.objectWithId(`entity:${type}:${id}`, entity?.kind ?? 'external', [
    `${entity?.label ?? type} ${id}`,
  ]);
  object.nativeKind = type;
  const query = workspace ? `?o=${encodeURIComponent(workspace)}` : '';
  if (entity) addFacts(object, { url: `${client.origin}${entity.page}${encodeURIComponent(id)}${query}` });
  return object;
}

/** A view depends on its sources; anything else was written from them. */
export function edgeKindInto({ kind }: FoundObject): 'dependency' | 'write' {
  return kind.endsWith('view') ? 'dependency' : 'write';
}

export function apiPath(base: string, name: readonly string[]): string {
  return `${base}/${encodeURIComponent(name.join('.'))}`;
}

/** An empty page may still have a next one. */
export async function allPages(
  client: RestClient,
  path: string,
  field: string,
  query: Record<string, string> = {},
): Promise<Row[]> {
  const items: Row[] = [];
  const tokens = new Set<string | undefined>();
  for (let token: string | undefined; !tokens.has(token);) {
    tokens.add(token);
    const page = await client.send('GET', path, { query: { ...query, page_token: token } });
    items.push(...asRows(page[field]));
    token = asText(page.next_page_token);
  }
  return items;
}
