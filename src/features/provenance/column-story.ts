import type { AssetColumn } from '../../graph';
import type { Column, Scope } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import { reach, uniqueBy } from '../../support/collections';
import { spanContains } from '../../text/span';
import { addressKey, addressOf, assetName, columnOf, scopeName, type ColumnAddress } from '../assets';
import type { Context } from '../context';
import type { Unit } from '../document';
import { isComputed, isUnresolved, readersOf } from '../sql/columns';
import { gapsOf } from '../sql/gaps';
import type { ColumnMeaning } from '../subject';
import { originsOfAddress, originsOfColumns, type Origin, type Origins } from './origins';
import { rowChoicesOfAsset, rowChoicesOfScopes, type RowChoices } from './rows';
import { feeders, localSteps, originals, stepsInFile, type ComputingStep } from './steps';

/** All that is known of where a column comes from. Lists hold the nearest few; counts say what was left out. */
export interface ColumnStory {
  readonly name: string;
  /** The table, CTE or model that has it. */
  readonly owner: string | undefined;
  readonly type: string | undefined;
  readonly description: string | undefined;
  /** The assets' columns that hold its value. */
  readonly addresses: readonly ColumnAddress[];
  /** Those that its own script computes it from. */
  readonly reads: readonly ColumnAddress[];
  /** Those that its own script computes from it. */
  readonly feeds: readonly ColumnAddress[];
  readonly steps: readonly ComputingStep[];
  /** A lower bound when some files were not opened. */
  readonly stepCount: number;
  /** Its value is that of the first step, and of nothing else. */
  readonly hasFormula: boolean;
  readonly sources: readonly Origin[];
  /** The assets between it and its sources, nearest first. */
  readonly through: readonly AssetId[];
  readonly rows: RowChoices;
  readonly doubts: readonly string[];
}

const STEPS_WANTED = 4;

export function storyOfColumn(context: Context, meaning: ColumnMeaning): ColumnStory | undefined {
  const { unit, defines, reads } = meaning;
  // A written name (INSERT's list, SET) reads the table's column and defines the one that is written.
  const columns = defines ? [defines] : reads;
  const [first] = columns;
  if (!first) return undefined;
  const origins = originsOfColumns(context.graph(), columns);
  const copied = [...originals(columns)];
  const addresses = [...copiesOf(unit, columns)].flatMap((column) => addressOf(unit, column) ?? []);
  const own = [...addresses, ...copied.flatMap((column) => addressOf(unit, column) ?? [])];
  const ends = copied.filter((column) => isComputed(column) || column.sources.length === 0);
  const upstream = upstreamPart(
    context,
    withoutOwnSteps(origins, unit, columns),
    localSteps(context, unit, columns, STEPS_WANTED),
    own,
    ends.length,
  );
  return {
    ...upstream,
    name: first.name ?? '',
    owner:
      ownerOf(context, unit, first) ?? (reads.length === 1 && reads[0] ? ownerOf(context, unit, reads[0]) : undefined),
    type: first.type ?? upstream.type ?? (ends.length === 1 ? ends[0]?.type : undefined),
    addresses,
    reads: [...feeders(columns)].flatMap((column) => addressOf(unit, column) ?? []),
    feeds: addressesFrom(unit, columns),
    through: upstream.through.filter((id) => !addresses.some(({ asset }) => asset === id)),
    rows: rowChoicesOfScopes(
      context,
      unit,
      rowScopes(meaning, columns),
      origins.reached.map(({ asset }) => asset),
    ),
    doubts: [...new Set([...localDoubts(unit, columns), ...origins.doubts])],
  };
}

export function storyOfAddress(context: Context, address: ColumnAddress): ColumnStory {
  const graph = context.graph();
  const origins = originsOfAddress(graph, address);
  const asset = graph.asset(address.asset);
  const upstream = upstreamPart(context, origins, { steps: [], total: 0 }, [address], 1);
  const missing = asset?.defined && asset.open === undefined && !columnOf(asset, address.column);
  return {
    ...upstream,
    name: address.column,
    owner: assetName(graph, address.asset),
    addresses: [address],
    reads: [],
    feeds: [],
    sources: missing ? [] : upstream.sources,
    through: upstream.through.filter((id) => id !== address.asset),
    rows: rowChoicesOfAsset(
      context,
      address.asset,
      origins.reached.map(({ asset }) => asset),
    ),
    doubts: missing ? [`${asset.name} has no column “${address.column}”.`] : [...origins.doubts],
  };
}

type UpstreamPart = Pick<
  ColumnStory,
  'type' | 'description' | 'steps' | 'stepCount' | 'hasFormula' | 'sources' | 'through'
>;

