import { eventLines } from '../../src/export/openlineage-text';
import { Service } from '../../src/features';
import { isCheckKind } from '../../src/model/asset';
import type { OpenLineageExport, RunEvent } from '../../src/protocol';
import { memorySource, Workspace } from '../../src/workspace';

export const IMPORTING = 'openlineage:\n  import: [events]\n';

/** Tables, a view, a stage load, a route and a screen. */
export const SHOP = {
  'headwater.yml': 'dialect: snowflake\n',
  'tables.sql': `
    create table shop.raw.users (id int, email text, country text);
    create table shop.raw.orders (id int, user_id int, total number, state text);
    copy into shop.raw.users from 's3://landing/users.csv' credentials = (aws_secret_key = 'hunter2');`,
  'spend.sql': `
    create view shop.mart.spend as
    select u.id, sha2(u.email) as email_hash, upper(u.country) as country, sum(o.total) as total, count(o.id) as orders,
      case when u.country = 'NZ' then 1 end as is_local, rank() over (order by u.id) as place
    from shop.raw.users u join shop.raw.orders o on o.user_id = u.id
    where o.state = 'paid' group by u.id, u.email, u.country order by u.id`,
  'package.json': '{"dependencies": {"next": "15"}}',
  'app/api/spend/route.ts': 'export async function GET() { return db.query(`select id, total from shop.mart.spend`); }',
  'app/spend/page.tsx': "export default async function Page() { await fetch('/api/spend'); return null; }",
};

export function workspaceOf(files: Record<string, string>): Workspace {
  return new Workspace(memorySource(files));
}

export function serviceOf(workspace: Workspace): Service {
  return new Service(workspace, { pathOf: (uri) => uri, uriOf: (path) => path });
}

/** As it is after being written to a file or sent to another process. */
export function exported(workspace: Workspace, connection?: string): OpenLineageExport {
  return JSON.parse(JSON.stringify(serviceOf(workspace).openLineage({ connection })));
}

export function importing(events: readonly object[], files: Record<string, string> = {}): Workspace {
  return workspaceOf({ 'headwater.yml': IMPORTING, ...files, 'events/all.jsonl': eventLines(events as RunEvent[]) });
}

/** Every table edge, column edge and row source, with each asset's id put through `nameOf`. */
export function edgesOf(workspace: Workspace, nameOf = (id: string) => id): string[] {
  const graph = workspace.graph();
  const edges = [...graph.ids()]
    .filter((id) => !isCheckKind(graph.kindOf(id) ?? ''))
    .flatMap((id) =>
      graph
        .writers(id)
        .flatMap(({ upstream, columns, rowSources }) => [
          ...upstream.map(({ asset }) => `${nameOf(asset)} -> ${nameOf(id)}`),
          ...[...columns, { name: '(rows)', sources: rowSources }].flatMap(({ name, sources }, position) =>
            sources.flatMap(({ asset, column, role }) =>
              asset === null ? [] : `${nameOf(asset)}.${column} -> ${nameOf(id)}.${name ?? `_col${position}`} ${role}`,
            ),
          ),
        ]),
    );
  return [...new Set(edges.map((edge) => edge.toLowerCase()))].sort();
}
