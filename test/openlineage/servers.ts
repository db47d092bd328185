import type { RunEvent } from '../../src/protocol';
import type { Reply, Request } from '../support/warehouse/loopback';

export const TOKEN = 'token-for-tests';

type Handler = (request: Request) => Reply;

/** Checks the token, then the rules of one destination. */
export function signedIn(handle: Handler): Handler {
  return (request) =>
    request.headers.authorization === `Bearer ${TOKEN}`
      ? handle(request)
      : { status: 401, json: { message: `Refused ${request.headers.authorization}` } };
}

export const openLineageRules: Handler = ({ method, url, headers, body }) => {
  if (method !== 'POST' || !url.pathname.endsWith('/api/v1/lineage')) return { status: 404 };
  if (headers['content-type'] !== 'application/json') return { status: 415 };
  const { eventTime, producer, schemaURL, run, job }: Partial<RunEvent> = JSON.parse(body);
  const isWhole = eventTime && producer && schemaURL && job?.name && /^[\da-f-]{36}$/.test(run?.runId ?? '');
  return isWhole ? { status: 201, text: 'Created' } : { status: 422, json: { errors: ['incomplete event'] } };
};

/** Snowflake's external-lineage endpoint, for an account ACME-PROD that holds `tables`. It adds to `edges`. */
export function snowflakeRules(tables: readonly string[], edges: string[]): Handler {
  return signedIn(({ method, url, headers, body }) => {
    if (method !== 'POST' || url.pathname !== '/api/v2/lineage/external-lineage') return { status: 404 };
    if (headers['x-snowflake-authorization-token-type'] !== 'PROGRAMMATIC_ACCESS_TOKEN') return { status: 401 };
    const refuse = (message: string, code = '390400'): Reply => ({ status: 400, json: { code, message } });
    const { eventType, eventTime, schemaURL, job, inputs, outputs }: RunEvent = JSON.parse(body);
    if (eventType !== 'COMPLETE' || !eventTime || !job || !inputs || !outputs) return refuse('Incomplete event');
    if (schemaURL.includes('/spec/2-')) return refuse('Version 2 is not supported');
    for (const { namespace, name } of [...inputs, ...outputs]) {
      if (name.length > 1000) return refuse('Name too long');
      if (namespace.startsWith('snowflake://') && (namespace !== 'snowflake://ACME-PROD' || !tables.includes(name)))
        return refuse(`${name} could not be resolved`, '394919');
    }
    const added = outputs.flatMap(({ name, facets }) => [
      ...inputs.map((input) => `${input.name} -> ${name}`),
      ...Object.entries(facets.columnLineage?.fields ?? {}).flatMap(([column, { inputFields }]) =>
        inputFields
          .filter((field) => inputs.some((input) => input.name === field.name && input.namespace === field.namespace))
          .map((field) => `${field.name}.${field.field} -> ${name}.${column}`),
      ),
    ]);
    if (added.length > 15_000 || edges.length + added.length > 20_000) return refuse('Too many edges');
    edges.push(...added);
    return {};
  });
}

interface Registered {
  readonly name: string;
  readonly properties?: Record<string, string>;
  readonly columns?: string[];
}

/** Unity Catalog's external metadata and external lineage, for a metastore that holds `tables`. */
export function unityCatalogRules(
  tables: readonly string[],
  metadata: Map<string, Registered>,
  links: Map<string, unknown>,
): Handler {
  const refuse = (status: number, error_code: string): Reply => ({ status, json: { error_code, message: 'Refused' } });
  return signedIn(({ method, url, body }) => {
    const [, kind, named] =
      /^\/api\/2\.0\/lineage-tracking\/external-(metadata|lineage)(?:\/(.+))?$/.exec(url.pathname) ?? [];
    if (!kind || (named && !metadata.has(named))) return refuse(404, 'NOT_FOUND');
    if (method === 'GET') return { json: metadata.get(named ?? '') };
    if (method === 'PATCH' && !url.searchParams.get('update_mask')) return refuse(400, 'INVALID_PARAMETER_VALUE');
    const sent = JSON.parse(body);
    if (kind === 'metadata') {
      const isValid =
        /^[^\s./]{1,255}$/.test(sent.name) && ['OTHER', 'POSTGRESQL'].includes(sent.system_type) && sent.entity_type;
      if (!isValid) return refuse(400, 'INVALID_PARAMETER_VALUE');
      if (method === 'POST' && metadata.has(sent.name)) return refuse(409, 'ALREADY_EXISTS');
      metadata.set(sent.name, sent);
      return { json: sent };
    }
    const ends = [sent.source, sent.target].map(({ table, path, external_metadata: external }) =>
      table
        ? tables.find((name) => name === table.name)
        : (path?.url ?? metadata.get(external?.name)?.properties?.name),
    );
    if (!ends.every(Boolean)) return refuse(404, 'NOT_FOUND');
    if (sent.source.table && sent.target.table) return refuse(400, 'INVALID_PARAMETER_VALUE');
    if (method === 'POST' && links.has(ends.join(' -> '))) return refuse(409, 'ALREADY_EXISTS');
    links.set(ends.join(' -> '), sent.columns);
    return { json: sent };
  });
}
