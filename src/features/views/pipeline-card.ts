import { metricsOf, type Asset, type AssetColumn } from '../../graph';
import { columnKey, type AssetId } from '../../model/asset';
import type { Hop } from '../../model/flow';
import { isRowRole } from '../../model/role';
import type { Card, CardColumn, ColumnSource, Derivation, Direction, Fact } from '../../protocol';
import { uniqueBy } from '../../support/collections';
import { count, kindWords } from '../../support/words';
import { addressKey, neighbours, writerFiles, type ColumnAddress } from '../assets';
import type { Context } from '../context';
import { locatePlace } from '../document';
import { stepsInFile } from '../provenance/steps';
import { assetTags, columnTags, tagBadges, tagFacts } from '../tags/shown';
import { assetFacts, cardKindOf, columnFacts, queryOf } from './facts';

interface CardOptions {
  readonly shown: ReadonlySet<AssetId>;
  readonly detailed: boolean;
  /** The `addressKey` of each column whose expression is wanted. Finding one means analysing its file. */
  readonly explained: ReadonlySet<string>;
}

export function assetCard(context: Context, id: AssetId, options: CardOptions): Card | undefined {
  const graph = context.graph();
  const asset = graph.asset(id);
  if (!asset) return undefined;
  const hidden = (direction: Direction): number =>
    neighbours(graph, id, direction).filter((other) => !options.shown.has(other)).length;
  const kind = cardKindOf(asset.kind);
  const { place, relation, status } = asset;
  const card: Card = {
    id,
    kind,
    name: asset.name,
    detail:
      status === 'disabled'
        ? status
        : (asset.materialized ?? (kind === asset.kind ? undefined : kindWords(asset.kind))),
    columns: [],
    asset: id,
    location: locatePlace(context, place),
    query: queryOf(context, asset),
    more: { upstream: hidden('upstream'), downstream: hidden('downstream') },
    fetchable: (context.commands && status === undefined && isInWarehouse(asset)) || undefined,
    folder: place?.file.slice(0, Math.max(0, place.file.lastIndexOf('/'))) || undefined,
    schema: [relation?.database, relation?.schema].filter(Boolean).join('.') || undefined,
    state: status === 'disabled' ? undefined : status,
  };
  return options.detailed ? { ...card, ...details(context, asset, options) } : card;
}

function isInWarehouse({ relation, origins, kind }: Asset): boolean {
  return relation !== undefined || (origins.includes('warehouse') && kind !== 'query');
}

function details(context: Context, asset: Asset, options: CardOptions): Partial<Card> {
  const graph = context.graph();
  const { upstream, downstream, depth, impactScore: score } = metricsOf(graph, asset.id);
  const tests = graph.downstream(asset.id).filter((id) => graph.kindOf(id) === 'test').length;
  const columns = asset.columns.map((column, position) => cardColumn(context, asset, column, position, options));
  const tags = assetTags(context, asset);
  // An asset that is only named has unknown columns by nature, which is no gap in anyone's code.
  const written = graph.writers(asset.id).length > 0;
  return {
    columns: uniqueBy(columns, ({ id }) => id),
    rowSources: sourcesOf(asset.rowSources, options.shown),
    gaps: written ? asset.incomplete.map((reason) => ({ reason })) : undefined,
    metrics: { upstream, downstream, depth, score },
    badges: tagBadges(tags),
    facts: [
      ...assetFacts(context, asset),
      ...tagFacts(tags),
      ...(tests > 0 ? [{ label: 'Checked by', value: count(tests, 'test') }] : []),
    ],
  };
}

function columnId({ asset, column }: ColumnAddress): string {
  return `${asset}::${columnKey(column)}`;
}

function cardColumn(
  context: Context,
  asset: Asset,
  column: AssetColumn,
  position: number,
  options: CardOptions,
): CardColumn {
  const graph = context.graph();
  const address = { asset: asset.id, column: column.name ?? `#${position + 1}` };
  // A column that is known only from its readers has its sources behind a `*`.
  const hops = column.sources.length > 0 || column.name === null ? column.sources : hopsThroughStar(context, address);
  const steps = options.explained.has(addressKey(address))
    ? writerFiles(graph, asset.id)
        .slice(0, 3)
        .flatMap((path) => stepsInFile(context, path, address).steps)
    : [];
  const [first, ...earlier] = steps;
  const tags = columnTags(context, [address]);
  const facts: Fact[] = [
    ...columnFacts(column),
    ...tagFacts(tags),
    ...earlier.map(({ name, formulaLine, location }) => ({ label: name || 'Step', value: formulaLine, location })),
  ];
  return {
    id: columnId(address),
    name: column.name ?? '(unnamed)',
    derivation: derivationOfHops(
      address.column,
      hops,
      graph.upstream(asset.id).length > 0 && column.place !== undefined,
    ),
    type: column.type,
    expression: first?.formula,
    sources: sourcesOf(hops, options.shown),
    location: first?.location ?? locatePlace(context, column.place),
    badges: tagBadges(tags),
    facts: facts.length > 0 ? facts : undefined,
  };
}

function hopsThroughStar(context: Context, { asset, column }: ColumnAddress): Hop[] {
  return context
    .graph()
    .columnUpstream(asset, column)
    .flatMap((link) =>
      link.column === null || link.role === 'use' ? [] : [{ asset: link.asset, column: link.column, role: link.role }],
    );
}

function derivationOfHops(name: string, hops: readonly Hop[], madeByQuery: boolean): Derivation {
  const values = hops.filter(({ role }) => !isRowRole(role));
  if (name === '*' || values.some(({ asset }) => asset === null)) return 'uncertain';
  if (values.length === 0) return madeByQuery ? 'constant' : 'source';
  if (values.some(({ role }) => role === 'aggregation')) return 'aggregated';
  if (values.some(({ role, path }) => role !== 'identity' || path)) return 'computed';
  return values.some(({ column }) => columnKey(column) === columnKey(name)) ? 'copied' : 'renamed';
}

function sourcesOf(hops: readonly Hop[], shown: ReadonlySet<AssetId>): ColumnSource[] {
  return hops.flatMap(({ asset, candidates = [], column, role }) =>
    (asset === null ? candidates : [asset])
      .filter((id) => shown.has(id))
      .map((id) => ({ column: columnId({ asset: id, column }), role })),
  );
}