function upstreamPart(
  context: Context,
  origins: Origins,
  local: ReturnType<typeof localSteps>,
  own: readonly ColumnAddress[],
  localEnds: number,
): UpstreamPart {
  const graph = context.graph();
  let steps = local.steps;
  let stepCount = local.total;
  for (const computed of uniqueBy(origins.computed, (step) => `${step.file}\0${addressKey(step)}`)) {
    if (steps.length >= STEPS_WANTED) {
      stepCount++;
      continue;
    }
    const found = stepsInFile(context, computed.file, computed);
    const all = [
      ...steps,
      ...found.steps.map((step) => ({ ...step, direct: step.direct && computed.role === 'identity' })),
    ];
    steps = uniqueBy(all, ({ path, line, name, formulaLine }) => `${path}:${line}:${name}:${formulaLine}`);
    stepCount += found.total - (all.length - steps.length);
  }
  const copies = origins.reached.filter(({ role, path }) => role === 'identity' && !path);
  const facts = [...own, ...copies].flatMap(
    ({ asset, column }): AssetColumn | [] => columnOf(graph.asset(asset), column) ?? [],
  );
  const sourceAssets = new Set(origins.sources.map(({ asset }) => asset));
  const copiesSource = origins.sources.some(({ role, path }) => role === 'identity' && !path);
  return {
    type: facts.find(({ type }) => type)?.type,
    description: facts.find(({ description }) => description)?.description,
    steps,
    stepCount,
    hasFormula:
      localEnds === 1 && !copiesSource && steps[0]?.direct === true && !steps.slice(1).some(({ direct }) => direct),
    sources: uniqueBy(origins.sources, ({ table, column, path }) => `${table}\0${column.toLowerCase()}\0${path}`),
    through: [...new Set(origins.reached.map(({ asset }) => asset))].filter((asset) => !sourceAssets.has(asset)),
  };
}

/** The steps behind a table that the script itself filled earlier are among its local ones already. */
function withoutOwnSteps(origins: Origins, unit: Unit, columns: readonly Column[]): Origins {
  const filled = [...feeders(columns)].filter(({ scope, sources }) => scope.kind === 'table' && sources.length > 0);
  const keys = new Set(filled.flatMap((column) => addressOf(unit, column) ?? []).map(addressKey));
  const isLocal = (step: Origins['computed'][number]): boolean =>
    step.file === unit.document.path && keys.has(addressKey(step));
  return { ...origins, computed: origins.computed.filter((step) => !isLocal(step)) };
}

/** A nameless query's column belongs to the union or table that takes it under the same name, if any does. */
function ownerOf(context: Context, unit: Unit, column: Column): string | undefined {
  const { scope } = column;
  if (isUnresolved(column)) return undefined;
  if (scope.name !== undefined || addressOf(unit, column)) return scopeName(context, unit, scope);
  const heir = readersOf(unit.lineage, column).find(
    (reader) => reader.key === column.key && (reader.scope.kind === 'set' || reader.scope.kind === 'target'),
  );
  return heir && heir.scope.id !== scope.id ? ownerOf(context, unit, heir) : undefined;
}

/** The columns downstream in the script that hold the same value, as far as the first that are an asset's. */
function copiesOf(unit: Unit, columns: readonly Column[]): Set<Column> {
  const isCopy = (reader: Column): boolean =>
    !isComputed(reader) && reader.sources.every(({ role }) => role === 'identity');
  return reach(columns, (column) => (addressOf(unit, column) ? [] : readersOf(unit.lineage, column).filter(isCopy)));
}

/** The first assets' columns that some columns reach. */
function addressesFrom(unit: Unit, columns: readonly Column[]): ColumnAddress[] {
  const reached = reach(columns, (column) => (addressOf(unit, column) ? [] : readersOf(unit.lineage, column)));
  return [...reached].flatMap((column) => addressOf(unit, column) ?? []);
}

/** In a filter or join, a name sees the rows as they come in. Anywhere else, the query's own clauses apply too. */
function rowScopes({ scope, span, defines }: ColumnMeaning, columns: readonly Column[]): Scope[] {
  const chooses = scope.rowSources.some(
    (edge) => (edge.role === 'filter' || edge.role === 'join') && spanContains(edge.span, span),
  );
  const own = [...feeders(columns)].map((column) => column.scope);
  return chooses && !defines ? own : [scope, ...own];
}

function localDoubts(unit: Unit, columns: readonly Column[]): string[] {
  return [...feeders(columns)]
    .filter((column) => column.incomplete || column.scope.kind === 'gap')
    .flatMap((column) => {
      const gaps = gapsOf(unit, column.scope);
      const inside = gaps.filter(({ span }) => spanContains(column.span, span));
      const reasons = (inside.length > 0 ? inside : gaps).map(({ reason, remedy }) =>
        [reason, remedy].join(' ').trim(),
      );
      return reasons.length > 0 ? reasons : ['Part of its expression could not be read, so it may have more sources.'];
    });
}
