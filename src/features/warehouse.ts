import { isCheckKind, NOT_TABLES, type AssetId } from '../model/asset';
import type { FetchTargets, FileParams, TargetParams, WarehouseStatus } from '../protocol';
import { uniqueBy } from '../support/collections';
import type { Context } from './context';

/** The tables of an asset, a file or the project, under their production names. */
export function warehouseTargets(
  context: Context,
  { asset, uri }: TargetParams,
): FetchTargets & { isExplored: boolean } {
  const { workspace } = context;
  const ids = asset !== undefined ? [asset] : uri ? assetsNamedIn(context, uri) : assetsOfProject(context);
  const tables = ids.filter((id) => isTable(context, id)).flatMap((id) => workspace.productionName(id) ?? []);
  const stored = asset === undefined ? [] : storedObjects(context, asset);
  return {
    tables: uniqueBy(tables, ({ database, schema, name }) => [database, schema, name].join('\0')),
    objects: stored.map(({ id }) => id),
    dbtPackages: dbtPackagesOf(context),
    isExplored: stored.some(({ explored }) => explored),
  };
}

/** Null for a file that names no table. The time is that of the table read longest ago. */
export function warehouseStatus(context: Context, { uri }: FileParams): WarehouseStatus | null {
  const graph = context.graph();
  const tables = assetsNamedIn(context, uri).filter((id) => isTable(context, id));
  const times = tables.flatMap(
    (id) =>
      graph
        .asset(id)
        ?.facts.flatMap(({ evidence }) =>
          evidence.origin === 'warehouse' && !evidence.place ? (evidence.lastSeen ?? []) : [],
        ) ?? [],
  );
  return tables.length > 0 ? { readAt: times.sort()[0] } : null;
}

/** A node's unique id is `KIND.PACKAGE.NAME`. */
function dbtPackagesOf({ workspace }: Context): string[] {
  return [
    ...new Set([...workspace.graph().ids()].flatMap((id) => (workspace.dbtNode(id) ? (id.split('.')[1] ?? []) : []))),
  ];
}

/** What only the warehouse speaks of is left out, or each sync would reach farther than the last. */
function assetsOfProject({ workspace }: Context): AssetId[] {
  const graph = workspace.graph();
  return [...graph.ids()].filter((id) =>
    [...(graph.asset(id)?.facts ?? []), ...graph.readers(id)].some(({ evidence }) => evidence.origin !== 'warehouse'),
  );
}

function assetsNamedIn({ workspace, pathOf }: Context, uri: string): AssetId[] {
  const summary = workspace.summary(pathOf(uri));
  const written = summary?.assets.map(({ id }) => id) ?? [];
  return [
    ...new Set([...written, ...(summary?.flows ?? []).flatMap(({ upstream }) => upstream.map((use) => use.asset))]),
  ];
}

function isTable(context: Context, id: AssetId): boolean {
  const { relation, kind = '', materialized, status } = context.graph().asset(id) ?? {};
  const exists = materialized !== 'ephemeral' && status !== 'disabled';
  return relation !== undefined && exists && !NOT_TABLES.has(kind) && !isCheckKind(kind);
}

/** What the snapshots hold under an asset's name. */
function storedObjects({ workspace }: Context, id: AssetId): { id: string; explored?: boolean }[] {
  const facts = workspace.graph().asset(id)?.facts ?? [];
  return workspace.snapshots().flatMap((snapshot) => {
    const names = facts.filter(({ evidence }) => evidence.from === snapshot.connection.id).map(({ name }) => name);
    return snapshot.objects.filter(({ name, status }) => status === 'active' && names.includes(name.join('.')));
  });
}
