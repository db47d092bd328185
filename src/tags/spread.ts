import type { ColumnLink, Graph } from '../graph';
import { isCheckKind, type AssetId } from '../model/asset';
import type { Flow } from '../model/flow';
import { isRowRole } from '../model/role';
import type { TagFilter, TagGap, TagSpread } from '../protocol/tags';
import { pathOf, placeOf, settingWords, stepsOf } from './describe';
import { cellKey } from './handling';
import type { Setting } from './settings';
import type { Carried, Tagger } from './tagger';

/** Where some tags are set and all that their values reach. Every hop is the last of one path. */
export function spreadOf(tagger: Tagger, isIt: (setting: Setting) => boolean): Omit<TagSpread, 'tag' | 'sensitive'> {
  const { graph } = tagger;
  const roots = rootsOf(tagger, isIt);
  const reached = new Map(roots.map(({ asset, column }) => [cellKey(asset, column), { asset, column }]));
  const held: Carried[] = [];
  const ways = new Map<string, Carried>();
  for (const { asset, column } of reached.values()) {
    for (const way of tagger.waysInto(asset, column).filter(({ setting }) => isIt(setting))) {
      const from = way.hop?.from ?? way;
      const key = [way.identity, cellKey(from.asset, from.column), cellKey(asset, column)].join('\0');
      if (!ways.has(key)) ways.set(key, way);
    }
    const own = column === null ? [] : tagger.carriedBy(asset, column).filter(({ setting }) => isIt(setting));
    held.push(...own);
    for (const link of own[0] ? usesOf(graph, own[0]).filter(takesValue) : [])
      reached.set(cellKey(link.asset, link.column), link);
  }
  return {
    origins: roots.map(({ asset, column, setting }) => ({
      ...placeOf(graph, asset, column, setting.place),
      set: settingWords(setting, 'column'),
    })),
    paths: [...ways.values()].map((way) => pathOf(graph, way)),
    filters: filtersOf(graph, held, [...held, ...ways.values()]),
    gaps: gapsOf(graph, held),
  };
}

function rootsOf(tagger: Tagger, isIt: (setting: Setting) => boolean): Carried[] {
  const { graph, settings } = tagger;
  const found = settings.all.filter(isIt);
  const assets = found.some(({ container }) => container) ? graph.ids() : found.flatMap(({ asset }) => asset ?? []);
  return [...new Set(assets)].sort().flatMap((asset) => {
    const columns = tagger.columnsOf(asset);
    return (columns.length > 0 ? columns : ['*'])
      .filter((column) => settings.on(asset, column).some(isIt))
      .flatMap((column) => tagger.carriedBy(asset, column).filter(({ hop, setting }) => !hop && isIt(setting)));
  });
}

function usesOf(graph: Graph, { asset, column }: Carried): ColumnLink[] {
  return graph.columnDownstream(asset, column ?? '').filter((link) => !isCheckKind(graph.kindOf(link.asset) ?? ''));
}

function takesValue({ role }: ColumnLink): boolean {
  return role !== 'use' && !isRowRole(role);
}

function filtersOf(graph: Graph, held: readonly Carried[], valued: readonly Carried[]): TagFilter[] {
  const listed = new Set(valued.map(({ identity, asset }) => `${identity}\0${asset}`));
  return held.flatMap((carried) =>
    usesOf(graph, carried).flatMap((link) => {
      const { asset, role, flow } = link;
      const key = `${carried.identity}\0${asset}`;
      if (takesValue(link) || role === 'use' || listed.has(key)) return [];
      listed.add(key);
      const { place } = flow.evidence;
      const use = flow.uses.find((each) => cellKey(each.asset, each.column) === cellKey(carried.asset, carried.column));
      const where = placeOf(graph, asset, null, place && { file: place.file, line: use?.line ?? place.line });
      return { ...where, role, path: stepsOf(graph, carried) };
    }),
  );
}

function gapsOf(graph: Graph, held: readonly Carried[]): TagGap[] {
  const gaps = new Map<string, TagGap>();
  const add = ({ target, evidence }: Flow, reason: string): void => {
    if (!isCheckKind(graph.kindOf(target) ?? ''))
      gaps.set(`${target}\0${reason}`, { ...placeOf(graph, target, null, evidence.place), reason });
  };
  for (const asset of new Set(held.map((carried) => carried.asset))) {
    const name = graph.asset(asset)?.name ?? asset;
    for (const flow of graph.readers(asset)) {
      if (flow.incomplete.length > 0)
        add(flow, `It reads ${name}, and its lineage is incomplete: ${flow.incomplete.join('; ').replace(/\.$/, '')}.`);
      else if (isUnmapped(graph, asset, flow)) add(flow, `It reads ${name}, but which columns is not known.`);
    }
  }
  for (const carried of held) {
    for (const { flow } of usesOf(graph, carried).filter(({ uncertain }) => uncertain))
      add(flow, `Its ${carried.column ?? ''} may be that of another table.`);
  }
  return [...gaps.values()];
}

/** SQL that names no column of a table takes none. An edge with no SQL behind it may take any. */
function isUnmapped(graph: Graph, asset: AssetId, { target, evidence, operation }: Flow): boolean {
  const hasSql = evidence.origin === 'code' && operation !== 'call' && graph.kindOf(target) !== 'exposure';
  return !hasSql && !graph.writers(target).some(({ uses }) => uses.some((use) => use.asset === asset));
}
