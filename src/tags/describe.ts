import type { Graph } from '../graph';
import { columnKey, type AssetId } from '../model/asset';
import type { Place } from '../model/evidence';
import type { TagPath, TagPlace, TagStep } from '../protocol/tags';
import { isVirtual } from '../workspace';
import type { Setting } from './settings';
import type { Carried } from './tagger';

const MAX_PATH = 40;

export function placeOf(graph: Graph, asset: AssetId, column: string | null, place: Place | undefined): TagPlace {
  const { name = asset, kind = 'table' } = graph.asset(asset) ?? {};
  const shown = place && !isVirtual(place.file) ? place : undefined;
  return { asset, name, kind, column, file: shown?.file ?? null, line: shown?.line ?? null };
}

/** An arrival, at the line that writes the column. */
export function pathOf(graph: Graph, carried: Carried): TagPath {
  const { asset, column, handling, hop } = carried;
  const place = hop?.flow.evidence.place;
  const line = hop?.flow.columns.find(({ name }) => columnKey(name ?? '') === columnKey(column ?? ''))?.line;
  const where = placeOf(graph, asset, column, place && { file: place.file, line: line ?? place.line });
  return { ...where, handling, path: stepsOf(graph, carried) };
}

export function stepsOf(graph: Graph, carried: Carried): TagStep[] {
  const stepAt = ({ asset, column }: Pick<Carried, 'asset' | 'column'>): TagStep => ({
    asset,
    name: graph.asset(asset)?.name ?? asset,
    column,
  });
  const steps: TagStep[] = [];
  for (let at = carried; at.hop && steps.length < MAX_PATH; at = at.hop.from)
    steps.push({ ...stepAt(at), handling: at.hop.handling });
  return [stepAt(carried.root), ...steps.reverse()];
}

/** "set on its schema in SQL" */
export function settingWords({ level, source }: Setting, own: Setting['level']): string {
  return `set ${level === own ? '' : `on its ${level} `}in ${source}`;
}

export function rootWords(graph: Graph, { root }: Carried): string {
  return `${graph.asset(root.asset)?.name ?? root.asset}.${root.column}`;
}
